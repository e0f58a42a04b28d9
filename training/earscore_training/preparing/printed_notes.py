"""What a MusicXML score says of each note that has an id."""

import xml.etree.ElementTree as ET
from pathlib import Path
from typing import NamedTuple


class PrintedNote(NamedTuple):
    staff: int  # 1, or 2 for every staff below the top one
    voice: str
    key_fifths: str
    time_signature: str
    bar_position: float  # quarters


def read_printed_notes(path: Path) -> dict[str, PrintedNote]:
    notes = {}
    for index, part in enumerate(ET.parse(path).getroot().findall("part")):
        divisions, key, signature = 1.0, "0", ""
        for measure in part.findall("measure"):
            now = onset = 0.0
            for element in measure:
                length = float(element.findtext("duration") or 0) / divisions
                if element.tag == "attributes":
                    divisions = float(element.findtext("divisions") or divisions)
                    key = element.findtext("key/fifths") or key
                    if beats := element.findtext("time/beats"):
                        signature = f"{beats}/{element.findtext('time/beat-type')}"
                elif element.tag in ("backup", "forward"):
                    now = now + length if element.tag == "forward" else max(0, now - length)
                elif element.tag == "note":
                    if element.find("chord") is None:
                        onset, now = now, now + length
                    staff = min(2, index + int(element.findtext("staff") or 1))
                    voice = element.findtext("voice") or ""
                    notes[element.get("id", "")] = PrintedNote(staff, voice, key, signature, onset)
    return notes
