"""Reads the pieces in `pieces/`. Each line is `name: text`, and the lines of one name are joined.

    time, tempo    the signature, and its beats a minute
    unit           the value that lengths are counted in: 8 for eighths
    key            fifths, and `BAR:FIFTHS` for a change; the first whole bar is 1
    playing        NAME=NUMBER, for the fields of `player.Manner`
    right, left    a voice of a piano's hand; `right2` is a second one. Any name in `PROGRAMS` is another player.

A voice is bars between `|`; a short first one is a pickup. A note is `F#4`, a chord `C4+E4`, a rest `r`, and `-` is
tied to what came before. `:3/2` gives a length other than one unit, and `:0` makes a grace note. `~G4` is a trill with
that note, and `^G4` a mordent.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

PROGRAMS = {"violin": 40, "viola": 41, "cello": 42, "voice": 53, "flute": 73}
TOKEN = re.compile(r"(?P<chord>[^:~^]+)(:(?P<units>[\d/]+))?((?P<sign>[~^])(?P<neighbour>.+))?")


def pitch_of(name: str) -> int:
    return 12 * (int(name[-1]) + 1) + "C D EF G A B".index(name[0]) + name.count("#") - name.count("b")


@dataclass
class WrittenNote:
    name: str
    onset: Fraction  # quarters, with a pickup counted as a whole bar
    value: Fraction
    voice: str
    sign: str | None = None
    neighbour: str | None = None

    @property
    def program(self) -> int:
        return PROGRAMS.get(self.voice, 0)

    @property
    def hand(self) -> str:
        return "" if self.program else self.voice.rstrip("2")


@dataclass
class Piece:
    name: str
    signature: str
    tempo: float
    bar: Fraction  # quarters
    beat: Fraction
    playing: dict[str, float]
    notes: list[WrittenNote] = field(default_factory=list)
    keys: list[tuple[Fraction, int]] = field(default_factory=list)  # from each onset on, the fifths

    def fifths_at(self, onset: Fraction) -> int:
        return [fifths for start, fifths in self.keys if start <= onset][-1]


def read_voice(voice: str, text: str, unit: Fraction, bar: Fraction) -> list[WrittenNote]:
    notes: list[WrittenNote] = []
    chord: list[WrittenNote] = []
    for index, written in enumerate(text.strip(" |").split("|")):
        tokens = [TOKEN.fullmatch(token) for token in written.split()]
        values = [unit * Fraction(token["units"] or 1) for token in tokens]
        assert sum(values) == bar or (index == 0 and sum(values) < bar), f"{voice}: {written}"
        onset = (index + 1) * bar - sum(values)
        for token, value in zip(tokens, values, strict=True):
            if token["chord"] == "-":
                for note in chord:
                    note.value += value
            else:
                names = token["chord"].split("+") if token["chord"] != "r" else []
                chord = [WrittenNote(name, onset, value, voice, token["sign"], token["neighbour"]) for name in names]
                notes += chord
            onset += value
    return notes


def read_piece(path: Path) -> Piece:
    lines: dict[str, str] = defaultdict(str)
    for line in path.read_text().splitlines():
        if not line.startswith("#"):
            name, text = line.split(":", 1)
            lines[name] += text
    signature, unit = lines.pop("time").strip(), Fraction(4, int(lines.pop("unit")))
    numerator, denominator = map(int, signature.split("/"))
    bar, beat = Fraction(4 * numerator, denominator), Fraction(12 if numerator in (6, 9, 12) else 4, denominator)
    playing = {name: float(value) for name, value in (word.split("=") for word in lines.pop("playing", "").split())}
    piece = Piece(path.stem, signature, float(lines.pop("tempo")), bar, beat, playing)
    opening, *changes = lines.pop("key").split()
    for voice, text in lines.items():
        piece.notes += read_voice(voice, text, unit, bar)
    first_bar = 0 if min(note.onset for note in piece.notes) else 1
    piece.keys = [(Fraction(0), int(opening))]
    for number, fifths in (change.split(":") for change in changes):
        piece.keys.append(((int(number) - first_bar) * bar, int(fifths)))
    return piece
