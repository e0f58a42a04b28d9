"""Reading and writing sound through the ffmpeg command."""

import subprocess
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .sources import SourceError

Sound = NDArray[np.float64]  # a row for each instant, and a column for each channel


def _run(subject: Path, *arguments: str | Path, given: bytes = b"") -> bytes:
    done = subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", *arguments], input=given, capture_output=True)
    if done.returncode:
        raise SourceError(f"ffmpeg failed on {subject}: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def read_sound(path: Path) -> tuple[Sound, int]:
    """With its sampling rate. Sun's AU format carries it, since that may leave its length open."""
    stream = _run(path, "-i", path.resolve(), "-map_metadata", "-1", "-c:a", "pcm_f32be", "-f", "au", "-")
    _, start, _, _, rate, channels = np.frombuffer(stream, ">u4", 6).tolist()
    return np.frombuffer(stream, ">f4", offset=start).reshape(-1, channels).astype(float), rate


def write_sound(path: Path, sound: Sound, rate: int, *codec: str) -> None:
    raw = ["-f", "f32le", "-ar", str(rate), "-ac", str(sound.shape[1]), "-i", "-"]
    exact = ["-fflags", "+bitexact", "-flags:a", "+bitexact"]
    _run(path, *raw, *codec, *exact, path.resolve(), given=sound.astype("<f4").tobytes())
