"""Shaders that users write."""

import pickle

import numpy as np
import pytest

import rasterlab as rl
from geometry import FRONT, quiet_render, square
from rasterlab import shapes

pytestmark = pytest.mark.usefixtures("either_path")
ORANGE = np.array([1, 0.2, 0])


def test_inputs_are_the_pixel_s_own():
    def fragment(f):
        return f.uv.x, (f.position.y + 1) / 2, f.x / f.resolution.x * f.time

    color = quiet_render(square(), FRONT, 10, 10, fragment, uniforms={"time": 0.5}).color
    ramp = (np.arange(10) + 0.5) * 25.5
    np.testing.assert_allclose(color[3, :, 0], ramp, atol=0.51)
    np.testing.assert_allclose(color[::-1, 3, 1], ramp, atol=0.51)
    np.testing.assert_allclose(color[3, :, 2], ramp / 2, atol=0.51)


def test_lit_is_smooth_shading():
    ball = shapes.sphere(columns=12, rows=6)
    custom, built_in = (
        quiet_render(ball, None, 30, 30, s).color for s in (lambda f: f.lit, "smooth")
    )
    np.testing.assert_array_equal(custom, built_in)


def test_texture_and_vector_uniforms():
    uniforms = {"ink": rl.Texture([[0, 200]]), "tint": (1, 0.5, 0)}

    def fragment(f):
        return f.texture((0.75, 0.5), "ink") * f.uniforms["tint"]

    color = quiet_render(square(), FRONT, 4, 4, fragment, uniforms=uniforms).color
    assert (color == (200, 100, 0, 255)).all()


def test_a_vertex_shader_moves_depth_and_normals():
    shader = rl.Shader.from_source("def vertex(v):\n    return v.position + v.normal * v.uv.x * 2")
    frame = quiet_render(square(), FRONT, 4, 4, shader)
    np.testing.assert_allclose(frame.depth[0], 5 - np.array([0.25, 0.75, 1.25, 1.75]), rtol=1e-6)
    np.testing.assert_allclose(frame.normals - (-(0.5**0.5), 0, 0.5**0.5), 0, atol=1e-6)


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("width", [1, 3, 8])
def test_stacked_arrays_are_colours_too(axis, width):
    def fragment(f):
        return np.stack([f.x * 0 + 1, f.x * 0 + 0.2, f.x * 0], axis=axis)

    strip = rl.Model(square(), rl.scale((9, 1, 1)))
    assert (rl.render(strip, FRONT, width, 1, fragment).color == (255, 51, 0, 255)).all()


def test_changing_an_input_in_place_harms_nothing_else():
    def fragment(f):
        height = f.position.y
        height *= 0
        return height + 0.2

    assert (quiet_render(square(), FRONT, 4, 4, fragment).color[..., :3] == 51).all()


@pytest.mark.parametrize(
    ("source", "line", "cause"),
    [
        ("def fragment(f):\n    return (1, 0\n", 2, "SyntaxError"),
        ("\n\nraise SystemExit", 3, "SystemExit"),
        ("def fragment(f):\n    a = 1\n    return f.colour", 3, "colour"),
        ("def half(x):\n    return x / y\ndef fragment(f):\n    return half(f.x)", 2, "'y'"),
        ("def fragment(f):\n    f.x", 1, "not a number"),
        ("def vertex(v):\n    return v.uv", 1, "3 components, got 2"),
        ("def fragment(f):\n    return np.where(f.x > 1, (1, 0, 0), 0)", 2, r"vec\(x, y, z\)"),
        ("x = 1", None, "fragment or vertex"),
    ],
)
def test_faults_name_their_line(source, line, cause):
    with pytest.raises(rl.ShaderError, match=cause) as caught:
        rl.render(square(), FRONT, 4, 4, rl.Shader.from_source(source, "mine.py"))
    assert (caught.value.filename, caught.value.line) == ("mine.py", line)


@pytest.mark.parametrize("product", [np.dot, lambda a, b: a @ b, lambda a, b: b @ a])
def test_dot_products_with_a_numpy_vector(product):
    frame = quiet_render(
        square(), FRONT, 4, 4, lambda f: product(f.normal, np.array([0, 0.9, 0.2]))
    )
    assert (frame.color[..., :3] == 51).all()


@pytest.mark.parametrize("width", [1, 3, 4, 9])
@pytest.mark.parametrize(
    "fragment", [lambda f: ORANGE, lambda f: ORANGE * f.color, lambda f: f.color * ORANGE]
)
def test_numpy_vectors_are_constants(fragment, width):
    for paint in ({"colors": np.ones((4, 3))}, {"materials": rl.Material("white")}):
        strip = rl.Model(square(**paint), rl.scale((9, 1, 1)))
        assert (quiet_render(strip, FRONT, width, 1, fragment).color == (255, 51, 0, 255)).all()


def test_a_shader_from_source_pickles():
    shader = pickle.loads(pickle.dumps(rl.Shader.from_source("def fragment(f): return 0.2")))
    assert quiet_render(square(), FRONT, 1, 1, shader).color.tolist() == [[[51, 51, 51, 255]]]
