"""`rasterlab info`: what a model holds."""

import warnings
from argparse import ArgumentParser, Namespace
from typing import Any

import numpy as np

from ..formats.errors import printable
from ..world.material import Material
from ..world.mesh import CLAY, Mesh
from .messages import say
from .options import declare_folders
from .streams import show
from .subjects import load_model

SUMMARY = "describe a model"
EXAMPLES = """
rasterlab info model.obj
rasterlab info model.obj --json
"""

_ATTRIBUTES = ("colors", "normals", "uvs", "smoothing_groups")
_MAPS = ("texture", "opacity_map", "normal_map")


def declare(parser: ArgumentParser) -> None:
    parser.add_argument(
        "model", metavar="MODEL", help="a file, zip or folder; - for standard input"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    declare_folders(parser)


def run(options: Namespace) -> int:
    import json

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        mesh = load_model(options.model, options.folders)
    facts = {"file": options.model, **_facts(mesh), "warnings": [str(w.message) for w in caught]}
    for message in facts["warnings"]:
        say(f"warning: {message}")
    show(json.dumps(facts, indent=2) if options.json else _table(facts))
    return 0


def _facts(mesh: Mesh) -> dict[str, Any]:
    low, high = mesh.bounds
    return {
        "vertices": len(mesh.vertices),
        "triangles": len(mesh.faces),
        "bounds": mesh.bounds.tolist(),
        "size": np.nan_to_num(high - low).tolist(),
        "attributes": [name for name in _ATTRIBUTES if getattr(mesh, name) is not None],
        "materials": [_material_facts(m) for m in mesh.materials if m is not CLAY],
    }


def _material_facts(material: Material) -> dict[str, Any]:
    maps = {name: texture for name in _MAPS if (texture := getattr(material, name))}
    return {
        "name": material.name,
        "color": "#" + bytes(round(255 * level) for level in material.color).hex(),
        "opacity": material.opacity,
        "emission": material.emission,
        "maps": {name: texture.image.shape[1::-1] for name, texture in maps.items()},
    }


def _table(facts: dict[str, Any]) -> str:
    low, high = (" ".join(f"{value:.10g}" for value in corner) for corner in facts["bounds"])
    rows = [
        ("file", facts["file"]),
        ("vertices", f"{facts['vertices']:,}"),
        ("triangles", f"{facts['triangles']:,}" if facts["triangles"] else "0 (a point cloud)"),
        ("bounds", f"{low} to {high}"),
        ("size", " x ".join(f"{length:.6g}" for length in facts["size"])),
        ("attributes", ", ".join(facts["attributes"]) or "none"),
    ]
    for material in facts["materials"]:
        traits = [material["color"]]
        traits += [f"opacity {material['opacity']:.3g}"] * (material["opacity"] < 1)
        traits += ["emissive"] * any(material["emission"])
        traits += [f"{name} {w}x{h}" for name, (w, h) in material["maps"].items()]
        rows.append(("material", f"{material['name'] or '(unnamed)'}: {', '.join(traits)}"))
    return "\n".join(printable(f"{label:<11} {value}") for label, value in rows)
