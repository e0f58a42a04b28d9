"""Prints earscore's accuracy on the test splits, in percent, as means over files."""

import argparse
import json
import os
import shutil
import subprocess
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from counting import Count, doubt_figures, median_tempo, read_beats, true_count
from figures import Figures, evaluate, mean_percentages, print_table, transcribe
from material import Material, labelled_names, read_rows

BEATS = ["beat_f", "downbeat_f"]
NOTATION = ["hand", "spelling", "key", "time_signature", "interval_scaled", "value_scaled", "barline_f1"]
BARS = ["bars_clean", "bars_in_time", "value_scaled", "rests"]
INDEPENDENT = ["found", "staff", "spelling", "key", *BARS, "recounted"]
DOUBT = ["wrong_beats_marked", "marks_right", "count_chosen", "count_offered"]
HEARING = ["onset_f1", "offset_f1", "velocity_f1", "frame_f1", "frame_accuracy"]
MV2H = ["mv2h_pitch", "mv2h_voice", "mv2h_metre", "mv2h_value", "mv2h_harmony", "mv2h"]
SETS = {
    "hearing": "recordings",
    "asap": "asap",
    "hinted": "asap",
    "pop": "pop909",
    "everyday": "everyday",
    "chain": "asap",
}


@dataclass
class Trial:
    material: Material
    split: str = "test"
    model: Path | None = None
    every: int = 1  # only one in so many files is taken

    def empty_folder(self, name: str) -> Path:
        """What an earlier run left there would be scored too."""
        folder = self.material.work / f"{name}-{self.split}"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        return folder

    def options(self) -> list[str]:
        return ["--model", str(self.model)] if self.model else []

    def transcribe(self, inputs: Sequence[Path], name: str, formats: str) -> Path:
        """Returns the folder of the results."""
        out = self.empty_folder(name)
        transcribe(inputs[:: self.every], out, formats, *self.options())
        return out


def row_of(label: str, files: Sequence[Figures], names: Sequence[str]) -> list[str]:
    return [label, str(len(files)), *mean_percentages(files, names)]


def hearing_rows(trial: Trial) -> list[list[str]]:
    recordings = trial.material.recordings(trial.split)
    files = evaluate(trial.transcribe(recordings, "heard", "mid"), recordings[0].parent)
    groups = {
        "MAPS": [name for name in files if name.startswith("maps")],
        "Bach10 quartets": [name for name in files if name.endswith("mix")],
        "Bach10 solos": [name for name in files if name.startswith("bach10") and not name.endswith("mix")],
    }
    return [row_of(label, [files[name] for name in names], HEARING) for label, names in groups.items()]


def hearing(trial: Trial) -> None:
    print_table(["Recordings", "files", *HEARING], hearing_rows(trial))


def score_one(musicxml: Path, notes: Path) -> Figures:
    import score_clutter
    import score_notation

    figures: Figures = score_notation.score_notation(musicxml, notes)
    return figures | {"rests": score_clutter.score_clutter(musicxml)["rests"] / 100}


def independent_figures(out: Path, truth: Path, names: list[str]) -> list[Figures]:
    """By the yardsticks, from the MusicXML."""
    scores, truths = [out / f"{name}.musicxml" for name in names], [truth / f"{name}.notes.tsv" for name in names]
    with ProcessPoolExecutor() as pool:
        return list(pool.map(score_one, scores, truths))


def count_valid(files: list[Path], schema: Path) -> int:
    environment = {**os.environ, "XML_CATALOG_FILES": str(schema / "catalog.xml")}
    command: list[str | Path] = ["xmllint", "--noout", "--nonet", "--schema", schema / "musicxml.xsd", *files]
    return subprocess.run(command, env=environment, capture_output=True, text=True).stderr.count(" validates\n")


