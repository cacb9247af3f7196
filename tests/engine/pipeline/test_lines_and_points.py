"""Lines and points, alone and mixed with triangles."""

import numpy as np
import pytest

import rasterlab as rl
from geometry import FRONT, linear_light, quiet_render, square
from rasterlab import shapes

pytestmark = pytest.mark.usefixtures("either_path")
CLEAR = {"background": "transparent"}


def area_of(frame):
    return frame.color[..., 3].sum() / 255


@pytest.mark.parametrize("degrees", [0, 17, 45, 80, 90, 200])
@pytest.mark.parametrize("width", [0.5, 1, 3, 6])
def test_a_line_covers_its_length_times_its_width(degrees, width):
    line = rl.Lines([(-0.7, 0.013, 0), (0.7, 0.013, 0)], width=width)
    frame = quiet_render(rl.Model(line, rl.rotate((0, 0, 1), degrees)), FRONT, 100, 100, **CLEAR)
    ripple = 0.1 if degrees == 45 and width <= 1 else 0.02  # every pixel then errs the same way
    assert area_of(frame) == pytest.approx(70 * width + np.pi / 4 * width**2, rel=ripple)
    assert (frame.color[frame.color[..., 3] > 0, :3] == (255, 0, 0)).all()


def test_a_curve_of_tiny_segments_has_no_gaps_or_doubled_rims():
    angles = np.linspace(0, 2 * np.pi, 2000)
    ring = rl.Lines(0.8 * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles]), width=3)
    alpha = quiet_render(ring, FRONT, 100, 100, **CLEAR).color[..., 3] / 255
    radius = np.hypot(*np.mgrid[:100, :100] - 49.5)
    assert alpha.sum() == pytest.approx(2 * np.pi * 40 * 3, rel=0.03)
    assert (alpha[abs(radius - 40) < 0.9] == 1).all()


def test_lines_are_hidden_by_nearer_surfaces_but_not_by_their_own():
    def level(y, z):
        return rl.Lines([(-2, y, z), (2, y, z)], colors="lime")

    tilted = rl.Model(square(size=0.6), rl.rotate((0, 1, 0), 50))
    on_it = rl.Model(rl.Lines([(-0.5, -0.4, 0), (0.5, -0.4, 0)], colors="lime"), tilted.transforms)
    frame = quiet_render([level(0.4, -1), tilted, level(0, 1), on_it], FRONT, 20, 20)
    assert frame.object_id[[5, 9, 13], 10].tolist() == [1, 2, 3]
    assert frame.object_id[5, 1] == 0
    assert frame.depth[9, 10] == pytest.approx(4)
    assert frame.color[[9, 13], 10, :3].tolist() == [[0, 255, 0]] * 2
    assert (frame.normals[9] == 0).all()


def test_lines_and_glass_are_in_order_whichever_is_nearer():
    glass = square(materials=rl.Material("blue", opacity=0.5))
    through = rl.Lines([(-1, 0, -1), (1, 0, 1)], width=4)
    row = quiet_render([through, glass], FRONT, 20, 20, "unlit").color[9, :, :3]
    assert row[[3, 16]].tolist() == [[188, 0, 188], [255, 0, 0]]


def test_a_line_from_behind_the_eye_is_clipped_and_keeps_its_colours():
    line = rl.Lines([(0, -1, 2), (0, -1, -6)], colors=["black", "white"], width=2)
    frame = quiet_render(line, rl.Camera.look_at((0, 0, 0), (0, 0, -1), fov=90), 40, 40)
    rows = np.arange(25, 40)
    depth = 20 / (rows + 0.5 - 20)
    np.testing.assert_allclose(frame.depth[rows, 20], depth, rtol=1e-5)
    np.testing.assert_allclose(frame.color[rows, 20, 0], 255 * (depth + 2) / 8, atol=0.7)
    assert not frame.mask[:22].any()


@pytest.mark.parametrize(("shape", "area"), [("square", 1), ("round", np.pi / 4)])
def test_points_in_pixels_and_in_scene_units(shape, area):
    cloud = rl.Mesh([(-0.5, 0, -2), (1, 0, -4)])
    camera = rl.Camera.look_at((0, 0, 0), (0, 0, -1), fov=90)
    for options, widths in (
        ({"point_size": 20}, (20, 20)),
        ({"point_size": 0.6, "point_units": "scene"}, (30, 15)),
    ):
        ids = quiet_render(cloud, camera, 200, 200, point_shape=shape, **options).face_id
        counts = [np.count_nonzero(ids == n) for n in (0, 1)]
        assert counts == pytest.approx([area * width**2 for width in widths], rel=0.04)


