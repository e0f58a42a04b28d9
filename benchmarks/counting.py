"""How well a transcription knows its own count: the beats that it doubts, and the other readings that it offers."""

import json
import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from material import read_rows
from numpy.typing import NDArray

BEAT_WINDOW = 0.07  # seconds, as for beat F
SAME_TEMPO = math.log(1.15)  # under half the way to 4:3, the nearest other level


@dataclass
class Count:
    time_signature: str
    tempo: float  # beats a minute

    def agrees_with(self, other: "Count") -> bool:
        return self.time_signature == other.time_signature and abs(math.log(self.tempo / other.tempo)) < SAME_TEMPO


def read_beats(path: Path) -> NDArray[np.float64]:
    return np.loadtxt(path, usecols=0)


def median_tempo(times: NDArray[np.float64]) -> float:
    return 60 / float(np.median(np.diff(times)))


def commonest(signatures: Iterable[str]) -> str:
    return Counter(filter(None, signatures)).most_common(1)[0][0]


def true_count(truth: Path, name: str) -> Count:
    """From NAME.notes.tsv and NAME.beats.tsv."""
    signature = commonest(row["time_signature"] for row in read_rows(truth / f"{name}.notes.tsv"))
    return Count(signature, median_tempo(read_beats(truth / f"{name}.beats.tsv")))


def readings_of(transcription: Path) -> list[Count]:
    """The chosen one, and then the others."""
    piece = json.loads(transcription.read_text())
    times, changes = np.array([beat["time"] for beat in piece["beats"]]), piece["time_signatures"]
    in_force = (changes[at] for at in np.searchsorted([change["time"] for change in changes], times, "right") - 1)
    chosen = Count(commonest(f"{one['numerator']}/{one['denominator']}" for one in in_force), median_tempo(times))
    return [chosen, *(Count(other["time_signature"], other["tempo"]) for other in piece["other_readings"])]


def wrong_and_doubted(transcription: Path, true_beats: Path) -> NDArray[np.bool_]:
    """For each of its beats: whether no true beat is near it, and whether it is marked doubtful."""
    truth, beats = read_beats(true_beats), json.loads(transcription.read_text())["beats"]
    return np.array([(np.abs(truth - beat["time"]).min() > BEAT_WINDOW, beat.get("doubtful", False)) for beat in beats])


def doubt_figures(out: Path, truth: Path, counts: dict[str, Count]) -> dict[str, float]:
    """Of NAME.json in `out`, for each name that has a true count. The marks are pooled over all beats."""
    marks = [wrong_and_doubted(out / f"{name}.json", truth / f"{name}.beats.tsv") for name in counts]
    wrong, doubted = np.concatenate(marks).T
    right = [[one.agrees_with(true) for one in readings_of(out / f"{name}.json")] for name, true in counts.items()]
    shares = {
        "wrong_beats_marked": doubted[wrong],
        "marks_right": wrong[doubted],
        "count_chosen": [readings[0] for readings in right],
        "count_offered": [any(readings) for readings in right],
    }
    return {name: float(np.mean(cases)) for name, cases in shares.items() if len(cases)}
