"""Runs clang-tidy on C++ files, several to a unit: `tidy.py FILE...`, in the project's folder.

Most of clang-tidy's time goes on the headers that a file includes, so files with the same flags are joined end to end
and checked as one. A unit that fails is halved until single files remain, and only those are reported. So joining
files never causes a complaint, and each complaint names its own file and line.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = ["clang-tidy-19", "--config-file=.clang-tidy", "--quiet", "--extra-arg=-Wno-unknown-warning-option"]
MOST_FILES_A_UNIT = 24
UNNAMED_NAMESPACE = re.compile(r"^namespace \{$(.*?)^\}  // namespace$", re.MULTILINE | re.DOTALL)
DECLARED_NAME = re.compile(r"^(?!TEST|template|static_assert)\w[^=({;\n]*?(\w+) ?(?:[=({;]|: )", re.MULTILINE)

Flags = tuple[str, ...]


def flags_of_files() -> dict[Path, Flags]:
    commands = json.loads(Path("build/compile_commands.json").read_text())
    # A command is COMPILER FLAGS -o OBJECT -c FILE.
    return {Path(entry["file"]).resolve(): tuple(shlex.split(entry["command"])[1:-4]) for entry in commands}


def private_names(file: Path) -> set[str]:
    return {name for block in UNNAMED_NAMESPACE.findall(file.read_text()) for name in DECLARED_NAME.findall(block)}


def units_of(files: list[Path]) -> list[list[Path]]:
    """Keeps apart the files that use one name for different things."""
    units: list[tuple[list[Path], set[str]]] = []
    for file in files:
        names = private_names(file)
        for members, taken in units:
            if len(members) < MOST_FILES_A_UNIT and taken.isdisjoint(names):
                members.append(file)
                taken.update(names)
                break
        else:
            units.append(([file], names))
    return [members for members, _ in units]


def complaints(unit: list[Path], flags: Flags) -> str:
    if len(unit) == 1:
        done = subprocess.run([*TIDY, "-p", "build", unit[0]], capture_output=True, text=True)
        return f"{done.stdout}{done.stderr}{unit[0]} failed\n" if done.returncode else ""
    folders = {f"-iquote{file.parent}" for file in unit}
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as joined:
        joined.write("".join(file.read_text() for file in unit))
        joined.flush()
        if subprocess.run([*TIDY, joined.name, "--", *flags, *folders], capture_output=True).returncode == 0:
            return ""
    print(f"tidy: looking closer at {len(unit)} files, from {unit[0].name} to {unit[-1].name}", file=sys.stderr)
    half = len(unit) // 2
    return complaints(unit[:half], flags) + complaints(unit[half:], flags)


def main() -> int:
    known = flags_of_files()
    groups: dict[Flags, list[Path]] = defaultdict(list)
    for file in sorted(Path(name).resolve() for name in sys.argv[1:]):
        groups[known.get(file, ())].append(file)
    # For a file that is not built, clang-tidy guesses the flags; it can only do so for that file alone.
    work = [([file], flags) for flags, files in groups.items() if not flags for file in files]
    work += [(unit, flags) for flags, files in groups.items() if flags for unit in units_of(files)]
    work.sort(key=lambda task: -len(task[0]))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        text = "".join(pool.map(lambda task: complaints(*task), work))
    print(text, end="")
    return 1 if text else 0


if __name__ == "__main__":
    sys.exit(main())
