"""Writes the prepared data sets, which the benchmarks and training read, from checkouts of their public sources."""

import argparse
import shutil
import sys
from pathlib import Path

from . import asap, pop909, recordings, rooms, scores
from .sources import MANIFESTS, SourceError, Sources

SETS = {
    "recordings": recordings.prepare,
    "asap": asap.prepare,
    "pop909": pop909.prepare,
    "rooms": rooms.prepare,
    "scores": scores.prepare,
}


def prepare(sources: Sources, out: Path, names: list[str]) -> None:
    """A set's folder appears only when it is whole, so a run that was stopped can be taken up again."""
    wanted = [name for name in SETS if name in names and not (out / "data" / name).exists()]
    sources.check(wanted)
    for name in (name for name in SETS if name in names):
        folder, partial = out / "data" / name, out / "data" / f"{name}.partial"
        if name in wanted:
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir(parents=True)
            SETS[name](sources, partial)
            partial.rename(folder)
        print(f"{folder}: {'written' if name in wanted else 'is there already'}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser("script/prepare-data", description=__doc__)
    parser.add_argument("sources", type=Path, help="holds each repository, under its name without the owner")
    parser.add_argument("out", type=Path, help="the folder to give to the benchmarks as --shared")
    parser.add_argument("--only", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--manifests", type=Path, default=MANIFESTS, metavar="FOLDER", help="use other manifests")
    options = parser.parse_args()
    try:
        prepare(Sources(options.sources, options.manifests), options.out, options.only)
    except (SourceError, OSError) as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    main()
