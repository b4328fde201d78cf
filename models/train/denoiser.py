"""The blind denoiser that the audit puts in front of solvers, and its training."""

import random
from typing import override

import torch
from torch import Tensor, nn
from torch.nn import functional

from material import crops, pictures, uniform
from recipe import WORK
from training import DEVICE, fit
from unet import UNet

SIDE, BATCH = 96, 128


class Denoiser(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.net = UNet(3, 3)

    @override
    def forward(self, image: Tensor) -> Tensor:
        cleaned: Tensor = image + self.net(4 * image - 2) / 4
        return cleaned


def noise(like: Tensor) -> Tensor:
    """Returns Gaussian or two-level noise, fine or coarse, grey or coloured. None of it is adversarial."""
    side, count = SIDE // random.choice([1, 1, 2, 3]), len(like)
    white = torch.randn(count, 3, side, side, device=like.device)
    smooth = functional.interpolate(white.lerp(white[:, :1], uniform(count)), SIDE, mode="bicubic")
    return torch.where(uniform(count) < 0.5, smooth, smooth.sign()) * uniform(count, 0, 0.18)


def train(name: str, model: nn.Module) -> None:
    sources = [pictures(folder) for folder in ("textures", "things", "text", "paintings", "paintings")]

    def loss(_done: float) -> Tensor:
        clean = torch.cat([crops(source, BATCH // len(sources), SIDE, (0.7, 1.2)) for source in sources])
        noisy = (clean + torch.cat([noise(part) for part in clean.chunk(4)])).clamp(0, 1)
        return functional.l1_loss(model(noisy), clean)

    fit(model.to(DEVICE), loss, 8000, 2e-3, WORK / f"{name}.pt")
    model.cpu()
