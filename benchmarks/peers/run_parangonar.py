"""run_parangonar.py TAKE SCORE OUT: its dual DTW matcher's insertions and deletions, as a review's findings."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import parangonar
import partitura
from partitura_places import place_of, unfolded

SAME_CHORD, WIDEST_SLIP = 0.15, 2  # seconds and semitones, within which a deletion and an insertion are a wrong note

take, score, out = sys.argv[1:]
played = partitura.load_performance_midi(take).note_array()
part = unfolded(score, len(played))
written = part.note_array(include_grace_notes=True)
pairs = parangonar.DualDTWNoteMatcher()(written, played, process_ornaments=True, score_part=part)
strokes, notes = {note["id"]: note for note in played}, {note["id"]: note for note in written}
matches = [(notes[pair["score_id"]], strokes[pair["performance_id"]]) for pair in pairs if pair["label"] == "match"]
places, times = np.array(sorted((note["onset_div"], stroke["onset_sec"]) for note, stroke in matches)).T
extras = [strokes[pair["performance_id"]] for pair in pairs if pair["label"] == "insertion"]
findings: list[dict[str, Any]] = []


def add(kind: str, time: float, place: float, **pitches: int) -> None:
    bar, beat = place_of(part, place)
    findings.append({"kind": kind, "time": float(time), "bar": bar, "beat": beat, **pitches})


for note in (notes[pair["score_id"]] for pair in pairs if pair["label"] == "deletion"):
    due, pitch = float(np.interp(note["onset_div"], places, times)), int(note["pitch"])
    for index, stroke in enumerate(extras):
        if abs(stroke["onset_sec"] - due) < SAME_CHORD and 0 < abs(stroke["pitch"] - pitch) <= WIDEST_SLIP:
            add("wrong", stroke["onset_sec"], note["onset_div"], written=pitch, played=int(extras.pop(index)["pitch"]))
            break
    else:
        add("missed", due, note["onset_div"], written=pitch)
for stroke in extras:
    add("extra", stroke["onset_sec"], places[np.abs(times - stroke["onset_sec"]).argmin()], played=int(stroke["pitch"]))
Path(out).write_text(json.dumps({"findings": findings}))
