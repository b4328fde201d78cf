"""The bot of `gestalt audit --adaptive` for typed kinds. It learns from exports, and prints its answers to one more."""

import argparse
import json
import math
import random
from pathlib import Path

import torch
from safetensors.torch import load_file

import train_listener
import train_reader
from listeners import LISTENERS
from readers import ALPHABET, primer
from recipe import Sample, own_weights, read_export

EPOCHS = 8


def steps(examples: int, batch: int) -> int:
    """Allows eight passes over up to 10,000 examples. Beyond that, the steps grow as their square root."""
    return max(60, round(EPOCHS * min(examples, 100 * math.sqrt(examples)) / batch))


def read(lessons: list[Sample], exam: list[Sample]) -> list[str]:
    model = primer()
    alphabet = "".join(sorted({char for _, answer in lessons for char in answer}))
    model.load_state_dict(load_file(own_weights("reader-primer")))
    train_reader.respell(model, ALPHABET, alphabet)
    train_reader.train(model, lessons, alphabet, steps(len(lessons), train_reader.BATCH))
    return train_reader.read(model, exam, alphabet)


def listen(lessons: list[Sample], exam: list[Sample]) -> list[str]:
    corpus, model = train_listener.intercept(lessons), LISTENERS["listener-residual"]()
    model.load_state_dict(load_file(own_weights("listener-residual")))
    train_listener.train(model, corpus, steps(len(corpus.digits), train_listener.BATCH))
    return train_listener.listen(model, train_listener.intercept(exam))


def main() -> None:
    bots = {"text": read, "audio": listen}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=bots)
    parser.add_argument("exam", type=Path)
    parser.add_argument("lessons", type=Path, nargs="+")
    arguments = parser.parse_args()
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    random.seed(0)
    lessons = [sample for folder in arguments.lessons for sample in read_export(folder)]
    answers = bots[arguments.kind](lessons, read_export(arguments.exam))
    print(json.dumps([{"answer": answer} for answer in answers]))


if __name__ == "__main__":
    main()
