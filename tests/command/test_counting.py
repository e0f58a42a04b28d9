"""How ordinary playing is counted: plain tunes, stops and false starts, swing, and one piece after another."""

import json
import subprocess
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from conftest import COMMAND, ROOT
from quality.player import play, save_midi
from quality.written import read_piece

ODE = """time: 4/4
tempo: 86
unit: 4
key: 0
playing: rubato=0 unsteadiness=0.03
right: E4 E4 F4 G4 | G4 F4 E4 D4 | C4 C4 D4 E4 | E4:3/2 D4:1/2 D4:2 | E4 E4 F4 G4 | G4 F4 E4 D4 | C4 C4 D4 E4 |
right: D4:3/2 C4:1/2 C4:2 | D4 D4 E4 C4 | D4 E4:1/2 F4:1/2 E4 C4 | D4 E4:1/2 F4:1/2 E4 D4 | C4 D4 G3:2 |
right: E4 E4 F4 G4 | G4 F4 E4 D4 | C4 C4 D4 E4 | D4:3/2 C4:1/2 C4:2 |
left: C3+G3:4 | B2+G3:4 | C3+E3:4 | G2+G3:4 | C3+G3:4 | B2+G3:4 | C3+E3:4 | G2+F3:2 C3+E3:2 |
left: G2+G3:4 | G2+G3:4 | G2+G3:2 G#2:2 | A2:2 G2:2 | C3+G3:4 | B2+G3:4 | C3+E3:4 | G2+F3:2 C3+E3:2 |
"""
WALTZ = """time: 3/4
tempo: 140
unit: 4
key: -1
right: A4:2 C5 | F5:2 E5 | D5:2 Bb4 | G4:3 | G4:2 Bb4 | E5:2 D5 | C5:2 A4 | F4:3 |
right: A4 Bb4 C5 | F5:2 C5 | D5 C5 Bb4 | G5:3 | F5:2 C5 | Bb4 A4 G4 | F4:3 |
left: F2 A3+C4 A3+C4 | F2 A3+C4 A3+C4 | Bb2 G3+D4 G3+D4 | Bb2 G3+D4 G3+D4 | C3 G3+Bb3 G3+Bb3 | C3 G3+Bb3 G3+Bb3 |
left: F2 A3+C4 A3+C4 | F2 A3+C4 A3+C4 | F2 A3+C4 A3+C4 | A2 F3+C4 F3+C4 | Bb2 G3+D4 G3+D4 | Bb2 G3+D4 G3+D4 |
left: C3 A3+C4 A3+C4 | C3 G3+Bb3 G3+Bb3 | F2+A3:3 |
"""
BLUES = (ROOT / "tests/quality/pieces/swing.txt").read_text()


@pytest.fixture
def perform(tmp_path):
    def perform(text, tempo=None, **manner):
        (path := tmp_path / "piece.txt").write_text(text)
        piece = read_piece(path)
        return play(replace(piece, tempo=tempo or piece.tempo, playing=piece.playing | manner))

    return perform


@pytest.fixture
def transcribe(tmp_path):
    def transcribe(performance, *options):
        """The JSON, with the MusicXML's text under "xml"."""
        save_midi(performance, take := tmp_path / "take.mid")
        outputs = ["-o", take.with_suffix(".json"), "-o", take.with_suffix(".musicxml")]
        subprocess.run([COMMAND, "transcribe", take, "-qf", *outputs, *options], check=True)
        return json.loads(outputs[1].read_text()) | {"xml": outputs[3].read_text()}

    return transcribe


def delayed(notes, seconds):
    return [replace(note, onset=note.onset + seconds, offset=note.offset + seconds) for note in notes]


def signatures(result):
    return [f"{one['numerator']}/{one['denominator']}" for one in result["time_signatures"]]


def bars(result):
    return result["xml"].count("<measure ")


def onsets(result):
    """In beats, without those of a chord's further notes."""
    return sorted({Fraction(note["position"]) for note in result["notes"]})


def true_onsets(performance):
    first = min(note.written.onset for note in performance.notes)
    return sorted({(note.written.onset - first) / performance.piece.beat for note in performance.notes})


@pytest.mark.parametrize("tempo", [76, 86, 104, 126])
def test_a_plain_tune_is_in_quarters(perform, transcribe, tempo):
    performance = perform(ODE, tempo)
    result = transcribe(performance)
    assert (signatures(result), bars(result)) == (["4/4"], 16)
    assert onsets(result) == true_onsets(performance)


def test_a_hesitation_adds_no_beats_and_no_fermata(perform, transcribe):
    performance = perform(ODE)
    for beat, seconds in {4: 0.4, 10: 0.6, 20: 0.3, 28: 0.8, 36: 0.5, 42: 0.4, 44: 0.7, 53: 0.35}.items():
        waited = [note for note in performance.notes if note.written.onset >= beat]
        performance.notes = [note for note in performance.notes if note not in waited] + delayed(waited, seconds)
    result = transcribe(performance)
    assert (signatures(result), bars(result)) == (["4/4"], 16)
    assert onsets(result) == true_onsets(performance)
    assert "<fermata" not in result["xml"]


def test_a_bar_that_is_played_twice_is_a_bar_of_its_own(perform, transcribe):
    performance = perform(ODE)
    again = performance.beats[40][0] - performance.beats[36][0] + 0.4
    before, after = (
        [n for n in performance.notes if test(n.written.onset)]
        for test in (lambda beat: beat < 40, lambda beat: beat >= 36)
    )
    performance.notes = before + delayed(after, again)
    result = transcribe(performance)
    assert (signatures(result), bars(result)) == (["4/4"], 17)


