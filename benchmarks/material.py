"""The test splits, laid out as inputs that leak nothing and references beside them."""

import argparse
import csv
import subprocess
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PEERS = ROOT / "build/peers/bin"
UNHEARD_PIANO = "/usr/share/sounds/sf2/TimGM6mb.sf2"  # its acoustic piano is not among the training instruments


def ffmpeg(*arguments: str | Path) -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-y", *arguments], check=True)


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def labelled_names(folder: Path) -> list[str]:
    """The performances that have both NAME.notes.tsv and NAME.beats.tsv."""
    names = sorted(notes.name.removesuffix(".notes.tsv") for notes in folder.glob("*.notes.tsv"))
    return [name for name in names if (folder / f"{name}.beats.tsv").exists()]


def asap_name(performance: str) -> str:
    return performance.removesuffix(".mid").replace("/", "_")


def unpack(archive: Path, folder: Path) -> Path:
    if not folder.exists():
        with tarfile.open(archive) as tar:
            tar.extractall(folder.with_suffix(".partial"))
        folder.with_suffix(".partial").rename(folder)
    return folder


@dataclass
class Material:
    shared: Path  # holds data/, and perhaps formats/ and yardsticks/
    work: Path

    @staticmethod
    def from_arguments(parser: argparse.ArgumentParser) -> tuple["Material", argparse.Namespace]:
        parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared", help="the data sets and scorers")
        parser.add_argument("--work", type=Path, default=ROOT / "build/benchmarks", help="where files are written")
        options = parser.parse_args()
        if not (options.shared / "data").is_dir():
            parser.error(f"{options.shared} does not hold the data sets: see docs/data.md")
        sys.path += [str(options.shared / "yardsticks"), str(ROOT / "training")]
        options.work.mkdir(parents=True, exist_ok=True)
        return Material(options.shared.resolve(), options.work.resolve()), options

    def allows(self, table: str, *needs: str) -> bool:
        """Whether the folder has these paths. If not, says that the table is left out."""
        if absent := [need for need in needs if not (self.shared / need).exists()]:
            print(f"Skipped {table}: {self.shared} has no {' or '.join(absent)}\n", flush=True)
        return not absent

    def recordings(self, split: str = "test") -> list[Path]:
        """Those for validation are the part of the train split that the shipped network has not learnt from."""
        from earscore_training.packing.recordings import split_recordings

        folder = self.shared / "data/recordings"
        if split == "validation":
            return [recording for recording, is_for_validation in split_recordings(folder) if is_for_validation]
        return [folder / f"{row['name']}.opus" for row in read_rows(folder / "index.tsv") if row["split"] == split]

    def _asap_source(self, split: str) -> Path:
        return unpack(self.shared / f"data/asap/asap_{split}.tar.xz", self.work / f"asap-{split}-source")

    def asap(self, split: str = "test") -> Path:
        """A folder of NAME.mid, NAME.beats.tsv and NAME.notes.tsv."""
        from references import write_asap

        folder, partial = self.work / f"asap-{split}", self.work / "asap.partial"
        if not folder.exists():
            partial.mkdir(exist_ok=True)
            for row in read_rows(self.shared / "data/asap/splits.tsv"):
                if row["split"] == split:
                    write_asap(self._asap_source(split) / row["performance"], partial, asap_name(row["performance"]))
            partial.rename(folder)
        return folder

    def asap_firsts(self, split: str = "test") -> list[str]:
        """The first labelled performance of each piece."""
        labelled, rows = labelled_names(self.asap(split)), read_rows(self.shared / "data/asap/splits.tsv")
        names = ((row["piece"], asap_name(row["performance"])) for row in reversed(rows))
        return sorted({piece: name for piece, name in names if name in labelled}.values())

    def asap_score(self, performance: str, split: str = "test") -> Path:
        """The MusicXML of a performance in `asap`, if there is one."""
        for row in read_rows(self.shared / "data/asap/splits.tsv"):
            if asap_name(row["performance"]) == performance:
                return (self._asap_source(split) / row["performance"]).with_name("xml_score.musicxml")
        raise KeyError(performance)

    def rendered(self, split: str = "test") -> list[Path]:
        """The first performance of every third piece of ASAP, played by FluidSynth."""
        truth, folder = self.asap(split), self.work / f"rendered-{split}"
        names = [notes.name.removesuffix(".notes.tsv") for notes in sorted(truth.glob("*.notes.tsv"), reverse=True)]
        waves = [folder / f"{name}.wav" for name in sorted({name.rsplit("_", 1)[0]: name for name in names}.values())]
        folder.mkdir(exist_ok=True)
        for wave in waves[::3]:
            if not wave.exists():
                options = ["-niq", "-C0", "-r22050", "-F", str(folder / "partial.wav"), UNHEARD_PIANO]
                subprocess.run(["fluidsynth", *options, truth / f"{wave.stem}.mid"], check=True, capture_output=True)
                (folder / "partial.wav").rename(wave)
        return waves[::3]

    def pop(self, split: str = "test") -> Path:
        """A folder of NAME.mid, flattened to seconds, and NAME.beats.tsv."""
        from references import write_pop

        folder, partial = self.work / f"pop-{split}", self.work / "pop.partial"
        if not folder.exists():
            source = unpack(self.shared / "data/pop909/pop909.tar.xz", self.work / "pop-source") / "POP909"
            partial.mkdir(exist_ok=True)
            for row in read_rows(self.shared / "data/pop909/splits.tsv"):
                if row["split"] == split:
                    write_pop(source / row["song"], partial)
            partial.rename(folder)
        return folder
