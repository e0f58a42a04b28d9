"""ASAP's performances by split, each with a table of where its notes stand in the score."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, groupby
from pathlib import Path

import mido

from .match_file import Pair, read_pairs
from .midi import events, is_strike, seconds_at
from .printed_notes import PrintedNote, read_printed_notes
from .sources import Row, Sources
from .writing import Member, table, write_archive, write_index

COLUMNS = (
    *("pitch", "xml_id", "score_onset", "score_duration", "staff", "voice", "name"),
    *("key_fifths", "time_signature", "bar_position"),
)
MUSICXML = "xml_score.musicxml"
SAME_STRIKE = 0.01  # seconds
GRID, NEAR_GRID = 48, 0.003  # places in a quarter; quarters


def _number(quarters: float) -> str:
    """The sources round their tuplets, so a value near the grid is put on it."""
    if abs((on_grid := round(quarters * GRID) / GRID) - quarters) < NEAR_GRID:
        quarters = on_grid
    return f"{quarters:.5f}".rstrip("0").rstrip(".")


def _labels(pair: Pair, printed: dict[str, PrintedNote]) -> tuple[object, ...]:
    timing = (pair.xml_id, _number(pair.onset), _number(pair.duration))
    if note := printed.get(pair.xml_id.rsplit("-", 1)[0]):
        place = (note.key_fifths, note.time_signature or pair.time_signature, _number(note.bar_position))
        return *timing, note.staff, note.voice, pair.name, *place
    return *timing, pair.staff and min(2, int(pair.staff)), pair.voice, pair.name, "", pair.time_signature, ""


def note_table(performance: Path, printed: dict[str, PrintedNote]) -> bytes:
    """A row for each key that is struck, in order of time and then of pitch. One that the score lacks has no labels."""
    file = mido.MidiFile(performance)
    strikes = sorted((tick, sent.note) for track in file.tracks for tick, sent in events(track) if is_strike(sent))
    on_key: defaultdict[int, dict[int, float]] = defaultdict(dict)
    for index, time in enumerate(seconds_at(file, [tick for tick, _ in strikes]).tolist()):
        on_key[strikes[index][1]][index] = time
    labels = {}
    for pair in read_pairs(performance.with_suffix(".match")):
        free = on_key[pair.pitch]
        if near := [(gap, index) for index, time in free.items() if (gap := abs(time - pair.seconds)) < SAME_STRIKE]:
            del free[index := min(near)[1]]
            labels[index] = _labels(pair, printed)
    blank = [""] * (len(COLUMNS) - 1)
    return table([COLUMNS, *((pitch, *labels.get(index, blank)) for index, (_, pitch) in enumerate(strikes))])


def _copies(row: Row, midi: Path, *names: str) -> Iterator[Member]:
    """Those of the files beside a performance that are there."""
    for name in names:
        if midi.with_name(name).exists():
            yield Path(row["path"]).with_name(name).as_posix(), midi.with_name(name).read_bytes()


def _performances(sources: Sources, rows: list[Row]) -> Iterator[Member]:
    for folder, group in groupby(rows, lambda row: sources.file(row).parent):
        played = list(group)
        printed = read_printed_notes(folder / MUSICXML) if played[0]["with_score"] == "1" else {}
        for row in played:
            midi = sources.file(row)
            yield from _copies(row, midi, midi.name, f"{midi.stem}_annotations.txt")
            if float(row["labelled"]):
                yield row["path"].removesuffix(".mid") + "_notes.tsv", note_table(midi, printed)


def _scores(sources: Sources, rows: list[Row]) -> Iterator[Member]:
    for row in {sources.file(row).parent: row for row in rows}.values():
        printed = [MUSICXML] if row["with_score"] == "1" else []
        yield from _copies(row, sources.file(row), "midi_score.mid", "midi_score_annotations.txt", *printed)


def prepare(sources: Sources, out: Path) -> None:
    rows = [row | {"performance": row["path"]} for row in sources.rows("asap")]
    for split in ("test", "validation"):
        own = [row for row in rows if row["split"] == split]
        write_archive(out / f"asap_{split}.tar.xz", chain(_performances(sources, own), _scores(sources, own)))
    train = [row for row in rows if row["split"] == "train"]
    write_archive(out / "asap_train.tar.xz", _performances(sources, train))
    write_archive(out / "asap_train_scores.tar.xz", _scores(sources, train))
    write_index(out / "splits.tsv", rows, ("performance", "piece", "split", "robust", "labelled"))
