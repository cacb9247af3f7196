import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from format_samples import SQUARE
from rasterlab.formats import LoadError, LoadWarning, load_flat

QUARTER_TURN = [0, 0, 0.5**0.5, 0.5**0.5]  # about z


def facing(mesh):
    a, b, c = mesh.vertices[mesh.faces].transpose(1, 0, 2)
    normals = np.cross(b - a, c - a)
    return normals / np.linalg.norm(normals, axis=1, keepdims=True)


def test_the_three_containers_agree(read, gltf):
    external = (gltf.text("my%20data.bin"), {"my data.bin": gltf.binary})
    for content, others in [(gltf.glb(), {}), (gltf.text(), {}), external]:
        mesh = read(content, others, name="a.gltf")
        assert_array_equal(mesh.vertices[mesh.faces], SQUARE[[[0, 1, 2], [0, 2, 3]]])


def test_nodes_scale_then_turn_then_move_inside_their_parents(mesh_of, gltf):
    child = {"mesh": 0, "scale": [2, 1, 1], "rotation": QUARTER_TURN, "translation": [10, 0, 0]}
    parent = {"matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5412345.125, 1], "children": [1]}
    gltf.json["nodes"] = [parent, child, {"mesh": 0}]  # the last is in no scene
    mesh = mesh_of(gltf)
    assert_allclose(mesh.vertices[2], [9, 3, 5412345.125], rtol=0, atol=1e-9)
    assert len(mesh.faces) == 2


def test_mirrored_and_stretched_instances_keep_their_facing(mesh_of, gltf):
    gltf.attributes["POSITION"] = gltf.accessor(SQUARE[:, [0, 1, 0]])
    gltf.attributes["NORMAL"] = gltf.accessor([[-(0.5**0.5), 0, 0.5**0.5]] * 4)
    gltf.json["nodes"] = [{"mesh": 0, "children": [1]}, {"mesh": 0, "scale": [-3, 1, 1]}]
    mesh = mesh_of(gltf)
    assert (facing(mesh)[:, 2] > 0).tolist() == [True] * 4
    assert_allclose(mesh.normals[mesh.faces[:, 0]], facing(mesh), atol=1e-6)


def test_gpu_instances(mesh_of, gltf):
    moves = {"TRANSLATION": gltf.accessor([[0, 0, 1], [0, 0, 2], [0, 0, 3]])}
    gltf.json["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": moves}}
    assert mesh_of(gltf).vertices[::4, 2].tolist() == [1, 2, 3]


