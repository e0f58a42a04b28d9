"""The score collections, in three archives."""

import re
import xml.etree.ElementTree as ET
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

from .sources import Row, Sources
from .writing import Member, write_archive, write_index

ARCHIVES = {
    "lieder.tar.xz": ("lieder",),
    "kern_abc.tar.xz": ("polish", "chopin", "hymns"),
    "noncommercial.tar.xz": ("joplin", "chorales", "scarlatti", "dcml"),
}
LAYOUT = re.compile(rb'^[ \t]+| (?:default|relative)-[xy]="[^"]*"', re.MULTILINE)


def _musicxml(compressed: Path) -> bytes:
    """Without indentation and positions on the page, which are half of its size."""
    with ZipFile(compressed) as archive:
        entry = next(ET.fromstring(archive.read("META-INF/container.xml")).iter("rootfile"))
        return LAYOUT.sub(b"", archive.read(entry.attrib["full-path"])).rstrip()


def _members(name: str, source: Path) -> Iterator[Member]:
    yield name, _musicxml(source) if source.suffix == ".mxl" else source.read_bytes()
    if name.endswith(".notes.tsv"):
        bars = source.parents[1] / "measures" / source.name.replace(".notes.", ".measures.")
        yield name.replace(".notes.", ".measures."), bars.read_bytes()


def prepare(sources: Sources, out: Path) -> None:
    collections: defaultdict[str, list[Row]] = defaultdict(list)
    for row in sources.rows("scores"):
        collections[row["name"].partition("/")[0]].append(row)
    index = []
    for archive, names in ARCHIVES.items():
        rows = [row for name in names for row in collections[name]]
        write_archive(out / archive, (member for row in rows for member in _members(row["name"], sources.file(row))))
        index += [{"archive": archive, "path": row["name"]} for row in rows]
    write_index(out / "index.tsv", index, ("archive", "path"))
