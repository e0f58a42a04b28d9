"""The tune and the chords of POP909's songs, whose tracks are given as one."""

import argparse
import shutil
from pathlib import Path

from figures import evaluate, mean_percentages, print_table, transcribe
from material import Material, unpack

FIGURES = ["melody_f1", "chords_majmin", "chords_sevenths"]


def main() -> None:
    parser = argparse.ArgumentParser("benchmarks/run lead_sheets", description=__doc__)
    parser.add_argument("--split", choices=("validation", "test"), default="test")
    parser.add_argument("--model", type=Path, help="a folder of networks to try")
    material, options = Material.from_arguments(parser)
    labels = unpack(material.shared / "data/pop909/pop909_chords_melody.tar.xz", material.work / "pop-labels")
    truth, out = material.pop(options.split), material.work / f"lead-sheets-{options.split}"
    songs = sorted(truth.glob("*.mid"))
    for song in songs:
        shutil.copytree(labels / "POP909" / song.stem, truth, dirs_exist_ok=True)
    shutil.rmtree(out, ignore_errors=True)
    transcribe(
        songs, out, "json", "--arrangement", "lead-sheet", *(["--model", options.model] if options.model else [])
    )
    row = [options.split, str(len(songs)), *mean_percentages(evaluate(out, truth).values(), FIGURES)]
    print_table(["POP909", "songs", *FIGURES], [row])


if __name__ == "__main__":
    main()
