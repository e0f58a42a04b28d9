"""The network that reads a sequence of chords or notes, and gives several distributions for each."""

import torch
from torch import Tensor, nn

WIDTH, HIDDEN, LAYERS = 192, 128, 3
DROPOUT = 0.1


class Residual(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm, self.layer, self.out = nn.LayerNorm(WIDTH), Recurrence(), nn.Linear(2 * HIDDEN, WIDTH)

    def forward(self, x: Tensor) -> Tensor:
        heard = self.out(self.layer(self.norm(x)))
        if self.training:  # whole channels of a sequence are dropped
            heard = heard * nn.functional.dropout(torch.ones_like(heard[0]), DROPOUT)
        result: Tensor = x + heard
        return result


class Recurrence(nn.Module):
    """Keeps count of the beat, forwards and backwards."""

    def __init__(self) -> None:
        super().__init__()
        self.lstm = nn.LSTM(WIDTH, HIDDEN, bidirectional=True)
        with torch.no_grad():
            for name, bias in self.lstm.named_parameters():
                if name.startswith("bias_hh"):  # memories start long, some as long as several bars
                    bias[HIDDEN : 2 * HIDDEN] = torch.linspace(0, 3.5, HIDDEN)
                    bias[:HIDDEN] = -torch.linspace(0, 2, HIDDEN)

    def forward(self, x: Tensor) -> Tensor:
        with torch.autocast("cuda", enabled=False):  # cuDNN's fast kernel for small layers takes 32-bit floats
            heard: Tensor = self.lstm(x.float() if x.is_cuda else x)[0]
        return heard


class SequenceNetwork(nn.Module):
    def __init__(self, features: int, head_sizes: list[int]) -> None:
        super().__init__()
        self.head_sizes = head_sizes
        self.body = nn.Sequential(
            nn.Linear(features, 256),
            nn.ReLU(),
            nn.Linear(256, WIDTH),
            *(Residual() for _ in range(LAYERS)),
            nn.LayerNorm(WIDTH),
            nn.Linear(WIDTH, 256),
            nn.ReLU(),
        )
        self.heads = nn.Linear(256, sum(head_sizes))

    def logits(self, features: Tensor) -> list[Tensor]:
        """From (sequences, rows, features) to each head's logits."""
        return list(self.heads(self.body(features.transpose(0, 1))).float().transpose(0, 1).split(self.head_sizes, -1))

    def forward(self, features: Tensor) -> Tensor:
        """To probabilities, in the rows of src/rhythm/vocabulary.h."""
        return torch.cat([logits.softmax(-1) for logits in self.logits(features)], -1)
