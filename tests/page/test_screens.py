"""Zoom, touch, and screens of several shapes."""

import pytest
from page_actions import click, clock_of, reload, work_of
from playwright.sync_api import expect

pytest_plugins = ["page_fixtures"]


def touch(page, *paths):
    """Each path is a finger's places, from where it lands to where it lifts."""
    session = page.context.new_cdp_session(page)
    for step, places in enumerate(zip(*paths, strict=True)):
        points = [{"id": finger, "x": x, "y": y} for finger, (x, y) in enumerate(places)]
        session.send("Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": points})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_zoom_lays_the_lines_out_again_and_is_remembered(minuet):
    def staff_height():
        return minuet.locator("#score .bar-box").first.bounding_box()["height"]

    height, lines = staff_height(), minuet.locator(".line").count()
    for _ in range(4):
        click(minuet, "#zoom-in")
    reload(minuet)
    assert (staff_height() > 1.8 * height, minuet.locator(".line").count() > lines) == (True, True)
    expect(minuet.locator("#undo")).to_be_disabled()


@pytest.mark.parametrize("device", ["tablet"])
def test_a_finger_scrolls_and_pinches_the_roll_and_moves_no_note(minuet):
    before, box = work_of(minuet), minuet.locator("#roll").bounding_box()
    top, middle = box["y"] + 1, box["y"] + box["height"] / 3

    def time_at(x):
        touch(minuet, [(x, top)])
        return clock_of(minuet)

    start = time_at(100)
    touch(minuet, [(x, middle) for x in (700, 550, 400, 250)])
    assert time_at(100) == pytest.approx(start + 5, abs=0.2)
    touch(minuet, [(300, middle), (250, middle), (200, middle)], [(500, middle), (550, middle), (600, middle)])
    assert time_at(640) - time_at(100) == pytest.approx(3, abs=0.3)
    assert work_of(minuet) == before


@pytest.mark.parametrize("device", ["tablet"])
def test_an_upright_tablet_shows_all_at_once_and_chooses_several_without_shift(minuet):
    for part in (".line >> nth=0", "#signature", "#up", "#play", "#roll", "#download"):
        expect(minuet.locator(part)).to_be_in_viewport(ratio=0.99)
    assert minuet.locator("#score").bounding_box()["width"] == 768
    minuet.tap("#extend")
    for index in (0, 1):
        minuet.locator("#score .notehead").nth(index).tap(force=True)
    expect(minuet.locator("#selection")).to_have_text("2 notes")


@pytest.mark.parametrize("device", ["phone"])
def test_a_phone_needs_no_scrolling_sideways_and_keeps_the_score_in_sight(minuet):
    assert minuet.evaluate("document.documentElement.scrollWidth") == 360
    minuet.tap("#add")
    expect(minuet.locator("#score .note.selected")).to_be_in_viewport()
