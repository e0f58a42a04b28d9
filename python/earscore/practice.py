"""Reviewing takes of a score, and following a player through it."""

import os
import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from .calls import Source, file_of
from .options import PathLike, models_in
from .results import Review, Transcription
from .waiting import watch


class Place(NamedTuple):
    """A beat or a chord that the player has reached."""

    time: float  # how much of the take had been given when this was known
    bar: str
    beat: float
    jumped: bool  # the music does not lead here from the place before


def review(
    takes: Source | Sequence[Source],
    score: PathLike | Transcription,
    sample_rate: int | None = None,
    *,
    model: PathLike | None = None,
    threads: int = 0,
    progress: Callable[[float], object] | None = None,
) -> Review:
    """Marks a take's faults on its score. Of a list of takes, the oldest comes first."""
    sources = [takes] if isinstance(takes, str | os.PathLike | np.ndarray | Transcription) else takes
    files, written, models = [file_of(take, sample_rate) for take in sources], file_of(score), models_in(model)
    paths = [file.path for file in files]
    found = watch(lambda watcher: _core.review(paths, written.path, models, threads, watcher), progress)
    for index, file in enumerate(files):
        if not file.is_named:
            found.name_take(index, f"take {index + 1}")
    return Review(found, [path for file in [*files, written] for path in file.inputs])


class Follower:
    """Follows one take as it is played. Each call returns the places that have been reached since the call before."""

    def __init__(self, score: PathLike | Transcription, *, model: PathLike | None = None) -> None:
        file, models = file_of(score), models_in(model)
        self._core = watch(lambda _: _core.Follower(file.path, models))
        self._turn = threading.Lock()

    def hear(self, samples: ArrayLike) -> list[Place]:
        """The next block of mono sound, at 16,000 samples a second. Its scale does not matter, if it stays the same."""
        sound = np.asarray(samples)
        if sound.dtype.kind not in "if" or sound.shape[1:] not in ((), (1,)):
            raise _core.Error("the samples must be signed real numbers, of one channel")
        return self._places(lambda: self._core.hear(np.ascontiguousarray(sound, np.float32).ravel()))

    def strike(self, time: float, pitch: int) -> list[Place]:
        """A key goes down."""
        return self._places(lambda: self._core.strike(time, pitch))

    def wait_until(self, time: float) -> list[Place]:
        """No key has gone down up to this time. Beats on which nothing is struck pass by the player's tempo."""
        return self._places(lambda: self._core.wait_until(time))

    def _places(self, call: Callable[[], "list[_core.Place]"]) -> list[Place]:
        with self._turn:
            return [Place(place.time, place.bar, place.beat, place.jumped) for place in call()]


def follow(
    take: Source,
    score: PathLike | Transcription,
    sample_rate: int | None = None,
    *,
    model: PathLike | None = None,
    progress: Callable[[float], object] | None = None,
) -> list[Place]:
    """What a `Follower` says of a whole take, which it is given as if it were being played."""
    file, follower = file_of(take, sample_rate), Follower(score, model=model)
    return follower._places(lambda: watch(lambda watcher: follower._core.replay(file.path, watcher), progress))
