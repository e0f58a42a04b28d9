"""Trains the beat network or the note network on real and simulated performances."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import _lessons as core
import numpy as np
import torch
from torch import Tensor

from ..export import export
from ..loop import Course, Run, train
from ..pack import Audio, load_pieces
from .network import SequenceNetwork

ROWS = 640
SOFTENING = 4
SEQUENCES_ON_CPU, SEQUENCES_ON_GPU = 12, 48


@dataclass(frozen=True)
class Task:
    lesson: Callable[[core.Repertoire, int, Audio, Audio], None]
    examination: Callable[[core.LabelledPiece], core.RhythmLesson]
    head_sizes: list[int]
    head_weights: dict[str, float]
    steadiness: dict[str, float]  # how much it costs if twin lessons get different answers from a head
    shares: dict[str, float]  # of the lessons, by collection
    feature_dropout: float  # whole features of a sequence, so that no piece can be known by a few of them
    key_columns: int = 0


KEYBOARD_SHARES = {
    "classical": 9,
    "mutopia": 12,
    "polish": 11,
    "lieder": 11,
    "dcml": 8,
    "chopin": 5,
    "early": 5,
    "french": 2,
    "joplin": 0.8,
    "mikrokosmos": 0.7,
    "hymns": 0.7,
    "chorales": 0.7,
}
TASKS = {
    "beats": Task(
        core.beat_lesson,
        core.beat_examination,
        core.beat_head_sizes,
        {"phase": 1, "period": 0.5, "bar_place": 0.8, "signature": 0.15},
        {"period": 2, "bar_place": 0.8, "signature": 2},
        {"asap-train": 14, "pop-train": 16, "mutopia-other": 4, **KEYBOARD_SHARES},
        feature_dropout=0.06,
    ),
    "notes": Task(
        core.note_lesson,
        core.note_examination,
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
            "bar_place": 0.5,
            "signature": 0.1,
            "level": 0.15,
            "key": 0.3,
        },
        {"hand": 0.5, "bar_place": 0.8, "signature": 2},
        {"asap-train": 20, "pop-train": 13, **KEYBOARD_SHARES},
        feature_dropout=0.02,
        key_columns=core.key_columns,
    ),
}


def _repertoire(pack: Path, task: Task) -> core.Repertoire:
    repertoire, sources = core.Repertoire(), {"asap-train": core.Source.recital, "pop-train": core.Source.performance}
    for name, share in task.shares.items():
        pieces = load_pieces(pack / f"music/{name}.npz")
        total = sum(piece.weight for piece in pieces)
        for piece in pieces:
            repertoire.add(piece.labelled(), sources.get(name, core.Source.score), share * piece.weight / total)
    return repertoire


def _disagreement(beliefs: Tensor) -> Tensor:
    """Between twins' log-probabilities: the mean of the Kullback-Leibler divergences, one each way.

    The network is sure of most lessons, but not of new pieces. Softening its beliefs lets the runners-up count too.
    """
    soft = (beliefs / SOFTENING).log_softmax(-1)
    played, short = soft[::2], soft[1::2]
    return ((played.exp() - short.exp()) * (played - short)).sum(-1).mean() * SOFTENING**2 / 2


def _losses(
    network: SequenceNetwork, task: Task, with_velocity: bool, features: Tensor, targets: Tensor
) -> dict[str, Tensor]:
    kept = (torch.rand_like(features[::2, :1]) > task.feature_dropout).repeat_interleave(2, 0)
    kept[..., -core.velocity_columns :] &= with_velocity
    with torch.autocast(features.device.type, torch.bfloat16):
        guesses = network.logits(features * kept)
    beliefs = {name: guess.log_softmax(-1) for name, guess in zip(task.head_weights, guesses, strict=True)}
    heads = zip(task.head_weights.items(), targets.split(task.head_sizes, -1), strict=True)
    losses = {name: -weight * (beliefs[name] * truth).sum(-1).mean() for (name, weight), truth in heads}
    return losses | {f"{name}_twins": cost * _disagreement(beliefs[name]) for name, cost in task.steadiness.items()}


def _validation_figures(network: SequenceNetwork, task: Task, examinations: list[tuple[Tensor, Tensor]]) -> str:
    """For each head, how often its first choice is right, and its cross-entropy."""
    figures = []
    for features, targets in examinations:
        guesses = network(features).clamp_min(1e-9).log().split(task.head_sizes, -1)
        for guess, truth in zip(guesses, targets.split(task.head_sizes, -1), strict=True):
            right = truth.gather(-1, guess.argmax(-1, keepdim=True)) > 0.05
            figures.append(torch.stack([100 * right.sum(), -(guess * truth).sum()]) / truth.sum())
    means = torch.stack(figures).view(len(examinations), -1, 2).nanmean(0).tolist()
    rows = zip(task.head_weights, means, strict=True)
    return " ".join(f"{name} {right:.1f}/{entropy:.2f}" for name, (right, entropy) in rows if not np.isnan(right))


def _examinations(path: Path, task: Task, device: torch.device) -> list[tuple[Tensor, Tensor]]:
    """Every other piece, cut into stretches as long as a lesson."""

    def stretches(table: Audio) -> Tensor:
        length = min(ROWS, len(table))
        return torch.from_numpy(table[: len(table) // length * length]).unflatten(0, (-1, length)).to(device)

    lessons = (task.examination(piece.labelled()) for piece in load_pieces(path)[::2])
    return [(stretches(lesson.features), stretches(lesson.targets)) for lesson in lessons]


def train_rhythm(run: Run, pack: Path, task: Task, with_velocity: bool, out: Path) -> None:
    examinations = {
        name: _examinations(pack / f"music/{name}-validation.npz", task, run.device) for name in ("asap", "pop")
    }
    width, sequences = examinations["asap"][0][0].shape[2], SEQUENCES_ON_GPU if run.on_gpu else SEQUENCES_ON_CPU
    network = SequenceNetwork(width, task.head_sizes, task.key_columns)
    with torch.no_grad():  # unless velocity is taught, these weights get no gradient and stay zero
        network.body[0].weight[:, -core.velocity_columns :] = 0

    def validate() -> str:
        return " | ".join(f"{name}: {_validation_figures(network, task, own)}" for name, own in examinations.items())

    shapes = (sequences, ROWS, width), (sequences, ROWS, sum(task.head_sizes))
    teach = partial(task.lesson, _repertoire(pack, task))
    train(
        network, run, Course(teach, shapes, partial(_losses, network, task, with_velocity), validate, weight_decay=0.08)
    )
    export(network, width, out)
