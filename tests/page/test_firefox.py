"""The main path in Firefox. Playwright cannot drive Debian's, so Mozilla's own Marionette does."""

import json
import shutil
import socket

import pytest
from marionette_driver import Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette


@pytest.fixture
def firefox(server, tmp_path):
    """It can look up no other host."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    preferences = {
        "browser.download.dir": str(tmp_path / "downloads"),
        "browser.download.folderList": 2,
        "browser.download.alwaysOpenPanel": False,
        "network.dns.disabled": True,
    }
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    log = str(tmp_path / "firefox.log")
    browser = Marionette(
        bin=program, port=port, headless=True, prefs=preferences, gecko_log=log, workspace=str(tmp_path)
    )
    try:
        browser.start_session({"strictFileInteractability": False})
        browser.set_window_rect(width=1360, height=1000)
        browser.navigate(server[0])
        yield browser
    finally:
        browser.cleanup()


def test_a_file_is_opened_corrected_played_kept_and_downloaded(firefox, midi, tmp_path):
    def find(selector):
        return firefox.find_element("css selector", selector)

    def until(condition):
        return Wait(firefox, timeout=30, interval=0.05).until(lambda _: condition())

    def settle():
        until(lambda: firefox.find_elements("css selector", '[data-stage="score"] #score[aria-busy="false"] .note'))

    def press(*keys):
        actions = firefox.actions.sequence("key", "keyboard")
        for key in keys:
            actions.key_down(key)
        for key in reversed(keys):
            actions.key_up(key)
        actions.perform()
        settle()

    find("#file").send_keys(str(midi))
    settle()
    assert "G major, 3/4" in find("#summary").text
    head = find("#score .notehead").rect
    mouse = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
    mouse.pointer_move(int(head["x"] + head["width"] / 2), int(head["y"] + head["height"] / 2)).click().perform()
    assert find("#selection").text == "D5, right hand"
    find("#up").click()
    settle()
    press(" ")
    until(lambda: find("#bar").get_property("value") == "2")
    press(" ")
    press(Keys.ARROW_UP)
    press(Keys.ARROW_UP)
    firefox.refresh()
    settle()
    press(Keys.CONTROL, "z")
    find('#format [value="json"]').click()
    find("#download").click()
    saved = tmp_path / "downloads/take.json"
    until(lambda: saved.exists() and saved.stat().st_size)
    assert max(note["pitch"] for note in json.loads(saved.read_text())["notes"][:4]) == 76
