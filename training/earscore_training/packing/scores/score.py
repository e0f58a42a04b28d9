"""A score of any collection: its notes and bars, with repeats as they are printed."""

from dataclasses import dataclass, field


@dataclass
class ScoreNote:
    onset: float  # quarters
    value: float  # quarters, ties joined; 0 for a grace note
    pitch: int
    spelling: int  # place on the line of fifths, C = 0
    staff: int  # counted from 1 at the top of the system
    layer: int
    marks: set[str] = field(default_factory=set)


@dataclass
class ScoreBar:
    start: float  # quarters
    length: float
    numerator: int
    denominator: int
    fifths: int
    tempo: float  # quarters a minute; 0 if the score gives none


@dataclass
class CorpusScore:
    name: str
    notes: list[ScoreNote]
    bars: list[ScoreBar]
