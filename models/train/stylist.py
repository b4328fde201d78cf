"""The feed-forward net that restyles a picture after any other, and its training."""

from pathlib import Path
from typing import override

import torch
from torch import Tensor, nn
from torch.nn import functional

from material import crops, pictures, uniform
from recipe import WORK
from training import DEVICE, fit
from unet import UNet
from vgg import Statistics, losses

TONES = 6
SIDE, BATCH = 112, 32


def luma(picture: Tensor) -> Tensor:
    return 0.299 * picture[:, :1] + 0.587 * picture[:, 1:2] + 0.114 * picture[:, 2:]


def standard(grey: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Returns a plane at mean 0 and deviation 1, and the mean and deviation that it had."""
    mean = grey.mean((2, 3), keepdim=True)
    spread = ((grey - mean).square().mean((2, 3), keepdim=True) + 1e-4).sqrt()
    return (grey - mean) / spread, mean, spread


def broad(plane: Tensor) -> Tensor:
    """Keeps only what is some 20 pixels across or more."""
    coarse = functional.avg_pool2d(functional.avg_pool2d(plane, 8), 3, 1, 1, count_include_pad=False)
    return functional.interpolate(coarse, scale_factor=8.0, mode="bilinear")


def shares(tone: Tensor) -> Tensor:
    """Shares each pixel between the two nearest of TONES levels: [N, TONES, pixels]."""
    level = ((tone.flatten(2) + 2) * ((TONES - 1) / 4)).clamp(0, TONES - 1)
    return (1 - (level - torch.arange(TONES, device=tone.device).unsqueeze(1)).abs()).relu()


class Stylist(nn.Module):
    """Maps a picture, a style of the same size and a strength in [0, 1] to the restyled picture.

    The net sees only light and dark. It draws with the style's own strokes, so that it needs no memory of
    styles, and each tone then takes the colour that the style gives it.
    """

    def __init__(self) -> None:
        super().__init__()
        self.net = UNet(3, 4)

    @override
    def forward(self, image: Tensor, style: Tensor, strength: Tensor) -> Tensor:
        content, grey = standard(luma(image))[0], luma(style)
        tones, mean, spread = standard(grey)
        strokes = standard(tones - broad(tones))[0]  # without the style's own layout
        strength = strength[:, :, None, None]
        made = self.net(torch.cat([content, strokes, (4 * strength - 2).expand_as(content)], 1))
        tone = made[:, :1] + (0.8 + made[:, 1:2]) * content + (0.7 * strength + made[:, 2:3]) * strokes
        chroma, owned = (style - grey).flatten(2), shares(tones)
        usual = chroma.mean(2, keepdim=True)
        palette = usual + (chroma - usual) @ owned.mT / (owned.sum(2).unsqueeze(1) + 1)
        flecks = (chroma - palette @ owned).reshape_as(style)
        colour = (palette @ shares(tone)).reshape_as(style) + (strength + made[:, 3:]) * (
            flecks - broad(flecks)
        )
        restyled: Tensor = mean + spread * tone + colour
        return restyled


def train(name: str, model: nn.Module, vgg_weights: Path) -> None:
    """Lowers the length of the weighted losses. With their sum, the net learns to copy one of its two pictures."""
    textures, things, text, paintings = map(pictures, ("textures", "things", "text", "paintings"))
    statistics = Statistics(vgg_weights).to(DEVICE).to(memory_format=torch.channels_last)
    quarter = BATCH // 4

    def loss(_done: float) -> Tensor:
        sources = [(things, 2, (0.8, 2.2)), (paintings, 1, (0.5, 1.2)), (text, 1, (0.9, 1.1))]
        content = torch.cat([crops(source, n * quarter, SIDE, zoom) for source, n, zoom in sources])
        style = torch.cat([crops(source, 2 * quarter, SIDE, (0.75, 1.2)) for source in (textures, paintings)])
        style, strength = style[torch.randperm(BATCH, device=DEVICE)], uniform(BATCH).flatten(1)
        made = model(content, style, strength)
        with torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE == "cuda"):
            seen = (
                statistics(x.contiguous(memory_format=torch.channels_last)) for x in (made, content, style)
            )
            content_loss, style_loss = losses(*seen)
        balance = torch.pow(10, strength.flatten() - 0.25)
        layout: Tensor = broad(standard(luma(made))[0] - 0.8 * standard(luma(content))[0]).square().mean()
        stray: Tensor = (made - made.clamp(0, 1)).abs().mean()
        return torch.hypot(content_loss / balance.sqrt(), style_loss * balance.sqrt()).mean() + layout + stray

    fit(model.to(DEVICE), loss, 8000, 2e-3, WORK / f"{name}.pt")
    model.cpu()
