"""Takes from the microphone and a MIDI keyboard, none of which is ever lost."""

import pytest
from page_actions import (
    HeldRequests,
    click,
    download,
    downloaded,
    listed_titles,
    open_piece,
    piece_row,
    pitches_of,
    reload,
    settle,
    work_of,
)
from playwright.sync_api import expect

pytest_plugins = ["page_fixtures"]

SCALE = [60, 62, 64, 65, 67]


def play_scale(page, channels=(0,)):
    """Under the pedal, with a clock running."""
    page.click("#keyboard")
    expect(page.locator("#stop")).to_be_visible()
    steps = [[[kind + channel, pitch, 80] for channel in channels] for pitch in SCALE for kind in (0x90, 0x80)]
    send = """(steps) => {
        const now = performance.now();
        steps.forEach((messages, step) =>
            [[0xf8], ...messages].forEach((data) => keyboard.onmidimessage({data, timeStamp: now + 250 * step})));
    }"""
    page.evaluate(send, [[[0xB0 + channels[0], 64, 127]], *steps, [[0xB0 + channels[0], 64, 0]]])


def test_double_clicks_on_record_and_stop_make_one_take_and_show_its_level_and_time(page):
    with page.expect_response(lambda response: "api/hear" in response.url and response.json() != []):
        page.dblclick("#record")
    page.wait_for_function("() => document.getElementById('level').value > 0.2")
    expect(page.locator("#elapsed")).to_have_text("0:03")
    held = HeldRequests(page, "**/api/transcribe*")
    box = page.locator("#stop").bounding_box()
    for _ in range(2):
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect(page.locator("#activity")).to_contain_text("Listening")
    held.release()
    settle(page)
    assert {74, 67, 69, 71, 72} <= set(pitches_of(page))
    assert page.evaluate("microphones.map((stream) => stream.active)") == [False]
    assert download(page, "source").startswith(b"RIFF")
    assert listed_titles(page) == ["Recording 1"]


def test_a_take_outlasts_the_program_stopping_and_a_crash_of_the_page(page):
    page.route("**/api/hear/*", lambda route: route.abort())
    page.click("#record")
    expect(page.locator("#notice")).to_contain_text("The recording goes on")
    expect(page.locator("#elapsed")).to_have_text("0:02")
    reload(page)
    assert 74 in pitches_of(page)


@pytest.mark.parametrize("failure", ["before", "within"])
def test_a_take_that_could_not_be_written_outlasts_the_next_one(page, failure):
    def fail(route):
        return route.abort() if failure == "before" else route.fulfill(body='{"progress": 0.5}\n')

    page.route("**/api/transcribe*", fail, times=1)
    play_scale(page)
    click(page, "#stop")
    expect(page.locator("#notice")).to_contain_text("is kept under Pieces")
    play_scale(page)
    click(page, "#stop")
    assert listed_titles(page) == ["Keyboard 2", "Keyboard 1"]
    reload(page)
    assert (page.input_value("#title"), pitches_of(page)) == ("Keyboard 1", SCALE)


def test_a_cancelled_take_is_kept_and_can_be_written_later(page):
    page.route("**/api/transcribe*", lambda _: None, times=1)
    play_scale(page)
    with page.expect_request("**/api/transcribe*"):
        page.click("#stop")
    click(page, "#cancel")
    take = downloaded(page, piece_row(page, "Keyboard 1").get_by_role("button", name="Download recording"))
    assert take.startswith(b"MThd")
    open_piece(page, "Keyboard 1", "Write the score")
    assert pitches_of(page) == SCALE


@pytest.mark.parametrize("channels", [(0, 1), (9,)])
def test_a_midi_keyboard_is_recorded_with_its_pedal_on_any_channels(page, channels):
    play_scale(page, channels)
    click(page, "#stop")
    work = work_of(page)
    assert ([note["pitch"] for note in work["notes"]], len(work["pedal"])) == (SCALE, 1)


def test_a_take_without_notes_and_an_unanswered_question_leave_no_piece(page):
    page.click("#keyboard")
    click(page, "#stop")
    expect(page.locator("#notice")).to_contain_text("Nothing was played")
    page.evaluate("() => { navigator.mediaDevices.getUserMedia = () => new Promise(() => {}); }")
    page.click("#record")
    click(page, "#cancel")
    assert listed_titles(page) == []
