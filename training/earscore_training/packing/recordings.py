"""Which real recordings the hearing network learns from, and which are kept to validate it."""

from pathlib import Path

from .tables import read_table


def split_recordings(folder: Path) -> list[tuple[Path, bool]]:
    """Those of the train split whose pedal is known, and whether each is for validation: every fifth piece is."""
    rows = [row for row in read_table(folder / "index.tsv") if row["split"] == "train"]
    rows = [row for row in rows if not row["name"].startswith("maps") or (folder / f"{row['name']}.mid").exists()]
    kept_apart = sorted({row["piece"] for row in rows})[1::5]
    return [(folder / f"{row['name']}.opus", row["piece"] in kept_apart) for row in rows]
