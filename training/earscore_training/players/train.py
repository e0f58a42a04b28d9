"""Trains the players network on examples that the venue makes as it goes."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import _examples as core
import torch

from ..export import save_with_weights
from ..feed import batches
from ..hearing.layers import CHANNELS, SEMITONES
from ..loop import Objective, Run, train
from ..pack import at_sample_rate, load_clips
from .material import load_arrangements, load_take
from .network import PlayersNetwork
from .objective import TARGETS, losses
from .timbre_fitting import fit_timbres, heard_cells

FRAMES, CLIPS_ON_CPU, CLIPS_ON_GPU = 320, 6, 24
INVENTED_PIANOS = 4
VALIDATION_CLIPS, VALIDATION_SEED = 64, 10**9
TIMBRE_SEED = 10**7
TIMBRE_MATERIAL = ((4800, 0.7, 0), (480, 0, 1))  # clips, and their shares of lines and of real soloists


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


def train_players(run: Run, pack: Path, out: Path) -> None:
    network, (venue, validation) = PlayersNetwork(), build_venues(pack)
    widths = SEMITONES * CHANNELS, TARGETS
    unheard = [torch.empty(VALIDATION_CLIPS, FRAMES, width) for width in widths]
    for index in range(VALIDATION_CLIPS):
        validation.example(VALIDATION_SEED + index, *(table[index].numpy() for table in unheard))

    def validate() -> str:
        figures = losses(network, *(table.to(run.device) for table in unheard))
        return "| unheard singers: " + " ".join(f"{name} {loss:.3f}" for name, loss in figures.items())

    shapes = tuple((CLIPS_ON_GPU if run.on_gpu else CLIPS_ON_CPU, FRAMES, width) for width in widths)
    train(network, run, Objective(venue.example, shapes, partial(losses, network), validate, weight_decay=0.03))
    cells = []
    for clips, venue.line_share, venue.real_soloist_share in TIMBRE_MATERIAL:
        feed = batches(venue.example, shapes, TIMBRE_SEED, run.threads, run.on_gpu)
        cells.append(heard_cells(network, feed, clips // shapes[0][0]))
        feed.close()
    fit_timbres(network, *(torch.cat(column) for column in zip(*cells, strict=True)))
    save_with_weights(network, SEMITONES * CHANNELS, out)
