"""The static site, from a host that sends no special headers, against the native program."""

import functools
import http.server
import json
import subprocess
import threading

import numpy as np
import pytest
from conftest import ROOT
from page_actions import click, download, downloaded, open_files, press, reload, settle, work_of
from page_fixtures import DEVICES, browser, opening, watched_tab  # noqa: F401
from playwright.sync_api import expect
from test_firefox import firefox, test_a_file_is_opened_corrected_played_kept_and_downloaded  # noqa: F401
from test_practising import follow_a_take_with_one_slip


class Host(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        self.server.asked.append(self.requestline)


@pytest.fixture
def host():
    handler = functools.partial(Host, directory=ROOT / "build/packages")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
        host.asked = []
        threading.Thread(target=host.serve_forever).start()
        yield host
        host.shutdown()


@pytest.fixture
def server(host):
    """The site is not at the host's root."""
    return [f"http://127.0.0.1:{host.server_port}/site/"]


@pytest.fixture(params=["laptop"])
def page(request, browser, server, host):  # noqa: F811
    page = watched_tab(browser, **DEVICES[request.param])
    page.goto(server[0])
    yield page
    page.context.close()
    assert page.faults == []
    assert all(line.startswith("GET /site/") and "?" not in line for line in host.asked)


def assert_alike(work, native):
    def found(note):
        return any(o["pitch"] == note["pitch"] and abs(o["onset"] - note["onset"]) < 0.02 for o in work["notes"])

    assert sum(map(found, native["notes"])) >= 0.99 * max(len(native["notes"]), len(work["notes"]))
    assert len(work["beats"]) == len(native["beats"])
    for beat, native_beat in zip(work["beats"], native["beats"], strict=True):
        assert beat["time"] == pytest.approx(native_beat["time"], abs=0.02)
        assert beat["downbeat"] == native_beat["downbeat"]


def text_of(pdf):
    return subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True).stdout.decode()


@pytest.mark.parametrize("page", ["laptop", "phone"], indirect=True)
def test_a_recording_has_the_native_programs_notes_and_bars(page, audio, transcribed):
    open_files(page, audio)
    assert_alike(work_of(page), transcribed(audio))
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_in_firefox_too(firefox, audio, transcribed, tmp_path):  # noqa: F811
    from marionette_driver import Wait

    firefox.find_element("css selector", "#file").send_keys(str(audio))
    Wait(firefox, timeout=90).until(lambda _: firefox.find_elements("css selector", "#score .note"))
    firefox.set_window_rect(width=400, height=800)
    for format in ("json", "pdf"):
        firefox.find_element("css selector", f'#format [value="{format}"]').click()
        firefox.find_element("css selector", "#download").click()
        saved = tmp_path / f"downloads/sound.{format}"
        Wait(firefox, timeout=60).until(lambda _, saved=saved: saved.exists() and saved.stat().st_size)
    assert_alike(json.loads(saved.with_suffix(".json").read_text()), transcribed(audio))
    assert "sound" in text_of(saved.read_bytes())


def test_midi_gives_the_native_programs_score_and_every_format(page, midi, earscore, tmp_path):
    open_files(page, midi)
    earscore("transcribe", midi, "-o", "native.musicxml", "-o", "native.mid")
    assert download(page, "musicxml") == (tmp_path / "native.musicxml").read_bytes()
    assert download(page, "mid") == (tmp_path / "native.mid").read_bytes()
    for format, start in {"mxl": b"PK", "png": b"\x89PNG", "svg": b"<?xml", "npy": b"\x93NUMPY"}.items():
        assert download(page, format).startswith(start)


def test_the_pdf_has_its_ink_where_the_native_one_has(page, midi, earscore, tmp_path):
    def ink(pdf):
        command = ["pdftoppm", "-gray", "-singlefile", "-r", "200"]
        _, size, _, shades = subprocess.run(command, input=pdf, capture_output=True, check=True).stdout.split(b"\n", 3)
        rows = 255 - np.frombuffer(shades, np.uint8).reshape(-1, int(size.split()[0]))
        return rows[:2300, :1640].reshape(115, 20, 82, 20).mean((1, 3))

    open_files(page, midi)
    earscore("transcribe", midi, "-o", "native.pdf")
    native = ink((tmp_path / "native.pdf").read_bytes())
    assert np.abs(ink(download(page, "pdf")) - native).sum() < 0.1 * native.sum()


def test_a_title_stays_text_in_the_pdf(page, midi):
    open_files(page, midi)
    page.fill("#title", "Менуэт <b> & Dvořák")
    press(page, "Enter")
    assert "Менуэт <b> & Dvořák" in text_of(download(page, "pdf"))


def test_it_works_offline_after_the_first_visit(page, host, midi, opening):  # noqa: F811
    open_files(page, midi)
    host.shutdown()
    host.server_close()
    reload(page)
    page.locator("#score .notehead").first.click(force=True)
    click(page, "#up")
    assert max(note["pitch"] for note in work_of(page)["notes"][:4]) == 75
    open_files(page, opening)
    assert "opening" in text_of(download(page, "pdf"))


def test_a_bad_file_and_a_cancelled_one_harm_nothing(page, midi, audio):
    open_files(page, {"name": "noise.mp3", "mimeType": "audio/mpeg", "buffer": b"not a sound" * 50})
    expect(page.get_by_role("alert")).to_contain_text("sound that this browser can decode")
    page.set_input_files("#file", audio)
    page.click("#cancel")
    settle(page)
    open_files(page, midi)
    expect(page.locator("#summary")).to_contain_text("G major, 3/4")


def test_a_take_is_followed_and_reviewed(page, score, midi, audio):
    follow_a_take_with_one_slip(page, score, midi)
    assert "for A" in text_of(downloaded(page, page.locator("#marked-pdf")))
    page.set_input_files("#take-file", audio)
    expect(page.locator("#verdict")).to_contain_text("No faults")
