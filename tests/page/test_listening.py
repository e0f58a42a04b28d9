"""Playing, looping, and saying what is heard."""

import pytest
from page_actions import click_bar, enter, open_files, reload
from playwright.sync_api import expect

pytest_plugins = ["page_fixtures"]

# The bars that are shown until the clock has gone back so often. It gives up if the playing stops.
WATCH_LOOP = """(rounds) => new Promise((resolve) => {
    const [clock, bar, play] = ["clock", "bar", "play"].map((id) => document.getElementById(id));
    const bars = new Set();
    let last = "";
    new MutationObserver(() => {
        bars.add(Number(bar.value));
        if (clock.textContent < last && --rounds === 0) resolve([...bars].sort());
        if (play.textContent === "Play") resolve("stopped");
        last = clock.textContent;
    }).observe(clock, {childList: true});
    play.click();
})"""


@pytest.mark.parametrize(("hear", "speed"), [("both", "0.75"), ("score", "1")])
def test_a_loop_over_the_last_bar_goes_on_and_its_cursor_stays_in_it(page, opening, ffmpeg, tmp_path, hear, speed):
    ffmpeg("-i", opening, "-t", "3.8", "cut.wav")  # it ends in mid-bar
    open_files(page, tmp_path / "cut.wav")
    page.select_option("#hear", hear)
    page.select_option("#speed", speed)
    enter(page, "#bar", 99)
    last = int(page.input_value("#bar"))
    page.check("#loop")
    assert page.evaluate(WATCH_LOOP, 1) == [last]
    expect(page.locator("#score .measure").last.locator(".cursor")).to_have_count(1)


def test_a_slowed_loop_does_not_show_the_next_bar(minuet):
    minuet.select_option("#speed", "0.5")
    click_bar(minuet, 4)
    minuet.check("#loop")
    assert minuet.evaluate(WATCH_LOOP, 1) == [4]


def test_a_source_that_the_browser_cannot_play_is_said_to_be_so(page, opening, ffmpeg, tmp_path):
    picture = ["-f", "lavfi", "-i", "color=size=16x16:duration=2", "-c:v", "libvpx"]
    for name, options in {
        "a.aiff": [],
        "b.m4a": ["-c:a", "alac"],
        "c.wma": [],
        "d.mkv": [*picture, "-c:a", "ac3"],
    }.items():
        ffmpeg("-i", opening, *options, "-t", "2", name)
        open_files(page, tmp_path / name)
        expect(page.locator("#no-sound")).to_contain_text(f"cannot play {name}")
        expect(page.locator("#hear option:checked")).to_have_text("Notes as played")
    open_files(page, opening)
    reload(page)
    expect(page.locator("#hear option:checked")).to_have_text("Source")
    expect(page.locator("#no-sound")).to_be_hidden()


def test_after_back_the_menus_match_what_plays(page, opening):
    open_files(page, opening)
    page.select_option("#speed", "0.5")
    page.check("#loop")
    page.goto(f"{page.url}elsewhere.html")
    page.go_back()
    page.click("#play")
    assert page.wait_for_function("() => window.heardAt").json_value() == float(page.input_value("#speed"))
    assert not page.is_checked("#loop")
