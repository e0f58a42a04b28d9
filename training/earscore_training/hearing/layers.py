"""The hearing network's layers. Values are (clips, channels, frames, keys), or a row for each lit cell."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .cells import Cells

SEMITONES, CHANNELS, KEYS = 100, 12, 88
FIRST_KEY = 1  # the filter bank starts a semitone below the keyboard
PARTIALS = (-12, 0, 12, 19, 24, 28, 31, 34, 36, 38, 40)  # semitones above a key
FIRST_INTERVALS = (-12, 12, -19, 19, -24, 24, -28, -1, 1, -2, 2, -7, 7, -31, -36, 0)  # that each channel begins with


def pointwise(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    return functional.conv2d(x, weight[..., None, None], bias)


def masked(x: Tensor, lit: Tensor | None) -> Tensor:
    return x if lit is None else x * lit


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
    """Gives each key the bands of its first partials."""

    def __init__(self, inputs: int, outputs: int, partials: int) -> None:
        super().__init__(inputs * partials, outputs)
        self.starts = [partial - PARTIALS[0] for partial in PARTIALS[:partials]]
        self.margins = (-PARTIALS[0] - FIRST_KEY, FIRST_KEY + KEYS + PARTIALS[partials - 1] - SEMITONES)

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

    def of_cells(self, bands: Tensor, cells: Cells) -> Tensor:
        padded = functional.pad(bands, self.margins).permute(0, 2, 3, 1)
        firsts = cells.places // KEYS * padded.shape[2] + cells.keys
        taps = padded.flatten(0, 2).index_select(0, (firsts[:, None] + firsts.new_tensor(self.starts)).flatten())
        return functional.linear(taps.view(len(firsts), self.weight.shape[1]), *self.with_norm())


class Block(nn.Module):
    """Lets each key hear every other by their interval, then its own past and future."""

    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        narrow = width // 4
        self.squeeze = nn.Parameter(torch.randn(narrow, width) / width**0.5)
        intervals = torch.randn(narrow, 1, 2 * KEYS - 1) * 0.02
        for channel, interval in enumerate(FIRST_INTERVALS[:narrow]):
            intervals[channel, 0, KEYS - 1 + interval] = 1
        self.intervals = nn.Parameter(intervals)
        self.expand = nn.Parameter(torch.randn(width, narrow) * 0.1)
        self.in_time = Convolution(width, width, (3, 1), dilation)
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

    def of_cells(self, rows: Tensor, cells: Cells) -> Tensor:
        heard = cells.picked(cells.spread((self.squeeze @ rows.T).relu_()) @ self.toeplitz())
        mixed = torch.addmm(rows, heard.T, self.expand.T).relu_()
        return rows + functional.linear(
            cells.with_neighbours(mixed, self.in_time.dilation[0]), *self.in_time.with_norm()
        )

    def exported(self, x: Tensor, lit: Tensor | None = None) -> Tensor:
        """The same sums as convolutions, which earscore runs fastest, and only for the cells where `lit` is 1."""
        heard = masked(masked(pointwise(x, self.squeeze).relu(), lit) @ self.toeplitz(), lit)
        return masked(x + self.in_time(masked((x + pointwise(heard, self.expand)).relu(), lit)), lit)
