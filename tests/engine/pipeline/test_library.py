"""The public edge: what it takes, what it says about mistakes, and what it leaves untouched."""

import io
import pickle

import numpy as np
import pytest

import rasterlab as rl
from geometry import FRONT, square
from rasterlab import shapes
from rasterlab.core import matrices

CUBE = shapes.cube(2)
VERTICES, FACES = CUBE.vertices, CUBE.faces


def picture(scene):
    return rl.render(scene, width=24, height=18).color


@pytest.mark.parametrize(
    "scene",
    [
        rl.Mesh(VERTICES.tolist(), FACES.tolist()),
        rl.Mesh(VERTICES.astype(np.int8), FACES.astype(np.uint64)),
        rl.Mesh(np.asfortranarray(VERTICES, ">f4"), FACES.astype(float)),
        rl.Mesh(VERTICES.astype(np.float16).repeat(2, axis=1)[:, ::2], np.asfortranarray(FACES)),
        rl.Mesh(np.vstack([VERTICES, [(99, 99, 99)]]), FACES),
        (VERTICES, FACES),
        iter([rl.Model(CUBE, colors=(255, 255, 255))]),
        (VERTICES.tolist(), FACES.tolist()),
        [rl.Model(CUBE), rl.Mesh([], []), rl.Model(CUBE, np.zeros((0, 4, 4)))],
    ],
)
def test_any_ordinary_form_gives_the_same_picture(scene):
    np.testing.assert_array_equal(picture(scene), picture(CUBE))


def test_paths_and_files(tmp_path):
    text = "".join(f"v {x} {y} {z}\n" for x, y, z in VERTICES) + "".join(
        f"f {a} {b} {c}\n" for a, b, c in FACES + 1
    )
    path = tmp_path / "cube.obj"
    path.write_text(text)
    wanted = rl.render(CUBE, width=24, height=18).depth
    with path.open("rb") as file:
        for scene in (path, str(path), file):
            np.testing.assert_array_equal(rl.render(scene, width=24, height=18).depth, wanted)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: rl.Mesh(VERTICES.T, FACES), r"vertices: wanted shape \(V, 3\), got \(3, 8\)"),
        (lambda: rl.Mesh(VERTICES, FACES + 1), r"faces: wanted .* 0 to 7 .* got 8 in row 1"),
        (lambda: rl.Mesh(VERTICES, FACES - 1), "faces: .* got -1"),
        (lambda: rl.Mesh(VERTICES, FACES * 0.5), "faces: wanted whole numbers"),
        (lambda: rl.Mesh(VERTICES, [[0, 1, 2], [0, 1]]), "faces: .* unequal length"),
        (lambda: rl.Mesh(VERTICES, FACES, uvs=np.zeros((7, 2))), r"uvs: .*\(8, 2\).* got \(7, 2\)"),
        (lambda: rl.Mesh("cube.obj"), "vertices: wanted real numbers"),
        (lambda: rl.Model(CUBE, rl.translate((1, 2, 3)).T), "transposed"),
        (lambda: rl.render(42), "mesh: wanted a Mesh.* got int"),
        (lambda: rl.render(CUBE, 640), "camera: wanted rl.Camera"),
        (lambda: rl.render(CUBE, width=0), "width: .* got 0"),
        (lambda: rl.render(CUBE, width=16000, height=16000), "at most 67,108,864 pixels"),
        (lambda: rl.render(CUBE, shading="phong"), "shading: wanted one of 'unlit'"),
        (lambda: rl.render(CUBE, samples=3), "samples: .* got 3"),
        (lambda: rl.render(CUBE, None, 8, 8, "flat", "back"), "cull: .* got 'back'"),
        (lambda: rl.render(CUBE, point_size=300), "point_size: .* 1 to 256, got 300"),
        (lambda: rl.render(CUBE, sample=4), "unexpected keyword argument 'sample'"),
        (lambda: rl.render(CUBE, background="#12345"), "background: wanted #rrggbb"),
        (lambda: rl.Camera.look_at((1, 1, 1), (1, 1, 1)), "target: wanted a point other than eye"),
        (lambda: rl.Camera.look_at((0, 0, 1), (0, 0, 0), fov=180), "fov: .* got 180"),
        (lambda: rl.Camera.look_at((0, 0, 1), (0, 0, 0), near=2, far=1), "far: wanted more than"),
        (
            lambda: rl.Camera.from_opencv(np.eye(3), 2 * np.eye(3), (0, 0, 1)),
            "R: wanted a rotation",
        ),
        (
            lambda: rl.Camera.from_opencv([[9, 0, 0], [0, 9, 0], [4, 4, 1]], np.eye(3), (0, 0, 1)),
            "K: ",
        ),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises((ValueError, TypeError), match=message):
        mistake()


