"""Turns a labelled performance into an input that gives nothing away, and the references to score against."""

from pathlib import Path

import mido

PLAYED = {"note_on", "note_off", "control_change"}
TICKS_A_QUARTER = 500  # a millisecond each, at MIDI's default tempo


def write_bare_midi(source: Path, target: Path) -> list[tuple[float, int]]:
    """Keys and pedals only: no tracks, tempo map or signatures. Gives each note's onset and pitch, in order."""
    timed, seconds = [], 0.0
    for message in mido.MidiFile(source):
        seconds += message.time
        if message.type in PLAYED:
            timed.append((seconds, message))
    ticks = [0, *(round(1000 * time) for time, _ in timed)]
    bare = mido.MidiFile(type=0, ticks_per_beat=TICKS_A_QUARTER)
    bare.add_track().extend(
        message.copy(channel=0, time=ticks[index + 1] - ticks[index]) for index, (_, message) in enumerate(timed)
    )
    bare.save(target)
    return sorted((time, message.note) for time, message in timed if message.type == "note_on" and message.velocity)


def _fields(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text().splitlines()] if path.exists() else []


def write_asap(performance: Path, folder: Path, name: str) -> None:
    """NAME.mid; NAME.beats.tsv if it has beats; NAME.notes.tsv if it is aligned with a printed score."""
    played = write_bare_midi(performance, folder / f"{name}.mid")
    if beats := _fields(performance.with_name(f"{performance.stem}_annotations.txt")):
        lines = (f"{time}\t{label.startswith('db'):d}\n" for time, _, label in beats)
        (folder / f"{name}.beats.tsv").write_text("".join(lines))
    if table := _fields(performance.with_name(f"{performance.stem}_notes.tsv")):
        pitch, onset, key = map(table[0].index, ("pitch", "score_onset", "key_fifths"))
        if [row[pitch] for row in table[1:]] != [str(number) for _, number in played]:
            raise ValueError(f"{performance} and its table of notes disagree")
        if not any(row[onset] and not row[key] for row in table):
            onsets = ["onset", *(f"{time:.4f}" for time, _ in played)]
            lines = ("\t".join([first, *row]) + "\n" for first, row in zip(onsets, table, strict=True))
            (folder / f"{name}.notes.tsv").write_text("".join(lines))


def write_pop(song: Path, folder: Path) -> None:
    """NAME.mid and NAME.beats.tsv, from a song's folder."""
    write_bare_midi(song / f"{song.name}.mid", folder / f"{song.name}.mid")
    beats = map(str.split, (song / "beat_midi.txt").read_text().splitlines())
    lines = (f"{time}\t{downbeat}\n" for time, _, downbeat in beats if float(time) >= 0)
    (folder / f"{song.name}.beats.tsv").write_text("".join(lines))
