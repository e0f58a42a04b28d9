"""What the benchmarks share: running the command, and printing tables."""

import json
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

EARSCORE = Path(__file__).resolve().parent.parent / "build/bin/earscore"

Figures = dict[str, float]


def transcribe(inputs: Sequence[Path], out: Path, formats: str, *options: str) -> None:
    subprocess.run(
        [EARSCORE, "transcribe", *inputs, "--out-dir", out, "--format", formats, "-fq", *options], check=True
    )


def evaluate(estimates: Path, references: Path) -> dict[str, Figures]:
    printed = subprocess.run(
        [EARSCORE, "evaluate", estimates, references, "--json"], check=True, stdout=subprocess.PIPE
    )
    files: dict[str, Figures] = json.loads(printed.stdout)["files"]
    return files


def mean_percentages(files: Iterable[Figures], names: Sequence[str]) -> list[str]:
    """Each figure's mean over the files that have it."""
    rows = list(files)
    columns = [[row[name] for row in rows if row.get(name) is not None] for name in names]
    return [f"{100 * sum(values) / len(values):.1f}" if values else "" for values in columns]


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """As Markdown, ready for docs/benchmarks.md."""
    for cells in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(cells) + " |")
    print(flush=True)
