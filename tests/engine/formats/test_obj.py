import random

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import rasterlab as rl
from rasterlab.formats import LoadError, LoadWarning, load_flat, load_scene, text

CORNERS = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
TRIANGLE = CORNERS + "f 1 2 3\n"


def write_with_quirks(rng, points, faces, uvs, names):
    """An OBJ in which every line picks its own habits."""

    def numbers(values):
        form = rng.choice(["{:.3f}", "{:+e}", "{:g}", "{:.4E}"])
        words = [form.format(value) for value in values]
        if rng.random() < 0.3:
            return [word.replace(".", ",") for word in words]
        return rng.choice([words, [",".join(words)], [", ".join(words)]])

    def line(*words):
        gaps = [" ", " ", "\t", "   ", " \\\n", " \\ \n\t"]
        body = words[0] + "".join(rng.choice(gaps) + word for word in words[1:])
        endings = ["", "", " ", " # 1, 2", "#f 1 2 3", " # C:\\models\\", "\n", "\ng part 2"]
        return rng.choice(["", "", "  ", "\t"]) + body + rng.choice(endings)

    lines, listed = ["# Maße © Büro", "mtllib model.mtl"], 0
    for face, name in zip(faces, names, strict=True):
        while listed <= max(face):
            lines += [line("v", *numbers(points[listed])), line("vt", *numbers(uvs[listed]))]
            lines.append(line("vn", *rng.choice([["0", "0", "1"], ["-nan(ind)", "1.#QNAN", "0"]])))
            listed += 1
        form = rng.choice(["{0}/{0}", "{0}/{0}/", "{0}/{0}/{0}"])
        corners = [form.format(rng.choice([row + 1, row - listed])) for row in face]
        lines += [line("usemtl", name), line("f", *corners)]
    return "\n".join(lines).replace("\n", rng.choice(["\n", "\r\n", "\r"]))


