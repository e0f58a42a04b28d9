"""Real singers and players, with their notes."""

import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path

import _examples as core
import _sources
import numpy as np
import soundfile

from ...pack import Array, Audio
from ...players.material import LEAD_VOICE, SPEECH, Take
from ..pieces import read_midi
from ..recordings import split_recordings

MIR_1K = "music-source-separation/dataset/mir-1k"
TEST_SINGERS = ("annar", "bug", "heycat")
VALIDATION_SINGERS = ("stool", "tammy")
SSVD_VALIDATION = 8  # one take in so many
LONGEST_SINGER = 420  # seconds
BACKED_SECONDS = 120  # of each singer
PIANO_SECONDS = 25
BACH10_PROGRAMS = {"violin": 40, "clarinet": 71, "saxophone": 66, "bassoon": 70}

PITCH_PERIOD = 0.02  # of MIR-1K's labels, the first of which is at this time too
NOTE_COST = 3.5  # in frames that are a semitone or more from their note
SHORTEST_NOTE = 4  # frames
PITCH_GRID = np.arange(30, 90, 0.25)
SPEAKERS = ("en-us", "en+f3", "de+m3", "fr+f2", "es+m1", "it+f4", "en-gb+m7", "pl+f1", "en-us+f5", "nl+m2")


def notes_of_contour(pitches: Array) -> Array:
    """The steps that follow a sung pitch most closely, at a cost for each."""
    notes = []
    for is_sung, run in groupby(range(len(pitches)), lambda frame: pitches[frame] > 0):
        frames = np.array(list(run))
        if not is_sung:
            continue
        total, choices = np.zeros(len(PITCH_GRID)), []
        for pitch in pitches[frames]:
            choices.append((total > total.min() + NOTE_COST, total.argmin()))
            total = np.minimum(total, total.min() + NOTE_COST) + np.minimum(np.abs(PITCH_GRID - pitch), 1) ** 1.5
        state, end = total.argmin(), len(frames)
        for index in reversed(range(len(frames))):
            changes, source = choices[index]
            if changes[state] or index == 0:
                if end - index >= SHORTEST_NOTE:
                    span = (frames[0] + np.array([index, end]) + 0.5) * PITCH_PERIOD
                    notes.append((*span, np.median(pitches[frames[index:end]])))
                state, end = source, index
    return np.reshape(sorted(notes), (-1, 3))


def _joined(clips: list[tuple[Audio, Array]]) -> tuple[Audio, Array]:
    starts = np.cumsum([0, *(len(audio) for audio, _ in clips)])[:-1] / core.hearing_rate
    notes = [notes + np.array([start, start, 0]) for (_, notes), start in zip(clips, starts, strict=True)]
    return np.concatenate([audio for audio, _ in clips]), np.concatenate(notes)


def _mir_1k_singer(folder: Path, singer: str) -> Take:
    """The clips are shuffled, so that the backing that is kept comes from all the singer's songs."""
    paths = sorted(folder.glob(f"Wavfile/{singer}_*.wav"))
    clips, backings = list[tuple[Audio, Array]](), list[Audio]()
    for index in np.random.default_rng(0).permutation(len(paths)):
        backing, voice = soundfile.read(paths[index], dtype="float32")[0].T
        clips.append((voice, notes_of_contour(np.loadtxt(folder / f"PitchLabel/{paths[index].stem}.pv"))))
        backings.append(backing)
        if sum(map(len, backings)) > LONGEST_SINGER * core.hearing_rate:
            break
    return Take(*_joined(clips), LEAD_VOICE, np.concatenate(backings)[: BACKED_SECONDS * core.hearing_rate])


def _labelled(audio: Path, labels: Path, program: int, skipped_rows: int = 0) -> Take:
    notes = np.loadtxt(labels, skiprows=skipped_rows, usecols=range(3), ndmin=2)
    return Take(_sources.read_audio(audio, core.hearing_rate), notes, program)


def _piano(path: Path) -> Take:
    notes = read_midi(path.with_suffix(".mid")).notes[:, :3]
    audio = _sources.read_audio(path, core.hearing_rate)[: PIANO_SECONDS * core.hearing_rate]
    return Take(audio, notes[notes[:, 0] < PIANO_SECONDS], 0)


def _speaker(voice: str, seed: int) -> Take:
    """eSpeak NG reads a stretch of the GPL, which every Debian system has."""
    random, words = np.random.default_rng(seed), Path("/usr/share/common-licenses/GPL-3").read_text().split()
    text = " ".join(words[400 * seed + 60 :][:70])
    with tempfile.NamedTemporaryFile(suffix=".wav") as file:
        manner = ["-s", str(random.integers(125, 185)), "-p", str(random.integers(30, 70))]
        subprocess.run(["espeak-ng", "-v", voice, *manner, "-w", file.name, text], check=True)
        return Take(_sources.read_audio(Path(file.name), core.hearing_rate), np.zeros((0, 3)), SPEECH)


def takes(shared: Path, root: Path) -> Iterator[tuple[str, bool, Callable[[], Take]]]:
    """Each with its name, and whether it is for validation."""
    singers = {path.name.split("_")[0] for path in (root / MIR_1K).glob("Wavfile/*.wav")}
    for singer in sorted(singers - set(TEST_SINGERS)):
        yield f"mir1k-{singer}", singer in VALIDATION_SINGERS, partial(_mir_1k_singer, root / MIR_1K, singer)
    for index, path in enumerate(sorted(root.glob("SSVD-v2.0/train&valid/**/*.flac"))):
        read = partial(_labelled, path, path.with_suffix(".txt"), LEAD_VOICE)
        yield f"ssvd-{path.stem}", index % SSVD_VALIDATION == 0, read
    for path, is_for_validation in split_recordings(shared / "recordings"):
        if path.stem.startswith("maps"):
            yield path.stem, is_for_validation, partial(_piano, path)
        elif program := BACH10_PROGRAMS.get(path.stem.split("_")[-1]):
            yield path.stem, is_for_validation, partial(_labelled, path, path.with_suffix(".notes.tsv"), program, 1)
    for seed, voice in enumerate(SPEAKERS):
        yield f"speech-{seed}", False, partial(_speaker, voice, seed)
