"""Keeps held-out music, and second copies of a piece, out of a pack: by their notes, whatever they are called."""

import re
from contextlib import suppress
from pathlib import Path

import _examples as core
import _sources

from .tables import read_table

Prints = frozenset[int]

HELD_OUT_SHARE = 0.04  # of a piece's fingerprints, that it may have in common with the held-out music
EVERYDAY_PRINTS = 6  # a few bars of a tune
REPEATED_SHARE = 0.4
DANCES = "dance|waltz|walzer|valse|ndler|ecossais|minuet|nze|galop|cotillon"
# These files stand for Mozart's sonatas, Schubert's dances, and Chopin's op. 10 no. 3 and op. 38.
JUDGED = re.compile(
    rf"mozart.*sonat|sonata.*_K\.\d|/mz_\d|mozart,_|schubert,_|schubert.*({DANCES})|({DANCES}).*_D\.\d"
    r"|chopin.*(op\.? ?(10|38)\b|ballade.*2|tristesse)|tudes,_Op\.10_",
    re.IGNORECASE,
)


def prints_of(performance: core.Performance) -> Prints:
    return frozenset(_sources.fingerprints(performance))


def prints_of_file(path: Path) -> Prints:
    """None for a file that cannot be read."""
    with suppress(RuntimeError):
        return prints_of(_sources.read_midi(path.read_bytes()))
    return Prints()


def midi_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix.lower() in (".mid", ".midi") and path.is_file())


class KnownMusic:
    def __init__(self, shared: Path, data: Path) -> None:
        self.held_out, self.everyday, self.seen = set[int](), set[int](), set[int]()
        for row in read_table(shared / "asap/splits.tsv"):
            played = data / "asap" / row["performance"]
            known = self.seen if row["split"] == "train" else self.held_out
            if (score := played.with_name("midi_score.mid")).exists():
                known |= prints_of_file(score)
            if row["split"] != "train":
                known |= prints_of_file(played)
        for path in midi_files(data / "src"):
            if JUDGED.search(str(path.relative_to(data))):
                self.held_out |= prints_of_file(path)
        for path in midi_files(shared / "everyday"):
            self.everyday |= prints_of_file(path)

    def is_held_out(self, prints: Prints) -> bool:
        is_judged = len(prints & self.held_out) > HELD_OUT_SHARE * len(prints)
        return is_judged or len(prints & self.everyday) >= EVERYDAY_PRINTS

    def admit(self, prints: Prints) -> bool:
        """Whether a piece may be used, as the first of its kind."""
        if self.is_held_out(prints) or len(prints & self.seen) > REPEATED_SHARE * len(prints):
            return False
        self.seen |= prints
        return True
