"""Tunes the whole of a ResNet to say which dots lie on the named thing."""

import json
import random
from itertools import batched
from pathlib import Path
from typing import NamedTuple, override

import numpy as np
import torch
from PIL import Image
from torch import Tensor, nn
from torch.nn import functional

from imagenet import stages, standardise
from training import DEVICE, fit

BATCH, SIZE = 8, (176, 208)


class Scene(NamedTuple):
    picture: Tensor
    # From -1 to 1, across and down.
    places: Tensor
    on: Tensor
    subject: str


def read_scenes(folder: Path) -> list[Scene]:
    scenes = []
    for row in map(json.loads, (folder / "challenges.jsonl").read_text().splitlines()):
        picture, boxes = Image.open(folder / row["file"]).convert("L"), torch.tensor(row["options"])
        places = (2 * boxes[:, :2] + boxes[:, 2:]) / torch.tensor(picture.size) - 1
        on = torch.tensor([float(i in row["answer"]) for i in range(len(boxes))])
        scenes.append(Scene(torch.from_numpy(np.array(picture.resize(SIZE))), places, on, row["subject"]))
    return scenes


class Picker(nn.Module):
    """Adds a map of any thing to one of the named thing, and reads the sum at each dot."""

    def __init__(self, weights: Path, subjects: list[str]) -> None:
        super().__init__()
        body, self.subjects = stages("resnet18", weights), subjects
        self.fine, self.coarse = body[:-1], body[-1]
        self.heads = nn.ModuleList(nn.Conv2d(width, 1 + len(subjects), 1) for width in (128, 256))

    @override
    def forward(self, scenes: list[Scene]) -> Tensor:
        pictures = torch.stack([scene.picture for scene in scenes]).to(DEVICE)[:, None] / 255
        places = torch.stack([scene.places for scene in scenes]).to(DEVICE)[:, None]
        if self.training:
            pictures[::2] = 1 - pictures[::2]
            half = len(scenes) // 2
            pictures[:half], places[:half, ..., 0] = pictures[:half].flip(3), -places[:half, ..., 0]
        fine = self.fine(standardise(pictures).contiguous(memory_format=torch.channels_last))
        maps = (head(x) for head, x in zip(self.heads, (fine, self.coarse(fine)), strict=True))
        scores = torch.stack(
            [functional.grid_sample(m, places, align_corners=False)[:, :, 0] for m in maps]
        ).sum(0)
        named = [1 + self.subjects.index(scene.subject) for scene in scenes]
        return scores[:, 0] + scores[range(len(scenes)), named]


def train(model: Picker, scenes: list[Scene], steps: int) -> None:
    def loss(_done: float) -> Tensor:
        batch = random.choices(scenes, k=BATCH)
        truth = torch.stack([scene.on for scene in batch]).to(DEVICE)
        return functional.binary_cross_entropy_with_logits(model(batch), truth)

    fit(model.to(DEVICE), loss, steps, 2e-3)


@torch.no_grad()
def pick(model: Picker, scenes: list[Scene]) -> list[list[float]]:
    return [row for some in batched(scenes, BATCH, strict=False) for row in model([*some]).sigmoid().tolist()]
