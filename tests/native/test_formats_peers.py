"""Our readers and writers against Pillow, trimesh and the Draco and meshopt encoders."""

import io
import json
import subprocess
import sys
import tracemalloc

import DracoPy
import meshopt
import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from trimesh.visual.material import MultiMaterial, PBRMaterial, SimpleMaterial

from format_samples import SQUARE, Gltf
from rasterlab.formats import LoadError, LoadWarning, from_trimesh, load, scene_from_trimesh
from rasterlab.formats.images import ImageTooLargeError, count_pixels, decode_image
from rasterlab.formats.writers import encode_image

RGBA = np.random.default_rng(0).integers(1, 256, (5, 7, 4), np.uint8)


def saved(image, kind):
    file = io.BytesIO()
    image.save(file, kind)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["png", "webp"])
def test_pillow_reads_back_the_same_pixels(kind):
    assert_array_equal(Image.open(io.BytesIO(encode_image(RGBA, kind))), RGBA)


def test_jpeg_is_close():
    flat = np.full((16, 16, 4), (200, 100, 50, 255), np.uint8)
    assert_allclose(Image.open(io.BytesIO(encode_image(flat, ".JPG"))), flat[..., :3], atol=2)


@pytest.mark.parametrize("kind", ["png", "tga", "tiff"])
def test_textures_decode(kind):
    assert_array_equal(decode_image(saved(Image.fromarray(RGBA), kind)), RGBA)


@pytest.mark.parametrize(
    ("mode", "options"),
    [
        *((mode, {"format": kind}) for mode in ("RGB", "L") for kind in ("png", "jpeg", "webp")),
        ("RGBA", {"format": "webp"}),
        ("CMYK", {"format": "jpeg"}),
        ("P", {"format": "png", "transparency": 0}),
        ("RGB", {"format": "png", "transparency": tuple(RGBA[0, 0, :3].tolist())}),
    ],
)
def test_decoding_in_place_or_in_bands_is_the_same_as_converting(monkeypatch, mode, options):
    monkeypatch.setattr("rasterlab.formats.images._BAND_PIXELS", 14)
    file = io.BytesIO()
    Image.fromarray(RGBA).convert(mode).save(file, **options)
    assert_array_equal(decode_image(file.getvalue()), Image.open(file).convert("RGBA"))


def test_sixteen_bit_grey_is_scaled():
    grey = Image.fromarray(np.uint16([[0x4000]]))
    assert decode_image(saved(grey, "png")).tolist() == [[[64, 64, 64, 255]]]


@pytest.mark.parametrize("greys", [(0.25, 7, -1), (64, 255, 0)])
def test_float_images(greys):
    levels = Image.fromarray(np.float32([greys]))
    assert decode_image(saved(levels, "tiff"))[0, :, 0].tolist() == [64, 255, 0]


def test_a_large_texture_is_held_once():
    rows = (np.arange(4096) % 251).astype(np.uint8)
    gltf = Gltf()
    gltf.paint(saved(Image.fromarray(np.broadcast_to(rows[:, None], (4096, 4096))), "png"))
    tracemalloc.start()
    pixels = load(io.BytesIO(gltf.glb())).materials[0].texture.image
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_array_equal(pixels[:, -1, 2], rows)
    assert peak < 1.5 * pixels.nbytes


@pytest.mark.parametrize("kind", ["glb", "obj"])
def test_too_many_texels_are_refused_from_the_headers(tmp_path, kind):
    header = saved(Image.new("1", (8192, 8192)), "png")[:100]  # decoding it would only warn
    gltf = Gltf()
    gltf.paint(header)
    gltf.json["images"] = [{"bufferView": gltf.view(header + bytes([n]))} for n in range(9)]
    gltf.json["textures"] = [{"source": n} for n in range(9)]
    gltf.json["materials"] = [{"normalTexture": {"index": n}} for n in range(9)]
    gltf.json["meshes"][0]["primitives"] = [gltf.primitive | {"material": n} for n in range(9)]
    (tmp_path / "a.glb").write_bytes(gltf.glb())
    (tmp_path / "a.obj").write_text("".join(f"usemtl {n}\n" for n in range(9)))
    (tmp_path / "a.mtl").write_text("".join(f"newmtl {n}\nmap_Kd {n}.png\n" for n in range(9)))
    for n in range(9):
        (tmp_path / f"{n}.png").write_bytes(header)
    with pytest.raises(LoadError, match="textures together pass the limit"):
        load(tmp_path / f"a.{kind}")


@pytest.mark.parametrize("options", [{"format": "png"}, {"format": "jpeg", "progressive": True}])
def test_sizes_are_read_from_headers_beside_a_browsers_decoder(monkeypatch, options):
    file = io.BytesIO()
    Image.new("RGB", (300, 7)).save(file, exif=b"Exif\0\0\xff\xc0thumbnail", **options)
    monkeypatch.setattr("rasterlab.formats.images._decoder", lambda data: None)
    assert count_pixels(file.getvalue()) == 2100