def test_a_point_beside_the_picture_reaches_into_it():
    frame = quiet_render(rl.Mesh([(1.1, 0, 0)]), FRONT, 20, 20, point_size=6)
    assert frame.mask.sum() == 2 * 6


def test_a_cloud_has_only_the_normals_that_it_was_given():
    bare, given = rl.Mesh([(0, 0, 0)]), rl.Mesh([(0, 0, 0)], normals=[(0, 3, 4)])
    found = [quiet_render(cloud, FRONT, 4, 4).normals[2, 2] for cloud in (bare, given)]
    np.testing.assert_allclose(found, [(0, 0, 0), (0, 0.6, 0.8)], atol=1e-6)


def test_one_model_as_a_wireframe_among_solid_ones():
    scene = [rl.Model(square(1, 0.85), wireframe=True), square(0, 0.45, colors="blue")]
    row = quiet_render(scene, FRONT, 20, 20, "unlit", background="black", line_color="red").color[7]
    assert row[[1, 3, 7, 12], :3].tolist() == [[255, 0, 0], [0, 0, 0], [0, 0, 255], [255, 0, 0]]


def test_colours_by_face_by_name_and_with_alpha():
    halves = square().with_face_colors(["lime", "#0000ff80"])
    color = quiet_render(halves, FRONT, 8, 8, "unlit", **CLEAR).color
    assert color[[7, 0], [7, 0]].tolist() == [[0, 255, 0, 255], [0, 0, 255, 128]]
    ghost = rl.Model(square(colors="white"), colors="#ff000040")
    assert quiet_render(ghost, FRONT, 2, 2, "unlit", **CLEAR).color[0, 0].tolist() == [
        255,
        0,
        0,
        64,
    ]


def test_painting_a_mesh_replaces_its_texture():
    yellow = square(materials=rl.Material("orange", texture=[[(255, 255, 0)]]))
    assert (
        quiet_render(yellow.with_colors("blue"), FRONT, 2, 2, "unlit").color == (0, 0, 255, 255)
    ).all()


def test_a_picture_as_the_background_comes_through_unchanged():
    photo = np.random.default_rng(0).integers(0, 256, (12, 20, 3), np.uint8)
    pane = square(size=0.5, materials=rl.Material("white", opacity=0.25))
    frame = quiet_render(pane, FRONT, shading="unlit", background=photo, samples=4)
    np.testing.assert_array_equal(frame.color[~frame.mask, :3], photo[~frame.mask])
    seen = linear_light(frame.color[frame.mask, :3] / 255)
    np.testing.assert_allclose(
        seen, 0.25 + 0.75 * linear_light(photo[frame.mask] / 255), atol=0.006
    )
    with pytest.raises(ValueError, match="wanted a picture of 8x8, got 20x12"):
        rl.render(pane, FRONT, 8, 8, background=photo)


def test_the_lines_of_shapes():
    box = shapes.box([(0, 0, 0), (1, 2, 3)])
    lengths = np.linalg.norm(np.diff(box.vertices[box.segments], axis=1), axis=2)
    assert sorted(lengths.ravel()) == [1] * 4 + [2] * 4 + [3] * 4
    camera = rl.Camera.look_at((1, 2, 3), (0, 0, 0))
    pyramid = shapes.frustum(camera, 2, (40, 20)).vertices
    corners = [(-0.5, -0.5), (39.5, -0.5), (39.5, 19.5), (-0.5, 19.5)]
    np.testing.assert_allclose(camera.project(pyramid[:4], 40, 20), corners, atol=1e-9)
    np.testing.assert_allclose((camera.eye - pyramid[:4]) @ camera.pose[:3, 2], 2)
    assert len(shapes.grid_lines(4).segments) == 10
    color = quiet_render(shapes.axes(), FRONT, 20, 20).color
    assert color[[9, 4], [15, 9], :3].argmax(axis=1).tolist() == [0, 1]
