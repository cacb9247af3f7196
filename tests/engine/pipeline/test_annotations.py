"""Masks and boxes, colour maps and skeletons."""

import numpy as np
import pytest

import rasterlab as rl
from rasterlab import shapes

PIXELS = rl.Camera.orthographic((10, -10, 9), (10, -10, 0), height=20)
"""At 20x20, x counts columns and -y counts rows."""
SQUARE = rl.Mesh([(0, 0, 0), (0, -4, 0), (4, -4, 0), (4, 0, 0)], [(0, 1, 2), (0, 2, 3)])


def test_each_instance_has_its_masks_and_boxes():
    places = [(2, -3, 0), (3, -3, 1), (18, 1, 0), (50, 0, 0)]
    squares = rl.Model(SQUARE, [rl.translate(place) for place in places])
    hidden = rl.Model(SQUARE, rl.translate((3, -3, -1)))
    frame = rl.render([rl.Mesh([]), squares, hidden], PIXELS, 20, 20, samples=4)
    found = [(a.box, a.full_box, a.visible_fraction) for a in map(frame.annotate, range(6))]
    assert found == [
        (None, None, 0),
        ((2, 3, 1, 4), (2, 3, 4, 4), 0.25),
        ((3, 3, 4, 4), (3, 3, 4, 4), 1),
        ((18, 0, 2, 3), (18, 0, 2, 3), 1),
        (None, None, 0),
        (None, (3, 3, 4, 4), 0),
    ]
    with pytest.raises(ValueError, match="object_id"):
        frame.annotate(-1)


def test_a_full_mask_is_the_mask_of_that_object_alone():
    K, rng = [[60, 0, 32], [0, 60, 24], [0, 0, 1]], np.random.default_rng(0)
    camera = rl.Camera.from_opencv(
        K, (0, 0, 0), (0, 0, 4), size=(64, 48), distortion=[-0.2, 0, 0, 0]
    )
    meshes = [shapes.torus(columns=12, rows=6), rl.Mesh(rng.normal(size=(40, 3))), shapes.box()]
    models = [rl.Model(mesh, rl.rigid(*rng.normal(0, 0.5, (2, 3)))) for mesh in meshes]
    frame = rl.render(models, camera, point_size=3)
    for number, model in enumerate(models):
        alone = rl.render(model, camera, point_size=3).mask
        np.testing.assert_array_equal(frame.annotate(number).full_mask, alone)


def test_a_colormap_runs_between_its_limits():
    ends = np.rint(255 * rl.colormap([[3, 7], [np.nan, np.inf]]))
    assert ends.tolist() == [[[68, 1, 84], [253, 231, 37]], [[128] * 3] * 2]
    own = rl.colormap([-9, 0, 1, 9], ["red", "blue"], limits=(0, 4))
    assert own.tolist() == [[1, 0, 0], [1, 0, 0], [0.75, 0, 0.25], [0, 0, 1]]
    assert rl.colormap([0, 1], "gray", limits=(1, 0))[:, 0].tolist() == [1, 0]
    assert rl.colormap([5, 5], ["red", "lime", "blue"]).tolist() == [[0, 1, 0]] * 2
    assert rl.colormap([]).shape == (0, 3)
    with pytest.raises(ValueError, match="viridis"):
        rl.colormap([1], "jet")


def test_a_skeleton_follows_the_pose_and_skips_nodes_that_are_no_joints():
    shoulder = rl.SceneNode("shoulder", rl.SceneNode("room", translation=(5, 0, 0)))
    hand = rl.SceneNode("hand", rl.SceneNode("elbow", shoulder), translation=(0, 2, 0))
    skin = rl.Skin([hand, shoulder], [[0]] * 4, [[1]] * 4)
    turn = rl.Channel(shoulder, "rotation", [0, 1], [(0, 0, 0, 1), (0, 0, 0.5**0.5, 0.5**0.5)])
    scene = rl.SceneGraph([rl.SceneNode(mesh=SQUARE, skin=skin)], [rl.Animation([turn])])
    bones = shapes.skeleton(scene.at(1))
    np.testing.assert_allclose(bones.vertices, [(3, 0, 0), (5, 0, 0)], atol=1e-6)
    assert bones.segments.tolist() == [[1, 0]]
    np.testing.assert_allclose(scene.at(1).bounds, [(5, -5, 0), (9, -1, 0)], atol=1e-6)
    assert len(shapes.skeleton(rl.SceneGraph([rl.SceneNode(mesh=SQUARE)])).segments) == 0
