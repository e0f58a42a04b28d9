"""The players network's layers, on (clips, steps, places, channels). A place is a key, a pitch class or the whole."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


class _ShiftedProducts(torch.autograd.Function):
    """A convolution over three steps, as matrix products of each clip with itself shifted by so many rows.

    On a processor it learns three times as fast as a dilated `conv2d` does.
    """

    @staticmethod
    def forward(context: Any, x: Tensor, weight: Tensor, bias: Tensor, shift: int) -> Tensor:
        context.save_for_backward(x, weight)
        context.shift = shift
        earlier, present, later = weight.chunk(3, 1)
        heard = functional.linear(x, present, bias)
        for rows, sums in zip(x, heard, strict=True):
            sums[shift:].addmm_(rows[:-shift], earlier.T)
            sums[:-shift].addmm_(rows[shift:], later.T)
        return heard

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        (x, weight), shift, above = context.saved_tensors, context.shift, gradients[0].contiguous()
        earlier, present, later = weight.chunk(3, 1)
        below, by_tap = above @ present, weight.new_zeros(3, *present.shape)
        for rows, sums, blame in zip(x, above, below, strict=True):
            blame[:-shift].addmm_(sums[shift:], earlier)
            blame[shift:].addmm_(sums[:-shift], later)
            by_tap[0].addmm_(sums[shift:].T, rows[:-shift])
            by_tap[1].addmm_(sums.T, rows)
            by_tap[2].addmm_(sums[:-shift].T, rows[shift:])
        return below, torch.cat(by_tap.unbind(), 1), above.sum((0, 1)), None


class InTime(nn.Module):
    """Lets each place hear its own past and future."""

    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.dilation = dilation
        self.weight = nn.Parameter(0.5 * torch.randn(width, 3 * width) / (3 * width) ** 0.5)
        self.bias = nn.Parameter(torch.zeros(width))

    def forward(self, x: Tensor) -> Tensor:
        if self.training and x.is_cpu:
            rows = x.flatten(1, 2).contiguous()
            heard: Tensor = _ShiftedProducts.apply(rows, self.weight, self.bias, self.dilation * x.shape[2])
            return heard.view(x.shape)
        return self.on_planes(x.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)

    def on_planes(self, planes: Tensor) -> Tensor:
        kernel = self.weight.view(len(self.bias), 3, 1, -1).permute(0, 3, 1, 2)
        return functional.conv2d(planes, kernel, self.bias, 1, (self.dilation, 0), (self.dilation, 1))


class KeyStep(nn.Module):
    """Lets each key hear every other by their interval, and then its own past and future."""

    FIRST_INTERVALS = (-12, 12, -19, 19, -24, -1, 1, -7)  # that the narrow channels start with

    def __init__(self, width: int, keys: int, dilation: int) -> None:
        super().__init__()
        narrow = len(self.FIRST_INTERVALS)
        self.squeeze = nn.Parameter(torch.randn(narrow, width) / width**0.5)
        intervals = torch.randn(narrow, 1, 2 * keys - 1) * 0.02
        intervals[range(narrow), 0, [keys - 1 + interval for interval in self.FIRST_INTERVALS]] = 1
        self.intervals = nn.Parameter(intervals)
        self.expand = nn.Parameter(torch.randn(width, narrow) * 0.1)
        self.keys, self.in_time = keys, InTime(width, dilation)

    def _toeplitz(self) -> Tensor:
        keys = torch.arange(self.keys, device=self.intervals.device)
        return self.intervals[:, 0, keys[:, None] - keys[None, :] + self.keys - 1]

    def forward(self, x: Tensor) -> Tensor:
        rows = x.flatten(0, 2)
        heard = (self.squeeze @ rows.T).relu_().view(len(self.squeeze), -1, self.keys) @ self._toeplitz()
        mixed = torch.addmm(rows, heard.flatten(1).T, self.expand.T).view(x.shape)
        result: Tensor = x + self.in_time(mixed.relu())
        return result

    def on_planes(self, planes: Tensor) -> Tensor:
        """The same sums on (clips, channels, steps, keys)."""
        heard = functional.conv2d(planes, self.squeeze[..., None, None]).relu() @ self._toeplitz()
        return planes + self.in_time.on_planes((planes + functional.conv2d(heard, self.expand[..., None, None])).relu())


class KeySteps(nn.Sequential):
    """PyTorch is fastest with matrix products, and earscore's runtime with convolutions."""

    def __init__(self, width: int, keys: int, dilations: tuple[int, ...]) -> None:
        super().__init__(*(KeyStep(width, keys, dilation) for dilation in dilations))

    def forward(self, x: Tensor) -> Tensor:
        if not torch.jit.is_tracing():
            result: Tensor = super().forward(x)
            return result
        planes = x.permute(0, 3, 1, 2)
        for step in self:
            assert isinstance(step, KeyStep)
            planes = step.on_planes(planes)
        return planes.permute(0, 2, 3, 1)


class WideStep(nn.Module):
    """A residual step in time with a hidden layer, for the branches that have few places."""

    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.norm, self.in_time, self.mix = nn.LayerNorm(width), InTime(width, dilation), nn.Linear(width, width)

    def forward(self, x: Tensor) -> Tensor:
        result: Tensor = x + self.mix(self.in_time(self.norm(x)).relu())
        return result


class HarmonyStep(nn.Module):
    """Lets each pitch class hear the others by their interval, and then its own past and future."""

    NARROW = 8

    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.squeeze, self.intervals = nn.Linear(width, self.NARROW), nn.Linear(self.NARROW * 12, width)
        self.step = WideStep(width, dilation)

    def forward(self, x: Tensor) -> Tensor:
        classes = torch.arange(12, device=x.device)
        above = self.squeeze(x).index_select(2, ((classes[:, None] + classes) % 12).flatten())
        result: Tensor = self.step(x + self.intervals(above.reshape(*x.shape[:3], -1)))
        return result
