// Package models finds, checks and runs the project's ONNX models.
//
// Every model takes "image", a batch of RGB planes in [0, 1], and gives
// "output". One that hardening can attack also takes "target", and gives "loss"
// and "gradient", the gradient of the loss at the image. README.md describes each.
package models

import (
	"context"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"encoding/json/v2"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"gestalt/internal/assets"
	"gestalt/models/graph"
)

// A Name identifies a model. One that ends in .onnx is the path of a graph, whose
// weights lie beside it in a .safetensors file of the same name. One like
// "backbone+part" is another graph on the backbone's weights.
type Name string

// The models that several packages use. Any other is named where it is used.
const (
	ReaderStrided  Name = "reader-strided"
	ReaderResidual Name = "reader-residual"
	ReaderGated    Name = "reader-gated"
	ResNet18       Name = "resnet18"
	ResNet50       Name = "resnet50"
	DINOv2         Name = "dinov2-small"
	VGG16          Name = "vgg16"
)

//go:embed graphs hub weights
var files embed.FS

// A pin names one file on Hugging Face. Bytes may stop short of the file's end,
// to leave out layers that no graph uses. SHA256 covers only those bytes.
type pin struct {
	Repository string `json:"repository"`
	Commit     string `json:"commit"`
	File       string `json:"file"`
	SHA256     string `json:"sha256"`
	Bytes      int64  `json:"bytes"`
}

// Weights says where a model's weights come from: hub/NAME.json pins them, or
// else they are the project's own.
func (n Name) Weights() (assets.Asset, error) {
	backbone, _, _ := strings.Cut(string(n), "+")
	if data, err := files.ReadFile("hub/" + backbone + ".json"); err == nil {
		var p pin
		err := json.Unmarshal(data, &p, json.RejectUnknownMembers(true))
		address := "https://huggingface.co/" + p.Repository + "/resolve/" + p.Commit + "/" + p.File
		return assets.Asset{Name: backbone, SHA256: p.SHA256, Source: assets.URL{Address: address, Bytes: p.Bytes}}, err
	}
	file, data, err := n.read("weights", ".safetensors")
	if err != nil {
		return assets.Asset{}, fmt.Errorf("there is no model %q", n)
	}
	sum := sha256.Sum256(data)
	return assets.Asset{Name: file, SHA256: hex.EncodeToString(sum[:]), Source: assets.Embedded{File: file + ".safetensors", Data: data}}, nil
}

// Rough returns the model in 8-bit integers, if it has such a graph and the device is faster with it.
func (n Name) Rough(device Device) Name {
	rough := n + "+int8"
	if _, _, err := rough.read("graphs", ".onnx"); err != nil || device == CUDA {
		return n
	}
	return rough
}

// read returns the model's name less any folder, and one of its files.
func (n Name) read(folder, extension string) (base string, data []byte, err error) {
	if stem, onDisk := strings.CutSuffix(string(n), ".onnx"); onDisk {
		data, err = os.ReadFile(stem + extension)
		return filepath.Base(stem), data, err
	}
	data, err = files.ReadFile(folder + "/" + string(n) + extension)
	return string(n), data, err
}

// Fetch puts models' weights in the cache.
func Fetch(ctx context.Context, cache assets.Cache, names ...Name) error {
	for _, name := range names {
		weights, err := name.Weights()
		if err == nil {
			_, err = cache.Get(ctx, weights)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Load returns models for graphs to call, fetching their weights on first use.
func (r *Runtime) Load(ctx context.Context, names ...Name) ([]*graph.Model, error) {
	loaded := make([]*graph.Model, len(names))
	for i, name := range names {
		weights, err := name.Weights()
		if err != nil {
			return nil, err
		}
		if _, err := r.cache.Get(ctx, weights); err != nil {
			return nil, err
		}
		_, file, err := name.read("graphs", ".onnx")
		if err != nil {
			return nil, err
		}
		if loaded[i], err = graph.Parse(string(name), file, weights.Folder()); err != nil {
			return nil, err
		}
	}
	return loaded, nil
}
