"""Exports a convolutional net and its backward pass in 8-bit integers, which a CPU runs twice as fast.

Values are bytes, with the channels last, and each has a fixed scale that is measured on examples.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, override

import numpy as np
import torch
from onnx import TensorProto
from torch import Tensor, fx, nn
from torch.nn import functional

from backprop import Pull, folded, pair
from graph import CONTRIB, Graph

# Weights have 7 bits. With 8, the sum of two products overflows on a CPU without VNNI.
LARGEST_WEIGHT = 63
# The share of values that a scale must cover. The rest are clipped.
COVERED = 0.9999


@dataclass(frozen=True)
class Scale:
    """A byte b stands for step * (b - zero)."""

    step: float
    zero: int

    @classmethod
    def of(cls, examples: Tensor) -> Scale:
        sizes = examples.detach().abs().flatten()
        largest = float(sizes.kthvalue(round(COVERED * len(sizes))).values)
        return cls(largest / 127, 128) if examples.min() < 0 else cls(largest / 255, 0)

    def nodes(self, g: Graph) -> tuple[str, str]:
        return g.constant(self.step), g.constant(self.zero, np.uint8)


@dataclass(frozen=True)
class Bytes:
    name: str
    scale: Scale

    def nodes(self, g: Graph) -> tuple[str, str, str]:
        return self.name, *self.scale.nodes(g)


type Back = Callable[[Bytes], Bytes]


class Rehearsal(fx.Interpreter):
    """Runs a net in floats, and keeps every value. As in the graph, a pool's windows do not overlap backwards."""

    def __init__(self, model: nn.Module) -> None:
        super().__init__(fx.symbolic_trace(model.eval()))
        self.inputs: dict[fx.Node, Tensor] = {}
        self.outputs: dict[fx.Node, Tensor] = {}

    def layer(self, node: fx.Node) -> nn.Module | None:
        return self.module.get_submodule(str(node.target)) if node.op == "call_module" else None

    @override
    def run_node(self, n: fx.Node) -> Any:
        if (layer := self.layer(n)) is None:
            y = super().run_node(n)
        else:
            x = self.inputs[n] = self.outputs[n.all_input_nodes[0]].clone()
            x.retain_grad()
            y = x.relu() if isinstance(layer, nn.ReLU) else layer(x)
            if isinstance(layer, nn.MaxPool2d):
                largest = functional.max_pool2d(x, layer.stride)
                y = y.detach() + (largest - largest.detach())
        y.retain_grad()
        self.outputs[n] = y
        return y

    def forward_scale(self, node: fx.Node) -> Scale:
        """Takes in the batch norm and ReLU that follow. With a zero of 0, clipping is that ReLU."""
        while len(node.users) == 1 and isinstance(
            self.layer(user := next(iter(node.users))), nn.BatchNorm2d | nn.ReLU | nn.Identity
        ):
            node = user
        return Scale.of(self.outputs[node])


def backward_scale(value: Tensor) -> Scale:
    assert value.grad is not None
    return Scale.of(value.grad)


def convolve(g: Graph, x: Bytes, weight: str, bias: str | None, scale: Scale, **window: Any) -> Bytes:
    largest = g.op("ReduceMax", g.op("Abs", weight), g.ints(1, 2, 3))
    steps = g.op("Div", g.op("Max", largest, g.constant(1e-4)), g.constant(LARGEST_WEIGHT))
    whole = g.op("Cast", g.op("Round", g.op("Div", weight, steps)), to=TensorProto.INT8)
    steps = g.op("Reshape", steps, g.ints(-1))
    inputs = [*x.nodes(g), whole, steps, g.constant(0, np.int8), *scale.nodes(g)]
    if bias:
        counted = g.op("Div", bias, g.op("Mul", steps, g.constant(x.scale.step)))
        inputs.append(g.op("Cast", g.op("Round", counted), to=TensorProto.INT32))
    return Bytes(g.op("QLinearConv", *inputs, domain=CONTRIB, channels_last=1, **window), scale)


def add(g: Graph, a: Bytes, b: Bytes, scale: Scale) -> Bytes:
    return Bytes(g.op("QLinearAdd", *a.nodes(g), *b.nodes(g), *scale.nodes(g), domain=CONTRIB), scale)


def spread(g: Graph, x: str, stride: list[int], channels: int) -> str:
    """Turns each pixel's channels into a block of pixels."""
    rows = g.op("Transpose", g.op("Reshape", x, g.ints(0, 0, 0, stride[0], -1)), perm=[0, 1, 3, 2, 4])
    size = g.op("Mul", g.op("Shape", x, end=3), g.ints(1, *stride))
    return g.op("Reshape", rows, g.op("Concat", size, g.ints(channels), axis=0))


