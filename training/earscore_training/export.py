"""Writes a trained network as ONNX, and reads its weights back."""

import copy
import io
import warnings
from pathlib import Path

import onnx
import torch
from torch import nn


def _traced(network: nn.Module, width: int) -> onnx.ModelProto:
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.cpu().eval(),
            (torch.zeros(2, 64, width),),
            file,
            input_names=["features"],
            output_names=["outputs"],
            dynamic_axes={"features": {0: "sequences", 1: "rows"}},
            opset_version=17,
            dynamo=False,
        )
    return onnx.load_from_string(file.getvalue())


def export(network: nn.Module, width: int, path: Path) -> None:
    """For a network that maps sequences of rows (frames, chords or notes) of features to as many rows of outputs."""
    partial = path.with_suffix(".partial")
    onnx.save(_halved(_traced(network, width)), partial, "protobuf")
    partial.rename(path)


def save_with_weights(network: nn.Module, width: int, path: Path) -> None:
    """The weights go beside the ONNX file, for fine-tuning. That file comes last, and so marks the work as done."""
    torch.save({"network": network.cpu().state_dict()}, path.with_suffix(".pt"))
    export(network, width, path)


def load_exported(network: nn.Module, width: int, path: Path) -> None:
    """Export renames and reorders the weights. A copy whose weights are their own numbers shows where each one went."""
    numbered = copy.deepcopy(network)
    weights = nn.utils.parameters_to_vector(network.parameters()).detach()
    nn.utils.vector_to_parameters(torch.arange(len(weights), dtype=torch.float32), numbered.parameters())
    for places, values in zip(
        _traced(numbered, width).graph.initializer, onnx.load(path).graph.initializer, strict=True
    ):
        where, what = (torch.tensor(onnx.numpy_helper.to_array(part)) for part in (places, values))
        weights[where.long()] = what.float()
    nn.utils.vector_to_parameters(weights, network.parameters())


def _halved(model: onnx.ModelProto) -> onnx.ModelProto:
    """Stores the large weights in 16 bits. They are widened again when the file is loaded."""
    for weight in model.graph.initializer:
        values, name = onnx.numpy_helper.to_array(weight), weight.name
        if weight.data_type == onnx.TensorProto.FLOAT and values.size > 20_000:
            weight.CopyFrom(onnx.numpy_helper.from_array(values.astype("float16"), f"{name}.half"))
            model.graph.node.insert(0, onnx.helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT))
    return model
