import numpy as np
import pytest

import rasterlab as rl
from rasterlab.playground.session import Session
from rasterlab.scenes.shading import ShadingMethods

SIZE = 121


def alone(rings, shininess=60, **lens):
    """Each of the three spheres in the same place, under a light from the eye."""
    scene = ShadingMethods()
    scene.set("rings", rings)
    scene.set("shininess", shininess)
    frames = []
    for number, placed in enumerate(scene.models()):
        camera = rl.Camera.orbit(placed.transforms[0, :3, 3], 8, 11, 9, fov=16, **lens)
        options = {"lights": [rl.DirectionalLight(-camera.view[2, :3], intensity=0.7)]}
        model = scene.models_for(camera, options)[number]
        frames.append(rl.render(model, camera, SIZE, SIZE, **options))
    return frames


def test_flat_shading_gives_each_triangle_one_colour():
    flat, gouraud, _ = alone(6)
    for frame, is_even in ((flat, True), (gouraud, False)):
        pairs = np.column_stack([frame.face_id[frame.mask], frame.color[frame.mask]])
        assert (len(np.unique(pairs, axis=0)) == len(np.unique(pairs[:, 0]))) == is_even


def test_gouraud_shading_loses_a_highlight_that_phong_shading_keeps():
    _, gouraud, phong = (frame.color[..., 2].max() for frame in alone(6, shininess=200))
    assert phong > gouraud + 100


@pytest.mark.parametrize("orthographic", [False, True])
def test_on_a_fine_mesh_all_three_agree(orthographic):
    flat, gouraud, phong = alone(48, shininess=8, orthographic=orthographic)
    for frame, most in ((flat, 2.5), (gouraud, 0.6)):
        assert abs(frame.color.astype(int) - phong.color)[phong.mask, :3].mean() < most


def test_the_counts_are_those_of_a_closed_surface():
    figures = {name: int(text) for name, text in ShadingMethods().status().items()}
    assert figures["Vertices"] - figures["Triangles"] / 2 == 2  # Euler's formula


def test_the_pages_light_moves_on_all_three_and_each_is_named():
    session = Session()
    session.restore({"scene": "shading", "settings": {"playing": False, "light_azimuth": 90}})
    labels = session.tick(0, (180, 90))["labels"]
    assert [label["text"].split()[0] for label in labels] == ["Flat", "Gouraud", "Phong"]
    for number, label in enumerate(labels):
        rows, columns = np.nonzero(session.frame.object_id == number)
        assert columns.mean() == pytest.approx(label["u"] * 180, abs=1.5)
        brightness = session.pixels[rows, columns, 0]
        assert np.average(columns, weights=brightness) > columns.mean() + 0.5
