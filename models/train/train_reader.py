"""Trains a text reader on exports."""

import random
from collections.abc import Callable
from itertools import batched
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import Tensor, nn
from torch.nn import functional

from recipe import Sample
from training import DEVICE, fit

BATCH = 32


def load(samples: list[Sample]) -> Tensor:
    pixels = np.stack([np.asarray(Image.open(path).convert("RGB")) for path, _ in samples])
    return torch.from_numpy(pixels).to(DEVICE).permute(0, 3, 1, 2).float().div_(255)


def around(*shape: int) -> Tensor:
    """Returns random numbers from -1 to 1."""
    return 2 * torch.rand(shape, device=DEVICE) - 1


def warp(pictures: Tensor, zoom: Tensor, bend: Tensor) -> Tensor:
    """Enlarges each picture, and moves its parts by a coarse field [N, 2, rows, columns], in half sides."""
    grid = functional.affine_grid(torch.eye(2, 3, device=DEVICE) / zoom, list(pictures.shape), False)
    grid += functional.interpolate(bend, pictures.shape[2:], mode="bilinear").permute(0, 2, 3, 1)
    moved = functional.grid_sample(pictures, grid, padding_mode="border", align_corners=False)
    return moved.contiguous(memory_format=torch.channels_last)


def augment(pictures: Tensor) -> Tensor:
    """Bends the pictures a little, and changes their colours."""
    n, reach = len(pictures), torch.tensor([0.025, 0.075], device=DEVICE)[:, None, None]
    pictures = warp(
        pictures, 0.97 + 0.05 * around(n, 2, 1), reach * (around(n, 2, 1, 1) + around(n, 2, 2, 6))
    )
    pictures[::2] = 1 - pictures[::2]
    pictures[n // 4 :] = pictures[n // 4 :, torch.randperm(3)]
    return pictures


def filtered(pictures: Tensor) -> Tensor:
    """Also greys, thresholds or blurs a few, as a bot's filters would."""
    pictures = augment(pictures)
    grey = pictures[16:19].mean(1, keepdim=True)
    pictures[16:18] = grey[:2]
    pictures[18:19] = (grey[2:] > grey[2:].mean()).float()
    pictures[19:21] = functional.avg_pool2d(pictures[19:21], 3, 1, 1, count_include_pad=False)
    return pictures


def roughen(pictures: Tensor) -> Tensor:
    """Turns plain text into the simple CAPTCHAs that a bot could draw for itself: bent, coloured and noisy."""
    n, reach = len(pictures), torch.tensor([0.07, 0.4], device=DEVICE)[:, None, None]
    zoom = torch.cat([0.95 + 0.15 * around(n, 1, 1), 1.15 + 0.3 * around(n, 1, 1)], 1)
    ink = 1 - warp(pictures[:, :1], zoom, reach * around(n, 2, 2, 7))
    hollow = functional.avg_pool2d(ink[::4], 3, 1, 1)
    ink[::4] = 4 * hollow * (1 - hollow)
    contrast = around(n, 1, 1, 1).sign() * (0.45 + 0.25 * around(n, 3, 1, 1))
    clouds = functional.interpolate(around(n, 3, 10, 30), ink.shape[2:], mode="bilinear")
    noise = 0.3 * around(n, 1, 1, 1) * clouds + 0.2 * around(n, 1, 1, 1) * around(*ink.shape)
    return (0.5 + contrast * (ink - 0.5) + noise).clamp(0, 1).contiguous(memory_format=torch.channels_last)


def ctc_loss(logits: Tensor, answers: list[str], alphabet: str) -> Tensor:
    """Returns each picture's negative log-likelihood."""
    log_probabilities = logits.squeeze(2).permute(2, 0, 1).log_softmax(2)
    labels = torch.tensor([alphabet.index(char) + 1 for answer in answers for char in answer])
    columns = torch.full([len(answers)], len(log_probabilities))
    lengths = torch.tensor([len(answer) for answer in answers])
    return functional.ctc_loss(log_probabilities, labels, columns, lengths, reduction="none")


@torch.no_grad()
def read(model: nn.Module, samples: list[Sample], alphabet: str) -> list[str]:
    model.to(DEVICE)
    rows = (row for some in batched(samples, BATCH, strict=False) for row in model(load([*some])).argmax(1))
    return ["".join(alphabet[i - 1] for i in row.unique_consecutive().tolist() if i) for row in rows]


def respell(model: nn.Module, old: str, new: str) -> None:
    """Gives a reader another alphabet. It keeps what it knows of the characters that are in both."""
    name, last = [*model.named_modules()][-1]
    assert isinstance(last, nn.Conv2d)
    fresh = nn.Conv2d(last.in_channels, 1 + len(new), 1)
    for known, wanted in zip(last.parameters(), fresh.parameters(), strict=True):
        for char in set(" " + old) & set(" " + new):
            wanted.data[(" " + new).index(char)] = known.data[(" " + old).index(char)]
    model.set_submodule(name, fresh)


def train(
    model: nn.Module,
    samples: list[Sample],
    alphabet: str,
    steps: int,
    checkpoint: Path | None = None,
    vary: Callable[[Tensor], Tensor] = augment,
) -> None:
    def loss(_done: float) -> Tensor:
        batch = random.choices(samples, k=BATCH)
        return ctc_loss(model(vary(load(batch))), [answer for _, answer in batch], alphabet).mean()

    fit(model.to(DEVICE), loss, steps, 4e-3, checkpoint)
    model.cpu()
