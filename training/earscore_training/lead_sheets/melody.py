"""The melody network, and its training."""

from pathlib import Path

import _examples as core
import _lead_sheets
import torch
from torch import Tensor, nn

from ..export import export
from ..feed import Floats
from ..loop import Objective, Run, train
from ..rhythm.network import Recurrence
from ..rhythm.repertoire import Shares, load_repertoire
from .songs import TUNE, load_songs

WIDTH, HIDDEN, LAYERS = 96, 48, 2
BATCH, ROWS = 12, 384
SONG_EXAMPLES = 9  # of each batch; the others are ordinary piano music
ORDINARY_PIECES = 4000
VALIDATION_EXAMPLES = 64

TUNES = {"tunes-hymns": 3, "tunes-folk": 4, "tunes-songs": 2, "tunes-pop": 2}
ORDINARY_SHARES: Shares = {
    core.Style.as_played: {"asap-train": 4},
    core.Style.as_written: {"hymns": 8, "chorales": 3, "classical": 4, "dcml": 7, "chopin": 3, "joplin": 2},
    core.Style.easy: {name: 2 * share for name, share in TUNES.items()},
    core.Style.accompanied: {name: 3 * share for name, share in TUNES.items()},
    core.Style.line: {"tunes-folk": 1, "tunes-pop": 1},
    core.Style.jazz: {"tunes-folk": 3, "tunes-pop": 3, "tunes-solos": 2},
}
VALIDATION_SHARES: Shares = {style: {"tunes-validation": 1} for style in (core.Style.easy, core.Style.accompanied)}


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm, self.layer, self.out = nn.LayerNorm(WIDTH), Recurrence(WIDTH, HIDDEN), nn.Linear(2 * HIDDEN, WIDTH)

    def forward(self, x: Tensor) -> Tensor:
        result: Tensor = x + self.out(self.layer(self.norm(x)))
        return result


class MelodyNetwork(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.body = nn.Sequential(
            nn.Linear(features, WIDTH),
            nn.ReLU(),
            nn.Linear(WIDTH, WIDTH),
            *(Layer() for _ in range(LAYERS)),
            nn.LayerNorm(WIDTH),
            nn.Linear(WIDTH, WIDTH),
            nn.ReLU(),
        )
        self.heads = nn.Linear(WIDTH, _lead_sheets.prominences)

    def logits(self, features: Tensor) -> Tensor:
        logits: Tensor = self.heads(self.body(features.transpose(0, 1))).transpose(0, 1)
        return logits

    def forward(self, features: Tensor) -> Tensor:
        """From (sequences, notes, features) to the probability of each prominence."""
        return self.logits(features).softmax(-1)


def _songs(pack: Path, split: str) -> _lead_sheets.MelodyPieces:
    pieces = _lead_sheets.MelodyPieces()
    for song in load_songs(pack, split):
        pieces.add(*song.labelled_performance())
    return pieces


def _ordinary(pack: Path, shares: Shares, size: int) -> _lead_sheets.MelodyPieces:
    """Played once and for all, since the simulated pianist is slower than this network learns."""
    repertoire, pieces = load_repertoire(pack, shares), _lead_sheets.MelodyPieces()
    for seed in range(size):
        pieces.add_from(repertoire, seed, ROWS * (1 + seed % 3))
    return pieces


def _draw(pieces: _lead_sheets.MelodyPieces, width: int) -> tuple[Tensor, Tensor]:
    features, targets = (
        torch.empty(VALIDATION_EXAMPLES, ROWS, columns) for columns in (width, _lead_sheets.prominences)
    )
    for seed, arrays in enumerate(zip(features.numpy(), targets.numpy(), strict=True)):
        pieces.draw(seed, *arrays)
    return features, targets


def train_melody(run: Run, pack: Path, out: Path) -> None:
    width = _lead_sheets.melody_features(load_songs(pack, "validation")[0].piece.performance()).shape[1]
    songs, ordinary = _songs(pack, "train"), _ordinary(pack, ORDINARY_SHARES, ORDINARY_PIECES)
    held_out = {
        "songs": _draw(_songs(pack, "validation"), width),
        "ordinary": _draw(_ordinary(pack, VALIDATION_SHARES, 2 * VALIDATION_EXAMPLES), width),
    }
    network = MelodyNetwork(width)

    def write_example(seed: int, features: Floats, targets: Floats) -> None:
        (songs if seed % BATCH < SONG_EXAMPLES else ordinary).draw(seed, features, targets)

    def losses(features: Tensor, targets: Tensor) -> dict[str, Tensor]:
        return {"prominence": -(network.logits(features).log_softmax(-1) * targets).sum(-1).mean()}

    def f_measure(features: Tensor, targets: Tensor) -> float:
        found, true = network(features.to(run.device))[..., TUNE].cpu() > 0.5, targets[..., TUNE] > 0.5
        return float(200 * (found & true).sum() / (found.sum() + true.sum()))

    def validate() -> str:
        return " ".join(f"{name} F {f_measure(*examples):.1f}" for name, examples in held_out.items())

    shapes = (BATCH, ROWS, width), (BATCH, ROWS, _lead_sheets.prominences)
    train(network, run, Objective(write_example, shapes, losses, validate, weight_decay=0.02))
    export(network, width, out)
