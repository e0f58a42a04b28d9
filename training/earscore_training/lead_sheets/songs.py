"""Performances whose tune and chords are known, as a pack keeps them."""

import json
from dataclasses import dataclass
from pathlib import Path

import _examples as core
import numpy as np

from ..pack import ONSET, PITCH, Piece, load_pieces, save_pieces

ACCOMPANIMENT, TUNE, INTERLUDE = range(3)  # as in core/melody/melody_features.h


@dataclass
class Song:
    piece: Piece
    prominence: list[int]  # of each note
    chords: list[tuple[float, str]]  # from each time on, Harte's label
    keys: list[tuple[float, int]]  # and the key signature

    def labelled_performance(self) -> tuple[core.Performance, list[int]]:
        """A pack rounds times, which can change the order of notes."""
        order = np.lexsort((self.piece.notes[:, PITCH], self.piece.notes[:, ONSET]))
        return core.Performance(self.piece.notes[order], self.piece.pedal), [self.prominence[note] for note in order]


def save_songs(path: Path, songs: list[Song]) -> None:
    save_pieces(path, [song.piece for song in songs])
    labels = [("".join(map(str, song.prominence)), song.chords, song.keys) for song in songs]
    path.with_suffix(".json").write_text(json.dumps(labels))


def load_songs(pack: Path, split: str) -> list[Song]:
    path = pack / f"music/songs-{split}.npz"
    labels = json.loads(path.with_suffix(".json").read_text())
    return [
        Song(piece, list(map(int, prominence)), list(map(tuple, chords)), list(map(tuple, keys)))
        for piece, (prominence, chords, keys) in zip(load_pieces(path), labels, strict=True)
    ]
