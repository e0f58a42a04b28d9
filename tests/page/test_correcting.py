"""Corrections of notes and bars, by the mouse and by keys."""

import json

import pytest
from page_actions import (
    HeldRequests,
    bars_of,
    choose,
    click,
    click_bar,
    clock_of,
    download,
    enter,
    open_files,
    open_piece,
    pitches_of,
    press,
    settle,
    tune,
    work_of,
)
from playwright.sync_api import expect

pytest_plugins = ["page_fixtures"]


def notes_of(page):
    return {note["id"]: note for note in work_of(page)["notes"]}


def downbeats_of(page):
    return [beat["time"] for beat in work_of(page)["beats"] if beat["downbeat"]]


def test_a_recording_becomes_a_score_in_every_format(page, opening):
    open_files(page, opening)
    assert page.locator("#score g.note").count() >= 15
    starts = {"pdf": b"%PDF", "mxl": b"PK", "mid?quantize=true": b"MThd", "png": b"\x89PNG", "npy": b"\x93NUMPY"}
    for format, start in starts.items():
        assert download(page, format).startswith(start)
    assert download(page, "source") == opening.read_bytes()


def test_notes_are_corrected_by_keys_alone_and_undone(minuet):
    before = notes_of(minuet)
    first = next(iter(before.values()))
    press(minuet, "ArrowRight")
    expect(minuet.locator("#selection")).to_have_text(f"{first['name']}, {first['hand']} hand")
    press(minuet, "ArrowDown", "h", "a")
    notes = notes_of(minuet)
    assert len(notes) == len(before) + 1
    assert (notes[first["id"]]["pitch"], notes[first["id"]]["hand"] != first["hand"]) == (first["pitch"] - 1, True)
    press(minuet, "Delete")
    assert notes_of(minuet).keys() == before.keys()
    press(minuet, *["Control+z"] * 4)
    assert notes_of(minuet) == before


def test_a_note_that_is_moved_past_another_leaves_it_alone(page):
    open_files(page, tune("take", [69, 72, 69, 65]))
    press(page, "ArrowRight", "a")
    added = pitches_of(page)[1]
    for _ in range(7):
        press(page, "ArrowDown")
    assert pitches_of(page)[:2] == [added - 7, 69]


def test_held_keys_make_one_request_and_follow_a_note_that_is_still_being_added(page):
    open_files(page, tune("take"))
    held = HeldRequests(page, "**/api/score*")
    for key in ["a", *["ArrowDown"] * 12]:
        page.keyboard.press(key)
    held.release()
    settle(page)
    assert [len(json.loads(route.request.post_data.split("\n")[0])["edits"]) for route in held.routes] == [1, 12]
    assert pitches_of(page)[:2] == [48, 60]


def test_an_edit_engraves_only_its_own_line_and_leaves_the_view_where_it_was(page):
    open_files(page, tune("long", [60, 64, 67, 72, 71, 67, 62, 65] * 40))
    page.wait_for_function("() => !document.querySelector('.line:empty')")
    enter(page, "#bar", 50)
    press(page, "ArrowRight")
    page.evaluate("() => document.querySelectorAll('.line > svg').forEach((svg) => svg.classList.add('old'))")
    scrolled = page.evaluate("document.getElementById('score').scrollTop")
    press(page, "Control+ArrowUp")
    expect(page.locator(".line > svg:not(.old) .note.selected")).to_be_in_viewport()
    assert page.locator(".line > svg:not(.old)").count() == 1
    assert page.evaluate("document.getElementById('score').scrollTop") == scrolled > 0


def test_a_notes_octave_spelling_length_and_voice_are_set(page):
    open_files(page, tune("take", [61, 62, 64, 66, 69, 66, 62, 62]))
    name = work_of(page)["notes"][0]["name"]
    page.locator("#score .notehead").first.click(force=True)
    click(page, "#spell")
    click(page, "#octave-up")
    choose(page, "#voice", "2")
    choose(page, "#value", "1/2")
    note = work_of(page)["notes"][0]
    assert (note["pitch"], note["voice"], note["value"], note["name"][0] != name[0]) == (73, 2, "1/2", True)
    press(page, "3")
    assert (page.input_value("#value"), work_of(page)["notes"][0]["value"]) == ("1/4", "1/4")


