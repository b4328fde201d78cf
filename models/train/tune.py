"""Tunes one of the project's readers on any export of 240 by 80 text, and writes it as a model that Go can load."""

import argparse
from pathlib import Path

import torch
from safetensors.torch import load_file

from export import reader_graph
from objectives import STATES
from readers import ALPHABET, PICTURE, READERS
from recipe import own_weights, read_export, save_weights
from train_reader import respell, train


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base", choices=["reader-strided", "reader-residual", "reader-pooled"])
    parser.add_argument("export", type=Path)
    parser.add_argument("alphabet")
    parser.add_argument("steps", type=int)
    parser.add_argument("out", type=Path, help="NAME.onnx; the weights go beside it")
    arguments = parser.parse_args()
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    model, weights = READERS[arguments.base](), arguments.out.with_suffix(".safetensors")
    model.load_state_dict(load_file(own_weights(arguments.base)))
    respell(model, ALPHABET, arguments.alphabet)
    train(
        model,
        read_export(arguments.export),
        arguments.alphabet,
        arguments.steps,
        arguments.out.with_suffix(".pt"),
    )
    save_weights(model, weights)
    g, nodes = reader_graph(model, weights, arguments.alphabet)
    g.save(arguments.out, {"image": PICTURE, "target": (STATES, 1 + len(arguments.alphabet))}, nodes)


if __name__ == "__main__":
    main()
