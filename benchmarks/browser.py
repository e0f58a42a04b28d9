"""Times the static site in Chromium, from choosing a recording to its score on screen. Run it on an idle machine."""

import argparse
import functools
import shutil
import threading
import time
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from figures import print_table
from long_inputs import piano_audio
from material import ROOT, Material
from playwright.sync_api import sync_playwright

SITE = ROOT / "build/packages/site"
SHOWS_A_SCORE = """() => document.body.dataset.stage === "score" && document.querySelector("#score .note")"""


class Host(SimpleHTTPRequestHandler):
    """It compresses nothing, and sends no special headers."""

    sent = 0

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        file = Path(self.translate_path(self.path))
        Host.sent += (file / "index.html" if file.is_dir() else file).stat().st_size if code == 200 else 0


def main() -> None:
    parser = argparse.ArgumentParser("benchmarks/run browser", description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    material, options = Material.from_arguments(parser)
    host = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Host, directory=str(SITE)))
    threading.Thread(target=host.serve_forever, daemon=True).start()
    rows = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        for _ in range(options.rounds):
            Host.sent, page = 0, browser.new_context().new_page()
            page.goto(f"http://127.0.0.1:{host.server_port}/")
            page.evaluate("async () => void (await (await import('./core-worker.js')).coreModule())")
            began = time.perf_counter()
            page.set_input_files("#file", piano_audio(material, 300))
            page.wait_for_function(SHOWS_A_SCORE, polling=100, timeout=300_000)
            rows.append([f"{Host.sent / 1e6:.1f}", f"{time.perf_counter() - began:.1f}"])
            page.context.close()
    print_table(["First download, MB", "5 min of audio to a score, s"], rows)


if __name__ == "__main__":
    main()