def conv(g: Graph, seen: Rehearsal, node: fx.Node, layer: nn.Conv2d, x: Bytes) -> tuple[Bytes, Back]:
    weight, bias = folded(g, node, layer)
    kernel, stride, pad = np.array(layer.kernel_size), np.array(layer.stride), np.array(layer.padding)
    window = {"strides": stride.tolist(), "pads": 2 * pad.tolist()}
    y = convolve(g, x, weight, bias, seen.forward_scale(node), **window)
    size, made = np.array(seen.inputs[node].shape[2:]), np.array(seen.outputs[node].shape[2:])

    def back(gradient: Bytes) -> Bytes:
        """There is no transposed convolution of bytes, so each place within a stride gets channels of its own."""
        taps, places, crop = -(-kernel // stride), np.minimum(kernel, stride), pad % stride
        padded = g.op("Pad", weight, g.ints(0, 0, 0, 0, 0, 0, *(taps * places - kernel)))
        split = g.op("Reshape", padded, g.ints(0, 0, taps[0], places[0], taps[1], places[1]))
        flipped = g.op("Slice", split, g.ints(-1, -1), g.ints(-99, -99), g.ints(2, 4), g.ints(-1, -1))
        turned = g.op("Transpose", flipped, perm=[3, 5, 1, 0, 2, 4])
        kernels = g.op("Reshape", turned, g.ints(-1, layer.out_channels, *taps))
        before, blocks = taps - 1 - pad // stride, -(-(size + crop) // stride)
        pads = [*before.tolist(), *(blocks - made + pad // stride).tolist()]
        pulled = convolve(g, gradient, kernels, None, backward_scale(seen.inputs[node]), pads=pads)
        if (stride == 1).all():
            return pulled
        name = pulled.name
        if untouched := (stride.prod() - places.prod()) * layer.in_channels:
            assert (places == 1).all()
            name = g.op("Pad", name, g.ints(0, untouched), pulled.scale.nodes(g)[1], g.ints(3))
        name = spread(g, name, stride.tolist(), layer.in_channels)
        if crop.any():
            ends = [end or 2**31 for end in size + crop - blocks * stride]
            name = g.op("Slice", name, g.ints(*crop), g.ints(*ends), g.ints(1, 2))
        return replace(pulled, name=name)

    return y, back


def masked(g: Graph, gradient: Bytes, on: str) -> Bytes:
    """Multiplies by 0 or 1. Bytes wrap around, so adding a half moves their zero to 0 and back."""
    half = g.constant(128, np.uint8)
    return replace(gradient, name=g.op("Add", g.op("Mul", g.op("Add", gradient.name, half), on), half))


def relu(g: Graph, y: Bytes) -> tuple[Bytes, Back]:
    assert y.scale.zero == 0
    return y, lambda gradient: masked(g, gradient, g.op("Min", y.name, g.constant(1, np.uint8)))


def max_pool(g: Graph, layer: nn.MaxPool2d, x: Bytes, channels: int) -> tuple[Bytes, Back]:
    stride = pair(layer.stride)

    def largest(kernel: list[int], pads: list[int]) -> str:
        return g.op("NhwcMaxPool", x.name, domain=CONTRIB, kernel_shape=kernel, strides=stride, pads=2 * pads)

    def enlarged(name: str) -> str:
        return spread(g, g.op("Concat", *stride[0] * stride[1] * [name], axis=3), stride, channels)

    def back(gradient: Bytes) -> Bytes:
        won = g.op("Cast", g.op("Equal", x.name, enlarged(largest(stride, [0, 0]))), to=TensorProto.UINT8)
        return masked(g, replace(gradient, name=enlarged(gradient.name)), won)

    return replace(x, name=largest(pair(layer.kernel_size), pair(layer.padding))), back


def layer_nodes(g: Graph, seen: Rehearsal, node: fx.Node, inputs: list[Bytes]) -> tuple[Bytes, Back]:
    match layer := seen.layer(node):
        case None if node.target in (operator.add, operator.iadd):
            return add(g, inputs[0], inputs[1], seen.forward_scale(node)), lambda gradient: gradient
        case nn.Conv2d(groups=1, dilation=(1, 1)):
            return conv(g, seen, node, layer, *inputs)
        case nn.ReLU():
            return relu(g, *inputs)
        case nn.MaxPool2d():
            return max_pool(g, layer, inputs[0], seen.inputs[node].shape[1])
        case nn.BatchNorm2d(eps=1e-5) | nn.Identity():
            return inputs[0], lambda gradient: gradient
    raise NotImplementedError(f"no 8-bit rule for {layer}")


def quantise(g: Graph, x: str, scale: Scale) -> Bytes:
    return Bytes(g.op("Transpose", g.op("QuantizeLinear", x, *scale.nodes(g)), perm=[0, 2, 3, 1]), scale)


def dequantise(g: Graph, x: Bytes) -> str:
    return g.op("DequantizeLinear", g.op("Transpose", x.name, perm=[0, 3, 1, 2]), *x.scale.nodes(g))


def differentiate(
    g: Graph, model: nn.Module, x: str, examples: Tensor, loss: Callable[[Tensor], Tensor]
) -> tuple[str, Pull]:
    """Adds the forward pass, from floats to floats. The returned function adds the backward pass.

    The scales are measured on examples, with the gradient of a loss of the net's output.
    """
    seen = Rehearsal(model)
    output = seen.run(examples.clone().requires_grad_())
    apart = output.detach().requires_grad_()
    (top,) = torch.autograd.grad(loss(apart).sum(), apart)
    output.backward(top / top.abs().amax((1, 2, 3), keepdim=True))

    first, *layers, _ = seen.graph.nodes
    values, backs = {first: quantise(g, x, Scale.of(examples))}, {}
    for node in layers:
        values[node], backs[node] = layer_nodes(g, seen, node, [values[i] for i in node.all_input_nodes])

    def pull(at_output: str) -> str:
        """A gradient may have any size, so each goes back with its largest value at 1."""
        size = g.op("Max", g.op("ReduceMax", g.op("Abs", at_output), g.ints(1, 2, 3)), g.constant(1e-30))
        gradients = {layers[-1]: quantise(g, g.op("Div", at_output, size), Scale(1 / 127, 128))}
        for node in reversed(layers):
            pulled = backs[node](gradients[node])
            for source in node.all_input_nodes:
                if source in gradients:
                    gradients[source] = add(
                        g, gradients[source], pulled, backward_scale(seen.outputs[source])
                    )
                else:
                    gradients[source] = pulled
        return g.op("Mul", dequantise(g, gradients[first]), size)

    return dequantise(g, values[layers[-1]]), pull
