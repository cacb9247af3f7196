"""`load` and `load_scene`: from whatever holds a model to the reader of its format."""

import os
import re
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import IO, Any, Literal

import numpy as np

from ..core import arguments
from ..core.limits import MAX_FILE_BYTES
from ..world.mesh import Mesh
from ..world.scene_graph import SceneGraph
from .bundles import models_in, unpacked
from .companions import Companions
from .errors import LoadError, LoadWarning
from .kinds import FORMATS, WE_READ, format_of
from .merging import flattened, left_out_of_one_mesh
from .source import Source, check_file_size, read_file

PathLike = str | os.PathLike[str]

MODEL_SUFFIXES = tuple(f".{kind}" for kind in FORMATS)
"""The endings of the model files that `load` reads. It also opens a `.zip` that holds one."""


def load(
    source: PathLike | IO[Any],
    *,
    format: str | None = None,
    folders: PathLike | Iterable[PathLike] = (),
    progress: Callable[[float], object] | None = None,
) -> Mesh:
    """Read an OBJ, STL, PLY, glTF or GLB model as one mesh, in the file's own coordinates.

    It holds the file's triangles, or else its points, or else its lines as `Lines`.

    Materials and textures are read only in or below the model's folder, a neighbouring folder
    named for textures or materials, and `folders`; never from a URL. A missing one gives a
    `LoadWarning` that names it.

    Args:
        source: A path or an open file, or a zip or folder that holds the model. Of several there,
            the largest in the richest format (GLB, glTF, OBJ, PLY, STL) is read, with a warning.
        format: `"obj"`, `"stl"`, `"ply"`, `"gltf"`, `"glb"` or `"zip"`. By default it is told from
            the content and the name.
        folders: More folders to search for materials and textures.
        progress: Called with the fraction done, 0 to 1. It may raise to stop the load.

    Raises:
        LoadError: The file is missing, damaged, past a limit or of a kind that can't be read.
    """
    return _load(source, format, folders, progress, "mesh")[0].mesh


def load_scene(
    source: PathLike | IO[Any],
    *,
    format: str | None = None,
    folders: PathLike | Iterable[PathLike] = (),
    progress: Callable[[float], object] | None = None,
) -> SceneGraph:
    """Read a model as `load` does, but keep its named parts, cameras, lights and animations."""
    return _load(source, format, folders, progress, "scene")


def load_flat(
    source: PathLike | IO[Any],
    *,
    format: str | None = None,
    folders: PathLike | Iterable[PathLike] = (),
    progress: Callable[[float], object] | None = None,
) -> SceneGraph:
    """All that a file shows at rest: the mesh of `load`, any points and lines, and its lights."""
    return _load(source, format, folders, progress, "flat")


_Wanted = Literal["mesh", "flat", "scene"]
_Loaded = tuple[SceneGraph, list[LoadWarning]]


def _load(
    source: PathLike | IO[Any],
    format: str | None,
    folders: PathLike | Iterable[PathLike],
    progress: Callable[[float], object] | None,
    wanted: _Wanted,
) -> SceneGraph:
    stated = None if format is None else str(format).lower().removeprefix(".")
    arguments.one_of("format", stated, (*FORMATS, "zip", None))
    named = [folders] if isinstance(folders, str | os.PathLike) else list(folders)
    for folder in named:
        if not os.path.isdir(folder):
            raise LoadError(os.fspath(folder), "is not a folder")
    allowed = [Path(folder).resolve() for folder in named]
    job = _Job(allowed, progress or (lambda fraction: None), wanted)

    if isinstance(source, str | os.PathLike):
        scene, notes = job.read_path(os.fspath(source), stated)
    else:
        scene, notes = job.read_stream(source, stated)
    job.progress(1.0)
    for note in notes:
        warnings.warn(note, stacklevel=3)
    return scene


