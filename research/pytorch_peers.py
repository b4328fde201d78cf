"""The peers of `research bench`: Gestalt's nets in PyTorch on one thread. Prints each named one's seconds.

The attacks go through no filters, so they have less to do than Gestalt's.
"""

import json
import sys
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import numpy as np
import timm
import torch
import torchattacks
from PIL import Image
from safetensors.torch import load_file
from skimage import measure
from torch import Tensor, nn

from cqnet import COLOURS, CQNet
from listeners import LISTENERS, PATCH
from objectives import feature_loss, reading_loss, text_target
from readers import ALPHABET, PICTURE, READERS
from recipe import hub_weights, own_weights
from stylist import Stylist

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


def ready(model: nn.Module, weights: Path) -> nn.Module:
    """Folds each batch norm into its convolution, as a deployment would."""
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
    """MAPFN's rounds, with the models in turn. Each of its five methods may take a gradient of its own."""
    noise = momentum = gradient(losses[0], clean).sign()
    for turn in range(1, rounds + 1):
        steps = [
            gradient(losses[turn % len(losses)], (clean + noise / 8).clamp(0, 1)) for _ in range(gradients)
        ]
        momentum = momentum + steps[0] / steps[0].std()
        noise = (noise + momentum.sign() + sum(step.sign() for step in steps)).clamp(-1, 1)
    return (clean + noise.sign() / 8).clamp(0, 1)


def text(gradients: int) -> float:
    names = ("reader-strided", "reader-residual", "reader-pooled", "reader-seasoned")
    readers = [ready(READERS[name](), own_weights(name)) for name in names]

    def each(n: int) -> float:
        clean, answers = pictures(n, *PICTURE), n * ["H3KEW"]
        target = torch.stack([text_target(answer, ALPHABET) for answer in answers])
        losses = [
            lambda x, reader=reader: reading_loss(reader(x), answers, ALPHABET, target) for reader in readers
        ]
        return least(2, lambda: attack(clean, losses, 7, gradients)) / n

    return min(map(each, (4, 16)))


def stages(name: str) -> nn.Module:
    whole = ready(timm.create_model(name), hub_weights(name))
    parts = ("conv1", "act1", "maxpool", "layer1", "layer2", "layer3")
    return nn.Sequential(*map(whole.get_submodule, parts))


def towards(backbone: nn.Module, clean: Tensor) -> Loss:
    target = backbone(clean).mean((2, 3)).roll(1, 0)
    return lambda x: feature_loss(backbone(x), target)


def features(names: list[str], clean: Tensor, rounds: int) -> float:
    backbones = [stages(name) for name in names]
    return least(2, lambda: attack(clean, [towards(b, clean) for b in backbones], rounds))


def grid_torchattacks() -> float:
    """The library takes one model, so the ensemble is one whose logit is the sum of their losses."""

    class Ensemble(nn.ModuleList):
        def forward(self, x: Tensor) -> Tensor:
            return nn.functional.pad(sum(loss(x) for loss in losses)[:, None], (1, 0))

    clean = pictures(9, 3, 96, 96)
    ensemble = Ensemble([stages("resnet18"), stages("resnet50")])
    losses = [towards(backbone, clean) for backbone in ensemble]
    momentum = torchattacks.MIFGSM(ensemble, eps=16 / 255, steps=9)
    return least(1, lambda: momentum(clean, torch.zeros(9, dtype=torch.long)))


def restyling() -> float:
    net, some = ready(Stylist(), own_weights("stylist")), pictures(5, 3, 80, 80)
    return least(10, lambda: net(some, some, torch.rand(5, 1)))


def himi(name: str) -> float:
    """Quantises, clusters, links the clusters and thins them."""
    net = ready(CQNet(), own_weights("cqnet"))
    photo = np.array(Image.open(FOLDER / f"{name}.png").convert("RGB"))
    mask = np.array(Image.open(FOLDER / f"{name}.mask.png")) > 127
    random = np.random.default_rng(0)

    def work() -> tuple[np.ndarray, np.ndarray]:
        logits = net(torch.from_numpy(photo)[None].permute(0, 3, 1, 2) / 255)[0]
        colours, light = (part.max(0)[1].numpy() for part in logits.split(COLOURS))
        labels = measure.label(2 * colours + mask, background=-1)
        flat, size = labels.ravel(), labels.max() + 1
        pairs = (
            (labels[:, 1:], labels[:, :-1]),
            (labels[1:], labels[:-1]),
            (labels[1:, 1:], labels[:-1, :-1]),
            (labels[1:, :-1], labels[:-1, 1:]),
        )
        links = np.unique(
            np.concatenate([(np.minimum(a, b) * size + np.maximum(a, b))[a != b] for a, b in pairs])
        )
        content = 2 * np.bincount(flat, light.ravel()) < np.bincount(flat)
        content &= (np.bincount(flat, mask.ravel()) == 0) | (random.random(size) < 0.9)
        return links, content[labels]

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
    "grid_torchattacks": grid_torchattacks,
    "grid_in_turns": lambda: features(["resnet18", "resnet50"], pictures(9, 3, 96, 96), 8),
    "style_noise": lambda: features(["resnet18"], pictures(25, 3, 64, 64), 3),
    "restyling": restyling,
    "himi_tile": lambda: himi("tile"),
    "himi_scene": lambda: himi("scene"),
    "audio_noise": audio_noise,
}

torch.set_num_threads(1)
torch.set_flush_denormal(True)
print(json.dumps([PEERS[name]() for name in sys.argv[2:]]))