def test_a_long_note_in_steady_time_keeps_its_beats(perform, transcribe):
    held = ODE.replace("D4:3/2 C4:1/2 C4:2 | D4 D4", "C4:4 | D4 D4").replace(
        "G2+F3:2 C3+E3:2 |\nleft", "C3+E3:4 |\nleft"
    )
    performance = perform(held, 100, unsteadiness=0.01)
    result = transcribe(performance)
    assert onsets(result) == true_onsets(performance)
    assert "<fermata" not in result["xml"]


@pytest.mark.parametrize(("tempo", "swing"), [(96, 0.67), (128, 0.6), (128, 0.67), (128, 0.73), (184, 0.62)])
def test_swing_is_written_even_at_any_ratio_and_tempo(perform, transcribe, tempo, swing):
    result = transcribe(perform(BLUES, tempo, swing=swing))
    assert (signatures(result), bars(result), result["swing"]) == (["4/4"], 12, True)
    assert {onset.denominator for onset in onsets(result)} == {1, 2}
    assert "<swing>" in result["xml"]


def test_swing_can_be_set_either_way(perform, transcribe):
    assert not transcribe(perform(BLUES, swing=0.5))["swing"]
    assert transcribe(perform(BLUES, swing=0.5), "--swing", "on")["swing"]
    literal = transcribe(perform(BLUES, swing=2 / 3), "--swing", "off", "--time-signature", "4/4")
    assert not literal["swing"]
    assert np.mean([onset.denominator == 3 for onset in onsets(literal)]) > 0.3


@pytest.mark.parametrize("silence", [7, 3 * 3600])
def test_after_a_silence_metre_tempo_and_key_start_afresh(perform, transcribe, silence):
    performance, waltz = perform(ODE), perform(WALTZ)
    performance.notes += delayed(waltz.notes, performance.notes[-1].offset + silence)
    result = transcribe(performance)
    assert (signatures(result), [key["fifths"] for key in result["keys"]]) == (["4/4", "3/4"], [0, -1])
    assert bars(result) == 16 + 15


def test_a_walking_bass_alone_is_in_quarters(perform, transcribe):
    performance = perform(BLUES, 112)
    performance.notes = [note for note in performance.notes if note.written.hand == "left"]
    result = transcribe(performance, "--instrument", "bass guitar")
    assert onsets(result) == true_onsets(performance)


def test_strummed_chords_are_in_four(perform, transcribe):
    shapes = ["G2+B2+D3+G3+B3+G4", "E2+B2+E3+G3+B3+E4", "C3+E3+G3+C4+E4", "D3+A3+D4+F#4"] * 2
    strums = " ".join("{0}:2 {1} {2}:2 {2} {1} {2} |".format(*[shape] * 2, shape[6:]) for shape in shapes)
    performance = perform(f"time: 4/4\ntempo: 100\nunit: 8\nkey: 1\nplaying: rubato=0 spread=0.014\nright: {strums}")
    result = transcribe(performance, "--instrument", "guitar")
    assert (signatures(result), bars(result), result["xml"].count("<repeat ")) == (["4/4"], 4, 1)


def test_a_new_key_signature_stands_at_the_first_bar_that_needs_it(perform, transcribe):
    performance = perform(ODE, 100, unsteadiness=0.01)
    length = performance.beats[60][0] - performance.beats[0][0] + 4 * 0.6
    lifted = [replace(note, pitch=note.pitch + 1) for note in delayed(performance.notes, length)]
    performance.notes += lifted
    keys = transcribe(performance)["keys"]
    assert [key["fifths"] for key in keys] == [0, -5]
    assert keys[1]["time"] == pytest.approx(min(note.onset for note in lifted), abs=0.1)


def test_a_blues_has_the_signature_of_its_tonic(perform, transcribe):
    one, four, five = "G2+B3+F4", "C3+Bb3+E4", "D3+C4+F#4"
    twelve_bars = [one, four, one, one, four, four, one, one, five, four, one, five]
    left = " ".join(f"{chord}:3 {chord}:5 |" for chord in twelve_bars)
    right = "G4 Bb4 C5 D5 F5 D5 Bb4 G4 | " * 12
    result = transcribe(perform(f"time: 4/4\ntempo: 120\nunit: 8\nkey: 1\nright: {right}\nleft: {left}"))
    assert [(key["fifths"], key["mode"]) for key in result["keys"]] == [(1, "major")]


def test_a_broken_chord_whose_keys_stay_down_is_one_line(perform, transcribe):
    figures = ["A2 E3 A3 C4", "F2 C3 F3 A3", "C3 G3 C4 E4", "G2 D3 G3 B3"] * 2
    left = " ".join(f"{figure} {figure} |" for figure in figures)
    right = "E5:4 A5:4 | F5:6 C5:2 | E5:4 G5:4 | D5:8 | " * 2
    performance = perform(f"time: 4/4\ntempo: 76\nunit: 8\nkey: 0\nplaying: rubato=0\nright: {right}\nleft: {left}")
    low = [note for note in performance.notes if note.pitch < 70]
    ends = {id(note): low[index | 3].offset for index, note in enumerate(low)}
    held = [replace(note, offset=ends.get(id(note), note.offset)) for note in performance.notes]
    result = transcribe(replace(performance, notes=held))
    assert {note["voice"] for note in result["notes"]} == {1}
