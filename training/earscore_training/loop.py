"""The training loop that all networks share: a budget of minutes, checkpoints, and export to ONNX."""

import time
import warnings
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

WARM_UP = 0.01  # shares of the budget
COOL_DOWN = 0.6
CHECKPOINT_SECONDS = 60
REPORTS = 8


@dataclass(frozen=True)
class Run:
    shared: Path  # the packed data sets
    data: Path  # where they are unpacked, with the sample banks and caches
    checkpoint: Path  # a run resumes from it
    start_from: Path | None  # another run's checkpoint, to fine-tune
    out: Path
    minutes: float
    rate: float
    device: torch.device


def _optimisers(network: nn.Module, rate: float) -> list[torch.optim.Optimizer]:
    """Muon for the hidden matrices, which then need far fewer steps; AdamW for the rest."""
    named = dict(network.named_parameters())
    hidden = {
        name
        for name, weight in named.items()
        if weight.ndim == 2 and len(weight) > 1 and not name.startswith(("heads", "key_bias"))
    }
    return [
        torch.optim.Muon([named[name] for name in sorted(hidden)], rate, 0.03, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(
            [named[name] for name in sorted(named.keys() - hidden)], rate, (0.9, 0.98), weight_decay=0, fused=True
        ),
    ]


def train(
    network: nn.Module, run: Run, losses: Callable[[int], dict[str, Tensor]], validate: Callable[[], str]
) -> None:
    """Minimises the sum of `losses(step)` until the run's minutes are spent, over all its restarts."""
    network.to(run.device)
    optimisers = _optimisers(network, run.rate)
    step, spent = 0, 0.0
    if run.checkpoint.exists():
        saved = torch.load(run.checkpoint, run.device)
        network.load_state_dict(saved["network"])
        for optimiser, state in zip(optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(state)
        step, spent = saved["step"], saved["seconds"]
    elif run.start_from:
        saved = torch.load(run.start_from, run.device)
        network.load_state_dict(saved["network"])
        step = saved["step"]

    def save() -> None:
        states = [optimiser.state_dict() for optimiser in optimisers]
        run.checkpoint.parent.mkdir(parents=True, exist_ok=True)
        partial = run.checkpoint.with_suffix(".partial")
        torch.save({"network": network.state_dict(), "optimisers": states, "step": step, "seconds": spent}, partial)
        partial.rename(run.checkpoint)

    history: defaultdict[str, list[float]] = defaultdict(list)

    def report() -> None:
        network.eval()
        with torch.no_grad():
            figures = validate()
        network.train()
        means = " ".join(f"{name} {sum(values) / len(values):.4f}" for name, values in history.items())
        print(f"{spent / 60:.0f} min, step {step}: {means} | {figures}", flush=True)
        history.clear()

    while (progress := spent / (60 * run.minutes)) < 1:
        began = time.monotonic()
        parts = losses(step)
        network.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0, error_if_nonfinite=True, foreach=True)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = run.rate * min(0.05 + progress / WARM_UP, 1, (1 - progress) / COOL_DOWN)
            optimiser.step()
        for name, loss in parts.items():
            history[name].append(loss.item())
        step, before, spent = step + 1, spent, spent + time.monotonic() - began
        if spent // CHECKPOINT_SECONDS > before // CHECKPOINT_SECONDS:
            save()
        if int(REPORTS * progress) < int(REPORTS * spent / (60 * run.minutes)) < REPORTS:
            report()
    save()
    report()


def export(network: nn.Module, example: Tensor, path: Path) -> None:
    """Writes a network that maps sequences of rows (frames, chords or notes) of features to as many rows of outputs."""
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.cpu().eval(),
            (example,),
            path,
            input_names=["features"],
            output_names=["outputs"],
            dynamic_axes={"features": {0: "sequences", 1: "rows"}},
            opset_version=17,
            dynamo=False,
        )