def test_a_warning_points_at_the_line_that_asked_for_the_picture():
    with pytest.warns(rl.EmptyPictureWarning) as caught:
        rl.render([], width=4, height=4)
    assert [warning.filename for warning in caught] == [__file__]


def looking(eye, target, **lens):
    return {"camera": rl.Camera.look_at(eye, target, **lens)}


@pytest.mark.parametrize(
    ("scene", "options", "reason"),
    [
        ([], {"ground": True}, "no triangles"),
        (rl.Mesh(np.full((3, 3), np.nan), [(0, 1, 2)]), {}, "finite"),
        (CUBE, looking((0, 0, 5), (0, 0, 9)), "behind the camera"),
        (CUBE, {"camera": rl.Camera.orthographic((0, 0, 5), (0, 0, 9))}, "behind the camera"),
        (CUBE, looking((0, 0, 5), (0, 0, 0), far=2), "depths 4 to 6, out of the range"),
        (CUBE, looking((0, 0, 5), (0, 0, 0), near=7), "out of the range"),
        (CUBE, looking((0, 0, 5), (9, 0, 0)), "outside the field of view"),
        (CUBE, looking((0, 0, 1e5), (0, 0, 0)), "smaller than a pixel"),
        (square(), {**looking((0, 0, -5), (0, 0, 0)), "cull": True}, "culled"),
        (square(materials=rl.Material(opacity=0, alpha_mode="mask")), {}, "transparent"),
        (square(materials=rl.Material(opacity=0)), {}, "transparent"),
    ],
)
def test_an_empty_picture_says_why(scene, options, reason):
    with pytest.warns(rl.EmptyPictureWarning, match=reason):
        assert (
            rl.render(scene, width=16, height=16, background="white", **options).color == 255
        ).all()


@pytest.mark.parametrize("size", [(60, 20), (20, 60)])
def test_the_default_camera_frames_the_whole_scene(size):
    mask = rl.render(rl.Model(CUBE, rl.translate((70, 0, 9))), None, *size).mask
    assert mask.sum() > 100
    assert mask.sum() == mask[1:-1, 1:-1].sum()


def test_a_mesh_is_cut_off_from_its_inputs():
    vertices = VERTICES.copy()
    mesh = rl.Mesh(vertices, FACES)
    vertices *= 2
    assert (mesh.vertices == VERTICES).all()
    with pytest.raises(ValueError, match="read-only"):
        mesh.vertices[0] = 1


def test_meshes_cameras_and_frames_pickle():
    mesh = shapes.sphere(materials=rl.Material(texture=[[0, 255]]))
    frame = rl.render(mesh, FRONT, 16, 16, lambda f: f.lit)
    mesh_copy, camera_copy, frame_copy = pickle.loads(pickle.dumps((mesh, FRONT, frame)))
    again = rl.render(mesh_copy, camera_copy, 16, 16)
    for name in ("color", "depth", "normals"):
        np.testing.assert_array_equal(getattr(frame_copy, name), getattr(again, name))


def test_frames_are_arrays_and_show_themselves():
    frame = rl.render(CUBE, width=5, height=4)
    np.testing.assert_array_equal(np.asarray(frame), frame.color)
    saved = io.BytesIO()
    frame.save(saved, "png")
    assert frame._repr_png_() == saved.getvalue()
    assert saved.getvalue().startswith(b"\x89PNG")


def test_matrix_conventions():
    assert (rl.translate((1, 0, 0)) @ rl.rotate((0, 0, 1), 90) @ (1, 0, 0, 1)) == pytest.approx(
        (1, 1, 0, 1)
    )
    assert matrices.look_at((3, 0, 0), (0, 0, 0)) @ (0, 1, -2, 1) == pytest.approx((2, 1, -3, 1))
    assert matrices.perspective(90, 2, 1, 9) @ (2, 1, -1, 1) == pytest.approx((1, 1, -1, 1))
    assert matrices.perspective(90, 2, 1, 9) @ (0, -9, -9, 1) == pytest.approx((0, -9, 9, 9))
    assert matrices.orthographic(4, 2, 1, 9) @ (4, -2, -9, 1) == pytest.approx((1, -1, 1, 1))


@pytest.mark.parametrize(
    ("angles", "up", "eye"),
    [
        ((0, 0), (0, 1, 0), (0, 0, 2)),
        ((90, 0), (0, 1, 0), (2, 0, 0)),
        ((0, 90), (0, 1, 0), (0, 2, 0)),
        ((0, 0), (0, 0, 1), (0, -2, 0)),
        ((90, 0), (0, 0, 1), (2, 0, 0)),
    ],
)
def test_orbit_angles_and_rays(angles, up, eye):
    camera = rl.Camera.orbit((0, 0, 0), 2, *angles, up=up)
    origin, direction = camera.ray(8, 6, 16, 12)
    np.testing.assert_allclose([camera.eye, origin, -2 * direction], [eye] * 3, atol=1e-12)
