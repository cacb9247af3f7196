import struct

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from format_samples import SQUARE, binary_stl, ply, text_stl
from rasterlab.formats import LoadError, LoadWarning, load_flat
from rasterlab.world.mesh import CLAY

TRIANGLES = SQUARE[[[0, 1, 2], [0, 2, 3]]]
LAYOUTS = ["ascii", "binary_little_endian", "binary_big_endian"]
XYZ = ["float x", "float y", "float z"]
INDICES = "list uchar int vertex_indices"


@pytest.mark.parametrize(
    "data",
    [
        binary_stl(TRIANGLES),
        binary_stl(TRIANGLES, header=b"solid made by CAD") + b"\r\n",
        binary_stl(TRIANGLES, count=0),
        text_stl(TRIANGLES),
        text_stl(TRIANGLES).upper().replace(".", ",").replace("\n", "\r").encode("utf-16"),
        text_stl(TRIANGLES[:1]) + text_stl(TRIANGLES[1:]),
        text_stl([SQUARE]),
    ],
    ids=range(7),
)
def test_stl_forms_give_one_welded_mesh(read, data):
    mesh = read(data, name="part.STL")
    assert_array_equal(mesh.vertices[mesh.faces], TRIANGLES)
    assert len(mesh.vertices) == 4


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (binary_stl(TRIANGLES)[:-1], "cut off.*2 triangles.*room for 1"),
        (binary_stl(TRIANGLES * [1, np.nan, 1]), "triangle 1 has the coordinate nan"),
        (binary_stl(TRIANGLES[:0]), "no triangles"),
        (text_stl(TRIANGLES).replace("1.5", "x", 1), "line 5: a vertex needs"),
        (text_stl(TRIANGLES).rpartition("vertex")[0], "line 12: the file is cut off"),
    ],
    ids=range(5),
)
def test_bad_stl(read, data, message):
    with pytest.raises(LoadError, match=message):
        read(data, name="part.stl")


def test_stl_cut_between_facets_warns(read):
    with pytest.warns(LoadWarning, match="cut off"):
        read(text_stl(TRIANGLES).rpartition("endsolid")[0], name="part.stl")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_ply_with_mixed_polygons_and_colors(read, layout):
    properties = [*XYZ, "short quality", "uchar red", "uchar green", "uchar blue"]
    vertex = (properties, [(*point, -7, 1, 0, 0) for point in SQUARE])
    face = (["uchar flags", INDICES], [(9, [0, 1, 2]), (9, [0, 1, 2, 3]), (9, [3, 2, 1])])
    mesh = read(ply(layout, vertex=vertex, face=face, edge=(["int a"], [(1,)])), name="a.ply")
    assert_array_equal(mesh.vertices, SQUARE)
    assert mesh.faces.tolist() == [[0, 1, 2], [0, 1, 2], [0, 2, 3], [3, 2, 1]]
    assert_allclose(mesh.colors, [[1 / 255, 0, 0]] * 4)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_ply_point_cloud_keeps_doubles_and_gaps(read, layout):
    points = [(5412345.123, 2, 3, 0.5, 1, 0, 0), (np.nan, 0, 0, 0, 0, 0, 0)]
    names = ["double x", "double y", "double z", "float r", "float g", "float b", "uchar alpha"]
    mesh = read(ply(layout, vertex=(names, points), face=([INDICES], [])), name="a.ply")
    assert mesh.is_point_cloud
    assert (mesh.bounds[0, 0], mesh.colors[0].tolist()) == (5412345.123, [0.5, 1, 0])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_ply_face_colors_and_textures(read, image, layout):
    names = [INDICES, "list uchar float texcoord", "uchar red", "uchar green", "uchar blue"]
    face = (names, [([0, 1, 2], [0, 0, 1, 0, 1, 0.5], 255, 0, 0)])
    data = ply(layout, "comment TextureFile My Scan.png", vertex=(XYZ, SQUARE), face=face)
    mesh = read(data, {"my scan.png": image((1, 2, 3, 4))}, name="a.ply")
    assert mesh.uvs.tolist() == [[[0, 0], [1, 0], [1, 0.5]]]
    assert mesh.colors.tolist() == [[[1, 0, 0]] * 3]
    assert mesh.materials[0].texture.image.tolist() == [[[1, 2, 3, 4]]]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_bad_ply(read, layout):
    def square(*faces):
        return ply(layout, vertex=(XYZ, SQUARE), face=([INDICES], [(f,) for f in faces]))

    line = ", line 15" if layout == "ascii" else ""
    with pytest.raises(LoadError, match=f"ply{line}: face 1 has the index 57"):
        read(square([0, 1, 2], [0, 1, 57]), name="a.ply")
    with pytest.raises(LoadError, match=r"cut off|too few numbers"):
        read(square([0, 1, 2], [0, 1, 2])[:-3], name="a.ply")
    with pytest.raises(LoadError, match="line 8: can't read this line of the header"):
        read(square([0, 1, 2]).replace(b"property list", b"*property list"), name="a.ply")
    with pytest.raises(LoadError, match="the limit is"):
        read(square().replace(b"vertex 4", b"vertex 4000000000"), name="a.ply")


