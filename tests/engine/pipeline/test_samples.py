"""Anti-aliasing and transparency, against each sample worked out alone with the textbook."""

import numpy as np
import pytest

import rasterlab as rl
from geometry import FRONT, linear_light, quiet_render, soup, square, srgb_levels
from rasterlab.pipeline import reference
from rasterlab.pipeline.tiles import SAMPLE_PATTERNS, SUBPIXELS

pytestmark = pytest.mark.usefixtures("either_path")
SIDE = 12


def seen_at(point, triangles, colors, behind):
    """Premultiplied linear RGBA. `triangles` are in pixels, with a z that grows towards the eye."""
    hits = [
        (reference.dot(reference.barycentric(*corners, point), corners[:, 2]), number)
        for number, corners in enumerate(triangles)
        if reference.covers(*corners, point)
    ]
    for _, number in sorted(hits):
        *rgb, alpha = colors[number]
        behind = np.r_[linear_light(rgb), 1] * alpha + behind * (1 - alpha)
    return behind


@pytest.mark.parametrize("samples", [2, 4, 8])
@pytest.mark.parametrize("has_glass", [False, True])
@pytest.mark.parametrize("backdrop", ["plain", "transparent", "photo"])
def test_a_pixel_is_the_mean_of_its_samples(samples, has_glass, backdrop):
    rng = np.random.default_rng(samples)
    centres = rng.uniform(1, SIDE - 1, (14, 1, 3))
    triangles = np.rint((centres + rng.normal(0, 2, (14, 3, 3))) * 16) / 16
    # Glass is pulled forward by its slope, for decals' sake, so no triangle is steep.
    slopes = rng.normal(0, 0.3, (14, 1, 2))
    triangles[..., 2] = 6 + centres[..., 2] / 9 + (slopes * (triangles - centres)[..., :2]).sum(-1)
    colors = np.c_[rng.random((14, 3)), np.where(has_glass & (np.arange(14) % 2 > 0), 0.5, 1)]
    materials = [rl.Material(rgb, opacity=alpha) for *rgb, alpha in colors]
    corners = (triangles / SIDE * 2 - 1) * (1, -1, 1)
    mesh = soup(corners, materials=materials, material_ids=np.arange(14))

    photo = np.dstack([rng.integers(0, 256, (SIDE, SIDE, 3)), np.full((SIDE, SIDE), 255)])
    if backdrop != "photo":
        photo[:] = (40, 90, 200, 255) if backdrop == "plain" else 0
    background = photo.astype(np.uint8) if backdrop == "photo" else photo[0, 0]
    frame = quiet_render(mesh, FRONT, SIDE, SIDE, "unlit", samples=samples, background=background)

    for y, x in np.ndindex(SIDE, SIDE):
        behind = np.r_[linear_light(photo[y, x, :3] / 255), photo[y, x, 3] / 255]
        points = np.divide(SAMPLE_PATTERNS[samples], SUBPIXELS) + np.array([x, y])
        *rgb, alpha = np.mean([seen_at(p, triangles, colors, behind) for p in points], axis=0)
        wanted = *srgb_levels(np.divide(rgb, alpha or 1)), 255 * alpha
        np.testing.assert_allclose(frame.color[y, x], wanted, atol=0.8, err_msg=f"at {x}, {y}")


def test_coincident_glass_keeps_its_draw_order_whatever_its_winding():
    pane = rl.shapes.grid(6, 6, size=1.5)
    faces = np.vstack([pane.faces, pane.faces[:, ::-1]])
    paint = [rl.Material(color, opacity=0.5) for color in ("red", "blue")]
    ids = np.arange(2).repeat(len(pane.faces))
    both = rl.Mesh(pane.vertices, faces, materials=paint, material_ids=ids)
    camera = rl.Camera.look_at((0.7, 1.9, 1.3), (0, 0, 0))
    frame = quiet_render(both, camera, 160, 160, "unlit", background="black")
    wanted = srgb_levels(np.array([0.5, 0, 0.25]))  # of equals, the first is in front
    assert frame.mask.mean() > 0.3
    assert (abs(frame.color[frame.mask][:, :3] - wanted) < 1).all()


def test_glass_gives_the_same_in_any_draw_order():
    rng = np.random.default_rng(0)
    panes = [
        rl.Model(
            square(materials=rl.Material(rng.random(3), opacity=0.3)),
            rl.rotate(rng.normal(size=3), 40),
        )
        for _ in range(12)
    ]
    one, other = (quiet_render(each, FRONT, 64, 64).color for each in (panes, panes[::-1]))
    assert len(np.unique(one.reshape(-1, 4), axis=0)) > 50
    np.testing.assert_array_equal(one, other)
