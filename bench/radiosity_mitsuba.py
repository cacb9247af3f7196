"""Compares the radiosity room with Mitsuba 3's path tracer: each part's mean radiance.

Optional, as Mitsuba is not among the project's dependencies:

    pip install . mitsuba==3.9.1
    python bench/radiosity_mitsuba.py [MODEL]

With no model it checks the playground's room. It fails if any part is more than 3% out.
"""

import sys

import mitsuba as mi
import numpy as np

import rasterlab as rl
from rasterlab import radiosity
from rasterlab.radiosity import paint
from rasterlab.scenes.radiosity import Radiosity

PATHS_PER_PART = 2_000_000
TOLERANCE = 0.03

mi.set_variant("scalar_rgb")


def rgb(values):
    return {"type": "rgb", "value": [float(value) for value in values]}


def shape(name, corners, bsdf, emission=(0, 0, 0)):
    """Triangles (T, 3, 3) with a sensor that averages the irradiance over their fronts."""
    film = {"type": "hdrfilm", "width": 1, "height": 1, "rfilter": {"type": "box"}}
    parts = mi.Properties()
    parts["bsdf"] = mi.load_dict(bsdf)
    parts["sensor"] = mi.load_dict({"type": "irradiancemeter", "film": film})
    if any(emission):
        parts["emitter"] = mi.load_dict({"type": "area", "radiance": rgb(emission)})
    mesh = mi.Mesh(name, 3 * len(corners), len(corners), props=parts)
    buffers = mi.traverse(mesh)
    buffers["vertex_positions"] = corners.astype(np.float32).ravel()
    buffers["faces"] = np.arange(3 * len(corners), dtype=np.uint32)
    buffers.update()
    return mesh


def path_traced(mesh, lamps):
    """The mean reflected radiance of each material of `mesh`, whose fronts must face the light."""
    shapes, reflectances = [], []
    for row, material in enumerate(mesh.materials):
        faces = np.flatnonzero(mesh.material_ids == row)
        reflectances.append(paint.reflectances(mesh, faces[:1], np.eye(3)[:1])[0])
        matte = {"type": "diffuse", "reflectance": rgb(reflectances[-1])}
        corners = mesh.vertices[mesh.faces[faces]]
        shapes.append(shape(material.name, corners, matte, material.emission))
    scene = mi.load_dict(
        {
            "type": "scene",
            "integrator": {"type": "path", "max_depth": -1},
            **{f"shape{k}": part for k, part in enumerate(shapes + lamps)},
        }
    )
    return [
        np.ravel(mi.render(scene, sensor=part.sensor(), spp=PATHS_PER_PART)) * reflectance / np.pi
        for part, reflectance in zip(shapes, reflectances, strict=True)
    ]


def solved(mesh, solution):
    """The same from a radiosity solution. What is buried counts as black, as it does in Mitsuba."""
    skin, faces = solution.skin, solution.layout.faces
    reflected = solution.radiance() - solution.emission[skin.tile]
    return [
        (skin.areas * (mesh.material_ids[skin.face] == row))
        @ reflected
        / faces.areas[mesh.material_ids[faces.parent] == row].sum()
        for row in range(len(mesh.materials))
    ]


def main():
    if len(sys.argv) > 1:
        mesh, lamps = rl.load(sys.argv[1]), []
        solution = radiosity.solved(mesh)
    else:
        scene = Radiosity()
        scene.run_for(0)
        mesh, solution, (lamp, radiance) = scene.room(), scene.solution, scene.lamp()
        # The room's lamp is a part of the ceiling that glows, so it stops no light.
        lamps = [shape("lamp", lamp.vertices[lamp.faces], {"type": "null"}, radiance)]
    worst = 0
    rows = zip(mesh.materials, solved(mesh, solution), path_traced(mesh, lamps), strict=True)
    for material, ours, theirs in rows:
        error = max(ours / theirs - 1, key=abs)
        worst = max(worst, abs(error))
        print(f"{material.name:12} {ours.round(4)} Mitsuba {theirs.round(4)} {error:+.2%}")
    print(f"Largest difference: {worst:.2%}")
    return int(worst > TOLERANCE)


if __name__ == "__main__":
    sys.exit(main())
