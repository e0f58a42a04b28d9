"""Pins the figures of twelve short pieces, so that quality changes only on purpose: see docs/evaluation.md."""

import csv
import json
import math
import runpy
import subprocess
import xml.etree.ElementTree as ET

import pytest
from conftest import COMMAND, ROOT
from quality.player import play, save_midi, save_truth
from quality.synthesiser import save_sound
from quality.written import read_piece

PIECES = {path.stem: path for path in sorted((ROOT / "tests/quality/pieces").glob("*.txt"))}
EXAMPLES = {"petzold_from_midi": "minuet-rendered-midi.mid", "petzold_from_audio": "minuet-rendered-audio.opus"}
PINNED = ROOT / "tests/quality/pinned.tsv"
HEARD = ["onset_f1", "offset_f1", "frame_f1"]
READ = [
    "beat_f",
    "downbeat_f",
    "time_signature",
    "hand",
    "key",
    "spelling",
    "interval_scaled",
    "value_scaled",
    "mv2h_voice",
]
# In points. Hearing is partly in 8 bits on x86-64, which can add or lose a note.
MARGINS = {
    **dict.fromkeys(HEARD, 2.0),
    **dict.fromkeys([*READ, "swing", "ornaments"], 0.5),
    "petzold_from_midi": 0.5,
    "petzold_from_audio": 2.0,
}
NOTES_OF_MARGIN = {"onset_f1": 1, "offset_f1": 2}  # where that is more


def figures_from(folder, inputs):
    """Of each piece, transcribed from the files in that subfolder."""
    out = folder / f"from-{inputs}"
    subprocess.run([COMMAND, "transcribe", folder / inputs, "--out-dir", out, "--format", "json", "-q"], check=True)
    printed = subprocess.run([COMMAND, "evaluate", out, folder / "midi", "--json"], check=True, stdout=subprocess.PIPE)
    return json.loads(printed.stdout)["files"]


def sign_figures(performance, transcription):
    """Whether swing is told right, and the F-measure of the notes that are graces or carry an ornament."""
    true = {
        (note.onset, note.pitch)
        for note in performance.notes
        if not note.is_stroke and (note.written.sign or not note.written.value)
    }
    found = {
        (round(note["onset"], 3), note["pitch"])
        for note in transcription["notes"]
        if "ornament" in note or note.get("role") == "grace"
    }
    return {
        "swing": transcription["swing"] == (performance.manner.swing > 0.5),
        "ornaments": 2 * len(true & found) / (len(true) + len(found)) if true | found else 1,
    }


def printed_notes(path):
    """Of a MusicXML file without grace notes: the value of each note head, by its staff from 0, onset and name."""
    score, notes = ET.parse(path), {}
    divisions, onset, now = int(score.findtext(".//divisions")), 0, 0
    for element in score.iterfind("part/measure/*[duration]"):
        length = int(element.findtext("duration")) / divisions
        if element.find("chord") is None:
            onset, now = now, now + (-length if element.tag == "backup" else length)
        if pitch := element.findtext("pitch/step"):
            pitch += ["", "#", "b"][int(element.findtext("pitch/alter", "0"))] + element.findtext("pitch/octave")
            notes[int(element.findtext("staff")) - 1, onset, pitch] = length
    return notes


def petzolds_notes():
    notes = runpy.run_path(ROOT / "examples/minuet_notes.py")["written_notes"]()
    return {(hand, onset, name): value for hand, onset, name, value in notes}


@pytest.fixture(scope="module")
def example_scores(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    for name, file in EXAMPLES.items():
        subprocess.run(
            [COMMAND, "transcribe", ROOT / "examples" / file, "-qo", folder / f"{name}.musicxml"], check=True
        )
    return {name: printed_notes(folder / f"{name}.musicxml") for name in EXAMPLES}


@pytest.fixture(scope="module")
def measured(tmp_path_factory, example_scores):
    """Each piece's figures in percent: those of hearing from its sound, and the others from its MIDI."""
    folder = tmp_path_factory.mktemp("quality")
    (folder / "midi").mkdir()
    (folder / "sound").mkdir()
    performances = {name: play(read_piece(path)) for name, path in PIECES.items()}
    for name, performance in performances.items():
        save_midi(performance, folder / f"midi/{name}.mid")
        save_truth(performance, folder / f"midi/{name}")
        save_sound(performance, folder / f"sound/{name}.wav")
    heard, read = figures_from(folder, "sound"), figures_from(folder, "midi")
    table = {}
    for name, performance in performances.items():
        figures = {figure: heard[name][figure] for figure in HEARD}
        figures |= {figure: read[name][figure] for figure in READ if figure in read[name]}
        figures |= sign_figures(performance, json.loads((folder / f"from-midi/{name}.json").read_text()))
        table[name] = {figure: round(100.0 * value, 1) for figure, value in figures.items()}
    true = petzolds_notes().items()
    table["example"] = {
        name: round(100 * len(notes.items() & true) / len(true), 1) for name, notes in example_scores.items()
    }
    return table


@pytest.fixture(scope="module")
def pinned(measured, pytestconfig):
    if pytestconfig.getoption("repin"):
        with PINNED.open("w", newline="") as file:
            table = csv.DictWriter(file, ["piece", *MARGINS], "-", delimiter="\t", lineterminator="\n")
            table.writeheader()
            table.writerows({"piece": name, **figures} for name, figures in measured.items())
    with PINNED.open(newline="") as file:
        rows = {row.pop("piece"): row for row in csv.DictReader(file, delimiter="\t")}
    return {name: {figure: float(text) for figure, text in row.items() if text != "-"} for name, row in rows.items()}


@pytest.mark.parametrize("piece", [*PIECES, "example"])
def test_the_figures_are_the_pinned_ones(measured, pinned, piece):
    notes = len(read_piece(PIECES[piece]).notes) if piece in PIECES else math.inf
    wanted = {
        figure: pytest.approx(value, abs=max(MARGINS[figure], 100 * NOTES_OF_MARGIN.get(figure, 0) / notes + 0.1))
        for figure, value in pinned[piece].items()
    }
    assert measured[piece] == wanted, "if this is meant, run script/test tests/command/test_quality.py --repin"


@pytest.mark.parametrize("source", EXAMPLES)
def test_the_examples_notes_have_petzolds_names_and_places(example_scores, source):
    assert sorted(note[1:] for note in example_scores[source]) == sorted(note[1:] for note in petzolds_notes())
