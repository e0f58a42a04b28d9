"""The sampled instruments that training audio is played on. models/hearing.md credits each source."""

import json
import re
import struct
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import _examples as core
import _sources
import numpy as np

from ..pack import Audio, at_sample_rate
from .spelling import pitch_named

Recorded = tuple[Audio, int, float]  # the sound, its pitch, and its dynamic from 0 to 1
Source = Callable[[], Iterator[Recorded]]

NOTE = r"(?P<note>[A-Ga-g][#sb]?-?\d)"
HERTZ = r"(\d+_)?(?P<hertz>\d+\.\d+)\.wav"
VSCO = "forbidden-music/public/audio/chromatic"
DISCORD = "Discord-SFZ-GM-Bank/Discord GM/Melodic"
LONGEST = 6  # seconds kept of a sample
SOUND_FONTS = [
    Path("/usr/share/sounds/sf2", name) for name in ("FluidR3_GM.sf2", "MuseScore_General_Full.sf2", "TimGM6mb.sf2")
]

# General MIDI programs, counted from 0, with the range that each is played in.
STRUCK_PROGRAMS = {
    2: (28, 100),
    4: (28, 96),
    5: (28, 96),
    6: (29, 89),
    11: (53, 89),
    12: (45, 96),
    32: (28, 60),
    33: (28, 64),
    45: (36, 88),
    46: (26, 100),
}
SUSTAINED_PROGRAMS = {
    20: (36, 88),
    21: (45, 88),
    22: (58, 91),
    40: (55, 98),
    41: (48, 86),
    42: (36, 79),
    43: (28, 60),
    48: (31, 93),
    52: (41, 81),
    53: (41, 81),
    56: (54, 86),
    57: (38, 72),
    58: (28, 60),
    60: (38, 77),
    64: (56, 87),
    65: (49, 81),
    66: (44, 76),
    68: (58, 91),
    70: (34, 72),
    71: (50, 91),
    73: (60, 96),
    74: (60, 93),
    110: (55, 91),
}
PHILHARMONIA_DYNAMICS = {
    "pianissimo": 0.3,
    "piano": 0.45,
    "mezzo-piano": 0.55,
    "mezzo-forte": 0.65,
    "forte": 0.8,
    "fortissimo": 0.95,
}


def _decode(path: Path) -> Audio:
    """At the sampler's rate, with nothing above what the hearing rate holds."""
    return at_sample_rate(_sources.read_audio(path, core.hearing_rate))


def _loose_files(folder: Path, pattern: str, dynamic: Callable[[str], float], shift: int = 0) -> Iterator[Recorded]:
    """Files whose names give a `note`, a `key` or a frequency in `hertz`, and perhaps a `layer`."""
    for path in sorted(folder.iterdir()):
        if (match := re.fullmatch(pattern, path.name)) and path.stat().st_size:
            fields = match.groupdict()
            if "hertz" in fields:
                pitch = round(69 + 12 * np.log2(float(fields["hertz"]) / 440))
            else:
                pitch = (int(fields["key"]) if "key" in fields else pitch_named(fields["note"])) + shift
            yield _decode(path), pitch, dynamic(fields.get("layer", ""))


def loose(folder: Path, pattern: str, dynamic: Callable[[str], float] = lambda _: 0.6, shift: int = 0) -> Source:
    return partial(_loose_files, folder, pattern, dynamic, shift)


def _marked(layer: str) -> float:
    return 0.8 if layer == "f" else 0.4


