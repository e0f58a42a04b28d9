"""ASAP's note alignments, in versions 1.0.0 and 5.0 of the match format."""

import re
from bisect import bisect_right
from pathlib import Path
from typing import NamedTuple

SIGNATURE = re.compile(r"^(?:meta|scoreprop)\(timeSignature,(\d+)/(\d+),.*,([^,]+)\)\.$", re.MULTILINE)
PAIR = re.compile(
    r"^snote\((?P<id>[^,]+),\[(?P<step>\w),(?P<accidental>[^]]*)\],(?P<octave>-?\d+),[^,]*,[^,]*,[^,]*,"
    r"(?P<onset>[^,]+),(?P<offset>[^,]+),\[(?P<attributes>[^]]*)\]\)-note\([^,]+,"
    r"(?:\[(?P<played>\w,[^]]*)\],(?P<played_octave>-?\d+)|(?P<pitch>\d+)),(?P<tick>\d+),",
    re.MULTILINE,
)
SEMITONES = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
TICKS_PER_SECOND = 960


class Pair(NamedTuple):
    """A played note, and the written one that it stands for."""

    seconds: float
    pitch: int
    xml_id: str  # with "-N" for the pass through a repeat
    onset: float  # quarters
    duration: float
    name: str
    time_signature: str
    staff: str  # this and the voice are empty in version 5.0
    voice: str


class _Metres:
    """A match file counts in units of the time signature's denominator, with zero at the first whole bar."""

    def __init__(self, text: str) -> None:
        changes = sorted((float(at), int(upper), int(lower)) for upper, lower, at in SIGNATURE.findall(text))
        if not changes and (only := re.search(r"info\(timeSignature,\[(\d+)/(\d+)", text)):
            changes = [(0, int(only[1]), int(only[2]))]
        self.starts = [start for start, _, _ in changes]
        self.signatures = [f"{upper}/{lower}" for _, upper, lower in changes]
        self.units = [4 / lower for _, _, lower in changes]
        self.before = [self.starts[0] * self.units[0]]
        for start, end, unit in zip(self.starts, self.starts[1:], self.units, strict=False):
            self.before.append(self.before[-1] + (end - start) * unit)

    def _span(self, beats: float) -> int:
        return max(0, bisect_right(self.starts, beats + 1e-6) - 1)

    def quarters(self, beats: float) -> float:
        span = self._span(beats)
        return self.before[span] + (beats - self.starts[span]) * self.units[span]

    def signature(self, beats: float) -> str:
        return self.signatures[self._span(beats)]


def _accidental(written: str) -> str:
    return written.replace("n", "").replace("x", "##")


def _pitch(step: str, accidental: str, octave: str) -> int:
    signs = _accidental(accidental)
    return 12 * (int(octave) + 1) + SEMITONES[step.upper()] + signs.count("#") - signs.count("b")


def _played_pitch(pair: re.Match[str]) -> int:
    return int(pair["pitch"] or _pitch(pair["played"][0], pair["played"][2:], pair["played_octave"]))


def _attribute(pair: re.Match[str], prefix: str) -> str:
    found = re.search(rf"\b{prefix}(\d+)", pair["attributes"])
    return found[1] if found else ""


def read_pairs(path: Path) -> list[Pair]:
    """Without the few that join notes of different pitch."""
    text = path.read_text()
    metres, pairs = _Metres(text), []
    for pair in PAIR.finditer(text):
        if (pitch := _played_pitch(pair)) != _pitch(pair["step"], pair["accidental"], pair["octave"]):
            continue
        onset, offset = (metres.quarters(float(pair[edge])) for edge in ("onset", "offset"))
        pairs.append(
            Pair(
                int(pair["tick"]) / TICKS_PER_SECOND,
                pitch,
                pair["id"],
                onset,
                offset - onset,
                pair["step"].upper() + _accidental(pair["accidental"]) + pair["octave"],
                metres.signature(float(pair["onset"])),
                _attribute(pair, "staff"),
                _attribute(pair, "v"),
            )
        )
    return pairs
