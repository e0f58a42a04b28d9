"""Tables and archives, written so that the same sources give the same bytes."""

import io
import tarfile
from collections.abc import Iterable, Sequence
from pathlib import Path

Member = tuple[str, bytes]  # a path in an archive, and what it holds


def table(rows: Iterable[Iterable[object]]) -> bytes:
    return "".join("\t".join(map(str, row)) + "\n" for row in rows).encode()


def write_index(path: Path, rows: Iterable[dict[str, str]], columns: Sequence[str]) -> None:
    path.write_bytes(table([columns, *([row[column] for column in columns] for row in rows)]))


def write_archive(path: Path, members: Iterable[Member]) -> None:
    with tarfile.open(path, "w:xz", preset=1) as archive:
        for name, content in members:
            header = tarfile.TarInfo(name)
            header.size = len(content)
            archive.addfile(header, io.BytesIO(content))
