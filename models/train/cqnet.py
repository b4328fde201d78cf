"""CQNet, which reduces a picture to 32 colours and to two, and its training with a perceptual loss."""

from collections.abc import Callable
from pathlib import Path
from typing import override

import numpy as np
import torch
from PIL import Image
from torch import Tensor, nn
from torch.nn import functional

from imagenet import standardise
from recipe import WORK
from training import fit

COLOURS = (32, 2)
SOURCE, CROP, BATCH, STEPS = 224, 80, 4, 1500
# The price of a boundary between colours, at each depth. With none the net learns to dither.
SMOOTHNESS = (0.15, 0.5)


def block(inputs: int, outputs: int, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, stride, dilation, dilation), nn.ReLU())


def doubled(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2.0, mode="bilinear")


class CQNet(nn.Module):
    """Gives each pixel 32 logits for the 5-bit picture, then two for the 1-bit one. Sides are multiples of 4."""

    def __init__(self) -> None:
        super().__init__()
        self.full = block(3, 16)
        self.halved = nn.Sequential(block(16, 16, 2), block(16, 16))
        self.quartered = nn.Sequential(block(16, 32, 2), block(32, 32, dilation=2), block(32, 32, dilation=4))
        self.whole = nn.Conv2d(32, 32, 1)
        self.up_quartered = block(32, 16)
        self.up_halved = block(16, 16)
        self.last = block(16, 16)
        self.head = nn.Conv2d(19, sum(COLOURS), 1)
        # It starts by taking the nearest of some fixed colours. From random weights, most colours die out.
        greys = torch.cat([torch.linspace(-2.5, 2.5, 8).repeat(4), torch.tensor([-1.0, 1.0])])[:, None]
        tints = torch.tensor([[0, 0, 0], [0.8, 0, -0.8], [-0.8, 0, 0.8], [-0.4, 0.8, -0.4], [0, 0, 0]])
        colours = greys + tints.repeat_interleave(torch.tensor([8, 8, 8, 8, 2]), 0)
        gain = torch.tensor([3.0] * 32 + [0.7] * 2)[:, None]
        weight = functional.pad(gain * colours, (0, 16))[..., None, None]
        self.head.load_state_dict({"weight": weight, "bias": -(gain * colours**2).sum(1) / 2})

    @override
    def forward(self, image: Tensor) -> Tensor:
        centred = image - image.mean((2, 3), keepdim=True)
        standard = centred / (centred.abs().mean((1, 2, 3), keepdim=True) + 0.02)
        full = self.full(standard)
        halved = self.halved(full)
        quartered = self.quartered(halved)
        quartered = quartered + self.whole(quartered.mean((2, 3), keepdim=True))
        halved = self.up_halved(halved + doubled(self.up_quartered(quartered)))
        logits: Tensor = self.head(torch.cat([standard, self.last(full + doubled(halved))], 1))
        return logits


class Content(nn.Module):
    """The first five convolutions of VGG, which VGG-16 and VGG-19 lay out alike."""

    def __init__(self, weight: Callable[[str], Tensor]) -> None:
        super().__init__()
        widths = {"0": (3, 64), "2": (64, 64), "5": (64, 128), "7": (128, 128), "10": (128, 256)}
        self.features = nn.ModuleDict({key: nn.Conv2d(a, b, 3, padding=1) for key, (a, b) in widths.items()})
        self.load_state_dict({key: weight(key) for key in self.state_dict()})
        self.requires_grad_(False)

    @override
    def forward(self, image: Tensor) -> list[Tensor]:
        layers = [standardise(image)]
        for key, convolution in self.features.items():
            pooled = functional.max_pool2d(layers[-1], 2) if key in ("5", "10") else layers[-1]
            layers.append(convolution(pooled).relu())
        return layers[1:]


def quantise(image: Tensor, shares: Tensor) -> Tensor:
    """Paints each pixel with its shares of the palette, whose colours are the weighted means."""
    palette = torch.einsum("nchw,nshw->nsc", image, shares) / (shares.sum((2, 3))[..., None] + 1e-3)
    return torch.einsum("nsc,nshw->nchw", palette, shares)


