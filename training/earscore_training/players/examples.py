"""The venue's clips as the heads get them: heard once by the trunk, and then used many times."""

import io
import warnings
from collections import deque

import _examples as core
import numpy as np
import openvino
import torch

from ..feed import Floats
from ..hearing.network import CHANNELS, KEYS, SEMITONES, WIDTH
from .network import FOLDED, POOLED, Trunk

CLIP_FRAMES, FRAMES = 448, 256  # of a clip, and of each example that is cut from it
TARGETS = 7 + KEYS  # see training/simulation/venue.h
WIDTHS = (KEYS * WIDTH, POOLED, 12 * FOLDED)  # of the trunk's outputs, which an example's rows hold in turn
KEPT_CLIPS, FIRST_CLIPS = 900, 24
NEW_SHARE = 0.14  # of the examples, that come from a clip made for them


class Examples:
    """For one thread. OpenVINO runs the trunk three times as fast as PyTorch does."""

    def __init__(self, venue: core.Venue, trunk: Trunk) -> None:
        file, self.features = io.BytesIO(), np.zeros((1, CLIP_FRAMES, SEMITONES * CHANNELS), np.float32)
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(trunk.eval(), (torch.from_numpy(self.features),), file, opset_version=17, dynamo=False)
        runtime = openvino.Core()
        self.trunk = runtime.compile_model(runtime.read_model(file.getvalue()), "CPU", {"INFERENCE_NUM_THREADS": 1})
        self.venue, self.kept = venue, deque[tuple[torch.Tensor, Floats]](maxlen=KEPT_CLIPS)

    def clip(self, seed: int) -> tuple[torch.Tensor, Floats]:
        targets = np.zeros((CLIP_FRAMES, TARGETS), np.float32)
        self.venue.example(seed, self.features[0], targets)
        outputs = self.trunk(self.features, share_outputs=True).values()
        return torch.cat([torch.from_numpy(output).view(CLIP_FRAMES, -1).half() for output in outputs], 1), targets

    def write(self, seed: int, features: Floats, targets: Floats) -> None:
        random = np.random.default_rng(seed)
        if is_new := len(self.kept) < FIRST_CLIPS or random.random() < NEW_SHARE:
            self.kept.append(self.clip(seed))
        heard, labels = self.kept[-1 if is_new else int(len(self.kept) * random.power(2))]  # the later, the likelier
        first = random.integers(CLIP_FRAMES - FRAMES + 1)
        torch.from_numpy(features).copy_(heard[first : first + FRAMES])
        targets[:] = labels[first : first + FRAMES]
