"""Reads LilyPond's sources, by having LilyPond list their notes."""

import re
import subprocess
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

from ..spelling import spelling_of
from .score import ScoreBar, ScoreNote

BATCH = 20  # files to a run of LilyPond, which takes a second to start
INSTRUMENTS = {
    "keyboard": r"(Voice and )?(Piano|Harpsichord|Clavi)[^D\"]*\"",
    "other": "Organ|String Quartet|(Classical )?Guitar",
}


def _list_batch(files: list[Path]) -> None:
    lister = Path(__file__).with_name("list_notes.ily")
    subprocess.run(["timeout", "120", "lilypond", f"-dinclude-settings={lister}", *files], capture_output=True)


def list_mutopia(root: Path) -> None:
    """Writes FILE.KIND.ly.N.listing beside each source, once. The sources are updated to today's syntax in place."""
    if (done := root / "listed").exists() or not root.exists():
        return
    chosen = []
    for kind, pattern in INSTRUMENTS.items():
        for path in sorted(root.glob("ftp/**/*.ly")):
            family = [path, *path.parent.glob("*.ily"), *path.parent.glob("*[hH]ead*.ly")]
            texts = [member.read_text("latin-1") for member in family]
            if "\\midi" in texts[0] and any(re.search(rf'instrument\s*=\s*"({pattern})', text) for text in texts):
                chosen.append((path, kind))
    for folder in sorted({path.parent for path, _ in chosen}):
        subprocess.run(["convert-ly", "-e", *folder.rglob("*.ly"), *folder.rglob("*.ily")], capture_output=True)
    files = [path.rename(path.with_suffix(f".{kind}.ly")) for path, kind in chosen if path.exists()]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(_list_batch, [files[first : first + BATCH] for first in range(0, len(files), BATCH)]))
    done.touch()


def read_listing(path: Path) -> tuple[list[ScoreNote], list[ScoreBar]]:
    rows = defaultdict[str, list[tuple[Fraction, ...]]](list)
    for kind, *cells in map(str.split, path.read_text().splitlines()):
        rows[kind].append(tuple(map(Fraction, cells)))
    ties, keys = set(rows["tie"]), [(Fraction(), Fraction()), *rows["key"]]
    notes, tied = [], dict[tuple[int, Fraction], ScoreNote]()
    for onset, staff, value, pitch, step, alter, tie in rows["note"]:
        note = tied.pop((int(pitch), onset), None) if value else None
        if not note:
            spelling = int(spelling_of("CDEFGAB"[int(step)]) + 7 * alter)  # `alter` may be a quarter tone
            note = ScoreNote(float(4 * onset), 0, int(pitch), spelling, int(staff), 1)
            notes.append(note)
        note.value += float(4 * value)
        if tie or (onset, staff) in ties:
            tied[int(pitch), onset + value] = note
    bars = []
    for start, numerator, denominator, tempo in {row[0]: row for row in rows["bar"]}.values():
        fifths = int([fifths for time, fifths in keys if time <= start][-1])
        marked = 0 if tempo == 15 else float(4 * tempo)  # 15 wholes a minute is LilyPond's default
        bars.append(ScoreBar(float(4 * start), 0, int(numerator), int(denominator), fifths, marked))
    for bar, end in zip(bars, [bar.start for bar in bars[1:]] + [notes[-1].onset + notes[-1].value], strict=True):
        bar.length = end - bar.start
    return notes, bars
