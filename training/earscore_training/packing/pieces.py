"""ASAP, POP909 and the score collections as labelled pieces."""

import math
from collections import Counter
from itertools import groupby
from pathlib import Path

import _examples as core
import _sources
import numpy as np

from ..pack import (
    GRACE,
    HAND,
    KEY,
    MARKS,
    NO_BEATS,
    NO_PEDAL,
    NOTE_COLUMNS,
    ORNAMENT,
    POSITION,
    PRINCIPAL,
    ROLE,
    SPELLING,
    VALUE,
    Array,
    Piece,
)
from .bar_lines import downbeats_under_bass
from .scores.score import CorpusScore, ScoreBar, ScoreNote
from .spelling import parse_spelling
from .tables import read_table


def _beat_length(numerator: int, denominator: int) -> float:
    """In quarters."""
    return 4 * numerator / denominator / int(core.beats_in_bar(numerator))


def unlabelled(played: Array, pedal: Array = NO_PEDAL) -> Piece:
    """From rows of onset, offset, pitch and velocity."""
    notes = np.zeros((len(played), len(NOTE_COLUMNS)))
    notes[:, :POSITION] = played
    notes[:, POSITION : KEY + 1] = np.nan
    return Piece(notes, pedal, NO_BEATS)


def read_midi(path: Path) -> Piece:
    performance = _sources.read_midi(path.read_bytes())
    played = np.array([(note.onset, note.offset, note.pitch, note.velocity) for note in performance.notes])
    return unlabelled(played, np.reshape([(span.down, span.up) for span in performance.pedal], (-1, 2)))


def _asap_beats(path: Path) -> Array:
    labels = [
        (float(time), (label + ",").split(",")) for time, _, label in map(str.split, path.read_text().splitlines())
    ]
    signature = next((label[1] for _, label in labels if label[1]), "1/4")
    beats: list[tuple[float, ...]] = []
    for time, label in labels:
        signature = label[1] or signature
        if not beats or time > beats[-1][0] + 0.02:
            beats.append((time, label[0] == "db", *map(int, signature.split("/")[:2])))
    return np.array(beats)


def _label_asap_notes(notes: Array, labels: list[dict[str, str]], beats: Array) -> None:
    positions = np.interp(notes[:, 0], beats[:, 0], np.arange(len(beats)))
    for index, (note, label, played) in enumerate(zip(notes, labels, positions, strict=True)):
        if not label["score_onset"]:
            # The score lacks it: part of an ornament if it alternates with a neighbour, else perhaps a slip.
            near = notes[max(0, index - 8) : index + 9]
            gaps, steps = np.abs(near[:, 0] - note[0]), np.abs(near[:, 2] - note[2])
            if np.any((gaps > 0.035) & (gaps < 0.16) & (steps >= 1) & (steps <= 2)):
                note[ROLE] = ORNAMENT
            continue
        length = _beat_length(*map(int, beats[min(int(played + 0.2), len(beats) - 1), 2:]))
        note[VALUE] = float(label["score_duration"]) / length
        note[ROLE] = PRINCIPAL if note[VALUE] else GRACE
        note[HAND] = int(label["staff"]) - 1
        note[SPELLING] = parse_spelling(label["name"])
        if label["key_fifths"]:
            note[KEY] = int(label["key_fifths"])
            phase = round(float(label["bar_position"]) / length, 4) % 1
            if abs(played - (position := round(played - phase) + phase)) < 0.3:
                note[POSITION] = position


def asap_pieces(shared: Path, data: Path, split: str) -> list[Piece]:
    """Each composition weighs the same, but for the root of its length, however often it was performed.

    For validation there is one performance of each.
    """
    rows = [row for row in read_table(shared / "asap/splits.tsv") if row["split"] == split]
    if split == "validation":
        rows = list({row["piece"]: row for row in rows}.values())
    performances, pieces = Counter(row["piece"] for row in rows), []
    for row in rows:
        midi = data / "asap" / row["performance"]
        annotations, labels = midi.with_name(f"{midi.stem}_annotations.txt"), midi.with_name(f"{midi.stem}_notes.tsv")
        if not annotations.exists():
            continue
        piece, beats = read_midi(midi), _asap_beats(annotations)
        notes = piece.notes
        if labels.exists() and float(row["labelled"]) > (0.7 if row["robust"] == "1" else 0.85):
            table = read_table(labels)
            if [int(label["pitch"]) for label in table] == notes[:, 2].tolist():
                _label_asap_notes(notes, table, beats)
        pieces.append(Piece(notes, piece.pedal, beats, math.sqrt(len(notes)) / performances[row["piece"]]))
    return pieces


def pop_pieces(shared: Path, data: Path, split: str) -> list[Piece]:
    pieces = []
    for row in read_table(shared / "pop909/splits.tsv"):
        if row["split"] != split:
            continue
        folder = data / "POP909" / row["song"]
        piece = read_midi(folder / f"{row['song']}.mid")
        notes, marked = piece.notes, np.loadtxt(folder / "beat_midi.txt")
        if (folder / "key_cl.txt").exists():
            for start, fifths in np.loadtxt(folder / "key_cl.txt", usecols=(0, 1), ndmin=2):
                notes[notes[:, 0] >= start, KEY] = fifths
        bar = int(np.median(np.diff(np.flatnonzero(marked[:, 2]))))
        if bar not in (3, 4) or row["divisions_per_beat"] != "2":
            continue
        downbeats = downbeats_under_bass(notes, marked[:, 0], marked[:, 2], bar)
        beats = np.column_stack([marked[:, 0], downbeats, np.full(len(marked), bar), np.full(len(marked), 4)])
        pieces.append(Piece(notes, piece.pedal, beats, 1 / (1 + int(row["irregular_bars"]) / 8)))
    return pieces


