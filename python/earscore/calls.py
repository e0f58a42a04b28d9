"""Transcribing, aligning, evaluating and explaining one piece."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Literal, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _core
from .files import File
from .options import Options, PathLike, models_in, settings_of
from .results import Alignment, Explanation, Transcription
from .waiting import watch

Source = PathLike | NDArray[Any] | Transcription


def file_of(source: Source, sample_rate: int | None = None) -> File:
    if isinstance(source, str | os.PathLike):
        return File(Path(source))
    return File(source.to_bytes("json") if isinstance(source, Transcription) else np.asarray(source), sample_rate)


def transcribe(source: Source, sample_rate: int | None = None, **options: Unpack[Options]) -> Transcription:
    """From a file; from an array of samples; or from an earlier result, to write it again under other hints."""
    file, models = file_of(source, sample_rate), models_in(options.get("model"))
    if not file.is_named:
        options.setdefault("title", source.data["title"] if isinstance(source, Transcription) else "")
    settings = settings_of(options)
    try:
        result = watch(lambda watcher: _core.transcribe(file.path, models, settings, watcher), options.get("progress"))
    except _core.Error as error:
        raise _core.Error(f"{file.path}: {error}" if file.is_named else error) from None
    return Transcription(result, source._inputs if isinstance(source, Transcription) else file.inputs, settings.output)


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
    file, models = file_of(recording, sample_rate), models_in(model)
    found = watch(
        lambda watcher: _core.align(file.path, Path(score), models, cost != "network", threads, watcher), progress
    )
    return Alignment(found, file, Path(score))


def evaluate(estimate: PathLike | Transcription, reference: PathLike | Transcription) -> dict[str, float]:
    """Every figure of docs/evaluation.md that the two allow, from 0 to 1."""
    files = file_of(estimate), file_of(reference)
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
