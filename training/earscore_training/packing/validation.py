"""The validation set of the beat and note networks: real and simulated playing of every kind, one file a piece."""

import json
from pathlib import Path

import _examples as core
import numpy as np

from ..pack import ONSET, POSITION, Piece, load_pieces, save_pieces
from ..rhythm.pianist import load_pianist_model

KINDS = ("asap", "aligned", "pop", "easy", "accompanied", "jazz")
MOST_PIECES = 90  # of a kind
SIMULATED_PIECES, SIMULATED_CHORDS = 25, 640
LONGEST = 180  # seconds


def save_as_files(piece: Piece, stem: Path) -> None:
    """Its opening as JSON that earscore can transcribe, and the true beats beside that."""
    start = min(piece.beats[0, 0], piece.notes[:, ONSET].min()) - 1
    played = piece.notes[:, :POSITION] - [start, start, 0, 0]
    played, pedal, beats = played[played[:, ONSET] < LONGEST], piece.pedal - start, piece.beats[:, :2] - [start, 0]
    first, last = played[:, ONSET].min() - 0.1, played[:, ONSET].max() + 0.1
    notes = [{"onset": on, "offset": off, "pitch": int(key), "velocity": int(force)} for on, off, key, force in played]
    spans = [{"down": max(0, down), "up": up} for down, up in pedal if max(0, down) < min(up, last)]
    stem.parent.mkdir(parents=True, exist_ok=True)
    stem.with_suffix(".json").write_text(json.dumps({"format": 1, "notes": notes, "pedal": spans}))
    np.savetxt(
        stem.with_suffix(".beats.tsv"), beats[(beats[:, 0] > first) & (beats[:, 0] < last)], ("%.4f", "%d"), "\t"
    )


def _simulate(pack: Path) -> None:
    tunes = load_pieces(pack / "music/tunes-validation.npz")
    for style in (core.Style.easy, core.Style.accompanied, core.Style.jazz):
        repertoire = core.Repertoire(load_pianist_model(pack))
        for tune in tunes:
            if style == core.Style.jazz or tune.has_written_values:
                repertoire.add(tune.labelled(), style, 1)
        played = (repertoire.perform(SIMULATED_CHORDS, seed) for seed in range(SIMULATED_PIECES))
        save_pieces(pack / f"music/{style.name}-validation.npz", [Piece.of(piece) for piece in played])


def pack_validation(pack: Path) -> None:
    _simulate(pack)
    for kind in KINDS:
        for index, piece in enumerate(load_pieces(pack / f"music/{kind}-validation.npz")[:MOST_PIECES]):
            save_as_files(piece, pack / f"validation/{kind}/{index:02}")
