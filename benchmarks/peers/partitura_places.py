"""Scores as Partitura reads them, for the peers that use it."""

from typing import Any

import partitura


def unfolded(score: str, played_notes: int) -> Any:
    """With all its repeats or with none, whichever has about as many notes as were played."""
    part = partitura.score.merge_parts(partitura.load_musicxml(score, force_note_ids="keep").parts)
    ways = [partitura.score.unfold_part_maximal(part), partitura.score.unfold_part_minimal(part)]
    return min(ways, key=lambda way: abs(len(way.notes_tied) - played_notes))


def place_of(part: Any, time: float) -> tuple[str, float]:
    """The bar and the beat at a time in the part's divisions."""
    bar = next((bar for bar in part.measures if bar.end.t > time), part.measures[-1])
    numerator, denominator, _ = part.time_signature_map(bar.start.t)
    beat_length = 4 / denominator * (3 if numerator > 3 and numerator % 3 == 0 else 1)
    return str(bar.name), float(1 + (part.quarter_map(time) - part.quarter_map(bar.start.t)) / beat_length)
