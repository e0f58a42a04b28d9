"""Playing from a score: the cursor, the marks, and the takes that are kept."""

import mido
from page_actions import downloaded, listed_titles, open_files, piece_row, reload
from playwright.sync_api import expect

pytest_plugins = ["page_fixtures"]

SEND = """(notes) => {
    const now = performance.now() - 1000 * notes.at(-1)[0] + 30000;
    for (const [time, pitch] of notes) keyboard.onmidimessage({data: [0x90, pitch, 70], timeStamp: now + 1000 * time});
}"""


def strikes_of(midi, until):
    strikes, now = [], 0
    for message in mido.MidiFile(midi):
        now += message.time
        strikes += [[now, message.note]] if message.type == "note_on" and message.velocity and now < until else []
    return strikes


def is_idle(page):
    expect(page.locator("#practice")).to_have_attribute("data-state", "idle")


def practise(page):
    page.click("#practise")
    is_idle(page)


def follow_a_take_with_one_slip(page, score, midi):
    open_files(page, score)
    practise(page)
    page.click("#practise-keyboard")
    expect(page.locator("#end-take")).to_be_visible()
    strikes = strikes_of(midi, 8.2)
    strikes[5][1] += 1
    page.evaluate(SEND, strikes)
    expect(page.locator("#bar-4 .practice-cursor")).to_be_visible()
    page.click("#end-take")
    expect(page.locator("#findings button")).to_have_text(["bar 1, beat 2.5: A♯ for A"])


def test_a_take_is_followed_marked_and_kept_with_its_piece(page, score, midi):
    follow_a_take_with_one_slip(page, score, midi)
    page.click("#practice-pages .finding text")
    expect(page.locator("#findings.playing [aria-current=true]")).to_be_visible()
    assert downloaded(page, page.locator("#marked-pdf")).startswith(b"%PDF")

    reload(page)
    practise(page)
    expect(page.locator("#practice-pages .finding")).to_have_count(1)
    page.set_input_files("#take-file", midi)
    expect(page.locator("#verdict")).to_contain_text("No faults")
    page.check("#compare")
    expect(page.locator("#verdict")).to_contain_text("Improved: bar 1")
    page.click("#close-practice")
    assert listed_titles(page) == ["score"]
    page.once("dialog", lambda question: question.accept())
    piece_row(page, "score").get_by_role("button", name="Delete").click()
    expect(page.locator("#piece-list li")).to_have_count(0)
    assert page.evaluate("async () => (await import('./store.js')).keys('piece/')") == []


def test_the_microphone_is_followed_and_closing_loses_no_take(minuet):
    practise(minuet)
    minuet.click("#practise-microphone")
    expect(minuet.locator("#bar-1 .practice-cursor")).to_be_visible()
    minuet.keyboard.press("Escape")
    minuet.wait_for_function("() => !microphones[0].active")
    practise(minuet)
    expect(minuet.locator("#verdict")).to_contain_text("Take 1: bars 1–")


def test_a_take_of_another_piece_is_refused_by_name_and_kept(minuet):
    practise(minuet)
    minuet.click("#practise-keyboard")
    expect(minuet.locator("#end-take")).to_be_visible()
    minuet.evaluate(SEND, [[step / 2, 40 + 7 * step % 45] for step in range(20)])
    minuet.click("#end-take")
    expect(minuet.locator("#practice #notice")).to_contain_text("is not the piece that is played in Take 1")
    assert downloaded(minuet, minuet.locator("#take-source")).startswith(b"MThd")
