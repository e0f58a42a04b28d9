"""The hearing network's three trainings: on every cell, of a scout, and on the cells that the scout lights."""

from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor, nn

from ..export import save_with_weights
from ..feed import ExampleWriter
from ..loop import Objective, Run, mixed_precision, train
from ..pack import Audio
from .layers import CHANNELS, KEYS, SEMITONES
from .lessons import FRAMES, Validation, example_writer
from .network import HearingNetwork, freeze_statistics
from .objective import WEIGHT_DECAY, hearing_objective, losses_of, scout_loss
from .scout import lit_cells

TEMPERATURE, LABELS_WEIGHT = 2, 0.5  # of what the teacher says, and of the true labels beside it
# A student falls behind most in velocities, and in the soft attacks of quartets.
VELOCITY_WEIGHT, QUARTET_WEIGHT = 10, 4
SETTLING_CLIPS = 24
STUDENT_CLIPS = 6  # in a batch


def _settle_statistics(network: HearingNetwork, layers: nn.Module, write_example: ExampleWriter) -> None:
    """A processor's batches are too small for batch norm, so these layers take their statistics once."""
    features = torch.empty(SETTLING_CLIPS, FRAMES, SEMITONES * CHANNELS)
    for seed, clip in enumerate(features.numpy()):
        write_example(seed, clip, torch.empty(FRAMES, 4 * KEYS + 1).numpy())
    network.eval()
    for module in layers.modules():
        if isinstance(module, nn.BatchNorm2d):
            module.momentum, module.training = 1, True
    with torch.no_grad():
        network(features)
    freeze_statistics(network)


def train_hearing(run: Run, pack: Path, recorded_share: float, out: Path) -> None:
    network = HearingNetwork.saved_in(run.start_from) if run.start_from else HearingNetwork(has_scout=False)
    validation, write_example = Validation(pack, run.device), example_writer(pack, recorded_share)
    if run.on_gpu:
        network.compile_for_training()
    train(network, run, hearing_objective(network, run, write_example, FRAMES, lambda: validation.figures(network)))
    save_with_weights(network, SEMITONES * CHANNELS, out)


def train_scout(run: Run, pack: Path, recorded_share: float, teacher: Path, out: Path) -> None:
    """Gives the teacher, a folder's network without a scout, one. Its other weights stay as they are."""
    network = HearingNetwork.saved_in(teacher / "hearing.pt").requires_grad_(False)
    scout, validation = network.add_scout(), Validation(pack, run.device)
    write_example = example_writer(pack, recorded_share)
    _settle_statistics(network, scout, write_example)

    def losses(features: Tensor, targets: Tensor) -> dict[str, Tensor]:
        with mixed_precision(features.device):
            logits = scout(network.bands(features))[1]
        return {"scout": scout_loss(logits[:, 0], targets)}

    def validate() -> str:
        shares = [lit_cells(scout(network.bands(features))[1]).float().mean() for _, features, _, _ in validation.takes]
        return f"{torch.stack(shares).mean():.1%} of the cells lit"

    objective = hearing_objective(network, run, write_example, FRAMES, validate)
    train(network, run, replace(objective, losses=losses))
    save_with_weights(network, SEMITONES * CHANNELS, out)


def train_student(run: Run, pack: Path, recorded_share: float, teacher: Path, out: Path) -> None:
    """Teaches a network with a scout to hear, from the lit cells alone, what the teacher hears from all."""
    from _sources import Teacher  # earscore runs the teacher three times as fast as PyTorch does

    network, models = HearingNetwork.saved_in(run.start_from or teacher / "hearing.pt"), Teacher(teacher)
    if network.scout is None:
        raise SystemExit("give --start-from the weights of a network with a scout")
    for layers in (network.front, network.scout):
        layers.requires_grad_(False)
    validation, write_labelled = Validation(pack, run.device), example_writer(pack, recorded_share, QUARTET_WEIGHT)
    if not network.resonance.any():  # the pedal's head has so far heard every cell
        _settle_statistics(network, network.pedal, write_labelled)
        run = replace(run, start_from=None)
    freeze_statistics(network)

    def write_example(seed: int, features: Audio, targets: Audio) -> None:
        write_labelled(seed, features, targets[0])
        targets[1] = models.hear(features)

    def losses(features: Tensor, targets: Tensor) -> dict[str, Tensor]:
        with mixed_precision(features.device):
            logits = network.logits(features)
        labelled, taught = losses_of(logits, targets[:, 0]), losses_of(logits, targets[:, 1], TEMPERATURE)
        both = {name: taught[name] + LABELS_WEIGHT * labelled[name] for name in taught}
        return both | {"velocity": VELOCITY_WEIGHT * both["velocity"]}

    shapes = (STUDENT_CLIPS, FRAMES, SEMITONES * CHANNELS), (STUDENT_CLIPS, 2, FRAMES, 4 * KEYS + 1)
    objective = Objective(write_example, shapes, losses, lambda: validation.figures(network), WEIGHT_DECAY)
    train(network, run, objective)
    save_with_weights(network, SEMITONES * CHANNELS, out)
