"""Prints how well takes are reviewed and followed. Shares are of all the notes or beats of a set together."""

import argparse
import json
import resource
import subprocess
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from figures import EARSCORE, print_table
from material import PEERS, ROOT, Material
from takes import STRETCH, Slip, Take, amateur_takes, asap_takes, beats_of, with_jumps, with_slips
from timing import Command, cost_of

Finding = dict[str, Any]
Place = tuple[float, str, float]  # time, bar and beat
ON_TIME = 0.3  # seconds
SAME_PLAYING = 3.0  # seconds, within which a report is of this playing of its bar


@dataclass
class Trial:
    system: str
    as_sound: bool
    work: Path
    seconds: float = 0  # of the processor

    def run(self, *command: Command) -> str:
        """What it prints; nothing if it fails."""
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        done = subprocess.run(
            [word for words in command for word in words], capture_output=True, text=True, stdin=subprocess.DEVNULL
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        self.seconds += after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        return done.stdout if done.returncode == 0 else ""

    def peer(self) -> Command:
        return [PEERS / "python", ROOT / f"benchmarks/peers/run_{self.system}.py"]

    def review(self, take: Take) -> list[Finding]:
        path, out = take.write(self.work / "take", self.as_sound), self.work / "review.json"
        out.write_text('{"findings": []}')
        if self.system == "earscore":
            self.run([EARSCORE, "review", path, take.score, "-j1", "-fqo", out])
        else:
            self.run(self.peer(), [path, take.score, out])
        findings: list[Finding] = json.loads(out.read_text())["findings"]
        return findings

    def follow(self, take: Take) -> list[Place]:
        command: Command = [EARSCORE, "follow"] if self.system == "earscore" else self.peer()
        printed = self.run(command, [take.score, "--take", take.write(self.work / "take", self.as_sound)])
        rows = [line.split("\t") for line in printed.splitlines()[1:]]
        return [(float(row[0]), row[1], float(row[2])) for row in rows]


def is_about(finding: Finding, slip: Slip) -> bool:
    shares_a_pitch = any(finding.get(key, -1) == getattr(slip, key) for key in ("written", "played"))
    return shares_a_pitch and abs(finding["time"] - slip.time) < 1


def is_own_slip(finding: Finding, take: Take) -> bool:
    """By the labels: what was played has no place in the score, and what is written was not played."""
    near = [note for note in take.notes if abs(note.onset - finding["time"]) < SAME_PLAYING]
    struck = [note for note in near if abs(note.onset - finding["time"]) < 0.05]
    places = [(note.pitch, note.label.bar, round(note.label.beat, 1)) for note in near if note.label]
    was_played = (finding.get("written"), finding["bar"], round(finding["beat"], 1)) in places or any(
        note.pitch == finding.get("written") for note in struck
    )
    is_stray = "played" not in finding or any(note.pitch == finding["played"] and not note.label for note in struck)
    return is_stray and not was_played


def review_counts(trial: Trial, take: Take, seed: int) -> Counter[str]:
    spoilt, slips = with_slips(take, seed)
    findings = trial.review(spoilt)
    counts = Counter(notes=len(take.notes), planted=len(slips))
    for slip in slips:
        counts["found"] += any(is_about(f, slip) and (f["kind"], f["bar"]) == (slip.kind, slip.bar) for f in findings)
    for finding in findings:
        if finding["kind"] not in ("wrong", "missed", "extra"):
            counts["flow"] += 1
        elif not any(is_about(finding, slip) for slip in slips):
            counts["own" if is_own_slip(finding, take) else "false"] += 1
    return counts


def review_row(trial: Trial, takes: list[Take]) -> list[str]:
    counts = sum((review_counts(trial, take, seed) for seed, take in enumerate(takes)), Counter[str]())
    shares = [f"{1000 * counts[name] / counts['notes']:.1f}" for name in ("false", "own", "flow")]
    return [str(counts["planted"]), f"{100 * counts['found'] / counts['planted']:.1f}", *shares, f"{trial.seconds:.1f}"]


def beats_on_time(take: Take, places: list[Place]) -> list[bool]:
    """Only the first report of a beat counts."""
    reports: dict[tuple[str, float], list[float]] = {}
    for time, bar, beat in places:
        reports.setdefault((bar, beat), []).append(time)
    delays = [[report - time for report in reports.get((bar, beat), [])] for time, bar, beat in beats_of(take)]
    return [abs(next((delay for delay in own if abs(delay) < SAME_PLAYING), np.inf)) <= ON_TIME for own in delays]


def time_to_find(take: Take, places: list[Place], jump: float) -> float:
    """Until the follower first names a place that has just been played."""
    labelled = [(note.onset, note.label) for note in take.notes if note.label and jump <= note.onset < jump + STRETCH]
    for time, bar, beat in places:
        if any(0 <= time - at < 0.5 and label.bar == bar and abs(label.beat - beat) < 1 for at, label in labelled):
            return time - jump
    return np.inf


def follow_row(trial: Trial, takes: list[Take]) -> list[str]:
    on_time = [hit for take in takes for hit in beats_on_time(take, trial.follow(take))]
    load = trial.seconds / sum(take.notes[-1].offset for take in takes)
    delays = []
    for seed, take in enumerate(takes):
        jumping, jumps = with_jumps(take, seed)
        places = trial.follow(jumping)
        delays += [time_to_find(jumping, places, jump) for jump in jumps]
    return [str(len(on_time)), f"{100 * np.mean(on_time):.1f}", f"{np.median(delays):.2f}", f"{load:.3f}"]


def print_speed(takes: list[Take], work: Path) -> None:
    """Of the take whose length is nearest to five minutes, with the least of three runs."""
    take, rows = min(takes, key=lambda take: abs(take.notes[-1].offset - 300)), []
    for kind in ("midi", "sound"):
        path, out = take.write(work / "take", kind == "sound"), work / "marked"
        costs = [cost_of([[EARSCORE, "review", path, take.score, "-j2", "-o", out / "a.pdf"]], out) for _ in range(3)]
        rows.append([kind, f"{min(cost.clock for cost in costs):.2f}", f"{min(cost.cpu for cost in costs):.2f}"])
    print_table([f"{take.name}: {take.notes[-1].offset:.0f} s, {len(take.notes)} notes", "Clock s", "CPU s"], rows)


def main() -> None:
    tasks: dict[str, tuple[Callable[[Trial, list[Take]], list[str]], str, list[str]]] = {
        "review": (review_row, "parangonar", ["Planted", "Found", "False", "Own slips", "Of flow", "CPU s"]),
        "follow": (follow_row, "matchmaker", ["Beats", "Within 300 ms", "Found again, s", "Cores"]),
    }
    parser = argparse.ArgumentParser("benchmarks/run practice", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=[*tasks, "speed"], default=[*tasks, "speed"])
    parser.add_argument("--sets", nargs="+", choices=["asap", "amateur"], default=["asap", "amateur"])
    parser.add_argument("--inputs", nargs="+", choices=["midi", "sound"], default=["midi", "sound"])
    parser.add_argument("--split", choices=["test", "validation"], default="test")
    parser.add_argument("--every", type=int, default=1, help="take every so manyth piece")
    parser.add_argument("--seconds", type=float, default=np.inf, help="take so much of each performance")
    parser.add_argument("--peers", action="store_true", help="run Parangonar and Matchmaker too")
    material, options = Material.from_arguments(parser)
    sets = {
        name: asap_takes(material, options.split, options.every)
        if name == "asap"
        else amateur_takes(material, options.every)
        for name in options.sets
        if material.allows(name, "data/asap" if name == "asap" else "data/everyday")
    }
    for row_of, peer, columns in (tasks[name] for name in tasks if name in options.only):
        rows = []
        for name, whole in sets.items():
            takes = [take.between(0, options.seconds) for take in whole]
            for kind in options.inputs:
                for system in (
                    ["earscore", peer] if options.peers and (peer, kind) != ("parangonar", "sound") else ["earscore"]
                ):
                    figures = row_of(Trial(system, kind == "sound", material.work), takes)
                    rows.append([f"{name}, {len(takes)} takes", kind, system, *figures])
        print_table(["Set", "Input", "System", *columns], rows)
    if "speed" in options.only:
        print_speed([take for takes in sets.values() for take in takes], material.work)


if __name__ == "__main__":
    main()
