"""The tune and the chords of POP909's songs, whose tracks are given as one."""

import argparse
import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import mir_eval
import numpy as np
from material import ROOT, Material, unpack

ONSET_TOLERANCE = 0.05  # seconds


def tune_f_measure(transcribed: Path, sung: Path) -> float:
    """Of onsets, at the right pitch and octave. Whatever is flagged in an introduction or interlude is wrong."""
    notes = json.loads(transcribed.read_text())["notes"]
    found = np.reshape(
        [(note["onset"], note["offset"], note["pitch"]) for note in notes if note.get("melody")], (-1, 3)
    )
    lines = [
        part
        for line in (np.loadtxt(sung, ndmin=2), found)
        for part in (line[:, :1] + (0, 1), mir_eval.util.midi_to_hz(line[:, 2]))
    ]
    scores = mir_eval.transcription.precision_recall_f1_overlap(
        *lines, onset_tolerance=ONSET_TOLERANCE, offset_ratio=None
    )
    return float(scores[2])


def chord_scores(transcribed: Path, labelled: Path) -> list[float]:
    """The share of the time that is right: major-minor, sevenths, and major-minor with the bass."""
    spans, labels = mir_eval.io.load_labeled_intervals(str(labelled))
    changes = [(max(0, chord["time"]), chord["label"]) for chord in json.loads(transcribed.read_text())["chords"]]
    edges = np.unique([*spans.flat, *(time for time, _ in changes if time < spans.max())])
    middles = (edges[:-1] + edges[1:]) / 2
    true = [labels[index] for index in np.searchsorted(spans[:, 0], middles) - 1]
    names = ["N", *(label for _, label in changes)]
    found = [names[index] for index in np.searchsorted([time for time, _ in changes], middles)]
    comparisons = mir_eval.chord.majmin, mir_eval.chord.sevenths, mir_eval.chord.majmin_inv
    return [float(mir_eval.chord.weighted_accuracy(compare(true, found), np.diff(edges))) for compare in comparisons]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=("validation", "test"), default="test")
    parser.add_argument("--earscore", type=Path, default=ROOT / "build/bin/earscore", help="the program")
    parser.add_argument("--model", type=Path, help="a folder of networks to try")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    material, options = Material.from_arguments(parser)
    truth = unpack(material.shared / "data/pop909/pop909_chords_melody.tar.xz", material.work / "pop-labels") / "POP909"
    folder = material.work / f"lead-sheets-{options.split}"
    folder.mkdir(exist_ok=True)

    def transcribe(song: Path) -> Path:
        output, model = folder / f"{song.stem}.json", ["--model", options.model] if options.model else []
        output.unlink(missing_ok=True)
        command = [options.earscore, "transcribe", song, "--arrangement", "lead-sheet", "-o", output, *model]
        subprocess.run(command, check=True, capture_output=True)
        return output

    with ThreadPoolExecutor(options.jobs) as pool:
        report(list(pool.map(transcribe, sorted(material.pop(options.split).glob("*.mid")))), truth, options.split)


def report(outputs: list[Path], truth: Path, split: str) -> None:
    """Each song weighs the same."""
    tunes = [tune_f_measure(output, truth / output.stem / f"{output.stem}.melody.tsv") for output in outputs]
    labelled = ((output, truth / output.stem / f"{output.stem}.chords.lab") for output in outputs)
    chords = [chord_scores(output, labels) for output, labels in labelled if labels.exists()]
    triads, sevenths, basses = 100 * np.mean(chords, axis=0)
    print(f"POP909 {split}, {len(tunes)} songs: the sung tune's onset F1 {100 * np.mean(tunes):.1f}")
    print(
        f"POP909 {split}, {len(chords)} songs: chords, major-minor / sevenths {triads:.1f} / {sevenths:.1f}"
        f" (major-minor with the bass {basses:.1f})"
    )


if __name__ == "__main__":
    main()
