"""Writes a model's graph to models/graphs, and the values that autograd gives to models/testdata."""

import json
import math
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.export import Dim

import int8
import objectives
from backprop import differentiate
from graph import OPSET, Graph
from imagenet import stages, standardise, standardise_nodes
from readers import ALPHABET, PICTURE
from recipe import MODELS

TILE = (3, 96, 96)
ANY_SIZE = ("height", "width")


def probe(*shape: int, start: int = 0) -> Tensor:
    """Returns fixed values in [0, 1), which the Go test can compute too."""
    index = start + torch.arange(math.prod(shape))
    return ((index * index + 7 * index) % 1009 / 1009).reshape(shape)


def record(name: str, inputs: dict[str, Tensor], outputs: dict[str, Tensor]) -> None:
    """Saves about 500 evenly spaced values of each output. An input of no values is a probe."""

    def values(tensor: Tensor, stride: int) -> list[float]:
        return [float(f"{value:.6g}") for value in tensor.flatten()[::stride].tolist()]

    strides = {key: tensor.numel() // 500 | 1 for key, tensor in outputs.items()}
    expected = {
        "inputs": {
            key: {
                "shape": tensor.shape,
                "start": i,
                "values": [] if tensor.equal(probe(*tensor.shape, start=i)) else values(tensor, 1),
            }
            for i, (key, tensor) in enumerate(inputs.items())
        },
        "outputs": {
            key: {"stride": strides[key], "values": values(outputs[key], strides[key])} for key in outputs
        },
    }
    (MODELS / "testdata" / f"{name}.json").write_text(json.dumps(expected, separators=(",", ":")) + "\n")


def finish(
    name: str,
    g: Graph,
    nodes: dict[str, str],
    image: Tensor,
    target: Tensor,
    output: Tensor,
    loss: Tensor,
    any_size: bool = False,
) -> None:
    shapes = [(3, *ANY_SIZE), ("length",)] if any_size else [image.shape[1:], target.shape[1:]]
    g.save(MODELS / "graphs" / f"{name}.onnx", dict(zip(("image", "target"), shapes, strict=True)), nodes)
    (gradient,) = torch.autograd.grad(loss.sum(), image)
    record(name, {"image": image, "target": target}, {"output": output, "loss": loss, "gradient": gradient})


def reader_graph(model: nn.Module, weights: Path, alphabet: str) -> tuple[Graph, dict[str, str]]:
    """Returns a convolutional reader's graph and outputs."""
    g = Graph(weights)
    logits, pull = differentiate(g, model, "image", PICTURE)
    loss, gradient = objectives.reading_nodes(g, logits, "target", 1 + len(alphabet))
    return g, {"output": logits, "loss": loss, "gradient": pull(gradient)}


def export_reader(name: str, model: nn.Module, weights: Path) -> None:
    """Exports a convolutional reader with its input gradient."""
    g, nodes = reader_graph(model, weights, ALPHABET)
    answers, image = ["AA7YY2", "H3KEW"], probe(2, *PICTURE).requires_grad_()
    target, output = (
        torch.stack([objectives.text_target(answer, ALPHABET) for answer in answers]),
        model(image),
    )
    finish(name, g, nodes, image, target, output, objectives.reading_loss(output, answers, ALPHABET, target))


def export_resnet(name: str, weights: Path, examples: Tensor) -> None:
    """Exports a ResNet with its input gradient, and again in 8 bits, with scales that suit the examples."""
    model = stages(name, weights)

    def pooled(output: Tensor) -> Tensor:
        return nn.functional.normalize(output.mean((2, 3)))

    def apart(output: Tensor) -> Tensor:
        return objectives.feature_loss(
            output, (pooled(output).roll(1, 0) - pooled(output).roll(2, 0)).detach()
        )

    for suffix, run in (("", model), ("+int8", int8.Rehearsal(model).run)):
        g = Graph(weights)
        standard, unstandard = standardise_nodes(g)
        if suffix:
            features, pull = int8.differentiate(g, model, standard, standardise(examples), apart)
        else:
            features, pull = differentiate(g, model, standard, TILE)
        unit, loss, gradient = objectives.feature_nodes(g, features, "target")
        nodes = {"output": unit, "loss": loss, "gradient": unstandard(pull(gradient))}
        image = probe(2, *TILE).requires_grad_()
        output = run(standardise(image))
        target = probe(2, output.shape[1], start=1)
        finish(
            name + suffix, g, nodes, image, target, pooled(output), objectives.feature_loss(output, target)
        )


def export_forward(
    name: str,
    model: nn.Module,
    weights: Path,
    shape: tuple[int, ...],
    any_size: bool = False,
    **others: tuple[int, ...],
) -> None:
    """Exports any model without a gradient. With any_size, its pictures may have another size than shape's.

    The exporter's optimiser is off, so that weights keep their values.
    """
    shapes = {"image": shape, **others}
    inputs = {key: probe(2, *size, start=i) for i, (key, size) in enumerate(shapes.items())}
    free = {key for key, size in shapes.items() if any_size and len(size) == 3}
    program = torch.onnx.export(
        model.eval(),
        tuple(inputs.values()),
        input_names=list(inputs),
        output_names=["result"],
        dynamic_shapes=[dict.fromkeys((0, 2, 3) if key in free else (0,), Dim.DYNAMIC) for key in inputs],
        opset_version=OPSET,
        optimize=False,
        verbose=False,
    )
    assert program is not None
    exported, g = program.model_proto.graph, Graph(weights)
    # Libraries rename weights as they load them, so they are found again by their values.
    keys = {(*value.shape, value.float().numpy().tobytes()): key for key, value in load_file(weights).items()}
    for tensor in exported.initializer:
        if key := keys.get((*tensor.dims, tensor.raw_data)):
            g.weight(key)
            g.proto.node[-1].output[0] = tensor.name
        else:
            g.proto.initializer.append(tensor)
    for node in exported.node:
        node.ClearField("metadata_props")  # stack traces, with the paths of this machine
        node.ClearField("name")
        g.proto.node.append(node)
    declared = {key: (size[0], *ANY_SIZE) if key in free else size for key, size in shapes.items()}
    g.save(MODELS / "graphs" / f"{name}.onnx", declared, {"output": "result"})
    record(name, inputs, {"output": model(*inputs.values())})
