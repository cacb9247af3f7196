"""A sky, and a glTF for each part of the physically based model, for both renderers to read.

`gltf_samples.py FILE.glb` writes the one with a very large texture.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import trimesh
from cases import bumpy_torus
from PIL import Image

import rasterlab as rl
from rasterlab import shapes
from rasterlab.pipeline.prefilter import directions_of

FIVE_MAPS = "five maps"
_PAINT = {"baseColorFactor": [0.7, 0.15, 0.08, 1], "metallicFactor": 0, "roughnessFactor": 0.4}
_GLASS = {"baseColorFactor": [0.6, 0.9, 0.8, 1], "metallicFactor": 0, "roughnessFactor": 0}


def write_sky(path: Path) -> None:
    """1024x512: blue over mottled green, with a sun 20,000 times as bright."""
    directions = directions_of(512)
    x, y, z = np.moveaxis(directions, 2, 0)[..., None]
    mottle = 1 + 0.6 * np.sin(23 * x + 5 * np.sin(17 * z)) * np.sin(19 * z + 29 * y)
    grain = np.random.default_rng(0).uniform(0.9, 1.1, directions.shape)
    light = np.where(y > 0.1, (0.7, 0.8, 1.0) - y * (0.5, 0.4, 0.1), mottle * (0.2, 0.25, 0.1))
    light[directions @ (0.48, 0.64, 0.6) > 0.99995] = 11_000, 10_000, 8000
    cv2.imwrite(str(path), (light * grain)[..., ::-1].astype(np.float32))


def write_five_maps(path: Path, side: int = 2048, edit: Callable[[Any], Any] | None = None) -> None:
    """As much work as Khronos's DamagedHelmet: 15,000 triangles and five textures of 2048²."""
    torus = bumpy_torus(15_000)()
    # Texels are about square, as on most models. Where they are not, three.js skews normal maps.
    mesh = rl.Mesh(torus.vertices, torus.faces, normals=torus.normals, uvs=torus.uvs * (1, 0.45))
    v, u = np.mgrid[:side, :side].astype(np.float32) * np.float32(2 * np.pi / side)
    bands, spots = np.sin(6 * u + 2 * np.sin(3 * v)), np.sin(24 * u) * np.sin(10 * v)

    def image(*channels: Any) -> Image.Image:
        levels = np.dstack(np.broadcast_arrays(*channels)).clip(0, 1) * 255
        return Image.fromarray(np.rint(levels).astype(np.uint8))

    material = trimesh.visual.material.PBRMaterial(
        baseColorTexture=image(0.7 + 0.2 * bands, 0.6 + 0.1 * spots, 0.5 - 0.3 * bands),
        metallicRoughnessTexture=image(0.6 + 0.4 * spots, 0.45 + 0.35 * spots, 0.5 + 4 * bands),
        normalTexture=image(0.5 + 0.12 * np.cos(40 * u), 0.5 + 0.12 * np.cos(16 * v), 0.97),
        occlusionTexture=image(*[0.9 + 0.2 * spots] * 3),
        emissiveTexture=image(0, 8 * spots - 7.2, 8 * spots - 7),
        emissiveFactor=(1, 1, 1),
        metallicFactor=1,
        roughnessFactor=1,
    )
    _write(path, mesh, material, edit)


def write_large_texture(path: Path) -> None:
    noise = np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8)
    image = Image.fromarray(noise).resize((8192, 8192), Image.Resampling.NEAREST)
    _write(path, shapes.sphere(), trimesh.visual.material.PBRMaterial(baseColorTexture=image), None)


def write_samples(folder: Path) -> list[Path]:
    """One file for each material, named for it."""
    for name, material in _plain_materials().items():
        blank = trimesh.visual.material.PBRMaterial()
        _write(folder / f"{name}.glb", shapes.sphere(), blank, _with_material(material))
    for name, edit in {"specular maps": _specular_maps, "clearcoat maps": _coat_maps}.items():
        write_five_maps(folder / f"{name}.glb", 256, edit)
    write_five_maps(folder / "punctual lights.glb", 256, _with_lights)
    return sorted(folder.glob("*.glb"))


