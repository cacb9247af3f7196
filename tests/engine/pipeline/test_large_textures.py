"""A large image is read where it lies, and maps of one size together. Neither changes a pixel."""

import numpy as np
import pytest

import rasterlab as rl
from rasterlab import shapes
from rasterlab.pipeline import atlas, paint

CAMERA = rl.Camera.look_at((0.1, 0.08, 0.9), (0, 0, 0), fov=70)
"""So low over the floor that it sees texels both magnified and minified."""


def floor(wrap):
    random = np.random.default_rng(5)
    color, normal, values = (
        rl.Texture(random.integers(60, 256, (21, 34, 4), np.uint8), wrap, (5, 5), (-2, -3))
        for _ in range(3)
    )
    maps = {"normal_map": normal, "occlusion_map": values, "metallic_roughness_map": values}
    return shapes.grid(size=2, materials=rl.Material(texture=color, **maps))


def picture(mesh, filter):
    frame = rl.render(mesh, CAMERA, 96, 64, filter=filter, ambient=0.5)
    assert frame.fallbacks == []
    assert frame.color[frame.mask, :3].std() > 10
    return frame.color


@pytest.mark.usefixtures("either_path")
@pytest.mark.parametrize(("filter", "wrap"), [("trilinear", "repeat"), ("nearest", "clamp")])
def test_an_image_that_is_not_copied_looks_the_same(monkeypatch, filter, wrap):
    copied = picture(floor(wrap), filter)
    monkeypatch.setattr(atlas, "_MOST_COPIED", 100)
    mesh = floor(wrap)
    np.testing.assert_array_equal(picture(mesh, filter), copied)
    assert paint.paint_of(mesh, filter, True).map("color").texels.size < 21 * 34 / 2


def test_maps_that_are_read_together_look_the_same(monkeypatch):
    mesh = floor("repeat")
    together = picture(mesh, "trilinear")
    alike = paint.paint_of(mesh, "trilinear", True).alike
    assert alike == (("color", "normal", "occlusion metallic_roughness"),)
    monkeypatch.setattr(paint, "_alike", lambda maps: ())
    np.testing.assert_array_equal(picture(floor("repeat"), "trilinear"), together)
