"""The music of a pack: performances, scores, tunes, the simulated pianist, and the validation set."""

from collections.abc import Iterable
from pathlib import Path

import _examples as core
import numpy as np

from ..pack import Piece, load_pieces, save_pieces
from ..rhythm.pianist import train_pianist
from .aligned import aligned_pieces
from .known_music import KnownMusic, prints_of
from .pieces import asap_pieces, pop_pieces, score_piece, single_lines
from .scores.corpus import COLLECTIONS, load_scores
from .songs import pack_songs
from .tunes import folk_tunes, jazz_solos, pop_tunes
from .validation import pack_validation

NOT_FOR_KEYBOARD = ("chorales", "hymns", "mutopia-other")
SUNG_SHARE = 0.4  # of the songs, whose tune the pianist plays too
HELD_OUT_TUNES = 12  # one in so many


def _pack_performances(shared: Path, data: Path, folder: Path) -> None:
    for split in ("train", "validation"):
        save_pieces(folder / f"asap-{split}.npz", asap_pieces(shared, data, split))
        save_pieces(folder / f"pop-{split}.npz", pop_pieces(shared, data, split))


def _pack_tunes(collections: dict[str, Iterable[Piece | None]], folder: Path, known: KnownMusic) -> None:
    validation = []
    for name, pieces in collections.items():
        labelled = ((piece, piece.labelled()) for piece in pieces if piece)
        tunes = [
            piece
            for piece, own in labelled
            if core.has_lead_sheet(own) and not known.is_held_out(prints_of(own.performance()))
        ]
        for tune in tunes:
            tune.weight = 1
        if name in ("folk", "solos"):  # which no network has seen in another form
            validation += tunes[::HELD_OUT_TUNES]
            del tunes[::HELD_OUT_TUNES]
        save_pieces(folder / f"tunes-{name}.npz", tunes)
        print(f"{name}: {len(tunes)} tunes", flush=True)
    save_pieces(folder / "tunes-validation.npz", validation)


def _pack_scores(shared: Path, data: Path, folder: Path) -> None:
    known, random = KnownMusic(shared, data), np.random.default_rng(0)
    collections = load_scores(data, known)
    for name, scores in collections.items():
        for_keyboard = name not in NOT_FOR_KEYBOARD
        read = (score_piece(score, for_keyboard, random.random() < SUNG_SHARE, random) for score in scores)
        if pieces := [piece for piece in read if piece]:
            save_pieces(folder / f"{name}.npz", pieces)
        print(f"{name}: {len(pieces)} scores", flush=True)
    ensembles = (
        single_lines(score) for name in (*NOT_FOR_KEYBOARD, "lieder", "early") for score in collections[name][:600]
    )
    save_pieces(folder / "ensembles.npz", [piece for piece in ensembles if piece])
    tunes: dict[str, Iterable[Piece | None]] = {
        "hymns": load_pieces(folder / "hymns.npz"),
        "chorales": load_pieces(folder / "chorales.npz"),
        "songs": (score_piece(score, True, True, random) for score in collections["lieder"]),
        "piano": load_pieces(folder / "polish.npz") + load_pieces(folder / "dcml.npz"),
        "folk": folk_tunes(data),
        "pop": pop_tunes(shared, data, "train"),
        "solos": jazz_solos(shared, data),
    }
    _pack_tunes(tunes, folder, known)


def _pack_aligned(shared: Path, data: Path, folder: Path) -> None:
    paths = (folder / f"{name}.npz" for name in COLLECTIONS if name not in NOT_FOR_KEYBOARD)
    printed = [piece for path in paths if path.exists() for piece in load_pieces(path)]
    for name, pieces in aligned_pieces(printed, data, KnownMusic(shared, data)).items():
        save_pieces(folder / f"{name}.npz", pieces)


def pack_music(shared: Path, data: Path, pack: Path) -> None:
    """A stage whose last file is there is not done again."""
    folder = pack / "music"
    if not (folder / "pop-validation.npz").exists():
        _pack_performances(shared, data, folder)
    if not (folder / "songs-validation.json").exists():
        pack_songs(shared, data, folder)
    if not (folder / "tunes-validation.npz").exists():
        _pack_scores(shared, data, folder)
    if not (folder / "aligned-validation.npz").exists():
        _pack_aligned(shared, data, folder)
    if not (folder / "pianist.npz").exists():
        train_pianist(pack)
    pack_validation(pack)
