"""What the beat and note networks learn from: for each style, the collections of a pack and their shares."""

from pathlib import Path

import _examples as core

from ..pack import load_pieces
from .pianist import load_pianist_model

Shares = dict[core.Style, dict[str, float]]


def _scaled(total: float, shares: dict[str, float]) -> dict[str, float]:
    return {name: total * share / sum(shares.values()) for name, share in shares.items()}


SCORES = {
    "classical": 9,
    "polish": 11,
    "lieder": 9,
    "dcml": 8,
    "chopin": 4,
    "early": 5,
    "french": 2,
    "joplin": 1,
    "mikrokosmos": 1.5,
    "hymns": 2.5,
    "chorales": 1.5,
}
TUNES = {"tunes-hymns": 4, "tunes-folk": 7, "tunes-songs": 4, "tunes-piano": 3, "tunes-pop": 2, "tunes-chorales": 0.7}
# A short piece is followed by others until its example is full, so the arrangements fill less than their shares.
BEAT_SHARES: Shares = {
    core.Style.as_played: {"asap-train": 8, "aligned-printed": 8, "aligned-sequenced": 17, "pop-train": 5.5},
    core.Style.as_written: _scaled(14, SCORES),
    core.Style.easy: _scaled(20, TUNES),
    core.Style.accompanied: _scaled(17, TUNES),
    core.Style.line: _scaled(5, TUNES),
    core.Style.strummed: _scaled(1.5, TUNES),
    core.Style.jazz: _scaled(9, TUNES) | {"tunes-solos": 2.5},
}
NOTE_SHARES: Shares = {
    core.Style.as_played: {"asap-train": 14, "aligned-printed": 14, "aligned-sequenced": 9, "pop-train": 8},
    core.Style.as_written: _scaled(28, SCORES),
    core.Style.easy: _scaled(12, TUNES),
    core.Style.accompanied: _scaled(8, TUNES),
    core.Style.line: _scaled(4, TUNES),
    core.Style.strummed: _scaled(0.7, TUNES),
    core.Style.jazz: _scaled(5, TUNES) | {"tunes-solos": 1},
}


def load_repertoire(pack: Path, shares: Shares) -> core.Repertoire:
    repertoire = core.Repertoire(load_pianist_model(pack))
    for style, collections in shares.items():
        for name, share in collections.items():
            pieces = load_pieces(pack / f"music/{name}.npz")
            total = sum(piece.weight for piece in pieces)
            for piece in pieces:
                repertoire.add(piece.labelled(), style, share * piece.weight / total)
    return repertoire
