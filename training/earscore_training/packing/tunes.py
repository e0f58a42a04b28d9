"""Tunes with their harmony, as unplayed scores to arrange: the tune has no hand, and the harmony is the left."""

import csv
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import _sources
import numpy as np

from ..pack import HAND, NO_PEDAL, OFFSET, ONSET, POSITION, PRINCIPAL, ROLE, VALUE, Array, Piece
from .bar_lines import downbeats_under_bass
from .known_music import midi_files
from .pieces import read_midi, unlabelled
from .spelling import parse_spelling, semitones_above_c
from .tables import read_table

LAG_REMOVED = 0.7  # of a soloist's: a pianist who plays the accompaniment too is less far behind it


def _score(tune: Array, harmony: Array, beats: Array, places: int | None) -> Piece:
    """From rows of onset, offset and pitch. Without `places` in a beat, the tune keeps its timing and has no roles."""
    played = np.concatenate([tune[:, :3], harmony[:, :3]])
    notes = unlabelled(np.column_stack([played, np.full(len(played), 64)])).notes
    starts, ends = np.interp(played[:, :2], beats[:, 0], np.arange(len(beats))).T
    if places:
        starts, ends = np.round(starts * places) / places, np.round(ends * places) / places
        notes[:, ROLE] = PRINCIPAL
    notes[:, POSITION], notes[:, VALUE] = starts, np.maximum(ends - starts, 1 / (places or 12))
    notes[len(tune) :, HAND] = 1
    notes[:, [ONSET, OFFSET]] = np.nan
    return Piece(notes, NO_PEDAL, beats)


def folk_tunes(data: Path) -> Iterator[Piece]:
    folder = data / "src/nottingham-dataset/MIDI"
    for chords in midi_files(folder / "chords"):
        if sequence := _sources.score_from_midi((folder / chords.name).read_bytes()):
            tune = read_midi(folder / "melody" / chords.name).notes
            yield _score(tune, read_midi(chords).notes, Piece.of(sequence).beats, 12)


def pop_tunes(shared: Path, data: Path, split: str) -> Iterator[Piece]:
    for row in read_table(shared / "pop909/splits.tsv"):
        folder = data / "POP909" / row["song"]
        if row["split"] != split or row["divisions_per_beat"] != "2" or row["beats_per_group"] != "2":
            continue
        song, marked = read_midi(folder / f"{row['song']}.mid").notes, np.loadtxt(folder / "beat_midi.txt")
        times = marked[:, 0] + float(row["beat_lag_ms"]) / 1000
        downbeats = downbeats_under_bass(song, times, marked[:, 2], 4)
        beats = np.column_stack([times, downbeats, np.full((len(marked), 2), 4)])
        yield _score(np.loadtxt(folder / f"{row['song']}.melody.tsv"), song, beats, 4)


def _chord_notes(symbol: str) -> list[int]:
    match = re.match(r"([A-G][b#]?)(-|m|o)?(j?7)?", symbol)
    if not match:
        return []
    root = 36 + semitones_above_c(parse_spelling(match[1]))
    return [root, root + 12, root + (15 if match[2] else 16), root + 19, *([root + 22] if match[3] == "7" else [])]


def jazz_solos(shared: Path, data: Path) -> Iterator[Piece]:
    """The Weimar Jazz Database, without solos on the standards that are kept for measuring, if there are any."""
    index = shared / "everyday/index.tsv"
    measured = {row["piece"].lower() for row in read_table(index)} if index.exists() else set()
    for path in sorted((data / "src/jazz_transformer/mcsv_melody").glob("*.csv")):
        title = re.sub("[^a-z]", "", path.stem.split("_")[1].lower())
        track = path.parents[1] / f"mcsv_beat/{path.stem}_beattrack.csv"
        if any(name in title for name in measured) or not track.exists():
            continue
        solo, marked = (list(csv.DictReader(file.read_text().splitlines())) for file in (path, track))
        beats = np.array([(row["onset"], row["beat"] == "1", row["period"], 4) for row in marked], float)
        tune = np.array([(row["onset"], row["duration"], row["pitch"]) for row in solo], float)
        lags = tune[:, 0, None] - beats[:, 0]
        tune[:, ONSET] -= LAG_REMOVED * np.median(lags[np.abs(lags) < 0.2 * np.median(np.diff(beats[:, 0]))])
        tune[:, OFFSET] += tune[:, ONSET]
        harmony = []
        for symbol, group in groupby(marked, lambda row: row["chord"]):
            rows = list(group)
            end = float(rows[-1]["onset"]) + float(rows[-1]["duration"])
            harmony += [(float(rows[0]["onset"]), end, pitch) for pitch in _chord_notes(symbol)]
        if harmony and np.all(np.diff(beats[:, 0]) > 0):
            yield _score(
                tune[(tune[:, ONSET] > beats[0, 0]) & (tune[:, ONSET] < beats[-1, 0])], np.array(harmony), beats, None
            )
