"""Makes two files like the examples: our simulated pianist plays a minuet, and our sampler renders it.

    PYTHONPATH=training:build/lib/earscore build/venv/bin/python examples/render_examples.py PACK

It needs a pack and what script/train needs (docs/training.md), with mido and ffmpeg.
"""

import subprocess
import sys
from pathlib import Path

import _examples as core
import mido
import numpy as np
from earscore_training.hearing.studio import load_instrument
from earscore_training.pack import MARKS, NO_PEDAL, PRINCIPAL, load_clips
from earscore_training.packing.spelling import pitch_named
from earscore_training.rhythm.pianist import load_pianist_model
from minuet_notes import written_notes

BEAT = 0.52  # seconds
BEATS = 48


def minuet() -> core.LabelledPiece:
    rows = []
    for hand, position, name, value in written_notes():
        played = (position * BEAT, (position + value) * BEAT, pitch_named(name), 64)
        rows.append((*played, position, value, PRINCIPAL, hand, np.nan, 1, *[0] * len(MARKS)))
    beats = [(beat * BEAT, beat % 3 == 0, 3, 4) for beat in range(BEATS + 1)]
    return core.LabelledPiece(np.array(rows), NO_PEDAL, np.array(beats), True, True)


def write_midi(performance: core.Performance, path: Path) -> None:
    """As a keyboard would record it: one track, a tick a millisecond, no metre and no key."""
    events = [(round(note.onset * 1000), note.pitch, note.velocity) for note in performance.notes]
    events += [(round(note.offset * 1000), note.pitch, 0) for note in performance.notes]
    track, now = mido.MidiTrack(), 0
    for time, pitch, velocity in sorted(events):
        track.append(mido.Message("note_on", note=pitch, velocity=velocity, time=time - now))
        now = time
    mido.MidiFile(type=0, ticks_per_beat=500, tracks=[track]).save(path)


def main(pack: Path) -> None:
    folder, performance = Path(__file__).parent, core.play(minuet(), load_pianist_model(pack), 1)
    write_midi(performance, folder / "minuet-rendered-midi.mid")
    piano = load_instrument(core.Kind.piano, pack / "pianos/splendid.ogg")
    room = load_clips(pack / "rooms/living-room.ogg")[0].audio
    audio = core.render(performance, piano, room, performance.notes[-1].offset + 1.5)
    encode = ["ffmpeg", "-y", "-v", "error", "-f", "f32le", "-ar", str(core.hearing_rate), "-i", "-", "-b:a", "48k"]
    samples = (0.7 * audio / np.abs(audio).max()).tobytes()
    subprocess.run([*encode, "-bitexact", folder / "minuet-rendered-audio.opus"], input=samples, check=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
