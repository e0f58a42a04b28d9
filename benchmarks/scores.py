"""Unaligned scores, made from the notes of recordings."""

from pathlib import Path

import mido
import numpy as np
from numpy.typing import NDArray

Notes = NDArray[np.float64]  # rows of onset, offset and pitch


def read_notes(recording: Path) -> Notes:
    notes = np.loadtxt(recording.with_suffix(".notes.tsv"), skiprows=1, usecols=range(3))
    return notes[np.lexsort((notes[:, 2], notes[:, 0]))]


def warped(notes: Notes, seed: int) -> Notes:
    """At another tempo, which then wanders: every two seconds or so it is drawn anew, up to half as fast again."""
    random = np.random.default_rng(seed)
    times = np.cumsum([0, *random.uniform(1, 3, int(notes[:, 1].max()) + 2)])
    slowings = np.exp(random.uniform(-0.4, 0.4, len(times) - 1) + random.uniform(-0.3, 0.3))
    moved = np.interp(notes[:, :2] - notes[0, 0], times, np.cumsum([0, *(np.diff(times) * slowings)]))
    return np.column_stack([moved.round(3), notes[:, 2]])


def write_score(notes: Notes, path: Path) -> Path:
    """As MIDI with no velocities, a tick a millisecond and so a quarter half a second."""
    events = [(round(1000 * onset), 64, int(pitch)) for onset, _, pitch in notes]
    events += [(max(round(1000 * offset), round(1000 * onset) + 1), 0, int(pitch)) for onset, offset, pitch in notes]
    track, now = mido.MidiTrack(), 0
    for time, velocity, pitch in sorted(events):
        track.append(mido.Message("note_on", note=pitch, velocity=velocity, time=time - now))
        now = time
    path.parent.mkdir(parents=True, exist_ok=True)
    mido.MidiFile(type=0, ticks_per_beat=500, tracks=[track]).save(path)
    return path
