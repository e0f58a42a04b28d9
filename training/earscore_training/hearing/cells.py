"""The cells, each a key in a frame, that the scout has lit. Values for them alone are kept as a row a cell."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional


def _rows_at(rows: Tensor, numbers: Tensor) -> Tensor:
    """One past the last row is a row of zeros."""
    return functional.pad(rows, (0, 0, 0, 1)).index_select(0, numbers)


class _WithNeighbours(torch.autograd.Function):
    """A cell is the later neighbour of its earlier one, so gradients too can be gathered, which is quicker."""

    @staticmethod
    def forward(context: Any, rows: Tensor, neighbours: Tensor) -> Tensor:
        context.neighbours = neighbours
        return _rows_at(rows, neighbours.flatten()).view(len(rows), 3 * rows.shape[1])

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        as_earlier, as_itself, as_later = gradient.chunk(3, 1)
        earlier, _, later = context.neighbours.unbind(1)
        return as_itself + _rows_at(as_earlier, later) + _rows_at(as_later, earlier), None


class Cells:
    def __init__(self, lit: Tensor) -> None:
        """From (clips, frames, keys) of booleans."""
        self.shape = lit.shape
        self.places = lit.flatten().nonzero()[:, 0]
        self.clips, self.frames, self.keys = lit.nonzero().unbind(1)
        self.numbers = torch.full(lit.shape, len(self.places), device=lit.device)
        self.numbers[lit] = torch.arange(len(self.places), device=lit.device)

    def with_neighbours(self, rows: Tensor, frames_apart: int) -> Tensor:
        """Each row between those of its key so many frames before and after. A cell that is not lit gives zeros."""
        numbers = functional.pad(self.numbers, (0, 0, frames_apart, frames_apart), value=len(self.places))
        neighbours = [numbers[self.clips, self.frames + step * frames_apart, self.keys] for step in range(3)]
        joined: Tensor = _WithNeighbours.apply(rows, torch.stack(neighbours, 1))
        return joined

    def spread(self, channels: Tensor) -> Tensor:
        """From (channels, cells) to (channels, clips and frames, keys), with zeros where no cell is lit."""
        planes = channels.new_zeros(len(channels), self.shape.numel()).index_copy(1, self.places, channels)
        return planes.view(len(channels), -1, self.shape[-1])

    def picked(self, planes: Tensor) -> Tensor:
        """The inverse of `spread`."""
        return planes.flatten(1).index_select(1, self.places)

    def summed_by_frame(self, rows: Tensor) -> Tensor:
        """To (clips, frames, channels)."""
        sums = rows.new_zeros(self.shape[:2].numel(), rows.shape[1]).index_add(0, self.places // self.shape[-1], rows)
        return sums.view(*self.shape[:2], -1)
