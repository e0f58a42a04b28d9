"""Carries POP909-CL's keys and chords over to the time line of the performance."""

from collections import Counter
from itertools import pairwise
from pathlib import Path
from statistics import median_low

import mido
import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import make_interp_spline

from .chord_names import NO_CHORD, chord_name
from .midi import Note, events, notes_of, seconds_at
from .writing import table

BEAT = 480  # ticks
STEP = BEAT // 24  # of POP909-CL's grid
TOGETHER = BEAT // 4  # the notes of a chord do not always begin on one tick
FIFTHS = "FCGDAEB"


def _shift(written: NDArray[np.int64], ticks: NDArray[np.float64], pitches: NDArray[np.int64]) -> int:
    """The commonest distance from a played note to a written one of its pitch."""
    votes: Counter[int] = Counter()
    for pitch in np.unique(pitches):
        distances = np.subtract.outer(written[written[:, 1] == pitch, 0], ticks[pitches == pitch])
        votes.update((distances / STEP).round().astype(int).ravel().tolist())
    return STEP * votes.most_common(1)[0][0]


class ReviewedSong:
    """POP909-CL's notes are POP909's, quantised on its beats and all moved by one amount."""

    def __init__(self, path: Path, performance: mido.MidiFile, beats: NDArray[np.float64]) -> None:
        self.file, grid = mido.MidiFile(path), BEAT * np.arange(len(beats))
        starts, pitches, ends = np.array([note for track in performance.tracks for note in notes_of(track)]).T
        ticks = make_interp_spline(beats, grid, k=1)(seconds_at(performance, starts))
        shift = _shift(np.array(notes_of(self.file.tracks[1])), ticks, pitches)
        self.clock = make_interp_spline(grid + shift, beats, k=1)
        self.end = float(seconds_at(performance, ends.max()))

    def _seconds(self, tick: int) -> float:
        return max(0, float(self.clock(tick)))

    def keys(self) -> bytes:
        """Rows of start, fifths and mode."""
        changes = [(tick, sent.key) for tick, sent in events(self.file.tracks[0]) if sent.type == "key_signature"]
        rows = []
        for index, (tick, key) in enumerate(changes):
            is_minor = key.endswith("m")
            fifths = FIFTHS.index(key[0]) - 1 + 7 * (key.count("#") - key.count("b")) - 3 * is_minor
            rows.append((f"{self._seconds(tick) if index else 0:.3f}", fifths, "minor" if is_minor else "major"))
        return table(rows)

    def chords(self) -> bytes:
        """Rows of start, end and name."""
        chords: list[list[Note]] = []
        for note in notes_of(self.file.tracks[-1]):
            if not chords or note.start - chords[-1][0].start >= TOGETHER:
                chords.append([])
            chords[-1].append(note)
        names = {0.0: NO_CHORD}
        for chord, after in zip(chords, [*(chord[0].start for chord in chords[1:]), np.inf], strict=True):
            names[self._seconds(chord[0].start)] = chord_name([note.pitch for note in chord])
            if after - (end := median_low(note.end for note in chord)) >= TOGETHER:
                names[self._seconds(end)] = NO_CHORD
        changes: list[tuple[float, str]] = []
        for time, name in names.items():
            if time < self.end and (not changes or changes[-1][1] != name):
                changes.append((time, name))
        spans = pairwise([*changes, (self.end, NO_CHORD)])
        return table((f"{start:.4f}", f"{end:.4f}", name) for (start, name), (end, _) in spans)
