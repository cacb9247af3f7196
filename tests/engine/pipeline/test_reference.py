"""The fast path's lit, textured pictures against the textbook renderer's."""

import numpy as np
import pytest

import rasterlab as rl
from geometry import linear_light, quiet_render
from rasterlab import shapes
from rasterlab.pipeline import reference, reference_mipmaps

pytestmark = pytest.mark.usefixtures("either_path")
WIDTH, HEIGHT = 48, 36


def halved(image):
    return (image[::2, ::2] + image[1::2, ::2] + image[::2, 1::2] + image[1::2, 1::2]) / 4


@pytest.mark.parametrize("filter", ["bilinear", "trilinear"])
@pytest.mark.parametrize("near", [0.1, 1.9], ids=["whole", "clipped"])
@pytest.mark.parametrize("seed", range(2))
def test_a_lit_textured_model(seed, near, filter):
    rng = np.random.default_rng(seed)
    y, x = np.mgrid[:32, :32] * (np.pi / 16)
    image = np.dstack(
        [128 + 110 * np.sin(2 * x + n) * np.cos(3 * y + n) for n in rng.random(3) * 6]
    )
    mipmaps = [linear_light(image.round() / 255)]
    while filter == "trilinear" and len(mipmaps[-1]) > 1:
        mipmaps.append(halved(mipmaps[-1]))
    paint = rl.Material(texture=image, specular=0.5, shininess=20)
    ball = shapes.sphere(columns=9, rows=6, materials=paint)
    eye, to_light = (0.3, 0.9, 2.4), reference.normalize((rng.normal(), 1, 2))
    matrix = reference.model_matrix(0.9, rng.uniform(0, 360), rng.uniform(-0.1, 0.1, 3))

    camera = rl.Camera.look_at(eye, (0, 0, 0), near=near, far=9)
    sun = rl.DirectionalLight(np.negative(to_light))
    frame = quiet_render(
        rl.Model(ball, matrix),
        camera,
        WIDTH,
        HEIGHT,
        cull=True,
        lights=[sun],
        background="black",
        filter=filter,
    )
    lens = reference.perspective(45, WIDTH / HEIGHT, near, 9)
    view = reference.view_matrix(eye, (0, 0, 0), (0, 1, 0))
    setup = reference.Setup(
        matrix, view, lens, eye, to_light, [m.tolist() for m in mipmaps], specular=0.5, shininess=20
    )
    corners = np.hstack([ball.vertices, ball.normals, ball.uvs])[ball.faces]
    textbook = reference_mipmaps if filter == "trilinear" else reference
    wanted = np.array(textbook.render(corners.tolist(), setup, WIDTH, HEIGHT))

    assert (frame.counts["clipped"] > 0) == (near > 1)
    assert frame.mask.sum() > 200
    # The textbook draws the backs too. Our mip levels come from a logarithm that is good to 0.05.
    error = abs(frame.color[..., :3] - wanted)[frame.mask]
    assert error.max() <= (1 if filter == "bilinear" else 4)
    assert error.mean() < 0.3
    if near < 1:
        np.testing.assert_array_equal(frame.mask, wanted.any(axis=2))


@pytest.mark.parametrize("seed", range(4))
def test_a_hairline_is_strongest_in_the_textbook_line_s_pixels(seed):
    a, b = np.random.default_rng(seed).uniform(1, 31, (2, 2))
    camera = rl.Camera.orthographic((16, -16, 1), (16, -16, 0), height=32)
    edge = rl.Mesh([(a[0], -a[1], 0), (b[0], -b[1], 0)], [(0, 1, 1)])
    frame = quiet_render(
        edge, camera, 32, 32, wireframe=True, line_color="white", background="transparent"
    )
    strongest = {(x, y) for y, x in np.argwhere(frame.color[..., 3] > 127).tolist()}
    assert strongest == set(reference.line(a, b))