def load(folder: Path) -> Tensor:
    """Returns the paintings and the cut-outs as RGBA squares."""
    groups = [sorted(folder.glob(pattern)) for pattern in ("paintings/*.jpg", "cut-outs/*.webp")]
    if not all(groups):
        raise SystemExit(
            f"put some dozens of public-domain paintings in {folder}/paintings, "
            f"and the starter set's .webp files in {folder}/cut-outs"
        )
    paths = [path for group in groups for path in group]
    squares = [np.asarray(Image.open(path).convert("RGBA").resize((SOURCE, SOURCE))) for path in paths]
    return torch.from_numpy(np.stack(squares)).permute(0, 3, 1, 2) / 255


def draw(pictures: Tensor) -> Tensor:
    """Returns crops in new colours. Half are laid on a flat ground, through the outline of a cut-out."""

    def between(low: float, high: float, *shape: int) -> Tensor:
        return torch.empty(BATCH, *shape).uniform_(low, high)

    def crops(of: Tensor, zoom: float) -> Tensor:
        turn, scale = between(-3.2, 3.2), between(zoom, 1.1)
        cos, sin, shift = scale * turn.cos(), scale * turn.sin(), between(-0.2, 0.2, 2)
        matrix = torch.stack([cos, -sin, shift[:, 0], sin, cos, shift[:, 1]], 1).reshape(-1, 2, 3)
        grid = functional.affine_grid(matrix, [BATCH, 3, CROP, CROP], align_corners=False)
        chosen = of[torch.randint(len(of), [BATCH])]
        return functional.grid_sample(chosen, grid, padding_mode="reflection", align_corners=False)

    cut = pictures[:, 3].amin((1, 2)) < 0.5
    scenes, figures = crops(pictures[~cut], 0.4)[:, :3], crops(pictures[cut], 0.8)
    alpha = figures[:, 3:]
    inside = torch.where(between(0, 1, 1, 1, 1) < 0.3, figures[:, :3], scenes)
    laid = alpha * inside + (1 - alpha) * between(0, 1, 1, 1, 1)
    image = torch.where(between(0, 1, 1, 1, 1) < 0.5, laid, scenes)
    grey = image.mean(1, keepdim=True)
    image = grey + between(-0.3, 1.3, 1, 1, 1).clamp(0) * (image - grey)
    return (image.clamp(0, 1) ** between(0.6, 1.5, 1, 1, 1) * between(0.85, 1.2, 3, 1, 1)).clamp(0, 1)


def train(model: CQNet, content: Content, pictures: Tensor) -> None:
    """Trains in place. The shares harden as it goes, so that the loss is that of the picture which ships."""
    content.to(memory_format=torch.channels_last)

    def loss(done: float) -> Tensor:
        image, losses = draw(pictures), []
        with torch.autocast("cpu", torch.bfloat16):
            wanted, logits = content(image), model(image)
        for part, price in zip(logits.float().split(COLOURS, 1), SMOOTHNESS, strict=True):
            soft = part.softmax(1)
            hard = torch.zeros_like(soft).scatter_(1, soft.argmax(1, keepdim=True), 1)
            shares = soft + min(1, 1.5 * done) * (hard - soft).detach()
            painted = quantise(image, shares).contiguous(memory_format=torch.channels_last)
            with torch.autocast("cpu", torch.bfloat16):
                pairs = zip(content(painted), wanted, strict=True)
                miss = torch.stack([functional.mse_loss(a, b) / b.float().square().mean() for a, b in pairs])
            boundary = (
                (shares.diff(dim=2).abs().mean() + shares.diff(dim=3).abs().mean()) * len(shares[0]) / 2
            )
            losses.append(miss.mean() + price * boundary + functional.mse_loss(painted, image))
        return torch.stack(losses).sum()

    fit(model, loss, STEPS, 4e-3, WORK / "cqnet.pt")
