"""A pack: a folder with all that the networks learn from, small enough to carry to another machine."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

import _examples as core
import numpy as np
import soundfile
from numpy.typing import NDArray

Array = NDArray[np.float64]
Audio = NDArray[np.float32]

MARKS = ("trill", "mordent", "fermata", "arpeg", "staccato")
NOTE_COLUMNS = ("onset", "offset", "pitch", "velocity", "position", "value", "role", "hand", "spelling", "key", *MARKS)
BEAT_COLUMNS = ("time", "downbeat", "numerator", "denominator")
ONSET, OFFSET, PITCH, VELOCITY, POSITION, VALUE, ROLE, HAND, SPELLING, KEY = range(10)
PRINCIPAL, GRACE, ORNAMENT = range(3)

NO_PEDAL = np.zeros((0, 2))
NO_BEATS = np.zeros((0, len(BEAT_COLUMNS)))
STEPS = np.array([1000, 1000, 1, 1, 5040, 5040, *[1] * (len(NOTE_COLUMNS) - ROLE)])  # to which columns are rounded


@dataclass
class Piece:
    """A label that is not known is NaN, and so are the onsets and offsets of an unplayed score."""

    notes: Array
    pedal: Array
    beats: Array
    weight: float = 1  # how often it is drawn, within its collection
    opens: bool = True  # it starts where the music does
    closes: bool = True

    @staticmethod
    def of(labelled: core.LabelledPiece, weight: float = 1) -> "Piece":
        notes, pedal, beats = labelled.columns()
        return Piece(notes, pedal, beats, weight, labelled.opens, labelled.closes)

    @property
    def has_written_values(self) -> bool:
        return bool(np.any(self.notes[:, ROLE] == PRINCIPAL))

    @property
    def share_placed(self) -> float:
        """Of the notes, whose place in the score is known."""
        return float(np.isfinite(self.notes[:, POSITION]).mean())

    def labelled(self) -> core.LabelledPiece:
        return core.LabelledPiece(self.notes, self.pedal, self.beats, self.opens, self.closes)

    def performance(self) -> core.Performance:
        return core.Performance(self.notes, self.pedal)


@dataclass
class Clip:
    audio: Audio
    pitch: int = 0
    dynamic: float = 0  # from 0 to 1


def save_pieces(path: Path, pieces: list[Piece]) -> None:
    """As columns of small whole numbers, a byte at a time, which is what compresses well."""
    notes = np.concatenate([piece.notes for piece in pieces])
    notes[:, OFFSET] -= notes[:, ONSET]
    whole = np.rint(np.nan_to_num(notes) * STEPS).astype(np.int32)
    whole[:, [ONSET, POSITION]] = np.diff(whole[:, [ONSET, POSITION]], axis=0, prepend=0)
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(
        path,
        notes=np.ascontiguousarray(whole.view(np.uint8).T),
        unknown=np.packbits(np.isnan(notes).T, axis=1),
        pedal=np.concatenate([piece.pedal for piece in pieces]).astype(np.float32),
        beats=np.ascontiguousarray(np.concatenate([piece.beats for piece in pieces]).astype(np.float32).T),
        sizes=[(len(piece.notes), len(piece.pedal), len(piece.beats)) for piece in pieces],
        weights=[piece.weight for piece in pieces],
        ends=[(piece.opens, piece.closes) for piece in pieces],
    )


def load_pieces(path: Path) -> list[Piece]:
    saved = np.load(path)
    whole = np.ascontiguousarray(saved["notes"].T).view(np.int32)
    whole[:, [ONSET, POSITION]] = whole[:, [ONSET, POSITION]].cumsum(0)
    notes = whole / STEPS
    notes[np.unpackbits(saved["unknown"], axis=1, count=len(notes)).T.astype(bool)] = np.nan
    notes[:, OFFSET] += notes[:, ONSET]
    tables = notes, saved["pedal"].astype(float), saved["beats"].T.astype(float)
    parts = [np.split(table, ends[:-1]) for table, ends in zip(tables, saved["sizes"].cumsum(0).T, strict=True)]
    return [Piece(*members) for members in zip(*parts, saved["weights"], *saved["ends"].T.tolist(), strict=True)]


def at_sample_rate(narrow: Audio) -> Audio:
    """From the hearing rate to the sampler's."""
    size = 1 << int(len(narrow)).bit_length()
    wide = np.fft.irfft(np.fft.rfft(narrow, size), size * core.sample_rate // core.hearing_rate)
    return np.asarray(wide[: len(narrow) * core.sample_rate // core.hearing_rate], np.float32)


def save_clips(path: Path, clips: list[Clip], rate: int, compression: float) -> None:
    """End to end in one Ogg Vorbis file, with an index beside it. `compression` runs from 0 (least) to 1."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with soundfile.SoundFile(path, "w", rate, 1, compression_level=compression) as file:
        for clip in clips:
            for block in np.array_split(0.8 * clip.audio / np.abs(clip.audio).max(), len(clip.audio) // rate + 1):
                file.write(block)
    _save_index(path, clips)


def save_opus(path: Path, clips: list[Clip], kilobits: int) -> None:
    """The same at the hearing rate, in far less room. FFmpeg's quick setting is many times faster than libsndfile."""
    path.parent.mkdir(parents=True, exist_ok=True)
    audio = np.concatenate([0.8 * clip.audio / np.abs(clip.audio).max() for clip in clips]).astype(np.float32)
    source = ["-f", "f32le", "-ar", str(core.hearing_rate), "-i", "-"]
    codec = ["-c:a", "libopus", "-b:a", f"{kilobits}k", "-compression_level", "1", "-frame_duration", "40"]
    subprocess.run(["ffmpeg", "-v", "error", "-y", *source, *codec, path], input=audio.tobytes(), check=True)
    _save_index(path, clips)


def _save_index(path: Path, clips: list[Clip]) -> None:
    path.with_suffix(".json").write_text(json.dumps([(len(clip.audio), clip.pitch, clip.dynamic) for clip in clips]))


def load_clips(path: Path) -> list[Clip]:
    index = json.loads(path.with_suffix(".json").read_text())
    sounds = np.split(soundfile.read(path, dtype="float32")[0], np.cumsum([length for length, _, _ in index])[:-1])
    return [Clip(audio, pitch, dynamic) for audio, (_, pitch, dynamic) in zip(sounds, index, strict=True)]
