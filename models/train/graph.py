"""Builds ONNX graphs that hold no weights, but point into a .safetensors file."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import TensorProto, helper, numpy_helper

# The same as opset in models/graph, which splices these graphs into its own.
OPSET = 20
# The domain of ONNX Runtime's own operators.
CONTRIB = "com.microsoft"


def external_tensors(weights: Path) -> dict[str, TensorProto]:
    """Returns a reference to each floating-point tensor of the file."""
    with weights.open("rb") as file:
        header_size = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(header_size))
    types = {"F16": TensorProto.FLOAT16, "F32": TensorProto.FLOAT}
    tensors = {}
    for key, entry in header.items():
        if entry.get("dtype") in types:
            start, end = entry["data_offsets"]
            tensor = TensorProto(
                name=key,
                data_type=types[entry["dtype"]],
                dims=entry["shape"],
                data_location=TensorProto.EXTERNAL,
            )
            place = {"location": weights.name, "offset": 8 + header_size + start, "length": end - start}
            for field, value in place.items():
                tensor.external_data.add(key=field, value=str(value))
            tensors[key] = tensor
    return tensors


class Graph:
    """Collects nodes. Values are referred to by name."""

    def __init__(self, weights: Path) -> None:
        self.proto = onnx.GraphProto(name="model")
        self.stored = external_tensors(weights)

    def ops(self, kind: str, inputs: Sequence[str], outputs: int, **attributes: Any) -> list[str]:
        names = [f"n{len(self.proto.node)}.{i}" for i in range(outputs)]
        self.proto.node.append(helper.make_node(kind, inputs, names, **attributes))
        return names

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        return self.ops(kind, inputs, 1, **attributes)[0]

    def constant(self, value: ArrayLike, dtype: type = np.float32) -> str:
        name = f"c{len(self.proto.initializer)}"
        self.proto.initializer.append(numpy_helper.from_array(np.asarray(value, dtype), name))
        return name

    def ints(self, *values: int) -> str:
        return self.constant(values, np.int64)

    def weight(self, key: str) -> str:
        tensor = self.proto.initializer.add()
        tensor.CopyFrom(self.stored[key])
        tensor.name = f"c{len(self.proto.initializer) - 1}"
        return self.op("Cast", tensor.name, to=TensorProto.FLOAT)

    def total(self, value: str, axis: int) -> str:
        return self.op("ReduceSum", value, self.ints(axis))

    def save(self, path: Path, inputs: Mapping[str, Sequence[int | str]], outputs: dict[str, str]) -> None:
        """Writes the graph. The shapes of the inputs leave out the batch axis, and name any that varies."""
        for name, shape in inputs.items():
            self.proto.input.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, ["N", *shape]))
        for name, value in outputs.items():
            self.proto.node.append(helper.make_node("Identity", [value], [name]))
            self.proto.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))
        model = helper.make_model_gen_version(self.proto, opset_imports=[helper.make_opsetid("", OPSET)])
        if any(node.domain for node in self.proto.node):
            model.opset_import.append(helper.make_opsetid(CONTRIB, 1))
        path.write_bytes(model.SerializeToString())
