"""Prints how steady the final labels are on ASAP's test split, and how long each analysis takes."""

import argparse
import json
import subprocess
import time
from pathlib import Path

from figures import EARSCORE, print_table
from material import Material

ASPECTS = ["hand", "key", "time_signature"]


def explain(*arguments: str | Path) -> float:
    """Gives the seconds that it took."""
    began = time.perf_counter()
    subprocess.run([EARSCORE, "explain", *arguments, "-fq"], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def steadiness(material: Material, options: argparse.Namespace) -> None:
    """On 50 performances, evenly spread over the split."""
    everything, out = sorted(material.asap(options.split).glob("*.mid")), material.work / "robustness.json"
    pieces = [everything[number * len(everything) // 50] for number in range(50)]
    model = ["--model", options.model] if options.model else []
    explain("robustness", *pieces, "--only", options.perturbations, "--draws", options.draws, *model, "-o", out)
    rows = [
        [row["perturbation"], *(f"{100 * row[aspect]:.2f}" for aspect in ASPECTS)]
        for row in json.loads(out.read_text())["changed"]
    ]
    print_table(["Labels changed, %", *ASPECTS], rows)


def speed(material: Material, options: argparse.Namespace) -> None:
    """On the performance whose length is nearest to 3,000 notes."""
    sizes = {path: len(path.read_text().splitlines()) - 1 for path in material.asap(options.split).glob("*.notes.tsv")}
    labels = min(sorted(sizes), key=lambda path: abs(sizes[path] - 3000))
    piece = labels.with_name(labels.name.replace(".notes.tsv", ".mid"))
    out = material.work / "explained.json"
    few, many = (
        explain("robustness", piece, "--only", "length-0.9", "--draws", draws, "-o", out) for draws in ("2", "42")
    )
    whole_run, rows = (many - few) / 40, []
    for analysis in ("robustness", "influence", "omission"):
        seconds, result = explain(analysis, piece, "-o", out), json.loads(out.read_text())
        # Influence varies two features of each note in its sample.
        changes = len(result.get("changed", [])) + 2 * len(result.get("sample", []))
        variants = changes * result["draws"] if changes else sizes[labels]
        rows.append([analysis, str(variants), f"{seconds:.1f}", f"{variants * whole_run / seconds:.0f}x"])
    print_table([f"Analysis of {sizes[labels]} notes", "Variants", "Clock s", "Gain over a whole run each"], rows)


def main() -> None:
    tables = {table.__name__: table for table in (steadiness, speed)}
    parser = argparse.ArgumentParser("benchmarks/run explanation", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=tables, default=list(tables))
    parser.add_argument("--split", choices=["test", "validation"], default="test")
    parser.add_argument("--perturbations", default="velocity-64,length-0.2,pitch-24", help='or "single" for all')
    parser.add_argument("--draws", default="10")
    parser.add_argument("--model", help="a folder of other networks, whose steadiness is measured")
    material, options = Material.from_arguments(parser)
    for name in options.only:
        tables[name](material, options)


if __name__ == "__main__":
    main()
