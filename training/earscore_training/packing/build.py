"""Writes a pack. What is there already is kept, so the work resumes."""

import shutil
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import _examples as core
import _sources
import numpy as np

from ..pack import Clip, Piece, save_clips, save_pieces
from . import instruments
from .music import pack_music
from .pieces import read_midi, unlabelled
from .recordings import split_recordings

AMBIENCE = ("birds", "city", "coffee-shop", "fireplace", "rain", "train", "waves", "wind")
SECONDS_KEPT = {"pianos": instruments.LONGEST, "struck": 3, "guitars": 4, "sustained": 2.5, "drums": 2}


def _pack_instrument(data: Path, pack: Path, group: str, name: str) -> None:
    if (path := pack / group / f"{name}.ogg").with_suffix(".json").exists():
        return
    length = round(SECONDS_KEPT[group] * core.sample_rate)
    notes = instruments.sources(data / "src")[group][name]()
    clips = [
        Clip(audio[:length], pitch, dynamic)
        for audio, pitch, dynamic in notes
        if np.abs(audio[:length]).max(initial=0) > 1e-4
    ]
    if not clips:
        raise FileNotFoundError(f"no samples of {name} under {data / 'src'}: see docs/training.md")
    save_clips(path, clips, core.sample_rate, 0.55 if group == "pianos" else 0.7)


def _recordings(shared: Path) -> Iterator[tuple[Path, Piece, bool]]:
    for audio, is_for_validation in split_recordings(shared / "recordings"):
        if (midi := audio.with_suffix(".mid")).exists():
            piece = read_midi(midi)
        else:
            piece = unlabelled(np.loadtxt(audio.with_suffix(".notes.tsv"), skiprows=1, usecols=range(4)))
        yield audio, piece, is_for_validation


def pack_sound(source: Path, folder: Path, compression: float, seconds: int = 3600) -> None:
    if not (path := folder / f"{source.stem}.ogg").with_suffix(".json").exists():
        audio = _sources.read_audio(source, core.hearing_rate)[: seconds * core.hearing_rate]
        save_clips(path, [Clip(audio)], core.hearing_rate, compression)


def pack_kissfft(pack: Path) -> None:
    """For building the examples on a machine without the project's libraries."""
    shutil.copytree("/usr/include/kissfft", pack / "kissfft", dirs_exist_ok=True)
    shutil.copy(min(Path("/usr/lib").glob("*/libkissfft-float.so.*")), pack / "kissfft")


def build_pack(shared: Path, data: Path, pack: Path) -> None:
    with ProcessPoolExecutor() as pool:
        jobs = [pool.submit(pack_music, shared, data, pack)]
        for group, members in instruments.sources(data / "src").items():
            jobs += [pool.submit(_pack_instrument, data, pack, group, name) for name in members]
        for room in (shared / "rooms").glob("*.flac"):
            jobs.append(pool.submit(pack_sound, room, pack / ("resonance" if "piano" in room.stem else "rooms"), 0))
        for name in AMBIENCE:
            scene = data / f"src/blanket/data/resources/sounds/{name}.ogg"
            jobs.append(pool.submit(pack_sound, scene, pack / "ambience", 0.8, 40))
        for audio, piece, is_for_validation in _recordings(shared):
            folder = pack / ("recordings-validation" if is_for_validation else "recordings")
            save_pieces(folder / f"{audio.stem}.npz", [piece])
            jobs.append(pool.submit(pack_sound, audio, folder, 0.45))
        for job in jobs:
            job.result()
    pack_kissfft(pack)
