"""Runs other transcribers beside earscore, on the first half minute of each MAPS test recording and on the quartets."""

import argparse
import shutil
from collections.abc import Callable
from pathlib import Path

from figures import EARSCORE, evaluate, mean_percentages, print_table
from material import PEERS, ROOT, Material, ffmpeg
from timing import Command, cost_of

SECONDS = 30
FIGURES = ["onset_f1", "offset_f1", "frame_f1"]
PROGRAMS: dict[str, Callable[[Path, Path], Command]] = {
    "earscore": lambda source, out: [EARSCORE, "transcribe", source, "-o", out / "a.mid"],
    "Basic Pitch": lambda source, out: [PEERS / "basic-pitch", out, source],
    "Transkun": lambda source, out: [
        PEERS / "python",
        ROOT / "benchmarks/peers/run_transkun.py",
        source,
        out / "a.mid",
    ],
    "Harmonica": lambda source, out: [PEERS / "harmonica-amt", source, "-o", out / "a.mid"],
}


def excerpts(recordings: list[Path], folder: Path) -> list[Path]:
    """Each with its notes beside it."""
    folder.mkdir(exist_ok=True)
    for recording in recordings:
        ffmpeg("-i", recording, "-t", str(SECONDS), "-ar", "44100", folder / f"{recording.stem}.wav")
        heading, *lines = recording.with_suffix(".notes.tsv").read_text().splitlines()
        rows = [line.split("\t") for line in lines]
        kept = [
            [onset, str(min(float(end), SECONDS)), *rest] for onset, end, *rest in rows if float(onset) < SECONDS - 0.05
        ]
        (folder / f"{recording.stem}.notes.tsv").write_text("\n".join([heading, *map("\t".join, kept), ""]))
    return [folder / f"{recording.stem}.wav" for recording in recordings]


def measure(program: str, waves: list[Path], work: Path) -> list[str]:
    heard, out, seconds = work / "rival-heard", work / "timed", 0.0
    shutil.rmtree(heard, ignore_errors=True)
    heard.mkdir()
    for wave in waves:
        seconds += cost_of([PROGRAMS[program](wave, out)], out).cpu
        next(out.glob("*.mid")).rename(heard / f"{wave.stem}.mid")
    return [*mean_percentages(evaluate(heard, waves[0].parent).values(), FIGURES), f"{seconds / len(waves):.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser("benchmarks/run rivals", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PROGRAMS, default=list(PROGRAMS))
    parser.add_argument("--every", type=int, default=1, help="take only one in so many MAPS recordings")
    material, options = Material.from_arguments(parser)
    rows = []
    for label, mark, every in (("MAPS", "maps", options.every), ("Bach10 quartets", "mix", 1)):
        recordings = [path for path in material.recordings() if mark in path.name][::every]
        waves = excerpts(recordings, material.work / "excerpts")
        programs = [program for program in options.only if program != "Transkun" or label == "MAPS"]  # it is for piano
        rows += [[label, str(len(waves)), program, *measure(program, waves, material.work)] for program in programs]
    print_table(["Recordings", "files", "Program", *FIGURES, "CPU s a file"], rows)


if __name__ == "__main__":
    main()
