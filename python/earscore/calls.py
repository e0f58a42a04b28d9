"""Transcribing, aligning, evaluating and explaining one piece."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Literal, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _core
from .options import Options, PathLike, models_in, settings_of
from .results import Alignment, Explanation, Transcription
from .waiting import watch

Source = PathLike | NDArray[Any] | Transcription
MOST_CHANNELS = 64


def _as_samples(sound: NDArray[Any]) -> NDArray[np.float32]:
    """Frames by channels. The shorter axis is the channels', and the scale does not matter."""
    if sound.dtype.kind not in "iuf" or sound.ndim not in (1, 2) or sound.size == 0:
        raise _core.Error("the samples must be real numbers, in one or two dimensions")
    frames = sound[:, None] if sound.ndim == 1 else sound.T if sound.shape[0] < sound.shape[1] else sound
    if frames.shape[1] > MOST_CHANNELS:
        raise _core.Error(f"an array of shape {sound.shape} does not look like sound")
    if sound.dtype.kind == "f":
        return np.ascontiguousarray(frames, np.float32)
    # The type does not tell the depth: a list of 16-bit samples becomes 64-bit integers.
    bits = max(abs(int(frames.min())), int(frames.max()), 1).bit_length()
    if sound.dtype.kind == "u":
        return np.ascontiguousarray((frames - frames.mean()) / 2.0**bits, np.float32)
    return np.ascontiguousarray(frames / 2.0 ** max(bits, 15), np.float32)


class _File:
    """A source as a file, for as long as this lives."""

    def __init__(self, source: Source, sample_rate: int | None = None) -> None:
        self.is_named = isinstance(source, str | os.PathLike)
        if isinstance(source, str | os.PathLike):
            self.path = Path(source)
            return
        self._scratch = _core.ScratchFile()
        self.path = self._scratch.path
        if isinstance(source, Transcription):
            self._scratch.append(source.to_bytes("json"))
        elif not sample_rate or not 1000 <= sample_rate <= 1_000_000:
            raise _core.Error("an array of samples needs its sample_rate, such as 44100")
        else:
            self._scratch.append_sound(_as_samples(np.asarray(source)), int(sample_rate))

    @property
    def inputs(self) -> list[Path]:
        return [self.path.absolute()] if self.is_named else []


def transcribe(source: Source, sample_rate: int | None = None, **options: Unpack[Options]) -> Transcription:
    """From a file; from an array of samples; or from an earlier result, to write it again under other hints."""
    file, models = _File(source, sample_rate), models_in(options.get("model"))
    if not file.is_named:
        options.setdefault("title", source.data["title"] if isinstance(source, Transcription) else "")
    settings = settings_of(options)
    try:
        result = watch(lambda watcher: _core.transcribe(file.path, models, settings, watcher), options.get("progress"))
    except _core.Error as error:
        raise _core.Error(f"{file.path}: {error}" if file.is_named else error) from None
    return Transcription(result, source._inputs if isinstance(source, Transcription) else file.inputs, settings)


def align(
    recording: Source,
    score: PathLike,
    sample_rate: int | None = None,
    *,
    cost: Literal["network", "synthesis"] = "network",
    model: PathLike | None = None,
    threads: int = 0,
    progress: Callable[[float], object] | None = None,
) -> Alignment:
    """Finds when each note of a MusicXML or MIDI score is played."""
    if cost not in ("network", "synthesis"):
        raise _core.Error('the cost must be "network" or "synthesis"')
    file, models = _File(recording, sample_rate), models_in(model)
    found = watch(
        lambda watcher: _core.align(file.path, Path(score), models, cost != "network", threads, watcher), progress
    )
    alignment = Alignment(found, [*file.inputs, Path(score).absolute()])
    vars(alignment)["_recording"] = file  # a check track reads it again
    return alignment


def evaluate(estimate: PathLike | Transcription, reference: PathLike | Transcription) -> dict[str, float]:
    """Every figure of docs/evaluation.md that the two allow, from 0 to 1."""
    files = _File(estimate), _File(reference)
    return dict(watch(lambda _: _core.evaluate(files[0].path, files[1].path)))


def explain(
    analysis: Literal["robustness", "influence", "omission"],
    source: PathLike | Transcription | Sequence[PathLike | Transcription],
    *,
    note: int | None = None,
    joint: bool = False,
    of: str = "",
    only: Iterable[str] = (),
    draws: int = 0,
    seed: int = 0,
    **options: Unpack[Options],
) -> Explanation:
    """As `earscore explain`, in docs/explaining.md. Robustness may take a list of pieces."""
    key = str(options.pop("key", "")) if analysis == "omission" else ""
    sources = [source] if isinstance(source, str | os.PathLike | Transcription) else source
    pieces, models = [transcribe(one, **options) for one in sources], models_in(options.get("model"))
    names = [only] if isinstance(only, str) else list(only)
    asked = _core.ExplainOptions(seed, draws, names, note, joint, key, of, settings_of(options))
    cores = [piece._core for piece in pieces]
    found = watch(lambda watcher: _core.explain(analysis, cores, models, asked, watcher), options.get("progress"))
    return Explanation(found, [path for piece in pieces for path in piece._inputs])


def explain_bar(source: PathLike | Transcription, bar: int, **options: Unpack[Options]) -> str:
    """Why a bar has its key, metre and hands, in plain words."""
    piece, models = transcribe(source, **options), models_in(options.get("model"))
    return watch(lambda _: _core.explain_bar(piece._core, bar, models))
