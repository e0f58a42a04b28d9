"""POP909's songs with their tunes and chords, for the melody network and the chord model."""

import struct
from pathlib import Path

import _sources
import numpy as np
from numpy.typing import NDArray

from ..lead_sheets.songs import ACCOMPANIMENT, INTERLUDE, TUNE, Song, save_songs
from ..pack import NO_BEATS, OFFSET, ONSET, PITCH, Array, Piece
from .bar_lines import downbeats_under_bass
from .pieces import read_midi
from .tables import read_table

SAME_ONSET = 0.03  # seconds
SAME_CHORD = 0.05
SHORTEST_INTERLUDE = 5  # a fill between two phrases is accompaniment


def _bridge(path: Path) -> Array:
    """Rows of onset, offset and pitch, from a copy of the file that has only its tempo map and that track."""
    file, tracks, start = path.read_bytes(), list[bytes](), 14
    while start < len(file):
        end = start + 8 + struct.unpack_from(">I", file, start + 4)[0]
        if not tracks or b"BRIDGE" in file[start : start + 40]:
            tracks.append(file[start:end])
        start = end
    notes = _sources.read_midi(file[:10] + struct.pack(">H", len(tracks)) + file[12:14] + b"".join(tracks)).notes
    return np.reshape([(note.onset, note.offset, note.pitch) for note in notes], (-1, 3))


def _among(notes: Array, track: Array) -> NDArray[np.bool_]:
    """A note that another track doubles counts too, since nothing tells the two apart."""
    found = np.zeros(len(notes), bool)
    for onset, _, pitch in track:
        first, last = np.searchsorted(notes[:, ONSET], (onset - SAME_ONSET, onset + SAME_ONSET))
        found[first:last] |= notes[first:last, PITCH] == pitch
    return found


def _release_in_order(notes: Array) -> None:
    """As when the tracks share a channel: of two notes on one key, the first to be struck is the first to end."""
    for pitch in np.unique(notes[:, PITCH]):
        on_key = notes[:, PITCH] == pitch
        notes[on_key, OFFSET] = np.sort(notes[on_key, OFFSET])


def _prominence(notes: Array, sung: Array, bridge: Array) -> NDArray[np.int64]:
    following = np.searchsorted(sung[:, ONSET], bridge[:, ONSET])
    rests_from, rests_to = np.append(-np.inf, sung[:, OFFSET])[following], np.append(sung[:, ONSET], np.inf)[following]
    together = np.abs(bridge[:, ONSET, None] - bridge[:, ONSET]) < SAME_CHORD
    is_top = ~np.any(together & (bridge[:, PITCH] > bridge[:, PITCH, None]), axis=1)
    leads = is_top & (rests_to - rests_from > SHORTEST_INTERLUDE) & (bridge[:, ONSET] > rests_from)
    return np.where(_among(notes, sung), TUNE, np.where(_among(notes, bridge[leads]), INTERLUDE, ACCOMPANIMENT))


def _song(folder: Path) -> Song:
    played = read_midi(folder / f"{folder.name}.mid")
    _release_in_order(played.notes)
    sung = np.loadtxt(folder / f"{folder.name}.melody.tsv", ndmin=2)
    marked, beats = np.loadtxt(folder / "beat_midi.txt"), NO_BEATS
    if (bar := int(np.median(np.diff(np.flatnonzero(marked[:, 2]))))) in (2, 3, 4, 6):
        downbeats = downbeats_under_bass(played.notes, marked[:, 0], marked[:, 2], bar)
        beats = np.column_stack([marked[:, 0], downbeats, np.full(len(marked), bar), np.full(len(marked), 4)])
    chords, keys = folder / f"{folder.name}.chords.lab", folder / "key_cl.txt"
    spans = map(str.split, chords.read_text().splitlines() if chords.exists() else [])
    changes = map(str.split, keys.read_text().splitlines() if keys.exists() else [])
    return Song(
        Piece(played.notes, played.pedal, beats),
        _prominence(played.notes, sung, _bridge(folder / f"{folder.name}.mid")).tolist(),
        [(float(start), label) for start, _, label in spans],
        [(float(start), int(fifths)) for start, fifths, _ in changes],
    )


def pack_songs(shared: Path, data: Path, folder: Path) -> None:
    rows = read_table(shared / "pop909/splits.tsv")
    for split in ("train", "validation"):
        songs = [_song(data / "POP909" / row["song"]) for row in rows if row["split"] == split]
        save_songs(folder / f"songs-{split}.npz", songs)