@pytest.mark.parametrize(("mode", "order"), [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
def test_strips_and_fans_face_one_way(mesh_of, gltf, mode, order):
    gltf.primitive.update(mode=mode, indices=gltf.accessor(np.c_[order], "uint8"))
    assert facing(mesh_of(gltf)).tolist() == [[0, 0, 1]] * 2


def test_points(mesh_of, gltf):
    gltf.primitive["mode"] = 0
    del gltf.primitive["indices"]
    mesh = mesh_of(gltf)
    assert (mesh.is_point_cloud, mesh.vertices.tolist()) == (True, SQUARE.tolist())


def test_interleaved_normalised_and_sparse_accessors(mesh_of, gltf):
    padded = np.int16([[0, 0, 0, 9], [32767, 0, 0, 9], [0, 0, 0, 9], [0, -32768, 0, 9]])
    sparse = {
        "count": 1,
        "indices": {"bufferView": gltf.view(bytes([2])), "componentType": 5121},
        "values": {"bufferView": gltf.view(np.int16([0, 0, 32767]).tobytes())},
    }
    view = gltf.view(padded.tobytes(), byteStride=8)
    gltf.json["accessors"][0].update(
        bufferView=view, componentType=5122, normalized=True, sparse=sparse
    )
    assert mesh_of(gltf).vertices.tolist() == [[0, 0, 0], [1, 0, 0], [0, 0, 1], [0, -1, 0]]


def test_morph_weights_then_joints_pose_a_mesh(mesh_of, gltf):
    gltf.primitive["targets"] = [{"POSITION": gltf.accessor([[0, 0, 2]] * 4)}]
    gltf.json["meshes"][0]["weights"] = [0.5]
    gltf.attributes["JOINTS_0"] = gltf.accessor([[0, 1, 0, 0]] * 4, "uint8")
    gltf.attributes["WEIGHTS_0"] = gltf.accessor([[0.75, 0.25, 0, 0]] * 4)
    unbind = np.identity(4)
    unbind[3, 1] = -4  # column-major
    binds = gltf.accessor([np.identity(4).ravel(), unbind.ravel()])
    gltf.json["skins"] = [{"joints": [1, 2], "inverseBindMatrices": binds}]
    skinned = {"mesh": 0, "skin": 0, "translation": [99, 0, 0]}
    gltf.json.update(nodes=[skinned, {}, {"translation": [8, 0, 0]}], scenes=[{"nodes": [0, 1, 2]}])
    assert_allclose(mesh_of(gltf).vertices, SQUARE + np.array([2, -1, 1]))


def test_linear_colors_become_srgb(mesh_of, gltf, image):
    material = gltf.paint(image((1, 2, 3, 4)))
    material["pbrMetallicRoughness"]["baseColorFactor"] = [0.2140, 0, 1, 0.25]
    gltf.attributes["COLOR_0"] = gltf.accessor([[55, 0, 255]] * 4, "uint8", normalized=True)
    mesh = mesh_of(gltf)
    assert_allclose([*mesh.materials[0].color, mesh.materials[0].opacity], [0.5, 0, 1, 0.25], 1e-3)
    assert_allclose(mesh.colors[0], [128 / 255, 0, 1], 1e-3)


@pytest.mark.parametrize("mode", [None, "MASK", "BLEND"])
def test_textures_wrap_and_alpha_modes(mesh_of, gltf, image, mode):
    gltf.paint(image((1, 2, 3, 4))).update({"alphaMode": mode, "alphaCutoff": 0.25} if mode else {})
    gltf.json.update(
        samplers=[{"wrapS": 33071, "wrapT": 33648}], textures=[{"source": 0, "sampler": 0}]
    )
    mesh = mesh_of(gltf)
    paint = mesh.materials[0]
    assert (paint.alpha_mode, paint.alpha_cutoff) == (
        (mode.lower(), 0.25) if mode else ("opaque", 0.5)
    )
    assert (paint.texture.wrap, paint.texture.image.tolist()) == (
        ("clamp", "mirror"),
        [[[1, 2, 3, 4]]],
    )
    assert mesh.uvs.tolist() == [[0, 0], [1, 0], [1, 1], [0, 1]]


def test_texture_transform(mesh_of, gltf, image):
    # The example in KHR_texture_transform: the image's lower left quarter, turned by 90 degrees.
    transform = {"offset": [0, 1], "rotation": np.pi / 2, "scale": [0.5, 0.5]}
    gltf.paint(image((0, 0, 0, 0)), extensions={"KHR_texture_transform": transform})
    mesh = mesh_of(gltf)
    read_at = np.c_[mesh.uvs, [1] * 4] @ np.reshape(mesh.materials[0].texture.uv_matrix, (2, 3)).T
    assert_allclose(read_at, [[0.5, 0], [0.5, 0.5], [0, 0.5], [0, 0]], atol=1e-7)


def test_a_texture_is_never_fetched(mesh_of, gltf):
    gltf.paint(b"")
    gltf.json["images"] = [{"uri": "https://example.invalid/skin.png"}]
    with pytest.warns(LoadWarning, match=r"skin\.png"):
        assert mesh_of(gltf).materials[0].texture is None


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"extensionsRequired": ["ACME_voxels"]}, "ACME_voxels"),
        ({"asset": {"version": "1.0"}}, "glTF 1.0"),
        ({"nodes": [{"mesh": 0, "children": [0]}]}, "own ancestor"),
        ({"nodes": [{"mesh": -1}]}, r"meshes\[-1\]"),
        ({"nodes": [{}]}, "no triangles"),
    ],
)
def test_refusals(mesh_of, gltf, change, message):
    gltf.json.update(change)
    with pytest.raises(LoadError, match=message):
        mesh_of(gltf)


def test_missing_and_cut_off_data(read, gltf):
    with pytest.raises(LoadError, match=r"scene\.bin"):
        read(gltf.text("scene.bin"), name="a.gltf")
    with pytest.raises(LoadError, match="cut off"):
        read(gltf.glb()[:-5], name="a.glb")
    with pytest.raises(LoadError, match="line 2: is not valid JSON"):
        read('{"asset":\n}', name="a.gltf")


def test_instances_count_against_the_limit_before_they_are_made(mesh_of, gltf):
    gltf.json["accessors"][1]["count"] = 30_000_000
    gltf.json["nodes"] = [{"mesh": 0, "children": [1, 2]}, {"mesh": 0}, {"mesh": 0}]
    with pytest.raises(LoadError, match="30,000,000 triangles"):
        mesh_of(gltf)


