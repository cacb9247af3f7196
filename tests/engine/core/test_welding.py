import numpy as np
import pytest

from rasterlab.core.welding import weld


@pytest.mark.parametrize("scale", [1, 0.1, 1e-30, 1e30])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_welding_finds_the_places_that_a_set_does(scale, dtype):
    points = (np.random.default_rng(0).integers(-12, 13, (20_000, 3)) * scale).astype(dtype)
    rows, place = weld(points)
    np.testing.assert_array_equal(points[rows][place], points)
    assert len(rows) == len(set(map(tuple, points.tolist())))


def test_buckets_change_nothing_but_the_number_of_reports(monkeypatch):
    points = np.random.default_rng(3).integers(-9, 10, (20_000, 3)).astype(np.float32)
    _, whole = weld(points)
    monkeypatch.setattr("rasterlab.core.welding._POINTS_AT_ONCE", 1000)
    fractions = []
    np.testing.assert_array_equal(weld(points, progress=fractions.append)[1], whole)
    assert 0 <= np.diff(fractions).min() <= np.diff([*fractions, 1]).max() < 0.05


def test_a_cell_size_joins_round_coordinates_that_rounding_has_parted():
    random = np.random.default_rng(1)
    exact = random.integers(-5, 6, (2000, 3)) / 8
    rows, place = weld(exact + random.uniform(-1e-12, 1e-12, exact.shape), 2**-20)
    np.testing.assert_array_equal(exact[rows][place], exact)
    assert len(rows) == len(np.unique(exact, axis=0))


def test_mirror_images_do_not_keep_equal_points_apart():
    corners = np.random.default_rng(2).integers(1 << 18, 1 << 19, (500, 3))
    bits = np.indices((2, 2, 2)).reshape(3, 8).T
    points = ((corners[:, None] + bits)[:, :, None] * (2.0 * bits - 1)).reshape(-1, 3)
    assert len(weld(np.tile(points, (3, 1)))[0]) == len(points)


def test_both_zeros_are_one_place_and_each_nan_is_its_own():
    _, place = weld(np.array([[0.0, 1, 2], [-0.0, 1, 2], [np.nan, 1, 2], [np.nan, 1, 2]]))
    assert place[0] == place[1]
    assert len(set(place)) == 3


def test_no_points_have_no_places():
    assert [len(part) for part in weld(np.zeros((0, 3)))] == [0, 0]
