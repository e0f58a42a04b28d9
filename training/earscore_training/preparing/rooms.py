"""Impulse responses, cut to begin just before the direct sound, so that convolution leaves onsets where they are."""

from pathlib import Path

import numpy as np
from scipy.signal import butter, convolve, firwin, resample_poly, sosfilt

from .ffmpeg import Sound, read_sound, write_sound
from .sources import Row, SourceError, Sources

RATE = 44_100
RUMBLE, RUMBLE_ORDER = 25, 4  # Hz
LOW_PASS_TAPS = 255
FADE = RATE // 20
PEAK = 0.98


def _response(row: Row, source: Path) -> Sound:
    """Of an ambisonic recording, only the first channel, which hears all round."""
    sound, rate = read_sound(source)
    sound = resample_poly(sound if sound.shape[1] <= 2 else sound[:, :1], RATE, rate)
    sound = sosfilt(butter(RUMBLE_ORDER, RUMBLE, "highpass", fs=RATE, output="sos"), sound, axis=0)
    if cutoff := int(row["low_pass_hz"]):
        sound = convolve(sound, firwin(LOW_PASS_TAPS, cutoff, fs=RATE)[:, None], "same")
    sound = sound[int(row["first_sample"]) :][: int(row["samples"])]
    if len(sound) < int(row["samples"]):
        raise SourceError(f"{source} is shorter than its manifest says")
    sound[-FADE:] *= np.linspace(1, 0, FADE)[:, None]
    return sound * (PEAK / np.abs(sound).max())


def prepare(sources: Sources, out: Path) -> None:
    for row in sources.rows("rooms"):
        write_sound(out / f"{row['name']}.flac", _response(row, sources.file(row)), RATE, "-sample_fmt", "s32")