@pytest.mark.parametrize("seed", range(40))
def test_mixed_quirks_give_the_clean_result(read, monkeypatch, seed):
    rng = random.Random(seed)
    monkeypatch.setattr(text, "_CHUNK_BYTES", rng.choice([50, 300, 1 << 20]))
    points = np.array([[rng.randint(-999, 999) / 8 for _ in range(3)] for _ in range(12)]).round(2)
    uvs = np.array([[rng.randint(0, 8) / 8 for _ in range(2)] for _ in range(12)])
    faces = [rng.sample(range(3 + n // 2), 3) for n in range(20)]
    reds = {"Grün": 0.25, "Grän": 0.5, "old red paint": 0.75}
    names = rng.choices(list(reds), k=len(faces))
    library = "".join(f"newmtl {name}\nKd {red} 0 0\n" for name, red in reds.items())
    encodings = rng.choices(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"], k=2)

    obj = write_with_quirks(rng, points, faces, uvs, names)
    mesh = read(obj.encode(encodings[0]), {"model.mtl": library.encode(encodings[1])})

    assert_array_equal(mesh.faces, faces)
    assert_allclose(mesh.vertices[mesh.faces], points[faces])
    assert_array_equal(mesh.uvs, uvs[faces])
    assert [mesh.materials[row].color[0] for row in mesh.material_ids] == [reds[n] for n in names]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("1,5 2 -0,25", [1.5, 2, -0.25]),
        ("1,2,3", [1, 2, 3]),
        ("1.5,2, 3", [1.5, 2, 3]),
        ("1,5, 2,5, 3,5,", [1.5, 2.5, 3.5]),
        ("1,5;2;3", [1.5, 2, 3]),
        ("-.5 3. 1e+002 1.0", [-0.5, 3, 100]),
        ("1.5D+01 \u22122\u00a03", [15, -2, 3]),
        ("512345.678 5412345.123 0", [512345.678, 5412345.123, 0]),
    ],
)
def test_number_forms(read, written, meant):
    assert read(f"v {written}\n{TRIANGLE}").vertices[0].tolist() == meant


@pytest.mark.parametrize(
    ("line", "mentions"),
    [
        ("v 0 nan 3", "nan"),
        ("v 0 0 1.#INF", "1.#INF"),
        ("v 1e999 0 0", "1e999"),
        ("v 1 2", "three"),
        ("v 1,5 2,5", "1,5 2,5"),
        ("v 1,5,2,5,3,5", "1,5,2,5,3,5"),
        ("v 1,234.5 2 3", "1,234.5"),
        ("v 1-2 3 4", "1-2"),
        ("f 1 2 57", "index 57"),
        ("f 0 1 2", "index 0"),
        ("f 1 2 -4", "-4"),
        ("f 1 2 4294967297", "4294967297"),
        ("f 1 2 2.5", "2.5"),
        ("f 1 2 x", "not an index"),
        ("f 1//1 2", "cut off"),
        ("f", "cut off"),
        ("f 1/1/1 2/1/1 3/1", "middle of a face"),
    ],
)
@pytest.mark.parametrize("chunk_bytes", [10, 1 << 20])
def test_a_bad_line_is_named_as_an_editor_counts(read, monkeypatch, line, mentions, chunk_bytes):
    monkeypatch.setattr(text, "_CHUNK_BYTES", chunk_bytes)
    with pytest.raises(LoadError, match=r"model\.obj, line 8: ") as caught:
        read(f"# crate\r\n\r\n{CORNERS}f 1 \\\n 2 3\n{line}")
    assert mentions in caught.value.cause


@pytest.mark.parametrize(
    ("name", "encoding"), [("Материал", "utf-8"), ("ÀÉÎ", "cp1252"), ("木材", "gbk")]
)
@pytest.mark.parametrize("padding", ["", " "])
def test_short_files_with_foreign_names(read, name, encoding, padding):
    library = f"newmtl {name}\nKd 1 0 0\n{padding}".encode(encoding)
    mesh = read(f"usemtl {name}\n{TRIANGLE}".encode(encoding), {"model.mtl": library})
    assert mesh.materials[0].color == (1, 0, 0)


def test_each_corner_has_its_own_form(read):
    mesh = read(CORNERS + "vt .25 .5 0\nvt .75\nvn 0 0 1\nf 1/1/1 2//1 3/2\nf 1// 3 2/1/\n")
    assert_array_equal(mesh.uvs[0], [[0.25, 0.5], [0, 0], [0.75, 0]])
    assert_array_equal(np.isnan(mesh.normals[..., 2]), [[0, 0, 1], [1, 1, 1]])


def test_uvs_and_normals_that_are_never_listed_are_left_out(read):
    with pytest.warns(LoadWarning, match="texture coordinates|normals") as caught:
        mesh = read(CORNERS + "f 1/1/-1 2/2/-1 3/3/-1\n")
    assert (len(mesh.faces), mesh.uvs, mesh.normals, len(caught)) == (1, None, None, 2)


def test_faces_may_come_before_their_vertices(read):
    assert read("f 3 1 2\n" + CORNERS).faces.tolist() == [[2, 0, 1]]


@pytest.mark.parametrize("color", ["0.2 0.4 1", "51 102 255", "51 102 255 1.0"])
def test_vertex_colors(read, color):
    mesh = read(f"v 0 0 0 {color}\nv 1 0 0 {color}\nv 0 1 0\nf 1 2 3")
    assert_allclose(mesh.colors[:, :3], [[0.2, 0.4, 1], [0.2, 0.4, 1], [1, 1, 1]], rtol=1e-6)
    assert (mesh.colors[:, 3:] == 1).all()
    assert mesh.materials[0].color == (1, 1, 1)


def test_smoothing_groups(read):
    groups = ["s 1", "s off", "s 32 # lid", "s 0", "s 1"]
    mesh = read(TRIANGLE + "".join(f"{group}\nf 1 2 3\n" for group in groups))
    assert mesh.smoothing_groups.tolist() == [-1, 1, 0, 2, 0, 1]
    assert read(TRIANGLE).smoothing_groups is None


def test_vertices_alone_are_points(read):
    mesh = read(CORNERS + "p 1 2 3\n")
    assert (mesh.is_point_cloud, len(mesh.vertices)) == (True, 3)
    with pytest.warns(LoadWarning, match="no faces"):
        assert read(CORNERS).is_point_cloud


def test_what_is_skipped_is_said(read):
    with pytest.warns(LoadWarning, match="line 5 is not OBJ.*'export done'"):
        read(TRIANGLE + "export done\n")
    with pytest.warns(LoadWarning, match="its lines are left out"):
        read(TRIANGLE + "l 1 2\n")
    with pytest.raises(LoadError, match=r"line 5.*NURBS"):
        read(CORNERS + "cstype bspline\nsurf 0 1 0 1 1 2 3\n")


def test_a_group_name_that_ends_in_a_backslash_swallows_no_vertex(read):
    assert len(read("g C:\\parts\\\n" + TRIANGLE).vertices) == 3


@pytest.mark.parametrize(
    "face",
    [
        "  1/  3   2/  2   3/  1",
        "1 / 3 / 1 2 / 2 / 1 3 / 1 / 1",
        "1/ 3/1 2/2/ 1 3/1/1",
        "1/3/ 2/2/ 3/1/",
        "1/3/ 2/2/1 3/1/",
    ],
)
def test_spaces_beside_slashes(read, face):
    mesh = read(f"{CORNERS}vt 0 0\nvt 1 0\nvt 0 1\nvn 0 0 1\nf {face}\n")
    assert_array_equal(mesh.faces, [[0, 1, 2]])
    assert_array_equal(mesh.uvs, [[[0, 1], [1, 0], [0, 0]]])


def test_polylines_and_points_beside_faces(read):
    model = f"mtllib model.mtl\n{TRIANGLE}usemtl ink\nl 1/1 2/1 -1 # 1\nv 5 5 5\nl -1 1\np 4 2\n"
    scene = read(model, {"model.mtl": "newmtl ink\nKd 1 0 0"}, loader=load_flat)
    _, points, lines = (part.mesh for part in scene)
    assert points.vertices.tolist() == [[5, 5, 5], [1, 0, 0]]
    assert lines.vertices[lines.segments, 0].tolist() == [[0, 1], [1, 0], [5, 0]]
    assert lines.colors[0].tolist() == [1, 0, 0]


def test_polylines_alone_are_lines_and_a_bad_one_is_named(read):
    with pytest.warns(LoadWarning, match="line 5 names a vertex that isn't there"):
        assert len(read(CORNERS + "l 1 2 3\nl 1 2 4\n").segments) == 2


@pytest.mark.parametrize("keyword", ["o", "g"])
def test_objects_or_else_groups_are_parts(read, keyword):
    faces = "X lid\nusemtl red\nf 1 2 3\nX big box # 2\nusemtl blue\nf 2 3 4\nX lid\nf 3 2 1\n"
    model = f"mtllib model.mtl\no all\n{CORNERS}v 9 9 9\n" + faces.replace("X", keyword)
    library = {"model.mtl": "newmtl red\nnewmtl blue"}
    whole, (lid, box) = read(model, library), read(model, library, loader=load_scene).parts
    assert (lid.name, box.name) == ("lid", "big box")
    for mesh, rows in ((lid.mesh, [0, 2]), (box.mesh, [1])):
        assert_array_equal(mesh.vertices[mesh.faces], whole.vertices[whole.faces[rows]])
    assert [lid.mesh.materials[n].name for n in lid.mesh.material_ids] == ["red", "blue"]
    assert read(TRIANGLE, loader=load_scene).parts[0].name == "model"


@pytest.mark.parametrize(
    ("rise", "smoothing"), [(0.2, ""), (2, ""), (0.2, "s off"), (2, "s 1")], ids=range(4)
)
def test_a_ridge_between_two_parts_is_as_smooth_as_in_one_mesh(read, rise, smoothing):
    ridge = f"v 0 -1 {rise}\nv 0 1 {rise}\nv -1 0 0\nv 1 0 0\n"
    model = f"{ridge}{smoothing}\ng west\nf 1 2 3\ng east\nf 2 1 4\n"
    camera = rl.Camera.orthographic((0, 0, 5), (0, 0, 0))
    whole, parts = (rl.render(read(model, loader=f), camera, 8, 8) for f in (load_flat, load_scene))
    assert parts.object_id.max() == 1
    assert_allclose(parts.normals, whole.normals, atol=1e-5)
