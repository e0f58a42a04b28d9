"""The network that reads a sequence of chords or notes, and gives several distributions for each."""

import torch
from torch import Tensor, nn

WIDTH, HIDDEN, LAYERS = 192, 128, 3
KEY_WIDTH, KEY_HIDDEN = 96, 48
DROPOUT = 0.1


class Residual(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm, self.layer, self.out = nn.LayerNorm(WIDTH), Recurrence(WIDTH, HIDDEN), nn.Linear(2 * HIDDEN, WIDTH)

    def forward(self, x: Tensor) -> Tensor:
        heard = self.out(self.layer(self.norm(x)))
        if self.training:  # whole channels of a sequence are dropped
            heard = heard * nn.functional.dropout(torch.ones_like(heard[0]), DROPOUT)
        result: Tensor = x + heard
        return result


class Recurrence(nn.Module):
    """Keeps count of the beat, forwards and backwards."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, hidden, bidirectional=True)
        with torch.no_grad():
            for name, bias in self.lstm.named_parameters():
                if name.startswith("bias_hh"):  # memories start long, some as long as several bars
                    bias[hidden : 2 * hidden] = torch.linspace(0, 3.5, hidden)
                    bias[:hidden] = -torch.linspace(0, 2, hidden)

    def forward(self, x: Tensor) -> Tensor:
        with torch.autocast("cuda", enabled=False):  # cuDNN's fast kernel for small layers takes 32-bit floats
            heard: Tensor = self.lstm(x.float() if x.is_cuda else x)[0]
        return heard


class KeyBranch(nn.Module):
    """Reads only the first columns of the features, so that nothing in the others can change its answer."""

    def __init__(self, columns: int, classes: int) -> None:
        super().__init__()
        self.columns = columns
        self.body = nn.Sequential(
            nn.Linear(columns, KEY_WIDTH),
            nn.ReLU(),
            Recurrence(KEY_WIDTH, KEY_HIDDEN),
            nn.Linear(2 * KEY_HIDDEN, KEY_WIDTH),
            nn.ReLU(),
        )
        self.heads = nn.Linear(KEY_WIDTH, classes)

    def forward(self, features: Tensor) -> Tensor:
        logits: Tensor = self.heads(self.body(features[..., : self.columns]))
        return logits


class SequenceNetwork(nn.Module):
    def __init__(self, features: int, head_sizes: list[int], key_columns: int) -> None:
        """With any `key_columns`, the last head has a branch of its own."""
        super().__init__()
        self.head_sizes = head_sizes
        self.key_branch = KeyBranch(key_columns, head_sizes[-1]) if key_columns else None
        self.body = nn.Sequential(
            nn.Linear(features, 256),
            nn.ReLU(),
            nn.Linear(256, WIDTH),
            *(Residual() for _ in range(LAYERS)),
            nn.LayerNorm(WIDTH),
            nn.Linear(WIDTH, 256),
            nn.ReLU(),
        )
        self.heads = nn.Linear(256, sum(head_sizes[:-1] if key_columns else head_sizes))

    def logits(self, features: Tensor) -> list[Tensor]:
        """From (sequences, rows, features) to each head's logits."""
        rows = features.transpose(0, 1)
        logits = self.heads(self.body(rows))
        if self.key_branch:
            logits = torch.cat([logits, self.key_branch(rows)], -1)
        return list(logits.float().transpose(0, 1).split(self.head_sizes, -1))

    def forward(self, features: Tensor) -> Tensor:
        """To probabilities, in the rows of core/inference/vocabulary.h."""
        return torch.cat([logits.softmax(-1) for logits in self.logits(features)], -1)
