"""The page keeps every piece, with its own history and sound, until it is deleted on purpose."""

import json
from pathlib import Path

from page_actions import (
    choose,
    click,
    download,
    downloaded,
    enter,
    listed_titles,
    open_files,
    open_piece,
    piece_row,
    pitches_of,
    press,
    reload,
    settle,
    tune,
    work_of,
)
from playwright.sync_api import expect

pytest_plugins = ["page_fixtures"]

# The database as the page of earscore 0.2 left it, with each file as its name and bytes.
OLD_STORAGE = Path(__file__).with_name("storage-of-0.2.json")
PRESS_OFTEN = "([id, times]) => { while (times--) document.getElementById(id).click(); }"
PUT_IN_STORE = """async (entries) => {
    for (const [key, {name, bytes}] of Object.entries(entries))
        if (bytes) entries[key] = name ? new File([new Uint8Array(bytes)], name) : new Blob([new Uint8Array(bytes)]);
    await (await import("./store.js")).write(entries);
}"""


def test_each_piece_has_its_own_history(page):
    for number in (1, 2, 3):
        open_files(page, tune(f"take {number}"))
    press(page, "Control+z", "Control+z")
    enter(page, "#title", "Last")
    assert listed_titles(page) == ["Last", "take 2", "take 1"]
    open_piece(page, "take 1")
    expect(page.locator("#undo")).to_be_disabled()
    press(page, "ArrowRight", "ArrowUp")
    reload(page)
    assert (page.input_value("#title"), pitches_of(page)[0]) == ("take 1", 61)
    open_piece(page, "Last")
    click(page, "#undo")
    assert (page.inner_text("#heading"), pitches_of(page)[0]) == ("take 3", 60)


def test_no_number_of_corrections_pushes_the_first_state_out(page):
    open_files(page, tune("take"))
    first = work_of(page)
    press(page, "ArrowRight")
    page.evaluate(PRESS_OFTEN, ["other-hand", 45])
    settle(page)
    last = work_of(page)
    reload(page)
    page.evaluate(PRESS_OFTEN, ["undo", 44])
    assert work_of(page)["notes"][0]["hand"] != first["notes"][0]["hand"]
    click(page, "#undo")
    assert (work_of(page), page.is_disabled("#undo")) == (first, True)
    reload(page)
    page.evaluate(PRESS_OFTEN, ["redo", 45])
    assert work_of(page) == last


def test_a_piece_is_renamed_downloaded_and_deleted_only_on_purpose(page):
    open_files(page, tune("one"), tune("two", [67, 69, 71, 67]))
    row = piece_row(page, "one")
    row.get_by_label("Title").fill("First")
    page.keyboard.press("Enter")
    assert json.loads(downloaded(page, row.get_by_role("button", name="Download work")))["title"] == "First"
    assert downloaded(page, row.get_by_role("button", name="Download source")) == tune("one")["buffer"]
    row.get_by_role("button", name="Delete").click()  # Playwright answers no
    reload(page)
    assert (listed_titles(page), page.input_value("#title")) == (["two", "First"], "two")
    page.once("dialog", lambda question: question.accept())
    piece_row(page, "two").get_by_role("button", name="Delete").click()
    expect(page.locator("#piece-list li")).to_have_count(1)
    expect(page.locator("#welcome")).to_be_visible()
    keys = page.evaluate("import('./store.js').then((store) => store.keys(''))")
    assert len({key.split("/")[1] for key in keys if key != "open"}) == 1
    open_piece(page, "First")
    assert pitches_of(page)[0] == 60


def test_steps_that_found_no_room_are_stored_once_there_is_some(page):
    open_files(page, tune("take"))
    page.evaluate("""() => {
        window.commit = IDBTransaction.prototype.commit;
        IDBTransaction.prototype.commit = IDBTransaction.prototype.abort;
    }""")
    press(page, "ArrowRight", "ArrowUp")
    expect(page.locator("#notice")).to_contain_text("no room")
    page.evaluate("() => { IDBTransaction.prototype.commit = commit; }")
    press(page, "ArrowUp")
    reload(page)
    for pitch in (62, 61, 60):
        assert pitches_of(page)[0] == pitch
        press(page, "Control+z")


