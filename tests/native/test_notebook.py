"""The Python side of notebooks. tests/page/notebook.spec.js runs a real JupyterLab."""

import base64
import io
import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import rasterlab as rl
from rasterlab import shapes

KNOT = shapes.torus_knot(columns=48, rows=8)
CENTRE = KNOT.bounds.mean(axis=0)
K = [[150, 0, 70], [0, 150, 66], [0, 0, 1]]


def show(scene=KNOT, camera=None, **options):
    with pytest.warns(UserWarning, match="outside a notebook"):
        return rl.show(scene, camera, width=160, height=120, **options)


def send(viewer, *contacts):
    """What the viewer answers to these."""
    answers = []
    viewer.send = answers.append
    viewer._handle_custom_msg({"view": 1, "contacts": contacts}, [])
    return answers


def drag(across, down, button="left"):
    end = {"x": 0.5 + across, "y": 0.5 + down}
    start = {"action": "down", "x": 0.5, "y": 0.5, "button": button}
    return start, {"action": "move", **end}, {"action": "up", **end}


@pytest.mark.parametrize("up", [(0, 1, 0), (0, 0, 1), (0, -1, 0)])
@pytest.mark.parametrize("size", [1e-6, 1, 1e7])
def test_a_drag_orbits_about_up_at_any_scale(up, size):
    model = rl.Model(KNOT, rl.scale(size) @ rl.translate((5, 6, 7)))
    viewer = show(model, up=up)
    assert send(viewer, *drag(0.15, 0.1)) == [{"view": 1, "problem": ""}]
    wanted = rl.Camera.framing(model, 4 / 3, 30 - 44, 20 + 22, up=up)
    np.testing.assert_allclose(viewer.camera.eye / size, wanted.eye / size, atol=1e-9)
    np.testing.assert_allclose(viewer.camera.view[:3, :3], wanted.view[:3, :3], atol=1e-9)


@pytest.mark.parametrize(
    "camera",
    [
        rl.Camera.from_opencv(K, np.eye(3), (0, 0, 5) - CENTRE, size=(160, 120)),
        rl.Camera.look_at(CENTRE + np.array((0, 1, 5)), CENTRE, up=(0.1, 1, 0), fov=30),
        rl.Camera.orbit(CENTRE, 5, elevation=90),
        rl.Camera.orbit(CENTRE, 5, orthographic=True),
    ],
)
def test_any_camera_pans_with_the_hand_zooms_and_goes_back(camera):
    viewer = show(camera=camera)
    first = viewer.frame.color
    points = CENTRE + np.array([(0, 0, 0), 0.3 * camera.pose[:3, 0]])
    before = camera.project(points, 160, 120)
    send(viewer, *drag(0.1, -0.1, "right"))
    moved = viewer.camera.project(points, 160, 120) - before
    np.testing.assert_allclose(moved, [(16, -12)] * 2)
    send(viewer, {"action": "reset"}, {"action": "zoom", "x": 0, "y": 0, "zoom": 2})
    after = viewer.camera.project(points, 160, 120)
    np.testing.assert_allclose(after[1] - after[0], 2 * (before[1] - before[0]), atol=1e-6)
    send(viewer, {"action": "reset"})
    np.testing.assert_array_equal(viewer.frame.color, first)


def test_it_draws_what_render_would_with_the_scenes_own_lights():
    lamp = rl.SceneNode(light=rl.DirectionalLight((0, 0, -1), "red"))
    scene = rl.SceneGraph([rl.SceneNode(mesh=KNOT), lamp])
    viewer = show(scene, background="transparent")
    send(viewer, *drag(0.1, 0))
    viewer.update(shading="flat")
    wanted = rl.render(scene, viewer.camera, 160, 120, "flat", samples=4, background="transparent")
    still = base64.b64decode(viewer._repr_mimebundle_()[0]["image/png"])
    np.testing.assert_array_equal(Image.open(io.BytesIO(still)), wanted.color)


def test_a_new_camera_and_size_are_steered_from():
    viewer = show()
    viewer.update(camera=rl.Camera.orbit(CENTRE, 5, 100), width=120)
    send(viewer, *drag(0.1, 0))
    np.testing.assert_allclose(viewer.camera.view, rl.Camera.orbit(CENTRE, 5, 78).view, atol=1e-8)


def test_a_file_and_a_generator_are_read_once():
    triangle = io.BytesIO(b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    viewer = show(triangle, lights=iter([rl.DirectionalLight((0, 0, -1))]), ambient=0)
    assert send(viewer, *drag(0.02, 0))[0]["problem"] == ""
    assert viewer.frame.color[viewer.frame.mask][:, 0].mean() > 150


def test_a_bad_update_is_refused_and_a_failed_frame_is_answered(monkeypatch):
    viewer = show()
    with pytest.raises(ValueError, match="samples"):
        viewer.update(samples=3)
    assert send(viewer, *drag(0.1, 0))[0]["problem"] == ""
    monkeypatch.setattr("rasterlab.notebook.viewer.render", lambda *_, **__: 1 / 0)
    assert send(viewer, *drag(0.1, 0))[0]["problem"].startswith("ZeroDivisionError")


def test_the_refusal_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(ImportError, match=r"pip install 'rasterlab\[notebook\]'"):
        rl.show(KNOT)


def test_whatever_ends_a_cell_shows_its_picture(tmp_path):
    cell = """
from IPython import InteractiveShell
formats = InteractiveShell.instance().display_formatter.format
from rasterlab.shapes import axes, cube
print("image/png" in formats(cube())[0])  # before any name of rl's is used
import rasterlab as rl
for each in (axes(), rl.Model(cube()), rl.SceneGraph([rl.SceneNode(mesh=cube())]), rl.Mesh([])):
    print("image/png" in formats(each)[0])
"""
    done = subprocess.run(
        [sys.executable, "-c", cell],
        env=os.environ | {"IPYTHONDIR": tmp_path},
        capture_output=True,
        text=True,
    )
    assert (done.stdout.split(), done.stderr) == (["True"] * 4 + ["False"], "")
