"""Fits the timbre's own layers afresh, once the rest of the network has learnt.

The few clips of a batch hold only a few instruments, so those layers learn little while the rest does. Here the notes
of thousands of clips are heard once, and then shuffled.
"""

from collections.abc import Iterator
from itertools import islice

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..feed import Batch
from .network import HEARD_KEYS, STRIDE, PlayersNetwork
from .objective import TIMBRE, sounding_cells

CELLS, PASSES = 256, 5
RATE, WEIGHT_DECAY, DROPOUT = 2e-3, 0.1, 0.1
LEAST_DEVIATION = 0.1


def heard_cells(network: PlayersNetwork, batches: Iterator[Batch], count: int) -> tuple[Tensor, Tensor]:
    """From so many batches: what the timbre's layers get of each cell, and its class."""
    inputs, classes = [], []
    for features, targets in islice(batches, count):
        timbres = targets[:, ::STRIDE, TIMBRE + HEARD_KEYS.start : TIMBRE + HEARD_KEYS.stop]
        with torch.no_grad():
            heard, own = sounding_cells(network.logits(features), timbres)
        inputs.append(torch.cat(heard, 1).half())
        classes.append(own.long())
    return torch.cat(inputs), torch.cat(classes)


def fit_timbres(network: PlayersNetwork, inputs: Tensor, classes: Tensor) -> None:
    """The inputs are standardised while it learns, and then that is folded into the first layers."""
    deviation, mean = torch.std_mean(inputs[:: len(inputs) // 50_000 + 1].float(), 0)
    scale = 1 / (deviation + LEAST_DEVIATION)
    entries = network.timbre_in, network.timbre_partials, network.tell_timbre
    entry = nn.Linear(len(mean), entries[0].out_features, device=inputs.device)
    later = nn.ModuleList([network.timbre_mix, network.timbre, network.heads["timbre"]])
    for layer in later.modules():
        if isinstance(layer, nn.Linear):
            layer.reset_parameters()
    optimiser = torch.optim.AdamW([*entry.parameters(), *later.parameters()], RATE, weight_decay=WEIGHT_DECAY)
    steps = PASSES * len(inputs) // CELLS
    for step in range(steps):
        optimiser.param_groups[0]["lr"] = RATE * (1 - step / steps)
        cells = torch.randint(len(inputs), (CELLS,))
        heard = entry(functional.dropout((inputs[cells].float() - mean) * scale, DROPOUT))
        optimiser.zero_grad()
        functional.cross_entropy(network.timbres_from(heard), classes[cells]).backward()
        optimiser.step()
    with torch.no_grad():
        weight = entry.weight * scale
        for layer, own in zip(entries, weight.split([layer.in_features for layer in entries], 1), strict=True):
            layer.weight.copy_(own)
            layer.bias.copy_((entry.bias - weight @ mean) / len(entries))
