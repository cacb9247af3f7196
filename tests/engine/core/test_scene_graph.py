"""Poses against closed forms."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import rasterlab as rl
from rasterlab import fuser

CORNERS = np.identity(3)
TRIANGLE = rl.Mesh(CORNERS, [[0, 1, 2]], normals=CORNERS, tangents=np.c_[CORNERS[::-1], [-1] * 3])


def quaternion(axis, degrees):
    half = np.radians(degrees) / 2
    return np.array([*np.divide(axis, np.linalg.norm(axis)) * np.sin(half), np.cos(half)])


def moving(attribute, *keys):
    node = rl.SceneNode(mesh=TRIANGLE)
    return rl.SceneGraph([node], [rl.Animation([rl.Channel(node, attribute, *keys)])])


def placed(part):
    return part.mesh.vertices @ part.transforms[0, :3, :3].T + part.transforms[0, :3, 3]


def test_a_long_chain_is_the_product_of_its_transforms():
    rng, node, wanted = np.random.default_rng(0), None, np.identity(4)
    for _ in range(13):
        move, axis, size = rng.uniform(0.5, 1.5, (3, 3))
        turn = 3 * quaternion(axis, 50)  # its length doesn't matter
        node = rl.SceneNode("", node, translation=move, rotation=turn, scale=size, mesh=TRIANGLE)
        wanted = wanted @ rl.translate(move) @ rl.rotate(axis, 50) @ rl.scale(size)
    assert_allclose(rl.SceneGraph([node])[0].transforms[0], wanted)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("degrees", [0, 1e-4, 170])
def test_a_rotation_turns_steadily_the_short_way(sign, degrees):
    ends = quaternion((1, 2, 3), 20), sign * quaternion((1, 2, 3), 20 + degrees)
    turned = moving("rotation", [0, 10], ends).at(3)[0].transforms[0]
    assert_allclose(turned, rl.rotate((1, 2, 3), 20 + 0.3 * degrees), atol=1e-9)


def test_channels_with_keyframes_of_their_own_hold_still_outside_them():
    rng = np.random.default_rng(1)
    nodes = [rl.SceneNode(mesh=TRIANGLE) for _ in range(6)]
    keys = [(np.sort(rng.uniform(0, 3, n)), rng.random((n, 3))) for n in range(1, 7)]
    channels = [rl.Channel(n, "translation", *k) for n, k in zip(nodes, keys, strict=True)]
    scene = rl.SceneGraph(nodes, [rl.Animation(channels)])
    for seconds in (-1, *rng.uniform(0, 3, 8), 1e300):
        wanted = [[np.interp(seconds, times, axis) for axis in values.T] for times, values in keys]
        assert_allclose([part.transforms[0, :3, 3] for part in scene.at(seconds)], wanted)


def test_a_step_is_taken_at_its_time_as_a_file_stores_it():
    scene = moving("scale", np.float32([0, 0.1]), [[1] * 3, [2] * 3], "step")
    assert [scene.at(seconds)[0].transforms[0, 0, 0] for seconds in (0.0999, 0.1)] == [1, 2]


def test_a_cubic_spline_follows_any_cubic_exactly():
    curve, times = np.polynomial.Polynomial([1, -2, 0.5, 3]), np.array([0, 0.5, 2])
    keys = np.stack([curve.deriv()(times), curve(times), curve.deriv()(times)], axis=1)
    scene = moving("translation", times, keys[..., None].repeat(3, axis=2), "cubic")
    for seconds in (0.2, 0.5, 1.7, 2, 5):
        assert scene.at(seconds)[0].transforms[0, 0, 3] == pytest.approx(curve(min(seconds, 2)))


@pytest.mark.parametrize("is_fused", [True, False])
def test_a_skin_blends_its_joints_after_morphing(is_fused):
    root = rl.SceneNode(translation=(5e6, 0, 0))
    hip, knee = rl.SceneNode("", root), rl.SceneNode("", root, translation=(0, 2, 0))
    skin = rl.Skin([hip, knee], [[0, 1]] * 3, [[0, 1], [1, 3], [0, 0]])
    bulge = rl.MorphTarget(vertices=CORNERS)
    leg = rl.SceneNode("leg", root, mesh=TRIANGLE, skin=skin, morph_targets=[bulge])
    kick = [
        rl.Channel(knee, "rotation", [0], [quaternion((0, 0, 1), 90)]),
        rl.Channel(knee, "scale", [0], [(2, 1, 1)]),
        rl.Channel(leg, "weights", [0], [[0.5]]),
    ]
    with fuser.enabled(is_fused), fuser.fallbacks() as fallbacks:
        scene = rl.SceneGraph([leg], [rl.Animation(kick)])
        bent = scene.at(0)[0].mesh
    assert not fallbacks
    assert_allclose(scene[0].mesh.vertices, CORNERS, atol=1e-6)
    about_knee = rl.translate((0, 2, 0)) @ rl.rotate((0, 0, 1), 90) @ rl.scale((2, 1, 1))
    for vertex, share in enumerate((1, 0.75, 0)):
        blend = share * about_knee @ rl.translate((0, -2, 0)) + (1 - share) * np.identity(4)
        normal = np.linalg.inv(blend[:3, :3]).T @ CORNERS[vertex]
        tangent = blend[:3, :3] @ TRIANGLE.tangents[vertex, :3]
        assert_allclose(bent.vertices[vertex], blend[:3] @ [*1.5 * CORNERS[vertex], 1], atol=1e-6)
        assert_allclose(bent.normals[vertex], normal / np.linalg.norm(normal), atol=1e-6)
        assert_allclose(bent.tangents[vertex], [*tangent / np.linalg.norm(tangent), -1], atol=1e-6)


def test_joints_alone_place_a_skin():
    joint = rl.SceneNode(translation=(0, 0, 3))
    skin = rl.Skin([joint], [[0]] * 3, [[1]] * 3, [np.identity(4)])
    for size in (2, 0):
        scene = rl.SceneGraph([rl.SceneNode(scale=[size] * 3, mesh=TRIANGLE, skin=skin)])
        assert_allclose(placed(scene[0]), CORNERS + np.array([0, 0, 3]))


def test_what_keeps_its_shape_stays_the_same_object():
    still, rigid = rl.SceneNode(mesh=TRIANGLE), rl.SceneNode(mesh=TRIANGLE)
    soft = rl.SceneNode(mesh=TRIANGLE, morph_targets=[rl.MorphTarget(CORNERS)])
    slide = rl.Channel(rigid, "translation", [0, 9], [(0, 0, 0), (9, 0, 0)])
    swell = rl.Channel(soft, "weights", [0, 1], [[0], [1]])
    scene = rl.SceneGraph([still, rigid, soft], [rl.Animation([slide, swell])])
    first, second = scene.at(2), scene.at(3)
    assert first[0] is second[0] is scene[0]
    assert first[1].mesh is second[1].mesh is TRIANGLE
    assert first[2].mesh is second[2].mesh
    assert first[2].mesh.faces is TRIANGLE.faces
    assert second.at(0.5)[2].mesh.vertices[0, 0] == 1.5  # from the rest pose, not from its own


def test_cameras_and_lights_are_posed_too():
    camera, lamp = rl.Camera.look_at((0, 0, 1), (0, 0, 0)), rl.PointLight((0, 1, 0))
    node = rl.SceneNode(camera=camera, light=lamp)
    scene = rl.SceneGraph(
        [node], [rl.Animation([rl.Channel(node, "translation", [0], [(7, 0, 0)])])]
    )
    assert scene.lights == (lamp,)
    assert scene.at(0).lights[0].position == (7, 1, 0)
    assert_allclose(scene.at(0).cameras[0].eye, (7, 0, 1))


def test_mistakes_are_named():
    still = rl.SceneGraph([rl.SceneNode(mesh=TRIANGLE)])
    assert still.at(3) is still
    with pytest.raises(ValueError, match="animation: this scene has none, got 'run'"):
        still.at(0, "run")
    with pytest.raises(ValueError, match=r"values: wanted shape \(1, 4\), got \(1, 3\)"):
        moving("rotation", [0], [(0, 0, 1)])
    with pytest.raises(ValueError, match="skin: wanted a row for each of 3 vertices"):
        rl.SceneNode(mesh=TRIANGLE, skin=rl.Skin([rl.SceneNode()], [[0]], [[1]]))