@dataclass(frozen=True)
class _Job:
    folders: list[Path]
    progress: Callable[[float], object]
    wanted: _Wanted

    def read_path(self, name: str, stated: str | None) -> _Loaded:
        if os.path.isdir(name):
            return self._read_bundle(name, Path(name).resolve(), is_sealed=False)
        return self._read_data(*read_source(name), stated, _home_of(name))

    def read_stream(self, file: IO[Any], stated: str | None) -> _Loaded:
        name, data = read_source(file)
        # An upload or a zip member has a name too, but not one that says where it is on this disk.
        home = _home_of(name) if _is_file_at(file, name) else None
        return self._read_data(name, data, stated, home)

    def _read_data(self, name: str, data: bytes, stated: str | None, home: Path | None) -> _Loaded:
        kind = format_of(name, data, stated)
        if kind == "zip":
            with unpacked(data, name) as folder:
                return self._read_bundle(name, folder, is_sealed=True)
        return self._read_model(name, data, kind, Companions(home, self.folders))

    def _read_bundle(self, name: str, folder: Path, is_sealed: bool) -> _Loaded:
        models = models_in(folder, MODEL_SUFFIXES) or models_in(folder, [".zip"])
        if not models:
            raise LoadError(name, f"holds no model; {WE_READ}")
        path = models[0]
        chosen, *others = (model.relative_to(folder).as_posix() for model in models)
        inner_name = f"{name.rstrip('/')}/{chosen}"
        try:
            data = read_file(path)
        except OSError as error:
            raise LoadError(inner_name, f"can't be opened: {error.strerror}") from None
        kind = format_of(inner_name, data, None)
        if kind != "zip":
            companions = Companions(path.parent, self.folders, folder, is_sealed)
            scene, notes = self._read_model(inner_name, data, kind, companions)
        elif is_sealed:  # those that are named as zips have been unpacked, within the limits
            raise LoadError(inner_name, "is a zip under another name; unpack it first")
        else:
            beside_it = replace(self, folders=[folder, *self.folders])
            scene, notes = beside_it._read_data(inner_name, data, kind, None)
        if others:
            rest = ", ".join(others[:5]) + (", ..." if len(others) > 5 else "")
            notes.append(LoadWarning(f"{name}: holds several models; read {chosen}, not {rest}"))
        return scene, notes

    def _read_model(self, name: str, data: bytes, kind: str, companions: Companions) -> _Loaded:
        module = "gltf" if kind == "glb" else kind
        reader = getattr(import_module(f".{module}", __package__), f"read_{module}")
        source = Source(name, companions, self.progress, is_flat=self.wanted != "scene")
        self.progress(0.0)
        try:
            with np.errstate(all="ignore"):  # readers check their results for NaN themselves
                scene = reader(data, source)
                scene = flattened(scene, source.stem) if source.is_flat else scene
        except MemoryError:
            raise source.error("there is not enough memory to read it") from None
        if not scene:
            raise source.error("all its meshes are hidden")
        if self.wanted == "mesh" and (kinds := left_out_of_one_mesh(scene)):
            source.warn(f"its {kinds} are left out of one mesh; rl.load_scene keeps them")
        return scene, list(source.warnings.values())


def read_source(source: PathLike | IO[Any]) -> tuple[str, bytes]:
    """The name and the bytes of a path or an open file."""
    if isinstance(source, str | os.PathLike):
        if re.match(r"\w{2,}://", name := os.fspath(source)):
            raise LoadError(name, "is a URL; download the file first")
        try:
            with open(name, "rb") as file:
                check_file_size(name, os.fstat(file.fileno()).st_size)
                return name, _read_all(file, name)
        except OSError as error:
            raise LoadError(name, f"can't be opened: {error.strerror}") from None
    if not hasattr(source, "read"):
        raise TypeError(f"source: wanted a path or an open file, got {type(source).__name__}")
    path = getattr(source, "name", None)
    name = os.fspath(path) if isinstance(path, str | os.PathLike) else "<file>"
    data = _read_all(source, name)
    if not data and hasattr(source, "seekable") and source.seekable() and source.tell():
        raise LoadError(name, "is already at its end; call seek(0) on it first")
    return name, data


def _read_all(file: IO[Any], name: str) -> bytes:
    """The rest of a file. In blocks, because a pipe has no size to check beforehand."""
    blocks: list[bytes] = []
    size = 0
    try:
        while size <= MAX_FILE_BYTES and (block := file.read(1 << 24)):
            blocks.append(block.encode(errors="replace") if isinstance(block, str) else block)
            size += len(blocks[-1])
    except UnicodeDecodeError as error:
        raise LoadError(name, f"is not {error.encoding} text; open it with mode 'rb'") from None
    check_file_size(name, size)
    return b"".join(blocks)


def _home_of(name: str) -> Path | None:
    return Path(name).resolve().parent if os.path.isfile(name) else None


def _is_file_at(file: IO[Any], name: str) -> bool:
    try:
        return os.path.samestat(os.fstat(file.fileno()), os.stat(name))
    except (AttributeError, OSError, ValueError):
        return False
