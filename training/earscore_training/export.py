"""Writes a trained network as ONNX."""

import warnings
from pathlib import Path

import onnx
import torch
from torch import nn


def export(network: nn.Module, width: int, path: Path) -> None:
    """For a network that maps sequences of rows (frames, chords or notes) of features to as many rows of outputs."""
    partial = path.with_suffix(".partial")
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.cpu().eval(),
            (torch.zeros(2, 64, width),),
            partial,
            input_names=["features"],
            output_names=["outputs"],
            dynamic_axes={"features": {0: "sequences", 1: "rows"}},
            opset_version=17,
            dynamo=False,
        )
    onnx.save(_halved(onnx.load(partial)), partial, "protobuf")
    partial.rename(path)


def _halved(model: onnx.ModelProto) -> onnx.ModelProto:
    """Stores the large weights in 16 bits. They are widened again when the file is loaded."""
    for weight in model.graph.initializer:
        values, name = onnx.numpy_helper.to_array(weight), weight.name
        if weight.data_type == onnx.TensorProto.FLOAT and values.size > 20_000:
            weight.CopyFrom(onnx.numpy_helper.from_array(values.astype("float16"), f"{name}.half"))
            model.graph.node.insert(0, onnx.helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT))
    return model
