"""Mends POP909's bar lines. A program placed them, in one song of eight a beat early, which networks would learn."""

import numpy as np

from ..pack import ONSET, PITCH, Array

MIDDLE_C = 60
ON_THE_BEAT = 0.15  # beats
# In semitones of the bass below middle C.
MARK_BONUS = 3
ODD_BAR_COST = 14


def downbeats_under_bass(notes: Array, times: Array, marked: Array, bar: int) -> Array:
    """Flags for the beats at those times: the bars, seldom of odd length, that open on deep notes and marked beats."""
    positions = np.interp(notes[:, ONSET], times, np.arange(len(times)))
    on_beat = np.abs(positions - np.round(positions)) < ON_THE_BEAT
    scores = np.zeros(len(times))
    np.maximum.at(scores, np.round(positions[on_beat]).astype(int), MIDDLE_C - notes[on_beat, PITCH])
    scores += MARK_BONUS * marked
    origins = np.full(len(times), -1)
    for beat in range(bar, len(times)):
        starts = beat - np.arange(bar, min(beat, 2 * bar - 1) + 1)
        totals = scores[starts] - ODD_BAR_COST * (beat - starts != bar)
        origins[beat], scores[beat] = starts[totals.argmax()], scores[beat] + totals.max()
    downbeats, beat = np.zeros(len(times)), len(times) - bar + int(scores[-bar:].argmax())
    while beat >= 0:
        downbeats[beat], beat = 1, origins[beat]
    return downbeats
