"""Radiance pictures."""

import contextlib
import io

import numpy as np
import pytest

import rasterlab as rl

HEADER = b"#?RADIANCE\n# made by hand\nFORMAT=32-bit_rle_rgbe\n\n"
RED = bytes([3, 128, 64, 32, 128 + 5, 16])  # three values as they are, then a run of five
ENCODED_ROW = b"\2\2\0\x08" + RED + bytes([128 + 8, 0, 128 + 8, 192, 128 + 8, 130])
FLAT_ROW = bytes([128, 64, 0, 129] * 7 + [9, 9, 9, 0])
FILE = HEADER + b"-Y 2 +X 8\n" + ENCODED_ROW + FLAT_ROW
LIGHT = np.array([[(r, 0, 3) for r in (2, 1, 0.5, *[0.25] * 5)], [(1, 0.5, 0)] * 7 + [(0, 0, 0)]])


def read(data):
    return rl.Environment.load(io.BytesIO(data)).image


@pytest.mark.parametrize(
    ("data", "light"),
    [
        (FILE, LIGHT),
        (FILE.replace(b"-Y 2 +X", b"+Y 2 -X"), LIGHT[::-1, ::-1]),
        (FILE.replace(b"\n", b"\r\n"), LIGHT),
        (FILE.replace(b"RADIANCE", b"RGBE\nEXPOSURE=2") + b"\n", LIGHT),
    ],
)
def test_encoded_and_flat_rows(data, light):
    np.testing.assert_array_equal(read(data), light)


def test_render_takes_a_path(tmp_path):
    (path := tmp_path / "sky.hdr").write_bytes(HEADER + b"-Y 1 +X 1\n" + bytes([128, 0, 0, 128]))
    wall = rl.Mesh([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 2)])
    frame = rl.render(wall, None, 8, 8, environment=path, background="environment")
    assert frame.color[0, 0].tolist() == [188, 0, 0, 255]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"\x89PNG\r\n", "is not a Radiance"),
        (b"v/1\x01\2\0\0\0", "OpenEXR"),
        (HEADER, "does not end with a size"),
        (FILE.replace(b"rgbe", b"xyze"), "XYZ"),
        (HEADER + b"-Y 99999 +X 99999\n", "is 99999x99999; wanted"),
        (FILE[:-1], "cut short or damaged at row 2 of 2"),
        (FILE.replace(RED, bytes([128 + 99, 1])), "at row 1 of 2"),
        (FILE.replace(RED, b"\0"), "at row 1 of 2"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(rl.LoadError, match=cause):
        read(data)


def test_damage_raises_nothing_else():
    random = np.random.default_rng(0)
    for _ in range(300):
        data = bytearray(FILE)
        data[random.integers(len(HEADER), len(data))] = random.integers(256)
        with contextlib.suppress(rl.LoadError):
            assert np.isfinite(read(bytes(data))).all()
