"""Prints the processor time that each output takes for 5 and for 50 minutes of music. It suits a busy machine.

The long piece is written once while the short one is written ten times, on one core. Whatever slows one slows both.
"""

import argparse
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from figures import EARSCORE, print_table
from interfaces import FORMATS
from long_inputs import piano_audio
from material import Material
from timing import cost_of

TASKS = {f"JSON to `{format}`": [format] for format in FORMATS} | {
    "Another metre, engraved": ["svg", "--time-signature", "3/4"]
}


def stored(material: Material, seconds: int) -> Path:
    """The same file as in the table of interfaces."""
    path = material.work / f"interfaces-{seconds}/take.json"
    if not path.exists():
        subprocess.run([EARSCORE, "transcribe", piano_audio(material, seconds), "-qo", path], check=True)
    return path


def mean_cpu_seconds(source: Path, times: int, format: str, *options: str) -> float:
    out = source.with_name("grown")
    return cost_of([[EARSCORE, "transcribe", source, "-o", out / f"a.{format}", *options]] * times, out).cpu / times


def main() -> None:
    material, _ = Material.from_arguments(argparse.ArgumentParser("benchmarks/run growth", description=__doc__))
    inputs, rows = [(stored(material, 300), 10), (stored(material, 3000), 1)], []
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    with ThreadPoolExecutor(2) as pool:
        for name, task in TASKS.items():
            running = [pool.submit(mean_cpu_seconds, source, times, *task) for source, times in inputs]
            short, long = (one.result() for one in running)
            rows.append([name, f"{short:.2f}", f"{long:.2f}", f"{long / short:.1f}x"])
    print_table(["Task", "CPU s for 5 min", "CPU s for 50 min", "Growth"], rows)


if __name__ == "__main__":
    main()
