"""The container of glTF 2.0: its JSON, and the buffers, accessors and images that it points to."""

import base64
import json
import struct
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote, unquote_to_bytes

import numpy as np

from ..core.arguments import Array
from ..core.limits import MAX_FILE_BYTES, MAX_VERTICES
from . import compression
from .companions import path_parts
from .errors import LoadError
from .gltf_extensions import DRACO, MESHOPT, check_extensions
from .source import Source, Stored, read_file
from .text import decode

Json = dict[str, Any]

_COMPONENTS = {
    **{5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5124: "<i4", 5125: "<u4"},
    **{5126: "<f4", 5130: "<f8", 5131: "<f2"},
}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)


def extension(owner: Json, name: str) -> Json | None:
    """The values that an object has for an extension, which may be none at all; else None."""
    values: Json | None = owner.get("extensions", {}).get(name)
    return values


@contextmanager
def faults_as_load_errors(source: Source) -> Iterator[None]:
    """The readers trust the JSON to follow the schema. This reports where it doesn't."""
    try:
        yield
    except LoadError:
        raise
    except compression.MissingDecoderError as error:
        raise source.error(str(error)) from None
    except OSError as error:
        raise source.error(f"can't read {error.filename}: {error.strerror}") from None
    except _MALFORMED as error:
        raise source.error(f"is not valid glTF: {_cause(error)}") from None


def _cause(error: Exception) -> str:
    cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else str(error)
    return cause[:200]


