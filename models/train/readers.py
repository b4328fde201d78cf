"""The text readers. Each maps pictures [N, 3, 80, 240] in [0, 1] to CTC logits [N, classes, 1, columns]."""

from collections.abc import Callable
from typing import override

import torch
from torch import Tensor, nn

# The same order as Alphabet in generator/text. Class 0 is the CTC blank.
ALPHABET = "ACEHJKMRUWY23679"
CLASSES = len(ALPHABET) + 1
PICTURE = (3, 80, 240)

type Pair = int | tuple[int, int]


def conv(
    inputs: int,
    outputs: int,
    kernel: Pair = 3,
    stride: Pair = 1,
    padding: Pair = 1,
    activation: type[nn.Module] = nn.ReLU,
) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False), nn.BatchNorm2d(outputs), activation()
    )


def head(inputs: int, rows: int) -> nn.Sequential:
    """Folds the rows that are left into one, and names the character in each column."""
    return nn.Sequential(
        conv(inputs, 96, (rows, 1), padding=0),
        conv(96, 96, (1, 5), padding=(0, 2)),
        nn.Conv2d(96, CLASSES, 1),
    )


class Residual(nn.Module):
    def __init__(self, body: nn.Module) -> None:
        super().__init__()
        self.body = body

    @override
    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = x + self.body(x)
        return y


class Recurrent(nn.Module):
    """Reads the columns of a feature map in both directions."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(inputs, 48, bidirectional=True)
        self.name = nn.Linear(96 + inputs, CLASSES)

    @override
    def forward(self, x: Tensor) -> Tensor:
        columns = x.squeeze(2).permute(2, 0, 1)
        logits: Tensor = self.name(torch.cat([self.lstm(columns)[0], columns], 2))
        return logits.permute(1, 2, 0).unsqueeze(2)


def mixing(channels: int) -> nn.Module:
    """A ConvMixer block: a wide convolution of each channel alone, then one across channels."""
    return nn.Sequential(
        Residual(
            nn.Sequential(
                nn.Conv2d(channels, channels, 5, 1, 2, groups=channels), nn.GELU(), nn.BatchNorm2d(channels)
            )
        ),
        nn.Conv2d(channels, channels, 1),
        nn.GELU(),
        nn.BatchNorm2d(channels),
    )


class Dense(nn.Module):
    """Appends new channels to those that it is given, as in DenseNet."""

    def __init__(self, inputs: int, growth: int) -> None:
        super().__init__()
        self.grow = conv(inputs, growth, activation=nn.SiLU)

    @override
    def forward(self, x: Tensor) -> Tensor:
        return torch.cat([x, self.grow(x)], 1)


def strided() -> nn.Module:
    return nn.Sequential(
        conv(3, 16, 4, 2),
        conv(16, 32, 4, 2),
        conv(32, 48, 4, 2),
        conv(48, 48),
        conv(48, 64, (4, 3), (2, 1)),
        head(64, 5),
    )


def residual() -> nn.Module:
    return nn.Sequential(
        nn.AvgPool2d(2),
        conv(3, 32, 4, 2),
        conv(32, 48, 4, 2),
        Residual(conv(48, 48)),
        conv(48, 64, (4, 3), (2, 1)),
        Residual(conv(64, 64)),
        head(64, 5),
    )


def pooled() -> nn.Module:
    return nn.Sequential(
        conv(3, 16, 4, 2),
        nn.MaxPool2d(2),
        conv(16, 32),
        nn.MaxPool2d(2),
        conv(32, 48),
        conv(48, 48),
        nn.MaxPool2d((2, 1)),
        conv(48, 64),
        head(64, 5),
    )


def recurrent() -> nn.Module:
    return nn.Sequential(
        conv(3, 24, 5, 3, 2),
        conv(24, 32, 3, 2),
        conv(32, 48),
        nn.MaxPool2d((2, 1)),
        conv(48, 64),
        conv(64, 96, (7, 3), padding=(0, 1)),
        Recurrent(96),
    )


def mixer() -> nn.Module:
    def patches(inputs: int, outputs: int, kernel: Pair, stride: Pair, padding: Pair) -> nn.Module:
        return nn.Sequential(
            nn.Conv2d(inputs, outputs, kernel, stride, padding), nn.GELU(), nn.BatchNorm2d(outputs)
        )

    return nn.Sequential(
        patches(3, 32, 6, 4, 1),
        patches(32, 64, 4, 2, 1),
        mixing(64),
        mixing(64),
        patches(64, 96, (2, 3), (2, 1), (0, 1)),
        patches(96, 128, (5, 3), 1, (0, 1)),
        nn.Conv2d(128, CLASSES, 1),
    )


def dense() -> nn.Module:
    return nn.Sequential(
        conv(3, 16, 3, 2, activation=nn.SiLU),
        conv(16, 24, 3, 2, activation=nn.SiLU),
        nn.AvgPool2d(2),
        Dense(24, 32),
        Dense(56, 32),
        conv(88, 64, 1, padding=0, activation=nn.SiLU),
        nn.MaxPool2d((2, 1)),
        Dense(64, 32),
        head(96, 5),
    )


def gated() -> nn.Module:
    return nn.Sequential(
        conv(3, 24, 7, 4, 3, activation=nn.Hardswish),
        conv(24, 40, 3, 2, activation=nn.Hardswish),
        Residual(nn.Sequential(conv(40, 80, activation=nn.Identity), nn.GLU(1))),
        conv(40, 64, 3, (2, 1), activation=nn.Hardswish),
        Residual(nn.Sequential(conv(64, 128, activation=nn.Identity), nn.GLU(1))),
        head(64, 5),
    )


def primer() -> nn.Module:
    """It takes the strongest of the rows, so what it learns at one height serves at every other."""
    return nn.Sequential(
        conv(3, 16, 4, 2),
        conv(16, 32, 3, 2),
        conv(32, 48, 3, 2),
        Residual(conv(48, 48)),
        conv(48, 96, 3, (2, 1)),
        Residual(conv(96, 96)),
        nn.MaxPool2d((5, 1)),
        conv(96, 128, (1, 5), padding=(0, 2)),
        nn.Conv2d(128, CLASSES, 1),
    )


READERS: dict[str, Callable[[], nn.Module]] = {
    "reader-strided": strided,
    "reader-residual": residual,
    "reader-seasoned": residual,
    "reader-pooled": pooled,
    "reader-recurrent": recurrent,
    "reader-mixer": mixer,
    "reader-dense": dense,
    "reader-gated": gated,
}
