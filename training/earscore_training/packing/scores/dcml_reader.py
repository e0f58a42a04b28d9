"""Reads the tables of notes and bars that DCML publishes."""

from fractions import Fraction
from pathlib import Path

from ..tables import read_table
from .score import ScoreBar, ScoreNote


def read_dcml(path: Path) -> tuple[list[ScoreNote], list[ScoreBar]]:
    bars, bar_starts, now = [], {}, 0.0
    for row in read_table(Path(str(path).replace(".notes.", ".measures.").replace("/notes/", "/measures/"))):
        numerator, denominator = map(int, row["timesig"].split("/"))
        bars.append(ScoreBar(now, float(4 * Fraction(row["act_dur"])), numerator, denominator, int(row["keysig"]), 0))
        bar_starts[row["mc"]], now = now, now + bars[-1].length
    notes, tied = [], dict[int, ScoreNote]()
    for row in read_table(path):
        onset, pitch = bar_starts[row["mc"]] + float(4 * Fraction(row["mc_onset"])), int(row["midi"])
        value = float(4 * Fraction(row["duration"]))
        if row["tied"] in ("0", "-1") and pitch in tied:
            tied[pitch].value += value
            continue
        notes.append(ScoreNote(onset, value, pitch, int(row["tpc"]), int(row["staff"]), int(row["voice"])))
        tied[pitch] = notes[-1]
    return notes, bars
