"""The hearing network. All its weights but a bias for each key are shared across pitch."""

import torch
from torch import Tensor, nn
from torch.nn import functional

SEMITONES, CHANNELS, KEYS = 100, 12, 88
FIRST_KEY = 1  # the filter bank starts a semitone below the keyboard
PARTIALS = (-12, 0, 12, 19, 24, 28, 31, 34, 36, 38, 40)  # semitones above a key
FRONT, WIDTH, NARROW = 32, 64, 16
# With the pedal's head, `context_frames` in core/hearing/ must cover their sum.
DILATIONS = (1, 1, 2, 4, 8, 1, 2, 4, 6, 1)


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
        kernel = self.weight.view(self.shape).permute(0, 3, 1, 2)
        normalised: Tensor = self.norm(functional.conv2d(x, kernel, padding=self.padding, dilation=self.dilation))
        return normalised


class Block(nn.Module):
    """Lets each key hear every other by their interval, then its own past and future."""

    def __init__(self, dilation: int) -> None:
        super().__init__()
        self.squeeze = nn.Parameter(torch.randn(NARROW, WIDTH) / WIDTH**0.5)
        intervals = torch.randn(NARROW, 1, 2 * KEYS - 1) * 0.02
        for channel, interval in enumerate((-12, 12, -19, 19, -24, 24, -28, -1, 1, -2, 2, -7, 7, -31, -36, 0)):
            intervals[channel, 0, KEYS - 1 + interval] = 1
        self.intervals = nn.Parameter(intervals)
        self.expand = nn.Parameter(torch.randn(WIDTH, NARROW) * 0.1)
        self.in_time = Convolution(WIDTH, WIDTH, (3, 1), dilation)
        nn.init.constant_(self.in_time.norm.weight, 0.3)
        self.training_forward = self.plain_forward

    def forward(self, x: Tensor) -> Tensor:
        result: Tensor = (self.training_forward if self.training else self.plain_forward)(x)
        return result

    def plain_forward(self, x: Tensor) -> Tensor:
        keys = torch.arange(KEYS, device=x.device)
        toeplitz = self.intervals[:, 0, keys[:, None] - keys[None, :] + KEYS - 1]
        if torch.jit.is_tracing():  # the same sums: earscore runs convolutions fastest, and PyTorch matrix products
            heard = functional.conv2d(x, self.squeeze[..., None, None]).relu() @ toeplitz
            mixed = x + functional.conv2d(heard, self.expand[..., None, None])
        else:
            rows = x.permute(0, 2, 3, 1).reshape(-1, WIDTH)
            heard = (self.squeeze @ rows.T).relu_().view(NARROW, -1, KEYS) @ toeplitz
            mixed = torch.addmm(rows, heard.view(NARROW, -1).T, self.expand.T)
            mixed = mixed.view(x.shape[0], -1, KEYS, WIDTH).permute(0, 3, 1, 2)
        result: Tensor = x + self.in_time(mixed.relu())
        return result


class HearingNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.front = Convolution(CHANNELS, FRONT, (3, 3))
        self.harmonics = Convolution(FRONT * len(PARTIALS), WIDTH)
        self.key_bias = nn.Parameter(torch.zeros(KEYS, WIDTH))
        self.blocks = nn.Sequential(*map(Block, DILATIONS))
        self.heads = nn.Linear(WIDTH, 4)
        self.pedal = nn.Sequential(
            Convolution(WIDTH, 32, (5, 1)), nn.ReLU(), Convolution(32, 32, (3, 1), 3), nn.ReLU(), nn.Linear(32, 1)
        )
        with torch.no_grad():
            self.heads.weight.mul_(0.1)
        self.heads.bias = nn.Parameter(torch.tensor([-5.0, -3.5, -3.0, 0.0]))

    def compile_for_training(self) -> None:
        """Fuses each block's steps for a GPU, which doubles the speed. Blocks of one dilation share the work."""
        for block in self.blocks:
            block.training_forward = torch.compile(block.plain_forward, dynamic=False)

    def freeze_statistics(self) -> None:
        """For fine-tuning: a few clips of one instrument must not replace the batch norms' statistics."""
        for module in self.modules():
            if isinstance(module, nn.BatchNorm2d):
                module.eval()
                module.train = lambda _=True, frozen=module: frozen

    def hear(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """From (clips, frames, 1200) to channels for each frame and semitone, and for each frame and key."""
        bands = self.front(features.view(features.shape[0], -1, SEMITONES, CHANNELS).permute(0, 3, 1, 2)).relu()
        below = -PARTIALS[0] - FIRST_KEY
        x = functional.pad(bands, (below, FIRST_KEY + KEYS + PARTIALS[-1] - SEMITONES))
        x = torch.cat([x[..., shift - PARTIALS[0] : shift - PARTIALS[0] + KEYS] for shift in PARTIALS], 1)
        return bands, self.blocks(self.harmonics(x) + self.key_bias.T[:, None].to(x.dtype))

    def logits(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """From (clips, frames, 1200) to the keys' heads, (clips, frames, 4, 88), and the pedal's, (clips, frames)."""
        x = self.hear(features)[1].relu()
        keys = functional.conv2d(x, self.heads.weight[..., None, None], self.heads.bias)
        pedal = self.pedal[:-1](functional.avg_pool2d(x, (1, KEYS)) * KEYS)
        return keys.float().transpose(1, 2), self.pedal[-1](pedal[..., 0].transpose(1, 2))[..., 0].float()

    def forward(self, features: Tensor) -> Tensor:
        """From (clips, frames, 1200) to the rows of core/hearing/activations.h."""
        keys, pedal = self.logits(features)
        heads = keys.flatten(2)
        return torch.cat([heads[..., : 3 * KEYS].sigmoid(), heads[..., 3 * KEYS :], pedal[..., None].sigmoid()], 2)
