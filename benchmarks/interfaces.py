"""Prints the seconds, by the clock, that each command and format takes in each interface. Run it on an idle machine."""

import argparse
import json
import math
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from figures import EARSCORE, print_table
from long_inputs import piano_audio, piano_score, songs_audio
from material import ROOT, Material

FORMATS = ["musicxml", "mxl", "pdf", "svg", "mid", "json", "tsv", "txt", "npy", "png"]
NEW_METRE = b'{"edits": [{"edit": "hints", "time-signature": "3/4"}]}\n'
OTHER_HAND = {"notes": [3], "hand": "left"}
ONE_EDIT = json.dumps({"edits": [{"edit": "hand", **OTHER_HAND}]}).encode() + b"\n"
ALIGNMENT_FORMATS = ["tsv", "json", "mid", "txt", "svg", "pdf", "png", "wav"]
EXPLANATION_FORMATS = ["json", "tsv", "svg", "pdf", "png"]
INTERFACES = ["Command", "C++", "Python", "Page"]
Timer = Callable[[], float]
Task = list[Timer]  # for the first so many interfaces


def timed(work: Callable[[], object]) -> Timer:
    def timer() -> float:
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    return timer


def command(*arguments: str | Path, given: Path | None = None) -> Timer:
    def run() -> None:
        with (given or Path("/dev/null")).open("rb") as source:
            subprocess.run([EARSCORE, *arguments], stdin=source, check=True, capture_output=True)

    return timed(run)


def link(folder: Path, sources: dict[str, str | Path]) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name, source in sources.items():
        (folder / name).symlink_to(source)


