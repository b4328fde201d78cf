"""Models trained on ImageNet, and the scale of input that they expect."""

from collections import OrderedDict
from pathlib import Path

import numpy as np
import timm
from safetensors.torch import load_file
from timm.data import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from torch import Tensor, nn

from backprop import Pull
from graph import Graph

LEVELS = np.reshape([IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD], (2, 3, 1, 1))


def stages(name: str, weights: Path) -> nn.Sequential:
    """Returns the first three stages of a ResNet. Noise made on the fourth transfers less well."""
    whole = timm.create_model(name)
    whole.load_state_dict(load_file(weights))
    parts = ("conv1", "bn1", "act1", "maxpool", "layer1", "layer2", "layer3")
    return nn.Sequential(OrderedDict((part, whole.get_submodule(part)) for part in parts))


def standardise(image: Tensor) -> Tensor:
    mean, spread = image.new_tensor(LEVELS.tolist()).unbind()
    return (image - mean) / spread


def standardise_nodes(g: Graph) -> tuple[str, Pull]:
    mean, spread = map(g.constant, LEVELS)
    return g.op("Div", g.op("Sub", "image", mean), spread), lambda gradient: g.op("Div", gradient, spread)