def test_binary_ply_whose_data_starts_with_a_line_break(read):
    (x,) = struct.unpack("<f", b"\n\0\x80?")
    data = ply("binary_little_endian", vertex=(XYZ, [(x, 0, 0)]))
    assert read(data, name="a.ply").vertices[0, 0] == x
    assert read(data.replace(b"\n", b"\r\n", 7), name="a.ply").vertices[0, 0] == x


@pytest.mark.parametrize(
    "data",
    [
        binary_stl(TRIANGLES, count=1),
        binary_stl(TRIANGLES) + bytes(150),
        binary_stl(TRIANGLES) + b"ENDSOLID PART".ljust(100),
        *(text_stl(TRIANGLES).replace("0\n", f"0{c} 1 more\n") for c in ("#", " // ", " ; note")),
    ],
    ids=range(6),
)
def test_stl_with_a_low_count_padding_or_remarks(read, data):
    mesh = read(data, name="part.stl")
    assert_array_equal(mesh.vertices[mesh.faces], TRIANGLES)


def test_other_data_after_an_stl_is_not_taken_for_facets(read):
    with pytest.warns(LoadWarning, match="what follows its 2 triangles"):
        mesh = read(binary_stl(TRIANGLES) + np.random.default_rng(0).bytes(200), name="part.stl")
    assert len(mesh.faces) == 2


GREEN_HEADER = b"part COLOR=\0\xff\0\xff"


@pytest.mark.parametrize(
    ("header", "attributes", "wanted"),
    [
        (GREEN_HEADER, [31, 0x8000], [(1, 0, 0), (0, 1, 0)]),  # Magics
        (GREEN_HEADER, [0, 0], [(0, 1, 0)] * 2),
        (GREEN_HEADER, [0x8000 | 31, 0xFC00], [(1, 0, 0), (0, 0, 1)]),  # MeshLab
        (b"", [0x8000 | 31, 0], [(0, 0, 1), CLAY.color]),  # VisCAM
        (b"", [0x2020, 7], [CLAY.color] * 2),
    ],
)
def test_stl_facet_colors(read, header, attributes, wanted):
    mesh = read(binary_stl(TRIANGLES, header, attributes=attributes), name="part.stl")
    painted = np.ones((2, 3)) if mesh.colors is None else mesh.colors[:, 0]
    assert_allclose(painted * mesh.materials[0].color, wanted, atol=1e-6)


