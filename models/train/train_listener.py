"""Trains a listener on synthetic voices, or on Gestalt's own hardened clips."""

import itertools
import subprocess
from pathlib import Path
from typing import NamedTuple

import soundfile
import torch
from torch import Tensor, nn
from torch.nn import functional

from listeners import BANDS, FRAMES, HOP, RATE, band_powers, levels
from recipe import Sample
from training import fit

BATCH = 64
# The same as in generator/audio.
VOLUME, FIRST, INTERVAL, LENGTH = 0.1, 14000, 18800, 8
PITCHES = torch.logspace(-0.13, 0.13, 13).tolist()


def record(folder: Path) -> None:
    """Writes takes in four Piper voices, and in four of Debian's flite."""
    subprocess.run(["go", "run", "gestalt/generator/speech/takes", folder], check=True)
    for voice, digit, pace in itertools.product(
        ("awb", "kal16", "rms", "slt"), range(10), (0.8, 1, 1.2, 1.4)
    ):
        command = f"flite -voice {voice} --setf duration_stretch={pace} -t {digit}. -o"
        subprocess.run([*command.split(), folder / f"{digit}_{voice}_{pace}.wav"], check=True)


def decode(path: Path) -> Tensor:
    """A clip's rate is twice ours, but it holds nothing that ours cannot."""
    samples, rate = soundfile.read(path, dtype="float32")
    return torch.from_numpy(samples)[:: rate // RATE]


def read(path: Path) -> Tensor:
    """Returns a take with a power of 1, less the silence around it."""
    samples = decode(path)
    heard = (samples.abs() > samples.abs().max() / 100).nonzero()
    samples = samples[heard.min() : heard.max()]
    return samples / samples.std()


class Corpus(NamedTuple):
    """Band powers: a patch for each digit, and a long strip of sentences unless the patches have their noise."""

    patches: Tensor
    digits: Tensor
    babble: Tensor | None = None


def load(folder: Path) -> Corpus:
    files = sorted(folder.glob("[0-9]_*.wav"))
    length = (FRAMES - 1) * HOP
    takes = torch.stack(
        [functional.pad(take, ((length - len(take)) // 2, length))[:length] for take in map(read, files)]
    )
    sentences = torch.cat([read(file) for file in sorted(folder.glob("sentence_*.wav"))])
    return Corpus(
        torch.cat([band_powers(takes, pitch) for pitch in PITCHES])[:, None],
        torch.tensor([int(file.name[0]) for file in files] * len(PITCHES)),
        torch.cat([band_powers(sentences, pitch) for pitch in PITCHES[2::3]], 1),
    )


def intercept(clips: list[Sample]) -> Corpus:
    """Returns the digits of hardened clips, as a bot would cut them out."""
    patches: list[Tensor] = []
    digits: list[int] = []
    for path, answer in clips:
        powers = band_powers(decode(path) / VOLUME)
        for place, digit in enumerate(answer):
            patches.append(powers[None, :, (FIRST + place * INTERVAL) // HOP - FRAMES // 2 :][..., :FRAMES])
            digits.append(int(digit))
    return Corpus(torch.stack(patches), torch.tensor(digits))


def between(low: float, high: float) -> Tensor:
    return torch.empty(BATCH, 1, 1, 1).uniform_(low, high)


def field(height: int, width: int) -> Tensor:
    return torch.randn(BATCH, 1, height, width)


def smooth(coarse: Tensor) -> Tensor:
    return functional.interpolate(coarse, (BANDS, FRAMES), mode="bilinear")


def stretched(patches: Tensor) -> Tensor:
    """Changes each patch's pace and moves it in time."""
    warp = torch.eye(2, 3).repeat(BATCH, 1, 1)
    warp[:, 0, 0], warp[:, 0, 2] = between(0.7, 1.5).flatten(), between(-0.25, 0.25).flatten()
    grid = functional.affine_grid(warp, list(patches.shape), align_corners=False)
    return functional.grid_sample(patches, grid, align_corners=False)


def with_noise(speech: Tensor, babble: Tensor) -> Tensor:
    """Colours clean patches, and adds two talkers and a random hiss."""
    strips = babble.unfold(1, FRAMES, 1).transpose(0, 1)
    first, second = (
        strips[torch.randint(len(strips), [BATCH]), None] * 10 ** between(-3.5, -0.3) for _ in range(2)
    )
    hiss = smooth(field(16, 32) * between(0, 2) + field(16, 1)).exp()
    hiss *= FRAMES * 10 ** between(-3, -0.5) / hiss.sum((2, 3), keepdim=True)
    return speech * (smooth(field(4, 1)) + 0.7 * smooth(field(8, 8))).exp() + first + second / 3 + hiss


def train(model: nn.Module, corpus: Corpus, steps: int) -> None:
    def loss(_done: float) -> Tensor:
        chosen = torch.randint(len(corpus.digits), [BATCH])
        powers = stretched(corpus.patches[chosen])
        if corpus.babble is not None:
            powers = with_noise(powers, corpus.babble)
        gain = 10 ** between(-0.5, 0.5) * (0.3 * field(BANDS, FRAMES)).exp()
        scores = model(levels(gain * powers)).flatten(1)
        return functional.cross_entropy(scores, corpus.digits[chosen], label_smoothing=0.1)

    fit(model, loss, steps, 5e-3)


@torch.no_grad()
def listen(model: nn.Module, corpus: Corpus) -> list[str]:
    clips = corpus.patches.reshape(-1, LENGTH, 1, BANDS, FRAMES)
    return ["".join(map(str, model(levels(clip)).flatten(1).argmax(1).tolist())) for clip in clips]