def draco_square():
    gltf = Gltf()
    attributes = {5: SQUARE.astype(np.float32), 3: np.uint8([[255, 0, 0]] * 4)}
    data = DracoPy.encode(SQUARE, np.array([[0, 1, 2], [0, 2, 3]]), generic_attributes=attributes)
    gltf.attributes["COLOR_0"] = gltf.accessor(np.zeros((4, 3)), "uint8", normalized=True)
    for accessor in gltf.json["accessors"]:
        del accessor["bufferView"]
    packed = {"bufferView": gltf.view(data), "attributes": {"POSITION": 5, "COLOR_0": 3}}
    gltf.primitive["extensions"] = {"KHR_draco_mesh_compression": packed}
    gltf.json["extensionsRequired"] = ["KHR_draco_mesh_compression"]
    return gltf


def meshopt_square():
    gltf = Gltf()
    gltf.attributes["COLOR_0"] = gltf.accessor([[1, 0, 0]] * 4)
    contents = [
        (SQUARE.astype(np.float32), {"mode": "ATTRIBUTES", "byteStride": 12}),
        (np.uint16([0, 1, 2, 0, 2, 3]), {"mode": "TRIANGLES", "byteStride": 2}),
    ]
    for index, (values, layout) in enumerate(contents):
        data = meshopt.encode_gltf_buffer(values, layout["mode"])
        packed = gltf.json["bufferViews"][gltf.view(data, count=len(values), **layout)]
        gltf.json["bufferViews"][index].update(
            buffer=1, extensions={"EXT_meshopt_compression": packed}
        )
    gltf.json["extensionsRequired"] = ["EXT_meshopt_compression"]
    return gltf


@pytest.mark.parametrize(
    ("make", "package", "extra"),
    [(draco_square, "DracoPy", "draco"), (meshopt_square, "meshopt", "meshopt")],
)
def test_compressed_geometry(make, package, extra, monkeypatch):
    gltf = make()
    mesh = load(io.BytesIO(gltf.glb()))
    centres = np.sort(mesh.vertices[mesh.faces].sum(axis=1), axis=0)
    assert (centres.tolist(), mesh.colors[0].tolist()) == ([[1.5, 1, 0], [3, 2, 0]], [1, 0, 0])

    gltf.json["bufferViews"][-1]["byteLength"] = 9
    with pytest.raises(LoadError, match="data is damaged"):
        load(io.BytesIO(gltf.glb()))
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(LoadError, match=rf"pip install 'rasterlab\[{extra}\]'"):
        load(io.BytesIO(gltf.glb()))


def test_optional_meshopt_is_decoded_only_where_its_fallback_is_missing(tmp_path, monkeypatch):
    gltf = meshopt_square()
    del gltf.json["extensionsRequired"]
    document = json.loads(gltf.text())
    document["buffers"].append({"uri": "fallback.bin"})
    (tmp_path / "a.gltf").write_text(json.dumps(document))
    assert_array_equal(load(tmp_path / "a.gltf").vertices, SQUARE)
    (tmp_path / "fallback.bin").write_bytes(gltf.binary)
    monkeypatch.setitem(sys.modules, "meshopt", None)
    assert_array_equal(load(tmp_path / "a.gltf").vertices, SQUARE)


def test_draco_counts_as_decoded_and_not_as_stated(monkeypatch):
    gltf = draco_square()
    gltf.json["accessors"][0]["count"] = gltf.json["accessors"][1]["count"] = 1
    gltf.json["nodes"] = [{"mesh": 0, "children": [1]}, {"mesh": 0}]
    monkeypatch.setattr("rasterlab.formats.gltf.MAX_VERTICES", 7)
    with pytest.raises(LoadError, match="has 8 vertices"):
        load(io.BytesIO(gltf.glb()))


def test_bad_images():
    with pytest.raises(ValueError, match="damaged"):
        decode_image(saved(Image.fromarray(RGBA), "png")[:80])
    with pytest.raises(ImageTooLargeError, match="20000x1"):
        decode_image(saved(Image.new("L", (20000, 1)), "png"))


@pytest.mark.parametrize("kind", ["obj", "stl", "stl_ascii", "ply", "glb"])
def test_what_trimesh_writes(kind):
    ball = trimesh.creation.icosphere(2)
    data = ball.export(file_type=kind)
    mesh = load(io.StringIO(data) if isinstance(data, str) else io.BytesIO(data))
    assert_allclose(mesh.vertices[mesh.faces], ball.triangles, atol=1e-6)


