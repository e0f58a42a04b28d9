import csv
import json

import mir_eval
import numpy as np
import pytest


def random_notes(random):
    """Rows of onset, offset, pitch and velocity: a reference, and a faulty estimate of it."""
    onsets = np.sort(random.uniform(0.2, 20, 300))
    truth = np.column_stack(
        [onsets, onsets + random.uniform(0.1, 0.8, 300), random.integers(60, 72, 300), random.integers(20, 110, 300)]
    ).round(3)
    estimate = (truth + random.normal(0, [0.03, 0.06, 0.3, 8], truth.shape))[random.random(300) > 0.1]
    estimate[:, 1] = np.maximum(estimate[:, 1], estimate[:, 0] + 0.01)
    estimate[:, 2:] = estimate[:, 2:].round().clip(1, 127)
    return truth, estimate[estimate[:, 0].argsort()].round(3)


def save_notes(path, notes):
    np.savetxt(path, notes, "%.3f", "\t", header="onset\toffset\tpitch\tvelocity", comments="")


def save_frames(path, times, frames):
    path.write_text("".join("\t".join(map(str, [time, *row])) + "\n" for time, row in zip(times, frames, strict=True)))


def note_figures(truth, estimate):
    """By mir_eval, of rows that begin with onset, offset and pitch."""
    sides = [side for notes in (truth, estimate) for side in (notes[:, :2], mir_eval.util.midi_to_hz(notes[:, 2]))]
    onset = mir_eval.transcription.precision_recall_f1_overlap(*sides, offset_ratio=None)
    return {
        "onset_precision": onset[0],
        "onset_recall": onset[1],
        "onset_f1": onset[2],
        "offset_f1": mir_eval.transcription.precision_recall_f1_overlap(*sides)[2],
    }


def frame_figures(*times_and_frames):
    frames = mir_eval.multipitch.evaluate(*times_and_frames)
    names = {"precision": "Precision", "recall": "Recall", "accuracy": "Accuracy", "etot": "Total Error"}
    return {f"frame_{ours}": frames[theirs] for ours, theirs in names.items()}


def between_semitones(notes, random):
    return np.column_stack([notes[:, :2], notes[:, 2] + random.uniform(-0.5, 0.5, len(notes))])


def frames_of(notes, times):
    return [
        mir_eval.util.midi_to_hz(np.unique(notes[(notes[:, 0] <= time + 1e-9) & (time + 1e-9 < notes[:, 1]), 2]))
        for time in times
    ]


@pytest.fixture
def figures(earscore):
    return lambda *paths: json.loads(earscore("evaluate", *paths, "--json").stdout)["mean"]


@pytest.mark.parametrize("seed", range(5))
def test_note_and_frame_figures_equal_mir_evals(figures, tmp_path, seed):
    truth, estimate = random_notes(np.random.default_rng(seed))
    save_notes(tmp_path / "truth.tsv", truth)
    save_notes(tmp_path / "estimate.tsv", estimate)
    ours = figures("estimate.tsv", "truth.tsv")

    sides = [(notes[:, :2], mir_eval.util.midi_to_hz(notes[:, 2]), notes[:, 3]) for notes in (truth, estimate)]
    times = np.arange(2200) / 100
    theirs = {
        **note_figures(truth, estimate),
        "velocity_f1": mir_eval.transcription_velocity.precision_recall_f1_overlap(*sides[0], *sides[1])[2],
        **frame_figures(times, frames_of(truth, times), times, frames_of(estimate, times)),
    }
    assert {name: ours[name] for name in theirs} == pytest.approx(theirs, abs=1e-9)


@pytest.mark.parametrize("header", ["", "Take 2", "Onset\tOffset\tFrequency (Hz)"])
def test_lists_of_notes_in_hertz_give_mir_evals_figures(figures, tmp_path, header):
    random = np.random.default_rng(len(header))
    truth, estimate = (between_semitones(notes, random) for notes in random_notes(random))
    truth[:5, 0] = truth[0, 0]  # a chord, whose rows are as close as frames
    for name, notes in (("truth.txt", truth), ("estimate.txt", estimate)):
        rows = np.column_stack([notes[:, :2], mir_eval.util.midi_to_hz(notes[:, 2])])
        np.savetxt(tmp_path / name, rows, delimiter="\t", header=header, comments="")
    ours, times = figures("estimate.txt", "truth.txt"), np.arange(2200) / 100
    theirs = note_figures(truth, estimate)
    theirs |= frame_figures(times, frames_of(truth, times), times, frames_of(estimate, times))
    assert {name: ours[name] for name in theirs} == pytest.approx(theirs, abs=1e-9)


