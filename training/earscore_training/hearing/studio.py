"""Fills the studio with a pack's instruments, music, rooms and noise."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import _examples as core
import numpy as np

from ..pack import HAND, NO_PEDAL, Audio, load_clips, load_pieces
from ..rhythm.pianist import load_pianist_model

# For each group: its kind, and how many instruments are invented beside the recorded ones.
GROUPS = {
    "pianos": (core.Kind.piano, 0),
    "invented_pianos": (core.Kind.piano, 20),
    "struck": (core.Kind.struck, 4),
    "guitars": (core.Kind.struck, 8),
    "sustained": (core.Kind.sustained, 36),
    "drums": (core.Kind.struck, 0),
}


@dataclass
class Recording:
    name: str
    audio: Audio
    performance: core.Performance


def load_instrument(kind: core.Kind, path: Path) -> core.Instrument:
    instrument = core.Instrument(kind)
    for clip in load_clips(path):
        instrument.add(clip.audio, clip.pitch, clip.dynamic)
    return instrument


def _keyboard_music(pack: Path) -> list[core.Performance]:
    played = load_pieces(pack / "music/asap-train.npz") + load_pieces(pack / "music/pop-train.npz")[:120]
    scores = [score for name in ("french", "hymns", "joplin") for score in load_pieces(pack / f"music/{name}.npz")[:50]]
    model = load_pianist_model(pack)
    simulated = [core.play(score.labelled(), model, seed).performance() for seed, score in enumerate(scores)]
    return [piece.performance() for piece in played] + simulated


def build_studio(pack: Path) -> core.Studio:
    studio = core.Studio()
    with ThreadPoolExecutor() as pool:
        for group, (kind, invented) in GROUPS.items():
            recorded = pool.map(partial(load_instrument, kind), sorted((pack / group).glob("*.ogg")))
            built = pool.map(partial(core.invent_instrument, kind), range(len(group), len(group) + invented))
            setattr(studio, group, [*recorded, *built])
    studio.keyboard_music = _keyboard_music(pack)
    studio.ensemble_music = [
        [core.Performance(notes[notes[:, HAND] == line], NO_PEDAL) for line in np.unique(notes[:, HAND])]
        for notes in (piece.notes for piece in load_pieces(pack / "music/ensembles.npz"))
    ]
    keepers = {"rooms": studio.add_room, "resonance": studio.set_string_resonance, "ambience": studio.add_ambience}
    for folder, keep in keepers.items():
        for path in sorted((pack / folder).glob("*.ogg")):
            keep(load_clips(path)[0].audio)
    return studio


def load_recordings(folder: Path) -> list[Recording]:
    return [
        Recording(path.stem, load_clips(path)[0].audio, load_pieces(path.with_suffix(".npz"))[0].performance())
        for path in sorted(folder.glob("*.ogg"))
    ]
