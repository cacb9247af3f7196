"""Repack a wheel or the standard library with bytecode, so that a visitor's browser compiles none.

Run it in Pyodide, whose Python version the bytecode must match: `precompile.py ARCHIVE FOLDER`.
"""

import importlib.util
import py_compile
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

NEVER_USED = re.compile(
    r"/tests/|\.(pyi|pxd|h|a)$|^numpy/(f2py|testing|_pyinstaller|random/_examples)/|^pydoc_data/"
)
KEEPS_SOURCE = re.compile(r"^rasterlab/")
"""Error messages and the shader editor quote our source."""
EXERCISES = re.compile(r"^rasterlab/exercises/")
"""An archive of their own, which the first frame doesn't wait for."""
KEEPS_DOCSTRINGS = re.compile(r"^(rasterlab|_?pyodide)/")


def bytecode(name: str, source: bytes) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        module, compiled = Path(folder, "module.py"), Path(folder, "module.pyc")
        module.write_bytes(source)
        py_compile.compile(
            str(module),
            str(compiled),
            dfile=name,
            doraise=True,
            optimize=0 if KEEPS_DOCSTRINGS.match(name) else 2,
            invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
        )
        return compiled.read_bytes()


def repacked(archive: ZipFile) -> Iterator[tuple[str, bytes]]:
    for name in archive.namelist():
        if NEVER_USED.search(name):
            continue
        content = archive.read(name)
        if not name.endswith(".py"):
            yield name, content
        elif KEEPS_SOURCE.match(name):
            yield name, content
            yield importlib.util.cache_from_source(name), bytecode(name, content)
        else:
            yield name + "c", bytecode(name, content)


def main(source: Path, folder: Path) -> None:
    with ZipFile(source) as archive:
        files = dict(repacked(archive))
    if exercises := {name: files.pop(name) for name in list(files) if EXERCISES.match(name)}:
        write(folder / "exercises.zip", exercises)
    write(folder / source.name, files)


def write(path: Path, files: dict[str, bytes]) -> None:
    with ZipFile(path, "w") as target:
        for name, content in files.items():
            if name.endswith(".dist-info/RECORD"):
                content = "".join(f"{listed},,\n" for listed in files).encode()
            target.writestr(ZipInfo(name), content, ZIP_DEFLATED)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
