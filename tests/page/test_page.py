"""The page, in Chromium."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
FAKE_KEYBOARD = """
    window.keyboard = {};
    navigator.requestMIDIAccess = async () => ({inputs: new Map([["one", window.keyboard]])});
"""
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    """Its microphone plays the example. It can reach no host but this one."""
    wave = tmp_path_factory.mktemp("microphone") / "minuet.wav"
    subprocess.run(["ffmpeg", "-v", "error", "-i", EXAMPLES / "minuet-rendered-audio.opus", wave], check=True)
    arguments = [
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={wave}",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=arguments)


@pytest.fixture
def page(browser, server):
    with browser.new_context(viewport={"width": 1360, "height": 900}) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on("request", lambda request: server[0].rstrip("/") in request.url or faults.append(request.url))
        page.add_init_script(FAKE_KEYBOARD)
        page.goto(server[0])
        yield page
        assert faults == []


@pytest.fixture
def minuet(page, audio):
    page.set_input_files("#file", audio)
    expect(page.locator("#summary")).to_contain_text("G major, 3/4")
    return page


def change(page, action):
    """Waits for the new score."""
    with page.expect_response("**/api/score*"):
        action()
    expect(page.locator("#score")).to_have_attribute("aria-busy", "false")


def download(page, format):
    page.select_option("#format", format)
    with page.expect_download() as started:
        page.click("#download")
    return Path(started.value.path())


def work_of(page):
    return json.loads(download(page, "json").read_text())


def test_a_recording_becomes_a_score_in_every_format(minuet):
    assert minuet.locator("#score .measure").count() == 16
    starts = {"pdf": b"%PDF", "mxl": b"PK", "mid?quantize=true": b"MThd", "png": b"\x89PNG", "npy": b"\x93NUMPY"}
    for format, start in starts.items():
        assert download(minuet, format).read_bytes().startswith(start)


def test_notes_are_corrected_by_keys_alone_and_undone(minuet):
    before = work_of(minuet)["notes"]
    minuet.focus("#roll")
    minuet.keyboard.press("ArrowRight")
    first = before[0]
    expect(minuet.locator("#selection")).to_have_text(f"{first['name']}, {first['hand']} hand")
    for key in ("ArrowDown", "h", "a"):
        change(minuet, lambda key=key: minuet.keyboard.press(key))
    notes = work_of(minuet)["notes"]
    assert len(notes) == len(before) + 1
    assert (notes[0]["pitch"], notes[0]["hand"] != first["hand"]) == (first["pitch"] - 1, True)
    change(minuet, lambda: minuet.click("#delete"))
    assert len(work_of(minuet)["notes"]) == len(before)
    for _ in range(4):
        change(minuet, lambda: minuet.keyboard.press("Control+z"))
    assert work_of(minuet)["notes"] == before


def test_metre_and_key_are_corrected(minuet):
    beats = len(work_of(minuet)["beats"])
    change(minuet, lambda: minuet.click("#later"))
    assert [beat["downbeat"] for beat in work_of(minuet)["beats"][:5]] == [False, True, False, False, True]
    change(minuet, lambda: minuet.click("#double"))
    assert len(work_of(minuet)["beats"]) == pytest.approx(2 * beats, rel=0.15)
    signature = minuet.locator("#readings button").first.inner_text().split()[0]
    change(minuet, lambda: minuet.locator("#readings button").first.click())
    expect(minuet.locator("#summary")).to_contain_text(signature)
    change(minuet, lambda: minuet.select_option("#key", "E♭ minor"))
    assert work_of(minuet)["keys"] == [{"time": 0, "fifths": -6, "mode": "minor"}]


@pytest.mark.parametrize(("button", "length"), [("#later", 4), ("#earlier", 2)])
def test_moving_a_later_bar_line_changes_only_the_bar_before(minuet, button, length):
    minuet.fill("#bar", "5")
    minuet.keyboard.press("Enter")
    change(minuet, lambda: minuet.click(button))
    bars = download(minuet, "tsv").read_text().splitlines()[1:]
    signatures = {int(cells[9]): cells[14] for cells in (row.split("\t") for row in bars)}
    assert {bar: signature for bar, signature in signatures.items() if signature != "3/4"} == {4: f"{length}/4"}


def test_taps_become_the_beats(minuet):
    minuet.click("#play")
    for _ in range(5):
        minuet.wait_for_timeout(700)
        minuet.keyboard.press("t")
    change(minuet, lambda: minuet.get_by_role("button", name="Use 5 taps").click())
    times = [beat["time"] for beat in work_of(minuet)["beats"]]
    assert max(after - before for before, after in zip(times, times[1:8], strict=False)) > 0.65


def test_a_reload_keeps_the_corrections_and_their_history(minuet):
    change(minuet, lambda: minuet.select_option("#key", "D major"))
    minuet.reload()
    expect(minuet.locator("#summary")).to_contain_text("D major")
    minuet.click("#undo")
    expect(minuet.locator("#summary")).to_contain_text("G major")


def test_a_second_tab_takes_the_work_over_and_the_first_can_take_it_back(minuet, server):
    other = minuet.context.new_page()
    other.goto(server[0])
    expect(minuet.locator("h1")).to_have_text("earscore is open in another tab")
    expect(other.locator("#summary")).to_contain_text("G major")
    change(other, lambda: other.select_option("#key", "D major"))
    minuet.get_by_role("link", name="Work in this tab instead").click()
    expect(minuet.locator("#summary")).to_contain_text("D major")


def test_saved_work_opens_with_its_corrections(minuet, tmp_path):
    change(minuet, lambda: minuet.click("#later"))
    saved = work_of(minuet)
    change(minuet, lambda: minuet.click("#undo"))
    (tmp_path / "other name.json").write_text(json.dumps(saved))
    change(minuet, lambda: minuet.set_input_files("#file", tmp_path / "other name.json"))
    assert work_of(minuet) == saved


@pytest.mark.parametrize("hear", ["source", "score", "both"])
def test_a_click_goes_to_a_bar_and_a_loop_stays_in_it(minuet, hear):
    minuet.select_option("#hear", hear)
    minuet.locator("#score .bar-box").nth(3).click(position={"x": 4, "y": 2})
    expect(minuet.locator("#bar")).to_have_value("4")
    minuet.check("#loop")
    minuet.click("#play")
    times = [minuet.wait_for_timeout(200) or float(minuet.inner_text("#clock")[2:]) for _ in range(14)]
    assert max(times) - min(times) == pytest.approx(1.2, abs=0.6)
    assert times != sorted(times)
    expect(minuet.locator("#score .measure").nth(3).locator(".cursor")).to_have_count(1)


def test_why_explains_the_bar_at_the_cursor(minuet):
    minuet.fill("#bar", "7")
    minuet.keyboard.press("Enter")
    minuet.get_by_role("button", name="Why this key?").click()
    expect(minuet.locator("#why")).to_contain_text("Bar 7")
    expect(minuet.locator("#why")).to_contain_text("G major")


@pytest.mark.parametrize("end", ["stop", "crash"])
def test_the_microphone_is_heard_live_and_its_take_outlasts_a_crash(page, end):
    with page.expect_response(lambda response: "api/hear" in response.url and response.json() != []):
        page.click("#record")
    page.wait_for_timeout(4000)
    page.click("#stop") if end == "stop" else page.reload()
    expect(page.locator("#summary")).to_contain_text("bars")
    assert {74, 67, 69, 71, 72} <= {note["pitch"] for note in work_of(page)["notes"]}


def test_a_midi_keyboard_is_recorded_with_its_pedal(page):
    page.click("#keyboard")
    expect(page.locator("#stop")).to_be_visible()
    messages = [[0xB0, 64, 127]] + [[status, pitch, 80] for pitch in (60, 62, 64, 65, 67) for status in (0x90, 0x80)]
    send = """messages => messages.forEach((data, step) =>
        keyboard.onmidimessage({data, timeStamp: performance.now() + 250 * step}))"""
    page.evaluate(send, [*messages, [0xB0, 64, 0]])
    page.click("#stop")
    expect(page.locator("#summary")).to_contain_text("bar")
    work = work_of(page)
    assert ([note["pitch"] for note in work["notes"]], len(work["pedal"])) == ([60, 62, 64, 65, 67], 1)


def test_names_stay_text_and_a_bad_file_harms_no_work(minuet, midi):
    name = "<img src=x onerror=alert(1)>"
    minuet.set_input_files("#file", {"name": f"{name}.mp3", "mimeType": "audio/mpeg", "buffer": b"no sound"})
    expect(minuet.locator("#notice")).to_contain_text(f"{name}.mp3: not audio")
    expect(minuet.locator("#summary")).to_be_visible()
    minuet.set_input_files("#file", {"name": f"{name}.mid", "mimeType": "audio/midi", "buffer": midi.read_bytes()})
    expect(minuet.locator("#score")).to_contain_text(name)
    assert minuet.locator("main img, #notice img").count() == 0


def test_a_narrow_window_needs_no_scrolling_sideways(minuet):
    minuet.set_viewport_size({"width": 360, "height": 700})
    assert minuet.evaluate("document.documentElement.scrollWidth") == 360


def test_a_file_that_is_too_large_is_named_as_that(page, tmp_path):
    with (tmp_path / "film.mov").open("wb") as file:
        file.truncate(4_100_000_000)  # takes no room
    page.set_input_files("#file", tmp_path / "film.mov")
    expect(page.locator("body")).to_contain_text("film.mov: too large: the page takes up to 4000 MB")
    work = "new Blob([new Uint8Array(101e6)])"
    refusal = f"import('./api.js').then((api) => api.engrave({work}, {{}})).catch((error) => error.message)"
    assert page.evaluate(refusal).startswith("too large: the page takes up to 100 MB")
