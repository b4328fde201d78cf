"""Rebuilds models: `uv run build.py [--train] [NAME ...]`."""

import argparse
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file, save_file

import dinov2
from export import MODELS, export_forward, export_reader, export_resnet
from readers import PICTURE, READERS
from train_reader import train

# Repository and commit. models/catalogue.go pins the same files.
RESNETS = {
    "resnet18": ("timm/resnet18.a1_in1k", "491b427b45c94c7fb0e78b5474cc919aff584bbf"),
    "resnet50": ("timm/resnet50.a1_in1k", "767268603ca0cb0bfe326fa87277f19c419566ef"),
}
DINOV2 = {"dinov2-small": ("facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056")}
STEPS = {"reader-strided": 4000, "reader-pooled": 4000, "reader-gated": 3000}
FORWARD_ONLY = {"reader-attending", "reader-recurrent", "reader-mixer", "reader-dense", "reader-gated"}


def build_reader(name: str, retrain: bool) -> None:
    model, weights = READERS[name](), MODELS / "weights" / f"{name}.safetensors"
    if retrain:
        train(name, model, STEPS.get(name, 5000))
        state = model.state_dict().items()
        save_file(
            {key: value.half().contiguous() for key, value in state if value.is_floating_point()}, weights
        )
    model.load_state_dict(load_file(weights))
    if name in FORWARD_ONLY:
        export_forward(name, model, weights, PICTURE)
    else:
        export_reader(name, model, weights)


def main() -> None:
    names = [*READERS, *RESNETS, *DINOV2]
    parser = argparse.ArgumentParser(description="Export models as ONNX graphs.")
    parser.add_argument("--train", action="store_true", help="train the project's own models anew first")
    parser.add_argument(
        "names", nargs="*", choices=names, metavar="NAME", help=f"{', '.join(names)} (default: all)"
    )
    arguments = parser.parse_args()
    torch.set_flush_denormal(True)
    for name in arguments.names or names:
        if name in READERS:
            build_reader(name, arguments.train)
        else:
            repository, commit = (RESNETS | DINOV2)[name]
            weights = Path(hf_hub_download(repository, "model.safetensors", revision=commit))
            if name in RESNETS:
                export_resnet(name, weights)
            else:
                export_forward(name, dinov2.Features(repository, commit), weights, dinov2.PICTURE)
        print(f"wrote models/graphs/{name}.onnx")


if __name__ == "__main__":
    main()