@pytest.mark.filterwarnings("ignore:Estimate times not equal")
@pytest.mark.parametrize("true_hop, hop", [(0.01, 0.01), (0.01, 0.02), (256 / 44100, 0.01), (0.0464, 0.0116)])
def test_frames_between_semitones_give_mir_evals_figures(figures, tmp_path, true_hop, hop):
    random = np.random.default_rng(0)
    truth, estimate = (between_semitones(notes, random) for notes in random_notes(random))
    sides = []
    for name, notes, times in (
        ("truth.txt", truth, np.arange(0, 8, true_hop)),
        ("estimate.txt", estimate, np.arange(1, 9, hop)),
    ):
        sides += [times, frames_of(notes, times)]
        save_frames(tmp_path / name, *sides[-2:])
    ours, theirs = figures("estimate.txt", "truth.txt"), frame_figures(*sides)
    assert {name: ours[name] for name in theirs} == pytest.approx(theirs, abs=1e-9)


def test_frames_of_two_voices_are_no_notes_and_may_lie_either_side_of_a_quarter_tone(figures, tmp_path):
    for name, hertz in (("plus45.txt", 451.59), ("plus55.txt", 454.2)):
        save_frames(tmp_path / name, np.arange(50) / 100, [[hertz / 8, hertz]] * 50)
    ours = figures("plus55.txt", "plus45.txt")
    assert (ours["frame_f1"], "onset_f1" in ours) == (1, False)


@pytest.mark.parametrize(
    "table, cause",
    [
        ("0.5 1.0 60\n1.0 1.5 62\n", "with pitch or frequency"),  # MIDI numbers, or hertz
        ("0.5 1.0 440 64\n1.0 1.5 392 70\n", "with pitch or frequency"),
        ("0.5 440 0.4\n1.0 494 0.5\n", "Name them in a header row"),
        ("onset,pitch,onset\n1,60,2\n", "line 1: two columns are named onset"),
        ("onset,pitch\n1,440\n", 'name a column of hertz "frequency"'),
    ],
)
def test_notes_whose_columns_are_ambiguous_are_refused(earscore, tmp_path, table, cause):
    (tmp_path / "notes.txt").write_text(table)
    assert cause in earscore("evaluate", "notes.txt", "notes.txt", status=1).stderr


@pytest.mark.parametrize("seed", range(3))
def test_beat_figures_equal_mir_evals(figures, tmp_path, seed):
    random = np.random.default_rng(seed)
    truth = np.cumsum(random.uniform(0.15, 0.6, 120))
    estimate = np.cumsum(random.uniform(0.1, 0.5, 150))
    for name, beats, bar in (("truth.tsv", truth, 4), ("estimate.tsv", estimate, 3)):
        np.savetxt(tmp_path / name, np.column_stack([beats, np.arange(len(beats)) % bar == 0]), ["%.9f", "%d"], "\t")
    theirs = {
        "beat_f": mir_eval.beat.f_measure(truth, estimate),
        "downbeat_f": mir_eval.beat.f_measure(truth[::4], estimate[::3]),
    }
    assert figures("estimate.tsv", "truth.tsv") == pytest.approx(theirs)


def test_labels_are_the_share_of_notes_that_have_them_right(figures, tmp_path):
    notes = [{"onset": time, "offset": time + 0.5, "pitch": 60, "hand": "right"} for time in range(4)]
    estimate = {
        "notes": notes,
        "beats": [{"time": time, "downbeat": time == 0} for time in range(4)],
        "time_signatures": [{"time": 0, "numerator": 4, "denominator": 4}],
        "keys": [{"time": 0, "fifths": 1}],
    }
    (tmp_path / "estimate.json").write_text(json.dumps(estimate))
    rows = [
        "onset,pitch,staff,key_fifths,time_signature",
        "0,60,1,1,3/4",
        "1,60,1,1,3/4",
        "2,60,1,0,3/4",
        "3,60,2,0,4/4",
    ]
    (tmp_path / "truth.csv").write_text("\n".join(rows))
    ours = figures("estimate.json", "truth.csv")
    assert (ours["hand"], ours["key"], ours["time_signature"]) == (0.75, 0.5, 0.25)
    assert "offset_f1" not in ours


