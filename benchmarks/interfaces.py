"""Prints the seconds, by the clock, that each command, format and interface takes. Run it on an idle machine."""

import argparse
import json
import re
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from urllib.request import Request, urlopen

from figures import EARSCORE, print_table
from long_inputs import piano_audio, piano_score
from material import ROOT, Material

FORMATS = ["musicxml", "mxl", "pdf", "svg", "mid", "tsv", "txt", "npy", "png"]


def seconds_of(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def command(*arguments: str | Path) -> float:
    return seconds_of(partial(subprocess.run, [EARSCORE, *arguments], check=True, capture_output=True))


def commands(audio: Path, score: Path, work: Path) -> dict[str, float]:
    stored = work / "timed.json"
    return {
        "`transcribe`, audio to JSON": command("transcribe", audio, "-fo", stored),
        "`transcribe`, audio to PDF": command("transcribe", audio, "-fo", work / "timed.pdf"),
        **{
            f"`transcribe`, JSON to {name}": command("transcribe", stored, "-fo", work / f"timed.{name}")
            for name in FORMATS
        },
        "`listen`": seconds_of(
            lambda: subprocess.run([EARSCORE, "listen"], stdin=audio.open("rb"), check=True, capture_output=True)
        ),
        "`align`": command("align", audio, score, "-fo", work / "aligned.tsv"),
        "`evaluate`": command("evaluate", stored, work / "timed.mid"),
        "`explain --bar`": command("explain", stored, "--bar", "1"),
    }


def library(short: Path, audio: Path) -> dict[str, float]:
    printed = subprocess.run(
        [EARSCORE.with_name("time-library"), short, audio], check=True, stdout=subprocess.PIPE
    ).stdout
    return {"C++, audio to MusicXML": float(printed)}


def python(audio: Path) -> dict[str, float]:
    import earscore

    return {"Python, audio to MusicXML": seconds_of(lambda: earscore.transcribe(audio).to_bytes("musicxml"))}


def page(audio: Path, address: str) -> dict[str, float]:
    """The page's requests, without the browser's drawing."""

    def post(path: str, body: bytes) -> bytes:
        with urlopen(Request(f"{address}api/{path}", body, {"Content-Type": "application/octet-stream"})) as response:
            return response.read()

    sound, began = audio.read_bytes(), time.perf_counter()
    stored = json.dumps(json.loads(post("transcribe", sound).splitlines()[-1])["transcription"]).encode()
    post("export/musicxml", stored)
    return {
        "Page, audio to MusicXML": time.perf_counter() - began,
        "Page, another metre to the engraved score": seconds_of(lambda: post("score?time-signature=3/4", stored)),
    }


def main() -> None:
    parser = argparse.ArgumentParser("benchmarks/run interfaces", description=__doc__)
    parser.add_argument("--seconds", nargs="+", type=int, default=[5, 300, 3000])
    parser.add_argument("--rounds", type=int, default=3, help="the fastest counts")
    material, options = Material.from_arguments(parser)
    sys.path.append(str(ROOT / "build/python"))
    with subprocess.Popen([EARSCORE, "serve", "--port", "0", "--no-open"], stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            address = re.findall(r"http://[\d.:]+", server.stderr.readline())[0] + "/"

            short = piano_audio(material, 5)

            def measure(seconds: int) -> dict[str, float]:
                audio, score = piano_audio(material, seconds), piano_score(material, seconds)
                return (
                    commands(audio, score, material.work) | library(short, audio) | python(audio) | page(audio, address)
                )

            python(short)  # loads the models
            page(short, address)
            columns = [[measure(seconds) for _ in range(options.rounds)] for seconds in options.seconds]
        finally:
            server.terminate()
    rows = [[task, *(f"{min(turn[task] for turn in turns):.2f}" for turns in columns)] for task in columns[0][0]]
    print_table(["Task", *(f"{seconds} s" for seconds in options.seconds)], rows)


if __name__ == "__main__":
    main()
