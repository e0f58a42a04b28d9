"""The hearing network's layers. Values are (clips, channels, frames, keys)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

SEMITONES, CHANNELS, KEYS = 100, 12, 88
FIRST_KEY = 1  # the filter bank starts a semitone below the keyboard
PARTIALS = (-12, 0, 12, 19, 24, 28, 31, 34, 36, 38, 40)  # semitones above a key
FIRST_INTERVALS = (-12, 12, -19, 19, -24, 24, -28, -1, 1, -2, 2, -7, 7, -31, -36, 0)  # that each channel begins with


def pointwise(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    return functional.conv2d(x, weight[..., None, None], bias)


class Convolution(nn.Module):
    """Convolution over time and pitch, with batch norm. The weight is kept as a matrix, which Muon needs."""

    def __init__(self, inputs: int, outputs: int, size: tuple[int, int] = (1, 1), dilation: int = 1) -> None:
        super().__init__()
        self.shape, self.dilation = (outputs, *size, inputs), (dilation, 1)
        self.padding = (dilation * (size[0] // 2), size[1] // 2)
        fan_in = inputs * size[0] * size[1]
        self.weight = nn.Parameter(torch.randn(outputs, fan_in) / fan_in**0.5)
        self.norm = nn.BatchNorm2d(outputs, momentum=0.02)

    def forward(self, x: Tensor) -> Tensor:
        weight, bias = (self.weight, None) if self.norm.training else self.with_norm()
        sums = functional.conv2d(x, weight.view(self.shape).permute(0, 3, 1, 2), bias, 1, self.padding, self.dilation)
        normalised: Tensor = self.norm(sums) if self.norm.training else sums
        return normalised

    def with_norm(self) -> tuple[Tensor, Tensor]:
        """The weight and the bias that also do the norm's work, while its statistics stand still."""
        gain = self.norm.weight / (self.norm.running_var + self.norm.eps).sqrt()
        return self.weight * gain[:, None], self.norm.bias - self.norm.running_mean * gain


class Harmonics(Convolution):
    """Gives each key the bands of its partials."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs * len(PARTIALS), outputs)
        self.starts = [partial - PARTIALS[0] for partial in PARTIALS]
        self.margins = (-PARTIALS[0] - FIRST_KEY, FIRST_KEY + KEYS + PARTIALS[-1] - SEMITONES)

    def forward(self, bands: Tensor) -> Tensor:
        padded = functional.pad(bands, self.margins)
        if torch.jit.is_tracing():
            return super().forward(torch.cat([padded[..., start : start + KEYS] for start in self.starts], 1))
        rows = functional.pad(padded.permute(0, 2, 3, 1).flatten(0, 2), (0, 0, 0, self.starts[-1]))
        sums = rows.new_zeros(len(rows) - self.starts[-1], len(self.weight))  # the same sums, with no stack of copies
        for start, weight in zip(self.starts, self.weight.chunk(len(self.starts), 1), strict=True):
            sums.addmm_(rows[start : start + len(sums)], weight.to(rows.dtype).T)
        keys = sums.view(len(bands), *padded.shape[2:], -1)[:, :, :KEYS].contiguous()
        normalised: Tensor = self.norm(keys.permute(0, 3, 1, 2))
        return normalised


class Block(nn.Module):
    """Lets each key hear every other by their interval, then its own past and future."""

    def __init__(self, width: int, dilation: int, period: int = 1) -> None:
        """It is given one frame in `period`, and its taps are as near to `dilation` frames apart as that allows."""
        super().__init__()
        self.period, self.frames_apart = period, max(1, dilation // period) * period
        narrow = width // 4
        self.squeeze = nn.Parameter(torch.randn(narrow, width) / width**0.5)
        intervals = torch.randn(narrow, 1, 2 * KEYS - 1) * 0.02
        for channel, interval in enumerate(FIRST_INTERVALS[:narrow]):
            intervals[channel, 0, KEYS - 1 + interval] = 1
        self.intervals = nn.Parameter(intervals)
        self.expand = nn.Parameter(torch.randn(width, narrow) * 0.1)
        self.in_time = Convolution(width, width, (3, 1), self.frames_apart // period)
        nn.init.constant_(self.in_time.norm.weight, 0.3)
        self.training_forward = self.plain_forward

    def forward(self, x: Tensor) -> Tensor:
        result: Tensor = (self.training_forward if self.training else self.plain_forward)(x)
        return result

    def toeplitz(self) -> Tensor:
        keys = torch.arange(KEYS, device=self.intervals.device)
        weights: Tensor = self.intervals[:, 0, keys[:, None] - keys[None, :] + KEYS - 1]
        return weights

    def plain_forward(self, x: Tensor) -> Tensor:
        rows = x.permute(0, 2, 3, 1).reshape(-1, x.shape[1])
        heard = (self.squeeze @ rows.T).relu_().view(len(self.squeeze), -1, KEYS) @ self.toeplitz()
        mixed = torch.addmm(rows, heard.flatten(1).T, self.expand.T)
        result: Tensor = x + self.in_time(mixed.view(x.shape[0], -1, KEYS, x.shape[1]).permute(0, 3, 1, 2).relu())
        return result

    def exported(self, x: Tensor) -> Tensor:
        """The same sums as convolutions, which earscore runs fastest."""
        heard = pointwise(x, self.squeeze).relu() @ self.toeplitz()
        result: Tensor = x + self.in_time((x + pointwise(heard, self.expand)).relu())
        return result

    def draw_in_taps(self, frames_apart: int) -> None:
        """For weights that were learnt with closer taps: blends each outer tap with the middle one."""
        before, middle, after = self.in_time.weight.data.chunk(3, 1)
        kept = min(1, frames_apart / self.frames_apart)
        self.in_time.weight.data = torch.cat([kept * before, middle + (1 - kept) * (before + after), kept * after], 1)