def test_gpu_instances_are_counted_before_they_are_made(mesh_of, gltf):
    gltf.json["accessors"].append({"count": 20_000_001, "type": "VEC3", "componentType": 5126})
    instancing = {"attributes": {"TRANSLATION": 2}}
    gltf.json["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": instancing}
    tracemalloc.start()
    with pytest.raises(LoadError, match="20,000,001 instances"):
        mesh_of(gltf)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40e6


def test_only_the_vertices_in_use_are_copied_for_each_instance(mesh_of, gltf):
    gltf.json["accessors"][0] = {"count": 100_000, "type": "VEC3", "componentType": 5126}
    instancing = {"attributes": {"TRANSLATION": gltf.accessor(np.ones((1000, 3)))}}
    gltf.json["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": instancing}
    assert len(mesh_of(gltf).vertices) == 4000


@pytest.mark.parametrize(
    ("mode", "segments"),
    [
        (1, [[0, 1], [2, 3]]),
        (2, [[0, 1], [1, 2], [2, 3], [3, 0]]),
        (3, [[0, 1], [1, 2], [2, 3]]),
    ],
)
def test_lines_loops_and_strips(mesh_of, gltf, mode, segments):
    gltf.primitive["mode"] = mode
    del gltf.primitive["indices"]
    assert mesh_of(gltf).segments.tolist() == segments


def test_points_and_lines_keep_their_own_colors_beside_triangles(read, mesh_of, gltf):
    factors = [[1, 0, 0, 0.5], [0, 0.2140, 0, 1]]
    gltf.json["materials"] = [{"pbrMetallicRoughness": {"baseColorFactor": f}} for f in factors]
    gltf.json["materials"][1]["emissiveFactor"] = [0, 0, 1]
    gltf.json["meshes"][0]["primitives"][:0] = [
        {"attributes": gltf.attributes, "mode": mode, "material": material}
        for mode in (3, 0)
        for material in (0, 1)
    ]
    surface, cloud, lines = (part.mesh for part in read(gltf.glb(), name="a.glb", loader=load_flat))
    assert (len(surface.faces), cloud.kind, len(lines.segments)) == (2, "points", 6)
    for mesh in (cloud, lines):
        assert_allclose(mesh.colors[[0, 4], :3], [[1, 0, 0], [0, 0.5, 1]], atol=1e-3)
    assert lines.colors[0, 3] == 1  # the material is opaque
    with pytest.warns(LoadWarning, match="points and lines are left out"):
        assert_array_equal(mesh_of(gltf).vertices, surface.vertices)


def test_only_primitives_without_normals_are_flat_and_lose_their_tangents(mesh_of, gltf):
    gltf.attributes["TANGENT"] = gltf.accessor([[1, 0, 0, -1]] * 4)
    smooth = gltf.attributes | {"NORMAL": gltf.accessor([[0, 0, 1]] * 4)}
    gltf.json["meshes"][0]["primitives"].append(gltf.primitive | {"attributes": smooth})
    mesh = mesh_of(gltf)
    assert (mesh.smoothing_groups == 0).tolist() == [True, True, False, False]
    assert mesh.tangents[[0, 4]].tolist() == [[0, 0, 0, 0], [1, 0, 0, -1]]


@pytest.mark.parametrize("scale", [[-2, 1, 1], [1, -2, 1], [1e-9, 1e-9, -1e-9]])
def test_v_still_grows_the_way_that_a_mirrored_tangent_says(mesh_of, gltf, scale):
    gltf.attributes["NORMAL"] = gltf.accessor([[0, 0, 1]] * 4)
    gltf.attributes["TANGENT"] = gltf.accessor([[1, 0, 0, 1]] * 4)
    gltf.json["nodes"][0]["scale"] = scale
    mesh = mesh_of(gltf)
    upwards = np.cross(mesh.normals[0], mesh.tangents[0, :3]) * mesh.tangents[0, 3]
    assert_allclose(upwards, [0, np.sign(scale[1]), 0], atol=1e-6)


def test_an_unknown_extension_is_named_unless_it_cannot_be_seen(mesh_of, gltf):
    gltf.json["extensionsUsed"] = ["KHR_xmp_json_ld", "KHR_materials_variants"]
    mesh_of(gltf)
    gltf.json["extensionsUsed"] += ["EXT_lights_image_based"]
    with pytest.warns(LoadWarning, match="EXT_lights_image_based is left out"):
        mesh_of(gltf)
