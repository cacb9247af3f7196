import re
import warnings

import numpy as np
import pytest

from format_samples import Gltf
from rasterlab.formats import LoadWarning, images, load, load_scene


def decode_raw(data):
    """A decoder for the raw images that `image` writes, since Pyodide has no Pillow."""
    header = re.match(rb"RGBA (\d+) (\d+)\n", data)
    if not header:
        raise ValueError("it is not a test image")
    return np.frombuffer(data[header.end() :], np.uint8).reshape(*map(int, header.groups()), 4)


@pytest.fixture(autouse=True)
def _strict_loads():
    """Use the test decoder, and fail on any warning that a test doesn't expect."""
    images.use_decoder(decode_raw)
    with warnings.catch_warnings():
        warnings.simplefilter("error", LoadWarning)
        warnings.simplefilter("error", RuntimeWarning)
        yield
    images.use_decoder(None)


@pytest.fixture
def image():
    """The bytes of an image with these RGBA pixels, or of one pixel."""

    def encode(pixels):
        array = np.array(pixels, np.uint8, ndmin=3)
        return b"RGBA %d %d\n" % array.shape[:2] + array.tobytes()

    return encode


@pytest.fixture
def home(tmp_path):
    """The model's folder, deep enough to have places that it may not read."""
    folder = tmp_path / "project" / "model"
    folder.mkdir(parents=True)
    return folder


@pytest.fixture
def read(home):
    """Write `content` as the file `name`, with `others` beside it, and load it."""

    def write_and_load(content, others=(), name="model.obj", loader=load, **options):
        for path, data in {name: content, **dict(others)}.items():
            (home / path).parent.mkdir(parents=True, exist_ok=True)
            (home / path).write_bytes(data.encode() if isinstance(data, str) else data)
        return loader(home / name, **options)

    return write_and_load


@pytest.fixture
def gltf():
    return Gltf()


@pytest.fixture
def mesh_of(read):
    return lambda gltf: read(gltf.glb(), name="a.glb")


@pytest.fixture
def scene_of(read):
    return lambda gltf: read(gltf.glb(), name="a.glb", loader=load_scene)
