"""Rebuilds models: `uv run build.py [--train] [NAME ...]`."""

import argparse
import importlib
import pkgutil

import torch

import recipes
from recipe import Recipe


def main() -> None:
    known: dict[str, Recipe] = {}
    for module in pkgutil.iter_modules(recipes.__path__):
        known |= importlib.import_module(f"recipes.{module.name}").RECIPES
    parser = argparse.ArgumentParser(description="Export models as ONNX graphs.")
    parser.add_argument("--train", action="store_true", help="train the project's own models anew first")
    parser.add_argument(
        "names", nargs="*", choices=known, metavar="NAME", help=f"{', '.join(known)} (default: all)"
    )
    arguments = parser.parse_args()
    torch.set_flush_denormal(True)
    for name in arguments.names or known:
        known[name](name, arguments.train)
        print(f"built {name}")


if __name__ == "__main__":
    main()
