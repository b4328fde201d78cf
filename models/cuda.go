package models

import (
	"fmt"
	"os/exec"

	ort "github.com/yalue/onnxruntime_go"

	"gestalt/internal/assets"
)

func cudaLibrary(platform string) (library assets.Asset, file string, err error) {
	if platform != "linux/amd64" {
		return library, "", fmt.Errorf("--device cuda needs linux/amd64, and this is %s; use --device cpu", platform)
	}
	const folder = "onnxruntime/capi/"
	file = "libonnxruntime.so.1.31.1"
	return assets.Asset{Name: "onnxruntime-cuda", SHA256: "f806f93a377b21377de5d15f51fe38daa4fca5e98700d80bbaf1499d60493c67", Source: assets.Wheel{
		Package: "onnxruntime-gpu==1.31.1", Python: "3.14", Platform: "manylinux_2_28_x86_64", Bytes: 255572322,
		Files: []string{folder + file, folder + "libonnxruntime_providers_cuda.so", folder + "libonnxruntime_providers_shared.so"},
	}}, file, nil
}

// findDriver spares a machine that has no GPU the download.
func findDriver() error {
	if _, err := exec.LookPath("nvidia-smi"); err != nil {
		return fmt.Errorf("--device cuda needs an NVIDIA driver, and there is none (%w); install one for CUDA 13, or use --device cpu", err)
	}
	return nil
}

// useCUDA fails if CUDA cannot be had. The same options would then make a CPU
// session without a word, so the error must not be passed over.
func useCUDA(options *ort.SessionOptions) error {
	cuda, err := ort.NewCUDAProviderOptions()
	if err == nil {
		defer cuda.Destroy()
		// The default search would time every algorithm for every new batch size.
		err = cuda.Update(map[string]string{"cudnn_conv_algo_search": "HEURISTIC", "arena_extend_strategy": "kSameAsRequested"})
	}
	if err == nil {
		err = options.AppendExecutionProviderCUDA(cuda)
	}
	if err != nil {
		return fmt.Errorf("--device cuda needs a driver, the CUDA 13 libraries and cuDNN 9 on the library path; install what is missing, or use --device cpu: %w", err)
	}
	return nil
}
