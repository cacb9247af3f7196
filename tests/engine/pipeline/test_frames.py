"""Whole frames are the same bytes fused and as numpy, with every feature."""

import numpy as np
import pytest

import rasterlab as rl
from geometry import quiet_render
from rasterlab import fuser, shapes

RNG = np.random.default_rng(7)
NOISE = RNG.integers(0, 256, (24, 17, 4), np.uint8)
KNOT = shapes.torus_knot(columns=50, rows=7)
BARE = rl.Mesh(KNOT.vertices, KNOT.faces, colors=RNG.random((len(KNOT.vertices), 3)))
MIXED = rl.Mesh(
    KNOT.vertices,
    KNOT.faces,
    uvs=KNOT.uvs * 5 - 2,
    materials=[
        rl.Material(texture=NOISE, alpha_mode="mask"),
        rl.Material("red", normal_map=NOISE, emission=0.1),
        rl.Material(texture=rl.Texture(NOISE, "mirror"), opacity_map=NOISE),
    ],
    material_ids=np.arange(len(KNOT.faces)) // 40 % 3,
)
FLOCK = rl.Model(
    shapes.cube(0.4), [rl.translate(p) for p in RNG.normal(size=(9, 3))], colors=RNG.random((9, 3))
)
INSIDE = rl.Camera.look_at((0.1, 0.2, 0.3), (1, 0, 0), fov=100)

CASES = {
    "flat": (KNOT, {"shading": "flat", "cull": True}),
    "vertex colours": (BARE, {"samples": 4, "background": "transparent"}),
    "materials": (MIXED, {"ground": True}),
    "nearest": (MIXED, {"filter": "nearest", "shading": "unlit"}),
    "clipped": (MIXED, {"camera": INSIDE, "filter": "bilinear", "wireframe": "overlay"}),
    "instances": ([FLOCK, KNOT], {"lights": [rl.PointLight((0, 0, 2), intensity=4)]}),
    "orthographic": (KNOT, {"camera": rl.Camera.framing(KNOT, orthographic=True), "shadows": True}),
    "wireframe": (FLOCK, {"wireframe": True}),
    "points": (rl.Mesh(KNOT.vertices), {"point_size": 3}),
}


@pytest.mark.parametrize("name", CASES)
def test_fused_equals_numpy(name):
    scene, options = CASES[name]
    outputs = []
    for is_fused in (True, False):
        with fuser.enabled(is_fused), fuser.fallbacks() as fallbacks:
            assert fuser.is_active() == is_fused
            frame = quiet_render(scene, width=83, height=61, **options)
            outputs.append(
                [frame.color, frame.depth, frame.face_id, frame.normals, frame.barycentrics]
            )
            assert frame.counts["pixels"] > 100
        assert fallbacks == []
    for fused, plain in zip(*outputs, strict=True):
        np.testing.assert_array_equal(fused, plain)
