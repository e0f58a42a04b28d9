"""The options that the calls share, on their way to the library."""

import os
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any, TypedDict

from . import _core

PathLike = str | os.PathLike[str]


class Options(TypedDict, total=False):
    """As the command's, where docs/hints.md explains them. `start` and `end` are its --from and --to."""

    time_signature: str
    tempo: float
    key: str | int
    pickup: str | float
    beats: PathLike | Iterable[float] | Iterable[tuple[float, bool]]  # a file of taps; times; or with "is a downbeat"
    shortest: str | int
    tuplets: str | Iterable[int]
    split: str | int
    swing: str | bool
    instrument: str
    instruments: str | Iterable[str]  # who plays in a recording
    bars: str | int  # where the other hints hold: "12-20", 12, or "12-"
    start: str | float
    end: str | float
    sensitivity: float
    lowest: str | int
    highest: str | int
    min_length: float
    pitch_bends: bool
    title: str
    quantize: bool
    reference_pitch: float
    chord_symbols: bool
    arrangement: str  # "as-played", "lead-sheet" or "easy"
    transpose: int | str
    transpose_to: str
    composer: str
    paper: str
    staff_size: float
    bars_a_line: int
    without: str | Iterable[str]
    fingering: bool
    tablature: bool
    tuning: str | Iterable[str]
    capo: int
    part: str | int
    parts: bool  # `save` also writes each player's part
    frames: bool  # keep a recording's probabilities and spectrogram
    model: PathLike  # a folder of networks
    threads: int  # the default is one for each core
    progress: Callable[[float], object]  # told the share that is done, on the calling thread


def _as_text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.6f}".rstrip("0").rstrip(".")
    return (
        (",".join(map(str, value)) or "none")
        if isinstance(value, Iterable) and not isinstance(value, str)
        else str(value)
    )


def taps_of(beats: Any) -> list[tuple[float, bool]]:
    if isinstance(beats, str | os.PathLike):
        return _core.read_taps(Path(beats))
    pairs = (tap if isinstance(tap, Iterable) else (tap, False) for tap in beats)
    return [(float(time), bool(is_downbeat)) for time, is_downbeat in pairs]


def settings_of(options: Options) -> _core.Settings:
    """An option that is None counts as not given."""
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    taps, threads, frames = taps_of(given.pop("beats", ())), given.pop("threads", 0), given.pop("frames", False)
    names = {"start": "from", "end": "to"}
    texts = {
        names.get(name, name).replace("_", "-"): _as_text(value)
        for name, value in given.items()
        if name not in ("model", "progress")
    }
    return _core.Settings(texts, taps, threads, frames)


@lru_cache(maxsize=4)
def _load(folder: Path | None, _changed: tuple[int, ...]) -> _core.Models:
    return _core.Models(folder) if folder else _core.Models()


def models_in(folder: PathLike | None) -> _core.Models:
    """Each folder's networks are loaded once, until its files change."""
    if not folder:
        return _load(None, ())
    return _load(Path(folder).resolve(), tuple(file.stat().st_mtime_ns for file in sorted(Path(folder).glob("*.onnx"))))
