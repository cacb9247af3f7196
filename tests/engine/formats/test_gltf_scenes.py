"""What `load_scene` keeps of a glTF: parts, cameras, lights and animations."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import rasterlab as rl
from format_samples import SQUARE
from rasterlab.formats import LoadWarning, load_flat

QUARTER_TURN = [0, 0.5**0.5, 0, 0.5**0.5]  # about y, so that -z becomes -x


def placed(part):
    return part.mesh.vertices @ part.transforms[0, :3, :3].T + part.transforms[0, :3, 3]


def test_object_id_indexes_the_named_parts(scene_of, gltf):
    instancing = {"attributes": {"TRANSLATION": gltf.accessor([[2, 0, 0], [4, 0, 0]])}}
    gltf.json["meshes"][0]["name"] = "tile"
    gltf.json["nodes"] = [
        {"mesh": 0, "name": "first", "children": [1, 2, 3]},
        {"mesh": 0, "name": "hidden", "extensions": {"KHR_node_visibility": {"visible": False}}},
        {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": instancing}},
        {"mesh": 0, "name": "last", "translation": [6, 0, 0]},
    ]
    scene = scene_of(gltf)
    camera = rl.Camera.orthographic((4, 0.5, 5), (4, 0.5, 0), height=1)
    ids = rl.render(scene, camera, 8, 1).object_id[0, ::2]
    assert [scene.parts[n].name for n in ids] == ["first", "tile", "tile", "last"]
    assert [placed(scene.parts[n])[0, 0] for n in ids] == [0, 2, 4, 6]
    assert scene.parts[0].mesh is scene.parts[-1].mesh


def test_cameras_move_and_turn_with_their_nodes_but_do_not_scale(scene_of, gltf):
    gltf.json["cameras"] = [
        {"type": "perspective", "perspective": {"yfov": np.pi / 3, "znear": 0.5}},
        {"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 2, "znear": 0, "zfar": 9}},
    ]
    mount = {"camera": 0, "rotation": QUARTER_TURN, "scale": [2, 3, 4], "children": [2]}
    gltf.json["nodes"] = [
        {"mesh": 0, "children": [1]},
        mount,
        {"camera": 1, "translation": [0, 0, 1]},
    ]
    wide, flat = scene_of(gltf).cameras
    assert (wide.fov, wide.near, wide.far) == (pytest.approx(60), 0.5, None)
    assert (flat.height, flat.far) == (4, 9)
    assert_allclose(flat.view, rl.Camera.look_at((4, 0, 0), (0, 0, 0)).view, atol=1e-12)


def test_lights(read, gltf):
    lights = [
        {"type": "directional", "intensity": np.pi, "color": [0.25, 1, 0]},
        {"type": "point", "intensity": 2 * np.pi, "range": 7},
        {"type": "spot", "spot": {"innerConeAngle": np.pi / 6}},
    ]
    lamps = [{"extensions": {"KHR_lights_punctual": {"light": n}}} for n in (0, 1, 2, 2)]
    lamps[3]["extensions"]["KHR_node_visibility"] = {"visible": False}
    gltf.json["extensions"] = {"KHR_lights_punctual": {"lights": lights}}
    gltf.json["nodes"][0].update(
        rotation=QUARTER_TURN, translation=[1, 2, 3], children=[1, 2, 3, 4]
    )
    gltf.json["nodes"] += lamps
    sun, bulb, spot = read(gltf.glb(), name="a.glb", loader=load_flat).lights
    assert_allclose([sun.direction, spot.direction], [(-1, 0, 0)] * 2, atol=1e-12)
    assert_allclose([sun.linear_color, bulb.linear_color], [(0.25, 1, 0), (2, 2, 2)], 1e-6)
    assert (bulb.position, spot.position, bulb.range) == ((1, 2, 3), (1, 2, 3), 7)
    assert (spot.inner_angle, spot.outer_angle) == pytest.approx((30, 45))


def test_animations_by_name_in_each_interpolation(scene_of, gltf):
    ends = [[0, 0, 0], [0, 0, 8]]
    gltf.animate("translation", [1, 3], ends, "STEP", "jump")
    gltf.animate("/nodes/0/translation", [1, 3], ends, "LINEAR", "slide")
    cubic = [[9, 9, 9], ends[0], [0, 0, 0], [0, 0, 12], ends[1], [9, 9, 9]]  # z = (t - 1) ** 3
    gltf.animate("translation", [1, 3], cubic, "CUBICSPLINE")
    scene = scene_of(gltf)
    names = [animation.name for animation in scene.animations]
    assert (names, scene.animations[0].duration) == (["jump", "slide", "animation 2"], 3)
    heights = [placed(scene.at(2.5, name)[0])[0, 2] for name in names]
    assert heights == pytest.approx([0, 6, 1.5**3])


def test_an_animated_node_that_has_a_matrix_keeps_the_rest_of_it(scene_of, gltf):
    matrix = rl.translate((5, 0, 0)) @ rl.rotate((1, 2, 3), 170) @ rl.scale((1, -2, 3))
    gltf.json["nodes"][0]["matrix"] = matrix.T.ravel().tolist()
    gltf.animate("translation", [0], [[0, 7, 0]])
    matrix[:3, 3] = 0, 7, 0
    assert_allclose(scene_of(gltf).at(0)[0].transforms[0], matrix, atol=1e-12)


def test_weights_reach_every_primitive_that_has_targets(scene_of, gltf):
    still = dict(gltf.primitive)
    offsets = ([0, 0, 1], [1, 0, 0])
    gltf.primitive["targets"] = [{"POSITION": gltf.accessor([offset] * 4)} for offset in offsets]
    gltf.json["meshes"][0].update(primitives=[still, gltf.primitive], weights=[1, 1])
    gltf.json["nodes"][0]["weights"] = [0.5, 0]
    gltf.animate("weights", [0, 1], [[0], [0], [4], [-2]])
    scene = scene_of(gltf)
    assert_allclose(placed(scene[0])[[0, 4]], [[0, 0, 0], [0, 0, 0.5]])
    assert_allclose(placed(scene.at(0.5)[0])[[0, 4]], [[0, 0, 0], [-1, 0, 2]])


def test_eight_joints_with_weights_in_bytes_and_one_outside_the_scene(scene_of, gltf):
    for n, joint in enumerate((0, 1)):
        gltf.attributes[f"JOINTS_{n}"] = gltf.accessor([[joint, 99, 0, 0]] * 4, "uint8")
        gltf.attributes[f"WEIGHTS_{n}"] = gltf.accessor(
            [[127, 0, 0, 0]] * 4, "uint8", normalized=True
        )
    gltf.json["skins"] = [{"joints": [1, 2]}]
    gltf.json["nodes"] = [{"mesh": 0, "skin": 0, "children": [1]}, {}, {"translation": [0, 4, 0]}]
    gltf.animate("/nodes/1/translation", [0, 1], [[0, 0, 0], [0, 0, 6]])
    assert_allclose(placed(scene_of(gltf).at(1)[0]), SQUARE + np.array([0, 2, 3]))


def test_visibility_is_animated_and_other_pointers_are_named(scene_of, gltf):
    gltf.animate("/nodes/0/extensions/KHR_node_visibility/visible", [0, 1], [[1], [0]], "STEP")
    gltf.animate("/materials/0/emissiveFactor", [0], [[1, 0, 0]])
    with pytest.warns(LoadWarning, match="animation of materials/emissiveFactor is left out"):
        scene = scene_of(gltf)
    assert [len(scene.at(seconds)[0].mesh.faces) for seconds in (0.9, 1)] == [2, 0]


def test_a_damaged_animation_does_not_cost_the_model(mesh_of, scene_of, gltf):
    gltf.animate("scale", [2, 1], np.ones((2, 3)), name="walk")
    mesh_of(gltf)
    with pytest.warns(LoadWarning, match="'walk' is left out: times"):
        assert len(scene_of(gltf).at(1)[0].mesh.faces) == 2
