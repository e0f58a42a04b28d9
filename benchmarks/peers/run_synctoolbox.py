"""run_synctoolbox.py RECORDING SCORE.mid OUT.json: aligns them with the settings that synctoolbox recommends."""

import contextlib
import json
import sys
from pathlib import Path

import librosa
import numpy as np
import pandas
import pretty_midi
from synctoolbox.dtw.mrmsdtw import sync_via_mrmsdtw
from synctoolbox.dtw.utils import make_path_strictly_monotonic
from synctoolbox.feature.chroma import pitch_to_chroma, quantize_chroma
from synctoolbox.feature.csv_tools import df_to_pitch_features, df_to_pitch_onset_features
from synctoolbox.feature.dlnco import pitch_onset_features_to_DLNCO
from synctoolbox.feature.pitch import audio_to_pitch_features
from synctoolbox.feature.pitch_onset import audio_to_pitch_onset_features
from synctoolbox.feature.utils import estimate_tuning

SAMPLE_RATE, FEATURE_RATE = 22050, 50


def main(recording: str, score: str, out: str) -> None:
    audio = librosa.load(recording, sr=SAMPLE_RATE)[0]
    played = [note for part in pretty_midi.PrettyMIDI(score).instruments for note in part.notes]
    rows = sorted((note.start, note.end - note.start, note.pitch, 1.0, "piano") for note in played)
    notes = pandas.DataFrame(rows, columns=["start", "duration", "pitch", "velocity", "instrument"])
    with contextlib.redirect_stdout(sys.stderr):
        tuning = estimate_tuning(audio, SAMPLE_RATE)
        pitches = audio_to_pitch_features(audio, tuning_offset=tuning), df_to_pitch_features(notes, FEATURE_RATE)
        peaks = audio_to_pitch_onset_features(audio, tuning_offset=tuning), df_to_pitch_onset_features(notes)
        chroma = [quantize_chroma(pitch_to_chroma(features)) for features in pitches]
        onsets = [pitch_onset_features_to_DLNCO(own, other.shape[1]) for own, other in zip(peaks, chroma, strict=True)]
        path = sync_via_mrmsdtw(
            f_chroma1=chroma[0],
            f_onset1=onsets[0],
            f_chroma2=chroma[1],
            f_onset2=onsets[1],
            input_feature_rate=FEATURE_RATE,
            step_weights=np.array([1.5, 1.5, 2.0]),
            threshold_rec=10**6,
        )
    heard, written = make_path_strictly_monotonic(path) / FEATURE_RATE
    found = zip(np.interp(notes["start"], written, heard), notes["pitch"], strict=True)
    Path(out).write_text(
        json.dumps({"notes": [{"onset": onset, "pitch": int(pitch)} for onset, pitch in found], "repeated": []})
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
