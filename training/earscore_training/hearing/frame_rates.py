"""Takes values, (clips, channels, frames, keys), to half their frame rate and back."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional


def _doubled(x: Tensor) -> Tensor:
    """Puts the mean of each two frames between them, and repeats the last."""
    frames = x.permute(0, 2, 3, 1)
    between = frames.lerp(torch.cat([frames[:, 1:], frames[:, -1:]], 1), 0.5)
    return torch.stack([frames, between], 2).flatten(1, 2).permute(0, 3, 1, 2)


class _Resize(torch.autograd.Function):
    """The same as one ONNX operator, which PyTorch has no name for."""

    @staticmethod
    def forward(_context: Any, x: Tensor) -> Tensor:
        return _doubled(x)

    @staticmethod
    def symbolic(graph: Any, x: Any) -> Any:
        region, scales = (graph.op("Constant", value_t=torch.tensor(values)) for values in ([], [1.0, 1, 2, 1]))
        resized = graph.op("Resize", x, region, scales, mode_s="linear", coordinate_transformation_mode_s="asymmetric")
        return resized.setType(x.type().with_sizes([None] * 4))


def even_frames(x: Tensor) -> Tensor:
    return functional.avg_pool2d(x, 1, (2, 1))


def with_change(x: Tensor, change: Tensor) -> Tensor:
    """Adds what was learnt at its even frames to all of them."""
    doubled: Tensor = _Resize.apply(change) if torch.jit.is_tracing() else _doubled(change)
    return x + doubled[:, :, : x.shape[2]]
