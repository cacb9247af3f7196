"""Normals that are worked out from the faces."""

import numpy as np
import pytest

import rasterlab as rl
from geometry import soup
from rasterlab import shapes
from rasterlab.pipeline.normals import corner_normals, face_normals

pytestmark = pytest.mark.usefixtures("either_path")


def normals_of(mesh):
    return corner_normals(mesh).reshape(-1, 3, 3)


def is_flat(mesh):
    return np.allclose(normals_of(mesh), face_normals(mesh).normals[:, None, :3], atol=1e-5)


def can(sides=24):
    """The corners of a closed cylinder about z: the wall first, then the lids."""
    angles = np.arange(sides) * 2 * np.pi / sides
    low, high = (
        np.column_stack([np.cos(angles), np.sin(angles), np.full(sides, z)]) for z in (0, 3)
    )
    next_low, next_high = np.roll(low, -1, 0), np.roll(high, -1, 0)
    triples = [(low, next_low, next_high), (low, next_high, high)]
    triples += [(0 * low, next_low, low), (0 * low + (0, 0, 3), high, next_high)]
    return np.concatenate([np.stack(triple, axis=1) for triple in triples])


@pytest.mark.parametrize("flipped_share", [0, 0.5])
def test_a_can_is_round_with_sharp_rims_whatever_its_winding(flipped_share):
    corners = can()
    wanted = corners * (1, 1, 0)
    wanted[48:72], wanted[72:] = (0, 0, -1), (0, 0, 1)
    is_flipped = np.random.default_rng(1).random(len(corners)) < flipped_share
    corners[is_flipped], wanted[is_flipped] = corners[is_flipped, ::-1], -wanted[is_flipped, ::-1]
    np.testing.assert_allclose(normals_of(soup(corners)), wanted, atol=0.01)


def test_boxes_chamfers_and_blades_stay_sharp():
    assert is_flat(shapes.cube())
    assert is_flat(soup(can(8)))
    assert is_flat(soup(can(3) * (1, 0.05, 1)))


def test_smoothing_groups_overrule_the_angle():
    cube = shapes.cube()
    rounded = rl.Mesh(cube.vertices, cube.faces, smoothing_groups=[1] * 12)
    np.testing.assert_allclose(
        normals_of(rounded), cube.vertices[cube.faces] / 0.75**0.5, atol=0.05
    )
    assert is_flat(soup(can(), smoothing_groups=[0] * 96))
    assert is_flat(soup(can(), smoothing_groups=np.arange(96) + 1))


def test_given_normals_win_unless_broken():
    given = [(0.6, 0, 0.8), (np.nan, 0, 0), (0, 0, 0)]
    mesh = soup([[(0, 0, 0), (1, 0, 0), (0, 1, 0)]], normals=given)
    np.testing.assert_allclose(normals_of(mesh)[0], [given[0], (0, 0, 1), (0, 0, 1)], atol=1e-6)


def test_a_new_shape_gets_new_normals():
    mesh = soup(can())
    before = normals_of(mesh)
    turn = rl.rotate((1, 2, 3), 70)[:3, :3]
    np.testing.assert_allclose(
        normals_of(mesh.with_vertices(mesh.vertices @ turn.T)), before @ turn.T, atol=1e-5
    )
