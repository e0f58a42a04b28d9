"""Performances whose notes have known places in a score, and the same with slips or jumps planted in them."""

import subprocess
import zipfile
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree import ElementTree

import mido
import numpy as np
from material import UNHEARD_PIANO, Material, asap_name, read_rows

ONE_IN = 40  # notes, which has a slip planted in it
SLIP_STEPS = (-2, -1, 1, 2)
SAME_STROKE = 0.15  # seconds, within which a key is not struck twice
JUMPS, STRETCH, PAUSE = 3, 10.0, 1.0  # a take with jumps has so many, between stretches and pauses of so many seconds


@dataclass(frozen=True)
class Label:
    bar: str
    beat: float
    bar_start: float  # quarters, with the repeats written out
    quarters: float  # likewise
    beat_length: float
    beats: int  # in the bar


@dataclass(frozen=True)
class Note:
    onset: float
    offset: float
    pitch: int
    velocity: int
    label: Label | None  # none for the performance's own slips, and the strokes of ornaments


@dataclass(frozen=True)
class Slip:
    kind: str
    time: float
    bar: str
    written: int | None
    played: int | None


@dataclass(frozen=True)
class Take:
    name: str
    score: Path
    notes: list[Note]
    pedal: list[tuple[float, int]]

    def between(self, start: float, end: float, shift: float = 0) -> "Take":
        notes = [note for note in self.notes if start <= note.onset < end]
        pedal = [(time + shift, value) for time, value in self.pedal if start <= time < end]
        moved = [replace(note, onset=note.onset + shift, offset=min(note.offset, end + 0.2) + shift) for note in notes]
        return replace(self, notes=moved, pedal=[*pedal, (moved[-1].offset, 0)])

    def write(self, path: Path, as_sound: bool) -> Path:
        events = [(time, [0xB0, 64, value]) for time, value in self.pedal]
        for note in self.notes:
            events += [(note.onset, [0x90, note.pitch, note.velocity]), (note.offset, [0x80, note.pitch, 0])]
        track, now = mido.MidiTrack(), 0
        for tick, data in sorted((round(1000 * time), data) for time, data in events):
            track.append(mido.Message.from_bytes(data, time=tick - now))
            now = tick
        mido.MidiFile(ticks_per_beat=500, tracks=[track]).save(path := path.with_suffix(".mid"))
        if as_sound:
            render = ["fluidsynth", "-niq", "-C0", "-r22050", "-F", str(path.with_suffix(".wav")), UNHEARD_PIANO]
            subprocess.run([*render, path], check=True, capture_output=True, stdin=subprocess.DEVNULL)
        return path.with_suffix(".wav" if as_sound else ".mid")


def measures_of(score: Path) -> list[ElementTree.Element]:
    if score.suffix != ".mxl":
        return ElementTree.parse(score).findall("part/measure")
    with zipfile.ZipFile(score) as archive:
        name = next(name for name in archive.namelist() if name.endswith("xml") and "META-INF" not in name)
        return ElementTree.fromstring(archive.read(name)).findall("part/measure")


