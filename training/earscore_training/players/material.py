"""What a players pack holds besides sampled instruments: arrangements to render, and real takes to mix in."""

import lzma
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import numpy as np

from ..pack import Array, Audio, Clip, load_clips, save_opus

DRUMS = 128  # in place of a General MIDI program
SPEECH = 129
LEAD_VOICE = 53
TICKS_A_SECOND = 200  # to which an arrangement's notes are rounded


@dataclass
class Arrangement:
    notes: Array  # rows of onset, offset, pitch, velocity and part
    parts: Array  # rows of program, and whether the part has the tune
    beats: Array  # rows of time and downbeat; none if they are not known
    chords: Array  # rows of time, root (-1 for no chord) and a bit for each semitone above it; likewise


@dataclass
class Take:
    """A real recording of one player."""

    audio: Audio
    notes: Array  # rows of onset, offset and pitch, which need not be whole
    program: int
    backing: Audio | None = None  # what went with its beginning


def save_arrangements(path: Path, arrangements: list[Arrangement]) -> None:
    """Part by part, as differences in small whole numbers, which is what compresses well."""
    tables = dict[str, np.ndarray]()
    for index, piece in enumerate(arrangements):
        notes = piece.notes[np.lexsort(piece.notes[:, [2, 0, 4]].T)]
        whole = np.rint(notes * (TICKS_A_SECOND, TICKS_A_SECOND, 1, 1, 1)).astype(np.int64)
        whole[:, 1] = np.maximum(whole[:, 1] - whole[:, 0], 1)
        whole[:, 0] = np.diff(whole[:, 0], prepend=0)
        tables[f"notes{index}"] = np.ascontiguousarray(whole.T, np.int16)
        tables |= {f"{name}{index}": getattr(piece, name).astype(np.float32) for name in ("parts", "beats", "chords")}
    np.savez(file := BytesIO(), allow_pickle=False, **tables)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(lzma.compress(file.getvalue()))


def load_arrangements(path: Path) -> list[Arrangement]:
    tables = np.load(BytesIO(lzma.decompress(path.read_bytes())))
    arrangements = []
    for index in range(len(tables) // 4):
        notes = tables[f"notes{index}"].T.astype(float)
        notes[:, 0] = notes[:, 0].cumsum() / TICKS_A_SECOND
        notes[:, 1] = notes[:, 0] + notes[:, 1] / TICKS_A_SECOND
        others = (tables[f"{name}{index}"].astype(float) for name in ("parts", "beats", "chords"))
        arrangements.append(Arrangement(notes, *others))
    return arrangements


def save_take(path: Path, take: Take, kilobits: int) -> None:
    if take.backing is not None:
        save_opus(path.parent / "backings" / path.name, [Clip(take.backing)], kilobits + 4)
    save_opus(path, [Clip(take.audio)], kilobits)
    np.savez_compressed(path.with_suffix(".npz"), notes=np.float32(take.notes), program=take.program)


def load_take(path: Path) -> Take:
    labels, backing = np.load(path.with_suffix(".npz")), path.parent / "backings" / path.name
    return Take(
        load_clips(path)[0].audio,
        labels["notes"].astype(float),
        int(labels["program"]),
        load_clips(backing)[0].audio if backing.exists() else None,
    )
