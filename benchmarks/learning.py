"""Shows what `earscore dataset` and `earscore train` gain from recordings whose scores are not aligned."""

import argparse
import shutil
import subprocess
from pathlib import Path

from accuracy import HEARING, Trial, hearing_rows
from figures import EARSCORE, print_table
from material import Material
from scores import read_notes, warped, write_score


def recordings_with_scores(material: Material, folder: Path) -> Path:
    """Bach10's quartets have their own scores; MAPS gets its notes under a random time warp, with no velocities."""
    folder.mkdir(exist_ok=True)
    for seed, recording in enumerate(material.recordings("train")):
        score = folder / f"{recording.stem}.mid"
        if recording.stem.endswith("mix"):
            shutil.copy(recording.with_name(recording.stem.replace("_mix", ".score.mid")), score)
        elif recording.stem.startswith("maps"):
            write_score(warped(read_notes(recording), seed), score)
        else:
            continue
        shutil.copy(recording, folder)
    return folder


def main() -> None:
    parser = argparse.ArgumentParser("benchmarks/run learning", description=__doc__)
    parser.add_argument("start", type=Path, help="a folder with a hearing network that has heard no real audio")
    parser.add_argument("--minutes", default="20")
    material, options = Material.from_arguments(parser)
    recordings = recordings_with_scores(material, material.work / "unaligned")
    labelled, learnt = material.work / "labelled", material.work / "learnt"
    subprocess.run([EARSCORE, "dataset", recordings, "-o", labelled, "--model", options.start], check=True)
    subprocess.run(
        [EARSCORE, "train", labelled, "-o", learnt, "--model", options.start, "--minutes", options.minutes], check=True
    )
    rows = [
        [label, *row]
        for label, model in (("Before", options.start), ("After", learnt))
        for row in hearing_rows(Trial(material, model=model))
    ]
    print_table(["Model", "Recordings", "files", *HEARING], rows)


if __name__ == "__main__":
    main()
