"""Inputs of any length for timing. The piano is the MAPS recordings end to end, those of the test split first."""

from pathlib import Path

import numpy as np
from material import Material, ffmpeg, read_rows
from scores import read_notes, warped, write_score


def _pieces(material: Material) -> list[tuple[Path, float]]:
    """With their lengths in seconds."""
    rows = read_rows(material.shared / "data/recordings/index.tsv")
    lengths = {row["name"]: float(row["seconds"]) for row in rows}
    paths = material.recordings("test") + material.recordings("train")
    return [(path, lengths[path.stem]) for path in paths if "maps" in path.name]


def _joined(sources: list[Path], seconds: int, path: Path, *filters: str) -> Path:
    """End to end, as a CD would hold them."""
    if not path.exists():
        inputs = [word for source in sources for word in ("-i", str(source))]
        graph = ",".join([f"concat=n={len(sources)}:v=0:a=1", *filters])
        ffmpeg(*inputs, "-filter_complex", graph, "-t", str(seconds), "-ar", "44100", "-ac", "2", path)
    return path


def piano_audio(material: Material, seconds: int) -> Path:
    return _joined([path for path, _ in _pieces(material)], seconds, material.work / f"piano-{seconds}.wav")


def piano_score(material: Material, seconds: int) -> Path:
    """The notes of `piano_audio`, under a random time warp."""
    pieces = _pieces(material)
    starts = np.cumsum([0, *(length for _, length in pieces[:-1])])
    notes = np.concatenate([read_notes(path) + [at, at, 0] for (path, _), at in zip(pieces, starts, strict=True)])
    return write_score(warped(notes[notes[:, 0] < seconds], 0), material.work / f"score-{seconds}.mid")


def songs_audio(material: Material, seconds: int) -> Path:
    """The real songs end to end, as often as it takes."""
    songs = sorted((material.shared / "data/songs").glob("*.opus"))
    return _joined(songs, seconds, material.work / f"songs-{seconds}.wav", "aloop=loop=-1:size=2e9")
