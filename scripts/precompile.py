"""Repack a wheel or the standard library with bytecode, so that a visitor's browser compiles none.

Run it in Pyodide, whose Python version the bytecode must match: `precompile.py ARCHIVE FOLDER`.
"""

import gzip
import importlib.util
import io
import py_compile
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

NEVER_USED = re.compile(
    r"/tests/|\.(pyi|pxd|h|a)$|^numpy/(f2py|testing|_pyinstaller|random/_examples)/|^pydoc_data/"
    r"|^numpy/.*/(_(?!multiarray)\w+_tests|_simd|lapack_lite)\..*\.so$|^rasterlab/(cli/|__main__)"
)
KEEPS_SOURCE = re.compile(r"^rasterlab/")
"""Error messages and the shader editor quote our source."""
SET_APART = {
    # The first frame doesn't wait for these.
    "exercises.zip": re.compile(r"^rasterlab/exercises/"),
    # micropip would link these at once. Unpacked plainly, they wait until they are imported.
    "numpy-extensions.zip": re.compile(r"^numpy/(random|fft)/.*\.so$"),
}
"""The files that go in archives of their own."""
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
    for archive_name, pattern in SET_APART.items():
        if apart := {name: files.pop(name) for name in list(files) if pattern.match(name)}:
            (folder / archive_name).write_bytes(zipped(apart))
    (folder / source.name).write_bytes(zipped(files))
    if source.name == "python_stdlib.zip":
        # The browser inflates this while it compiles the interpreter, and imports then needn't.
        whole = gzip.compress(zipped(files, ZIP_STORED), compresslevel=6, mtime=0)
        (folder / f"{source.name}.gzip").write_bytes(whole)


def zipped(files: dict[str, bytes], compression: int = ZIP_DEFLATED) -> bytes:
    archive = io.BytesIO()
    with ZipFile(archive, "w") as target:
        for name, content in files.items():
            if name.endswith(".dist-info/RECORD"):
                content = "".join(f"{listed},,\n" for listed in files).encode()
            target.writestr(ZipInfo(name), content, compression)
    return archive.getvalue()


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
