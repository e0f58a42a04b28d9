"""The hearing network. All its weights but a bias for each key are shared across pitch."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from .frame_rates import even_frames, with_change
from .layers import CHANNELS, KEYS, SEMITONES, Block, Convolution, Harmonics, pointwise

FRONT, WIDTH = 32, 64
# In frames. `context_frames` and `frame_grid` in core/hearing/ must cover the reach and the longest period.
DILATIONS = (1, 1, 2, 4, 8, 1, 2, 4, 6, 1)
# A block works on every frame, or on every second or fourth.
EVERY_FRAME = (1,) * len(DILATIONS)
STUDENT_PERIODS = (1, 2, 2, 4, 4, 2, 2, 4, 4, 1)


class HearingNetwork(nn.Module):
    def __init__(self, periods: tuple[int, ...] = EVERY_FRAME) -> None:
        super().__init__()
        self.register_buffer("periods", None if periods == EVERY_FRAME else torch.tensor(periods))
        self.front = Convolution(CHANNELS, FRONT, (3, 3))
        self.harmonics = Harmonics(FRONT, WIDTH)
        self.key_bias = nn.Parameter(torch.zeros(KEYS, WIDTH))
        self.blocks = nn.ModuleList(Block(WIDTH, *spacing) for spacing in zip(DILATIONS, periods, strict=True))
        self.heads = nn.Linear(WIDTH, 4)
        self.pedal = nn.Sequential(
            Convolution(WIDTH, 32, (5, 1)), nn.ReLU(), Convolution(32, 32, (3, 1), 3), nn.ReLU(), nn.Linear(32, 1)
        )
        with torch.no_grad():
            self.heads.weight.mul_(0.1)
        self.heads.bias = nn.Parameter(torch.tensor([-5.0, -3.5, -3.0, 0.0]))

    @staticmethod
    def saved_in(path: Path) -> "HearingNetwork":
        weights = torch.load(path, "cpu")["network"]
        network = HearingNetwork(tuple(weights["periods"].tolist()) if "periods" in weights else EVERY_FRAME)
        network.load_state_dict(weights)
        return network

    def as_student(self) -> "HearingNetwork":
        """Its nearest likeness with the student's periods."""
        student = HearingNetwork(STUDENT_PERIODS)
        student.load_state_dict(self.state_dict() | {"periods": student.periods})
        for block, own in zip(student.blocks, self.blocks, strict=True):
            block.draw_in_taps(own.frames_apart)
        return student

    def compile_for_training(self) -> None:
        """Fuses each block's steps for a GPU, which doubles the speed. Blocks of one dilation share the work."""
        for block in self.blocks:
            block.training_forward = torch.compile(block.plain_forward, dynamic=False)

    def _through_blocks(self, x: Tensor) -> Tensor:
        quicker: list[tuple[Tensor, Tensor]] = []  # at each higher frame rate: the values left there, and those taken

        def at_period(x: Tensor, period: int) -> Tensor:
            while 2 ** len(quicker) < period:
                quicker.append((x, even_frames(x)))
                x = quicker[-1][1]
            while 2 ** len(quicker) > period:
                left, taken = quicker.pop()
                x = with_change(left, x - taken)
            return x

        for block in self.blocks:
            x = (block.exported if torch.jit.is_tracing() else block)(at_period(x, block.period))
        return at_period(x, 1)

    def logits(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """From (clips, frames, 1200) to the keys', (clips, frames, 4, 88), and the pedal's, (clips, frames)."""
        bands = self.front(features.view(features.shape[0], -1, SEMITONES, CHANNELS).permute(0, 3, 1, 2)).relu()
        x = self._through_blocks(self.harmonics(bands) + self.key_bias.T[:, None].to(bands.dtype)).relu()
        means = functional.avg_pool2d(x, (1, KEYS))  # at once, or earscore would have to keep all of x
        keys = pointwise(x, self.heads.weight, self.heads.bias).float().transpose(1, 2)
        return keys, self.pedal[-1](self.pedal[:-1](means * KEYS)[..., 0].transpose(1, 2))[..., 0].float()

    def forward(self, features: Tensor) -> Tensor:
        """From (clips, frames, 1200) to the rows of core/hearing/activations.h."""
        keys, pedal = self.logits(features)
        heads = keys.flatten(2)
        return torch.cat([heads[..., : 3 * KEYS].sigmoid(), heads[..., 3 * KEYS :], pedal[..., None].sigmoid()], 2)


def freeze_statistics(layers: nn.Module) -> None:
    """For fine-tuning: a few clips of one instrument must not replace the batch norms' statistics."""
    for module in layers.modules():
        if isinstance(module, nn.BatchNorm2d):
            module.eval()
            module.train = lambda _=True, frozen=module: frozen
