"""Plays a written piece, and saves the performance with its truth.

It shares nothing with the player that the networks are trained on, so training cannot move it. NumPy's `RandomState`
gives the same draws in every version.
"""

import math
import zlib
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import mido
import numpy as np

from .written import Piece, WrittenNote, pitch_of

STROKE = 0.075  # seconds, of an ornament or a grace note


@dataclass
class Manner:
    rubato: float = 0.04  # how much longer a beat is at the ends of a four-bar phrase than on average
    unsteadiness: float = 0.02  # of each beat's length
    spread: float = 0.009  # seconds by which a note strays from its place
    legato: float = 0.9  # the share of its value that a note is held for
    swing: float = 0.5  # where in the beat its second eighth falls
    pedal: float = 0  # it is changed after so many beats


@dataclass
class PlayedNote:
    onset: float
    offset: float
    pitch: int
    velocity: int
    written: WrittenNote
    is_stroke: bool = False  # of an ornament, and so not written


@dataclass
class Performance:
    piece: Piece
    manner: Manner
    notes: list[PlayedNote]
    beats: list[tuple[float, bool]]  # a time, and whether it is a downbeat
    pedal: list[tuple[float, float]]

    def end_of_sound(self, note: PlayedNote) -> float:
        pedalled = [up for down, up in self.pedal if down <= note.offset < up]
        again = [other.onset for other in self.notes if other.pitch == note.pitch and other.onset > note.onset]
        return max(note.offset, min(pedalled + again)) if pedalled else note.offset


def beat_times(piece: Piece, manner: Manner, random: np.random.RandomState) -> np.ndarray:
    """From the first bar line, before any pickup, to the last. The first note is due after a second."""
    first = min(note.onset for note in piece.notes)
    beats = np.arange(math.ceil(max(note.onset + note.value for note in piece.notes) / piece.beat))
    bars = beats * float(piece.beat / piece.bar) - (first > 0)
    closing = np.clip(bars - bars[-1] + 2, 0, 1)
    slowing = manner.rubato * (np.cos(bars * np.pi / 2) + 1.5 * closing)
    lengths = 60 / piece.tempo * np.exp(slowing + random.normal(0, manner.unsteadiness, len(beats)))
    times = np.cumsum([0, *lengths])
    return times + 1 - np.interp(float(first / piece.beat), np.arange(len(times)), times)


def with_ornament(note: PlayedNote) -> list[PlayedNote]:
    if not note.written.sign:
        return [note]
    turns = 1 if note.written.sign == "^" else int((note.offset - note.onset) / STROKE / 2) - 1
    pitches = [note.pitch, pitch_of(note.written.neighbour)] * turns + [note.pitch]
    onsets = [note.onset + STROKE * index for index in range(len(pitches))]
    return [
        PlayedNote(onset, offset, pitch, note.velocity - 8 * (onset > note.onset), note.written, onset > note.onset)
        for onset, offset, pitch in zip(onsets, [*onsets[1:], note.offset], pitches, strict=True)
    ]


def play(piece: Piece) -> Performance:
    manner, random = Manner(**piece.playing), np.random.RandomState(zlib.crc32(piece.name.encode()))
    times = beat_times(piece, manner, random)

    def time_at(quarters: Fraction) -> float:
        beat, within = divmod(float(quarters / piece.beat), 1)
        return np.interp(beat + np.interp(within, [0, 0.5, 1], [0, manner.swing, 1]), np.arange(len(times)), times)

    notes = []
    for written in piece.notes:
        due, is_tune = time_at(written.onset), written.voice == piece.notes[0].voice
        onset = due + random.normal(-0.008 * is_tune, manner.spread) - STROKE * (not written.value)
        length = (time_at(written.onset + written.value) - due) * manner.legato * random.uniform(0.92, 1.05)
        velocity = round(random.normal(56 + 16 * is_tune + 5 * (written.onset % piece.bar == 0), 8))
        notes += with_ornament(PlayedNote(onset, onset + (length or STROKE), pitch_of(written.name), velocity, written))
    notes.sort(key=lambda note: (note.onset, note.pitch))
    next_strikes: dict[tuple[int, int], float] = {}
    for note in reversed(notes):
        key = (note.written.program, note.pitch)
        note.onset, note.offset = round(note.onset, 3), round(min(note.offset, next_strikes.get(key, 1e9) - 0.02), 3)
        next_strikes[key] = note.onset

    onsets = [note.onset / piece.beat for note in piece.notes]
    counted = range(math.floor(min(onsets)), math.floor(max(onsets)) + 1)
    beats = [(round(times[beat], 3), beat * piece.beat % piece.bar == 0) for beat in counted]
    changes = [time for time in times[:: int(manner.pedal)] if time >= 1] if manner.pedal else []
    pedal = [(round(down + 0.15, 3), round(up + 0.02, 3)) for down, up in zip(changes, changes[1:], strict=False)]
    return Performance(piece, manner, notes, beats, pedal)


def save_midi(performance: Performance, path: Path) -> None:
    """As a keyboard would record it: a tick a millisecond, no metre and no key, and both hands on one channel."""
    programs = list(dict.fromkeys(note.program for note in performance.piece.notes))
    events = [(0.0, mido.Message("program_change", channel=at, program=one)) for at, one in enumerate(programs)]
    for note in performance.notes:
        struck = mido.Message("note_on", channel=programs.index(note.written.program), note=note.pitch)
        events += [(note.onset, struck.copy(velocity=note.velocity)), (note.offset, struck.copy(velocity=0))]
    for span in performance.pedal:
        events += zip(
            span, (mido.Message("control_change", control=64, value=value) for value in (127, 0)), strict=True
        )
    track, now = mido.MidiTrack(), 0
    for time, message in sorted(events, key=lambda event: event[0]):
        track.append(message.copy(time=round(1000 * time) - now))
        now += track[-1].time
    mido.MidiFile(type=0, ticks_per_beat=500, tracks=[track]).save(path)


def save_truth(performance: Performance, stem: Path) -> None:
    """NAME.notes.tsv and NAME.beats.tsv, for `earscore evaluate`."""
    piece = performance.piece
    voices = list(dict.fromkeys(note.voice for note in piece.notes))
    rows = [
        {
            "onset": note.onset,
            "offset": note.offset,
            "pitch": note.pitch,
            "role": "ornament" if note.is_stroke else "",
            "hand": note.written.hand,
            "voice": voices.index(note.written.voice) + 1,
            "name": "" if note.is_stroke else note.written.name,
            "key_fifths": piece.fifths_at(note.written.onset),
            "time_signature": piece.signature,
            "score_onset": float(note.written.onset),
            "score_duration": float(note.written.value),
            "bar_position": float(note.written.onset % piece.bar),
        }
        for note in performance.notes
    ]
    lines = [rows[0].keys(), *(row.values() for row in rows)]
    stem.with_suffix(".notes.tsv").write_text("".join("\t".join(map(str, line)) + "\n" for line in lines))
    stem.with_suffix(".beats.tsv").write_text("".join(f"{time}\t{int(down)}\n" for time, down in performance.beats))
