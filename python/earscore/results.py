"""What the calls return. Times are seconds in the input."""

import io
import json
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._core import Alignment as CoreAlignment
from .files import File
from .options import PathLike, models_in, taps_of
from .waiting import watch

Records = NDArray[np.void]


def _records(rows: list[dict[str, Any]], **columns: str) -> Records:
    """A number that is missing or null becomes NaN."""
    blanks = {"f": np.nan, "i": 0, "U": "", "?": False}
    cells = [
        tuple(blanks[kind[0]] if row.get(name) is None else row[name] for name, kind in columns.items()) for row in rows
    ]
    return np.array(cells, dtype=list(columns.items()))


def _plain(value: Any) -> Any:
    """For JSON: NumPy's numbers and arrays, fractions, and any other collection."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return list(value) if isinstance(value, Iterable) else str(value)


class Result:
    def __init__(self, core: "_core._Result", inputs: list[Path], *options: _core.OutputOptions) -> None:
        self._core, self._inputs, self._options = core, inputs, options

    def to_bytes(self, format: str) -> bytes:
        """As a file with this extension would hold it."""
        return watch(lambda _: self._core.bytes(format, *self._options))

    def save(self, *paths: PathLike, force: bool = False) -> None:
        """Each in the format of its extension. A file that exists is replaced only with `force`, and an input never."""
        watch(lambda _: self._core.save([Path(path) for path in paths], self._inputs, force, *self._options))

    @cached_property
    def data(self) -> dict[str, Any]:
        """Its JSON."""
        result: dict[str, Any] = json.loads(self.to_bytes("json"))
        return result

    def _repr_svg_(self) -> str:
        svg = self.to_bytes("svg").decode()
        return svg[svg.index("<svg") :]


class Transcription(Result):
    """In Jupyter it shows as its score."""

    _core: _core.Transcription

    def edit(self, kind: str, /, *, model: PathLike | None = None, **details: Any) -> "Transcription":
        """A copy with one of the edits of docs/editing.md: `take.edit("hand", notes=[17], hand="left")`."""
        edit = {name.replace("_", "-"): value for name, value in details.items() if value is not None}
        if "taps" in edit:
            edit["taps"] = [{"time": time, "downbeat": downbeat} for time, downbeat in taps_of(edit["taps"])]
        text, models = json.dumps({"edit": kind, **edit}, default=_plain), models_in(model)
        return Transcription(watch(lambda _: self._core.edit(text, models)), self._inputs, *self._options)

    @cached_property
    def notes(self) -> Records:
        """`position` and `value` are the written onset and length, in beats."""
        rows = [
            {"role": "principal", **note, "position": Fraction(note["position"]), "value": Fraction(note["value"])}
            for note in self.data["notes"]
        ]
        played = {"onset": "f8", "offset": "f8", "pitch": "i4", "velocity": "i4", "confidence": "f8", "part": "i4"}
        return _records(rows, **played, hand="U5", name="U6", role="U9", position="f8", value="f8", id="i4", voice="i4")

    @property
    def pedal(self) -> Records:
        """Of all parts. `data["pedal"]` says whose each span is."""
        return _records(self.data["pedal"], down="f8", up="f8")

    @property
    def beats(self) -> Records:
        return _records(self.data["beats"], time="f8", downbeat="?", doubtful="?")

    @property
    def time_signatures(self) -> Records:
        return _records(self.data["time_signatures"], time="f8", numerator="i4", denominator="i4")

    @property
    def keys(self) -> Records:
        return _records(self.data["keys"], time="f8", fifths="i4", mode="U5")

    @property
    def chords(self) -> Records:
        return _records(self.data["chords"], time="f8", label="U32")

    @property
    def frames(self) -> NDArray[np.float32]:
        """A row of 88 keys for every 10 ms: the network's probabilities if `frames` was asked for, else 0 and 1."""
        result: NDArray[np.float32] = np.load(io.BytesIO(self.to_bytes("npy")))
        return result

    def __repr__(self) -> str:
        return f"<earscore.Transcription: {self._core.summary()}>"


class Alignment(Result):
    """In Jupyter it shows as its path and tempo."""

    _core: CoreAlignment

    def __init__(self, core: CoreAlignment, recording: File, score: Path) -> None:
        super().__init__(core, [*recording.inputs, score.absolute()])
        self._recording = recording  # a check track reads it again
        core.recording = recording.path.absolute()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if not self._recording.is_named:
            self._core.recording = self._recording.path

    @cached_property
    def notes(self) -> Records:
        """One for each note of the score. The times of one that was not played are NaN."""
        played = {"onset": "f8", "offset": "f8", "pitch": "i4", "velocity": "i4", "confidence": "f8", "part": "i4"}
        return _records(self.data["notes"], **played, score_onset="f8", score_duration="f8")

    @property
    def beats(self) -> Records:
        return _records(self.data["beats"], time="f8", downbeat="?", bar="U16", beat="i4", score_onset="f8")


class Review(Result):
    """In Jupyter it shows as the marked score; `str()` gives it in plain words."""

    @cached_property
    def findings(self) -> Records:
        """Of the last take. A pitch that a finding does not have is 0."""
        place = {"kind": "U10", "time": "f8", "bar": "U16", "beat": "f8"}
        return _records(self.data["findings"], **place, written="i4", played="i4", text="U128")

    @cached_property
    def bars(self) -> Records:
        return _records(self.data["bars"], bar="U16", time="f8", tempo="f8", loudness="f8", faults="i4")

    def __str__(self) -> str:
        return self.to_bytes("txt").decode()


class Explanation(Result):
    """In Jupyter it shows as its picture."""

    _core: _core.Explanation

    def __str__(self) -> str:
        return self._core.summary
