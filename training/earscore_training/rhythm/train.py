"""Trains the beat network or the note network on real and simulated performances."""

from collections.abc import Callable
from dataclasses import dataclass

import _earscore as core
import numpy as np
import torch
from torch import Tensor

from ..loop import Run, export, train
from ..score_corpus import load_scores
from .network import SequenceNetwork
from .pieces import Piece, asap_pieces, pop_pieces, score_piece

# Each score collection's share of the simulated performances.
SCORE_SHARES = {
    "polish": 17,
    "lieder": 18,
    "dcml": 21,
    "chopin": 8,
    "beethoven": 10,
    "haydn": 4,
    "scarlatti": 5,
    "jc_bach": 3,
    "wf_bach": 1,
    "rachmaninoff": 1,
    "joplin": 2,
    "chorales": 3,
}
SEQUENCES = 12


@dataclass(frozen=True)
class Task:
    lesson: Callable[[core.LabelledPiece, core.Source, int, int], core.RhythmLesson]
    examination: Callable[[core.LabelledPiece], core.RhythmLesson]
    head_sizes: list[int]
    head_weights: dict[str, float]
    rows: int
    asap_share: float
    pop_share: float
    feature_dropout: float = 0  # whole features of a sequence, so that no piece can be known by a few of them


TASKS = {
    "beats": Task(
        core.beat_lesson,
        core.beat_examination,
        core.beat_head_sizes,
        {"phase": 1, "period": 0.5, "bar_place": 0.8, "signature": 0.15},
        rows=352,
        asap_share=0.24,
        pop_share=0.26,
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
            "hand": 2.5,
            "key": 0.3,
            "spelling": 0.6,
            "bar_place": 0.35,
            "signature": 0.08,
            "level": 0.15,
        },
        rows=384,
        asap_share=0.33,
        pop_share=0.13,
    ),
}


def _collections(run: Run, task: Task) -> list[tuple[list[Piece], core.Source, float]]:
    collections = [
        (asap_pieces(run.shared, run.data, "train"), core.Source.performance, task.asap_share),
        (pop_pieces(run.shared, run.data, "train"), core.Source.performance, task.pop_share),
    ]
    random, simulated = np.random.default_rng(0), (1 - task.asap_share - task.pop_share) / sum(SCORE_SHARES.values())
    for name, share in SCORE_SHARES.items():
        scores = load_scores(run.data, (name,))
        pieces = [score_piece(score, index % 3 == 0, random) for index, score in enumerate(scores)]
        collections.append(([piece for piece in pieces if piece], core.Source.score, share * simulated))
    return collections


def _cross_entropies(network: SequenceNetwork, features: Tensor, targets: Tensor) -> list[Tensor]:
    with torch.autocast(features.device.type, torch.bfloat16):
        distributions = [logits.log_softmax(-1) for logits in network.logits(features)]
    return [
        -(guess * truth).sum(-1).mean()
        for guess, truth in zip(distributions, targets.split(network.head_sizes, -1), strict=True)
    ]


def _validation_figures(
    network: SequenceNetwork, task: Task, examinations: list[core.RhythmLesson], device: torch.device
) -> str:
    """For each head, how often its first choice is right, and its cross-entropy."""
    figures = []
    for lesson in examinations:
        guesses = (
            network(torch.from_numpy(lesson.features[None]).to(device))[0]
            .cpu()
            .clamp_min(1e-9)
            .log()
            .split(task.head_sizes, -1)
        )
        row = []
        for guess, truth in zip(guesses, torch.from_numpy(lesson.targets).split(task.head_sizes, -1), strict=True):
            known = truth.sum(-1) > 0
            right = truth.gather(-1, guess.argmax(-1, keepdim=True))[known] > 0.05
            row.append((100 * right.float().mean().item(), -(guess * truth)[known].sum(-1).mean().item()))
        figures.append(row)
    means = np.nanmean(figures, axis=0)
    return " ".join(
        f"{name} {right:.1f}/{entropy:.2f}" for name, (right, entropy) in zip(task.head_weights, means, strict=True)
    )


def train_rhythm(run: Run, task: Task) -> None:
    collections = _collections(run, task)
    pieces = [(piece.labelled, source) for members, source, _ in collections for piece in members]
    weights = [np.array([piece.weight for piece in members]) for members, _, _ in collections]
    chances = np.concatenate([share * own / own.sum() for own, (_, _, share) in zip(weights, collections, strict=True)])
    examinations = [task.examination(piece.labelled) for piece in asap_pieces(run.shared, run.data, "validation")[::2]]
    width = examinations[0].features.shape[1]
    network = SequenceNetwork(width, task.head_sizes)

    def losses(step: int) -> dict[str, Tensor]:
        drawn = np.random.default_rng(step).choice(len(pieces), SEQUENCES, p=chances / chances.sum())
        lessons = [
            task.lesson(piece, source, step * SEQUENCES + slot, task.rows)
            for slot, (piece, source) in enumerate(pieces[index] for index in drawn)
        ]
        features = torch.from_numpy(np.stack([lesson.features for lesson in lessons], 1)).to(run.device)
        targets = torch.from_numpy(np.stack([lesson.targets for lesson in lessons], 1)).to(run.device)
        kept = torch.rand(features.shape[1:], device=run.device) > task.feature_dropout
        entropies = _cross_entropies(network, features * kept, targets)
        return {
            name: weight * entropy for (name, weight), entropy in zip(task.head_weights.items(), entropies, strict=True)
        }

    train(network, run, losses, lambda: _validation_figures(network, task, examinations, run.device))
    export(network, torch.zeros(2, 8, width), run.out)
