"""Trains the beat network or the note network on real and simulated performances."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import _examples as core
import numpy as np
import torch
from torch import Tensor

from ..export import export, load_exported
from ..loop import Objective, Run, mixed_precision, train
from ..pack import Audio, load_pieces
from .network import SequenceNetwork
from .repertoire import BEAT_SHARES, NOTE_SHARES, Shares, load_repertoire

ROWS = 384
SEQUENCES_ON_CPU, SEQUENCES_ON_GPU = 16, 64
VALIDATION_KINDS = ("asap", "aligned", "easy", "accompanied", "jazz")


@dataclass(frozen=True)
class Task:
    draw_example: Callable[[core.Repertoire, int, Audio, Audio], None]
    whole_example: Callable[[core.LabelledPiece], core.RhythmExample]
    head_sizes: list[int]
    head_weights: dict[str, float]
    shares: Shares
    feature_dropout: float  # whole features of a sequence, so that no piece can be known by a few of them
    key_columns: int = 0
    hears_velocity: bool = False


TASKS = {
    "beats": Task(
        core.draw_beat_example,
        core.beat_example,
        core.beat_head_sizes,
        {"phase": 1, "period": 0.5, "bar_place": 0.8, "signature": 0.15},
        BEAT_SHARES,
        feature_dropout=0.04,
    ),
    "notes": Task(
        core.draw_note_example,
        core.note_example,
        core.note_head_sizes,
        {
            "point": 1.2,
            "joins": 1,
            "value": 0.8,
            "reach": 0.6,
            "role": 1,
            "hand": 3,
            "spelling_key": 0.3,
            "spelling": 0.6,
            "bar_place": 0.8,
            "signature": 0.15,
            "level": 0.15,
            "key": 0.3,
        },
        NOTE_SHARES,
        feature_dropout=0.02,
        key_columns=core.key_columns,
    ),
}


def _losses(network: SequenceNetwork, task: Task, features: Tensor, targets: Tensor) -> dict[str, Tensor]:
    kept = torch.rand_like(features[:, :1]) > task.feature_dropout
    kept[..., -core.velocity_columns :] &= task.hears_velocity
    with mixed_precision(features.device):
        guesses = network.logits(features * kept)
    heads = zip(task.head_weights.items(), guesses, targets.split(task.head_sizes, -1), strict=True)
    return {name: -weight * (guess.log_softmax(-1) * truth).sum(-1).mean() for (name, weight), guess, truth in heads}


def _validation_figures(network: SequenceNetwork, task: Task, examples: list[tuple[Tensor, Tensor]]) -> str:
    """For each head, how often its first choice is right, and its cross-entropy. Each piece weighs the same."""
    figures = []
    for features, targets in examples:
        guesses = network(features).clamp_min(1e-9).log().split(task.head_sizes, -1)
        for guess, truth in zip(guesses, targets.split(task.head_sizes, -1), strict=True):
            right = truth.gather(-1, guess.argmax(-1, keepdim=True)) > 0.05
            figures.append(torch.stack([100 * right.sum(), -(guess * truth).sum()]) / truth.sum())
    means = torch.stack(figures).view(len(examples), -1, 2).nanmean(0).tolist()
    rows = zip(task.head_weights, means, strict=True)
    return " ".join(f"{name} {right:.1f}/{entropy:.2f}" for name, (right, entropy) in rows if not np.isnan(right))


def _validation_examples(path: Path, task: Task, device: torch.device) -> list[tuple[Tensor, Tensor]]:
    """The opening of each piece."""

    def opening(table: Audio) -> Tensor:
        return torch.from_numpy(table[None, : 2 * ROWS].copy()).to(device)

    examples = (task.whole_example(piece.labelled()) for piece in load_pieces(path))
    return [(opening(example.features), opening(example.targets)) for example in examples]


def train_rhythm(run: Run, pack: Path, task: Task, out: Path) -> None:
    validation = {
        kind: _validation_examples(pack / f"music/{kind}-validation.npz", task, run.device) for kind in VALIDATION_KINDS
    }
    width, sequences = validation["asap"][0][0].shape[2], SEQUENCES_ON_GPU if run.on_gpu else SEQUENCES_ON_CPU
    network = SequenceNetwork(width, task.head_sizes, task.key_columns)
    if run.start_from and run.start_from.suffix == ".onnx":
        load_exported(network, width, run.start_from)
        run = replace(run, start_from=None)
    if not task.hears_velocity:  # these weights then get no gradient, and stay zero
        network.body[0].weight.data[:, -core.velocity_columns :] = 0

    def validate() -> str:
        return "".join(f"\n  {kind}: {_validation_figures(network, task, own)}" for kind, own in validation.items())

    shapes = (sequences, ROWS, width), (sequences, ROWS, sum(task.head_sizes))
    write_example = partial(task.draw_example, load_repertoire(pack, task.shares))
    train(network, run, Objective(write_example, shapes, partial(_losses, network, task), validate, weight_decay=0.08))
    export(network, width, out)
