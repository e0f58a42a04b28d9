"""The network that reads a sequence of chords or notes, and gives several distributions for each."""

import torch
from torch import Tensor, nn

WIDTH, HIDDEN, LAYERS = 192, 128, 3
DROPOUT = 0.1


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.recurrence = nn.LSTM(WIDTH, HIDDEN, bidirectional=True)
        self.out = nn.Linear(2 * HIDDEN, WIDTH)

        with torch.no_grad():
            for name, bias in self.recurrence.named_parameters():
                if name.startswith("bias_hh"):  # memories start long, some as long as several bars
                    bias[HIDDEN : 2 * HIDDEN] = torch.linspace(0, 3.5, HIDDEN)
                    bias[:HIDDEN] = -torch.linspace(0, 2, HIDDEN)

    def forward(self, x: Tensor) -> Tensor:
        heard = self.out(self.recurrence(self.norm(x))[0])
        if self.training:  # whole channels of a sequence are dropped
            heard = heard * nn.functional.dropout(torch.ones_like(heard[0]), DROPOUT)
        result: Tensor = x + heard
        return result


class SequenceNetwork(nn.Module):
    def __init__(self, features: int, head_sizes: list[int]) -> None:
        super().__init__()
        self.head_sizes = head_sizes
        self.body = nn.Sequential(
            nn.Linear(features, 256),
            nn.ReLU(),
            nn.Linear(256, WIDTH),
            *(Layer() for _ in range(LAYERS)),
            nn.LayerNorm(WIDTH),
            nn.Linear(WIDTH, 256),
            nn.ReLU(),
        )
        self.heads = nn.Linear(256, sum(head_sizes))

    def logits(self, features: Tensor) -> list[Tensor]:
        """From (rows, sequences, features) to each head's logits."""
        return list(self.heads(self.body(features)).float().split(self.head_sizes, -1))

    def forward(self, features: Tensor) -> Tensor:
        """From (sequences, rows, features) to probabilities in the rows of src/rhythm/vocabulary.h."""
        return torch.cat([logits.softmax(-1) for logits in self.logits(features.transpose(0, 1))], -1).transpose(0, 1)
