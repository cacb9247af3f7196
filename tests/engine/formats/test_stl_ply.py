import struct

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from format_samples import SQUARE, binary_stl, ply, text_stl
from rasterlab.formats import LoadError, LoadWarning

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
