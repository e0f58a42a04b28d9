"""Real performances without labels, paired with scores by their fingerprints and labelled by earscore's aligner."""

import math
import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import _examples as core
import _sources
import numpy as np

from ..pack import POSITION, Piece
from .known_music import JUDGED, KnownMusic, midi_files, prints_of, prints_of_file

PERFORMANCES = ("CSC3094-Music-GAN-Dissertation/data/maestro", "music-composition-mathworks/midis")
SEQUENCES = ("ClassicalPianoMIDI-dataset", "Tegridy-MIDI-Dataset")
SEQUENCES_FOR_BEATS_ALONE = "composer-classifier/midi/classical"
FEWEST_PRINTS, LEAST_SHARE = 12, 0.06  # of a score's fingerprints, that a performance of it has
MOST_SCORES_A_PRINT = 8
MOST_PERFORMANCES = 4  # of one score
VALIDATION_PIECES, VALIDATION_NOTES = 90, 600


@dataclass
class Score:
    labelled: core.LabelledPiece
    is_sequence: bool
    for_beats_alone: bool = False
    performances: list[tuple[int, Path]] = field(default_factory=list)  # with the fingerprints that they share


def _sequences(data: Path, known: KnownMusic) -> Iterator[Score]:
    for folder in (*SEQUENCES, SEQUENCES_FOR_BEATS_ALONE):
        for path in midi_files(data / "src" / folder):
            with suppress(RuntimeError):
                labelled = _sources.score_from_midi(path.read_bytes())
                if labelled and known.admit(prints_of(labelled.performance())):
                    yield Score(labelled, True, folder == SEQUENCES_FOR_BEATS_ALONE)


def _pair(scores: list[Score], data: Path) -> None:
    holders, sizes = defaultdict[int, list[int]](list), []
    for index, score in enumerate(scores):
        prints = prints_of(score.labelled.performance())
        sizes.append(len(prints))
        for value in prints:
            holders[value].append(index)
    for path in (path for folder in PERFORMANCES for path in midi_files(data / "src" / folder)):
        if JUDGED.search(str(path.relative_to(data))):
            continue
        found = (holders[value] for value in prints_of_file(path) & holders.keys())
        shared = Counter(index for indices in found if len(indices) <= MOST_SCORES_A_PRINT for index in indices)
        for index, common in shared.items():
            if common >= max(FEWEST_PRINTS, LEAST_SHARE * sizes[index]):
                scores[index].performances.append((common, path))


def _label(score: Score, known: KnownMusic) -> list[Piece]:
    """Each score weighs the root of its labelled length, however often it was performed."""
    pieces, lengths = [], [0]
    for _, path in sorted(score.performances, reverse=True)[:MOST_PERFORMANCES]:
        stretches = _sources.label_by_alignment(_sources.read_midi(path.read_bytes()), score.labelled)
        own = [Piece.of(stretch) for stretch in stretches if not known.is_held_out(prints_of(stretch.performance()))]
        lengths.append(sum(len(piece.notes) for piece in own))
        pieces += own
    for piece in pieces:
        piece.weight = math.sqrt(max(lengths)) * len(piece.notes) / sum(lengths)
        if score.for_beats_alone:
            piece.notes[:, POSITION] = np.nan
    return pieces


def aligned_pieces(printed: list[Piece], data: Path, known: KnownMusic) -> dict[str, list[Piece]]:
    """Validation has one stretch each of pieces that only a sequence tells of, so that no network has seen them."""
    scores = [Score(piece.labelled(), False) for piece in printed]
    known.seen.update(*(prints_of(score.labelled.performance()) for score in scores))
    scores += _sequences(data, known)
    _pair(scores, data)
    scores = [score for score in scores if score.performances]
    scores = [scores[index] for index in np.random.default_rng(0).permutation(len(scores))]
    splits: dict[str, list[Piece]] = {"aligned-printed": [], "aligned-sequenced": [], "aligned-validation": []}
    counts = Counter[str]()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for score, pieces in zip(scores, pool.map(lambda score: _label(score, known), scores), strict=True):
            if not pieces:
                continue
            longest = max(pieces, key=lambda piece: len(piece.notes))
            name = "aligned-sequenced" if score.is_sequence else "aligned-printed"
            is_checked = score.is_sequence and not score.for_beats_alone and len(longest.notes) > VALIDATION_NOTES
            if is_checked and counts["aligned-validation"] < VALIDATION_PIECES:
                name, pieces = "aligned-validation", [longest]
            splits[name] += pieces
            counts[name] += 1
    for name, pieces in splits.items():
        hours = sum(piece.beats[-1, 0] - piece.beats[0, 0] for piece in pieces) / 3600
        print(f"{name}: {counts[name]} scores, {len(pieces)} stretches, {hours:.1f} hours", flush=True)
    return splits
