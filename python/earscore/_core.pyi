from builtins import bytes as Bytes
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Job = tuple[Path, list[Path], int, str]

version: str
command: Path

class Error(Exception): ...

class Watch:
    share: float
    remarks: list[str]
    def cancel(self) -> None: ...

class Models:
    def __init__(self, folder: Path = ...) -> None: ...

class OutputOptions: ...

class Settings:
    output: OutputOptions
    def __init__(self, options: dict[str, str], taps: list[tuple[float, bool]], threads: int, frames: bool) -> None: ...

class ScratchFile:
    path: Path
    def append(self, data: bytes) -> None: ...
    def append_sound(self, samples: NDArray[np.float32], rate: int) -> None: ...

class _Result:
    def bytes(self, format: str, *options: OutputOptions) -> Bytes: ...
    def save(self, paths: Sequence[Path], inputs: Sequence[Path], force: bool, *options: OutputOptions) -> None: ...

class Transcription(_Result):
    def edit(self, json: str, models: Models) -> Transcription: ...
    def summary(self) -> str: ...

class Alignment(_Result):
    recording: Path

class Explanation(_Result):
    summary: str

class ExplainOptions:
    def __init__(
        self,
        seed: int,
        draws: int,
        only: list[str],
        note: int | None,
        joint: bool,
        key: str,
        aspect: str,
        settings: Settings,
    ) -> None: ...

def read_taps(path: Path) -> list[tuple[float, bool]]: ...
def transcribe(path: Path, models: Models, settings: Settings, watch: Watch) -> Transcription: ...
def evaluate(estimate: Path, reference: Path) -> list[tuple[str, float]]: ...
def align(
    recording: Path, score: Path, models: Models, by_synthesis: bool, threads: int, watch: Watch
) -> Alignment: ...
def explain(
    analysis: str, pieces: list[Transcription], models: Models, options: ExplainOptions, watch: Watch
) -> Explanation: ...
def explain_bar(piece: Transcription, bar: int, models: Models) -> str: ...
def plan_jobs(inputs: list[Path], out_dir: Path | None, formats: list[str], force: bool) -> list[Job]: ...
def run_jobs(jobs: list[Job], models: Models, settings: Settings, watch: Watch) -> list[tuple[str, str]]: ...
