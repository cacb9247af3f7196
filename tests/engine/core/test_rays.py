import numpy as np

from rasterlab.core.rays import intersect, triangle_planes
from rasterlab.vec import Vec


def meet(corners, origin, direction):
    planes = triangle_planes(np.array(corners, float)).transpose(0, 2, 1)
    return intersect(Vec(origin), Vec(direction), planes)


def test_intersections_solve_the_linear_system():
    random = np.random.default_rng(0)
    corners, (origin, direction) = random.normal(size=(500, 3, 3)), random.normal(size=(2, 3))
    columns = *(corners[:, k] - corners[:, 2] for k in (0, 1)), np.tile(-direction, (500, 1))
    solved = np.linalg.solve(np.stack(columns, axis=2), (origin - corners[:, 2])[..., None])
    u, v, t = solved[..., 0].T
    hit = meet(corners, origin, direction)
    np.testing.assert_allclose([hit.t, *hit.weights], [t, u, v, 1 - u - v], rtol=1e-7)
    np.testing.assert_array_equal(hit.is_inside, (u > 0) & (v > 0) & (u + v < 1))
    assert 10 < hit.is_inside.sum() < 490


def test_a_triangle_without_area_or_seen_edge_on_is_missed():
    corners = [[(0, 0, 0), (1, 0, 0), (2, 0, 0)], [(-1, 0, -1), (1, 0, -1), (0, 0, 1)]]
    assert not meet(corners, (0, 0, 0), (0, 0, 1)).is_inside.any()
