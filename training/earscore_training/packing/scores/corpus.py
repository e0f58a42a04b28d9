"""Finds the score collections, converts each score once, and leaves out repeats and held-out pieces."""

import multiprocessing
import pickle
import re
from collections.abc import Iterator
from hashlib import sha1
from pathlib import Path

import _examples as core
import numpy as np

from ...pack import NO_PEDAL
from ..known_music import KnownMusic, prints_of
from .dcml_reader import read_dcml
from .lilypond_reader import list_mutopia, read_listing
from .score import CorpusScore
from .verovio_reader import read_with_verovio

# Paths in the data folder. Of two copies of a piece, the one listed first is kept.
COLLECTIONS = {
    "chorales": ["scores/chorales/*.krn"],
    "hymns": ["scores/hymns/*.abc"],
    "joplin": ["scores/joplin/*.krn"],
    "classical": ["src/beethoven-piano-sonatas/kern/sonata*.krn", "src/haydn-piano-sonatas/kern/*.krn"],
    "chopin": ["scores/chopin/*.krn", "src/chopin_mazurkas/notes/*.tsv"],
    "french": ["src/debussy_piano/*/notes/*.tsv", "src/ravel_piano/notes/*.tsv"],
    "dcml": ["scores/dcml/*/*.notes.tsv", "src/rachmaninoff_piano/notes/*.notes.tsv"],
    "early": [
        "scores/scarlatti/*.krn",
        "src/scarlatti_sonatas/notes/*.notes.tsv",
        "src/*_bach_sonatas/notes/*.notes.tsv",
        "src/couperin_clavecin/notes/*.tsv",
        "src/accompanion_pieces/simple_pieces/bach_invention*/*.mxl",
    ],
    "mikrokosmos": ["src/Mikrokosmos-difficulty/musicxml/*.xml"],
    "mutopia": ["src/MutopiaProject/**/*.keyboard.ly.*.listing"],
    "mutopia-other": ["src/MutopiaProject/**/*.other.ly.*.listing"],
    "lieder": ["scores/lieder/*/*.musicxml", "src/Lieder/scores/**/*.mxl"],
    "polish": ["scores/polish/*.krn", "src/humdrum-polish-scores/*/kern/*.krn"],
}
# Mozart's keyboard sonatas and Schubert's dances are kept for judging. This leaves out a good deal more, to be safe.
HELD_OUT_PATHS = r"MozartWA.*keyboard|SchubertF/(?!D(899|935|780|911)\b)|_mozart|_schubert"


def _convert(path: Path, name: str, target: Path) -> None:
    notes, bars = {".tsv": read_dcml, ".listing": read_listing}.get(path.suffix, read_with_verovio)(path)
    bars = [bar for bar in bars if bar.length > 0]
    notes = sorted((note for note in notes if note.onset + 1e-6 > bars[0].start), key=lambda note: note.onset)
    partial = target.with_suffix(".partial")
    partial.write_bytes(pickle.dumps(CorpusScore(name, notes, bars)))
    partial.rename(target)


def _is_wanted(path: Path, data: Path) -> bool:
    """Of the two large archives, only what is not in the prepared sets, and of the Polish one only piano music."""
    if "Lieder" in path.parts:
        return not any(data.glob(f"scores/lieder/*/*_{path.stem}.musicxml"))
    if "humdrum-polish-scores" in path.parts:
        text = path.read_text("latin-1")
        is_for_piano = re.search(r"^!!!AIN: \d (piano|forte)( 1 vox)?$", text, re.MULTILINE)
        return bool(is_for_piano) and not (data / "scores/polish" / path.name).exists()
    return True


def _converted(data: Path, collection: str) -> Iterator[CorpusScore]:
    """A score that its converter fails on is skipped."""
    cache = data / "cache/scores"
    cache.mkdir(parents=True, exist_ok=True)
    for path in (path for pattern in COLLECTIONS[collection] for path in sorted(data.glob(pattern))):
        name = "/".join(path.relative_to(data).parts[1:])
        target = cache / f"{sha1(name.encode()).hexdigest()}.pickle"
        if re.search(HELD_OUT_PATHS, name):
            continue
        if not target.exists():
            if _is_wanted(path, data):
                # In a child, because Verovio crashes on a few old prints.
                child = multiprocessing.get_context("fork").Process(target=_convert, args=(path, name, target))
                child.start()
                child.join(timeout=20)
                child.kill()
            target.touch()
        if target.stat().st_size:
            yield pickle.loads(target.read_bytes())


def load_scores(data: Path, known: KnownMusic) -> dict[str, list[CorpusScore]]:
    list_mutopia(data / "src/MutopiaProject")

    def is_new(score: CorpusScore) -> bool:
        played = [(note.onset / 2, (note.onset + note.value) / 2, note.pitch % 128, 64) for note in score.notes]
        return bool(played) and known.admit(prints_of(core.Performance(np.array(played), NO_PEDAL)))

    return {name: list(filter(is_new, _converted(data, name))) for name in COLLECTIONS}