def test_a_transcription_agrees_with_itself_in_every_format(earscore, figures, midi):
    earscore("transcribe", midi, "--out-dir", "out", "--format", "json,mid,tsv")
    for other in ("out/take.json", "out/take.mid", "out/take.tsv"):
        ours = figures(other, "out/take.json")
        ours.pop("rests", None)  # a count of the estimate's own, and no agreement
        assert ours.pop("frame_etot") == pytest.approx(0, abs=0.01)
        assert ours == pytest.approx(dict.fromkeys(ours, 1), abs=0.01)
        assert {"hand", "key", "time_signature"} <= ours.keys()


@pytest.mark.parametrize("seed", range(3))
def test_tune_and_chord_figures_equal_mir_evals(earscore, figures, midi, tmp_path, seed):
    earscore("transcribe", midi, "--arrangement", "lead-sheet", "-o", "sheet.json")
    sheet, random = json.loads((tmp_path / "sheet.json").read_text()), np.random.default_rng(seed)
    tune = np.array([[note["onset"], note["offset"], note["pitch"]] for note in sheet["notes"] if note["melody"]])
    sung = tune[random.random(len(tune)) > 0.2]
    sung[::7, 2] += 12
    np.savetxt(tmp_path / "take.melody.tsv", sung, delimiter="\t")
    edges = np.sort(random.uniform(0, 30, 41))
    spans = np.column_stack([edges[:-1], edges[1:]])
    labels = random.choice(["G:maj", "G:maj/3", "D:7", "D:maj/b7", "C:maj", "A:min7", "G:sus4", "N", "X"], 40).tolist()
    rows = (f"{start} {end} {label}\n" for (start, end), label in zip(spans, labels, strict=True))
    (tmp_path / "take.chords.lab").write_text("".join(rows))
    changes = [max(0, chord["time"]) for chord in sheet["chords"]] + [100]
    found = np.column_stack([changes[:-1], changes[1:]]), [chord["label"] for chord in sheet["chords"]]
    theirs, ours = mir_eval.chord.evaluate(spans, labels, *found), figures("sheet.json", midi)
    assert (ours["chords_majmin"], ours["chords_sevenths"]) == pytest.approx((theirs["majmin"], theirs["sevenths"]))
    assert ours["melody_f1"] == pytest.approx(note_figures(sung, tune)["onset_f1"])