def label_of(row: dict[str, str], bars: dict[str, str]) -> Label | None:
    """The amateurs' notes have no ids, but their scores have only whole bars, numbered from 1."""
    if not row["score_onset"] or not row["time_signature"]:
        return None
    numerator, denominator = map(int, row["time_signature"].split("/"))
    beats = numerator // 3 if numerator > 3 and numerator % 3 == 0 else numerator
    length, quarters = 4 * numerator / denominator, float(row["score_onset"])
    if "xml_id" in row:
        bar, inside = bars.get(row["xml_id"].rsplit("-", 1)[0], ""), float(row["bar_position"] or 0)
    else:
        bar, inside = str(int(quarters // length) + 1), quarters % length
    return Label(bar, 1 + inside * beats / length, round(quarters - inside, 2), quarters, length / beats, beats)


def read_take(midi: Path, score: Path) -> Take:
    bars = {note.get("id", ""): bar.get("number", "") for bar in measures_of(score) for note in bar.iter("note")}
    labels = defaultdict(list)
    for row in read_rows(midi.with_suffix(".notes.tsv")):
        labels[int(row["pitch"])].append((float(row["onset"]), label_of(row, bars)))
    notes: list[Note] = []
    held: dict[int, int] = {}
    pedal, now = [], 0.0
    for message in mido.MidiFile(midi):
        now += message.time
        if message.is_cc(64):
            pedal.append((now, message.value))
        if message.type in ("note_on", "note_off") and message.note in held:
            index = held.pop(message.note)
            notes[index] = replace(notes[index], offset=max(now, notes[index].onset + 0.01))
        if message.type == "note_on" and message.velocity:
            label = next((label for onset, label in labels[message.note] if abs(onset - now) < 0.003), None)
            held[message.note] = len(notes)
            notes.append(Note(now, now + 1, message.note, message.velocity, label))
    return Take(midi.stem, score, notes, pedal)


def asap_takes(material: Material, split: str, every: int) -> list[Take]:
    """Of every so many pieces that have a score, the first performance whose labels ASAP calls robust."""
    firsts: dict[str, str] = {}
    for row in read_rows(material.shared / "data/asap/splits.tsv"):
        name = asap_name(row["performance"])
        if row["split"] == split and row["robust"] == "1" and (material.asap(split) / f"{name}.notes.tsv").exists():
            firsts.setdefault(row["piece"], name)
    scores = [(name, material.asap_score(name, split)) for name in sorted(firsts.values())]
    scores = [(name, score) for name, score in scores if score.exists()]
    return [read_take(material.asap(split) / f"{name}.mid", score) for name, score in scores[::every]]


def amateur_takes(material: Material, every: int) -> list[Take]:
    paths = sorted((material.shared / "data/everyday/amateur").glob("*.mid"))[::every]
    return [read_take(path, path.with_name(path.stem.rsplit("_", 1)[0] + ".mxl")) for path in paths]


def with_slips(take: Take, seed: int) -> tuple[Take, list[Slip]]:
    """A wrong note is a tone or a semitone off; an extra one is as near to a right one, and is struck with it."""
    random, notes, slips = np.random.default_rng(seed), [], []
    for index, note in enumerate(take.notes):
        if note.label is None or random.random() > 1 / ONE_IN:
            notes.append(note)
            continue
        near = take.notes[max(0, index - 20) : index + 20]
        taken = {other.pitch for other in near if abs(other.onset - note.onset) < SAME_STROKE}
        free = [note.pitch + step for step in SLIP_STEPS if note.pitch + step not in taken]
        kind = str(random.choice(["wrong", "missed", "extra"])) if free else "missed"
        played = None if kind == "missed" else int(random.choice(free))
        if kind == "extra":
            notes.append(note)
        if played is not None:
            notes.append(replace(note, pitch=played, label=None))
        slips.append(Slip(kind, note.onset, note.label.bar, None if kind == "extra" else note.pitch, played))
    return replace(take, notes=notes), slips


def with_jumps(take: Take, seed: int) -> tuple[Take, list[float]]:
    """After each stretch, the playing is taken up at the start of any bar. Also gives the times at which it is."""
    random, end = np.random.default_rng(seed), take.notes[-1].onset
    starts = [note.onset for note in take.notes if note.label and note.label.beat == 1 and note.onset < end - STRETCH]
    stretches = [take.between(0, STRETCH)]
    for start in random.choice(starts, JUMPS) - 0.05:
        stretches.append(take.between(start, start + STRETCH, len(stretches) * (STRETCH + PAUSE) - start))
    notes = [note for stretch in stretches for note in stretch.notes]
    pedal = [change for stretch in stretches for change in stretch.pedal]
    return replace(take, notes=notes, pedal=pedal), [stretch.notes[0].onset for stretch in stretches[1:]]


def beats_of(take: Take) -> list[tuple[float, str, int]]:
    """The time, bar and number of each beat of the whole bars. One on which nothing is struck is interpolated."""
    onsets, bars = defaultdict(list), {}
    for note in take.notes:
        if note.label:
            onsets[note.label.quarters].append(note.onset)
            bars[note.label.bar_start] = note.label
    places, starts = sorted(onsets), sorted(bars)
    times = [np.median(onsets[place]) for place in places]
    return [
        (float(np.interp(start + beat * bar.beat_length, places, times)), bar.bar, beat + 1)
        for start, after in zip(starts, starts[1:], strict=False)
        if abs(after - start - (bar := bars[start]).beats * bar.beat_length) < 0.02
        for beat in range(bar.beats)
    ]
