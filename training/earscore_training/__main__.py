"""Packs the data sets, or trains one of earscore's networks from a pack. See docs/training.md."""

import argparse
import os
from dataclasses import replace
from pathlib import Path

import torch

from .hearing.train import train_hearing, train_student
from .loop import Run, best_device
from .players.train import train_players
from .rhythm.train import TASKS, train_rhythm

HEARING = ("hearing", "student")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("script/train", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, purpose in (("pack", "write a pack"), ("pack-players", "write the players network's pack")):
        packing = commands.add_parser(name, help=purpose)
        packing.add_argument("pack", type=Path)
        packing.add_argument("--shared", type=Path, required=True, help="the prepared data sets")
        packing.add_argument("--data", type=Path, required=True, help="the unpacked data sets, sample banks and caches")
        if name == "pack":
            packing.add_argument("--music-only", action="store_true", help="leave out the sounds that hearing needs")
    for name in (*HEARING, "players", *TASKS, "melody", "chords"):
        command = commands.add_parser(name, help=f"train the {name} network")
        command.add_argument("pack", type=Path)
        command.add_argument("out", type=Path, help="the ONNX file (for chords, C++); a checkpoint is kept beside it")
        budget = command.add_mutually_exclusive_group(required=True)
        budget.add_argument("--minutes", type=float, default=0, help="training time, over all restarts")
        budget.add_argument("--steps", type=int, default=0, help="or a number of steps")
        command.add_argument("--start-from", type=Path, help="fine-tune this checkpoint, or beats.onnx or notes.onnx")
        command.add_argument("--rate", type=float, default=3e-3)
        command.add_argument("--threads", type=int, default=os.cpu_count(), help="that make examples")
        if name in HEARING:
            command.add_argument("--recorded-share", type=float, default=0, help="share of real recordings")
        if name == "student":
            command.add_argument(
                "--teacher", type=Path, required=True, help="a folder with the hearing network to copy"
            )
        elif name in TASKS:
            command.add_argument("--velocity", action="store_true", help="let the network hear accents")
    return parser


def main() -> None:
    options = _parser().parse_args()
    if options.command == "pack":
        from .packing.build import build_pack  # these need Verovio and FFmpeg, which training does not
        from .packing.music import pack_music

        (pack_music if options.music_only else build_pack)(options.shared, options.data, options.pack)
        return
    if options.command == "pack-players":
        from .packing.players.build import build_players_pack

        build_players_pack(options.shared, options.data, options.pack)
        return
    torch.set_num_threads(min(2, options.threads))
    checkpoint = options.out.with_suffix(".checkpoint")
    run = Run(
        checkpoint, options.start_from, options.minutes, options.rate, options.threads, best_device(), options.steps
    )
    if options.command == "hearing":
        train_hearing(run, options.pack, options.recorded_share, options.out)
    elif options.command == "student":
        train_student(run, options.pack, options.recorded_share, options.teacher, options.out)
    elif options.command == "players":
        train_players(run, options.pack, options.out)
    elif options.command == "melody":
        from .lead_sheets.melody import train_melody  # these two need the whole library

        train_melody(run, options.pack, options.out)
    elif options.command == "chords":
        from .lead_sheets.chords import train_chords

        train_chords(run, options.pack, options.out)
    else:
        train_rhythm(run, options.pack, replace(TASKS[options.command], hears_velocity=options.velocity), options.out)


if __name__ == "__main__":
    main()
