"""Chromium on the page, with stand-ins for a microphone and a MIDI keyboard."""

import functools
import shutil
import subprocess

import pytest
from conftest import ROOT
from page_actions import open_files
from playwright.sync_api import expect, sync_playwright

STAND_INS = """
    window.keyboard = {};
    navigator.requestMIDIAccess = async () => ({inputs: new Map([["one", window.keyboard]])});
    window.microphones = [];
    const ask = navigator.mediaDevices?.getUserMedia.bind(navigator.mediaDevices);
    if (ask) navigator.mediaDevices.getUserMedia = async (wish) => {
        microphones.push(await ask(wish));
        return microphones.at(-1);
    };
    const play = Audio.prototype.play;
    Audio.prototype.play = function () {
        window.heardAt = this.playbackRate;
        return play.call(this);
    };
"""
FORGET_ALL = """() => new Promise((resolve) => {
    localStorage.clear();
    indexedDB.deleteDatabase("earscore").onsuccess = () => resolve();
})"""
DEVICES = {
    "laptop": {"viewport": {"width": 1360, "height": 900}},
    "tablet": {"viewport": {"width": 768, "height": 1024}, "has_touch": True, "is_mobile": True},
    "phone": {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True},
}
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def opening(tmp_path_factory):
    """The sound of the example's first three bars."""
    wave = tmp_path_factory.mktemp("sound") / "opening.wav"
    source = ROOT / "examples/minuet-rendered-audio.opus"
    subprocess.run(["ffmpeg", "-v", "error", "-ss", "0.8", "-t", "4.8", "-i", source, "-ac", "1", wave], check=True)
    return wave


@pytest.fixture(scope="session")
def browser(opening):
    """Its microphone plays the opening. It can reach no host but this one."""
    arguments = [
        "--disable-gpu",
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={opening}",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=arguments)


def watched_tab(browser, **device):
    """It gathers `faults`: errors of its scripts, and requests to other hosts."""
    tab = browser.new_context(**device).new_page()
    tab.faults = []
    tab.on("pageerror", lambda error: tab.faults.append(error))
    tab.on("console", lambda message: "Content Security" in message.text and tab.faults.append(message.text))
    tab.on("request", lambda request: "//127.0.0.1:" in request.url or tab.faults.append(request.url))
    tab.add_init_script(STAND_INS)
    return tab


@pytest.fixture(scope="session")
def tabs(browser):
    """One for each device, because opening a window takes longer than most tests do."""
    return functools.cache(lambda device: watched_tab(browser, **DEVICES[device]))


@pytest.fixture
def device():
    return "laptop"


@pytest.fixture
def page(tabs, server, device):
    page = tabs(device)
    page.goto(server[0])
    yield page
    page.unroute_all(behavior="ignoreErrors")
    for other in page.context.pages[1:]:
        other.close()
    page.goto(f"{server[0]}elsewhere.html")
    page.evaluate(FORGET_ALL)
    faults, page.faults = page.faults, []
    assert faults == []


@pytest.fixture
def minuet(page, midi):
    """Sixteen bars of 3/4 in G major, called "take"."""
    open_files(page, midi)
    return page
