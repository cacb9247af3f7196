"""Any bytes give a mesh or a `LoadError`."""

import os
import random
import re
import warnings

import numpy as np
import pytest

from format_samples import SQUARE, Gltf, binary_stl, ply, text_stl, zipped
from rasterlab.formats import LoadError, LoadWarning, load_scene

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "120"))
WORDS = [
    *(b"", b"0", b"-1", b"7", b"1.5", b"1e308", b"nan", b"NaN", b"inf", b"2147483648", b"9" * 30),
    *(b"/", b"//", b",", b"#", b"\\\n", b"\n", b"\r", b" ", b"\0", b"\xff", b"-", b"..", b"\x01"),
    *(b"null", b"true", b"[]", b"{}", b'""', b"list", b"float", b"uchar", b"f", b"vt", b"-s"),
]
OBJ = (
    b"mtllib model.mtl\nv 0 0 0 1 0 0\nv 2 1 0\nv 4,5 0 0\nv 2 4 0\nvt 0 1\nvn 0 0 1\ns 1\n"
    b"usemtl paint\nf 1/1/1 2/1/1 3/1/1 -1/-1/-1\nf 1 2 \\\n3\no b\nf 1 2 4\nl 1 2\np -1\n"
)
MTL = (
    b"newmtl paint\nKd 1 0.5 0\nKs 1\nKe 1 1 1\nNs 9\nTr 0.5\nillum 2\n"
    b"map_Kd -s 1 2 -o 1 a.png\nbump -bm 2 a.png\nmap_d -imfchan r a.png\n"
    b"Pr 0.5\nmap_Pm a.png\nmap_Ke a.png\n"
)
IMAGE = b"RGBA 1 2\n12345678"


def samples():
    gltf = Gltf()
    gltf.paint(IMAGE).update(normalTexture={"index": 0, "scale": 2}, emissiveFactor=[1, 0, 0])
    gltf.attributes.update(NORMAL=0, COLOR_0=0)
    gltf.json["nodes"] = [
        {"children": [1], "scale": [1, 2, 3]},
        {"mesh": 0, "rotation": [0, 0, 0, 1]},
    ]
    figure = Gltf()
    figure.primitive["targets"] = [{"POSITION": 0}]
    figure.attributes["JOINTS_0"] = figure.accessor([[0, 1, 0, 0]] * 4, "uint8")
    figure.attributes["WEIGHTS_0"] = figure.accessor([[0.5, 0.5, 0, 0]] * 4)
    figure.json["meshes"][0]["primitives"] += [{"attributes": {"POSITION": 0}, "mode": 3}]
    lamp = {"KHR_lights_punctual": {"light": 0}}
    figure.json.update(
        nodes=[{"mesh": 0, "skin": 0, "children": [1]}, {"camera": 0, "extensions": lamp}],
        skins=[{"joints": [0, 1]}],
        cameras=[{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}],
        extensions={"KHR_lights_punctual": {"lights": [{"type": "spot", "spot": {}}]}},
    )
    figure.animate("rotation", [0, 1], np.eye(4)[2:])
    figure.animate("weights", [0], [[0], [1], [0]], "CUBICSPLINE")
    vertex = ([f"float {n}" for n in ("x", "y", "z", "r", "g", "b")], [(*p, *p) for p in SQUARE])
    lists = ["list uchar int vertex_indices", "list int float texcoord"]
    face = (lists, [([0, 1, 2], [0] * 6), ([0, 1, 2, 3], [1] * 8)])
    return {
        "model.obj": OBJ,
        "model.mtl": MTL,
        "text.stl": text_stl([SQUARE, SQUARE[:3]]).encode(),
        "binary.stl": binary_stl([SQUARE[:3], SQUARE[1:]]),
        "text.ply": ply("ascii", "comment TextureFile a.png", vertex=vertex, face=face),
        "binary.ply": ply("binary_little_endian", vertex=vertex, face=face),
        "a.gltf": gltf.text().encode(),
        "figure.gltf": figure.text().encode(),
        "a.glb": gltf.glb(),
        "a.zip": zipped({"model.obj": OBJ, "in/model.mtl": MTL}),
    }


def damaged(rng, data):
    for _ in range(rng.choice([1, 1, 2, 4])):
        place = rng.randrange(len(data) + 1)
        words = [match.span() for match in re.finditer(rb"[\w.]+", data)] or [(0, 0)]
        spans = [rng.choice(words)] * 6 + [(place, place), (place, place + 1), (place, len(data))]
        start, end = rng.choice(spans)
        data = data[:start] + rng.choice([*WORDS, *[rng.randbytes(end - start)] * 4]) + data[end:]
    return data


@pytest.mark.parametrize("name", samples())
def test_damaged_files(read, name):
    rng, sample, outcomes = random.Random(name), samples()[name], set()
    warnings.simplefilter("ignore", LoadWarning)
    for data in [sample, rng.randbytes(999), *(damaged(rng, sample) for _ in range(ROUNDS))]:
        files = {"model.obj": OBJ, "model.mtl": MTL, "a.png": IMAGE, name: data}
        opened = name.replace(".mtl", ".obj")
        try:
            if rng.random() < 0.5:
                outcomes.add(len(read(files[opened], files, name=opened).vertices) > 0)
            else:
                scene = read(files[opened], files, name=opened, loader=load_scene).at(0.5)
                outcomes.add(len(scene.parts + scene.cameras + scene.lights) > 0)
        except LoadError:
            outcomes.add("refused")
    assert outcomes == ({True} if name == "model.mtl" else {True, "refused"})
