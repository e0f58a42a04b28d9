"""Learns from real performances how the simulated pianist plays.

training/simulation/interpretation.h has the quantities.
"""

from pathlib import Path

import _examples as core
import numpy as np
import torch
from torch import Tensor, nn

from ..pack import Audio, load_pieces

QUANTITIES = 3
NETWORKS = {"steps": (96, 64), "touches": (48, 32)}  # hidden widths: both run for every training example
STEPS, BATCH, RATE = 5000, 1024, 4e-3
NARROWEST = 0.015  # deviation
ROWS_A_PIECE = 1500
LEAST_LABELLED = 0.88  # share of a performance's notes


def _loss(outputs: Tensor, targets: Tensor) -> Tensor:
    logits, means, log_deviations = outputs.unflatten(-1, (QUANTITIES, 3, core.mixture_components)).unbind(-2)
    blurred = targets + NARROWEST * torch.randn_like(targets)
    distances = (blurred[..., None] - means) / log_deviations.exp()
    return -(logits.log_softmax(-1) - log_deviations - distances**2 / 2).logsumexp(-1).mean()


def _fit(rows: Tensor, widths: tuple[int, int]) -> list[Audio]:
    """The layers, as `MixtureNetwork` takes them."""
    sizes = rows.shape[1] - QUANTITIES, *widths, QUANTITIES * 3 * core.mixture_components
    layers = [nn.Linear(inputs, outputs) for inputs, outputs in zip(sizes, sizes[1:], strict=False)]
    network = nn.Sequential(layers[0], nn.ReLU(), layers[1], nn.ReLU(), layers[2])
    optimiser = torch.optim.AdamW(network.parameters(), RATE, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, STEPS, pct_start=0.05)
    for _ in range(STEPS):
        batch = rows[torch.randint(len(rows), (BATCH,))]
        optimiser.zero_grad()
        _loss(network(batch[:, :-QUANTITIES]), batch[:, -QUANTITIES:]).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
    return [torch.vstack([layer.weight.T, layer.bias]).detach().numpy() for layer in layers]


def train_pianist(pack: Path) -> None:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    random, habits = np.random.default_rng(0), []
    rows: dict[str, list[Audio]] = {name: [] for name in NETWORKS}
    for piece in load_pieces(pack / "music/asap-train.npz") + load_pieces(pack / "music/aligned-printed.npz"):
        if piece.share_placed < LEAST_LABELLED:
            continue
        *tables, own = core.observe(piece.labelled())
        habits.append(own)
        for name, table in zip(NETWORKS, tables, strict=True):
            rows[name].append(random.permutation(table)[:ROWS_A_PIECE])
    arrays = {"habits": np.array(habits)}
    for name, widths in NETWORKS.items():
        layers = _fit(torch.from_numpy(np.concatenate(rows[name])), widths)
        arrays |= {f"{name}{index}": layer for index, layer in enumerate(layers)}
    np.savez(pack / "music/pianist.npz", allow_pickle=False, **arrays)


def load_pianist_model(pack: Path) -> core.PianistModel:
    saved = np.load(pack / "music/pianist.npz")
    steps, touches = ([np.ascontiguousarray(saved[f"{name}{index}"]) for index in range(3)] for name in NETWORKS)
    return core.PianistModel(steps, touches, saved["habits"].tolist())
