"""Times whole processes beside Basic Pitch, MuseScore and synctoolbox. Run it on an idle machine."""

import argparse
import statistics
from pathlib import Path

from figures import EARSCORE, print_table
from long_inputs import piano_audio, piano_score
from material import PEERS, ROOT, Material, ffmpeg
from timing import Command, cost_of

Tasks = dict[str, dict[str, list[Command]]]  # for each task, each runner's commands


def race(task: str, runners: dict[str, list[Command]], out: Path, rounds: int) -> list[list[str]]:
    """The runners take turns. The median counts, so from three rounds on a cold cache does not."""
    costs = [{name: cost_of(commands, out) for name, commands in runners.items()} for _ in range(rounds)]
    rows = []
    for name in runners:
        cpu, clock, megabytes = (
            statistics.median(getattr(turn[name], figure) for turn in costs) for figure in ("cpu", "clock", "megabytes")
        )
        rows.append([task, name, f"{cpu:.2f}", f"{clock:.2f}", f"{megabytes:.0f}"])
    return rows


def transcription(material: Material, out: Path) -> Tasks:
    def earscore(source: Path, extension: str) -> Command:
        return [EARSCORE, "transcribe", source, "-o", out / f"a.{extension}"]

    five, performances = piano_audio(material, 300), sorted(material.asap().glob("*.mid"))[::25]
    return {
        "5 min of audio to MIDI": {
            "earscore": [earscore(five, "mid")],
            "earscore, held to AVX2": [["env", "EARSCORE_INSTRUCTIONS=avx2", *earscore(five, "mid")]],
            "earscore, on one core": [[*earscore(five, "mid"), "--jobs", "1"]],
            "Basic Pitch": [[PEERS / "basic-pitch", out, five]],
        },
        f"{len(performances)} performances, MIDI to MusicXML": {
            "earscore": [earscore(path, "musicxml") for path in performances],
            "MuseScore 3": [["mscore3", path, "-o", out / "a.musicxml"] for path in performances],
        },
        "20 min of audio to JSON": {"earscore": [earscore(piano_audio(material, 1200), "json")]},
    }


def alignment(material: Material, out: Path) -> Tasks:
    ten, hour = ((piano_audio(material, seconds), piano_score(material, seconds)) for seconds in (600, 3600))
    return {
        "Aligning 10 min": {
            "earscore": [[EARSCORE, "align", *ten, "-o", out / "a.tsv"]],
            "earscore, by synthesis": [[EARSCORE, "align", *ten, "--cost", "synthesis", "-o", out / "a.tsv"]],
            "synctoolbox": [[PEERS / "python", ROOT / "benchmarks/peers/run_synctoolbox.py", *ten, out / "a.json"]],
        },
        "Aligning 1 h": {"earscore": [[EARSCORE, "align", *hour, "-o", out / "a.tsv"]]},
    }


def collection(material: Material, out: Path) -> Tasks:
    """The same sound as one file, and cut into a thousand."""
    hour, clips = piano_audio(material, 3600), material.work / "clips"
    if not clips.exists():
        clips.mkdir()
        ffmpeg("-i", hour, "-f", "segment", "-segment_time", "3.6", clips / "%04d.wav")

    def earscore(source: Path, jobs: str) -> list[Command]:
        return [[EARSCORE, "transcribe", source, "--out-dir", out, "--format", "mid", "--jobs", jobs]]

    return {
        "1 h of audio to MIDI": {
            "one file, one worker": earscore(hour, "1"),
            "1,000 clips, one worker": earscore(clips, "1"),
            "1,000 clips, two workers": earscore(clips, "2"),
        }
    }


def main() -> None:
    tables = {table.__name__: table for table in (transcription, alignment, collection)}
    parser = argparse.ArgumentParser("benchmarks/run speed", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=tables, default=list(tables))
    parser.add_argument("--rounds", type=int, default=3)
    material, options = Material.from_arguments(parser)
    out = material.work / "timed"
    for name in options.only:
        tasks = tables[name](material, out)
        rows = [row for task, runners in tasks.items() for row in race(task, runners, out, options.rounds)]
        print_table(["Task", "Program", "CPU s", "Clock s", "Peak MB"], rows)


if __name__ == "__main__":
    main()
