"""Sampled instruments under their General MIDI programs. models/players.md credits each source."""

import base64
import re
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from pathlib import Path

import _examples as core
import numpy as np
import soundfile
from scipy.signal import resample_poly

from ...players.material import DRUMS
from .. import instruments
from ..instruments import NOTE, SOUND_FONTS, Recorded, Source, loose, sound_font

FLUID, MUSESCORE, TIM = SOUND_FONTS
RANGES = (
    dict.fromkeys([*range(96), *range(104, 112)], (38, 92))
    | dict.fromkeys(range(24, 32), (40, 84))
    | dict.fromkeys(range(32, 40), (26, 58))
    | {67: (37, 70), 69: (52, 82), 72: (74, 102), 59: (54, 82)}
    | instruments.STRUCK_PROGRAMS
    | instruments.SUSTAINED_PROGRAMS
)
SOLOISTS = (40, 41, 42, 43, 56, 57, 58, 60, 64, 65, 66, 67, 68, 70, 71, 73)  # whose samples lie closer together
NOT_PLAYED = (10, 14, 47, 55, 76, 86, 92, 93, 95, 108, 109)  # their pitch is unclear, or another program will do
KITS = (0, 8, 16, 24, 25, 32, 40)
NAMED = {
    "salamander": 0,
    "splendid": 0,
    "kawai-upright": 0,
    "bacon-upright": 3,
    "nylon-guitar": 24,
    "guitar": 24,
    "banjo": 105,
    "solo-cello": 42,
    "cello": 42,
    "double bass": 43,
    "french horn": 60,
    "sop-saxophone": 64,
    "alt-saxophone": 65,
    "saxophone": 65,
    "ten-saxophone": 66,
    "bar-saxophone": 67,
    "oboe": 68,
    "cor anglais": 69,
    "bassoon": 70,
    "clarinet": 71,
    "bass clarinet": 71,
    "flute": 73,
}
TONEJS = {
    "harmonium": 20,
    "guitar-acoustic": 25,
    "guitar-electric": 27,
    "bass-electric": 33,
    "violin": 40,
    "cello": 42,
    "contrabass": 43,
    "trumpet": 56,
    "trombone": 57,
    "tuba": 58,
    "french-horn": 60,
    "saxophone": 65,
    "bassoon": 70,
    "clarinet": 71,
    "flute": 73,
}
ZONE_SECONDS = 3


def _web_audio_font(path: Path) -> Iterator[Recorded]:
    """Each zone is an MP3 in base 64, with its loop, and its pitch in cents."""
    for zone in path.read_text().split("midi:")[1:]:
        field = {name: int(value) for name, value in re.findall(r",(\w+):(-?\d+)\s", zone)}
        if not (file := re.search(r"file:'([^']+)'", zone)):
            continue
        audio, rate = soundfile.read(BytesIO(base64.b64decode(file[1])), dtype="float32")
        start, end = (round(field[name] * rate / field["sampleRate"]) for name in ("loopStart", "loopEnd"))
        if 1 < start < end <= len(audio):
            audio = np.concatenate([audio[:end], np.resize(audio[start:end], ZONE_SECONDS * rate)])
        pitch = (field["originalPitch"] - field["fineTune"]) / 100 - field["coarseTune"]
        stretch = core.sample_rate / rate * 2 ** ((pitch - round(pitch)) / 12)
        yield resample_poly(audio, round(stretch * 400), 400).astype(np.float32), round(pitch), 0.6


def _rightly_named(source: Source) -> Iterator[Recorded]:
    """Some trombone and trumpet notes are named an octave out: those lack the odd partials of their name."""
    for audio, pitch, dynamic in source():
        spectrum = np.abs(np.fft.rfft(audio, core.sample_rate))
        hertz = 440 * 2 ** ((pitch - 69) / 12)
        odd, even, between = (
            sum(spectrum[round(hertz * n * 0.98) : round(hertz * n * 1.02)].max() for n in partials)
            for partials in ((1, 3, 5), (2, 4, 6), (1.5, 2.5, 3.5))
        )
        if odd > 0.3 * even and between < 0.1 * odd:
            yield audio, pitch, dynamic


def banks(root: Path) -> dict[str, Source]:
    """By a name that begins with the program."""
    known = {name: source for group in instruments.sources(root).values() for name, source in group.items()}
    found = {f"{program}-{name}": known[name] for name, program in NAMED.items()}
    found["57-trombone"] = partial(_rightly_named, instruments.philharmonia(root, ["trombone"], "15")["trombone"])
    for name, program in TONEJS.items():
        found[f"{program}-tonejs-{name}"] = loose(root / "tonejs-instruments" / name, NOTE + r"\.mp3")
    found["56-tonejs-trumpet"] = partial(_rightly_named, found["56-tonejs-trumpet"])
    for program, (low, high) in RANGES.items():
        if program in NOT_PLAYED:
            continue
        pitches = range(low, high + 1, 3 if program in SOLOISTS else 7)
        for font in SOUND_FONTS:
            if font != MUSESCORE or program in (40, 41, 48, 56):
                found[f"{program}-{font.stem}"] = partial(sound_font, font, program, pitches)
    for path in sorted(root.glob("webaudiofontdata/sound/???0_GeneralUserGS_sf2_file.js")):
        found[f"{int(path.name[:3])}-GeneralUser"] = partial(_web_audio_font, path)
    for font, kit in [*((FLUID, kit) for kit in KITS), *((TIM, kit) for kit in KITS[::2])]:
        found[f"{DRUMS}-{font.stem}-{kit}"] = partial(sound_font, font, kit, range(35, 83), 1, 9)
    return found | {f"{DRUMS}-{name}": known[name] for name in known if "LV2" in name}
