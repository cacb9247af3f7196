"""`rasterlab info`: what a model holds."""

import json
import warnings
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from typing import Any

import numpy as np

from ..core.arguments import RGB
from ..formats import load_scene
from ..formats.errors import printable
from ..formats.merging import flattened
from ..world.camera import Camera
from ..world.light import Light
from ..world.material import MAPS, Material
from ..world.mesh import CLAY
from ..world.model import Model, bounds_of
from ..world.scene_graph import SceneGraph
from .messages import say
from .models import source_of
from .options import declare_folders
from .streams import show

SUMMARY = "describe a model"
EXAMPLES = """
rasterlab info model.obj
rasterlab info model.obj --json
"""

_ATTRIBUTES = ("colors", "normals", "uvs", "smoothing_groups")
_COUNTS = ("vertices", "triangles", "lines", "points")


def declare(parser: ArgumentParser) -> None:
    parser.add_argument(
        "model", metavar="MODEL", help="a file, zip or folder; - for standard input"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    declare_folders(parser)


def run(options: Namespace) -> int:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        scene = load_scene(source_of(options.model), folders=options.folders)
    facts = {"file": options.model, **_facts(scene), "warnings": [str(w.message) for w in caught]}
    for message in facts["warnings"]:
        say(f"warning: {message}")
    show(json.dumps(facts, indent=2) if options.json else _table(facts))
    return 0


def _facts(scene: SceneGraph) -> dict[str, Any]:
    bounds = bounds_of(flattened(scene))
    meshes = [model.mesh for model in scene]
    materials = dict.fromkeys(material for mesh in meshes for material in mesh.materials)
    parts = [_part_facts(model) for model in scene]
    camera_names = [node.name for node in scene.nodes if node.camera]
    return {
        **{count: sum(part[count] * part["instances"] for part in parts) for count in _COUNTS},
        "bounds": bounds.tolist(),
        "size": np.nan_to_num(bounds[1] - bounds[0]).tolist(),
        "attributes": [a for a in _ATTRIBUTES if any(getattr(m, a) is not None for m in meshes)],
        "materials": [_material_facts(material) for material in materials if material is not CLAY],
        "parts": parts,
        "cameras": list(map(_camera_facts, camera_names, scene.cameras)),
        "lights": [_light_facts(light) for light in scene.lights],
        "animations": [{"name": each.name, "duration": each.duration} for each in scene.animations],
    }


def _part_facts(model: Model) -> dict[str, Any]:
    mesh = model.mesh
    counts = {"vertices": len(mesh.vertices), mesh.kind: len(mesh.primitives)}
    return (
        {"name": model.name, "instances": len(model.transforms)}
        | dict.fromkeys(_COUNTS, 0)
        | counts
    )


def _material_facts(material: Material) -> dict[str, Any]:
    maps = {name: texture for name in MAPS if (texture := getattr(material, name))}
    return {
        "name": material.name,
        "color": _hex(material.color),
        "opacity": material.opacity,
        "emission": material.emission,
        "metallic": material.metallic if material.is_physical else None,
        "roughness": material.roughness if material.is_physical else None,
        "double_sided": material.is_double_sided,
        "maps": {name: texture.image.shape[1::-1] for name, texture in maps.items()},
    }


def _camera_facts(name: str, camera: Camera) -> dict[str, Any]:
    return {
        "name": name,
        "projection": "perspective" if camera.is_perspective else "orthographic",
        **{field: getattr(camera, field) for field in ("fov", "height", "near", "far")},
        "pose": camera.pose.tolist(),
    }


def _light_facts(light: Light) -> dict[str, Any]:
    kind = type(light).__name__.removesuffix("Light").lower()
    return {"type": kind, **asdict(light), "color": _hex(light.color)}


def _hex(color: RGB) -> str:
    return "#" + bytes(round(255 * level) for level in color).hex()


def _table(facts: dict[str, Any]) -> str:
    low, high = (" ".join(f"{value:.10g}" for value in corner) for corner in facts["bounds"])
    names = [part["name"] or "(unnamed)" for part in facts["parts"]]
    rows = [
        ("file", facts["file"]),
        *((count, f"{facts[count]:,}") for count in _COUNTS if facts[count]),
        ("bounds", f"{low} to {high}"),
        ("size", " x ".join(f"{length:.6g}" for length in facts["size"])),
        ("attributes", ", ".join(facts["attributes"]) or "none"),
        ("parts", f"{len(names):,}: {', '.join(names[:8])}" + ", ..." * (len(names) > 8)),
    ]
    for material in facts["materials"]:
        traits = [material["color"]]
        shares = [name for name in ("metallic", "roughness") if material[name] is not None]
        traits += [f"{name} {material[name]:.3g}" for name in shares]
        traits += [f"opacity {material['opacity']:.3g}"] * (material["opacity"] < 1)
        traits += ["emissive"] * any(material["emission"])
        traits += [f"{name} {w}x{h}" for name, (w, h) in material["maps"].items()]
        rows.append(("material", f"{material['name'] or '(unnamed)'}: {', '.join(traits)}"))
    for number, camera in enumerate(facts["cameras"]):
        rows.append(
            (f"camera {number}", f"{camera['name'] or '(unnamed)'}: {camera['projection']}")
        )
    for light in facts["lights"]:
        rows.append(
            ("light", f"{light['type']}: {light['color']}, intensity {light['intensity']:.3g}")
        )
    for number, each in enumerate(facts["animations"]):
        rows.append(
            (f"animation {number}", f"{each['name'] or '(unnamed)'}: {each['duration']:.3g} s")
        )
    return "\n".join(printable(f"{label:<11} {value}") for label, value in rows)
