"""Arrangements for the players network to hear: RWC's bands, the styles of MMA, and piano music."""

import csv
import re
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import mido
import mir_eval
import numpy as np

from ...pack import Array
from ...players.material import DRUMS, Arrangement
from ..known_music import KnownMusic, prints_of_file
from ..pieces import read_midi
from ..tables import read_table

RWC = "rwc-annotations/01_annotations_preprocessed"
HELD_OUT = 10  # one RWC pop song in so many is kept for testing
NEAR_A_BEAT = 0.07  # seconds
LONGEST = 130  # seconds kept of a piece
PIANO_SECONDS = 40
MMA_LIBRARY = Path("/usr/share/mma/lib")
GROOVES, GROOVE_BARS = 4, 8  # of each style
VOLUME, EXPRESSION, SUSTAIN = 7, 11, 64
ROOTS = ("C", "Db", "D", "Eb", "E", "F", "Gb", "G", "Ab", "A", "Bb", "B")
MMA_KINDS = {"maj": "", "min": "m", "7": "7", "maj7": "M7", "min7": "m7", "dim": "dim3", "sus4": "sus4"}
# Semitones above a major tonic, and kinds; the commoner ones are named more often.
DEGREES = (
    [(0, "maj"), (5, "maj"), (7, "maj"), (9, "min")] * 4
    + [(2, "min"), (4, "min"), (7, "7"), (2, "min7"), (9, "min7"), (0, "7"), (5, "7")] * 2
    + [(0, "maj7"), (5, "maj7"), (4, "7"), (2, "7"), (4, "maj"), (10, "maj"), (5, "min"), (7, "sus4"), (11, "dim")]
)
NO_BEATS, NO_CHORDS = np.zeros((0, 2)), np.zeros((0, 3))


def _chords(changes: Iterable[tuple[float, str]]) -> Array:
    rows = []
    for time, label in changes:
        root, tones, _ = mir_eval.chord.encode(label)
        rows.append((time, root, np.maximum(tones, 0) @ (1 << np.arange(12))))
    return np.reshape(rows, (-1, 3))


def _read_band(path: Path) -> tuple[Array, Array]:
    """Notes as they sound, at the mixer's volume, and parts: each program on each channel of each track."""
    file = mido.MidiFile(path, clip=True)
    tempi = np.array([(0, 500_000), *_tempo_changes(file), (2**31, 0)], float)
    seconds = np.append(0, np.cumsum(np.diff(tempi[:, 0]) * tempi[:-1, 1])) / 1e6 / file.ticks_per_beat
    notes, parts = list[list[float]](), dict[tuple[int, int, int], tuple[int, bool]]()
    for number, track in enumerate(file.tracks):
        tick, programs = 0, [0] * 16
        controls = [{VOLUME: 100, EXPRESSION: 127, SUSTAIN: 0} for _ in range(16)]
        sounding, released = dict[tuple[int, int], list[float]](), set[tuple[int, int]]()
        for event in track:
            tick += event.time
            if event.type == "program_change":
                programs[event.channel] = event.program
            elif event.type == "control_change":
                controls[event.channel][event.control] = event.value
            elif event.type in ("note_on", "note_off"):
                released.add((event.channel, event.note))
            else:
                continue
            is_struck = event.type == "note_on" and event.velocity > 0
            for key in list(released):
                if controls[key[0]][SUSTAIN] < 64 or (is_struck and key == (event.channel, event.note)):
                    released.remove(key)
                    sounding.pop(key, [0, 0])[1] = tick
            if is_struck:
                is_drum = event.channel == 9 or bool(re.match("(?i)dr|per", track.name))
                program, mixer = DRUMS if is_drum else programs[event.channel], controls[event.channel]
                parts.setdefault(part := (number, event.channel, program), (program, "melo" in track.name.lower()))
                velocity = event.velocity * mixer[VOLUME] / 110 * max(mixer[EXPRESSION], 70) / 127
                notes.append([tick, tick + 1, event.note, 6 * round(velocity / 6), list(parts).index(part)])
                sounding[event.channel, event.note] = notes[-1]
    table = np.reshape(notes, (-1, 5)).astype(float)
    table[:, :2] = np.interp(table[:, :2], tempi[:, 0], seconds)
    return table[(table[:, 0] < LONGEST) & (table[:, 3] > 0)], np.array(list(parts.values()), float)


def _tempo_changes(file: mido.MidiFile) -> list[tuple[int, int]]:
    changes = []
    for track in file.tracks:
        ticks = np.cumsum([event.time for event in track])
        changes += [(tick, event.tempo) for tick, event in zip(ticks, track, strict=True) if event.type == "set_tempo"]
    return sorted(changes)


def _semicolon_table(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter=";"))


def onto_its_notes(piece: Arrangement) -> Arrangement:
    """RWC's beats were marked on the recordings, and the notes of its MIDI files come up to 60 ms before them."""
    gaps = (piece.notes[:, 0] - piece.beats[:, :1]).ravel()
    piece.beats[:, 0] += np.median(gaps[np.abs(gaps) < NEAR_A_BEAT])
    return piece


