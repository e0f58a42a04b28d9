"""The library reads files, so whatever else a call is given becomes one."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core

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


class File:
    """A file of the user's; or bytes or samples, as a nameless file for as long as this lives."""

    def __init__(self, source: Path | bytes | NDArray[Any], sample_rate: int | None = None) -> None:
        self.is_named = isinstance(source, Path)
        if isinstance(source, Path):
            self.path = source
            return
        self._scratch = _core.ScratchFile()
        self.path = self._scratch.path
        if isinstance(source, bytes):
            self._scratch.append(source)
        elif not sample_rate or not 1000 <= sample_rate <= 1_000_000:
            raise _core.Error("an array of samples needs its sample_rate, such as 44100")
        else:
            self._scratch.append_sound(_as_samples(source), int(sample_rate))

    @property
    def inputs(self) -> list[Path]:
        return [self.path.absolute()] if self.is_named else []

    def __reduce__(self) -> tuple[type["File"], tuple[Path | bytes]]:
        return File, (self.path if self.is_named else self.path.read_bytes(),)