def test_a_scene_with_instances_and_a_texture():
    box = trimesh.creation.box()
    uvs = np.random.default_rng(0).random((8, 2))
    box.visual = trimesh.visual.TextureVisuals(uvs, image=Image.fromarray(RGBA))
    scene = trimesh.Scene({"box": box})
    turned = trimesh.transformations.rotation_matrix(1, (1, 2, 3), (4, 5, 6))
    scene.graph.update("copy", matrix=turned, geometry="box")
    wanted = np.sort(scene.triangles.reshape(-1, 3), axis=0)
    for mesh in (from_trimesh(scene), load(io.BytesIO(scene.export(file_type="glb")))):
        assert_allclose(np.sort(mesh.vertices[mesh.faces.ravel()], axis=0), wanted, atol=1e-6)
        assert_allclose(mesh.uvs[:8], uvs, atol=1e-6)
        assert_array_equal(mesh.materials[0].texture.image, RGBA)
    assert from_trimesh(box).materials[0].color == (1, 1, 1)


def test_trimesh_colors():
    box, colors = trimesh.creation.box(), RGBA.reshape(-1, 4)
    assert from_trimesh(box).colors is None
    box.visual.face_colors = colors[:12]
    mesh = from_trimesh(box)
    assert_allclose(mesh.colors[mesh.faces[:, 1]] * 255, colors[:12], atol=1e-4)
    assert_array_equal(mesh.vertices[mesh.faces], box.triangles)
    cloud = from_trimesh(trimesh.PointCloud(box.vertices, colors[:8]))
    assert cloud.is_point_cloud
    assert_allclose(cloud.colors * 255, colors[:8], atol=1e-4)
    assert from_trimesh(trimesh.PointCloud(box.vertices)).colors is None


def test_trimesh_normals_are_taken_unless_trimesh_made_them_up():
    box = trimesh.creation.box((1, 2, 3))
    assert from_trimesh(box).normals is None
    assert len(box.vertex_normals) == 8
    assert from_trimesh(box).normals is None
    box.vertex_normals = chosen = trimesh.unitize(box.vertices)
    assert_allclose(from_trimesh(box).normals, chosen, atol=1e-6)
    box.visual.face_colors = RGBA.reshape(-1, 4)[:12]
    mesh = from_trimesh(box)
    assert_allclose(mesh.normals[mesh.faces], chosen[box.faces], atol=1e-6)


def test_trimesh_materials_by_face():
    box, choices = trimesh.creation.box(), [1, 1, 0, 1] * 3
    paints = np.array([(255, 0, 0, 255), (0, 0, 255, 255)])
    both = MultiMaterial([SimpleMaterial(diffuse=paint) for paint in paints])
    box.visual = trimesh.visual.TextureVisuals(material=both, face_materials=choices)
    mesh = from_trimesh(box)
    assert_array_equal(mesh.vertices[mesh.faces], box.triangles)
    assert_allclose([mesh.materials[n].color for n in mesh.material_ids], paints[choices, :3] / 255)


def test_vertex_colors_beside_a_material_are_the_same_through_trimesh():
    box = trimesh.creation.box()
    box.visual = trimesh.visual.TextureVisuals(material=PBRMaterial())
    box.visual.vertex_attributes["color"] = RGBA.reshape(-1, 4)[:8]
    glb = box.export(file_type="glb")
    through = from_trimesh(trimesh.load(io.BytesIO(glb), file_type="glb"))
    assert_allclose(through.colors, load(io.BytesIO(glb)).colors, atol=1e-6)


def test_points_that_are_left_out_of_a_trimesh_scene_are_reported():
    box = trimesh.creation.box()
    with pytest.warns(LoadWarning, match="points are left out"):
        assert len(from_trimesh(trimesh.Scene([box, trimesh.PointCloud(box.vertices)])).faces) == 12


def test_a_trimesh_scene_keeps_its_parts_and_paths():
    runs = [trimesh.path.entities.Line(rows) for rows in ([0, 1, 2], [3, 4])]
    path = trimesh.path.Path2D(runs, [(0, 0), (1, 0), (1, 2), (5, 5), (6, 6)], process=False)
    path.colors = [(255, 0, 0, 255)] * len(path.entities)
    scene = trimesh.Scene({"box": trimesh.creation.box(), "outline": path})
    scene.graph.update("copy", matrix=np.diag([2.0, 2, 2, 1]), geometry="box")
    parts = {part.name: part for part in scene_from_trimesh(scene).parts}
    assert list(parts) == list(scene.graph.nodes_geometry)
    assert parts["copy"].bounds.tolist() == [[-1] * 3, [1] * 3]
    lines = parts["outline"].mesh
    lengths = np.linalg.norm(np.diff(lines.vertices[lines.segments], axis=1), axis=2)
    assert (lengths.sum(), lines.colors[0].tolist()) == (pytest.approx(path.length), [1, 0, 0, 1])
    assert from_trimesh(path).kind == "lines"


def test_importing_the_formats_imports_no_heavy_library():
    code = "import sys, rasterlab.formats; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"PIL", "trimesh", "charset_normalizer"}.isdisjoint(modules)
