"""The notes and the clock of a MIDI file."""

from collections import defaultdict, deque
from collections.abc import Iterator
from typing import Any, NamedTuple

import mido
import numpy as np
from numpy.typing import ArrayLike, NDArray

DEFAULT_TEMPO = 500_000  # microseconds a quarter


class Note(NamedTuple):
    start: int  # ticks
    pitch: int
    end: int


def events(track: mido.MidiTrack) -> Iterator[tuple[int, Any]]:
    """Each message with its tick."""
    tick = 0
    for message in track:
        tick += message.time
        yield tick, message


def is_strike(message: mido.Message) -> bool:
    return message.type == "note_on" and message.velocity > 0


def notes_of(track: mido.MidiTrack) -> list[Note]:
    """Of two notes on one key, the first to be struck is the first to end. One that never ends is left out."""
    held: defaultdict[int, deque[int]] = defaultdict(deque)
    notes = []
    for tick, message in events(track):
        if is_strike(message):
            held[message.note].append(tick)
        elif message.type in ("note_on", "note_off") and held[message.note]:
            notes.append(Note(held[message.note].popleft(), message.note, tick))
    return sorted(notes)


def seconds_at(file: mido.MidiFile, ticks: ArrayLike) -> NDArray[np.float64]:
    tempi = {0: DEFAULT_TEMPO} | {
        tick: message.tempo for track in file.tracks for tick, message in events(track) if message.type == "set_tempo"
    }
    changes, tempo = np.array(sorted(tempi.items())).T
    tick_length = tempo / 1e6 / file.ticks_per_beat
    starts = np.append(0, np.cumsum(np.diff(changes) * tick_length[:-1]))
    span = np.searchsorted(changes, np.asarray(ticks), "right") - 1
    return starts[span] + (ticks - changes[span]) * tick_length[span]
