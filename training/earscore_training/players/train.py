"""Trains the players network on examples that the venue makes as it goes."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import _examples as core
import torch
from torch import Tensor
from torch.nn import functional

from ..export import export
from ..hearing.network import CHANNELS, KEYS, SEMITONES
from ..loop import Objective, Run, train
from ..pack import at_sample_rate, load_clips
from .examples import FRAMES, TARGETS, WIDTHS, Examples
from .material import load_arrangements, load_take
from .network import SUNG_KEYS, TIMBRE_TAPS, PlayerHeads, PlayersNetwork, Trunk

CLIPS = 8
LINEUP, CHORD, SUNG_KEY, TIMBRE = range(4, 8)  # columns of the targets: see training/simulation/venue.h
EVENT_WEIGHTS = {"onset": 12, "beat": 10, "downbeat": 10, "speech": 2}
TIMBRE_CELLS = 1.5  # a frame
INVENTED_PIANOS = 4
VALIDATION_CLIPS, VALIDATION_SEED = 32, 10**9
HEARING_WEIGHTS = Path(__file__).parents[3] / "models/hearing.pt"


def _load_bank(path: Path) -> tuple[int, core.Instrument]:
    program = int(path.name.split("-")[0])
    bank = core.Instrument(core.kind_of_program(program))
    for clip in load_clips(path):
        bank.add(at_sample_rate(clip.audio), clip.pitch, clip.dynamic)
    return program, bank


def _load_take(path: Path) -> core.Take:
    take = load_take(path)
    return core.Take(take.audio, take.notes, take.program, take.audio[:0] if take.backing is None else take.backing)


def _pieces(path: Path) -> list[core.BandPiece]:
    return [core.BandPiece(piece.notes, piece.parts, piece.beats, piece.chords) for piece in load_arrangements(path)]


def build_venues(pack: Path) -> tuple[core.Venue, core.Venue]:
    """For training and for validation. They differ in their real singers and players."""
    venues = core.Venue(), core.Venue()
    with ThreadPoolExecutor() as pool:
        banks = list(pool.map(_load_bank, sorted(pack.glob("banks/*.ogg"))))
        banks += [
            (0, bank) for bank in pool.map(partial(core.invent_instrument, core.Kind.piano), range(INVENTED_PIANOS))
        ]
        speech = sorted(pack.glob("takes/speech*.ogg"))
        venues[0].takes = list(pool.map(_load_take, sorted(pack.glob("takes/*.ogg"))))
        venues[1].takes = list(pool.map(_load_take, sorted(pack.glob("takes-validation/*.ogg")) + speech))
    rwc, mma, piano = (_pieces(pack / f"arrangements/{name}.npz.xz") for name in ("rwc", "mma", "piano"))
    for venue in venues:
        venue.bands, venue.piano_pieces = rwc + rwc + mma, piano
        for program, bank in banks:
            venue.add_bank(program, bank)
        for path in sorted(pack.glob("rooms/*.ogg")):
            venue.add_room(load_clips(path)[0].audio)
    return venues


def _class_loss(logits: Tensor, classes: Tensor) -> Tensor:
    """The mean over the cells whose class is known."""
    known = classes.isfinite()
    return functional.cross_entropy(logits[known], classes[known].long(), reduction="sum") / (known.sum() + FRAMES)


def _timbre_loss(heads: PlayerHeads, keys: Tensor, context: Tensor, timbres: Tensor) -> Tensor:
    """On a few of each frame's sounding keys, so that a dense band counts for no more than a duet."""
    sounds = timbres >= 0
    clip, frame, key = (torch.rand(timbres.shape) * sounds.sum(2, keepdim=True) < TIMBRE_CELLS * sounds).nonzero().T
    taps = [keys[clip, (frame + tap).clamp(0, FRAMES - 1), key] for tap in TIMBRE_TAPS]
    logits = heads.timbres(torch.cat(taps, 1), context[clip, frame, 0], heads.timbre_key_bias[key])
    return _class_loss(logits, timbres[clip, frame, key])


def _losses(heads: PlayerHeads, features: Tensor, targets: Tensor) -> dict[str, Tensor]:
    by_key, pooled, folded = features.split(WIDTHS, 2)
    keys, events = by_key.unflatten(2, (KEYS, -1)), targets[..., :LINEUP]
    logits = heads(keys, pooled, folded.unflatten(2, (12, -1)))
    event_losses = functional.binary_cross_entropy_with_logits(
        logits["events"], events.nan_to_num(), events.isfinite().float(), reduction="none"
    ).mean((0, 1))
    # A note between two keys is shared between them, and silence is the class before the first key.
    nearness = (1 - (targets[..., SUNG_KEY, None] - torch.arange(-1, KEYS)).abs()).relu()
    nearness[..., 1 : 1 + SUNG_KEYS.start] = nearness[..., 1 + SUNG_KEYS.stop :] = 0
    return {
        **{name: weight * loss for (name, weight), loss in zip(EVENT_WEIGHTS.items(), event_losses, strict=True)},
        "lineup": 0.5 * _class_loss(logits["lineup"], targets[..., LINEUP]),
        "chord": 0.4 * _class_loss(logits["chord"], targets[..., CHORD]),
        "pitch": -2 * (nearness * logits["sung_pitch"].log_softmax(2)).sum(2).mean(),
        "timbre": 0.7 * _timbre_loss(heads, keys, logits["context"], targets[..., TIMBRE:]),
    }


def train_players(run: Run, pack: Path, out: Path) -> None:
    """On the processor, with one thread for the examples, whatever the run says."""
    trunk, heads, (venue, validation) = Trunk(), PlayerHeads(), build_venues(pack)
    trunk.hearing.load_state_dict(torch.load(HEARING_WEIGHTS, "cpu")["network"])
    shapes = (CLIPS, FRAMES, sum(WIDTHS)), (CLIPS, FRAMES, TARGETS)
    unheard = Examples(validation, trunk)
    clips = [unheard.clip(VALIDATION_SEED + index) for index in range(VALIDATION_CLIPS)]
    features = torch.stack([heard[:FRAMES] for heard, _ in clips]).float()
    targets = torch.stack([torch.from_numpy(labels[:FRAMES]) for _, labels in clips])

    def validate() -> str:
        losses = _losses(heads, features, targets)
        return "| unheard singers: " + " ".join(f"{name} {loss:.3f}" for name, loss in losses.items())

    objective = Objective(Examples(venue, trunk).write, shapes, partial(_losses, heads), validate, weight_decay=0.05)
    train(heads, replace(run, threads=1, device=torch.device("cpu")), objective)
    export(PlayersNetwork(trunk, heads), SEMITONES * CHANNELS, out)
