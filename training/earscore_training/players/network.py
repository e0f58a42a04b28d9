"""The players network. It takes the hearing network's filter bank two frames at a step."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..hearing.layers import CHANNELS, FIRST_KEY, KEYS, PARTIALS, SEMITONES
from .layers import HarmonyStep, KeySteps, WideStep

TIMBRES, CHORD_KINDS, LINEUPS = 20, 7, 6  # as in core/players/player_heads.h
STRIDE = 2  # frames
OCTAVES = 6
HEARD_KEYS = range(3, 3 + 12 * OCTAVES)  # C1 to B6, among the piano's
SUNG_KEYS = range(17, 65)  # D2 to C#6
SUNG_BINS = 3  # a key
REGISTERS = 10  # into which the semitones are pooled, for the drums
SLOW_STRIDE = 2  # steps, for the harmony and the timbres
TIMBRE_PARTIALS = (*PARTIALS, 42, 43, 6, 15)  # the last two lie between partials, where breath and bow are heard

FRONT, WIDTH, WHOLE, HARMONY, TIMBRE = 24, 48, 80, 32, 96
KEY_DILATIONS, VOICE_DILATIONS = (1, 2, 4, 7), (1, 3)
WHOLE_DILATIONS, BAR_DILATIONS = (1, 2, 4, 8, 16), (1, 3, 6, 12, 24, 2)
HARMONY_DILATIONS, SYLLABLE_DILATIONS = (1, 3, 9), (1, 2, 4)


def _head(inputs: int, biases: list[float]) -> nn.Linear:
    head = nn.Linear(inputs, len(biases))
    head.bias = nn.Parameter(torch.tensor(biases))
    return head


def _in_time(width: int, dilations: tuple[int, ...]) -> nn.Sequential:
    return nn.Sequential(*(WideStep(width, dilation) for dilation in dilations), nn.LayerNorm(width))


def _repeated(x: Tensor, times: int) -> Tensor:
    return x.index_select(1, torch.arange(x.shape[1] * times, device=x.device) // times)


def _with_silence(bands: Tensor) -> Tensor:
    """One more semitone, for the partials that lie outside the filter bank."""
    return functional.pad(bands, (0, 0, 0, 1))


def semitones_of(partials: tuple[int, ...], device: torch.device) -> Tensor:
    """For each key and partial."""
    semitones = FIRST_KEY + torch.tensor(HEARD_KEYS)[:, None] + torch.tensor(partials)
    return semitones.where((semitones >= 0) & (semitones < SEMITONES), SEMITONES).to(device)


def _by_key(bands: Tensor, partials: tuple[int, ...]) -> Tensor:
    stacked = bands.index_select(2, semitones_of(partials, bands.device).flatten())
    return stacked.reshape(*bands.shape[:2], len(HEARD_KEYS), -1)


def sung_bin_keys() -> Tensor:
    """The key at the middle of each class of sung pitch but the first, which is silence."""
    return SUNG_KEYS.start + (torch.arange(SUNG_BINS * len(SUNG_KEYS)) - SUNG_BINS // 2) / SUNG_BINS


class Keys(nn.Module):
    """From (clips, frames, 1200) to channels for each step and semitone, and for each step and key."""

    def __init__(self) -> None:
        super().__init__()
        self.front = nn.Linear(STRIDE * 3 * CHANNELS, FRONT)
        self.harmonics = nn.Linear(FRONT * len(PARTIALS), WIDTH)
        self.key_bias = nn.Parameter(torch.zeros(len(HEARD_KEYS), WIDTH))
        self.steps = KeySteps(WIDTH, len(HEARD_KEYS), KEY_DILATIONS)
        for layer in (self.front, self.harmonics):
            nn.init.kaiming_normal_(layer.weight)

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        spectrum = features.view(features.shape[0], -1, SEMITONES, CHANNELS).permute(0, 3, 1, 2)
        kernel = self.front.weight.view(FRONT, STRIDE, 3, CHANNELS).permute(0, 3, 1, 2)
        planes = functional.conv2d(spectrum, kernel, self.front.bias, (STRIDE, 1), (0, 1)).relu()
        bands = planes.permute(0, 2, 3, 1)
        return bands, self.steps(self.harmonics(_by_key(_with_silence(bands), PARTIALS)) + self.key_bias)


class PlayersNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.keys = Keys()
        pooled = FRONT * REGISTERS + 3 * WIDTH
        self.gather = nn.Sequential(nn.LayerNorm(pooled), nn.Linear(pooled, WHOLE))
        self.whole = _in_time(WHOLE, WHOLE_DILATIONS)
        self.fold = nn.Linear(2 * WIDTH, HARMONY)
        self.harmony = nn.Sequential(*(HarmonyStep(HARMONY, far) for far in HARMONY_DILATIONS), nn.LayerNorm(HARMONY))
        self.tell_bars, self.bars = nn.Linear(HARMONY, WHOLE), _in_time(WHOLE, BAR_DILATIONS)
        self.tell_voice = nn.Linear(WHOLE, WIDTH)
        self.voice = KeySteps(WIDTH, len(SUNG_KEYS), VOICE_DILATIONS)
        self.syllables_in, self.syllables = nn.Linear(WIDTH + WHOLE, WHOLE), _in_time(WHOLE, SYLLABLE_DILATIONS)
        self.timbre_in, self.tell_timbre = nn.Linear(WIDTH, TIMBRE), nn.Linear(WHOLE, TIMBRE)
        self.timbre_partials = nn.Linear(FRONT * len(TIMBRE_PARTIALS), TIMBRE)
        self.timbre_mix = nn.Linear(TIMBRE, TIMBRE)
        self.timbre = nn.Sequential(nn.ReLU(), nn.Linear(TIMBRE, TIMBRE // 2), nn.ReLU())
        self.heads = nn.ModuleDict(
            {
                "sounding": _head(WIDTH, [-3.0]),
                "voice": _head(WIDTH, [0.0] * SUNG_BINS),
                "syllables": _head(WHOLE, [-3.0, 5.0] * STRIDE),  # onset and silence
                "timbre": _head(TIMBRE // 2, [0.0] * TIMBRES),
                "chord": _head(HARMONY, [0.0] * CHORD_KINDS),
                "pulse": _head(WHOLE, [-2.5, -4.0, -4.0] * STRIDE),  # beat, downbeat and speech
                "overall": _head(WHOLE, [0.0] * (1 + LINEUPS)),  # no chord comes first
            }
        )

    def _chords(self, active: Tensor) -> Tensor:
        """The chords' logits and a summary of the harmony, from the lower and the upper octaves folded apart."""
        folded = active.reshape(*active.shape[:2], 2, OCTAVES // 2, 12, WIDTH).sum(3).transpose(2, 3)
        slow = folded.reshape(active.shape[0], -1, SLOW_STRIDE, 12, 2 * WIDTH).mean(2)
        harmony = self.harmony(self.fold(slow))
        return _repeated(torch.cat([self.heads["chord"](harmony).flatten(2), harmony.amax(2)], 2), SLOW_STRIDE)

    def logits(self, features: Tensor) -> dict[str, Tensor]:
        """Of a multiple of four frames. `events` and `sung_pitch` go by frames, and the last three by slow steps."""
        bands, keys = self.keys(features)
        active, sizes = keys.relu(), keys.shape[:2]
        registers = bands.reshape(*sizes, REGISTERS, -1, FRONT).mean(3)
        loudest = functional.max_pool2d(active.permute(0, 3, 1, 2), (1, len(HEARD_KEYS) // 2)).permute(0, 2, 3, 1)
        pooled = torch.cat([registers.flatten(2), loudest.flatten(2), active.mean(2)], 2)
        whole = self.whole(self.gather(pooled)[:, :, None])
        chords, harmony = self._chords(active).split([12 * CHORD_KINDS, HARMONY], 2)
        bars = self.bars(whole + self.tell_bars(harmony)[:, :, None])
        overall = self.heads["overall"](bars[:, :, 0])

        sung = keys.narrow(2, SUNG_KEYS.start - HEARD_KEYS.start, len(SUNG_KEYS))
        voice = self.voice(sung + self.tell_voice(whole)).relu()
        pitch = self.heads["voice"](voice)
        attended = pitch.amax(3).softmax(2)[:, :, None] @ voice
        syllables = self.heads["syllables"](self.syllables(self.syllables_in(torch.cat([attended, whole], 3))))
        onset, silence = syllables.reshape(sizes[0], -1, 2).split(1, 2)
        smooth = functional.avg_pool2d(bands.permute(0, 3, 1, 2), (2 * SLOW_STRIDE, 1), (SLOW_STRIDE, 1), (1, 0))
        return {
            "events": torch.cat([onset, self.heads["pulse"](bars).reshape(sizes[0], -1, 3)], 2),
            "sung_pitch": torch.cat([silence, _repeated(pitch.flatten(2), STRIDE)], 2),
            "lineup": overall[..., 1:],
            "chord": torch.cat([chords, overall[..., :1]], 2),
            "sounding": self.heads["sounding"](active)[..., 0],
            "keys": keys[:, ::SLOW_STRIDE],
            "bands": _with_silence(smooth.permute(0, 2, 3, 1)),
            "context": bars[:, ::SLOW_STRIDE],
        }

    def timbres(self, keys: Tensor, partials: Tensor, context: Tensor) -> Tensor:
        """Apart from the other logits, since training asks only about the keys that sound."""
        return self.timbres_from(self.timbre_in(keys) + self.timbre_partials(partials) + self.tell_timbre(context))

    def timbres_from(self, heard: Tensor) -> Tensor:
        logits: Tensor = self.heads["timbre"](self.timbre(heard + self.timbre_mix(heard.relu())))
        return logits

    def forward(self, features: Tensor) -> Tensor:
        """From (clips, frames, 1200) to the rows of core/players/player_heads.h."""
        frames, multiple = features.shape[1], STRIDE * SLOW_STRIDE
        heads = self.logits(functional.pad(features, (0, 0, 0, multiple - 1 - (frames + multiple - 1) % multiple)))
        timbres = self.timbres(heads["keys"], _by_key(heads["bands"], TIMBRE_PARTIALS), heads["context"]).softmax(3)
        timbres = _repeated(timbres, SLOW_STRIDE) * heads["sounding"].sigmoid()[..., None]
        beyond = HEARD_KEYS.start * TIMBRES, (KEYS - HEARD_KEYS.stop) * TIMBRES
        shares = (1 - (sung_bin_keys()[:, None] - torch.arange(KEYS)).abs()).relu().to(features.device)
        columns = [
            heads["events"].sigmoid(),
            _repeated(torch.cat([heads["lineup"].softmax(2), heads["chord"].softmax(2)], 2), STRIDE),
            heads["sung_pitch"].softmax(2)[..., 1:] @ shares,
            _repeated(functional.pad(timbres.flatten(2), beyond), STRIDE),
        ]
        return torch.cat(columns, 2)[:, :frames]
