"""Prints the milliseconds from a key press on the page to the changed system on screen. Run it on an idle machine."""

import argparse
import shutil
import statistics
from pathlib import Path

from figures import print_table
from interfaces import served
from long_inputs import piano_score
from material import Material
from playwright.sync_api import Page, sync_playwright

EDITS = {"Up": "ArrowUp", "Other hand": "h", "Length": "4", "Add": "a", "Delete": "Delete", "Undo": "Control+z"}
IS_ENGRAVED = """() => document.body.dataset.stage === "score"
    && document.getElementById("score").ariaBusy === "false" && !document.querySelector(".line:empty")"""
# A task that is posted from a frame's callback runs once that frame has been painted.
START_WATCH = """() => {
    window.timed = new Promise((resolve) => addEventListener("keydown", function pressed(event) {
        if (event.key === "Control") return;
        removeEventListener("keydown", pressed, true);
        const score = document.getElementById("score");
        const observer = new MutationObserver(() => {
            if (score.ariaBusy === "true") return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => {
                const requests = performance.getEntriesByType("resource");
                const waited = requests.reduce((sum, request) => sum + request.duration, 0);
                resolve([performance.now() - event.timeStamp, waited]);
            }));
        });
        performance.clearResourceTimings();
        observer.observe(score, {attributeFilter: ["aria-busy"]});
    }, true));
}"""


def time_edits(page: Page, piece: Path, places: int) -> dict[str, list[list[float]]]:
    """For each edit, at places spread over the piece: the whole time, and that of its requests."""
    page.set_input_files("#file", piece)
    page.wait_for_function(IS_ENGRAVED, timeout=300_000)
    bars = page.locator(".measure").count()
    times: dict[str, list[list[float]]] = {name: [] for name in EDITS}
    for place in range(places):
        page.fill("#bar", str(1 + bars * place // places))
        for key in ("Enter", "Escape", "ArrowRight"):
            page.keyboard.press(key, delay=50)
        for name, key in EDITS.items():
            page.wait_for_timeout(300)
            page.evaluate(START_WATCH)
            page.keyboard.press(key)
            times[name].append(page.evaluate("timed"))
    return times


def main() -> None:
    parser = argparse.ArgumentParser("benchmarks/run page_edit", description=__doc__)
    parser.add_argument("--seconds", type=int, default=600, help="the length of the piece")
    parser.add_argument("--places", type=int, default=10, help="how often each edit is made")
    material, options = Material.from_arguments(parser)
    with served() as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1360, "height": 900})
        page.goto(address)
        times = time_edits(page, piano_score(material, options.seconds), options.places)
    rows = []
    for name, pairs in times.items():
        whole, requests = zip(*pairs, strict=True)
        rows.append(
            [name, *(f"{ms:.0f}" for ms in (statistics.median(whole), max(whole), statistics.median(requests)))]
        )
    print_table([f"Milliseconds in {options.seconds} s", "Median", "Slowest", "Median in requests"], rows)


if __name__ == "__main__":
    main()