class Document:
    """A glTF or GLB file. What is malformed raises `ValueError`, `KeyError` or their like."""

    def __init__(self, data: bytes, source: Source) -> None:
        self.source = source
        text, binary = _glb_chunks(data, source) if data.startswith(b"glTF") else (data, None)
        try:
            self.json: Json = json.loads(decode(text).replace("\0", ""))
        except json.JSONDecodeError as error:
            raise LoadError(source.name, f"is not valid JSON: {error.msg}", error.lineno) from None
        self._binary = binary
        self._buffers: dict[int, memoryview] = {}
        self._unpacked_views: dict[int, memoryview] = {}
        self._unpacked_bytes = 0
        self.images: dict[int, Array] = {}
        """(H, W, 4) pixels by index."""
        version = str(self.json["asset"]["version"])
        if not version.startswith("2"):
            raise source.error(f"is glTF {version[:20]}; only version 2 can be read")
        if (least := str(self.json["asset"].get("minVersion", "2.0"))) != "2.0":
            source.warn(f"asks for glTF {least[:20]}; whatever is newer than 2.0 is left out")
        check_extensions(self.json, source)

    @contextmanager
    def leaving_out_if_malformed(self, what: str) -> Iterator[None]:
        """For what a model can be shown without."""
        try:
            yield
        except LoadError as error:
            self.source.warn(f"{what} is left out: {error.cause}", error.missing)
        except _MALFORMED as error:
            self.source.warn(f"{what} is left out: {_cause(error)}")

    def item(self, kind: str, index: int) -> Json:
        """`json[kind][index]`."""
        items = self.json.get(kind, ())
        if not (isinstance(index, int) and 0 <= index < len(items)):
            raise ValueError(f"it names {kind}[{index!r:.20}], but there are {len(items)}")
        item: Json = items[index]
        return item

    def count(self, accessor: int) -> int:
        return max(int(self.item("accessors", accessor)["count"]), 0)

    def accessor(self, index: int, *widths: int, data: Array | None = None) -> Array:
        """(N, width) values, from `data` if Draco held them. Normalised integers become floats."""
        accessor = self.item("accessors", index)
        dtype, count = np.dtype(_COMPONENTS[accessor["componentType"]]), accessor["count"]
        width = _WIDTHS[accessor["type"]]
        if width not in widths:
            raise ValueError(f"accessor {index} has the wrong type, {accessor['type']}")
        self.source.check_count(count, "values in one accessor", MAX_VERTICES)
        if data is not None:
            values, dtype = data.reshape(len(data), width), data.dtype
        elif "bufferView" in accessor:
            values = self._elements(accessor, dtype, count, width)
        else:
            values = np.zeros((count, width), dtype)
        if sparse := accessor.get("sparse"):
            row_dtype = np.dtype(_COMPONENTS[sparse["indices"]["componentType"]])
            rows = self._elements(sparse["indices"], row_dtype, sparse["count"], 1)[:, 0]
            values = values.copy()
            values[rows] = self._elements(sparse["values"], dtype, sparse["count"], width)
        if accessor.get("normalized") and dtype.kind != "f":
            return np.asarray(np.maximum(values / np.float32(np.iinfo(dtype).max), -1))
        return values

    def draco(self, primitive: Json) -> tuple[Array | None, dict[str, Array]]:
        """A compressed primitive's faces, if it has any, and its attributes by name."""
        packed = extension(primitive, DRACO)
        positions = self.item("accessors", primitive["attributes"]["POSITION"])
        if packed is None or ("bufferView" in positions and not self._requires(DRACO)):
            return None, {}
        data = bytes(self._view(packed["bufferView"]))
        try:
            faces, by_id = compression.decode_draco(data)
        except ValueError as error:
            raise self.source.error(f"its Draco data is damaged ({_cause(error)})") from None
        attributes = {name: by_id[number] for name, number in packed["attributes"].items()}
        return faces if len(faces) else None, attributes

    def read_images(self, indices: Iterable[int]) -> None:
        """Fill `images`. A warning names each that can't be had."""
        stored, names = {}, {}
        for index in indices:
            if (image := self._stored_image(index)) is None:
                self.source.warn_missing("texture", unquote(self.item("images", index)["uri"]))
            else:
                stored[index] = image
                names[image] = image.name if isinstance(image, Path) else f"image {index}"
        read = self.source.read_images(names)
        self.images = {index: read[image] for index, image in stored.items() if image in read}
        for unused in self.json.get("images", ()):  # once found, they are not written over
            self._file_of(unused.get("uri", "data:"))

    def _stored_image(self, index: int) -> Stored | None:
        image = self.item("images", index)
        if not (uri := image.get("uri")):
            return bytes(self._view(image["bufferView"]))
        return _data_of(uri) if uri.startswith("data:") else self._file_of(uri)

    def _file_of(self, uri: str) -> Path | None:
        is_inline = uri.startswith("data:")
        return None if is_inline else self.source.companions.find_any([unquote(uri), uri])

    def _requires(self, name: str) -> bool:
        return name in self.json.get("extensionsRequired", ())

    def _elements(self, where: Json, dtype: np.dtype[Any], count: int, width: int) -> Array:
        view, offset = self._view(where["bufferView"]), where.get("byteOffset", 0)
        size = width * dtype.itemsize
        stride = self.item("bufferViews", where["bufferView"]).get("byteStride") or size
        if offset < 0 or stride < size or offset + stride * (count - 1) + size > len(view):
            raise ValueError(f"an accessor runs past the end of buffer view {where['bufferView']}")
        return np.ndarray((count, width), dtype, view, offset, (stride, dtype.itemsize))

    def _view(self, index: int) -> memoryview:
        view = self.item("bufferViews", index)
        name = next((name for name in MESHOPT if extension(view, name)), None)
        if name is None or (not self._requires(name) and self._is_at_hand(view["buffer"])):
            return self._slice(view)
        if index not in self._unpacked_views:
            self._unpacked_views[index] = self._unpacked(view["extensions"][name])
        return self._unpacked_views[index]

    def _is_at_hand(self, index: int) -> bool:
        """Whether a buffer came with the file. One that only repeats packed data often doesn't."""
        uri = self.item("buffers", index).get("uri")
        return index == 0 if uri is None else uri.startswith("data:") or bool(self._file_of(uri))

    def _unpacked(self, packed: Json) -> memoryview:
        data, count, stride = bytes(self._slice(packed)), packed["count"], packed["byteStride"]
        self._unpacked_bytes += abs(int(count) * int(stride))
        self.source.check_count(self._unpacked_bytes, "bytes when unpacked", MAX_FILE_BYTES)
        method = packed["mode"], packed.get("filter", "NONE")
        try:
            return memoryview(compression.decode_meshopt(data, count, stride, *method))
        except ValueError as error:
            raise self.source.error(f"its meshopt data is damaged ({_cause(error)})") from None

    def _slice(self, view: Json) -> memoryview:
        if view["buffer"] not in self._buffers:
            self._buffers[view["buffer"]] = self._read_buffer(self.item("buffers", view["buffer"]))
        buffer, start = self._buffers[view["buffer"]], view.get("byteOffset", 0)
        if not 0 <= start <= start + view["byteLength"] <= len(buffer):
            raise ValueError(f"buffer {view['buffer']} is cut off at {len(buffer):,} bytes")
        return buffer[start : start + view["byteLength"]]

    def _read_buffer(self, buffer: Json) -> memoryview:
        if "uri" not in buffer and self._binary is not None:
            return self._binary
        uri = buffer["uri"]
        if uri.startswith("data:"):
            return memoryview(_data_of(uri))
        if path := self._file_of(uri):
            return memoryview(read_file(path))
        name = "".join(path_parts(unquote(uri))[-1:])
        cause = f"can't find '{name[:200]}', the file that holds its geometry"
        raise LoadError(self.source.name, cause + self.source.companions.advice, missing=name)


def _glb_chunks(data: bytes, source: Source) -> tuple[bytes, memoryview]:
    """The JSON chunk and the binary chunk."""
    if len(data) < 20:
        raise source.error("is cut off in its header")
    version, length, json_length = struct.unpack_from("<3I", data, 4)
    if version != 2:
        raise source.error(f"is glTF {version}; only version 2 can be read")
    if len(data) < length:
        raise source.error(f"is cut off: it has {len(data):,} of its {length:,} bytes")
    return data[20 : 20 + json_length], memoryview(data)[28 + json_length :]


def _data_of(uri: str) -> bytes:
    kind, _, content = uri.partition(",")
    return (
        base64.b64decode(content + "==") if kind.endswith(";base64") else unquote_to_bytes(content)
    )