def _beat_starts(bars: list[ScoreBar]) -> list[tuple[float, bool, ScoreBar]] | None:
    """In quarters. A short bar is a pickup if it opens the piece or completes the bar before it."""
    beats, owed, irregular = list[tuple[float, bool, ScoreBar]](), 0.0, 0
    for index, bar in enumerate(bars):
        step, missing = _beat_length(bar.numerator, bar.denominator), 4 * bar.numerator / bar.denominator - bar.length
        pickup = missing > 0.01 and (index == 0 or abs(bar.length - owed) < 0.01)
        origin = bar.start - missing if pickup else bar.start
        first = 0 if index == 0 or not pickup else math.ceil(missing / step - 0.01)
        last = math.ceil((bar.start + bar.length - origin) / step - 0.01)
        beats += [(origin + beat * step, beat == 0, bar) for beat in range(first, last)]
        irregular += (abs(owed) > 0.01) and not pickup
        owed = 0 if pickup else missing
    return beats if irregular <= 0.08 * len(bars) else None


def _hands(score: CorpusScore, for_keyboard: bool, with_tune: bool) -> list[tuple[ScoreNote, float]]:
    """A song's lowest two staves are the piano's. Other music gives its upper half to the right hand."""
    staves = sorted({note.staff for note in score.notes})
    hands = {staff: float(2 * index >= len(staves)) for index, staff in enumerate(staves)}
    if for_keyboard and len(staves) > 2:
        hands = {staves[-1]: 1, staves[-2]: 0} | ({staves[0]: math.nan} if with_tune else {})
    keys: dict[tuple[float, int, int], ScoreNote] = {}
    for index, note in enumerate(score.notes):  # two voices on one key strike it once
        key = (round(note.onset, 3), note.pitch, -1 if note.value else index)
        if note.staff in hands and note.value >= keys.get(key, note).value:
            keys[key] = note
    return [(note, hands[note.staff]) for note in keys.values()]


def score_piece(score: CorpusScore, for_keyboard: bool, with_tune: bool, random: np.random.Generator) -> Piece | None:
    """None for a score that is too short, or whose bars do not add up."""
    starts = all(bar.numerator and bar.denominator for bar in score.bars) and _beat_starts(score.bars)
    if not starts or len(starts) < 24 or len(score.notes) < 80:
        return None
    notes = _hands(score, for_keyboard, with_tune)
    quarters = np.array([start for start, _, _ in starts] + [score.bars[-1].start + score.bars[-1].length])
    onsets, ends = np.interp([(n.onset, n.onset + n.value) for n, _ in notes], quarters, np.arange(len(quarters))).T
    if len(distinct := np.unique(onsets.round(3))) < 32:
        return None
    # Without a tempo mark, the more notes a beat holds the longer it lasts, as in ASAP.
    quickest = float(np.quantile(np.diff(distinct), 0.15))
    unmarked = max(0.45, 0.31 / math.sqrt(quickest)) * random.lognormal(0, 0.22)
    periods = [
        length * 60 / bar.tempo if bar.tempo else unmarked
        for length, (_, _, bar) in zip(np.diff(quarters), starts, strict=True)
    ]
    slowing = max(1, 0.075 / (quickest * float(np.median(periods))))
    times = np.cumsum([0, *np.clip(np.array(periods) * slowing, 0.16, 3.5)])
    rows = []
    for (note, hand), onset, end in zip(notes, onsets, ends, strict=True):
        fifths = starts[min(int(onset + 0.01), len(starts) - 1)][2].fifths
        labels = (onset, end - onset, PRINCIPAL if end > onset else GRACE, hand, note.spelling, fifths)
        rows.append((np.nan, np.nan, np.clip(note.pitch, 0, 127), 64, *labels, *(mark in note.marks for mark in MARKS)))
    beats = [
        (time, down, bar.numerator, bar.denominator)
        for time, (_, down, bar) in zip(times, [*starts, (0, True, score.bars[-1])], strict=True)
    ]
    return Piece(np.array(rows), NO_PEDAL, np.array(beats), math.sqrt(len(rows)))


def single_lines(score: CorpusScore) -> Piece | None:
    """The top line of each staff, at an even tempo. A note's "hand" is the number of its line."""
    quarter, rows, lines = 60 / (score.bars[0].tempo or 90), [], []
    for staff in sorted({note.staff for note in score.notes}):
        notes = [note for note in score.notes if note.staff == staff and note.value > 0 and note.onset * quarter < 150]
        tops = [max(chord, key=lambda note: note.pitch) for _, chord in groupby(notes, lambda note: note.onset)]
        for note, after in zip(tops, tops[1:], strict=False) if len(tops) > 16 else ():
            rows.append((note.onset * quarter, min(note.onset + note.value, after.onset) * quarter, note.pitch, 80))
            lines.append(staff)
    if not rows:
        return None
    piece = unlabelled(np.array(rows))
    piece.notes[:, HAND] = lines
    return piece
