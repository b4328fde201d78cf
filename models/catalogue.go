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
	"fmt"

	"gestalt/internal/assets"
	"gestalt/models/graph"
)

// A Name identifies a model.
type Name string

// The models.
const (
	ReaderStrided   Name = "reader-strided"
	ReaderResidual  Name = "reader-residual"
	ReaderPooled    Name = "reader-pooled"
	ReaderAttending Name = "reader-attending"
	ReaderRecurrent Name = "reader-recurrent"
	ReaderMixer     Name = "reader-mixer"
	ReaderDense     Name = "reader-dense"
	ReaderGated     Name = "reader-gated"
	ResNet18        Name = "resnet18"
	ResNet50        Name = "resnet50"
	DINOv2          Name = "dinov2-small"
)

//go:embed graphs weights
var files embed.FS

// Weights says where a model's weights come from.
func (n Name) Weights() (assets.Asset, error) {
	hub := func(repository, commit, hash string, size int64) (assets.Asset, error) {
		address := "https://huggingface.co/" + repository + "/resolve/" + commit + "/model.safetensors"
		return assets.Asset{Name: string(n), SHA256: hash, Source: assets.URL{Address: address, Bytes: size}}, nil
	}
	switch n {
	case ResNet18:
		return hub("timm/resnet18.a1_in1k", "491b427b45c94c7fb0e78b5474cc919aff584bbf",
			"80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612", 46807446)
	case ResNet50:
		return hub("timm/resnet50.a1_in1k", "767268603ca0cb0bfe326fa87277f19c419566ef",
			"773525d5821de224f8f30c33377b7a795d7863e08522698200d3217d3f2a41bb", 102469840)
	case DINOv2:
		return hub("facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056",
			"ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1", 88249960)
	default:
		file := string(n) + ".safetensors"
		data, err := files.ReadFile("weights/" + file)
		if err != nil {
			return assets.Asset{}, fmt.Errorf("there is no model %q", n)
		}
		sum := sha256.Sum256(data)
		return assets.Asset{Name: string(n), SHA256: hex.EncodeToString(sum[:]), Source: assets.Embedded{File: file, Data: data}}, nil
	}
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
		file, err := files.ReadFile("graphs/" + string(name) + ".onnx")
		if err != nil {
			return nil, err
		}
		if loaded[i], err = graph.Parse(string(name), file, weights.Folder()); err != nil {
			return nil, err
		}
	}
	return loaded, nil
}
