"""The hearing network. All its weights but a bias for each key are shared across pitch."""

from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .cells import Cells
from .layers import CHANNELS, KEYS, PARTIALS, SEMITONES, Block, Convolution, Harmonics, masked, pointwise
from .scout import SCOUT_WIDTH, Scout, lit_cells

FRONT, WIDTH = 32, 64
# With the pedal's head and the scout, `context_frames` in core/hearing/ must cover their sum.
DILATIONS = (1, 1, 2, 4, 8, 1, 2, 4, 6, 1)
SILENT = -30  # the logits of a cell that is not lit


class Logits(NamedTuple):
    keys: Tensor  # (clips, frames, 4, 88)
    pedal: Tensor  # (clips, frames)
    scout: Tensor | None = None  # (clips, frames, 88)


def _over_keys(x: Tensor) -> Tensor:
    return functional.avg_pool2d(x, (1, KEYS))


class HearingNetwork(nn.Module):
    def __init__(self, has_scout: bool) -> None:
        super().__init__()
        self.front = Convolution(CHANNELS, FRONT, (3, 3))
        self.harmonics = Harmonics(FRONT, WIDTH, len(PARTIALS))
        self.key_bias = nn.Parameter(torch.zeros(KEYS, WIDTH))
        self.blocks = nn.Sequential(*(Block(WIDTH, dilation) for dilation in DILATIONS))
        self.heads = nn.Linear(WIDTH, 4)
        self.pedal = nn.Sequential(
            Convolution(WIDTH, 32, (5, 1)), nn.ReLU(), Convolution(32, 32, (3, 1), 3), nn.ReLU(), nn.Linear(32, 1)
        )
        with torch.no_grad():
            self.heads.weight.mul_(0.1)
        self.heads.bias = nn.Parameter(torch.tensor([-5.0, -3.5, -3.0, 0.0]))
        self.scout: Scout | None = None
        if has_scout:
            self.add_scout()

    @staticmethod
    def saved_in(path: Path) -> "HearingNetwork":
        weights = torch.load(path, "cpu")["network"]
        network = HearingNetwork(has_scout="scout.heads.bias" in weights)
        network.load_state_dict(weights)
        return network

    def add_scout(self) -> Scout:
        self.scout = Scout(FRONT)
        self.resonance = nn.Parameter(torch.zeros(WIDTH, SCOUT_WIDTH))  # what the pedal hears of the cells not lit
        return self.scout

    def compile_for_training(self) -> None:
        """Fuses each block's steps for a GPU, which doubles the speed. Blocks of one dilation share the work."""
        for block in self.blocks:
            block.training_forward = torch.compile(block.plain_forward, dynamic=False)

    def bands(self, features: Tensor) -> Tensor:
        """From (clips, frames, 1200) to channels for each frame and semitone."""
        heard: Tensor = self.front(features.view(features.shape[0], -1, SEMITONES, CHANNELS).permute(0, 3, 1, 2))
        return heard.relu()

    def logits(self, features: Tensor) -> Logits:
        bands = self.bands(features)
        if self.scout is None:
            keys, sums = self._of_planes(bands, None)
            return Logits(keys, self._pedal(sums))
        glimpse, scouted = self.scout(bands)
        lit, resonance = lit_cells(scouted), pointwise(_over_keys(glimpse), KEYS * self.resonance)
        keys, sums = self._of_planes(bands, lit.float()) if torch.jit.is_tracing() else self._of_cells(bands, lit)
        return Logits(keys, self._pedal(sums + resonance), scouted[:, 0])

    def _of_planes(self, bands: Tensor, lit: Tensor | None) -> tuple[Tensor, Tensor]:
        """The keys' logits, and the last channels summed over the keys."""
        x = masked(self.harmonics(bands) + self.key_bias.T[:, None].to(bands.dtype), lit)
        for block in self.blocks:
            x = block.exported(x, lit) if torch.jit.is_tracing() else block(x)
        x = x.relu()
        means = _over_keys(x)  # before anything but convolutions and pooling, or earscore would have to keep all of x
        if lit is None:
            keys = pointwise(x, self.heads.weight, self.heads.bias)
        else:
            keys = pointwise(x, self.heads.weight, self.heads.bias - SILENT) * lit + SILENT
        return keys.float().transpose(1, 2), means * KEYS

    def _of_cells(self, bands: Tensor, lit: Tensor) -> tuple[Tensor, Tensor]:
        """The same, with work for the lit cells alone."""
        cells = Cells(lit[:, 0])
        rows = self.harmonics.of_cells(bands, cells) + self.key_bias.index_select(0, cells.keys).to(bands.dtype)
        for block in self.blocks:
            rows = block.of_cells(rows, cells)
        rows = rows.relu()
        keys = cells.spread(self.heads(rows).float().T - SILENT) + SILENT
        return keys.view(-1, *cells.shape).permute(1, 2, 0, 3), cells.summed_by_frame(rows).transpose(1, 2)[..., None]

    def _pedal(self, sums: Tensor) -> Tensor:
        logits: Tensor = self.pedal[-1](self.pedal[:-1](sums)[..., 0].transpose(1, 2))
        return logits[..., 0].float()

    def forward(self, features: Tensor) -> Tensor:
        """From (clips, frames, 1200) to the rows of core/hearing/activations.h."""
        keys, pedal, _ = self.logits(features)
        heads = keys.flatten(2)
        return torch.cat([heads[..., : 3 * KEYS].sigmoid(), heads[..., 3 * KEYS :], pedal[..., None].sigmoid()], 2)


def freeze_statistics(layers: nn.Module) -> None:
    """For fine-tuning: a few clips of one instrument must not replace the batch norms' statistics."""
    for module in layers.modules():
        if isinstance(module, nn.BatchNorm2d):
            module.eval()
            module.train = lambda _=True, frozen=module: frozen