def test_slurs_hairpins_and_chord_symbols_are_written(page):
    open_files(page, tune("take"))
    press(page, "ArrowRight", "Shift+ArrowRight", "Shift+ArrowRight", "s", "<")
    enter(page, "#chord", "Bbm7/F")
    score = download(page, "musicxml")
    assert [mark for mark in (b"<slur", b"crescendo", b"minor-seventh") if mark not in score] == []


def test_the_roll_adds_and_drags_notes_where_the_pointer_is(minuet):
    before, box = notes_of(minuet), minuet.locator("#roll").bounding_box()
    x, y = box["width"] - 50, box["y"] + 5
    minuet.mouse.click(x, y)
    time = clock_of(minuet)
    minuet.mouse.dblclick(x, y)
    settle(minuet)
    [added] = [note for id, note in notes_of(minuet).items() if id not in before]
    assert added["onset"] == pytest.approx(time, abs=0.3)
    assert 12 < time < 16
    minuet.mouse.move(x + 15, y)
    minuet.mouse.down()
    minuet.mouse.move(x - 75, y + 10, steps=3)
    minuet.mouse.up()
    moved = notes_of(minuet)[added["id"]]
    assert (moved["onset"], moved["pitch"] < added["pitch"]) == (pytest.approx(added["onset"] - 1, abs=0.2), True)


def test_metre_key_and_tempo_change_from_a_bar_on_and_the_boxes_follow_the_cursor(minuet):
    before = bars_of(minuet)
    click_bar(minuet, 9)
    expect(minuet.locator("#scope")).to_have_text("From bar 9 on")
    enter(minuet, "#signature", "2/4")
    choose(minuet, "#key", "E♭ minor")
    after = bars_of(minuet)
    assert [(bar["time_signature"], bar["key"]) for bar in after[7:9]] == [("3/4", "G major"), ("2/4", "E-flat minor")]
    assert (after[:7], after[-2]["time_signature"]) == (before[:7], "2/4")
    assert (minuet.input_value("#signature"), minuet.input_value("#key")) == ("2/4", "E-flat minor")
    enter(minuet, "#tempo", 58)
    assert int(minuet.input_value("#tempo")) == pytest.approx(58, abs=6)
    choose(minuet, "#key", "As it sounds")
    assert minuet.input_value("#key") == "G major"
    click_bar(minuet, 3)
    assert (minuet.input_value("#signature"), int(minuet.input_value("#tempo"))) == ("3/4", pytest.approx(116, abs=6))


def test_shift_chooses_the_bars_that_a_hint_is_for(minuet):
    click_bar(minuet, 7)
    click_bar(minuet, 5, "Shift")
    expect(minuet.locator("#scope")).to_have_text("Bars 5 to 7")
    choose(minuet, "#shortest", "8")
    assert [bar["number"] for bar in bars_of(minuet) if bar["shortest"]] == [5, 6, 7]


def test_a_refused_edit_says_why_and_changes_nothing(minuet):
    enter(minuet, "#signature", "3/5")
    expect(minuet.locator("#notice")).to_contain_text("3/5")
    expect(minuet.locator("#signature")).to_have_value("3/4")
    expect(minuet.locator("#undo")).to_be_disabled()


@pytest.mark.parametrize(("button", "step"), [("#later", 2), ("#earlier", -2)])
def test_two_quick_presses_move_the_same_bar_line_twice(minuet, button, step):
    times = [beat["time"] for beat in work_of(minuet)["beats"]]
    enter(minuet, "#bar", 5)
    held = HeldRequests(minuet, "**/api/score*")
    minuet.dblclick(button)
    held.release()
    settle(minuet)
    moved, downbeats = times[12 + step : 45 : 3], downbeats_of(minuet)
    assert (downbeats[:3], [time for time in downbeats if moved[0] <= time <= moved[-1]]) == (times[:9:3], moved)
    assert clock_of(minuet) == pytest.approx(moved[0], abs=0.15)


def test_halve_and_double_keep_the_metre_and_scale_the_tempo_that_is_shown(minuet):
    tempo = int(minuet.input_value("#tempo"))
    for button, factor in (("#double", 2), ("#halve", 1), ("#halve", 0.5)):
        click(minuet, button)
        assert int(minuet.input_value("#tempo")) == pytest.approx(factor * tempo, rel=0.06)
        assert minuet.input_value("#signature") == "3/4"
    signature = minuet.locator("#readings button").first.inner_text().split()[0]
    click(minuet, "#readings button")
    expect(minuet.locator("#summary")).to_contain_text(signature)