def test_remarks_in_a_text_ply(read):
    data = ply("ascii", vertex=(XYZ, SQUARE), face=([INDICES], [([0, 1, 2],)]))
    data = data.replace(b"vertex 4", b"vertex 4 { a square }").replace(
        b"1 2\n", b"1 2 { 1 face }\n"
    )
    mesh = read(data.replace(b"\n1.5 0", b"\ncomment 2 of 4\n# x y z\n1.5 0"), name="a.ply")
    assert_array_equal(mesh.vertices, SQUARE)


@pytest.mark.parametrize(
    ("levels", "wanted"),
    [
        ([1, 0.5, 1, 2.5], [1, 0.5, 1, 1]),
        ([0.25, 0.5, 1, 300], [0.25, 0.5, 1, 1]),
        ([0, 0, 0, 51], [0, 0, 0, 0.2]),
        ([127.5, 255, 0, 1], [0.5, 1, 0, 1 / 255]),
        ([0, 65535, 13107, 0], [0, 1, 0.2, 0]),
    ],
)
def test_the_scale_of_float_colors(read, levels, wanted):
    rows = [(*point, level, 0, 0) for point, level in zip(SQUARE, levels, strict=True)]
    data = ply("ascii", vertex=([*XYZ, "float red", "float green", "float blue"], rows))
    assert_allclose(read(data, name="a.ply").colors[:, 0], wanted, atol=1e-6)


def test_gaussian_splats_are_colored_points(read):
    names = [*XYZ, *(f"float f_dc_{n}" for n in range(3)), "float opacity"]
    data = ply("binary_little_endian", vertex=(names, [(0, 0, 0, np.pi**0.5, 0, -9, np.log(3))]))
    with pytest.warns(LoadWarning, match="splats are drawn as points"):
        assert_allclose(read(data, name="a.ply").colors, [[1, 0.5, 0, 0.75]], atol=1e-6)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_meshlab_scan_with_filler_grey_and_an_unmapped_face(read, image, layout):
    names = [*XYZ, "uchar red", "uchar green", "uchar blue", "uchar alpha"]
    faces = [([0, 1, 2], []), ([0, 2, 3], [0, 0, 1, 1, 0, 1])]
    data = ply(
        layout,
        "comment TextureFile scan.png",
        vertex=(names, [(*point, 192, 192, 192, 255) for point in SQUARE]),
        face=([INDICES, "list uchar float texcoord"], faces),
    )
    mesh = read(data, {"scan.png": image((9, 9, 9, 255))}, name="a.ply")
    assert (mesh.colors, mesh.uvs[1].tolist()) == (None, [[0, 0], [1, 1], [0, 1]])
    assert [bool(mesh.materials[n].texture) for n in mesh.material_ids] == [False, True]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_ply_triangle_strips(read, layout):
    strips = [([0, 1, 3, 2, -1, 0, 1, -1, 1, 2, 0, 3, -1],), ([0, 1, 2],)]
    data = ply(layout, vertex=(XYZ, SQUARE), tristrips=(["list int int vertex_indices"], strips))
    assert read(data, name="a.ply").faces.tolist() == [
        *([0, 1, 3], [1, 2, 3], [1, 2, 0], [2, 3, 0], [0, 1, 2])
    ]


def test_ply_edges(read):
    names = ["int vertex1", "int vertex2", "uchar red", "uchar green", "uchar blue"]
    edges = [(0, 1, 255, 0, 0), (3, 2, 0, 0, 255)]
    lines = read(ply("ascii", vertex=(XYZ, SQUARE), edge=(names, edges)), name="a.ply")
    assert_array_equal(lines.vertices[lines.segments], SQUARE[[[0, 1], [3, 2]]])
    assert lines.colors[lines.segments[1]].tolist() == [[0, 0, 1]] * 2
    data = ply("ascii", vertex=(XYZ, SQUARE), edge=(names, edges[:1]))
    scene = read(data, name="a.ply", loader=load_flat)
    assert [part.mesh.kind for part in scene] == ["points", "lines"]
