"""Small model files, written as their specifications say."""

import base64
import io
import json
import struct
import zipfile

import numpy as np

SQUARE = np.array([[0, 0, 0], [1.5, 0, 0], [1.5, 1, 0], [0, 1, 0]])
_PLY_CODES = {"uchar": "B", "short": "h", "int": "i", "float": "f", "double": "d"}
_GLTF_COMPONENTS = {"uint8": 5121, "int16": 5122, "uint16": 5123, "float32": 5126}
_GLTF_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def binary_stl(triangles, header=b"", count=None, attributes=None):
    spares = zip(triangles, attributes or [0] * len(triangles), strict=True)
    facets = [struct.pack("<12fH", 0, 0, 0, *np.ravel(corners), spare) for corners, spare in spares]
    return struct.pack("<80sI", header, len(facets) if count is None else count) + b"".join(facets)


def text_stl(polygons):
    lines = ["solid part"]
    for corners in polygons:
        vertices = [f"    vertex {x} {y} {z}" for x, y, z in corners]
        lines += ["facet normal 0 0 0", "  outer loop", *vertices, "  endloop", "endfacet"]
    return "\n".join([*lines, "endsolid part\n"])


def ply(layout, *comments, **elements):
    """Each element is a list of properties and a list of records."""
    header, body = ["ply", f"format {layout} 1.0", *comments], b""
    for name, (properties, records) in elements.items():
        header += [f"element {name} {len(records)}", *(f"property {p}" for p in properties)]
        for record in records:
            codes, values = ">" if "big" in layout else "<", []
            for (*kinds, _), value in zip(map(str.split, properties), record, strict=True):
                is_list = kinds[0] == "list"
                values += [len(value), *value] if is_list else [value]
                codes += "".join(
                    _PLY_CODES[k]
                    for k in ([kinds[1], *kinds[2:] * len(value)] if is_list else kinds)
                )
            line = " ".join(map(str, values)) + "\n"
            body += line.encode() if layout == "ascii" else struct.pack(codes, *values)
    return "\n".join([*header, "end_header\n"]).encode() + body


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


class Gltf:
    """A square of two triangles in one node. Change `json` and `primitive`, then write it."""

    def __init__(self):
        self.binary = b""
        self.json = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": []}
        self.attributes = {"POSITION": self.accessor(SQUARE)}
        indices = self.accessor([[0], [1], [2], [0], [2], [3]], "uint16")
        self.primitive = {"attributes": self.attributes, "indices": indices}
        self.json.update(
            meshes=[{"primitives": [self.primitive]}], nodes=[{"mesh": 0}], scenes=[{"nodes": [0]}]
        )

    def view(self, data, **fields):
        place = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)}
        self.json["bufferViews"].append(place | fields)
        self.binary += data + bytes(-len(data) % 4)
        return len(self.json["bufferViews"]) - 1

    def accessor(self, rows, dtype="float32", **fields):
        values = np.array(rows, dtype)
        shape = {"count": len(values), "type": _GLTF_TYPES[values.shape[1]]}
        data = {"bufferView": self.view(values.tobytes()), "componentType": _GLTF_COMPONENTS[dtype]}
        self.json["accessors"].append(shape | data | fields)
        return len(self.json["accessors"]) - 1

    def paint(self, image, **texture_info):
        """Give the square an embedded texture; returns its material."""
        material = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, **texture_info}}}
        self.attributes["TEXCOORD_0"] = self.accessor([[0, 1], [1, 1], [1, 0], [0, 0]])
        self.primitive["material"] = 0
        images = [{"bufferView": self.view(image), "mimeType": "image/png"}]
        self.json.update(materials=[material], textures=[{"source": 0}], images=images)
        return material

    def animate(self, target, times, values, interpolation="LINEAR", name=None):
        """Add an animation of one channel. `target` is a path of node 0, or a JSON pointer."""
        aim = {"node": 0, "path": target}
        if target.startswith("/"):
            aim = {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": target}}}
        keys = {"input": self.accessor(np.c_[times]), "output": self.accessor(values)}
        self.json.setdefault("animations", []).append(
            {
                "name": name,
                "samplers": [keys | {"interpolation": interpolation}],
                "channels": [{"sampler": 0, "target": aim}],
            }
        )

    def text(self, uri=None):
        uri = (
            uri or "data:application/octet-stream;base64," + base64.b64encode(self.binary).decode()
        )
        return json.dumps(self.json | {"buffers": [{"byteLength": len(self.binary), "uri": uri}]})

    def glb(self):
        text = json.dumps(self.json | {"buffers": [{"byteLength": len(self.binary)}]}).encode()
        chunks = {b"JSON": text + b" " * (-len(text) % 4), b"BIN\0": self.binary}
        body = b"".join(
            struct.pack("<I4s", len(data), kind) + data for kind, data in chunks.items()
        )
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body
