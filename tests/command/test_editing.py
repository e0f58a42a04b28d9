"""Corrections made in the JSON, and hints for some bars."""

import json
import re

import pytest

WRITTEN = ("pitch", "hand", "voice", "name", "position", "value")


@pytest.fixture
def again(transcribed, tmp_path):
    def transcribe(data, *options):
        (tmp_path / "edited.json").write_text(json.dumps(data))
        return transcribed("edited.json", *options)

    return transcribe


@pytest.fixture
def take(transcribed, midi):
    return transcribed(midi)


def written(data, start=0.0, end=1e9):
    return [[note[key] for key in WRITTEN] for note in data["notes"] if start <= note["onset"] < end]


def with_id(data, wanted):
    return next(note for note in data["notes"] if note["id"] == wanted)


def test_an_unchanged_file_comes_back_the_same_with_nothing_locked(take, again):
    assert again(take) == take
    assert "locked" not in json.dumps(take)


def test_a_bare_note_is_written_and_leaves_the_rest(take, again):
    before = written(take, 6)
    take["notes"].append({"onset": 2.54, "offset": 2.95, "pitch": 83})
    edited = again(take)
    added = with_id(edited, len(take["notes"]) - 1)
    assert (added["name"], added["hand"], added["position"]) == ("B5", "right", "3")
    assert written(edited, 6) == before


def test_what_is_typed_in_is_locked_and_outlasts_other_edits(take, again):
    with_id(take, 4)["hand"] = "left"
    with_id(take, 30)["value"] = "3/2"
    sharp = next(note for note in take["notes"] if note["name"] == "F#4")
    sharp["name"] = "Gb4"
    edited = again(take)
    edited["notes"] = [note for note in edited["notes"] if note["id"] not in (5, 31)]
    edited = again(again(edited), "--time-signature", "3/4", "--key", "D", "--split", "C4")
    assert (with_id(edited, 4)["hand"], with_id(edited, 4)["locked"]) == ("left", ["hand"])
    assert with_id(edited, 30)["value"] == "3/2"
    assert with_id(edited, sharp["id"])["name"] == "Gb4"


def test_a_copied_note_is_a_new_one_at_its_own_time(take, again):
    original = with_id(take, 40)
    take["notes"].insert(0, {**original, "onset": 2.54, "offset": 2.95, "pitch": 83})
    edited = again(take)
    assert with_id(edited, 40) == original
    assert next(note for note in edited["notes"] if note["pitch"] == 83)["position"] == "3"


def test_notes_that_have_lost_their_new_keys_are_not_taken_for_corrections(take, again):
    before = written(take)
    take["notes"] = [{key: note[key] for key in note.keys() - {"id", "voice"}} for note in take["notes"]]
    edited = again(take)
    assert written(edited) == before
    assert not any("locked" in note for note in edited["notes"])


def test_a_removed_beat_leaves_the_far_notes_their_values_and_bar_lines(take, again):
    values = [note["value"] for note in take["notes"] if note["onset"] > 16]
    del take["beats"][20]
    edited = again(take)
    late = [note for note in edited["notes"] if note["onset"] > 16]
    assert [note["value"] for note in late] == values
    assert abs(edited["beats"][int(late[-1]["position"])]["time"] - late[-1]["onset"]) < 0.1


def test_a_faster_copy_keeps_its_notes_and_gets_its_tempo(take, again):
    before, tempo = written(take), take["tempo_marks"][0]["tempo"]
    for item in take["notes"] + take["beats"]:
        item.update({key: item[key] / 2 for key in item.keys() & {"onset", "offset", "time"}})
    edited = again(take)
    assert written(edited) == before
    assert edited["tempo_marks"][0]["tempo"] == pytest.approx(2 * tempo, abs=6)


@pytest.mark.parametrize("bars", ["5-8", "5 \N{EN DASH} 8"])
def test_hints_hold_only_in_their_bars(transcribed, take, again, midi, bars):
    hints = ("--bars", bars, "--time-signature", "4/4", "--key", "Eb")
    edited = again(take, *hints)
    assert [signature["numerator"] for signature in edited["time_signatures"]] == [3, 4, 3]
    assert [key["fifths"] for key in edited["keys"]] == [1, -3, 1]
    assert written(edited, 14) == written(take, 14)
    assert written(transcribed(midi, *hints)) == written(edited)


def test_taps_change_only_their_stretch(take, again, tmp_path):
    times = [beat["time"] for beat in take["beats"]]
    taps = [time + 0.03 for time in times[12:21]]
    (tmp_path / "taps.txt").write_text("".join(f"{time}\n" for time in taps))
    edited = again(take, "--beats", "taps.txt")
    assert [beat["time"] for beat in edited["beats"]] == pytest.approx(times[:12] + taps + times[21:], abs=0.006)


def test_saved_work_keeps_its_style_and_its_shortest_note(earscore, transcribed, again, midi, tmp_path):
    take = transcribed(midi, "--chord-symbols", "--shortest", "4")
    take["notes"].append({"onset": 2.8, "offset": 2.9, "pitch": 83})
    assert all("/" not in note["position"] for note in again(take)["notes"])
    earscore("transcribe", "edited.json", "-o", "edited.musicxml")
    assert "<harmony>" in (tmp_path / "edited.musicxml").read_text()


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        ("--bars 9-3 --key D", 2, "is not a range of bars"),
        ("--bars 3-9", 2, "says where a hint holds"),
        ("--bars 30-40 --key D", 1, "no bar 30: they run from 1 to 16"),
    ],
)
def test_a_wrong_range_names_the_cause(earscore, midi, options, status, cause):
    assert re.search(cause, earscore("transcribe", midi, "-o", "a.json", *options.split(), status=status).stderr)
