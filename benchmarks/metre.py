"""On a pack's validation set: the beat figures, the simulated pianist beside real ones, and the fit of the doubt."""

import argparse
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

import _examples as core
import _sources
import numpy as np
from beat_scores import beat_scores
from counting import BEAT_WINDOW
from earscore_training.pack import NO_PEDAL, OFFSET, ONSET, POSITION, VALUE, VELOCITY, Piece, load_pieces
from earscore_training.packing.validation import KINDS, save_as_files
from earscore_training.rhythm.pianist import LEAST_LABELLED, load_pianist_model
from figures import Figures, mean_percentages, print_table, transcribe
from material import ROOT, Material

BEATS = ["beat", "downbeat", "best_level"]
STATISTICS = ["roughness", "freedom", "pedalling", "spread", "legato", "velocity_deviation"]
SECTION_REACH = 20  # beats on either side, whose median is the marked tempo
TAKES = 3  # of each score
SURE_KINDS = ("asap", "aligned")  # real playing, whose beats come from scores
NEWTON_STEPS, RIDGE = 12, 0.05


@dataclass
class Trial:
    pack: Path
    work: Path
    model: Path

    def beat_figures(self, folder: Path) -> list[Figures]:
        inputs, out = sorted(folder.glob("*.json")), self.work / "counted"
        shutil.rmtree(out, ignore_errors=True)
        transcribe(inputs, out, "json", "--model", str(self.model))
        return [beat_scores(out / path.name, path.with_suffix(".beats.tsv")) for path in inputs]


def validation(trial: Trial) -> None:
    kinds = {kind: trial.beat_figures(trial.pack / "validation" / kind) for kind in KINDS}
    kinds["all"] = [file for files in kinds.values() for file in files]
    rows = [[kind, str(len(files)), *mean_percentages(files, BEATS)] for kind, files in kinds.items()]
    print_table(["Validation", "pieces", *BEATS], rows)


def score_of(played: Piece) -> Piece:
    """Its written notes, unplayed, at the tempo of each section."""
    notes, beats = (
        played.notes[np.isfinite(played.notes[:, POSITION]) & (played.notes[:, VALUE] > 0)],
        played.beats.copy(),
    )
    notes[:, [ONSET, OFFSET]] = np.nan
    periods = np.diff(beats[:, 0])
    usual = [np.median(periods[max(0, at - SECTION_REACH) : at + SECTION_REACH]) for at in range(len(periods))]
    beats[:, 0] = np.cumsum([0, *usual])
    return replace(played, notes=notes, pedal=NO_PEDAL, beats=beats)


def pianist(trial: Trial) -> None:
    """The pianist has learnt from none of these pieces. For training it takes the habits of other players."""
    held_out = load_pieces(trial.pack / "music/asap-validation.npz")
    real = [piece for piece in held_out if piece.has_written_values and piece.share_placed > LEAST_LABELLED]
    model = load_pianist_model(trial.pack)
    takes = list(
        enumerate([(score_of(piece).labelled(), core.observe(piece.labelled())[-1]) for piece in real] * TAKES)
    )
    players = {
        "real": real,
        "same habits": [Piece.of(core.play(score, model, seed, habits)) for seed, (score, habits) in takes],
        "other habits": [Piece.of(core.play(score, model, seed)) for seed, (score, _) in takes],
    }
    rows = []
    for player, pieces in players.items():
        shutil.rmtree(trial.work / player, ignore_errors=True)
        for index, piece in enumerate(pieces):
            save_as_files(piece, trial.work / player / str(index))
        statistics = [[*core.observe(piece.labelled())[-1], piece.notes[:, VELOCITY].std()] for piece in pieces]
        beats = mean_percentages(trial.beat_figures(trial.work / player), BEATS)
        rows.append([player, str(len(pieces)), *beats, *(f"{mean:.3f}" for mean in np.mean(statistics, 0))])
    print_table(["Pianist", "takes", *BEATS, *STATISTICS], rows)


def doubt(trial: Trial) -> None:
    """Fits the weights of core/metre/doubt.cpp. Each piece weighs the same, and pop or simulated ones a quarter."""
    features, wrong, weights = [], [], []
    for kind in KINDS:
        for piece in load_pieces(trial.pack / f"music/{kind}-validation.npz"):
            times, rows = _sources.beats_with_doubt_features(piece.performance(), trial.model)
            misses = np.abs(np.subtract.outer(times, piece.beats[:, 0])).min(1)
            is_labelled = (times > piece.beats[0, 0]) & (times < piece.beats[-1, 0])
            features.append(np.column_stack([np.ones(len(rows)), rows])[is_labelled])
            wrong.append(misses[is_labelled] > BEAT_WINDOW)
            weights.append(np.full(is_labelled.sum(), (1 if kind in SURE_KINDS else 0.25) / is_labelled.sum()))
    inputs, truth, weight = map(np.concatenate, (features, wrong, weights))
    fitted = np.zeros(inputs.shape[1])
    for _ in range(NEWTON_STEPS):
        chance = 1 / (1 + np.exp(-inputs @ fitted))
        slope = inputs.T @ (weight * (chance - truth)) + RIDGE * fitted
        curvature = (inputs.T * weight * chance * (1 - chance)) @ inputs + RIDGE * np.eye(len(fitted))
        fitted -= np.linalg.solve(curvature, slope)
    print(f"bias = {fitted[0]:.2f}; weights{{{', '.join(f'{value:.2f}' for value in fitted[1:])}}}\n")
    rows = []
    for least in (0.2, 0.25, 0.3, 0.35, 0.4, 0.5):
        marked = chance > least
        shares = (np.average(part[whole], weights=weight[whole]) for part, whole in ((marked, truth), (truth, marked)))
        rows.append([str(least), *(f"{100 * share:.1f}" for share in shares)])
    print_table(["Least doubt", "wrong_beats_marked", "marks_right"], rows)


def main() -> None:
    tables = {table.__name__: table for table in (validation, pianist, doubt)}
    parser = argparse.ArgumentParser("benchmarks/run metre", description=__doc__)
    parser.add_argument("pack", type=Path)
    parser.add_argument("--only", nargs="+", choices=tables, default=list(tables))
    parser.add_argument(
        "--model", type=Path, default=ROOT / "models", metavar="FOLDER", help="use the networks in this folder"
    )
    material, options = Material.from_arguments(parser)
    for name in options.only:
        tables[name](Trial(options.pack, material.work / "metre", options.model))


if __name__ == "__main__":
    main()
