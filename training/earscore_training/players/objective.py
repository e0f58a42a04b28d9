"""The players network's losses, and the figures that are reported while it learns."""

import torch
from torch import Tensor
from torch.nn import functional

from ..hearing.layers import KEYS
from .network import (
    HEARD_KEYS,
    SLOW_STRIDE,
    STRIDE,
    SUNG_BINS,
    TIMBRE_PARTIALS,
    PlayersNetwork,
    semitones_of,
    sung_bin_keys,
)

LINEUP, CHORD, SUNG_KEY, TIMBRE = range(4, 8)  # columns of the targets: see training/simulation/venue.h
TARGETS = TIMBRE + KEYS
EVENT_WEIGHTS = {"onset": 12, "beat": 10, "downbeat": 12, "speech": 2}
TIMBRE_CELLS = 3  # a slow step
FEW_CELLS = 128  # so that a batch with hardly any labels of a kind does not count for much
PITCH_BLUR = 0.22  # semitones: the deviation of a sung pitch's target


def _class_loss(logits: Tensor, classes: Tensor) -> Tensor:
    """The mean over the cells whose class is known."""
    known = classes.isfinite()
    losses = functional.cross_entropy(logits.flatten(0, -2), classes.nan_to_num().long().flatten(), reduction="none")
    return (losses * known.flatten()).sum() / (known.sum() + FEW_CELLS)


def sounding_cells(logits: dict[str, Tensor], timbres: Tensor) -> tuple[list[Tensor], Tensor]:
    """What `timbres` takes, and the class, for a few of each step's keys: so a band counts for no more than a trio."""
    timbres = timbres[:, ::SLOW_STRIDE]
    sounds = timbres >= 0
    clip, step, key = (torch.rand_like(timbres) * sounds.sum(2, keepdim=True) < TIMBRE_CELLS * sounds).nonzero().T
    partials = logits["bands"][clip[:, None], step[:, None], semitones_of(TIMBRE_PARTIALS, key.device)[key]]
    heard = [logits["keys"][clip, step, key], partials.flatten(1), logits["context"][clip, step, 0]]
    return heard, timbres[clip, step, key]


def timbre_loss(network: PlayersNetwork, logits: dict[str, Tensor], timbres: Tensor) -> Tensor:
    heard, classes = sounding_cells(logits, timbres)
    return _class_loss(network.timbres(*heard), classes)


def _pitch_loss(logits: Tensor, keys: Tensor) -> Tensor:
    """A singer who is out of the network's range teaches nothing."""
    distances = (keys[..., None] - sung_bin_keys().to(keys.device)) / PITCH_BLUR
    shares = (-0.5 * distances**2).exp() / (SUNG_BINS * PITCH_BLUR * (2 * torch.pi) ** 0.5)
    return -(torch.cat([(keys < 0)[..., None], shares], 2) * logits.log_softmax(2)).sum(2).mean()


def _binary_losses(logits: Tensor, targets: Tensor, known: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, targets.nan_to_num(), known.float(), reduction="none")


def losses(network: PlayersNetwork, features: Tensor, targets: Tensor) -> dict[str, Tensor]:
    logits, events, by_step = network.logits(features), targets[..., :LINEUP], targets[:, ::STRIDE]
    event_losses = _binary_losses(logits["events"], events, events.isfinite()).mean((0, 1))
    timbres = by_step[..., TIMBRE + HEARD_KEYS.start : TIMBRE + HEARD_KEYS.stop]
    return {
        **{name: weight * loss for (name, weight), loss in zip(EVENT_WEIGHTS.items(), event_losses, strict=True)},
        "lineup": 0.4 * _class_loss(logits["lineup"], by_step[..., LINEUP]),
        "chord": 0.4 * _class_loss(logits["chord"], by_step[..., CHORD]),
        "pitch": 1.5 * _pitch_loss(logits["sung_pitch"], targets[..., SUNG_KEY]),
        "sounding": 8 * _binary_losses(logits["sounding"], (timbres >= 0).float(), timbres.isfinite()).mean(),
        "timbre": 1.2 * timbre_loss(network, logits, timbres),
    }
