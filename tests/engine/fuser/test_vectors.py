"""Vectors meet matrices as they do in numpy, also in fused shaders."""

import numpy as np
import pytest

import rasterlab as rl
from rasterlab.vec import Vec, reflect, vec

TURN = rl.translate((0.1, 0.2, 0.3)) @ rl.rotate((0, 1, 0), 40)


@pytest.mark.parametrize("size", [2, 3, 4])
@pytest.mark.parametrize("form", [np.array, np.ndarray.tolist, lambda m: Vec(map(Vec, m))])
def test_products_match_numpy(size, form):
    rng = np.random.default_rng(size)
    matrix, points = rng.normal(size=(size, size)), rng.normal(size=(size, 7)).astype(np.float32)
    for got, wanted in [
        (form(matrix) @ Vec(points), matrix @ points),
        (np.dot(form(matrix), Vec(points)), matrix @ points),
        (Vec(points) @ form(matrix), (points.T @ matrix).T),
        (form(matrix) @ Vec(map(Vec, matrix.T)), matrix @ matrix.T),
    ]:
        np.testing.assert_allclose(np.array(tuple(got)), wanted, atol=1e-5)


def test_a_translation_moves_a_point():
    assert rl.translate((5, 0, 0)) @ vec(1, 0, 0, 1) == (6, 0, 0, 1)
    with pytest.raises(ValueError, match=r"vec\(\*p, 1\)"):
        rl.translate((5, 0, 0)) @ vec(1, 0, 0)


@pytest.mark.parametrize(
    "shader",
    [
        lambda f: (TURN @ vec(*f.position, 1)).xyz,
        lambda f: (f.uniforms["turn"] @ vec(*f.position, 1)).xyz,
    ],
)
def test_matrices_in_shaders_fuse(shader):
    frame = rl.render(rl.shapes.cube(), None, 16, 16, shading=shader, uniforms={"turn": TURN})
    wanted = np.clip((TURN @ [*frame.positions[8, 8], 1])[:3], 0, 1) * 255
    np.testing.assert_allclose(frame.color[8, 8, :3], wanted, atol=1)
    assert not frame.fallbacks


@pytest.mark.parametrize(
    "shader", [lambda f: 1 if f.normal > 0 else 0, lambda f: 1 if f.depth > 0 else 0]
)
def test_a_branch_on_pixels_is_refused_with_advice(shader):
    with pytest.raises(rl.ShaderError, match=r"np\.where"):
        rl.render(rl.shapes.cube(), None, 16, 16, shading=shader)


def test_reflect_turns_the_part_along_the_normal():
    assert reflect((1, -2, 3), (0, 1, 0)) == (1, 2, 3)
