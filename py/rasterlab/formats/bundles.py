"""Zips and folders that hold a model and its companions."""

import io
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO

from ..core.limits import MAX_ZIP_BYTES, MAX_ZIP_ENTRIES
from .companions import entries_below
from .errors import LoadError
from .kinds import FORMATS
from .text import decode

MAX_ZIP_DEPTH = 4
_IS_ENCRYPTED, _HAS_UTF8_NAME = 0x1, 0x800


@contextmanager
def unpacked(data: bytes, name: str) -> Iterator[Path]:
    """A temporary folder with the contents of a zip."""
    import tempfile

    with tempfile.TemporaryDirectory(prefix="rasterlab-") as folder:
        Unpacker().unpack(io.BytesIO(data), name, Path(folder))
        yield Path(folder).resolve()


@dataclass
class Unpacker:
    """Unpacks zips, and the zips in them, within one limit for them all."""

    before_entry: Callable[[], object] = lambda: None
    """It may raise to stop the work."""
    entries: int = 0
    size: int = 0

    def unpack(self, file: IO[bytes], name: str, folder: Path, depth: int = 1) -> None:
        """An inner zip becomes a folder of its name. No entry can land outside or be a link."""
        if depth > MAX_ZIP_DEPTH:
            raise LoadError(name, f"passes the limit of {MAX_ZIP_DEPTH} zips inside one another")
        self._extract(file, name, folder)
        for inner in [path for path in entries_below(folder) if is_zip(path)]:
            inner_name = f"{name}/{inner.relative_to(folder).as_posix()}"
            data = inner.read_bytes()
            inner.unlink()
            try:
                self.unpack(io.BytesIO(data), inner_name, inner, depth + 1)
            except LoadError:
                # Beside a model it is an extra, such as the project that the model came from.
                if not models_in(folder, [f".{kind}" for kind in FORMATS]):
                    raise

    def _extract(self, file: IO[bytes], name: str, folder: Path) -> None:
        import lzma
        import zipfile
        import zlib

        try:
            with zipfile.ZipFile(file) as archive:
                entries = archive.infolist()
                self._count(name, len(entries), sum(entry.file_size for entry in entries))
                if any(entry.flag_bits & _IS_ENCRYPTED for entry in entries):
                    raise LoadError(name, "needs a password; unpack it first")
                for entry in entries:
                    self.before_entry()
                    if not (entry.flag_bits & _HAS_UTF8_NAME or entry.filename.isascii()):
                        entry.filename = decode(entry.filename.encode("cp437"))
                    entry.filename = entry.filename.replace("\\", "/")
                    archive.extract(entry, folder)
        except LoadError:
            raise
        except (
            *(zipfile.BadZipFile, zlib.error, lzma.LZMAError),
            *(OSError, EOFError, ValueError, IndexError, OverflowError, RuntimeError),
        ) as error:
            raise LoadError(name, f"can't unpack the zip: {error}") from None

    def _count(self, name: str, entries: int, size: int) -> None:
        if self.entries + entries > MAX_ZIP_ENTRIES:
            raise LoadError(name, f"holds more than the limit of {MAX_ZIP_ENTRIES:,} files")
        if self.size + size > MAX_ZIP_BYTES:
            raise LoadError(name, f"unpacks to more than the limit of {MAX_ZIP_BYTES >> 20:,} MiB")
        self.entries += entries
        self.size += size


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and os.path.isfile(path)


def models_in(folder: Path, suffixes: Sequence[str]) -> list[Path]:
    """The models below a folder, best first.

    That is: from the fewest inner zips, then by the order of `suffixes`, then the largest.
    """

    def rank(path: Path) -> tuple[int, int, int]:
        zips = sum(parent.suffix.lower() == ".zip" for parent in path.relative_to(folder).parents)
        return zips, suffixes.index(path.suffix.lower()), -path.stat().st_size

    paths = islice(entries_below(folder), 2 * MAX_ZIP_ENTRIES)
    return sorted(
        (p for p in paths if p.suffix.lower() in suffixes and os.path.isfile(p)), key=rank
    )