@contextmanager
def served() -> Iterator[str]:
    with subprocess.Popen([EARSCORE, "serve", "--port", "0", "--no-open"], stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            yield re.findall(r"http://[\d.:]+", server.stderr.readline())[0]
        finally:
            server.terminate()


@dataclass
class Bench:
    material: Material
    address: str

    def library(self, *arguments: str | Path) -> Timer:
        words = [EARSCORE.with_name("time-library"), piano_audio(self.material, 5), *arguments]
        return lambda: float(subprocess.check_output(words))

    def post(self, path: str, body: bytes) -> bytes:
        request = Request(f"{self.address}/api/{path}", body, {"Content-Type": "application/octet-stream"})
        with urlopen(request) as response:
            answer: bytes = response.read()
        return answer

    def transcription(self, source: Path, format: str, **option: str) -> Task:
        """The page's time is that of its requests, without the browser's drawing."""
        import earscore

        def on_the_page(body: bytes) -> None:
            if source.suffix != ".json":
                body = json.dumps(json.loads(self.post("transcribe", body).splitlines()[-1])["transcription"]).encode()
            self.post(f"export/{format}?{urlencode(option)}", body)

        flags = [f"--{name}={value}" for name, value in option.items()]
        return [
            command("transcribe", source, *flags, "-fo", self.material.work / f"timed.{format}"),
            self.library("transcribe", source, format, *chain(*option.items())),
            timed(lambda: earscore.transcribe(source, **option).to_bytes(format)),  # type: ignore[arg-type]
            lambda: timed(partial(on_the_page, source.read_bytes()))(),
        ]

    def outputs(self, formats: list[str]) -> list[str]:
        return ["--force", *(f"--output={self.material.work}/timed.{format}" for format in formats)]

    def analysis(self, stored: Path, name: str, draws: int, *only: str) -> Task:
        import earscore

        def in_python() -> list[bytes]:
            result = earscore.explain(name, stored, draws=draws, only=only)  # type: ignore[arg-type]
            return [result.to_bytes(format) for format in EXPLANATION_FORMATS]

        options = [f"--draws={draws}", *(f"--only={one}" for one in only), *self.outputs(EXPLANATION_FORMATS)]
        return [
            command("explain", name, stored, *options),
            self.library("explain", name, stored, str(draws), *only),
            timed(in_python),
        ]

    def edit(self, stored: Path) -> Task:
        """With the reading of the JSON. The command has no such edit."""
        import earscore

        return [
            lambda: math.nan,
            self.library("edit", stored, json.dumps({"edit": "hand", **OTHER_HAND})),
            timed(lambda: earscore.transcribe(stored).edit("hand", **OTHER_HAND)),  # type: ignore[arg-type]
            timed(lambda: self.post("score", ONE_EDIT + stored.read_bytes())),
        ]

    def review(self, take: Path, score: Path) -> Task:
        import earscore

        files = json.dumps([{"name": path.name, "size": path.stat().st_size} for path in (take, score)])
        return [
            command("review", take, score, *self.outputs(["pdf"])),
            self.library("review", take, score),
            timed(lambda: earscore.review(take, score).to_bytes("pdf")),
            timed(
                lambda: self.post(f"review/pdf?{urlencode({'files': files})}", take.read_bytes() + score.read_bytes())
            ),
        ]

    def training(self, audio: Path, score: Path, work: Path) -> Task:
        """With next to no minutes, so that what is timed is labelling, loading, saving and checking."""
        pieces, out, quartet = work / "pieces", work / "model", self.material.shared / "data/recordings/bach10_01"
        link(pieces, {"a.wav": audio, "a.mid": score, "b.opus": f"{quartet}_mix.opus", "b.mid": f"{quartet}.score.mid"})

        def afresh(timer: Timer) -> float:
            shutil.rmtree(out, ignore_errors=True)
            return timer()

        timers = command("train", pieces, "-o", out, "--minutes=0.01"), self.library("train", pieces, out, "0.01")
        return [partial(afresh, timer) for timer in timers]

    def tasks(self, seconds: int) -> dict[str, Task]:
        import earscore

        audio, score = piano_audio(self.material, seconds), piano_score(self.material, seconds)
        work = self.material.work / f"interfaces-{seconds}"
        stored, played, pair = work / "take.json", work / "take.mid", work / "pair"
        printed, guitar = work / "take.musicxml", work / "guitar.json"
        earscore.transcribe(audio).save(stored, played, printed, force=True)
        earscore.transcribe(played, instrument="guitar").save(guitar, force=True)
        link(pair, {"take.wav": audio, "take.mid": score})
        return {
            "Audio to MusicXML": self.transcription(audio, "musicxml"),
            "Audio to PDF": self.transcription(audio, "pdf"),
            "MIDI to MusicXML": self.transcription(score, "musicxml"),
            **{f"JSON to `{format}`": self.transcription(stored, format) for format in FORMATS},
            "Songs to PDF": self.transcription(songs_audio(self.material, seconds), "pdf"),
            "JSON to a lead sheet": self.transcription(stored, "musicxml", arrangement="lead-sheet")[:3],
            "JSON to an easy arrangement": self.transcription(stored, "musicxml", arrangement="easy")[:3],
            "JSON with fingering": self.transcription(stored, "musicxml", fingering="true"),
            "JSON to tablature": self.transcription(guitar, "musicxml", tablature="true"),
            "JSON, transposed": self.transcription(stored, "musicxml", transpose="2"),
            "A note to the other hand": self.edit(stored),
            "`review` of MIDI, to PDF": self.review(played, printed),
            "`review` of sound, to PDF": self.review(audio, printed),
            "Another metre, engraved": [
                command("transcribe", stored, "--time-signature", "3/4", "-fo", work / "again.svg"),
                self.library("transcribe", stored, "svg", "time-signature", "3/4"),
                timed(lambda: earscore.transcribe(stored, time_signature="3/4").to_bytes("svg")),
                timed(lambda: self.post("score", NEW_METRE + stored.read_bytes())),
            ],
            "`explain --bar`": [
                command("explain", stored, "--bar", "1"),
                self.library("bar", stored),
                timed(lambda: earscore.explain_bar(stored, 1)),
                timed(lambda: self.post("explain/1", stored.read_bytes())),
            ],
            "`explain robustness`, 2 variants": self.analysis(stored, "robustness", 2, "length-0.2"),
            "`explain influence`": self.analysis(stored, "influence", 100),
            "`explain omission`": self.analysis(stored, "omission", 1),
            "`align`": [
                command("align", audio, score, *self.outputs(ALIGNMENT_FORMATS)),
                self.library("align", audio, score),
                timed(lambda: list(map(earscore.align(audio, score).to_bytes, ALIGNMENT_FORMATS))),
            ],
            "`evaluate`": [
                command("evaluate", stored, played),
                self.library("evaluate", stored, played),
                timed(lambda: earscore.evaluate(stored, played)),
            ],
            "`dataset`": [command("dataset", pair, "-fo", work / "set"), self.library("dataset", pair, work / "set")],
            "`train`, beyond its minutes": self.training(audio, score, work),
            "`listen`": [command("listen", given=audio)],
        }


def main() -> None:
    parser = argparse.ArgumentParser("benchmarks/run interfaces", description=__doc__)
    parser.add_argument("--seconds", nargs="+", type=int, default=[5, 300, 3000])
    parser.add_argument("--rounds", type=int, default=2, help="the fastest counts; what takes 10 s is run once")
    parser.add_argument("--only", default="", help="a regular expression for the tasks' names")
    material, options = Material.from_arguments(parser)
    sys.path.append(str(ROOT / "build/python"))

    def fastest(timer: Timer) -> float:
        first = timer()
        return min([first, *(timer() for _ in range(options.rounds - 1 if first < 10 else 0))])

    with served() as address:
        sizes, rows = [Bench(material, address).tasks(seconds) for seconds in options.seconds], []
        for name in filter(re.compile(options.only).search, sizes[0]):
            times = [[fastest(timer) for timer in own] for own in zip(*(size[name] for size in sizes), strict=True)]
            cells = ["" if math.isnan(own[0]) else " / ".join(f"{seconds:.2f}" for seconds in own) for own in times]
            growth = max(own[-1] / own[max(0, len(own) - 2)] for own in times if not math.isnan(own[0]))
            rows.append([name, *cells, *[""] * (len(INTERFACES) - len(cells)), f"{growth:.1f}x"])
    print_table(["Seconds for " + " / ".join(map(str, options.seconds)) + " s", *INTERFACES, "Last step"], rows)


if __name__ == "__main__":
    main()
