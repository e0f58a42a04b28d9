"""Writes a players pack. What is there already is kept, so the work resumes."""

from pathlib import Path

import _examples as core
import numpy as np

from ...pack import Clip, save_opus
from ...players.material import DRUMS, save_arrangements, save_take
from ..build import pack_kissfft, pack_sound
from ..instruments import Source
from .bands import mma_bands, piano_pieces, rwc_bands
from .banks import banks
from .takes import takes

MOST_SAMPLES = 48  # of one instrument
SAMPLE_SECONDS, PIANO_SECONDS, DRUM_SECONDS = 1.4, 3.0, 0.5
SAMPLE_KILOBITS, VOICE_KILOBITS = 20, 13


def _pack_bank(path: Path, source: Source) -> None:
    program = int(path.name.split("-")[0])
    seconds = {0: PIANO_SECONDS, DRUMS: DRUM_SECONDS}.get(program, SAMPLE_SECONDS)
    clips = []
    for audio, pitch, dynamic in source():
        narrow = audio[:: core.sample_rate // core.hearing_rate]
        if (peak := np.abs(narrow).max(initial=0)) > 1e-4:
            start = max(0, int(np.argmax(np.abs(narrow) > 0.05 * peak)) - core.hearing_rate // 50)
            clips.append(Clip(narrow[start : start + round(seconds * core.hearing_rate)], pitch, dynamic))
    clips = sorted((clip for clip in clips if len(clip.audio) > core.hearing_rate // 10), key=lambda clip: clip.pitch)
    if clips:
        kept = np.unique(np.linspace(0, len(clips) - 1, MOST_SAMPLES).round().astype(int))
        save_opus(path, [clips[index] for index in kept], SAMPLE_KILOBITS)


def build_players_pack(shared: Path, data: Path, pack: Path) -> None:
    for name, is_for_validation, read in takes(shared, data / "src"):
        path = pack / ("takes-validation" if is_for_validation else "takes") / f"{name}.ogg"
        if not path.with_suffix(".npz").exists():
            save_take(path, read(), VOICE_KILOBITS if name.startswith(("mir1k", "ssvd", "speech")) else SAMPLE_KILOBITS)
    for name, source in banks(data / "src").items():
        if not (path := pack / "banks" / f"{name}.ogg").with_suffix(".json").exists():
            _pack_bank(path, source)
    collections = {"rwc": rwc_bands(shared, data), "mma": mma_bands(), "piano": piano_pieces(shared, data)}
    for name, arrangements in collections.items():
        if not (path := pack / "arrangements" / f"{name}.npz.xz").exists():
            save_arrangements(path, [piece for piece in arrangements if len(piece.notes)])
    for room in (shared / "rooms").glob("*.flac"):
        if "piano" not in room.stem:
            pack_sound(room, pack / "rooms", 0)
    pack_kissfft(pack)