def asap(trial: Trial) -> None:
    truth = trial.material.asap(trial.split)
    out = trial.transcribe(sorted(truth.glob("*.mid")), "written", "json,musicxml")
    by_name = evaluate(out, truth)
    files = list(by_name.values())
    print_table(["ASAP", "files", *BEATS, *NOTATION], [row_of("From MIDI", files, BEATS + NOTATION)])
    firsts = [name for name in trial.material.asap_firsts(trial.split) if name in by_name]
    rows = [
        row_of("earscore evaluate", [by_name[name] | {"staff": by_name[name]["hand"]} for name in firsts], INDEPENDENT),
    ]
    if trial.material.allows("the independent scorer's row", "yardsticks"):
        rows.append(row_of("The yardsticks", independent_figures(out, truth, firsts), INDEPENDENT))
    print_table(["The first performance of each piece", "files", *INDEPENDENT], rows)
    counts = {name: true_count(truth, name) for name in labelled_names(truth) if name in by_name}
    print_table(
        ["ASAP", "files", *DOUBT],
        [["From MIDI", str(len(counts)), *mean_percentages([doubt_figures(out, truth, counts)], DOUBT)]],
    )
    print_table(MV2H, [mean_percentages(files, MV2H)])
    if trial.material.allows("the check of the MusicXML", "formats/schema"):
        scores = list(out.glob("*.musicxml"))
        print(f"Valid MusicXML: {count_valid(scores, trial.material.shared / 'formats/schema')} of {len(scores)}\n")


def hinted(trial: Trial) -> None:
    """Each performance is told its commonest time signature, and its median tempo to the nearest ten."""
    truth, out = trial.material.asap(trial.split), trial.empty_folder("hinted")

    def transcribe_one(name: str) -> None:
        count = true_count(truth, name)
        hints = ["--time-signature", count.time_signature, "--tempo", str(round(count.tempo, -1))]
        transcribe([truth / f"{name}.mid"], out, "json", *hints, *trial.options())

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(transcribe_one, labelled_names(truth)[:: trial.every]))
    files = list(evaluate(out, truth).values())
    print_table(["ASAP", "files", *BEATS], [row_of("With metre and rough tempo as hints", files, BEATS)])


def pop(trial: Trial) -> None:
    truth = trial.material.pop(trial.split)
    files = list(evaluate(trial.transcribe(sorted(truth.glob("*.mid")), "pop-written", "json"), truth).values())
    print_table(["POP909", "files", *BEATS, "rests"], [row_of("Flattened to seconds", files, [*BEATS, "rests"])])


def everyday(trial: Trial) -> None:
    """Amateurs, hymn players and a jazz pianist. These have no splits: nothing is trained on any of them."""
    folder, rows, swings = trial.material.shared / "data/everyday", [], []
    index = {row["name"]: row for row in read_rows(folder / "index.tsv")}
    for group in ("amateur", "hymn", "jazz"):
        truth = folder / group
        out = trial.transcribe(sorted(truth.glob("*.mid")), group, "json")
        files = evaluate(out, truth)
        if group == "amateur":
            print_table(["Everyday playing", "files", *BARS], [row_of("Amateur", list(files.values()), BARS)])
        counts = {
            name: Count(index[name]["time_signature"], median_tempo(read_beats(truth / f"{name}.beats.tsv")))
            for name in files
        }
        doubts = mean_percentages([doubt_figures(out, truth, counts)], DOUBT)
        rows.append([*row_of(group.capitalize(), list(files.values()), BEATS), *doubts])
        swings += [
            json.loads((out / f"{name}.json").read_text())["swing"] == (index[name]["swing"] == "1")
            for name in files
            if index[name]["swing"]
        ]
    print_table(["Everyday playing", "files", *BEATS, *DOUBT], rows)
    print(f"Swing told right: {sum(swings)} of {len(swings)}\n")


def chain(trial: Trial) -> None:
    """Performances rendered as sound, then heard and written."""
    truth, sounds = trial.material.asap(trial.split), trial.material.rendered(trial.split)
    rows = []
    for label, inputs in (
        ("From MIDI", [truth / f"{sound.stem}.mid" for sound in sounds]),
        ("From audio", sounds),
    ):
        files = evaluate(trial.transcribe(inputs, "chain", "json"), truth)
        rows.append(row_of(label, list(files.values()), BEATS + NOTATION))
    print_table(["ASAP, whole chain", "files", *BEATS, *NOTATION], rows)


def main() -> None:
    tables = {table.__name__: table for table in (hearing, asap, hinted, pop, everyday, chain)}
    parser = argparse.ArgumentParser("benchmarks/run accuracy", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=tables, default=list(tables))
    parser.add_argument("--split", choices=["test", "validation"], default="test")
    parser.add_argument("--model", type=Path, metavar="FOLDER", help="use the networks in this folder")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only one in so many files")
    material, options = Material.from_arguments(parser)
    for name in options.only:
        if material.allows(name, f"data/{SETS[name]}"):
            tables[name](Trial(material, options.split, options.model, options.every))


if __name__ == "__main__":
    main()
