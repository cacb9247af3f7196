import numpy as np
import pytest

from rasterlab import scenes, shapes
from rasterlab.scenes.exhibit import Exhibit
from rasterlab.scenes.gallery import SAMPLES
from rasterlab.scenes.still import render_scene


@pytest.mark.parametrize(
    ("mesh", "volume"),
    [
        (shapes.cube(2), 8),
        (shapes.sphere(2), 4 / 3 * np.pi * 8),
        (shapes.torus(2, 0.5), 2 * np.pi**2 * 2 * 0.5**2),
        (
            shapes.tube(
                lambda u: np.stack([np.cos(shapes.TURN * u), np.sin(shapes.TURN * u), 0 * u]),
                lambda u, v: 0.2,
                64,
                32,
            ),
            2 * np.pi**2 * 0.2**2,
        ),
    ],
)
def test_closed_shapes_face_outwards_and_hold_their_volume(mesh, volume):
    assert np.linalg.det(mesh.vertices[mesh.faces]).sum() / 6 == pytest.approx(volume, rel=0.01)


def test_normals_are_those_of_the_true_surface_even_at_poles():
    sphere = shapes.sphere(3)
    np.testing.assert_allclose(sphere.normals, sphere.vertices / 3, atol=1e-3)
    np.testing.assert_allclose(shapes.grid(3, 2).normals, [(0, 1, 0)] * 12, atol=1e-6)


def test_the_gallery_starts_textured_and_has_a_large_sample():
    first, *others = (Exhibit(make()).scene.parts[0].mesh for make in SAMPLES.values())
    assert any(material.texture for material in first.materials)
    assert max(len(mesh.faces) for mesh in others) > 50_000


@pytest.mark.parametrize("sample", SAMPLES)
def test_each_sample_is_in_view_and_whole(sample):
    scene = scenes.create("model")
    scene.set("sample", sample)
    scene.run_for(2)
    color = np.asarray(render_scene(scene, 64, 64, ground=False))
    is_drawn = (color != color[0, 0]).any(axis=2)
    assert is_drawn.mean() > 0.08
    assert is_drawn[1:-1, 1:-1].sum() == is_drawn.sum()
