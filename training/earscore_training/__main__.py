"""Trains one of earscore's networks and writes it as ONNX. docs/training.md says how to lay out the data."""

import argparse
from pathlib import Path

import torch

from .hearing.train import train_hearing
from .loop import Run
from .rhythm.train import TASKS, train_rhythm


def main() -> None:
    parser = argparse.ArgumentParser("script/train", description=__doc__)
    parser.add_argument("network", choices=["hearing", "beats", "notes"])
    parser.add_argument("--shared", type=Path, required=True, help="the packed data sets")
    parser.add_argument("--data", type=Path, required=True, help="the unpacked data sets, sample banks and caches")
    parser.add_argument("--minutes", type=float, required=True, help="training time, over all restarts")
    parser.add_argument("--name", help="of the checkpoint that the run keeps and resumes from (default: the network's)")
    parser.add_argument("--start-from", metavar="NAME", help="fine-tune this checkpoint")
    parser.add_argument("--recorded-share", type=float, default=0, help="hearing: share of real recordings")
    parser.add_argument("--rate", type=float, default=4e-3)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--out", type=Path, help="the ONNX file (default: beside the checkpoint)")
    options = parser.parse_args()

    torch.manual_seed(0)
    torch.set_num_threads(options.threads)
    torch.set_flush_denormal(True)
    checkpoint = options.data / "checkpoints" / f"{options.name or options.network}.pt"
    run = Run(
        shared=options.shared,
        data=options.data,
        checkpoint=checkpoint,
        start_from=options.start_from and checkpoint.with_stem(options.start_from),
        out=options.out or checkpoint.with_suffix(".onnx"),
        minutes=options.minutes,
        rate=options.rate,
        device=torch.device("cuda" if torch.cuda.is_available() else "cpu"),
    )
    if options.network == "hearing":
        train_hearing(run, options.recorded_share)
    else:
        train_rhythm(run, TASKS[options.network])


if __name__ == "__main__":
    main()
