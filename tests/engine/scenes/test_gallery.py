import numpy as np
import pytest

from rasterlab.scenes.gallery.astronaut import astronaut
from rasterlab.scenes.gallery.physical import material_grid


def vertices_at(scene, seconds, animation):
    (part,) = scene.at(seconds, animation).parts
    return part.mesh.vertices @ part.transforms[0, :3, :3].T + part.transforms[0, :3, 3]


@pytest.mark.parametrize("animation", ["Walk", "Wave"])
def test_the_astronaut_moves_in_a_seamless_loop_with_a_foot_on_the_ground(animation):
    scene = astronaut()
    (duration,) = (each.duration for each in scene.animations if each.name == animation)
    poses = np.array([vertices_at(scene, t, animation) for t in np.linspace(0, duration, 13)])
    np.testing.assert_allclose(poses[0], poses[-1], atol=1e-6)
    assert np.linalg.norm(poses - poses[0], axis=2).max() > 0.4
    assert abs(poses[..., 1].min(axis=1)).max() < 0.04


def test_the_grid_grows_rougher_to_the_right_and_more_metallic_upwards():
    parts = material_grid().parts
    places = np.array([part.transforms[0, :2, 3] for part in parts])
    finishes = [(p.mesh.materials[0].roughness, p.mesh.materials[0].metallic) for p in parts]
    np.testing.assert_allclose((places - places.min(0)) / np.ptp(places, axis=0), finishes, 0, 1e-9)
