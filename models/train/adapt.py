"""The bots of `gestalt audit --adaptive` that tune a whole net. Each learns from exports, and tries one more."""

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
from recipe import MODELS, Sample, own_weights, read_export

EPOCHS = 8

type Attempt = dict[str, str | list[float]]


def steps(examples: int, batch: int) -> int:
    """Allows eight passes over up to 10,000 examples. Beyond that, the steps grow as their square root."""
    return max(60, round(EPOCHS * min(examples, 100 * math.sqrt(examples)) / batch))


def samples(folders: list[Path]) -> list[Sample]:
    return [sample for folder in folders for sample in read_export(folder)]


def read(folders: list[Path], exam: Path) -> list[Attempt]:
    model, lessons = primer(), samples(folders)
    alphabet = "".join(sorted({char for _, answer in lessons for char in answer}))
    model.load_state_dict(load_file(own_weights("reader-primer")))
    train_reader.respell(model, ALPHABET, alphabet)
    train_reader.train(model, lessons, alphabet, steps(len(lessons), train_reader.BATCH))
    return [{"answer": answer} for answer in train_reader.read(model, read_export(exam), alphabet)]


def listen(folders: list[Path], exam: Path) -> list[Attempt]:
    corpus, model = train_listener.intercept(samples(folders)), LISTENERS["listener-residual"]()
    model.load_state_dict(load_file(own_weights("listener-residual")))
    train_listener.train(model, corpus, steps(len(corpus.digits), train_listener.BATCH))
    answers = train_listener.listen(model, train_listener.intercept(read_export(exam)))
    return [{"answer": answer} for answer in answers]


def pick(folders: list[Path], exam: Path) -> list[Attempt]:
    import train_picker  # timm takes seconds to load, which would count against the other bots

    *helpings, scenes = map(train_picker.read_scenes, [*folders, exam])
    lessons = [scene for helping in helpings for scene in helping]
    weights = MODELS / "weights" / "resnet18" / "model.safetensors"
    model = train_picker.Picker(weights, sorted({s.subject for s in lessons + scenes}))
    train_picker.train(model, lessons, steps(len(lessons), train_picker.BATCH))
    return [{"scores": scores} for scores in train_picker.pick(model, scenes)]


def main() -> None:
    bots = {"text": read, "audio": listen, "dots": pick}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=bots)
    parser.add_argument("exam", type=Path)
    parser.add_argument("lessons", type=Path, nargs="+")
    arguments = parser.parse_args()
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    random.seed(0)
    print(json.dumps(bots[arguments.kind](arguments.lessons, arguments.exam)))


if __name__ == "__main__":
    main()
