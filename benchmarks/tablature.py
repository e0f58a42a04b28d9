"""The share of GuitarSet's notes that tablature puts on the string that was played."""

import argparse
import json
import shutil
import xml.etree.ElementTree as ET
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
from figures import print_table, transcribe
from material import Material
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

Pitches = NDArray[np.int64]


def played_notes(jams: Path) -> list[tuple[float, float, int, int]]:
    """Onset, offset, pitch and string, where 1 is the highest."""
    return sorted(
        (max(0, note["time"]), note["time"] + note["duration"], round(note["value"]), 6 - int(string))
        for annotation in json.loads(jams.read_text())["annotations"]
        if annotation["namespace"] == "note_midi"
        for string in [annotation["annotation_metadata"]["data_source"]]
        for note in annotation["data"]
    )


def written_strings(musicxml: Path) -> list[tuple[int, int]]:
    """The pitch and the string of each fret number, in order."""
    open_strings = (64, 59, 55, 50, 45, 40)
    notes = []
    for bar, measure in enumerate(ET.parse(musicxml).iter("measure")):
        now = onset = 0
        for element in measure:
            length = int(element.findtext("duration") or 0)
            if element.find("chord") is None:
                onset, now = now, now + (-length if element.tag == "backup" else length)
            if string := int(element.findtext(".//string") or 0):
                notes.append((bar, onset, open_strings[string - 1] + int(element.findtext(".//fret") or 0), string))
    return [(pitch, string) for _, _, pitch, string in sorted(notes)]


def paired(played: Pitches, written: Pitches) -> list[tuple[int, int]]:
    """Indices of the same notes. Each pitch keeps its order, and its spare notes are those furthest from a partner."""
    runs = SequenceMatcher(None, played.tolist(), written.tolist(), autojunk=False).get_matching_blocks()
    places = np.interp(np.arange(len(written)), [run.b for run in runs], [run.a for run in runs])
    pairs = []
    for pitch in np.unique(played):
        struck, shown = (np.flatnonzero(notes == pitch) for notes in (played, written))
        rows, columns = linear_sum_assignment(np.subtract.outer(struck, places[shown]) ** 2)
        pairs += list(zip(struck[rows].tolist(), shown[columns].tolist(), strict=True))
    return pairs


def main() -> None:
    parser = argparse.ArgumentParser("benchmarks/run tablature", description=__doc__)
    parser.add_argument("annotations", type=Path, help="GuitarSet's folder of JAMS files")
    parser.add_argument("--players", default="0", help="0 is for testing; choose costs on 12345")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only one in so many files")
    material, options = Material.from_arguments(parser)
    pair = paired
    if material.allows("the independent scorer's pairing of notes", "yardsticks"):
        from score_notation import align

        pair = align
    folder = material.work / "tablature"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    files = sorted(options.annotations.glob(f"0[{options.players}]_*.jams"))[:: options.every]
    takes = {folder / f"{jams.stem}.json": played_notes(jams) for jams in files}
    for path, notes in takes.items():
        path.write_text(
            json.dumps({"notes": [dict(zip(("onset", "offset", "pitch"), n, strict=False)) for n in notes]})
        )
    transcribe(list(takes), folder / "out", "musicxml", "--instrument", "guitar", "--tablature", "--without", "repeats")
    right = 0
    for path, notes in takes.items():
        written = written_strings(folder / "out" / f"{path.stem}.musicxml")
        pairs = pair(np.array([note[2] for note in notes]), np.array([pitch for pitch, _ in written]))
        right += sum(notes[played][3] == written[shown][1] for played, shown in pairs)
    total = sum(map(len, takes.values()))
    print_table(
        ["Takes", "notes", "on the played string"], [[str(len(takes)), str(total), f"{100 * right / total:.1f}"]]
    )


if __name__ == "__main__":
    main()
