"""What the hearing network is asked to get right."""

from collections.abc import Callable
from functools import partial

from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ..feed import ExampleWriter
from ..loop import Objective, Run, mixed_precision
from .layers import CHANNELS, KEYS, SEMITONES
from .network import HearingNetwork

CLIPS_ON_CPU, CLIPS_ON_GPU = 2, 24
WEIGHT_DECAY = 0.02


def losses_of(logits: tuple[Tensor, Tensor], targets: Tensor, temperature: float = 1) -> dict[str, Tensor]:
    """A temperature above 1 softens both sides, so that what a teacher holds nearly certain teaches too."""

    def cross_entropy(own: Tensor, wanted: Tensor) -> Tensor:
        """A target that is NaN is not known."""
        counts, wanted = wanted.isfinite().float(), wanted.nan_to_num()
        softened = wanted if temperature == 1 else (wanted.logit(1e-7) / temperature).sigmoid()
        return temperature * binary_cross_entropy_with_logits(own / temperature, softened, weight=counts)

    keys, pedal = logits
    onset, held, sounding, velocity = targets[..., : 4 * KEYS].unflatten(2, (4, KEYS)).unbind(2)
    struck = onset * velocity.isfinite()
    return {
        "onset": 20 * cross_entropy(keys[:, :, 0], onset),
        "held": 2 * cross_entropy(keys[:, :, 1], held),
        "sounding": 3 * cross_entropy(keys[:, :, 2], sounding),
        "velocity": 20 * (struck * (keys[:, :, 3] - velocity.nan_to_num()).square()).mean(),
        "pedal": 0.08 * cross_entropy(pedal, targets[..., -1]),
    }


def _losses(network: HearingNetwork, features: Tensor, targets: Tensor) -> dict[str, Tensor]:
    with mixed_precision(features.device):
        logits = network.logits(features)
    return losses_of(logits, targets)


def hearing_objective(
    network: HearingNetwork, run: Run, write_example: ExampleWriter, frames: int, validate: Callable[[], str]
) -> Objective:
    clips = CLIPS_ON_GPU if run.on_gpu else CLIPS_ON_CPU
    shapes = (clips, frames, SEMITONES * CHANNELS), (clips, frames, 4 * KEYS + 1)
    return Objective(write_example, shapes, partial(_losses, network), validate, WEIGHT_DECAY)
