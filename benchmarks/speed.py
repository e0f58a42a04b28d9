"""Times whole processes beside Basic Pitch and MuseScore. Run it on an idle machine."""

import argparse
import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from figures import EARSCORE, print_table
from material import ROOT, Material

Command = Sequence[str | Path]


@dataclass
class Cost:
    cpu: float  # seconds
    clock: float
    megabytes: float


def cost_of(commands: list[Command], out: Path) -> Cost:
    """Times are summed over the commands; memory is the largest's."""
    total = Cost(0, 0, 0)
    for command in commands:
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()
        began = time.perf_counter()
        environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen"}
        process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0 or not any(out.iterdir()):
            raise RuntimeError(f"this failed: {command}")
        total.clock += time.perf_counter() - began
        total.cpu += usage.ru_utime + usage.ru_stime
        total.megabytes = max(total.megabytes, usage.ru_maxrss / 1024)
    return total


def race(task: str, runners: dict[str, list[Command]], out: Path, rounds: int) -> list[list[str]]:
    """The runners take turns. The first round warms caches and is not counted; of the rest, the median is."""
    costs = [{name: cost_of(commands, out) for name, commands in runners.items()} for _ in range(rounds + 1)][1:]
    rows = []
    for name in runners:
        cpu, clock, megabytes = (
            statistics.median(getattr(turn[name], figure) for turn in costs) for figure in ("cpu", "clock", "megabytes")
        )
        rows.append([task, name, f"{cpu:.2f}", f"{clock:.2f}", f"{megabytes:.0f}"])
    return rows


def piano_audio(material: Material, seconds: int) -> Path:
    """The MAPS test recordings end to end, as a CD would hold them."""
    path, pieces = (
        material.work / f"piano-{seconds}.wav",
        [path for path in material.recordings() if "maps" in path.name],
    )
    if not path.exists():
        inputs = [word for piece in pieces for word in ("-i", str(piece))]
        options = ["-filter_complex", f"concat=n={len(pieces)}:v=0:a=1", "-t", str(seconds), "-ar", "44100", "-ac", "2"]
        subprocess.run(["ffmpeg", "-v", "error", *inputs, *options, path], check=True)
    return path


def main() -> None:
    parser = argparse.ArgumentParser("benchmarks/run speed", description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    material, options = Material.from_arguments(parser)
    out = material.work / "timed"

    def earscore(source: Path, extension: str) -> Command:
        return [EARSCORE, "transcribe", source, "-o", out / f"a.{extension}"]

    five, performances = piano_audio(material, 300), sorted(material.asap().glob("*.mid"))[::25]
    basic_pitch = [ROOT / "build/peers/bin/basic-pitch", out, five]
    tasks: dict[str, dict[str, list[Command]]] = {
        "5 min of audio to MIDI": {"earscore": [earscore(five, "mid")], "Basic Pitch": [basic_pitch]},
        f"{len(performances)} performances, MIDI to MusicXML": {
            "earscore": [earscore(path, "musicxml") for path in performances],
            "MuseScore 3": [["mscore3", path, "-o", out / "a.musicxml"] for path in performances],
        },
        "5 s of audio to PDF": {"earscore": [earscore(piano_audio(material, 5), "pdf")]},
        "5 min of audio to PDF": {"earscore": [earscore(five, "pdf")]},
        "20 min of audio to MIDI": {"earscore": [earscore(piano_audio(material, 1200), "mid")]},
    }
    rows = [row for task, runners in tasks.items() for row in race(task, runners, out, options.rounds)]
    print_table(["Task", "Program", "CPU s", "Clock s", "Peak MB"], rows)


if __name__ == "__main__":
    main()
