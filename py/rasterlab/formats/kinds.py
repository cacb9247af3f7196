"""Telling what a file is, and naming it when it is not a model that we read."""

import re
from pathlib import PurePath

from .errors import LoadError

FORMATS = ("glb", "gltf", "obj", "ply", "stl")
"""Richest first, which is the order of choice when a zip or folder holds several."""
WE_READ = "rasterlab reads OBJ, STL, PLY, glTF and GLB"
IMAGE_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tga", ".tif", ".tiff"),
    *(".dds", ".psd", ".ppm", ".avif", ".ktx2", ".exr", ".hdr"),
)

_BYTE_ORDER_MARKS = b"\xef\xbb\xbf\xff\xfe"
_OBJ_STATEMENT = rb"(?:^|[\r\n])[ \t]*(?:v[ \t]+[-+.0-9]|mtllib[ \t])"
_SIGNATURES = {
    "glb": rb"glTF",
    "zip": rb"PK(\x03\x04|\x05\x06)",
    "ply": rb"(?i:ply)\s",
    "gltf": rb"\s*\{\s*\"",
    "stl": rb"\s*(?i:solid)\b",
}
_IMPOSTORS = {
    rb"\s*<(?i:!doctype html|html|head|body|meta|script)": (
        "this is an HTML page, not a model; download the raw file"
    ),
    rb"version https://git-lfs": "this is a Git LFS pointer, not the model; run 'git lfs pull'",
    rb"\{\\rtf": "this is a rich text (RTF) document; save it as plain text",
    rb"\x1f\x8b\x08": "this is compressed with gzip; unpack it first",
}
_SUFFIX_BY_SIGNATURE = {
    b"%PDF-": ".pdf",
    b"\x89PNG": ".png",
    b"\xff\xd8\xff": ".jpg",
    b"Kaydara FBX": ".fbx",
    b"3D Geometry File Format": ".3dm",
}
"""For files that were given a model's ending in the hope of converting them."""
UNREAD_MODELS = {
    **dict.fromkeys((".usd", ".usda", ".usdc", ".usdz"), "a USD scene"),
    **dict.fromkeys((".step", ".stp"), "a STEP model"),
    **dict.fromkeys((".iges", ".igs"), "an IGES model"),
    **dict.fromkeys((".dwg", ".dxf"), "an AutoCAD drawing"),
    **dict.fromkeys((".sldprt", ".sldasm"), "a SolidWorks model"),
    **dict.fromkeys((".ma", ".mb"), "a Maya project"),
    **dict.fromkeys((".wrl", ".vrml", ".x3d"), "a VRML or X3D scene"),
    **dict.fromkeys((".las", ".laz", ".e57", ".pcd", ".xyz"), "a point cloud other than PLY"),
    ".3dm": "a Rhino model",
    ".3ds": "a 3D Studio model",
    ".3mf": "a 3MF model",
    ".abc": "an Alembic scene",
    ".blend": "a Blender project",
    ".c4d": "a Cinema 4D project",
    ".dae": "a COLLADA model",
    ".drc": "a bare Draco mesh",
    ".fbx": "an FBX model",
    ".ifc": "an IFC building model",
    ".max": "a 3ds Max project",
    ".off": "an OFF model",
    ".rvt": "a Revit project",
    ".skp": "a SketchUp project",
}
_UNREAD = {
    **UNREAD_MODELS,
    **dict.fromkeys(IMAGE_SUFFIXES, "an image"),
    **dict.fromkeys((".rar", ".7z", ".tar", ".gz"), "an archive other than zip"),
    **dict.fromkeys((".docx", ".xlsx", ".pptx"), "an office document"),
    ".mtl": "a material library (open the OBJ that uses it)",
    ".pdf": "a PDF document",
}


def format_of(name: str, data: bytes, stated: str | None) -> str:
    """One of `FORMATS` or `"zip"`: as stated, or else by content, or else by the name's ending."""
    # Without its zero bytes and byte order mark, the start of UTF-16 text reads as ASCII.
    head = data[:256].lstrip(_BYTE_ORDER_MARKS).replace(b"\0", b"")
    suffix = PurePath(name).suffix.lower()
    if not data:
        raise LoadError(name, "is empty")
    if is_binary_stl(data) and stated in (None, "stl"):
        return "stl"
    for pattern, cause in _IMPOSTORS.items():
        if re.match(pattern, head):
            raise LoadError(name, cause, line=1)
    if stated:
        return stated
    suffix = next(
        (s for start, s in _SUFFIX_BY_SIGNATURE.items() if data.startswith(start)), suffix
    )
    if suffix in _UNREAD:
        raise LoadError(name, f"is {_UNREAD[suffix]}; {WE_READ}")
    for kind, pattern in _SIGNATURES.items():
        if re.match(pattern, head):
            return kind
    if suffix[1:] in (*FORMATS, "zip"):
        return suffix[1:]
    # OBJ has no signature, so a file under another name must show one of its statements.
    if re.search(_OBJ_STATEMENT, data[: 1 << 20].lstrip(_BYTE_ORDER_MARKS).replace(b"\0", b"")):
        return "obj"
    raise LoadError(name, f"is not a model of a known kind; {WE_READ}")


def is_binary_stl(data: bytes) -> bool:
    """Whether the length is what the triangle count in a binary STL's header implies."""
    return len(data) == 84 + 50 * int.from_bytes(data[80:84], "little")
