"""A transcription's beats against the true ones, by mir_eval's F-measure."""

import json
from collections.abc import Iterator
from pathlib import Path

import mir_eval
import numpy as np
from figures import Figures
from numpy.typing import NDArray

Times = NDArray[np.float64]


def _other_levels(beats: Times) -> Iterator[Times]:
    """Each beat divided in two or three, and every second or third beat, in each phase."""
    for ratio in (2, 3):
        divided = np.linspace(beats[:-1], beats[1:], ratio, endpoint=False, axis=1)
        yield np.append(divided, beats[-1])
        yield from (beats[phase::ratio] for phase in range(ratio))


def beat_scores(transcription: Path, reference: Path) -> Figures:
    true, is_downbeat = np.loadtxt(reference, ndmin=2).T[:2]
    beats = json.loads(transcription.read_text())["beats"]
    found = np.array([beat["time"] for beat in beats])
    bar_lines = np.array([beat["time"] for beat in beats if beat["downbeat"]])
    scores = [mir_eval.beat.f_measure(level, found) for level in (true, *_other_levels(true))]
    return {
        "beat": scores[0],
        "downbeat": mir_eval.beat.f_measure(true[is_downbeat > 0], bar_lines),
        "best_level": max(scores),
    }
