"""A few whole pictures against stored ones. Run this file to store them anew."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import rasterlab as rl
from rasterlab import shapes

FOLDER = Path(__file__).with_name("images")
CHECKS = rl.Texture(
    np.where(np.indices((8, 8, 1)).sum(axis=0) % 2, (230, 90, 40), 240), scale=(9, 1)
)
KNOT = shapes.torus_knot(columns=48, rows=8)
TEXTURED = KNOT.with_materials(rl.Material(texture=CHECKS, specular=0.4))
GLASS = shapes.sphere(0.8, 24, 12, materials=rl.Material("#5b9bff", opacity=0.4))
CLOUD = rl.Mesh(KNOT.vertices, colors=KNOT.normals / 2 + 0.5)
LAMPS = [
    rl.PointLight((2, 2, 2), "#ffd9a8", 9),
    rl.SpotLight((-2, 3, 1), (2, -3, -1), "#8fb8ff", 14),
]
PICTURES = {
    "flat": (KNOT, {"shading": "flat"}),
    "ground": (TEXTURED, {"ground": True, "samples": 4}),
    "lamps": (TEXTURED, {"lights": LAMPS, "shadows": True, "wireframe": "overlay"}),
    "glass": ([TEXTURED, GLASS], {"background": "transparent"}),
    "hidden-lines": (KNOT, {"wireframe": "hidden"}),
    "lines-and-points": (
        [CLOUD, shapes.box(KNOT.bounds), shapes.axes()],
        {"point_shape": "round", "point_size": 3},
    ),
}


def drawn(name):
    scene, options = PICTURES[name]
    return rl.render(scene, width=128, height=96, **options)


@pytest.mark.parametrize("name", PICTURES)
def test_the_picture_is_as_stored(name, tmp_path):
    with Image.open(FOLDER / f"{name}.png") as image:
        stored, now = np.asarray(image.convert("RGBA")), drawn(name).color
    difference = abs(now.astype(int) - stored).max(axis=2)
    Image.fromarray(np.uint8(np.minimum(difference * 32, 255))).save(tmp_path / "difference.png")
    assert difference.max() <= 1, f"see {tmp_path / 'difference.png'}"


if __name__ == "__main__":
    for name in PICTURES:
        drawn(name).save(FOLDER / f"{name}.png")
