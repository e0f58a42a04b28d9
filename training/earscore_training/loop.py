"""The training loop that all networks share: a budget of minutes or steps, and checkpoints."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from .feed import ExampleWriter, batches
from .muon import Muon

WARM_UP = 0.01  # shares of the budget
COOL_DOWN = 0.7
CHECKPOINT_SECONDS = 60
REPORTS = 8


@dataclass(frozen=True)
class Run:
    checkpoint: Path  # a run resumes from it
    start_from: Path | None  # weights or another run's checkpoint, to fine-tune
    minutes: float
    rate: float
    threads: int  # that make examples
    device: torch.device
    steps: int = 0  # the budget in place of the minutes, for a run that does not depend on the machine's speed

    def progress(self, steps: int, seconds: float) -> float:
        return steps / self.steps if self.steps else seconds / (60 * self.minutes)

    @property
    def on_gpu(self) -> bool:
        return bool(self.device.type == "cuda")


@dataclass(frozen=True)
class Objective:
    write_example: ExampleWriter
    shapes: tuple[tuple[int, ...], ...]  # of a batch's features and targets
    losses: Callable[[Tensor, Tensor], dict[str, Tensor]]
    validate: Callable[[], str]
    weight_decay: float


def best_device() -> torch.device:
    """Also sets PyTorch up to be quick on it."""
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    torch.set_float32_matmul_precision("high")
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def mixed_precision(device: torch.device) -> torch.autocast:
    """bfloat16 where there are instructions for it. Without them it is many times slower than 32-bit floats."""
    return torch.autocast(device.type, torch.bfloat16, device.type == "cuda" or torch.cpu._is_avx512_bf16_supported())


def _optimisers(network: nn.Module, rate: float, weight_decay: float) -> list[torch.optim.Optimizer]:
    """Muon for the hidden matrices, which then need far fewer steps; AdamW for the rest."""
    named = dict(network.named_parameters())
    hidden = {
        name
        for name, weight in named.items()
        if weight.ndim == 2 and len(weight) > 1 and "heads" not in name and "key_bias" not in name
    }
    return [
        Muon([named[name] for name in sorted(hidden)], rate, weight_decay),
        torch.optim.AdamW(
            [named[name] for name in sorted(named.keys() - hidden)], rate, (0.9, 0.98), weight_decay=0, fused=True
        ),
    ]


def train(network: nn.Module, run: Run, objective: Objective) -> None:
    """Minimises the sum of the objective's losses until the run's budget is spent, over all its restarts."""
    network.to(run.device)
    optimisers = _optimisers(network, run.rate, objective.weight_decay)
    step, first, spent = 0, 0, 0.0
    if run.checkpoint.exists():
        saved = torch.load(run.checkpoint, run.device)
        network.load_state_dict(saved["network"])
        for optimiser, state in zip(optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(state)
        step, first, spent = saved["step"], saved.get("first", 0), saved["seconds"]
    elif run.start_from:
        saved = torch.load(run.start_from, run.device)
        network.load_state_dict(saved["network"])
        step = first = saved.get("step", 0)

    def save() -> None:
        states = [optimiser.state_dict() for optimiser in optimisers]
        run.checkpoint.parent.mkdir(parents=True, exist_ok=True)
        partial = run.checkpoint.with_suffix(".partial")
        counts = {"step": step, "first": first, "seconds": spent}
        torch.save({"network": network.state_dict(), "optimisers": states, **counts}, partial)
        partial.rename(run.checkpoint)

    totals, steps = dict[str, Tensor](), 0

    def report() -> None:
        network.eval()
        with torch.no_grad():
            figures = objective.validate()
        means = " ".join(f"{name} {total.item() / steps:.4f}" for name, total in totals.items())
        print(f"{spent / 60:.1f} min, step {step}: {means} {figures}", flush=True)

    network.train()
    feed, began = batches(objective.write_example, objective.shapes, step, run.threads, run.on_gpu), None
    try:
        while (progress := run.progress(step - first, spent)) < 1:
            parts = objective.losses(*next(feed))
            network.zero_grad()
            torch.stack(list(parts.values())).sum().backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0, error_if_nonfinite=True, foreach=True)
            for optimiser in optimisers:
                optimiser.param_groups[0]["lr"] = run.rate * min(
                    0.05 + progress / WARM_UP, 1, (1 - progress) / COOL_DOWN
                )
                optimiser.step()
            totals = {name: totals.get(name, 0) + loss.detach() for name, loss in parts.items()}
            now = time.monotonic()  # the first step, which may compile the network, is not counted
            step, steps, before, spent, began = step + 1, steps + 1, spent, spent + now - (began or now), now
            if spent // CHECKPOINT_SECONDS > before // CHECKPOINT_SECONDS:
                save()
            if int(REPORTS * progress) < int(REPORTS * run.progress(step - first, spent)) < REPORTS:
                report()
                network.train()
                totals, steps = {}, 0
    except (KeyboardInterrupt, SystemExit):
        save()
        raise
    save()
    report()
