"""The peers of `research bench`: Gestalt's nets in PyTorch on one thread.

With a scratch folder and some names, it prints each one's seconds. With an export and --harden, it adds a
peer's noise to that export's pictures. The attacks go through no filters, so they do less than Gestalt's.
"""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

import cc3d
import numpy as np
import torch
import torchattacks
from PIL import Image
from safetensors.torch import load_file
from scipy import ndimage
from torch import Tensor, nn

from cqnet import COLOURS, CQNet
from imagenet import stages, standardise
from listeners import LISTENERS, PATCH
from objectives import feature_loss, reading_loss, text_target
from readers import ALPHABET, PICTURE, READERS
from recipe import hub_weights, own_weights
from stylist import Stylist
from train_reader import load

type Loss = Callable[[Tensor], Tensor]

FOLDER = Path(sys.argv[1])


def least(runs: int, work: Callable[[], object]) -> float:
    """Returns the shortest of some runs after a first, in bfloat16 if this CPU has it and that is faster."""
    times = []
    for half in {False, torch.ops.mkldnn._is_mkldnn_bf16_supported()}:
        with torch.autocast("cpu", torch.bfloat16, half):
            work()
            for _ in range(runs):
                started = time.perf_counter()
                work()
                times.append(time.perf_counter() - started)
    return min(times)


def ready(model: nn.Module, weights: Path | None = None) -> nn.Module:
    """Folds each batch norm into its convolution, as a deployment would."""
    if weights:
        model.load_state_dict(load_file(weights))
    model.eval().requires_grad_(False)
    for parent in list(model.modules()):
        children = list(parent.named_children())
        for (name, layer), (after, norm) in pairwise(children):
            if isinstance(layer, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d):
                setattr(parent, name, nn.utils.fuse_conv_bn_eval(layer, norm))
                setattr(parent, after, nn.Identity())
    return model.to(memory_format=torch.channels_last)


def pictures(*shape: int) -> Tensor:
    return torch.rand(shape).contiguous(memory_format=torch.channels_last)


def gradient(loss: Loss, at: Tensor) -> Tensor:
    at = at.detach().requires_grad_()
    return torch.autograd.grad(loss(at).sum(), at)[0]


def attack(clean: Tensor, losses: list[Loss], rounds: int, gradients: int = 1) -> Tensor:
    """MAPFN's rounds at ε = 32/255, with the models in turn. Each of its five methods may take a gradient of its own."""
    noise = momentum = gradient(losses[0], clean).sign()
    for turn in range(1, rounds + 1):
        steps = [
            gradient(losses[turn % len(losses)], (clean + noise / 8).clamp(0, 1)) for _ in range(gradients)
        ]
        momentum = momentum + steps[0] / steps[0].std()
        noise = (noise + momentum.sign() + sum(step.sign() for step in steps)).clamp(-1, 1)
    return (clean + noise.sign() / 8).clamp(0, 1)


def text_attack(gradients: int) -> Callable[[Tensor, list[str]], Tensor]:
    names = ("reader-strided", "reader-residual", "reader-pooled", "reader-seasoned")
    readers = [ready(READERS[name](), own_weights(name)) for name in names]

    def harden(clean: Tensor, answers: list[str]) -> Tensor:
        target = torch.stack([text_target(answer, ALPHABET) for answer in answers])
        losses = [
            lambda x, reader=reader: reading_loss(reader(x), answers, ALPHABET, target) for reader in readers
        ]
        return attack(clean, losses, 7, gradients)

    return harden


def text(gradients: int) -> float:
    harden = text_attack(gradients)
    return min(least(2, partial(harden, pictures(n, *PICTURE), n * ["H3KEW"])) / n for n in (4, 16))


def backbones(*names: str) -> list[nn.Module]:
    return [ready(stages(name, hub_weights(name))) for name in names]


def towards(backbone: nn.Module, clean: Tensor) -> Loss:
    """Pushes each picture from its own features towards the next one's."""
    own = nn.functional.normalize(backbone(standardise(clean)).mean((2, 3)))
    return lambda x: feature_loss(backbone(standardise(x)), own.roll(1, 0) - own)


def features(nets: list[nn.Module], clean: Tensor, rounds: int) -> float:
    return least(2, lambda: attack(clean, [towards(net, clean) for net in nets], rounds))


class Ensemble(nn.ModuleList):
    """torchattacks takes one model, so this is one whose logit is the sum of their losses."""

    def forward(self, x: Tensor) -> Tensor:
        return nn.functional.pad(sum(loss(x) for loss in self.losses)[:, None], (1, 0))

    def harden(self, clean: Tensor) -> Tensor:
        self.losses = [towards(backbone, clean) for backbone in self]
        momentum = torchattacks.MIFGSM(self, eps=16 / 255, alpha=4 / 255, steps=9)
        return momentum(clean, torch.zeros(len(clean), dtype=torch.long))


