"""Direct light on a floor, from right beside a lamp to far from it."""

import numpy as np
import pytest

from rasterlab import fuser, shapes
from rasterlab.radiosity import lamps, meshing
from rasterlab.radiosity.lamp_samples import Lamps, sample
from rasterlab.radiosity.triangles import TriangleSoup
from rooms import box, square, to_a_wall

GAPS = np.geomspace(1e-3, 0.4, 200)
AROUND = np.column_stack([np.cos(np.arange(200)), np.zeros(200), np.sin(np.arange(200))])


def light_at(points, glowing, others=()):
    """The form factor from each point on the floor to the `glowing` triangles."""
    count, everything = len(glowing), np.concatenate([glowing, *others])
    white = Lamps(
        TriangleSoup(glowing, np.arange(count)), np.ones((count, 3)), np.zeros(count, int)
    )
    occluders = TriangleSoup(everything, np.arange(len(everything))).with_backs()
    with fuser.fallbacks() as fallbacks:
        *_, light = lamps.shine(white, occluders, points, np.tile((0, 1, 0), (200, 1)), 256, seed=0)
    assert fallbacks == []
    return light[:, 0]


def test_beside_a_finely_divided_box():
    whole = TriangleSoup(box(0.1, (0, 0.05, 0)), np.arange(12))
    along = 0.045 * AROUND[:, 2]
    points = np.column_stack([0.05 + GAPS, 0 * GAPS, along])
    light = light_at(points, meshing.refined(whole, lambda points: 0.008).corners)
    exact = to_a_wall(GAPS, 0.1, 0.05 + along) + to_a_wall(GAPS, 0.1, 0.05 - along)
    np.testing.assert_allclose(light, exact, rtol=0.02)


def test_beside_a_column():
    """Each face that is turned to a point is wholly in its view, so Lambert's formula is exact."""
    column = shapes.lathe(lambda v: (0.05, 0.15 * v), 32, 1)
    corners, points = column.vertices[column.faces], AROUND * (0.05 + GAPS[:, None])
    rays = corners - points[:, None, None]
    rays /= np.linalg.norm(rays, axis=-1, keepdims=True)
    following = np.roll(rays, -1, axis=2)
    across = np.cross(following, rays)
    terms = np.arccos((rays * following).sum(-1)) * across[..., 1] / np.linalg.norm(across, axis=-1)
    exact = terms.sum(axis=2).clip(min=0).sum(axis=1) / (2 * np.pi)
    np.testing.assert_allclose(light_at(points, corners), exact, rtol=0.03)


def test_under_a_ball():
    ball, points = shapes.sphere(0.05, 64, 32), AROUND * GAPS[:, None]
    centre = np.array([0, 0.05, 0])
    exact = (0.05 / np.linalg.norm(points - centre, axis=1)) ** 3
    light = light_at(points, (ball.vertices + centre)[ball.faces])
    np.testing.assert_allclose(light, exact, rtol=0.06)
    assert abs(light / exact - 1).mean() < 0.01


def test_a_wall_against_a_glowing_box_stops_its_light():
    wall = square((0.052, 0, -0.4), (0, 0.4, 0), (0, 0, 0.8))
    points = np.column_stack([0.052 + GAPS, 0 * GAPS, 0.045 * AROUND[:, 2]])
    assert light_at(points, box(0.1, (0, 0.05, 0)), [wall]).max() == 0


def test_a_bright_lamp_gets_more_samples_than_a_dim_one_of_its_size():
    panels = np.concatenate([square((x, 0, 0), (0.1, 0, 0), (0, 0.1, 0)) for x in (0, 0.3)])
    emission = np.repeat([[1.0] * 3, [16.0] * 3], 2, axis=0)
    both = Lamps(TriangleSoup(panels, np.arange(4)), emission, np.arange(4) // 2)
    samples = sample(both, 256, seed=0)
    assert 180 < len(samples) < 340
    assert (samples.points[:, 0] > 0.2).mean() > 0.85
    assert samples.areas @ samples.emission[:, 0] == pytest.approx(0.01 * 17)
