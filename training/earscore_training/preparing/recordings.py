"""MAPS and Bach10 as Opus files, with their notes, pedal, scores and alignments."""

import shutil
from pathlib import Path
from typing import NamedTuple

import mido
import numpy as np
from scipy.io import loadmat

from .ffmpeg import read_sound, write_sound
from .midi import events, seconds_at
from .sources import Row, Sources
from .writing import table, write_index

BACH10_PARTS = ("violin", "clarinet", "saxophone", "bassoon")
FIRST_FRAME, FRAME = 0.023, 0.01  # seconds: the middle of the first frame of Bach10's pitch tracks, and their hop
PIANO_BIT_RATE, PART_BIT_RATE, MIX_BIT_RATE = "44k", "48k", "64k"
HIGHEST_PEAK = 0.9  # which leaves the codec room to overshoot
SUSTAIN = 64


class Label(NamedTuple):
    onset: float
    offset: float
    pitch: int
    velocity: int  # 0 if it is not known
    instrument: str


def _piano_labels(sound: Path) -> list[Label]:
    rows = np.loadtxt(sound.parents[1] / f"tsv/matched/{sound.stem}.tsv", ndmin=2).tolist()
    return [Label(onset, offset, int(pitch), int(velocity), "piano") for onset, offset, pitch, velocity in rows]


def _chorale_file(sound: Path, ending: str) -> Path:
    return sound.with_name(sound.parent.name + ending)


def _chorale_labels(sound: Path, part: str) -> list[Label]:
    """In the source, a note is a row of frame numbers, from 1, over a row of pitches."""
    parts, labels = loadmat(_chorale_file(sound, "-GTNotes.mat"))["GTNotes"][:, 0], []
    for instrument, notes in zip(BACH10_PARTS, parts, strict=True):
        for frames, pitches in notes[:, 0] if part in (instrument, "mix") else ():
            onset, offset = (FIRST_FRAME + FRAME * float(frame) for frame in (frames[0] - 1, frames[-1]))
            labels.append(Label(onset, offset, round(np.median(pitches)), 0, instrument))
    return labels


def _write_chorale_score(mix: Path, stem: Path) -> None:
    shutil.copyfile(_chorale_file(mix, ".mid"), stem.with_suffix(".score.mid"))
    rows = [
        (f"{heard / 1000:.3f}", f"{written / 1000:.3f}", int(pitch), BACH10_PARTS[int(part) - 1])
        for heard, written, pitch, part in np.loadtxt(_chorale_file(mix, ".txt"), ndmin=2)
    ]
    stem.with_suffix(".align.tsv").write_bytes(table([("audio_onset", "score_onset", "pitch", "instrument"), *rows]))


def _write_with_pedal(path: Path, labels: list[Label], pedalled: Path, shift: float) -> None:
    """A tick is a millisecond. At one instant, releases come before the pedal, and strikes after it."""
    source, timed = mido.MidiFile(pedalled), []
    pedal = [
        (tick, message.value) for tick, message in events(mido.merge_tracks(source.tracks)) if message.is_cc(SUSTAIN)
    ]
    for time, (_, value) in zip(seconds_at(source, [tick for tick, _ in pedal]) + shift, pedal, strict=True):
        timed.append((round(1000 * time), 1, mido.Message("control_change", control=SUSTAIN, value=value)))
    for onset, offset, pitch, velocity, _ in labels:
        start = round(1000 * onset)
        timed.append((start, 2, mido.Message("note_on", note=pitch, velocity=velocity)))
        timed.append((max(start + 1, round(1000 * offset)), 0, mido.Message("note_off", note=pitch, velocity=0)))
    track, now = mido.MidiTrack([mido.MetaMessage("set_tempo", tempo=500_000)]), 0
    for tick, _, message in sorted(timed, key=lambda event: event[:2]):
        track.append(message.copy(time=tick - now))
        now = tick
    mido.MidiFile(type=0, ticks_per_beat=500, tracks=[track]).save(path)


def _write_opus(path: Path, source: Path, bit_rate: str) -> float:
    """Returns its length in seconds."""
    sound, rate = read_sound(source)
    mono = sound.mean(1, keepdims=True)
    mono *= HIGHEST_PEAK / max(HIGHEST_PEAK, np.abs(mono).max())
    write_sound(path, mono, rate, "-c:a", "libopus", "-b:a", bit_rate, "-vbr", "constrained")
    return len(mono) / rate


def _write_recording(row: Row, sound: Path, pedalled: Path | None, out: Path) -> Row:
    """Returns its row of the index. A piano's notes are shifted whole, and of a chorale's only the onsets."""
    name, shift = row["name"], int(row["shift_ms"]) / 1000
    if name.startswith("maps"):
        labels = [label._replace(offset=label.offset + shift) for label in _piano_labels(sound)]
        bit_rate = PIANO_BIT_RATE
    else:
        part = name.rpartition("_")[2]
        labels, bit_rate = _chorale_labels(sound, part), MIX_BIT_RATE if part == "mix" else PART_BIT_RATE
        if part == "mix":
            _write_chorale_score(sound, out / row["piece"])
    labels = sorted(label._replace(onset=label.onset + shift) for label in labels)
    lines = ((f"{onset:.3f}", f"{offset:.3f}", *rest) for onset, offset, *rest in labels)
    (out / f"{name}.notes.tsv").write_bytes(table([Label._fields, *lines]))
    if pedalled:
        _write_with_pedal(out / f"{name}.mid", labels, pedalled, shift)
    return row | {"seconds": f"{_write_opus(out / f'{name}.opus', sound, bit_rate):.1f}"}


def prepare(sources: Sources, out: Path) -> None:
    pedals = {row["name"]: sources.file(row) for row in sources.rows("recordings-pedal")}
    rows = [
        _write_recording(row, sources.file(row), pedals.get(row["name"]), out) for row in sources.rows("recordings")
    ]
    write_index(out / "index.tsv", rows, ("name", "split", "piece", "seconds", "shift_ms"))
