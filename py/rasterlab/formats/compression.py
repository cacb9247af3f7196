"""The decoders of Draco and meshopt data: from optional packages, or those that are installed."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np

from ..core.arguments import Array

DracoDecoder = Callable[[bytes], tuple[Array, dict[int, Array]]]
"""Gives (T, 3) faces, none for a point cloud, and (V, n) values by each attribute's unique id."""
MeshoptDecoder = Callable[[bytes, int, int, str, str], bytes]
"""Takes the data, and its count, stride, mode and filter as the glTF extension spells them."""


class MissingDecoderError(Exception):
    """The package for a kind of compression is not installed."""


def use_decoders(draco: DracoDecoder | None = None, meshopt: MeshoptDecoder | None = None) -> None:
    """Decode with these from now on, or with the optional packages again where None.

    They raise `ValueError` for damaged data. Any other exception passes out through `load`, so that
    a decoder that has yet to be fetched can stop a load and retry it.
    """
    global decode_draco, decode_meshopt
    decode_draco, decode_meshopt = draco or _with_dracopy, meshopt or _with_meshopt


def _with_dracopy(data: bytes) -> tuple[Array, dict[int, Array]]:
    draco = _package("DracoPy", "Draco")
    try:
        shape = draco.decode(data)
    except (draco.FileTypeException, TypeError) as error:
        raise ValueError(error) from None
    faces = np.reshape(getattr(shape, "faces", ()), (-1, 3))
    return faces, {attribute["unique_id"]: attribute["data"] for attribute in shape.attributes}


def _with_meshopt(data: bytes, count: int, stride: int, mode: str, filter: str) -> bytes:
    meshopt = _package("meshopt", "meshopt")
    try:
        return bytes(meshopt.decode_gltf_buffer(data, count, stride, mode, filter).tobytes())
    except RuntimeError as error:
        raise ValueError(error) from None


def _package(name: str, compression: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        raise MissingDecoderError(
            f"uses {compression} compression, which needs the package {name}: "
            f"pip install 'rasterlab[{compression.lower()}]'"
        ) from None


decode_draco: DracoDecoder = _with_dracopy
decode_meshopt: MeshoptDecoder = _with_meshopt
