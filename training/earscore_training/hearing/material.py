"""Fills the studio with instruments, music, rooms and noise, and reads the real training recordings."""

from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import _earscore as core
import numpy as np

from ..score_corpus import CorpusScore, load_scores
from ..tables import read_table
from . import instruments

AMBIENCE = ("birds", "city", "coffee-shop", "fireplace", "rain", "train", "waves", "wind")
NO_PEDAL = np.zeros((0, 2))


@dataclass
class Recording:
    name: str
    piece: str
    audio: instruments.Audio
    performance: core.Performance


def _single_lines(score: CorpusScore, staves: set[int]) -> list[core.Performance]:
    """The top line of each staff, at an even tempo."""
    quarter, lines = 60 / (score.bars[0].tempo or 90), []
    for staff in sorted(staves):
        notes = [note for note in score.notes if note.staff == staff and note.value > 0]
        tops = [max(chord, key=lambda note: note.pitch) for _, chord in groupby(notes, lambda note: note.onset)]
        ends = [min(note.onset + note.value, after.onset) for note, after in zip(tops, tops[1:], strict=False)]
        rows = [(note.onset * quarter, end * quarter, note.pitch, 80) for note, end in zip(tops, ends, strict=False)]
        if len(rows) > 16:
            lines.append(core.Performance(np.array(rows), NO_PEDAL))
    return lines


def _keyboard_music(shared: Path, data: Path) -> list[core.Performance]:
    asap = [
        data / "asap" / row["performance"] for row in read_table(shared / "asap/splits.tsv") if row["split"] == "train"
    ]
    songs = [row["song"] for row in read_table(shared / "pop909/splits.tsv") if row["split"] == "train"]
    return [
        core.read_midi(path.read_bytes())
        for path in asap + [data / "POP909" / song / f"{song}.mid" for song in songs[:150]]
    ]


def build_studio(shared: Path, data: Path) -> core.Studio:
    root, studio = data / "src", core.Studio()
    studio.pianos = instruments.load_instruments(data, instruments.piano_sources(root), core.Kind.piano)
    studio.struck = instruments.load_instruments(data, instruments.struck_sources(root), core.Kind.struck)
    studio.sustained = instruments.load_instruments(data, instruments.sustained_sources(root), core.Kind.sustained)
    studio.drums = instruments.load_instruments(data, instruments.drum_sources(), core.Kind.struck)
    studio.keyboard_music = _keyboard_music(shared, data)
    scores = load_scores(data, ("chorales", "lieder"))
    ensembles = [_single_lines(score, {note.staff for note in score.notes}) for score in scores]
    studio.ensemble_music = [lines for lines in ensembles if lines]
    for path in sorted((shared / "rooms").glob("*.flac")):
        keep = studio.set_string_resonance if path.stem == "piano-pedal-down" else studio.add_room
        keep(core.read_audio(path, core.hearing_rate))
    for name in AMBIENCE:
        studio.add_ambience(core.read_audio(root / f"blanket/data/resources/sounds/{name}.ogg", core.hearing_rate))
    return studio


def training_recordings(shared: Path) -> list[Recording]:
    """Those of the train split whose pedal is known."""
    folder, recordings = shared / "recordings", []
    for row in read_table(folder / "index.tsv"):
        name, midi = row["name"], folder / f"{row['name']}.mid"
        if row["split"] != "train" or (name.startswith("maps") and not midi.exists()):
            continue
        if midi.exists():
            performance = core.read_midi(midi.read_bytes())
        else:
            notes = np.loadtxt(folder / f"{name}.notes.tsv", skiprows=1, usecols=range(4))
            performance = core.Performance(notes, NO_PEDAL)
        audio = core.read_audio(folder / f"{name}.opus", core.hearing_rate)
        recordings.append(Recording(name, row["piece"], audio, performance))
    return recordings