def rwc_bands(shared: Path, data: Path) -> Iterator[Arrangement]:
    folder, known = data / "src" / RWC, KnownMusic(shared, data)
    for row in _semicolon_table(folder.parent / "metadata.csv"):
        name = f"RWC-{row['CollID']}/{row['RWCID']}"
        midi, chords = folder / f"MIDI_aligned/{name}.mid", folder / f"chords/{name}.csv"
        is_test = row["CollID"] == "P" and int(row["PieceNo"]) % HELD_OUT == 0
        if is_test or row["GenreMain"] in ("Classical", "Traditional Japanese", "A Cappella") or not midi.exists():
            continue
        if known.is_held_out(prints_of_file(midi)):
            continue
        beats = [
            (float(beat["t"]), float(beat["beat"]) == 1) for beat in _semicolon_table(folder / f"beats/{name}.csv")
        ]
        spans = _semicolon_table(chords) if chords.exists() else []
        harmony = _chords((float(span["t_start"]), span["chord"]) for span in spans)
        yield onto_its_notes(Arrangement(*_read_band(midi), np.array(beats, float), harmony))


def _chart(grooves: list[str], bar: int, tempo: int, random: np.random.Generator) -> tuple[str, Array]:
    """MMA's text for a random progression, and its chords."""
    lines, changes, tonic = [f"Tempo {tempo}"], list[tuple[float, str]](), random.integers(12)
    for index, groove in enumerate(grooves):
        lines.append(f"Groove {groove}")
        keeps = random.choice([0, 0.3, 0.7])  # the chance that a chord lasts for another bar
        for number in range(index * GROOVE_BARS, (index + 1) * GROOVE_BARS):
            names = ["/"] * bar
            for beat in (0, 2) if bar == 4 and random.random() < 0.15 - keeps / 5 else (0,):
                if not changes or beat or random.random() > keeps:
                    degree, kind = DEGREES[random.integers(len(DEGREES))]
                root = ROOTS[(tonic + degree) % 12]
                names[beat] = root + MMA_KINDS[kind]
                changes.append(((number * bar + beat) * 60 / tempo, f"{root}:{kind}"))
            lines.append(" ".join(names))
    return "\n".join(lines) + "\n", _chords(changes)


def mma_bands() -> Iterator[Arrangement]:
    """A style that MMA cannot play is left out."""
    random = np.random.default_rng(0)
    for style in sorted(MMA_LIBRARY.glob("*/*.mma")):
        text = style.read_text(errors="replace")
        names = [
            name for name in re.findall(r"(?im)^\s*DefGroove\s+(\S+)", text) if not re.search("(?i)end|intro", name)
        ]
        bar = int(stated[1]) if (stated := re.search(r"(?im)^\s*Time\s+(\d+)", text)) else 4
        if not names or bar not in (3, 4) or re.search("(?i)metronome|68|128", style.stem):
            continue
        tempo = int(random.integers(*((62, 100) if re.search("(?i)slow|ballad", style.stem) else (85, 165))))
        chart, chords = _chart(list(random.choice(names, GROOVES)), bar, tempo, random)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "chart.mma").write_text(f"RndSeed 1\nUse {style.parent.name}/{style.stem}\n{chart}")
            if subprocess.run(["mma", "chart.mma"], cwd=folder, check=False, capture_output=True).returncode == 0:
                beats = np.arange(GROOVES * GROOVE_BARS * bar)
                grid = np.column_stack([beats * 60 / tempo, beats % bar == 0])
                yield Arrangement(*_read_band(Path(folder, "chart.mid")), grid, chords)


def _piano_piece(path: Path, chords: Array = NO_CHORDS) -> Arrangement:
    piece = read_midi(path)
    notes = piece.notes[piece.notes[:, 0] < PIANO_SECONDS, :4]
    for down, up in piece.pedal[piece.pedal[:, 0] < PIANO_SECONDS]:
        notes[(notes[:, 1] > down) & (notes[:, 1] < up), 1] = up
    notes[:, 3] = 6 * np.ceil(notes[:, 3] / 6)
    return Arrangement(np.column_stack([notes, np.zeros(len(notes))]), np.zeros((1, 2)), NO_BEATS, chords)


def piano_pieces(shared: Path, data: Path) -> Iterator[Arrangement]:
    played = {row["piece"]: row for row in read_table(shared / "asap/splits.tsv") if row["split"] == "train"}
    for row in played.values():
        yield _piano_piece(data / "asap" / row["performance"])
    for row in [row for row in read_table(shared / "pop909/splits.tsv") if row["split"] == "train"][::4]:
        if (labels := data / "POP909" / row["song"] / f"{row['song']}.chords.lab").exists():
            spans = [span for span in map(str.split, labels.read_text().splitlines()) if float(span[0]) < PIANO_SECONDS]
            chords = _chords((float(start), label) for start, _, label in spans)
            yield _piano_piece(labels.with_name(f"{row['song']}.mid"), chords)
