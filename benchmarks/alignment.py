"""Prints how well scores are aligned to recordings. A note that is left blank counts as infinitely wrong."""

import argparse
import json
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from figures import EARSCORE, print_table
from material import PEERS, ROOT, Material, ffmpeg, read_rows
from scores import Notes, read_notes, warped, write_score

COSTS = ("network", "synthesis")
Aligned = dict[str, Any]
Errors = list[float]  # seconds


def align(recording: Path, score: Path, cost: str, work: Path) -> Aligned:
    """With no notes if the score is refused."""
    out = work / "aligned.json"
    done = subprocess.run([EARSCORE, "align", recording, score, "--cost", cost, "-fqo", out], capture_output=True)
    result: Aligned = json.loads(out.read_text()) if done.returncode == 0 else {"notes": [], "repeated": []}
    return result


def errors_of(aligned: Aligned, key: Callable[[Aligned], object], truth: Iterable[tuple[object, float]]) -> Errors:
    """For each true playing of a score note, the distance to the nearest playing that was found for it."""
    found = defaultdict(list)
    for note in aligned["notes"] + aligned["repeated"]:
        if note["onset"] is not None:
            found[key(note)].append(note["onset"])
    return [min((abs(onset - time) for onset in found[name]), default=np.inf) for name, time in truth]


def errors_by_place(aligned: Aligned, score: Notes, times: Notes) -> Errors:
    """`score` was written by `write_score`, and `times` says when each of its rows is truly played."""
    truth = [((round(1000 * onset), pitch), time) for (onset, _, pitch), time in zip(score, times, strict=True)]
    return errors_of(aligned, lambda note: (round(500 * note["score_onset"]), note["pitch"]), truth)


def summary(errors: Errors) -> list[str]:
    milliseconds = [f"{1000 * value:.1f}" for value in np.quantile(errors, [0.5, 0.95], method="nearest")]
    return [*milliseconds, *(f"{100 * np.mean(np.array(errors) <= limit):.1f}" for limit in (0.05, 0.1))]


def pianos(material: Material, split: str) -> list[Path]:
    return [path for path in material.recordings(split) if "maps" in path.name]


def warped_maps(material: Material, split: str, cost: str) -> Errors:
    errors = []
    for seed, recording in enumerate(pianos(material, split)):
        notes = read_notes(recording)
        score = warped(notes, seed)
        aligned = align(recording, write_score(score, material.work / "score.mid"), cost, material.work)
        errors += errors_by_place(aligned, score, notes[:, 0])
    return errors


def rendered_asap(material: Material, split: str, cost: str) -> Errors:
    """Those with a score, and whose note alignment ASAP calls robust."""
    rows = read_rows(material.shared / "data/asap/splits.tsv")
    robust = {row["performance"].removesuffix(".mid").replace("/", "_") for row in rows if row["robust"] == "1"}
    errors = []
    for wave in material.rendered(split):
        if wave.stem in robust and (score := material.asap_score(wave.stem, split)).exists():
            labels = read_rows(material.asap(split) / f"{wave.stem}.notes.tsv")
            truth = [(row["xml_id"].rsplit("-", 1)[0], float(row["onset"])) for row in labels if row["xml_id"]]
            errors += errors_of(align(wave, score, cost, material.work), lambda note: note.get("id"), truth)
    return errors


def with_a_repeat(material: Material, split: str, cost: str, is_skipped: bool) -> Errors:
    """The second quarter of a piece stands twice in the score, or is played twice."""
    errors = []
    for seed, recording in enumerate(pianos(material, split)):
        notes = read_notes(recording)
        gaps = np.diff(notes[:, 0], prepend=0)
        first, last = (at + int(gaps[at : at + 20].argmax()) for at in (len(notes) // 4, len(notes) // 2))
        start, end = notes[first, 0] - 0.03, notes[last, 0] - 0.03
        twice = np.concatenate([notes[:last], notes[first:] + [end - start, end - start, 0]])
        origins = np.r_[:last, first : len(notes)]  # of the rows of `twice`
        score = warped(twice if is_skipped else notes, seed)
        if not is_skipped:
            graph = f"[0]atrim=0:{end}[a];[0]atrim={start},asetpts=PTS-STARTPTS[b];[a][b]concat=v=0:a=1"
            ffmpeg("-i", recording, "-filter_complex", graph, "-ar", "16000", recording := material.work / "twice.wav")
        aligned = align(recording, write_score(score, material.work / "score.mid"), cost, material.work)
        if is_skipped:  # either pass may be taken for the one that is played
            best = np.full(len(notes), np.inf)
            np.minimum.at(best, origins, errors_by_place(aligned, score, notes[origins, 0]))
            errors += best.tolist()
        else:
            errors += errors_by_place(aligned, score[origins], twice[:, 0])
    return errors


def quartets(material: Material, split: str, cost: str) -> Errors:
    """Each played note against the nearest aligned note of its pitch; the chorales repeat none within 0.3 s."""
    errors = []
    for recording in material.recordings(split):
        if recording.stem.endswith("mix"):
            score = recording.with_name(recording.stem.replace("_mix", ".score.mid"))
            if cost == "synctoolbox":
                peer: list[str | Path] = [PEERS / "python", ROOT / "benchmarks/peers/run_synctoolbox.py"]
                subprocess.run(
                    [*peer, recording, score, out := material.work / "peer.json"], check=True, capture_output=True
                )
                aligned = json.loads(out.read_text())
            else:
                aligned = align(recording, score, cost, material.work)
            truth = [(pitch, onset) for onset, _, pitch in read_notes(recording)]
            errors += errors_of(aligned, lambda note: note["pitch"], truth)
    return errors


def wrong_scores(material: Material, split: str) -> None:
    recordings, rows = pianos(material, split), []
    for cost in COSTS:
        refused = []
        for recording, other in zip(recordings, [*recordings[2:], *recordings[:2]], strict=True):
            score = write_score(warped(read_notes(other), 0), material.work / "score.mid")
            if other.stem.split("_", 2)[2] != recording.stem.split("_", 2)[2]:
                refused.append(not align(recording, score, cost, material.work)["notes"])
        rows.append([cost, f"{sum(refused)} of {len(refused)}"])
    print_table(["Cost", "Scores of another piece refused"], rows)


def main() -> None:
    tasks: dict[str, tuple[str, Callable[[Material, str, str], Errors]]] = {
        "maps": ("MAPS against its notes, warped", warped_maps),
        "asap": ("Rendered ASAP against its scores", rendered_asap),
        "quartets": ("Bach10 quartets against their scores", quartets),
        "skipped": ("MAPS, a written repeat skipped", partial(with_a_repeat, is_skipped=True)),
        "added": ("MAPS, a repeat added", partial(with_a_repeat, is_skipped=False)),
    }
    parser = argparse.ArgumentParser("benchmarks/run alignment", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=[*tasks, "wrong"], default=[*tasks, "wrong"])
    parser.add_argument("--costs", nargs="+", choices=[*COSTS, "synctoolbox"], default=[*COSTS, "synctoolbox"])
    parser.add_argument("--split", choices=["test", "validation"], default="test")
    material, options = Material.from_arguments(parser)
    rows = [
        [label, cost, *summary(measure(material, options.split, cost))]
        for name, (label, measure) in tasks.items()
        for cost in options.costs
        if name in options.only and (cost in COSTS or name == "quartets")
    ]
    print_table(["Task", "Cost", "Median ms", "95th percentile", "Within 50 ms", "Within 100 ms"], rows)
    if "wrong" in options.only:
        wrong_scores(material, options.split)


if __name__ == "__main__":
    main()
