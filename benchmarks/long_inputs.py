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


def piano_audio(material: Material, seconds: int) -> Path:
    """As a CD would hold it."""
    path, pieces = material.work / f"piano-{seconds}.wav", _pieces(material)
    if not path.exists():
        inputs = [word for piece, _ in pieces for word in ("-i", str(piece))]
        graph = f"concat=n={len(pieces)}:v=0:a=1"
        ffmpeg(*inputs, "-filter_complex", graph, "-t", str(seconds), "-ar", "44100", "-ac", "2", path)
    return path


def piano_score(material: Material, seconds: int) -> Path:
    """The notes of `piano_audio`, under a random time warp."""
    pieces = _pieces(material)
    starts = np.cumsum([0, *(length for _, length in pieces[:-1])])
    notes = np.concatenate([read_notes(path) + [at, at, 0] for (path, _), at in zip(pieces, starts, strict=True)])
    return write_score(warped(notes[notes[:, 0] < seconds], 0), material.work / f"score-{seconds}.mid")


def songs_audio(material: Material, seconds: int) -> Path:
    """The real songs end to end, as often as it takes."""
    path, songs = material.work / f"songs-{seconds}.wav", sorted((material.shared / "data/songs").glob("*.opus"))
    if not path.exists():
        inputs = [word for song in songs for word in ("-i", str(song))]
        graph = f"concat=n={len(songs)}:v=0:a=1,aloop=loop=-1:size=2e9"
        ffmpeg(*inputs, "-filter_complex", graph, "-t", str(seconds), "-ar", "44100", "-ac", "2", path)
    return path
