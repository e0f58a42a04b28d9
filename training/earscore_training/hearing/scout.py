"""A small network that finds the cells where a note may sound. The blocks then pass over all the others."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .layers import Block, Harmonics, pointwise

SCOUT_WIDTH, PARTIALS_HEARD, DILATIONS = 32, 8, (2, 5)
HALO = 2  # frames that are lit before and after each find


class Scout(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.harmonics = Harmonics(inputs, SCOUT_WIDTH, PARTIALS_HEARD)
        self.blocks = nn.ModuleList(Block(SCOUT_WIDTH, dilation) for dilation in DILATIONS)
        self.heads = nn.Linear(SCOUT_WIDTH, 1)

    def forward(self, bands: Tensor) -> tuple[Tensor, Tensor]:
        """Its channels, and a logit for each cell."""
        x = self.harmonics(bands)
        for block in self.blocks:
            x = block.exported(x) if torch.jit.is_tracing() else block(x)
        x = x.relu()
        return x, pointwise(x, self.heads.weight, self.heads.bias)


def lit_cells(logits: Tensor) -> Tensor:
    return functional.max_pool2d(logits, (2 * HALO + 1, 1), 1, (HALO, 0)) > 0