def test_figures_of_the_page_equal_the_yardsticks(earscore, figures, midi, tmp_path, public_files, monkeypatch):
    monkeypatch.syspath_prepend(public_files.parent / "yardsticks")
    from score_clutter import score_clutter
    from score_notation import score_notation

    earscore("transcribe", midi, "-o", "truth.json", "-o", "truth.tsv")
    earscore("transcribe", midi, "--split", "C4", "-o", "poor.json", "-o", "poor.musicxml")
    with (tmp_path / "truth.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    columns = ["onset", "pitch", "score_onset", "score_duration", "name", "key_fifths", "time_signature"]
    table = [[*columns, "staff"], *([*map(row.get, columns), "1" if row["hand"] == "right" else "2"] for row in rows)]
    (tmp_path / "truth.notes.tsv").write_text("".join("\t".join(row) + "\n" for row in table))
    beats = json.loads((tmp_path / "truth.json").read_text())["beats"]
    np.savetxt(tmp_path / "truth.beats.tsv", [[beat["time"], beat["downbeat"]] for beat in beats], ["%.4f", "%d"], "\t")
    ours = figures("poor.json", "truth.notes.tsv")
    theirs = score_notation(tmp_path / "poor.musicxml", tmp_path / "truth.notes.tsv")
    assert 0 < ours["bars_clean"] < 1
    for name in ("bars_clean", "bars_in_time", "value_scaled", "barline_f1", "spelling"):
        assert ours[name] == pytest.approx(theirs[name], abs=0.02), name
    assert 100 * ours["rests"] == pytest.approx(score_clutter(tmp_path / "poor.musicxml")["rests"])


def test_folders_are_paired_by_name_into_a_table(earscore, tmp_path):
    truth, estimate = random_notes(np.random.default_rng(0))
    for name, notes in {
        "est/a.tsv": truth,
        "est/b.tsv": estimate,
        "est/c.tsv": truth,
        "ref/a.notes.tsv": truth,
        "ref/b.notes.tsv": truth,
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        save_notes(tmp_path / name, notes)
    done = earscore("evaluate", "est", "ref", status=1)
    header, first, second, mean = (line.split() for line in done.stdout.splitlines())
    column = header.index("onset_f1")
    assert (first[0], first[column], mean[0]) == ("a", "100.0", "mean")
    assert float(mean[column]) == pytest.approx((100 + float(second[column])) / 2, abs=0.06)
    assert "c.tsv: has no reference" in done.stderr


def test_columns_are_found_by_their_names_as_people_type_them(earscore, tmp_path):
    (tmp_path / "plain.tsv").write_text("onset\tpitch\thand\tkey_fifths\n1\t60\tright\t2\n")
    (tmp_path / "typed.tsv").write_text("Key Fifths\tHand\tPitch [MIDI]\tOnset (s)\n2\tRight\t60\t1\n")
    figures = json.loads(earscore("evaluate", "typed.tsv", "plain.tsv", "--json").stdout)["mean"]
    assert (figures["hand"], figures["key"]) == (1, 1)
    (tmp_path / "plain.txt").write_text("1 db\n2 b\n3 db\n")
    (tmp_path / "typed.csv").write_text("Downbeat,No.,Time (s)\n1,1,1.0\n0,2,2.0\n1,3,3.0\n")
    figures = json.loads(earscore("evaluate", "typed.csv", "plain.txt", "--json").stdout)["mean"]
    assert (figures["beat_f"], figures["downbeat_f"]) == (1, 1)


def test_two_columns_of_whole_numbers_are_not_taken_for_decimal_commas(earscore, tmp_path):
    (tmp_path / "plain.tsv").write_text("onset\tpitch\n1\t60\n2\t62\n")
    (tmp_path / "typed.csv").write_text("onset,pitch\n1,60\n2,62\n")
    assert json.loads(earscore("evaluate", "typed.csv", "plain.tsv", "--json").stdout)["mean"]["onset_f1"] == 1
    (tmp_path / "plain.txt").write_text("1 db\n2 b\n3 db\n")
    (tmp_path / "beats.csv").write_text("1,db\n2,b\n3,db\n")
    assert json.loads(earscore("evaluate", "beats.csv", "plain.txt", "--json").stdout)["mean"]["downbeat_f"] == 1


def test_pitches_may_be_given_by_name(earscore, tmp_path):
    (tmp_path / "plain.tsv").write_text("onset\tpitch\n1\t60\n2\t70\n")
    (tmp_path / "typed.csv").write_text("Pitch,Onset\nC4,1\nBb4,2\n")
    assert json.loads(earscore("evaluate", "typed.csv", "plain.tsv", "--json").stdout)["mean"]["onset_f1"] == 1


def test_a_column_without_a_name_does_not_shift_the_others(earscore, tmp_path):
    (tmp_path / "r.txt").write_text('"onset" "pitch"\n"1" 0.5 60\n"2" 1.5 62\n')
    assert "line 2: there are more cells than the header" in earscore("evaluate", "r.txt", "r.txt", status=1).stderr


def test_times_in_another_unit_are_not_taken_for_seconds(earscore, tmp_path):
    (tmp_path / "notes.csv").write_text("Onset (ms),Pitch\n500,60\n1000,62\n")
    assert "header row with onset" in earscore("evaluate", "notes.csv", "notes.csv", status=1).stderr
    (tmp_path / "beats.txt").write_text("500\n1000\n1500\n")
    assert "give their times in seconds" in earscore("evaluate", "beats.txt", "beats.txt", status=1).stderr


def test_a_spreadsheets_error_is_not_taken_for_a_comment(earscore, tmp_path):
    (tmp_path / "a.tsv").write_text("# my notes\nonset\tpitch\n#VALUE!\t60\n2\t62\n")
    assert 'line 3: "#VALUE!" is not a number' in earscore("evaluate", "a.tsv", "a.tsv", status=1).stderr
