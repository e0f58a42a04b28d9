import json

import numpy as np
import pytest
from pyMV2H.metrics.mv2h import mv2h
from pyMV2H.utils.music import Music
from pyMV2H.utils.pojos import HIERARCHY, KEY, NOTE, TATUM

QUARTER = 500  # milliseconds
BEATS = 24


def two_voices(random):
    """Rows of onset and value in quarters, pitch and voice."""
    notes = []
    for voice, lowest in ((1, 70), (2, 40)):
        onset = 0
        while onset < BEATS - 2:
            value = random.choice([0.5, 1, 2])
            notes += [
                (onset, value, int(pitch), voice) for pitch in lowest + random.choice(12, random.integers(1, 3), False)
            ]
            onset += value
    return notes


def spoiled(notes, random):
    return [
        (
            onset,
            value * random.choice([1, 1, 1, 0.5]),
            pitch + 12 * int(random.random() < 0.1),
            voice if random.random() < 0.85 else 3,
        )
        for onset, value, pitch, voice in notes
    ]


def save(notes, bar, stem):
    rows = [
        f"{onset * QUARTER / 1000}\t{(onset + value) * QUARTER / 1000}\t{pitch}\t{onset}\t{value}\t{voice}\t0"
        for onset, value, pitch, voice in notes
    ]
    stem.with_suffix(".notes.tsv").write_text(
        "\n".join(["onset\toffset\tpitch\tscore_onset\tscore_duration\tvoice\tkey_fifths", *rows])
    )
    stem.with_suffix(".beats.tsv").write_text(
        "".join(f"{beat * QUARTER / 1000}\t{int(beat % bar == 0)}\n" for beat in range(BEATS + 1))
    )
    return Music(
        [TATUM(half * QUARTER // 2) for half in range(2 * BEATS + 1)],
        [KEY(0, True, 0)],
        [
            NOTE(pitch, int(onset * QUARTER), int(onset * QUARTER), int((onset + value) * QUARTER), voice)
            for onset, value, pitch, voice in notes
        ],
        [HIERARCHY(bar, 2, 1, 0, 0)],
    )


@pytest.mark.parametrize("seed", range(4))
def test_mv2h_equals_pymv2hs(earscore, tmp_path, seed):
    random = np.random.default_rng(seed)
    truth = two_voices(random)
    theirs = mv2h(save(truth, 4, tmp_path / "truth"), save(spoiled(truth, random), 3, tmp_path / "estimate"))
    ours = json.loads(earscore("evaluate", "estimate.notes.tsv", "truth.notes.tsv", "--json").stdout)["mean"]
    names = ["mv2h_pitch", "mv2h_voice", "mv2h_metre", "mv2h_value", "mv2h_harmony", "mv2h"]
    wanted = [theirs.multi_pitch, theirs.voice, theirs.meter, theirs.note_value, theirs.harmony, theirs.mv2h]
    assert [ours[name] for name in names] == pytest.approx(wanted)
    assert 0.5 < ours["mv2h_voice"] < 1
