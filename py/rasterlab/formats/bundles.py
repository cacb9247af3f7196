"""Zips and folders that hold a model and its companions."""

import io
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from ..core.limits import MAX_ZIP_BYTES, MAX_ZIP_ENTRIES
from .companions import entries_below
from .errors import LoadError
from .text import decode

_IS_ENCRYPTED, _HAS_UTF8_NAME = 0x1, 0x800


@contextmanager
def unpacked(data: bytes, name: str) -> Iterator[Path]:
    """A temporary folder with the contents of a zip. No entry can land outside it or be a link."""
    import lzma
    import tempfile
    import zipfile
    import zlib

    with tempfile.TemporaryDirectory(prefix="rasterlab-") as folder:
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                entries = archive.infolist()
                if len(entries) > MAX_ZIP_ENTRIES:
                    raise LoadError(name, f"holds more than the limit of {MAX_ZIP_ENTRIES:,} files")
                if sum(entry.file_size for entry in entries) > MAX_ZIP_BYTES:
                    limit = f"{MAX_ZIP_BYTES >> 20:,} MiB"
                    raise LoadError(name, f"unpacks to more than the limit of {limit}")
                if any(entry.flag_bits & _IS_ENCRYPTED for entry in entries):
                    raise LoadError(name, "needs a password; unpack it first")
                for entry in entries:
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
        yield Path(folder).resolve()


def models_in(folder: Path, suffixes: Sequence[str]) -> list[Path]:
    """The models below a folder, best first: by the order of `suffixes`, then the largest."""
    models = [
        path
        for path in islice(entries_below(folder), 2 * MAX_ZIP_ENTRIES)
        if path.suffix.lower() in suffixes and os.path.isfile(path)
    ]
    return sorted(models, key=lambda p: (suffixes.index(p.suffix.lower()), -p.stat().st_size))
