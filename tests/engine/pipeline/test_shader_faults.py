"""What a shader's author is told."""

import numpy as np
import pytest

import rasterlab as rl
from geometry import FRONT, square
from rasterlab import shapes

pytestmark = pytest.mark.usefixtures("either_path")


def drawn(body, mesh=None, size=24):
    shader = rl.Shader.from_source(f"def fragment(f):\n    d = f.depth\n    {body}", "mine.py")
    return rl.render(mesh or shapes.sphere(columns=12, rows=6), FRONT, size, size, shader)


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        ("if d > 1: return 1", r"np\.where\(test, a, b\)"),
        ("return max(d, 0)", r"np\.maximum"),
        ("return f.normals", r"Did you mean normal\?"),
        ("return f.colour", r"Did you mean color\?"),
        ("return normalise(f.view)", r"Did you mean normalize\?"),
        ("return vec3(d, d, d)", r"Did you mean vec\?"),
        ("return sin(d)", r"Did you mean np\.sin\?"),
        ("return np.flor(d)", r"Did you mean floor\?"),
    ],
)
def test_the_usual_slips_get_advice(body, advice):
    with pytest.raises(rl.ShaderError, match=f"mine.py, line 3: .*{advice}") as caught:
        drawn(body)
    assert "a.any()" not in str(caught.value)


@pytest.mark.parametrize(("name", "meant"), [("fragmnet", "fragment"), ("Vertex", "vertex")])
def test_a_misspelt_entry_point_is_named(name, meant):
    with pytest.raises(rl.ShaderError, match=rf"line 2: .*found {name}\. Did you mean {meant}\?"):
        rl.Shader.from_source(f"\ndef {name}(f):\n    return 1")


@pytest.mark.parametrize(
    "result",
    [
        "d / d.max()",
        "d.min() / 9",
        "(d - np.min(d)) / np.ptp(d + f.x)",
        "d > d.mean()",
        "np.roll(f.uv.x, 1)",
        "np.cumsum(d) / 1e3",
        "f.normal / np.linalg.norm(f.normal)",
        "f.light(f.color * f.x / f.x.max())",
        "f.lights[0].cosine / f.lights[0].cosine.max()",
        "d / d.max() + np.random.normal(0, 0.02, len(d))",
    ],
)
@pytest.mark.parametrize("mesh", [None, square()], ids=["ball", "one depth"])
def test_a_result_that_depends_on_other_pixels_is_refused(result, mesh):
    with pytest.raises(rl.ShaderError, match=r"line 3: .*depends on the others.*uniform"):
        drawn(f"return {result}", mesh)


def test_so_is_one_that_depends_on_other_vertices():
    shader = rl.Shader(vertex=lambda v: v.position / v.position.y.max())
    with pytest.raises(rl.ShaderError, match="depends on the others"):
        rl.render(shapes.cube(), FRONT, 8, 8, shader)


@pytest.mark.parametrize(
    "body",
    [
        "return np.random.random(len(d))",
        "return np.random.random(len(d)) < 0.5",
        "return np.random.default_rng().random(len(d)) > 0.99",
        "return f.light(f.color * np.random.default_rng(1).random(d.shape))",
        "return sum(light.color * light.cosine for light in f.lights)",
        "return np.linalg.norm(f.normal, axis=0)",
        "return np.stack([f.x, f.y], 1).max(1) / 24",
        "return np.linspace(0, 1, 999)[f.face]",
        "while (d < 40).any(): d = np.where(d < 40, d + f.depth, d)\n    return d / 50",
    ],
)
@pytest.mark.parametrize("size", [3, 24])
def test_noise_and_work_within_one_pixel_are_allowed(body, size):
    assert drawn(body, size=size).mask.any()


def test_the_check_leaves_printing_and_seeded_noise_alone(capsys):
    np.random.seed(1)  # noqa: NPY002
    first = drawn("print(d.max()); return np.random.random(len(d))", square(), 8)
    following = np.random.random()  # noqa: NPY002
    assert following == np.random.RandomState(1).random(first.mask.sum() + 1)[-1]
    assert capsys.readouterr().out == "5.0\n"
