"""The chord model, its training, and the C++ table that holds its weights."""

import textwrap
from pathlib import Path

import _lead_sheets
import numpy as np
import torch
from torch import Tensor, nn

from ..feed import Floats
from ..loop import Objective, Run, train
from ..pack import load_pieces
from .songs import load_songs

HIDDEN = 32
BATCH, BEATS = 48, 32
SHARES = {"songs": 0.73, "invented": 0.2, "hymns": 0.07}
SONG_VERSIONS, HYMN_VERSIONS, INVENTED_PIECES = 4, 2, 6000
PROFILE_COLUMNS = 12 * _lead_sheets.chord_profiles
WIDTH = PROFILE_COLUMNS + _lead_sheets.chord_context
RULED_OUT = -1e4

Example = tuple[Floats, Floats]


class ChordModel(nn.Module):
    """As core/tonality/chord_model.cpp runs it."""

    def __init__(self) -> None:
        super().__init__()
        self.profiles = nn.Linear(PROFILE_COLUMNS, HIDDEN, bias=False)
        self.context = nn.Linear(_lead_sheets.chord_context, HIDDEN)
        self.heads = nn.Linear(HIDDEN, 2 * _lead_sheets.chord_kinds)
        with torch.no_grad():
            self.heads.bias[_lead_sheets.chord_kinds :] = -5

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """From (sequences, beats, features) to each chord's fit, and its score for beginning there."""
        weights = self.profiles.weight.view(HIDDEN, -1, 12)
        from_each_root = torch.cat([weights.roll(root, -1) for root in range(12)]).flatten(1)
        hidden = (features[..., :PROFILE_COLUMNS] @ from_each_root.T).unflatten(-1, (12, HIDDEN))
        outputs = self.heads((hidden + self.context(features[..., None, PROFILE_COLUMNS:])).relu())
        fit, entry = outputs.chunk(2, -1)
        return fit.flatten(-2), entry.flatten(-2).clamp(max=0)


def _log_sum_of_paths(fit: Tensor, entry: Tensor) -> Tensor:
    """The decoder's recurrence with sums for maxima, in probabilities that are scaled at each beat."""
    peaks = fit.detach().amax(-1, keepdim=True)
    fits, entries = (fit - peaks).exp().unbind(1), entry.clamp(min=-40).exp().unbind(1)
    shares, sums = torch.zeros_like(fits[0]), []
    for own_fit, own_entry in zip(fits, entries, strict=True):
        totals = own_fit * torch.lerp(own_entry, torch.ones_like(shares), shares)
        sums.append(totals.sum(-1, keepdim=True))
        shares = totals / sums[-1]
    return torch.stack(sums).log().sum((0, 2)) + peaks.sum((1, 2))


def _surprise(model: ChordModel, features: Tensor, chords: Tensor) -> Tensor:
    """Minus the log probability, for each beat, of the paths that have every chord that is known."""
    fit, entry = model(features)
    allowed = (chords < 0) | (chords == torch.arange(fit.shape[-1], device=fit.device))
    both = _log_sum_of_paths(torch.cat([fit, fit.masked_fill(~allowed, RULED_OUT)]), torch.cat([entry, entry]))
    every, right = both.chunk(2)
    return (every - right).mean() / fit.shape[1]


def _draw(pieces: list[_lead_sheets.HarmonisedPiece], versions: int) -> list[Example]:
    drawn = (_lead_sheets.draw_chord_example(piece, seed) for seed, piece in enumerate(pieces * versions))
    return [example for example in ((one.features, one.targets) for one in drawn) if len(example[1]) >= BEATS]


def _songs(pack: Path, split: str) -> list[_lead_sheets.HarmonisedPiece]:
    songs = (song for song in load_songs(pack, split) if song.chords and len(song.piece.beats))
    return [_lead_sheets.HarmonisedPiece(song.piece.labelled(), song.chords, song.keys) for song in songs]


def _table(name: str, *rows: Tensor) -> str:
    values = torch.cat([row.detach().flatten() for row in rows]).tolist()
    numbers = textwrap.fill(" ".join(f"{value:.2f}," for value in values), 120)
    return f"inline constexpr std::array<float, {len(values)}> {name}{{\n{numbers}\n}};\n"


def write_weights(model: ChordModel, path: Path) -> None:
    path.write_text(
        "#pragma once\n\n"
        "// Written by `script/train chords`: see models/melody.md. These weights are under CC BY-NC-SA 4.0.\n"
        "// A table has a row for each input; `context` and `outputs` end with a row of biases.\n\n"
        "#include <array>\n\nnamespace earscore::chord_weights {\n\n"
        f"inline constexpr int hidden_units = {HIDDEN};\n\n// clang-format off\n// NOLINTBEGIN\n"
        + _table("profiles", model.profiles.weight.T)
        + _table("context", model.context.weight.T, model.context.bias)
        + _table("outputs", model.heads.weight.T, model.heads.bias)
        + "// NOLINTEND\n// clang-format on\n\n}  // namespace earscore::chord_weights\n"
    )


def train_chords(run: Run, pack: Path, out: Path) -> None:
    hymns = load_pieces(pack / "music/hymns.npz") + load_pieces(pack / "music/chorales.npz")
    examples = {
        "songs": _draw(_songs(pack, "train"), SONG_VERSIONS),
        "invented": _draw([_lead_sheets.invent_progression(seed) for seed in range(INVENTED_PIECES)], 1),
        "hymns": _draw([_lead_sheets.harmonised_by_its_voices(hymn.labelled()) for hymn in hymns], HYMN_VERSIONS),
    }
    kinds = [name for name, share in SHARES.items() for _ in range(round(100 * share))]
    held_out = [tuple(map(torch.from_numpy, example)) for example in _draw(_songs(pack, "validation"), 1)]
    model = ChordModel()

    def write_example(seed: int, features: Floats, targets: Floats) -> None:
        kind, piece, place = np.random.default_rng(seed).integers(1 << 30, size=3).tolist()
        own = examples[kinds[kind % len(kinds)]]
        rows, chords = own[piece % len(own)]
        first = place % (len(rows) - BEATS + 1)
        features[:], targets[:] = rows[first : first + BEATS], chords[first : first + BEATS]

    def validate() -> str:
        features, chords = (torch.cat(parts).to(run.device) for parts in zip(*held_out, strict=True))
        whole = len(chords) // BEATS * BEATS
        excerpts = (rows[:whole].unflatten(0, (-1, BEATS)) for rows in (features, chords))
        return f"validation {_surprise(model, *excerpts):.4f}"

    def losses(features: Tensor, chords: Tensor) -> dict[str, Tensor]:
        return {"surprise": _surprise(model, features, chords)}

    shapes = (BATCH, BEATS, WIDTH), (BATCH, BEATS, 1)
    train(model, run, Objective(write_example, shapes, losses, validate, weight_decay=0.01))
    write_weights(model.cpu(), out)
