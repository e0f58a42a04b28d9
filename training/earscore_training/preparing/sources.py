"""The manifests, and the checkouts that their rows point into."""

import subprocess
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ..packing.tables import read_table

MANIFESTS = Path(__file__).resolve().parents[3] / "manifests"

Row = dict[str, str]


class SourceError(Exception):
    """A source is absent, or is not what the manifest says."""


def _commit_of(checkout: Path) -> str | None:
    """None for a plain folder, such as an unpacked archive."""
    if not (checkout / ".git").exists():
        return None
    head = subprocess.run(["git", "-C", checkout, "rev-parse", "--verify", "HEAD"], capture_output=True, text=True)
    return None if head.returncode else head.stdout.strip()


@dataclass(frozen=True)
class Sources:
    folder: Path
    manifests: Path = MANIFESTS

    def rows(self, manifest: str) -> list[Row]:
        return read_table(self.manifests / f"{manifest}.tsv")

    def checkout(self, repository: str) -> Path:
        return self.folder / repository.partition("/")[2]

    def file(self, row: Row) -> Path:
        return self.checkout(row["source"]) / row["path"]

    def _fault(self, repository: str, commit: str, files: list[Path]) -> str | None:
        checkout = self.checkout(repository)
        if not checkout.is_dir():
            return f"{checkout} is missing"
        if (found := _commit_of(checkout)) not in (None, commit):
            return f"{checkout} is at {found}"
        if absent := [file for file in files if not file.is_file()]:
            return f"{absent[0]} is missing" + (f", and {len(absent) - 1} more" if absent[1:] else "")
        return None

    def check(self, sets: Iterable[str]) -> None:
        """Names every source that these sets lack. SET.tsv and SET-*.tsv are a set's manifests."""
        files: defaultdict[tuple[str, str], list[Path]] = defaultdict(list)
        for name in sets:
            for manifest in (name, *(path.stem for path in sorted(self.manifests.glob(f"{name}-*.tsv")))):
                for row in self.rows(manifest):
                    files[row["source"], row["commit"]].append(self.file(row))
        faults = [
            f"\n  https://github.com/{repository} at commit {commit}: {fault}"
            for (repository, commit), listed in files.items()
            if (fault := self._fault(repository, commit, listed))
        ]
        if faults:
            raise SourceError("these sources are needed:" + "".join(faults))