def test_what_the_old_page_kept_opens_whole(page):
    page.evaluate(PUT_IN_STORE, json.loads(OLD_STORAGE.read_text()))
    reload(page)
    assert listed_titles(page) == ["Keyboard", "pending", "third", "second", "first"]
    assert "no score yet" not in page.inner_text("#piece-list")
    assert downloaded(page, piece_row(page, "first").get_by_role("button", name="Download source")).startswith(b"MThd")
    open_piece(page, "Keyboard")
    assert pitches_of(page) == [57, 60, 64, 57]
    open_piece(page, "second")
    expect(page.locator("#summary")).to_contain_text("D major")
    click(page, "#redo")
    expect(page.locator("#summary")).to_contain_text("A major")
    open_piece(page, "first")
    for style in [(True, "16"), (False, "16"), (False, "")]:
        assert (page.is_checked("#chords"), page.input_value("#shortest")) == style
        press(page, "Control+z")
    reload(page)
    assert len(listed_titles(page)) == 5


def test_a_take_that_the_old_page_was_recording_is_kept(page):
    page.evaluate(PUT_IN_STORE, {f"take/{end:012}": {"bytes": [0] * 4000} for end in (1000, 2000)})
    page.reload()
    expect(page.locator("#pieces")).to_have_text("Pieces (1)")
    settle(page)
    sound = downloaded(page, piece_row(page, "Recording").get_by_role("button", name="Download recording"))
    assert (sound[:4], len(sound)) == (b"RIFF", 8044)


def test_saved_work_opens_with_its_corrections_and_style_and_says_that_it_has_no_sound(minuet):
    click(minuet, "#later")
    click(minuet, "#chords")
    choose(minuet, "#shortest", "8")
    saved, score = work_of(minuet), download(minuet, "musicxml")
    open_files(minuet, {"name": "other.json", "mimeType": "application/json", "buffer": download(minuet, "json")})
    assert (minuet.is_checked("#chords"), minuet.input_value("#shortest")) == (True, "8")
    assert (work_of(minuet), download(minuet, "musicxml")) == (saved, score)
    assert b"<harmony" in score
    expect(minuet.locator("#no-sound")).to_contain_text("Saved work has no recording")


def test_a_second_tab_takes_the_work_over_and_the_first_can_take_it_back(minuet, server):
    other = minuet.context.new_page()
    other.goto(server[0])
    expect(minuet.locator("h1")).to_have_text("earscore is open in another tab")
    expect(other.locator("#summary")).to_contain_text("G major")
    choose(other, "#key", "D major")
    minuet.get_by_role("link", name="Work in this tab instead").click()
    expect(minuet.locator("#summary")).to_contain_text("D major")


def test_every_dropped_file_becomes_a_piece_and_a_folder_is_named_as_that(page, tmp_path):
    paths = [tmp_path / name for name in ("a.mid", "b.mid", "c.mid")]
    for path in paths:
        path.write_bytes(tune("")["buffer"])
    (tmp_path / "concert").mkdir()
    data = {"items": [], "files": [str(path) for path in (tmp_path / "concert", *paths)], "dragOperationsMask": 1}
    session = page.context.new_cdp_session(page)
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 600, "y": 400, "data": data})
    expect(page.locator("#notice")).to_contain_text("3 scores")
    assert "concert: cannot be read. If it is a folder" in page.inner_text("#notice")
    assert listed_titles(page) == ["c", "b", "a"]


def test_names_stay_text_and_a_bad_file_harms_no_work(minuet):
    name = "<img src=x onerror=alert(1)>"
    open_files(minuet, {"name": f"{name}.mp3", "mimeType": "audio/mpeg", "buffer": b"no sound"})
    expect(minuet.locator("#notice")).to_contain_text(f"{name}.mp3: not audio")
    expect(minuet.locator("#summary")).to_contain_text("G major")
    open_files(minuet, tune(name))
    expect(minuet.locator("#score")).to_contain_text(name)
    assert listed_titles(minuet) == [name, "take"]
    assert minuet.locator("main img, dialog img").count() == 0


def test_a_file_that_is_too_large_is_named_as_that(page, tmp_path):
    with (tmp_path / "film.mov").open("wb") as file:
        file.truncate(4_100_000_000)  # takes no room
    open_files(page, tmp_path / "film.mov")
    expect(page.locator("#notice")).to_contain_text("film.mov: too large: the page takes up to 4000 MB")
    work = "new Blob([new Uint8Array(101e6)])"
    refusal = f"import('./api.js').then((api) => api.convert({work}, 'pdf', {{}})).catch((error) => error.message)"
    assert page.evaluate(refusal).startswith("too large: the page takes up to 100 MB")
