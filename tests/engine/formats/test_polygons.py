import numpy as np
import pytest
from numpy.testing import assert_allclose

from rasterlab.formats.polygons import MAX_CONCAVE_CORNERS, PolygonTooLargeError, triangulate


def star(rng, count):
    angles = (np.arange(count) + 0.4 * rng.random(count)) * 2 * np.pi / count
    return np.stack([np.cos(angles), np.sin(angles)], axis=1) * rng.uniform(0.1, 1, (count, 1))


def spiral(count):
    angles = np.linspace(0, 20, count)
    along = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    return np.vstack([along * (angles[:, None] + 3), (along * (angles[:, None] + 1))[::-1]])


KEYHOLE = [(0, 0), (4, 0), (4, 4), (0, 4), (0, 0), (1, 1), (1, 3), (3, 3), (3, 1), (1, 1)]
COMB = [(0, 0), (1, 0), (2, 0), (3, 0), (3, 2), (2, 2), (2, 1), (1, 1), (1, 2), (0, 2), (0, 1)]
REPEATS = [(0, 0), (0, 0), (2, 1), (4, 0), (2, 4), (2, 4), (0, 0)]


def assert_covered_exactly(outlines, place):
    """The triangles' areas add up to the shoelace area, so none overlaps or is turned over."""
    flat = np.vstack(outlines).astype(float)
    sizes = np.array([len(outline) for outline in outlines])
    rows = triangulate(place(np.pad(flat, ((0, 0), (0, 1)))), np.arange(len(flat)), sizes)
    (ax, ay), (bx, by), (cx, cy) = flat[rows].transpose(1, 2, 0)
    areas = np.abs((bx - ax) * (cy - ay) - (by - ay) * (cx - ax))
    shoelace = [x @ np.roll(y, -1) - y @ np.roll(x, -1) for x, y in map(np.transpose, outlines)]
    polygon = np.repeat(np.arange(len(sizes)), sizes - 2)
    assert_allclose(np.bincount(polygon, areas), shoelace, rtol=1e-9)
    signed = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
    assert signed.min() > -1e-9


@pytest.mark.parametrize("seed", range(4))
def test_concave_polygons_in_any_plane(seed):
    rng = np.random.default_rng(seed)
    outlines = [star(rng, count) for count in rng.integers(3, 40, 60)] + [spiral(60)]
    turn = np.linalg.qr(rng.normal(size=(3, 3)))[0]
    assert_covered_exactly(outlines, lambda points: points @ turn + 5e6)


@pytest.mark.parametrize("outline", [KEYHOLE, COMB, REPEATS])
@pytest.mark.parametrize("tilted", [False, True])
def test_holes_straight_corners_and_repeated_corners(outline, tilted):
    starts = [np.roll(outline, shift, axis=0) for shift in range(len(outline))]
    for seed in range(10 if tilted else 1):
        turn = np.linalg.qr(np.random.default_rng(seed).normal(size=(3, 3)))[0]
        assert_covered_exactly(starts, lambda p, turn=turn: (p @ turn).round(6) if tilted else p)


def test_tangled_and_collapsed_polygons_still_finish():
    points = np.vstack([np.random.default_rng(0).random((50, 3)), np.zeros((9, 3))])
    assert triangulate(points, np.arange(59), np.array([50, 9])).shape == (55, 3)


def test_only_concave_polygons_have_a_size_limit():
    count = MAX_CONCAVE_CORNERS + 1
    angles = np.arange(count) * 2 * np.pi / count
    disc = np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=1)
    assert len(triangulate(disc, np.arange(count), np.array([count]))) == count - 2
    disc[5] = 0
    with pytest.raises(PolygonTooLargeError):
        triangulate(disc, np.arange(count), np.array([count]))