def test_taps_change_only_their_stretch_and_stay_with_their_piece(minuet):
    enter(minuet, "#bar", 3)
    click(minuet, "#later")
    before = downbeats_of(minuet)
    enter(minuet, "#bar", 11)
    press(minuet, "Space")
    for _ in range(4):
        minuet.keyboard.press("t")
        minuet.wait_for_timeout(750)
    minuet.check("#loop")
    open_files(minuet, tune("next"))
    assert (minuet.is_visible("#taps"), minuet.is_checked("#loop")) == (False, False)
    open_piece(minuet, "take")
    minuet.get_by_role("button", name="Use 4 taps").click()
    times = [beat["time"] for beat in work_of(minuet)["beats"] if before[9] < beat["time"] < before[12]]
    assert max(after - time for time, after in zip(times, times[1:], strict=False)) > 0.65
    assert downbeats_of(minuet)[:8] == before[:8]


def test_the_style_is_set_shown_and_undone(minuet):
    click(minuet, "#page-tools summary")
    enter(minuet, "[data-style=transpose]", -2)
    enter(minuet, "[data-style=composer]", "Chr. Petzold")
    choose(minuet, "[data-style=paper]", "Letter")
    click(minuet, "[data-mark=dynamics]")
    style = {"transpose": "-2", "composer": "Chr. Petzold", "paper": "letter", "without": "dynamics"}
    score = download(minuet, "musicxml")
    assert (work_of(minuet)["style"], b"<fifths>-1<" in score, b"<dynamics" in score) == (style, True, False)
    press(minuet, *["Control+z"] * 4)
    assert (minuet.input_value("[data-style=transpose]"), minuet.is_checked("[data-mark=dynamics]")) == ("", True)


def test_an_arrangement_can_be_told_which_notes_are_the_tune(minuet):
    choose(minuet, "[data-style=arrangement]", "Lead sheet")
    minuet.locator("#score .notehead").first.click(force=True)
    expect(minuet.locator("#selection")).to_have_text("D5, right hand, in the tune")
    press(minuet, "m")
    expect(minuet.locator("#selection")).to_have_text("D5, right hand")


def test_space_plays_and_undo_works_after_any_control(minuet):
    before = work_of(minuet)
    for act in (
        lambda: click(minuet, "#later"),
        lambda: click(minuet, "#chords"),
        lambda: choose(minuet, "#key", "D major"),
        lambda: enter(minuet, "#signature", "2/4"),
        lambda: enter(minuet, "#title", "A minuet"),
    ):
        act()
        for label in ("Pause", "Play"):
            press(minuet, "Space")
            expect(minuet.locator("#play")).to_have_text(label)
        press(minuet, "Control+z")
        assert work_of(minuet) == before
    assert (minuet.input_value("#signature"), minuet.input_value("#title")) == ("3/4", "take")


def test_why_answers_in_a_musicians_words_with_a_button_for_the_alternative(minuet):
    enter(minuet, "#bar", 7)
    for question, answer in (("Why these hands?", "hand"), ("Why this metre?", "3/4"), ("Why this key?", "G major")):
        minuet.get_by_role("button", name=question).click()
        expect(minuet.locator("#why")).to_contain_text(answer)
        words = minuet.inner_text("#why")
        assert ("Bar 7" in words, "network" in words, "--" in words) == (True, False, False)
    label = minuet.locator("#why button").first.inner_text()
    click(minuet, "#why button")
    assert minuet.input_value("#key") != "G major"
    assert minuet.input_value("#key") in label


def test_an_instrument_is_changed_and_notes_move_between_parts(page):
    def parts():
        work = work_of(page)
        return [part["program"] for part in work["parts"]], [note.get("part", 0) for note in work["notes"]][:2]

    open_files(page, tune("take"))
    choose(page, "#players select", "Flute")
    assert parts() == ([73], [0, 0])
    page.focus("#score")
    press(page, "ArrowRight")
    choose(page, "#played-by", "Cello")
    assert parts() == ([73, 42], [1, 0])
    assert page.locator("#players select").evaluate_all("menus => menus.map(({value}) => value)") == ["Flute", "Cello"]
    assert page.input_value("#played-by") == "1"
    choose(page, "#played-by", "0")
    assert parts() == ([73], [0, 0])
    press(page, "Control+z", "Control+z", "Control+z")
    assert page.input_value("#players select") == "Piano"
