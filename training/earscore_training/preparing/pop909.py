"""POP909's songs with their beats and sung lines, and POP909-CL's keys and chords."""

from pathlib import Path

import mido
import numpy as np

from .midi import notes_of, seconds_at
from .pop909_cl import ReviewedSong
from .sources import Sources
from .writing import Member, table, write_archive, write_index

COLUMNS = ("song", "split", "beats_per_group", "divisions_per_beat", "irregular_bars", "beat_lag_ms")


def _melody(file: mido.MidiFile) -> bytes:
    """Rows of onset, offset and pitch. Notes in unison are one, and a note ends when its key is struck again."""
    notes = [note for track in file.tracks if track.name == "MELODY" for note in notes_of(track)]
    ends = {(start, pitch): end for start, pitch, end in notes}
    next_strikes: dict[int, int] = {}
    for start, pitch in reversed(ends):
        ends[start, pitch] = min(ends[start, pitch], next_strikes.get(pitch, ends[start, pitch]))
        next_strikes[pitch] = start
    times = seconds_at(file, [(start, end) for (start, _), end in ends.items()])
    return table(
        (f"{onset:.4f}", f"{offset:.4f}", pitch) for (onset, offset), (_, pitch) in zip(times, ends, strict=True)
    )


def prepare(sources: Sources, out: Path) -> None:
    rows, reviews = sources.rows("pop909"), {row["song"]: row for row in sources.rows("pop909-cl")}
    songs: list[Member] = []
    lead_sheets: list[Member] = []
    for row in rows:
        song, midi = row["song"], sources.file(row)
        performance, beats = mido.MidiFile(midi), midi.with_name("beat_midi.txt")
        songs += [(f"POP909/{song}/{path.name}", path.read_bytes()) for path in (midi, beats)]
        lead_sheets.append((f"POP909/{song}/{song}.melody.tsv", _melody(performance)))
        if review := reviews.get(song):
            reviewed = ReviewedSong(sources.file(review), performance, np.loadtxt(beats, usecols=0))
            if review["with_keys"] == "1":
                songs.append((f"POP909/{song}/key_cl.txt", reviewed.keys()))
            if review["with_chords"] == "1":
                lead_sheets.append((f"POP909/{song}/{song}.chords.lab", reviewed.chords()))
    write_archive(out / "pop909.tar.xz", songs)
    write_archive(out / "pop909_chords_melody.tar.xz", lead_sheets)
    write_index(out / "splits.tsv", rows, COLUMNS)
