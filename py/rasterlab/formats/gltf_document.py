"""The container of glTF 2.0: its JSON, and the buffers, accessors and images that it points to."""

import base64
import json
import struct
from typing import Any
from urllib.parse import unquote, unquote_to_bytes

import numpy as np

from ..core.arguments import Array
from .companions import path_parts
from .errors import LoadError
from .source import Source, read_file
from .text import decode

Json = dict[str, Any]

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_COMPRESSIONS = {
    "KHR_draco_mesh_compression": "Draco",
    "EXT_meshopt_compression": "meshopt",
    "KHR_meshopt_compression": "meshopt",
}
_HARMLESS_EXTENSIONS = (
    *("KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_"),
    *("KHR_mesh_quantization", "EXT_mesh_gpu_instancing"),
)
"""How the names start of extensions that we read, or that can't change a model's shape."""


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
        self._images: dict[int, Array | None] = {}
        self._check_readable()

    def _check_readable(self) -> None:
        version = str(self.json["asset"]["version"])
        if not version.startswith("2"):
            raise self.source.error(f"is glTF {version[:20]}; only version 2 can be read")
        for name in self.json.get("extensionsRequired", ()):
            if name in _COMPRESSIONS:
                raise self.source.error(
                    f"uses {_COMPRESSIONS[name]} compression ({name}), which can't be read; "
                    "export it without compression"
                )
            if not name.startswith(_HARMLESS_EXTENSIONS):
                raise self.source.error(f"needs the extension {name[:80]}, which can't be read")

    def item(self, kind: str, index: int) -> Json:
        """`json[kind][index]`."""
        items = self.json.get(kind, ())
        if not (isinstance(index, int) and 0 <= index < len(items)):
            raise ValueError(f"it names {kind}[{index!r:.20}], but there are {len(items)}")
        item: Json = items[index]
        return item

    def accessor(self, index: int, *widths: int) -> Array:
        """(N, width) values. Normalised integers come out as floats."""
        accessor = self.item("accessors", index)
        dtype, count = np.dtype(_COMPONENTS[accessor["componentType"]]), accessor["count"]
        width = _WIDTHS[accessor["type"]]
        if width not in widths:
            raise ValueError(f"accessor {index} has the wrong type, {accessor['type']}")
        self.source.check_count(count // 3)
        if "bufferView" in accessor:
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

    def image(self, index: int) -> Array | None:
        """(H, W, 4) pixels; None, with a warning, if they can't be had."""
        if index not in self._images:
            image = self.item("images", index)
            uri = image.get("uri", "")
            if not uri or uri.startswith("data:"):
                data = _data_of(uri) if uri else bytes(self._view(image["bufferView"]))
                self._images[index] = self.source.image(data, f"image {index}")
            elif path := self.source.companions.find_any([unquote(uri), uri]):
                self._images[index] = self.source.image_file(path)
            else:
                self._images[index] = None
                self.source.warn_missing("texture", unquote(uri))
        return self._images[index]

    def _elements(self, where: Json, dtype: np.dtype[Any], count: int, width: int) -> Array:
        view, offset = self._view(where["bufferView"]), where.get("byteOffset", 0)
        size = width * dtype.itemsize
        stride = self.item("bufferViews", where["bufferView"]).get("byteStride") or size
        if offset < 0 or stride < size or offset + stride * (count - 1) + size > len(view):
            raise ValueError(f"an accessor runs past the end of buffer view {where['bufferView']}")
        return np.ndarray((count, width), dtype, view, offset, (stride, dtype.itemsize))

    def _view(self, index: int) -> memoryview:
        view = self.item("bufferViews", index)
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
        if path := self.source.companions.find_any([unquote(uri), uri]):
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
