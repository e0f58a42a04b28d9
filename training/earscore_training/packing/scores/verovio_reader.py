"""Reads kern, MusicXML and ABC through Verovio."""

import re
import xml.etree.ElementTree as ET
from dataclasses import replace
from pathlib import Path

import verovio

from ..spelling import pitch_of, spelling_of
from .score import ScoreBar, ScoreNote

MEI = "{http://www.music-encoding.org/ns/mei}"
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
ALTERATIONS = {"s": 1, "f": -1, "ss": 2, "x": 2, "ff": -2}
UNMARKED_TEMPO = 120  # what Verovio reports for a score without a tempo


def _mei_pitch(note: ET.Element) -> tuple[int, int]:
    attributes = {**note.attrib, **next((accid.attrib for accid in note.iter(MEI + "accid")), {})}
    alter = ALTERATIONS.get(attributes.get("accid.ges", attributes.get("accid", "")), 0)
    spelling, octave = spelling_of(note.attrib["pname"], alter), int(note.get("oct.ges") or note.attrib["oct"])
    return pitch_of(spelling, octave), spelling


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


def _read(source: Path | str) -> tuple[list[ScoreNote], list[ScoreBar]]:
    verovio.enableLog(verovio.LOG_OFF)
    toolkit = verovio.toolkit()
    toolkit.setOptions({"breaks": "none", "expandNever": True})
    if not (toolkit.loadFile(str(source)) if isinstance(source, Path) else toolkit.loadData(source)):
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


def read_with_verovio(path: Path) -> tuple[list[ScoreNote], list[ScoreBar]]:
    return _read_hymn(path.read_text("latin-1")) if path.suffix == ".abc" else _read(path)


def _read_hymn(abc: str) -> tuple[list[ScoreNote], list[ScoreBar]]:
    """Verovio reads one voice of ABC at a time. The Open Hymnal names its voices by staff: S1V1, S1V2, S2V1."""
    fields = [line.split("%")[0].strip() for line in abc.splitlines() if re.match("[MLK]:", line)]
    if len(fields) != 3:
        raise ValueError("the metre or key changes")
    voices: dict[tuple[str, str], str] = {}
    for staff, voice, music in re.findall(r"^\[V: *S(\d)V?(\d?)\](.*)", abc, re.MULTILINE):
        voices[staff, voice] = voices.get((staff, voice), "") + re.sub(r"\[Q:.*?\]|![^!]*!|%.*", "", music) + "\n"
    read = {voice: _read("\n".join(["X:1", "T:hymn", *fields, music])) for voice, music in voices.items()}
    notes = [replace(note, staff=int(staff)) for (staff, _), (own, _) in read.items() for note in own]
    mark = re.search(r"\[Q: *1/(\d) *= *(\d+)", abc)
    tempo = 4 * int(mark[2]) / int(mark[1]) if mark else 100
    return notes, [replace(bar, tempo=tempo) for bar in next(iter(read.values()))[1]]