def harden_export() -> None:
    read, look = text_attack(5), Ensemble(backbones("resnet18", "resnet50"))
    rows = [json.loads(line) for line in (FOLDER / "challenges.jsonl").read_text().splitlines()]
    for row in rows:
        picture = load([(FOLDER / row["file"], "")])
        if row["kind"] == "text":
            picture = read(picture, [row["answer"]])
        else:
            tiles = [picture[0, :, y : y + h, x : x + w] for x, y, w, h in row["options"]]
            for tile, hardened in zip(tiles, look.harden(torch.stack(tiles)), strict=True):
                tile[:] = hardened
        Image.fromarray((255 * picture[0]).round().byte().permute(1, 2, 0).numpy()).save(
            FOLDER / row["file"], quality=80
        )


def restyling() -> float:
    net, some = ready(Stylist(), own_weights("stylist")), pictures(5, 3, 80, 80)
    return least(10, lambda: net(some, some, torch.rand(5, 1)))


def figure(name: str, detail: float, step: int = 1) -> float:
    """Poses an object, lights it until CQNet gives it both tones at a step-th of its size, thins it and rims it."""
    net, random = ready(CQNet(), own_weights("cqnet")), np.random.default_rng(0)
    photo, cut_out = (Image.open(FOLDER / f"{name}{end}.png").convert("L") for end in ("", ".mask"))

    def smooth(grey: np.ndarray, mask: np.ndarray, deviation: float) -> np.ndarray:
        return ndimage.gaussian_filter(grey, deviation) / (ndimage.gaussian_filter(mask, deviation) + 1e-6)

    def work() -> np.ndarray:
        posed = [picture.rotate(1, Image.Resampling.BILINEAR) for picture in (photo, cut_out)]
        box = [(side + by) // 8 * 8 for side, by in zip(posed[1].getbbox(), (-1, -1, 8, 8), strict=True)]
        grey, mask = (np.asarray(picture.crop(box).reduce(step), np.float32) / 255 for picture in posed)
        grey *= mask
        relief = mask * (smooth(grey, mask, detail / step / 7) - 0.6 * smooth(grey, mask, detail / step))
        relief -= 0.4 * mask * grey.sum() / mask.sum()
        relief *= 0.17 / (np.sqrt(np.square(relief).sum() / mask.sum()) + 0.01)
        shade = 0.055
        for _ in range(3):
            lit = torch.from_numpy(0.5 + relief - shade * mask).clamp(0, 1).expand(1, 3, -1, -1)
            logits = net(lit.contiguous(memory_format=torch.channels_last))[0]
            colours, light = (part.max(0)[1].numpy() for part in logits.split(COLOURS))
            if 0.28 <= (density := 1 - light[mask > 0.5].mean()) <= 0.68:
                break
            shade += 0.05 if density < 0.28 else -0.05
        labels = cc3d.connected_components(1 + 2 * colours + (mask > 0.5), connectivity=8)
        areas = np.bincount(labels.ravel())
        content = (2 * np.bincount(labels.ravel(), light.ravel()) < areas) & (random.random(len(areas)) < 0.9)
        ink = Image.new("L", photo.size)
        ink.paste(Image.fromarray(content[labels]).resize((box[2] - box[0], box[3] - box[1])), box[:2])
        inside = np.asarray(posed[1]) > 127
        depth = ndimage.distance_transform_edt(inside) - ndimage.distance_transform_edt(~inside)
        rimmed = inside & ((np.asarray(ink) > 0) | (depth < detail / 3))
        return ndimage.gaussian_filter(rimmed.astype(np.float32), detail / 10) > 0.5

    return least(10, work)


def audio_noise() -> float:
    """Only the listeners' ten rounds: no spectra, and no hiss."""
    names = ("strided", "temporal", "pooled", "residual")
    listeners = [ready(LISTENERS[f"listener-{n}"](), own_weights(f"listener-{n}")) for n in names]
    patches = pictures(8, *PATCH)

    def loss(x: Tensor) -> Tensor:
        return sum(listener(x) for listener in listeners).log_softmax(1)[:, 0]

    return least(5, lambda: [gradient(loss, patches) for _ in range(10)])


PEERS: dict[str, Callable[[], float]] = {
    "text_as_published": lambda: text(5),
    "text_shared_gradient": lambda: text(1),
    "grid_torchattacks": lambda: least(
        1, partial(Ensemble(backbones("resnet18", "resnet50")).harden, pictures(9, 3, 96, 96))
    ),
    "grid_in_turns": lambda: features(backbones("resnet18", "resnet50"), pictures(9, 3, 96, 96), 8),
    "style_noise": lambda: features(backbones("resnet18"), pictures(25, 3, 64, 64), 3),
    "style_screen": lambda: least(2, partial(backbones("resnet18")[0], pictures(85, 3, 96, 96))),
    "restyling": restyling,
    "figure_tile": lambda: figure("tile", 7.5),
    "figure_scene": lambda: figure("scene", 14),
    "figure_scene_halved": lambda: figure("scene", 14, 2),
    "audio_noise": audio_noise,
}

torch.set_num_threads(1)
torch.set_flush_denormal(True)
if sys.argv[2:] == ["--harden"]:
    harden_export()
else:
    print(json.dumps([PEERS[name]() for name in sys.argv[2:]]))
