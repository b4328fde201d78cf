"""Exports a convolutional net together with its backward pass, which PyTorch cannot export."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import fx, nn
from torch.fx.passes.shape_prop import ShapeProp

from graph import Graph

# Maps the gradient at a layer's output to the gradient at its input.
type Pull = Callable[[str], str]


def pair(value: Any) -> list[int]:
    return [value, value] if isinstance(value, int) else list(value)


def folded(g: Graph, node: fx.Node, layer: nn.Conv2d) -> tuple[str, str]:
    """Returns a convolution's weight and bias, with the batch norm that follows it if it has no bias."""
    weight = g.weight(f"{node.target}.weight")
    if layer.bias is not None:
        return weight, g.weight(f"{node.target}.bias")
    (norm,) = node.users
    gain, shift, mean, variance = (
        g.weight(f"{norm.target}.{part}") for part in ("weight", "bias", "running_mean", "running_var")
    )
    scale = g.op("Div", gain, g.op("Sqrt", g.op("Add", variance, g.constant(1e-5))))
    scaled = g.op("Mul", weight, g.op("Reshape", scale, g.ints(-1, 1, 1, 1)))
    return scaled, g.op("Sub", shift, g.op("Mul", mean, scale))


def conv(g: Graph, node: fx.Node, layer: nn.Conv2d, x: str) -> tuple[str, Pull]:
    weight, bias = folded(g, node, layer)
    kernel, stride, pad = np.array(layer.kernel_size), np.array(layer.stride), np.array(layer.padding)
    window: dict[str, Any] = {"strides": stride.tolist(), "pads": 2 * pad.tolist()}

    def pull(gradient: str) -> str:
        if (stride == 1).all() and (kernel == 2 * pad + 1).all():
            # The runtime's Conv is much faster than its ConvTranspose.
            flipped = g.op("Slice", weight, g.ints(-1, -1), g.ints(-99, -99), g.ints(2, 3), g.ints(-1, -1))
            return g.op("Conv", gradient, g.op("Transpose", flipped, perm=[1, 0, 2, 3]), **window)
        size = np.array(node.all_input_nodes[0].meta["tensor_meta"].shape[2:])
        return g.op(
            "ConvTranspose",
            gradient,
            weight,
            output_padding=((size + 2 * pad - kernel) % stride).tolist(),
            **window,
        )

    return g.op("Conv", x, weight, bias, **window), pull


def relu(g: Graph, x: str) -> tuple[str, Pull]:
    y = g.op("Relu", x)
    # A steep HardSigmoid is a step. Unlike Sign, it runs in the runtime's blocked memory layout.
    return y, lambda gradient: g.op("Mul", gradient, g.op("HardSigmoid", y, alpha=1e20, beta=0.0))


def max_pool(g: Graph, layer: nn.MaxPool2d, x: str) -> tuple[str, Pull]:
    window = {
        "kernel_shape": pair(layer.kernel_size),
        "strides": pair(layer.stride),
        "pads": 2 * pair(layer.padding),
    }
    y, winners = g.ops("MaxPool", [x], 2, **window)

    def pull(gradient: str) -> str:
        zeros = g.op("ConstantOfShape", g.op("Unsqueeze", g.op("Size", x), g.ints(0)))
        flat = (g.op("Reshape", value, g.ints(-1)) for value in (winners, gradient))
        return g.op("Reshape", g.op("ScatterElements", zeros, *flat, reduction="add"), g.op("Shape", x))

    return y, pull


def average_pool(g: Graph, layer: nn.AvgPool2d, x: str) -> tuple[str, Pull]:
    size = pair(layer.kernel_size)

    def pull(gradient: str) -> str:
        share = g.op("Div", gradient, g.constant(size[0] * size[1]))
        return g.op("Resize", share, "", g.constant([1, 1, *size]), mode="nearest")

    return g.op("AveragePool", x, kernel_shape=size, strides=size), pull


def layer_nodes(g: Graph, traced: fx.GraphModule, node: fx.Node, inputs: list[str]) -> tuple[str, Pull]:
    if node.target in (operator.add, operator.iadd):
        return g.op("Add", *inputs), lambda gradient: gradient
    match layer := traced.get_submodule(str(node.target)):
        case nn.Conv2d(groups=1, dilation=(1, 1)):
            return conv(g, node, layer, *inputs)
        case nn.ReLU():
            return relu(g, *inputs)
        case nn.MaxPool2d():
            return max_pool(g, layer, *inputs)
        case nn.AvgPool2d():
            return average_pool(g, layer, *inputs)
        case nn.BatchNorm2d(eps=1e-5) | nn.Identity():
            return inputs[0], lambda gradient: gradient
    raise NotImplementedError(f"no backward rule for {layer}")


def differentiate_at(
    g: Graph, model: nn.Module, x: str, shape: tuple[int, ...], taps: Sequence[int]
) -> tuple[list[str], Callable[[Sequence[str]], str]]:
    """Adds the forward pass, and returns the values of the layers at taps, which must include the last.

    The returned function adds the backward pass from a gradient at each of them.
    """
    traced = fx.symbolic_trace(model.eval())
    ShapeProp(traced).propagate(torch.zeros(1, *shape))
    first, *layers, _ = traced.graph.nodes
    values, pulls = {first: x}, {}
    for node in layers:
        values[node], pulls[node] = layer_nodes(g, traced, node, [values[i] for i in node.all_input_nodes])

    def pull(at_taps: Sequence[str]) -> str:
        gradients = {layers[tap]: gradient for tap, gradient in zip(taps, at_taps, strict=True)}
        for node in reversed(layers):
            pulled = pulls[node](gradients[node])
            for source in node.all_input_nodes:
                gradients[source] = g.op("Add", gradients[source], pulled) if source in gradients else pulled
        return gradients[first]

    return [values[layers[tap]] for tap in taps], pull


def differentiate(g: Graph, model: nn.Module, x: str, shape: tuple[int, ...]) -> tuple[str, Pull]:
    """Adds the forward pass. The returned function adds the backward pass."""
    (output,), pull = differentiate_at(g, model, x, shape, [-1])
    return output, lambda gradient: pull([gradient])
