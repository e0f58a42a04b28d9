"""Makes random edits of real performances, one on top of the other, and counts those that break a promise."""

import argparse
import json
import statistics
import subprocess
from collections import defaultdict

from figures import print_table
from material import ROOT, Material

NOTE_EDITS = {"add", "delete", "move", "hand", "voice", "value", "spell", "spanner"}


def main() -> None:
    parser = argparse.ArgumentParser("benchmarks/run editing", description=__doc__)
    parser.add_argument("--edits", type=int, default=100, help="of each piece")
    material, options = Material.from_arguments(parser)
    pieces = [material.asap("validation") / f"{name}.mid" for name in material.asap_firsts("validation")]
    lines = subprocess.check_output([ROOT / "build/bin/try-edits", str(options.edits), *pieces], text=True)
    groups = defaultdict(list)
    for piece, edit, seconds, faults in (line.split("\t") for line in lines.splitlines()):
        groups["Of notes" if json.loads(edit)["edit"] in NOTE_EDITS else "Of bars"].append((seconds, faults))
        if faults and seconds != "refused":
            print(piece, edit, faults)
    rows = []
    for name, edits in sorted(groups.items()):
        made = [(float(seconds), faults) for seconds, faults in edits if seconds != "refused"]
        median = 1000 * statistics.median(seconds for seconds, _ in made)
        broken = sum(bool(faults) for _, faults in made)
        rows.append([name, str(len(made)), str(len(edits) - len(made)), str(broken), f"{median:.0f}"])
    print_table(["Edits", "made", "refused", "that break a promise", "median ms"], rows)


if __name__ == "__main__":
    main()
