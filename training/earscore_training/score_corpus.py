"""Reads the score collections (kern and MusicXML through Verovio, DCML's tables) into one form, and caches it."""

import multiprocessing
import pickle
import re
import xml.etree.ElementTree as ET
from bisect import bisect_right
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from .tables import read_table

MEI = "{http://www.music-encoding.org/ns/mei}"
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
ALTERATIONS = {"s": 1, "f": -1, "ss": 2, "x": 2, "ff": -2}
SEMITONES = {"c": 0, "d": 2, "e": 4, "f": 5, "g": 7, "a": 9, "b": 11}
UNMARKED_TEMPO = 120  # what Verovio reports for a score without a tempo
# Sonatas with a movement in ASAP's validation or test split are left out whole.
HELD_OUT_SONATAS = {3, 5, 7, 8, 9, 10, 12, 13, 16, 18, 21, 22, 32}
FURTHER_DCML_CORPORA = ("jc_bach_sonatas", "wf_bach_sonatas", "rachmaninoff_piano", "scarlatti_sonatas")


@dataclass
class ScoreNote:
    onset: float  # quarters
    value: float  # quarters, ties joined; 0 for a grace note
    pitch: int
    spelling: int  # place on the line of fifths, C = 0
    staff: int  # counted from 1 at the top of the system
    layer: int
    marks: set[str] = field(default_factory=set)


@dataclass
class ScoreBar:
    start: float  # quarters
    length: float
    numerator: int
    denominator: int
    fifths: int
    tempo: float  # quarters a minute; 0 if the score gives none


@dataclass
class CorpusScore:
    name: str
    notes: list[ScoreNote]
    bars: list[ScoreBar]


def _mei_pitch(note: ET.Element) -> tuple[int, int]:
    attributes = {**note.attrib, **next((accid.attrib for accid in note.iter(MEI + "accid")), {})}
    alter = ALTERATIONS.get(attributes.get("accid.ges", attributes.get("accid", "")), 0)
    step, octave = note.attrib["pname"], int(note.get("oct.ges") or note.attrib["oct"])
    return 12 * (octave + 1) + SEMITONES[step] + alter, "fcgdaeb".index(step) - 1 + 7 * alter


def _mei_marks(music: ET.Element) -> dict[str, set[str]]:
    """Ornaments and articulations, by the id of the note or chord that carries them."""
    marks: dict[str, set[str]] = {}
    for tag in ("trill", "mordent", "fermata", "arpeg"):
        for element in music.iter(MEI + tag):
            for target in f"{element.get('startid', '')} {element.get('plist', '')}".split():
                marks.setdefault(target[1:], set()).add(tag)
    for tag in ("note", "chord"):
        for element in music.iter(MEI + tag):
            own = marks.setdefault(element.attrib[XML_ID], set())
            if any("stacc" in artic.get("artic", "") for artic in element.findall(MEI + "artic")):
                own.add("staccato")
            if element.get("grace"):
                own.add("grace")
    for chord in music.iter(MEI + "chord"):
        for note in chord.iter(MEI + "note"):
            marks[note.attrib[XML_ID]] |= marks[chord.attrib[XML_ID]]
    return marks


def _join_ties(music: ET.Element, notes: dict[str, ScoreNote]) -> list[ScoreNote]:
    ties = [(tie.get("startid", "")[1:], tie.get("endid", "")[1:]) for tie in music.iter(MEI + "tie")]
    known = [(start, end) for start, end in ties if start in notes and end in notes]
    for start, end in sorted(known, key=lambda tie: -notes[tie[0]].onset):
        if start != end and start in notes and end in notes:
            notes[start].value += notes.pop(end).value
    return list(notes.values())


