"""The players network: light heads on the hearing network's trunk, which stays as it is."""

import _examples as core
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..hearing.network import CHANNELS, FRONT, KEYS, SEMITONES, WIDTH, HearingNetwork

REGISTERS = 10  # into which the filter bank's semitones are pooled, for the drums
KEYS_BELOW_A0, OCTAVES = 9, 9  # from the C below it, so that the keys fold into octaves from C
OCTAVE_GROUPS = ((0, 4), (4, 8))
POOLED = (FRONT + CHANNELS) * REGISTERS + 3 * WIDTH
FOLDED = len(OCTAVE_GROUPS) * WIDTH
SUNG_KEYS = slice(17, 65)  # D2 to C#6
SOUNDING = 2  # among the hearing network's heads

WHOLE, VOICE, HARMONY, TIMBRE = 64, 32, 32, 96
WHOLE_DILATIONS = (1, 2, 4, 8, 16, 32)
BAR_DILATIONS = (1, 6, 12, 24, 48, 3)
HARMONY_DILATIONS = (1, 3, 9)
HARMONY_STRIDE = 4  # frames
TIMBRE_TAPS = (-5, 0, 6)


class Trunk(nn.Module):
    """From (clips, frames, 1200) to what the heads read: by key, pooled, and by pitch class."""

    def __init__(self) -> None:
        super().__init__()
        self.hearing = HearingNetwork()

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        bands, keys = self.hearing.hear(features)
        spectrum = features.view(features.shape[0], -1, SEMITONES, CHANNELS).permute(0, 3, 1, 2)
        active = keys.relu()
        pooled = [functional.avg_pool2d(x, (1, SEMITONES // REGISTERS)) for x in (bands, spectrum)]
        pooled += [functional.max_pool2d(active, (1, KEYS // 2)), functional.avg_pool2d(active, (1, KEYS))]
        octaves = functional.pad(active, (KEYS_BELOW_A0, 12 * OCTAVES - KEYS - KEYS_BELOW_A0)).split(12, 3)
        folded = torch.cat([sum(octaves[first + 1 : last], octaves[first]) for first, last in OCTAVE_GROUPS], 1)
        by_frame = torch.cat([x.permute(0, 2, 1, 3).flatten(2) for x in pooled], 2)
        return keys.permute(0, 2, 3, 1), by_frame, folded.permute(0, 2, 3, 1)


class Entry(nn.Module):
    """A linear layer that first standardises its inputs, by the first batch that it meets."""

    mean: Tensor
    scale: Tensor

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.linear = nn.Linear(inputs, outputs)
        self.register_buffer("mean", torch.zeros(inputs))
        self.register_buffer("scale", torch.zeros(inputs))

    def forward(self, x: Tensor) -> Tensor:
        if self.training and not self.scale.any():
            deviation, self.mean = torch.std_mean(x.flatten(0, -2), 0)
            self.scale = 1 / (deviation + 0.2 * deviation.mean())
        weight = self.linear.weight * self.scale
        return functional.linear(x, weight, self.linear.bias - weight @ self.mean)


class Step(nn.Module):
    """A residual convolution over the frames of (clips, frames, places, channels)."""

    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.dilation = dilation
        self.weight = nn.Parameter(0.5 * torch.randn(width, 3 * width) / (3 * width) ** 0.5)
        self.bias = nn.Parameter(torch.zeros(width))

    def forward(self, x: Tensor) -> Tensor:
        kernel = self.weight.view(len(self.bias), 3, 1, -1).permute(0, 3, 1, 2)
        heard = functional.conv2d(
            x.relu().permute(0, 3, 1, 2), kernel, self.bias, 1, (self.dilation, 0), (self.dilation, 1)
        )
        return x + heard.permute(0, 2, 3, 1)


class WideStep(nn.Module):
    """The same with a hidden layer, for the branches that have few places."""

    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.norm, self.step, self.mix = nn.LayerNorm(width), Step(width, dilation), nn.Linear(width, width)

    def forward(self, x: Tensor) -> Tensor:
        result: Tensor = x + self.mix(self.step(self.norm(x)).relu())
        return result


class HarmonyStep(nn.Module):
    """Lets each pitch class hear the others by their interval, then its own past and future."""

    def __init__(self, dilation: int) -> None:
        super().__init__()
        self.squeeze, self.intervals = nn.Linear(HARMONY, 8), nn.Linear(8 * 12, HARMONY)
        self.step = WideStep(HARMONY, dilation)

    def forward(self, x: Tensor) -> Tensor:
        twice = torch.cat([self.squeeze(x)] * 2, 2)
        result: Tensor = self.step(x + self.intervals(torch.cat([twice[:, :, up : up + 12] for up in range(12)], 3)))
        return result


def _head(inputs: int, biases: list[float]) -> nn.Linear:
    head = nn.Linear(inputs, len(biases))
    head.bias = nn.Parameter(torch.tensor(biases))
    return head


class PlayerHeads(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.gather = Entry(POOLED, WHOLE)
        self.whole = nn.Sequential(*(WideStep(WHOLE, dilation) for dilation in WHOLE_DILATIONS), nn.LayerNorm(WHOLE))
        self.fold = Entry(FOLDED, HARMONY)
        self.harmony = nn.Sequential(*map(HarmonyStep, HARMONY_DILATIONS), nn.LayerNorm(HARMONY))
        self.tell_bars = nn.Linear(HARMONY, WHOLE)
        self.bars = nn.Sequential(*(WideStep(WHOLE, dilation) for dilation in BAR_DILATIONS), nn.LayerNorm(WHOLE))
        self.voice_in, self.tell_voice = Entry(WIDTH, VOICE), nn.Linear(WHOLE, VOICE)
        self.sung_key_bias = nn.Parameter(torch.zeros(SUNG_KEYS.stop - SUNG_KEYS.start, VOICE))
        self.voice = nn.Sequential(Step(VOICE, 2), Step(VOICE, 6), nn.ReLU())
        self.syllables_in = nn.Linear(VOICE + WHOLE, WHOLE)
        self.syllables = nn.Sequential(*(WideStep(WHOLE, dilation) for dilation in (1, 2, 5)), nn.LayerNorm(WHOLE))
        self.timbre_in, self.tell_timbre = Entry(len(TIMBRE_TAPS) * WIDTH, TIMBRE), nn.Linear(WHOLE, TIMBRE)
        self.timbre_key_bias = nn.Parameter(torch.zeros(KEYS, TIMBRE))
        self.timbre = nn.Sequential(nn.ReLU(), nn.Linear(TIMBRE, TIMBRE), nn.ReLU())
        self.heads = nn.ModuleDict(
            {
                "voice": _head(VOICE, [0.0]),
                "syllables": _head(WHOLE, [-3.0, 4.0]),  # onset and silence
                "timbre": _head(TIMBRE, [0.0] * core.timbre_count),
                "chord": _head(HARMONY, [0.0] * core.heard_chord_kinds),
                "bars": _head(WHOLE, [-2.5, -4.0, -4.0] + [0.0] * (1 + core.lineup_count)),  # then speech and no chord
            }
        )

    def _chords(self, folded: Tensor) -> Tensor:
        """At a quarter of the frame rate, and then repeated."""
        slow = functional.avg_pool2d(folded.permute(0, 3, 1, 2), (HARMONY_STRIDE, 1), ceil_mode=True)
        harmony = self.harmony(self.fold(slow.permute(0, 2, 3, 1)))
        both = torch.cat([self.heads["chord"](harmony).flatten(2), harmony.amax(2)], 2)
        return both[:, torch.arange(folded.shape[1], device=folded.device) // HARMONY_STRIDE]

    def forward(self, keys: Tensor, pooled: Tensor, folded: Tensor) -> dict[str, Tensor]:
        """Logits, each (clips, frames, ...), and what `timbres` needs. The first class of the sung pitch is silence."""
        whole = self.whole(self.gather(pooled)[:, :, None])
        chords, harmony = self._chords(folded).split([12 * core.heard_chord_kinds, HARMONY], 2)
        bars = self.bars(whole + self.tell_bars(harmony)[:, :, None])
        overall = self.heads["bars"](bars[:, :, 0])

        voice = self.voice(self.voice_in(keys[:, :, SUNG_KEYS]) + (self.tell_voice(whole) + self.sung_key_bias))
        pitch = self.heads["voice"](voice)
        attended = pitch.softmax(2).transpose(2, 3) @ voice
        syllables = self.heads["syllables"](self.syllables(self.syllables_in(torch.cat([attended, whole], 3)))[:, :, 0])
        pitches = functional.pad(pitch[..., 0], (SUNG_KEYS.start, KEYS - SUNG_KEYS.stop), value=-20)
        return {
            "events": torch.cat([syllables[..., :1], overall[..., :3]], 2),
            "lineup": overall[..., 4:],
            "chord": torch.cat([chords, overall[..., 3:4]], 2),
            "sung_pitch": torch.cat([syllables[..., 1:], pitches], 2),
            "context": self.tell_timbre(bars),
        }

    def timbres(self, taps: Tensor, context: Tensor, key_bias: Tensor) -> Tensor:
        """Training asks only about the keys that sound."""
        logits: Tensor = self.heads["timbre"](self.timbre(self.timbre_in(taps) + context + key_bias))
        return logits


class PlayersNetwork(nn.Module):
    def __init__(self, trunk: Trunk, heads: PlayerHeads) -> None:
        super().__init__()
        self.trunk, self.heads = trunk, heads

    def forward(self, features: Tensor) -> Tensor:
        """From (clips, frames, 1200) to the rows of core/players/player_heads.h."""
        keys, pooled, folded = self.trunk(features)
        heads = self.heads(keys, pooled, folded)
        padded = functional.pad(keys, (0, 0, 0, 0, -TIMBRE_TAPS[0], TIMBRE_TAPS[-1]))
        taps = [padded[:, tap - TIMBRE_TAPS[0] : tap - TIMBRE_TAPS[-1] or None] for tap in TIMBRE_TAPS]
        timbres = self.heads.timbres(torch.cat(taps, 3), heads["context"], self.heads.timbre_key_bias).softmax(3)
        sounding = self.trunk.hearing.heads(keys.relu())[..., SOUNDING : SOUNDING + 1].sigmoid()
        classes = [heads["lineup"].softmax(2), heads["chord"].softmax(2), heads["sung_pitch"].softmax(2)[..., 1:]]
        return torch.cat([heads["events"].sigmoid(), *classes, (timbres * sounding).flatten(2)], 2)
