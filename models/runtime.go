package models

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"sync"

	ort "github.com/yalue/onnxruntime_go"

	"gestalt/internal/assets"
)

// A Device is where graphs run.
type Device string

// The devices.
const (
	CPU  Device = "cpu"
	CUDA Device = "cuda"
)

// A Runtime is ONNX Runtime, loaded for one device.
type Runtime struct {
	cache  assets.Cache
	device Device
}

// loading guards the library's environment, of which a process has one.
var loading sync.Mutex

// Open loads ONNX Runtime, fetching it on first use.
func Open(ctx context.Context, cache assets.Cache, device Device) (*Runtime, error) {
	loading.Lock()
	defer loading.Unlock()
	if device == CUDA {
		if err := findDriver(); err != nil {
			return nil, err
		}
	}
	library, file, err := Library(device)
	if err != nil {
		return nil, err
	}
	dir, err := cache.Get(ctx, library)
	if err != nil {
		return nil, err
	}
	if !ort.IsInitialized() {
		// The library starts a telemetry uploader unless this is set before it loads.
		if err := os.Setenv("ORT_DISABLE_TELEMETRY", "1"); err != nil {
			return nil, err
		}
		ort.SetSharedLibraryPath(filepath.Join(dir, file))
		if err := ort.InitializeEnvironment(ort.WithLogLevelError()); err != nil {
			return nil, fmt.Errorf("loading ONNX Runtime: %w", err)
		}
		if err := ort.DisableTelemetry(); err != nil {
			return nil, err
		}
	}
	return &Runtime{cache: cache, device: device}, nil
}

// Library returns Microsoft's build of ONNX Runtime for this platform and
// device, and the name of the file to load.
func Library(device Device) (library assets.Asset, file string, err error) {
	platform := runtime.GOOS + "/" + runtime.GOARCH
	if device == CUDA {
		return cudaLibrary(platform)
	}
	build, ok := map[string]struct{ path, hash string }{
		"linux/amd64":   {"linux/x64/libonnxruntime.so.1", "f19a4da48c4c65e0cdccff82354482f657fa91a3455b66174195b94ca55b0e6f"},
		"linux/arm64":   {"linux/arm64/libonnxruntime.so.1", "152fb7d2f4f06acc5a38627fbca3e56ba2a9b984cb060d2ac500ac272afbb9ba"},
		"darwin/arm64":  {"darwin/arm64/libonnxruntime.1.dylib", "9a362365243b56da98a2ad65128a32d6f8066d1f39ce697e0fce997adf0586dc"},
		"windows/amd64": {"win32/x64/onnxruntime.dll", "beb6e1edba0e74c132453fe4df113da2ea2b99ef8ea7dfc25696a872efd11c45"},
		"windows/arm64": {"win32/arm64/onnxruntime.dll", "14d1cd398fa5bc8b5c61bdfba899f17b40550012ec2884955ce656a5d8a8ff77"},
	}[platform]
	if !ok {
		return library, "", fmt.Errorf("ONNX Runtime has no build for %s; generate batches on Linux, Windows or Apple silicon", platform)
	}
	source := assets.NPM{Packages: []string{"onnxruntime-node@1.31.1"}, Files: []string{"bin/napi-v6/" + build.path}, Bytes: 115391311}
	return assets.Asset{Name: "onnxruntime", SHA256: build.hash, Source: source}, path.Base(build.path), nil
}
