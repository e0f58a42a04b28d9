"""Turns a performance into sound, from partials: a piano, strings, a flute and a voice, in a noisy hall."""

import functools
import wave
from pathlib import Path

import numpy as np

from .player import Performance
from .written import PROGRAMS

RATE = 16000
HIGHEST = 7000  # Hz
RELEASE = 0.15  # seconds until a released note is silent
RING = 4  # seconds until a piano's string is


def hertz_of(pitch: int) -> float:
    return 440 * 2 ** ((pitch - 69) / 12)


@functools.cache
def piano_string(pitch: int) -> np.ndarray:
    """A stiff string, struck an eighth of the way along, whose upper partials die first; and the hammer's knock."""
    times, numbers = np.arange(RING * RATE, dtype=np.float32) / RATE, np.arange(1, 19)
    hertz = hertz_of(pitch) * numbers * np.sqrt(1 + 3e-4 * 2 ** ((pitch - 60) / 10) * numbers**2)
    sound = 0.1 * np.random.RandomState(pitch).normal(size=len(times)) * np.exp(-times / 0.008)
    for number, partial in zip(numbers[hertz < HIGHEST].tolist(), hertz.tolist(), strict=False):
        strength = abs(np.sin(np.pi * number / 8.3)) / number / (1 + (partial / 1800) ** 2)
        fading = np.exp(-times * (0.7 + partial / 700)) * 0.7 + np.exp(-times * (0.5 + partial / 3000)) * 0.3
        sound += float(3 * strength) * fading * np.sin(2 * np.pi * partial * times)
    return sound * np.minimum(times / 0.003, 1) * np.minimum(RING - times, 1)


def held_tone(program: int, pitch: int, samples: int, random: np.random.RandomState) -> np.ndarray:
    """With a soft attack and a vibrato that grows. A voice also scoops up to its note, on an open vowel."""
    is_sung, numbers = program == PROGRAMS["voice"], np.arange(1, int(HIGHEST / 1.03 / hertz_of(pitch)) + 1)
    strengths = numbers ** (-2.2 if program == PROGRAMS["flute"] else -1.0)
    for formant, width in ((700, 130), (1150, 150), (2800, 250)) if is_sung else ((450, 200), (2400, 900)):
        strengths *= 1 + (3 if is_sung else 0.7) / (1 + ((numbers * hertz_of(pitch) - formant) / width) ** 2)
    phases = np.linspace(0, 1, 1024, endpoint=False)
    period = strengths @ np.sin(2 * np.pi * (np.outer(numbers, phases) + random.rand(len(numbers), 1)))
    times = np.arange(samples) / RATE
    vibrato = np.sin(2 * np.pi * random.uniform(5, 6) * times) * np.minimum(times / 0.4, 1)
    cents = random.normal(0, 6) + (40 * vibrato - 90 * np.exp(-times / 0.04) if is_sung else 14 * vibrato)
    cycles = np.cumsum(hertz_of(pitch) * 2 ** (cents / 1200)) / RATE
    return 0.5 * np.interp(cycles, phases, period / period.std(), period=1) * np.minimum(times / 0.04, 1)


def save_sound(performance: Performance, path: Path) -> None:
    random = np.random.RandomState(0)
    ends = [performance.end_of_sound(note) for note in performance.notes]
    sound = np.zeros(round((max(ends) + 1) * RATE))
    for note, end in zip(performance.notes, ends, strict=True):
        samples, program = round((end - note.onset + RELEASE) * RATE), note.written.program
        tone = held_tone(program, note.pitch, samples, random) if program else piano_string(note.pitch)[:samples]
        damping = np.exp(-np.maximum(np.arange(len(tone)) / RATE - (end - note.onset), 0) * 5 / RELEASE)
        sound[round(note.onset * RATE) :][: len(tone)] += (note.velocity / 64) ** 2 * tone * damping
    room = random.normal(0, 0.022, RATE) * np.exp(-np.arange(RATE) / RATE / 0.18)
    room[0], size = 1, 1 << (len(sound) + len(room)).bit_length()
    sound = np.fft.irfft(np.fft.rfft(sound, size) * np.fft.rfft(room, size))[: len(sound)]
    sound = 0.7 * sound / np.abs(sound).max() + random.normal(0, 0.003, len(sound))
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((32767 * sound).round().astype("<i2").tobytes())
