"""Prints earscore's accuracy on the test splits, in percent, as means over files."""

import argparse
import os
import statistics
import subprocess
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

from figures import Figures, evaluate, mean_percentages, print_table, transcribe
from material import Material, read_rows

BEATS = ["beat_f", "downbeat_f"]
NOTATION = ["found", "staff", "spelling", "key", "time_signature", "interval_scaled", "value_scaled", "barline_f1"]
HEARING = ["onset_f1", "offset_f1", "velocity_f1", "frame_f1", "frame_accuracy"]
MV2H = ["mv2h_pitch", "mv2h_voice", "mv2h_metre", "mv2h_value", "mv2h_harmony", "mv2h"]


def hearing_rows(material: Material, split: str, *options: str) -> list[list[str]]:
    recordings, out = material.recordings("train" if split == "validation" else split), material.work / f"heard-{split}"
    transcribe(recordings, out, "mid", *options)
    files = evaluate(out, recordings[0].parent)
    groups = {
        "MAPS": [name for name in files if name.startswith("maps")],
        "Bach10 quartets": [name for name in files if name.endswith("mix")],
        "Bach10 solos": [name for name in files if name.startswith("bach10") and not name.endswith("mix")],
    }
    return [
        [label, str(len(names)), *mean_percentages((files[name] for name in names), HEARING)]
        for label, names in groups.items()
    ]


def hearing(material: Material, split: str) -> None:
    print_table(["Recordings", "files", *HEARING], hearing_rows(material, split))


def score_one(musicxml: Path, notes: Path) -> Figures:
    import score_notation

    figures: Figures = score_notation.score_notation(musicxml, notes)
    return figures


def written_figures(inputs: list[Path], truth: Path, out: Path) -> dict[str, Figures]:
    """Beats and MV2H by `earscore evaluate`; notation by the independent scorer, from the MusicXML."""
    transcribe(inputs, out, "json,musicxml")
    files = {
        name: {key: figures[key] for key in figures.keys() & {*BEATS, *MV2H}}
        for name, figures in evaluate(out, truth).items()
    }
    names = [
        name for name in files if (truth / f"{name}.notes.tsv").exists() and (truth / f"{name}.beats.tsv").exists()
    ]
    with ProcessPoolExecutor() as pool:
        scores = pool.map(
            score_one, [out / f"{name}.musicxml" for name in names], [truth / f"{name}.notes.tsv" for name in names]
        )
        for name, figures in zip(names, scores, strict=True):
            files[name] |= figures
    return files


def count_valid(files: list[Path], schema: Path) -> int:
    environment = {**os.environ, "XML_CATALOG_FILES": str(schema / "catalog.xml")}
    command: list[str | Path] = ["xmllint", "--noout", "--nonet", "--schema", schema / "musicxml.xsd", *files]
    return subprocess.run(command, env=environment, capture_output=True, text=True).stderr.count(" validates\n")


def asap(material: Material, split: str) -> None:
    truth, out = material.asap(split), material.work / f"written-{split}"
    files = written_figures(sorted(truth.glob("*.mid")), truth, out).values()
    print_table(
        ["ASAP", "files", *BEATS, *NOTATION],
        [["From MIDI", str(len(files)), *mean_percentages(files, BEATS + NOTATION)]],
    )
    print_table(MV2H, [mean_percentages(files, MV2H)])
    scores = list(out.glob("*.musicxml"))
    print(f"Valid MusicXML: {count_valid(scores, material.shared / 'formats/schema')} of {len(scores)}\n")


def hinted(material: Material, split: str) -> None:
    """Each performance is told its commonest time signature, and its median tempo to the nearest ten."""
    truth, out = material.asap(split), material.work / f"hinted-{split}"

    def transcribe_one(notes: Path) -> None:
        name = notes.name.removesuffix(".notes.tsv")
        ((signature, _),) = Counter(
            row["time_signature"] for row in read_rows(notes) if row["time_signature"]
        ).most_common(1)
        times = [float(line.split()[0]) for line in (truth / f"{name}.beats.tsv").read_text().splitlines()]
        tempo = round(
            60 / statistics.median(after - before for before, after in zip(times, times[1:], strict=False)), -1
        )
        transcribe([truth / f"{name}.mid"], out, "json", "--time-signature", signature, "--tempo", str(tempo))

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(
            pool.map(
                transcribe_one,
                [
                    notes
                    for notes in truth.glob("*.notes.tsv")
                    if Path(str(notes).replace(".notes.", ".beats.")).exists()
                ],
            )
        )
    files = evaluate(out, truth).values()
    print_table(
        ["ASAP", "files", *BEATS],
        [["With metre and rough tempo as hints", str(len(files)), *mean_percentages(files, BEATS)]],
    )


def pop(material: Material, split: str) -> None:
    truth, out = material.pop(split), material.work / f"pop-written-{split}"
    transcribe(sorted(truth.glob("*.mid")), out, "json")
    files = evaluate(out, truth).values()
    print_table(
        ["POP909", "files", *BEATS], [["Flattened to seconds", str(len(files)), *mean_percentages(files, BEATS)]]
    )


def chain(material: Material, split: str) -> None:
    """Performances rendered as sound, then heard and written."""
    truth, sounds = material.asap(split), material.rendered(split)
    rows = []
    for label, inputs in (
        ("From MIDI", [truth / f"{sound.stem}.mid" for sound in sounds]),
        ("From audio", sounds),
    ):
        files = written_figures(inputs, truth, material.work / f"chain-{split}").values()
        rows.append([label, str(len(files)), *mean_percentages(files, BEATS + NOTATION)])
    print_table(["ASAP, whole chain", "files", *BEATS, *NOTATION], rows)


def main() -> None:
    tables = {table.__name__: table for table in (hearing, asap, hinted, pop, chain)}
    parser = argparse.ArgumentParser("benchmarks/run accuracy", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=tables, default=list(tables))
    parser.add_argument("--split", choices=["test", "validation"], default="test")
    material, options = Material.from_arguments(parser)
    for name in options.only:
        tables[name](material, options.split)


if __name__ == "__main__":
    main()