def _notes_end_to_end(folder: Path) -> Iterator[Recorded]:
    for name, notes in json.loads((folder / "index.json").read_text()).items():
        audio, start = _decode(folder / f"{name}.ogg"), 0
        for pitch, frames in notes:
            yield audio[start * core.sample_rate // 44100 : (start + frames) * core.sample_rate // 44100], pitch, 0.6
            start += frames


def sound_font(font: Path, program: int, pitches: range, held: int = 2, channel: int = 0) -> Iterator[Recorded]:
    """Records a preset note by note, each `held` seconds long, with FluidSynth."""
    strikes = [(pitch, (50, 105)[index % 2]) for index, pitch in enumerate(pitches)]
    track = bytes([0, 0xC0 + channel, program])
    for pitch, velocity in strikes:  # two ticks a second; each note is cut off, so that it cannot ring into the next
        track += bytes([1, 0x90 + channel, pitch, velocity, 2 * held, 0xB0 + channel, 120, 0])
    track += b"\x01\xff\x2f\x00"
    with tempfile.TemporaryDirectory() as folder:
        midi, wave = Path(folder, "notes.mid"), Path(folder, "notes.wav")
        midi.write_bytes(struct.pack(">4sIHHH4sI", b"MThd", 6, 0, 1, 1, b"MTrk", len(track)) + track)
        options = ["-niq", "-R0", "-C0", "-g1", "-r32000", "-Ofloat", "-o", "synth.dynamic-sample-loading=1"]
        subprocess.run(["fluidsynth", *options, "-F", wave, font, midi], check=True, capture_output=True)
        audio = _decode(wave)
    for index, (pitch, velocity) in enumerate(strikes):
        start = round((index * (held + 0.5) + 0.45) * core.sample_rate)
        yield audio[start : start + held * core.sample_rate], pitch, velocity / 127


def piano_sources(root: Path) -> dict[str, Source]:
    headroom = "BengtNilsson.HeadroomPiano/Samples", r"HEADROOM PIANO LEVEL(?P<layer>\d) %s (?P<key>\d+)\.flac"
    splendid = {"PP": 0.25, "MP": 0.5, "MF": 0.7, "FF": 0.9}
    return {
        "salamander": loose(root / "salamander/audio", NOTE + r"v(?P<layer>\d+)\.ogg", lambda layer: int(layer) / 16),
        "headroom-close": loose(root / headroom[0], headroom[1] % "CLOSE", lambda layer: int(layer) / 5.5),
        "headroom-decca": loose(root / headroom[0], headroom[1] % "DECCA", lambda layer: int(layer) / 5.5),
        "splendid": loose(
            root / "SplendidGrandPiano/Samples",
            rf"(?P<layer>\w\w) {NOTE}\.flac",
            lambda layer: splendid[layer.upper()],
            12,
        ),
        "iowa": loose(
            root / "forbidden-music/public/extras-84Z5I4/uni-iowa-piano",
            r"(?P<layer>\d+)_(?P<hertz>[\d.]+)\.wav",
            lambda layer: int(layer) / 140,
        ),
        "ydp": partial(_notes_end_to_end, root / "fantasia/src/piano/sounds"),
        "kawai-upright": loose(
            root / "upright-piano-KW/samples",
            NOTE + r"v(?P<layer>[LH])\.flac",
            lambda layer: 0.4 if layer == "L" else 0.8,
        ),
        "bacon-upright": loose(root / "old-piano-FB/samples", NOTE + r"\.flac"),
        "musyng-kite": loose(root / "piano-tutor/public/soundfonts/MusyngKite/notes", NOTE + r"\.mp3"),
        "yamaha-upright": loose(root / DISCORD / "002-Bright Acoustic Piano", rf"\w+_Sus_{NOTE}_.*\.wav", shift=12),
        "fluid-piano": partial(sound_font, SOUND_FONTS[0], 0, range(21, 109, 2), LONGEST),
    }


def philharmonia(root: Path, names: list[str], lengths: str) -> dict[str, Source]:
    pattern = rf"[\w-]+_{NOTE}_({lengths})_(?P<layer>{'|'.join(PHILHARMONIA_DYNAMICS)})_(arco-)?normal\.mp3"
    folder = root / "philharmonia-samples/audio"
    return {name: partial(_loose_files, folder / name, pattern, PHILHARMONIA_DYNAMICS.__getitem__) for name in names}


def _general_midi(programs: dict[int, tuple[int, int]]) -> dict[str, Source]:
    return {
        f"{font.stem}-{program}": partial(sound_font, font, program, range(low, high + 1, 3))
        for program, (low, high) in programs.items()
        for font in SOUND_FONTS
        if font != SOUND_FONTS[1] or program in (40, 48, 56)  # MuseScore General is otherwise FluidR3
    }


def struck_sources(root: Path) -> dict[str, Source]:
    pianos, layers = "GregSullivan.E-Pianos", {"PP": 0.25, "MP": 0.5, "F": 0.75, "FF": 0.95, "P": 0.4}
    return {
        "cp80": loose(root / pianos / "CP80/Samples", r"(?P<key>\d+)-.*-(?P<layer>MP|FF)\.flac", layers.__getitem__),
        "pianet": loose(
            root / pianos / "Pianet T/Samples", r"(?P<key>\d+)_.*_(?P<layer>P|FF)\.flac", layers.__getitem__
        ),
        **{name: loose(root / VSCO / name, HERTZ) for name in ("harpsichord", "celtic_harp", "vibraphone")},
        **philharmonia(root, ["mandolin", "banjo"], "very-long"),
        **_general_midi(STRUCK_PROGRAMS),
    }


def guitar_sources(root: Path) -> dict[str, Source]:
    return {
        "nylon-guitar": loose(root / "spanish-classical-guitar/samples", NOTE + r"\.flac"),
        "steel-guitar": loose(root / DISCORD / "026-Acoustic Guitar (steel)", r"\w+?_(?P<key>\d{3})_.*\.wav"),
        "electric-guitar": loose(root / "karoryfer.emilyguitar/notes", NOTE + r"_(?P<layer>p|f)_rr1\.wav", _marked),
        **philharmonia(root, ["guitar"], "very-long"),
        **_general_midi(dict.fromkeys(range(24, 28), (40, 84))),
    }


def sustained_sources(root: Path) -> dict[str, Source]:
    names = [
        "cello",
        "double bass",
        "flute",
        "oboe",
        "cor anglais",
        "clarinet",
        "bass clarinet",
        "bassoon",
        "saxophone",
        "french horn",
    ]  # not the trombone: many of its names seem an octave out
    saxophones = root / "MTG.SoloSax/MTG Solo Saxophones/Samples"
    return {
        "voice": loose(root / "legato_vocal_tutorial/Samples/vowel_sustain/a", rf"vowel_a_{NOTE}\.wav", shift=-12),
        "solo-cello": loose(root / "karoryfer-bigcat.cello/Samples/sus", NOTE + r"_(?P<layer>p|f)_d\.wav", _marked, 12),
        **{
            f"{name}-saxophone": loose(
                saxophones, name + r"_(?P<layer>p|f)_(?P<key>\d[13579])\.flac", _marked, lowest - 1
            )
            for name, lowest in (("sop", 56), ("alt", 49), ("ten", 44), ("bar", 36))
        },
        **{f"vsco-{name}": loose(root / VSCO / name, HERTZ) for name in ("violin_section", "bassoon", "old_trombone")},
        **philharmonia(root, names, "15"),
        **_general_midi(SUSTAINED_PROGRAMS),
    }


def drum_sources() -> dict[str, Source]:
    channels = dict.fromkeys(sorted(SOUND_FONTS[0].parent.glob("*_4_LV2.sf2")), 0) | dict.fromkeys(SOUND_FONTS, 9)
    return {
        f"{kit.stem}-drums": partial(sound_font, kit, 0, range(35, 60), 2, channel) for kit, channel in channels.items()
    }


def sources(root: Path) -> dict[str, dict[str, Source]]:
    """By the studio's name for their group."""
    return {
        "pianos": piano_sources(root),
        "struck": struck_sources(root),
        "guitars": guitar_sources(root),
        "sustained": sustained_sources(root),
        "drums": drum_sources(),
    }