def read_with_verovio(path: Path) -> tuple[list[ScoreNote], list[ScoreBar]]:
    import verovio

    verovio.enableLog(verovio.LOG_OFF)
    toolkit = verovio.toolkit()
    toolkit.setOptions({"breaks": "none", "expandNever": True})
    if not toolkit.loadFile(str(path)):
        raise ValueError("Verovio cannot read it")
    starts, ends, tempi, tempo = dict[str, float](), dict[str, float](), {}, UNMARKED_TEMPO
    for event in toolkit.renderToTimemap({"includeMeasures": True}):
        tempo = event.get("tempo", tempo)
        starts |= dict.fromkeys([*event.get("on", []), event.get("measureOn", "")], event["qstamp"])
        ends |= dict.fromkeys(event.get("off", []), event["qstamp"])
        tempi[event.get("measureOn", "")] = 0 if tempo == UNMARKED_TEMPO else tempo
    music = next(ET.fromstring(toolkit.getMEI({"scoreBased": True})).iter(MEI + "music"))
    marks, notes, bars = _mei_marks(music), {}, list[ScoreBar]()
    numerator, denominator, fifths, staff = 4, 4, 0, 1
    for element in music.iter():
        tag, name = element.tag.removeprefix(MEI), element.get(XML_ID, "")
        if tag == "meterSig" and element.get("count", "").isdigit() and element.get("unit"):
            numerator, denominator = int(element.attrib["count"]), int(element.attrib["unit"])
        elif tag == "meterSig" and element.get("sym"):
            numerator = denominator = 2 if element.get("sym") == "cut" else 4
        elif tag == "keySig" and (match := re.fullmatch(r"(\d)([sf]?)", element.get("sig", ""))):
            fifths = int(match[1]) * (-1 if match[2] == "f" else 1)
        elif tag == "measure" and name in starts:
            bars.append(
                ScoreBar(starts[name], 4 * numerator / denominator, numerator, denominator, fifths, tempi[name])
            )
        elif tag == "staff":
            staff = int(element.attrib["n"])
        elif tag == "layer":
            principal = bars[-1].start + bars[-1].length
            for note in reversed(list(element.iter(MEI + "note"))):
                note_id = note.attrib[XML_ID]
                if note_id not in starts or note_id not in ends or "pname" not in note.attrib:
                    continue
                grace = "grace" in marks[note_id]
                principal = principal if grace else starts[note_id]
                value = 0 if grace else ends[note_id] - principal
                layer = int(element.get("n", 1))
                notes[note_id] = ScoreNote(principal, value, *_mei_pitch(note), staff, layer, marks[note_id])
    for bar, following in zip(bars, bars[1:], strict=False):
        bar.length = following.start - bar.start
    return _join_ties(music, dict(reversed(notes.items()))), bars


def read_dcml(path: Path) -> tuple[list[ScoreNote], list[ScoreBar]]:
    bars, bar_starts, now = [], {}, 0.0
    for row in read_table(Path(str(path).replace(".notes.", ".measures.").replace("/notes/", "/measures/"))):
        numerator, denominator = map(int, row["timesig"].split("/"))
        bars.append(ScoreBar(now, float(4 * Fraction(row["act_dur"])), numerator, denominator, int(row["keysig"]), 0))
        bar_starts[row["mc"]], now = now, now + bars[-1].length
    notes, tied = [], dict[int, ScoreNote]()
    for row in read_table(path):
        onset, pitch = bar_starts[row["mc"]] + float(4 * Fraction(row["mc_onset"])), int(row["midi"])
        value = float(4 * Fraction(row["duration"]))
        if row["tied"] in ("0", "-1") and pitch in tied:
            tied[pitch].value += value
            continue
        notes.append(ScoreNote(onset, value, pitch, int(row["tpc"]), int(row["staff"]), int(row["voice"])))
        tied[pitch] = notes[-1]
    return notes, bars


def _convert(path: Path, name: str, target: Path) -> None:
    notes, bars = read_dcml(path) if path.suffix == ".tsv" else read_with_verovio(path)
    bars = [bar for bar in bars if bar.length > 0]
    starts = [bar.start for bar in bars]
    notes = sorted((note for note in notes if bisect_right(starts, note.onset + 1e-6)), key=lambda note: note.onset)
    partial = target.with_suffix(".partial")
    partial.write_bytes(pickle.dumps(CorpusScore(name, notes, bars)))
    partial.rename(target)


def _sources(data: Path) -> list[Path]:
    patterns = [
        "scores/*/*.krn",
        "scores/lieder/*/*.musicxml",
        "scores/dcml/*/*.notes.tsv",
        "src/haydn-piano-sonatas/kern/*.krn",
    ]
    patterns += [f"src/{corpus}/notes/*.notes.tsv" for corpus in FURTHER_DCML_CORPORA]
    sonatas = (data / "src/beethoven-piano-sonatas/kern").glob("sonata*.krn")
    paths = [path for pattern in patterns for path in data.glob(pattern)]
    return sorted(paths) + sorted(path for path in sonatas if int(path.name[6:8]) not in HELD_OUT_SONATAS)


def load_scores(data: Path, collections: tuple[str, ...] = ("",)) -> list[CorpusScore]:
    """The scores whose names start with one of `collections`. One that the converter fails on is skipped."""
    import verovio  # noqa: F401  (loaded once here, not once in each child)

    cache = data / "cache/scores"
    cache.mkdir(parents=True, exist_ok=True)
    scores = []
    for path in _sources(data):
        name = "/".join(path.relative_to(data).parts[1:])
        target = cache / (name.replace("/", "_") + ".pickle")
        if not name.startswith(collections):
            continue
        if not target.exists():
            # In a child, because Verovio crashes on a few old prints.
            child = multiprocessing.get_context("fork").Process(target=_convert, args=(path, name, target))
            child.start()
            child.join(timeout=20)
            child.kill()
            target.touch()
        if target.stat().st_size:
            scores.append(pickle.loads(target.read_bytes()))
    return scores
