import numpy as np
import pytest

import rasterlab as rl
from geometry import FRONT, square
from rasterlab.playground.opening import OwnModel
from rasterlab.playground.teaching.canvas import CORAL, SLATE, YELLOW, Canvas, rgb
from rasterlab.playground.teaching.outside import frustum_corners
from rasterlab.playground.teaching.views import MIP_COLORS, OVERDRAW_COLORS, VIEWS
from rasterlab.scenes.exhibit import Exhibit
from rasterlab.scenes.model import ModelFile


def has_color(pixels, color):
    return np.abs(pixels[..., :3] - np.array(rgb(color)) * 255).max(axis=-1) < 3


def has_hue(pixels, color):
    """Of this colour, however dimly lit."""
    shares = pixels[..., :3] / pixels[..., :3].sum(axis=-1, keepdims=True)
    return np.abs(shares - np.array(rgb(color)) / sum(rgb(color))).max(axis=-1) < 0.01


def test_each_view_is_its_own_picture_fused_or_not(show):
    pictures = set()
    for stage in VIEWS:
        plain, fused = (show(stage=stage, near=2.45, fused=on).pixels for on in (False, True))
        assert np.abs(plain.astype(int) - fused).max() <= 1, stage
        pictures.add(plain.tobytes())
    assert len(pictures) == len(VIEWS)


@pytest.mark.parametrize("mesh", [rl.Mesh([(0, 0, 0), (1, 1, 1)]), rl.Mesh(np.eye(3), [(0, 1, 1)])])
def test_points_and_empty_pictures_can_be_looked_into(show, mesh):
    session = show()
    session.show_model(OwnModel(ModelFile("odd.ply"), Exhibit([mesh])))
    for name, value in [*(("stage", v) for v in VIEWS), ("outside", True), ("slow_motion", True)]:
        session.choose(name, value)
        assert session.picture()["lesson"]["view"]["caption"]
    assert session.picture()["lesson"]["walk"]["verdict"] == "No triangle covers a pixel."


def test_weights_normals_and_ids_are_the_frames(show):
    for stage, read in [
        ("Barycentric weights", lambda frame: frame.barycentrics),
        ("Normals", lambda frame: frame.normals / 2 + 0.5),
    ]:
        session = show("model", stage=stage)
        error = session.pixels[..., :3] - 255 * read(session.frame)
        assert np.abs(error[session.frame.mask]).max() < 1
    session = show(stage="Triangle ids")
    colors, faces = session.pixels.view(np.int32).ravel(), session.frame.face_id.ravel()
    assert len(set(zip(colors, faces, strict=True))) == len(set(colors)) == len(set(faces)) == 7


def test_the_z_buffer_is_brighter_where_nearer(show):
    session = show(stage="Z-buffer")
    depth, grey = session.frame.depth[session.frame.mask], session.pixels[session.frame.mask, 0]
    assert np.abs(np.interp(depth, [depth.min(), depth.max()], [255, 51]) - grey).max() < 1


def test_a_cube_is_two_layers_deep_and_one_when_culled(show):
    for cull, layers in (False, 2), (True, 1):
        session = show(stage="Overdraw", cull=cull)
        assert (has_color(session.pixels, OVERDRAW_COLORS[layers - 1]) == session.frame.mask).all()


def test_vertices_are_where_the_camera_projects_them(show):
    pixels = show(
        "triangle", stage="Vertices", fov=90, camera={"distance": 2}, size=(80, 80)
    ).pixels
    dots = has_color(pixels, YELLOW)
    assert dots[20, 40] & dots[50, 22] & dots[50, 57]
    assert dots.sum() == 3 * 7 * 7


def test_only_a_back_face_is_marked_as_culled(show):
    front, back = (show("triangle", stage="Culled faces", camera={"azimuth": a}) for a in (0, 180))
    assert not has_hue(front.pixels, CORAL).any()
    assert has_hue(back.pixels, CORAL)[36, 48]


@pytest.mark.parametrize("settings", [{"stage": "Clipped triangles"}, {"outside": True}])
def test_a_cut_is_marked_only_if_the_near_plane_makes_one(show, settings):
    def marked(**more):
        return has_hue(show("model", size=(200, 150), **settings, **more).pixels, CORAL).sum()

    assert marked(near=1) == marked(near=2.6, near_clip=False) == 0
    assert marked(near=2.6) > 20


def test_halving_the_picture_raises_the_mip_level_by_one(show):
    session = show(stage="Mip level", camera={"azimuth": 0, "elevation": 0})
    corners, paint = [(-1, -1, 0), (1, -1, 0), (1, 1, 0)], rl.Material(texture=np.ones((64, 64)))
    mesh = rl.Mesh(corners, [(0, 1, 2)], uvs=[(0, 0), (1, 0), (1, 1)], materials=paint)
    camera = rl.Camera.orthographic((0, 0, 3), (0, 0, 0))
    for level, side in enumerate((64, 32, 16)):
        job = type(session.job)([rl.Model(mesh)], camera, side, side, {"shading": "unlit"})
        assert has_color(session.draw(job), MIP_COLORS[level])[-2, -2]


def test_frustum_corners():
    camera = rl.Camera.look_at((0, 0, 5), (0, 0, 0), fov=90, near=1, far=6)
    corners = frustum_corners(
        rl.render(rl.Mesh([(0, 0, 0)]), camera, 40, 20).visibility.render_pass.view
    )
    assert corners[[0, 7]] == pytest.approx(np.array([(-2, -1, 4), (12, 6, -1)]))


@pytest.mark.parametrize("switch", ["depth_test", "perspective_correct", "near_clip"])
def test_each_switch_breaks_the_picture(show, switch):
    sound, broken = (show(stage="UVs", near=2.45, **{switch: on}).pixels for on in (True, False))
    assert (sound != broken).any(axis=2).sum() > 50


def painted(stage, scene, **options):
    frame = rl.render(scene, FRONT, 40, 40, **options)
    canvas = Canvas(frame.visibility)
    VIEWS[stage].paint(canvas, frame.visibility.keys)
    return canvas.pixels


def test_an_untextured_part_has_no_mip_level():
    halves = square(
        materials=[rl.Material(texture=np.ones((8, 8))), rl.Material()], material_ids=[0, 1]
    )
    pixels = painted("Mip level", halves)
    assert has_color(pixels, MIP_COLORS[0])[-2, -2]
    assert has_color(pixels, SLATE)[1, 1]


def test_the_shadow_map_is_depth_as_the_light_sees_it():
    from_behind = rl.DirectionalLight((0, 0, 1))
    pixels = painted("Shadow map", [square(1), square(0), square(-1, 0.4)], lights=[from_behind])
    assert pixels[[20, 5], 20, 0].tolist() == [255, 51]