def _plain_materials() -> dict[str, dict[str, Any]]:
    def material(base: dict[str, Any], **extensions: Any) -> dict[str, Any]:
        named = {f"KHR_materials_{name}": values for name, values in extensions.items()}
        return {"pbrMetallicRoughness": base, "extensions": named}

    gold = {"baseColorFactor": [1, 0.77, 0.34, 1]}
    glow = {"emissiveFactor": [0.1, 0.3, 0.5]}
    return {
        **{f"metal, roughness {r}": material(gold | {"roughnessFactor": r}) for r in (0, 0.3, 1)},
        **{f"paint, roughness {r}": material(_PAINT | {"roughnessFactor": r}) for r in (0, 0.3, 1)},
        "ior": material(_PAINT, ior={"ior": 2.4}),
        "specular": material(
            _PAINT, specular={"specularFactor": 0.7, "specularColorFactor": [0.5, 2, 5]}
        ),
        "clearcoat": material(
            _PAINT, clearcoat={"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.1}
        ),
        "transmission": material(_GLASS, transmission={"transmissionFactor": 0.9}),
        "emissive strength": material(_PAINT, emissive_strength={"emissiveStrength": 4}) | glow,
        "unlit": material(_PAINT, unlit={}),
    }


def _with_material(material: dict[str, Any]) -> Callable[[Any], Any]:
    return lambda tree: tree.update(materials=[material])


def _specular_maps(tree: Any) -> None:
    (material,) = tree["materials"]
    maps = material["pbrMetallicRoughness"]
    specular = {"specularColorTexture": maps["baseColorTexture"], "specularColorFactor": [6, 2, 6]}
    material["extensions"] = {"KHR_materials_specular": specular}


def _coat_maps(tree: Any) -> None:
    (material,) = tree["materials"]
    values = material["pbrMetallicRoughness"]["metallicRoughnessTexture"]
    coat = {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.4}
    coat |= {"clearcoatTexture": values, "clearcoatRoughnessTexture": values}
    coat["clearcoatNormalTexture"] = material.pop("normalTexture")
    material["extensions"] = {"KHR_materials_clearcoat": coat}


def _with_lights(tree: Any) -> None:
    # The spot's edge is narrow, since three.js fades it by another curve than glTF's.
    cone = {"innerConeAngle": 0.4, "outerConeAngle": 0.5}
    lights = [
        {"type": "point", "color": [1, 0.3, 0.2], "intensity": 12},
        {"type": "spot", "color": [0.2, 0.4, 1], "intensity": 40, "spot": cone},
        {"type": "directional", "intensity": 0.5},
    ]
    tree["extensions"] = {"KHR_lights_punctual": {"lights": lights}}
    for number, place in enumerate([(-2, 1, 2), (0.5, 0, 3), (0, 0, 0)]):
        tree["scenes"][0]["nodes"].append(len(tree["nodes"]))
        lamp = {"KHR_lights_punctual": {"light": number}}
        tree["nodes"].append({"translation": place, "extensions": lamp})


def _write(path: Path, mesh: Any, material: Any, edit: Callable[[Any], Any] | None) -> None:
    def finish(tree: Any) -> None:
        if edit:
            edit(tree)
        used = [*tree.get("extensions", ()), *tree["materials"][0].get("extensions", ())]
        tree.update({"extensionsUsed": used} if used else {})

    visual = trimesh.visual.TextureVisuals(mesh.uvs, material)
    shape = trimesh.Trimesh(
        mesh.vertices, mesh.faces, None, mesh.normals, visual=visual, process=False
    )
    path.write_bytes(
        trimesh.exchange.gltf.export_glb(shape, include_normals=True, tree_postprocessor=finish)
    )


if __name__ == "__main__":
    write_large_texture(Path(sys.argv[1]))
