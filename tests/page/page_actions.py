"""What the tests do on the page, and read from it."""

import io
import json
from pathlib import Path

import mido
from playwright.sync_api import expect

IS_SETTLED = """() => document.body.dataset.stage !== "waiting"
    && document.getElementById("score").ariaBusy !== "true" """
STORED_WORK = """async () => {
    const {get} = await import("./store.js");
    return (await get(`state/${await get("open")}`)).text;
}"""


def settle(page):
    """Waits until all that was asked for has been answered, and the lines in sight engraved."""
    page.wait_for_function(IS_SETTLED)


def open_files(page, *files):
    page.set_input_files("#file", files)
    settle(page)


def reload(page):
    page.reload()
    expect(page.locator("#score .measure").first).to_be_visible()
    settle(page)


def tune(name, pitches=(60, 62, 64, 65, 67, 64, 60, 60)):
    """A MIDI file of quarters, for `open_files`."""
    song, data = mido.MidiFile(), io.BytesIO()
    track = song.add_track()
    for pitch in pitches:
        track += [mido.Message("note_on", note=pitch, velocity=70), mido.Message("note_off", note=pitch, time=480)]
    song.save(file=data)
    return {"name": f"{name}.mid", "mimeType": "audio/midi", "buffer": data.getvalue()}


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    settle(page)


def click(page, selector, **options):
    page.click(selector, **options)
    settle(page)


def choose(page, selector, option):
    page.focus(selector)
    page.select_option(selector, option)
    settle(page)


def enter(page, selector, text):
    page.fill(selector, str(text))
    press(page, "Enter")


def click_bar(page, number, *modifiers):
    page.locator("#score .bar-box").nth(number - 1).click(position={"x": 3, "y": 2}, modifiers=modifiers, force=True)


def downloaded(page, button):
    with page.expect_download() as started:
        button.click()
    return Path(started.value.path()).read_bytes()


def download(page, format):
    page.select_option("#format", format)
    return downloaded(page, page.locator("#download"))


def work_of(page):
    """As the browser has stored it, which is quicker to get than a download."""
    settle(page)
    return json.loads(page.evaluate(STORED_WORK))


def pitches_of(page):
    return [note["pitch"] for note in work_of(page)["notes"]]


def bars_of(page):
    """As the program describes them to the page."""
    body = b'{"edits": [], "width": 110}\n' + json.dumps(work_of(page)).encode()
    headers = {"Content-Type": "application/octet-stream"}
    return page.request.post(f"{page.url}api/score", data=body, headers=headers).json()["bars"]


def listed_titles(page):
    """Newest first. It leaves the list open."""
    if not page.is_visible("#piece-dialog"):
        page.click("#pieces")
        page.wait_for_selector("#piece-dialog")
    return page.locator("#piece-list input").evaluate_all("boxes => boxes.map((box) => box.value)")


def piece_row(page, title):
    return page.locator("#piece-list li").nth(listed_titles(page).index(title))


def open_piece(page, title, button="Open"):
    piece_row(page, title).get_by_role("button", name=button).click()
    settle(page)


def clock_of(page):
    minutes, seconds = page.inner_text("#clock").split(":")
    return 60 * int(minutes) + float(seconds)


class HeldRequests:
    """Keeps requests from the program until `release`, as if it were slow."""

    def __init__(self, page, pattern):
        self.routes, self.is_held = [], True
        page.route(pattern, self.receive)
        # The browser begins to divert requests a moment after it has agreed to.
        page.route("**/icon.svg?diverted", lambda route: route.fulfill(status=204))
        page.evaluate("async () => { while ((await fetch('icon.svg?diverted')).status !== 204); }")

    def receive(self, route):
        self.routes.append(route)
        if not self.is_held:
            route.continue_()

    def release(self):
        self.is_held = False
        for route in list(self.routes):
            route.continue_()
