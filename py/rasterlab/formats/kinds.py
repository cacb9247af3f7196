"""Telling what a file is, and naming it when it is not a model that we read."""

import re
from pathlib import PurePath

from .errors import LoadError

FORMATS = ("glb", "gltf", "obj", "ply", "stl")
"""Richest first, which is the order of choice when a zip or folder holds several."""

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
_UNREAD = {
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tga"), "an image"),
    **dict.fromkeys((".usd", ".usda", ".usdc", ".usdz"), "a USD scene"),
    **dict.fromkeys((".step", ".stp"), "a STEP model"),
    **dict.fromkeys((".iges", ".igs"), "an IGES model"),
    **dict.fromkeys((".rar", ".7z", ".tar", ".gz"), "an archive other than zip"),
    ".3ds": "a 3D Studio model",
    ".3mf": "a 3MF model",
    ".blend": "a Blender project",
    ".dae": "a COLLADA model",
    ".drc": "a Draco-compressed model",
    ".fbx": "an FBX model",
    ".mtl": "a material library (open the OBJ that uses it)",
    ".off": "an OFF model",
    ".skp": "a SketchUp project",
}
WE_READ = "rasterlab reads OBJ, STL, PLY, glTF and GLB"


def format_of(name: str, data: bytes, stated: str | None) -> str:
    """One of `FORMATS` or `"zip"`: as stated, or else by content, or else by the name's ending."""
    # Without its zero bytes and byte order mark, the start of UTF-16 text reads as ASCII.
    head = data[:256].lstrip(b"\xef\xbb\xbf\xff\xfe").replace(b"\0", b"")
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
    if suffix in _UNREAD:
        raise LoadError(name, f"is {_UNREAD[suffix]}; {WE_READ}")
    signed = (kind for kind, pattern in _SIGNATURES.items() if re.match(pattern, head))
    return next(signed, suffix[1:] if suffix[1:] in (*FORMATS, "zip") else "obj")


def is_binary_stl(data: bytes) -> bool:
    """Whether the length is what the triangle count in a binary STL's header implies."""
    return len(data) == 84 + 50 * int.from_bytes(data[80:84], "little")
