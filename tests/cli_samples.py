"""What the tests of the command line share."""

import shlex

import numpy as np
from PIL import Image

from rasterlab.cli import main

# From (-1, -0.5, -0.25) to (1, 0.5, 0.25). Its +z side is red, its +y side green, the rest blue.
BOX = """mtllib box.mtl
v -1 -.5 -.25\nv 1 -.5 -.25\nv 1 .5 -.25\nv -1 .5 -.25
v -1 -.5 .25\nv 1 -.5 .25\nv 1 .5 .25\nv -1 .5 .25
usemtl red\nf 5 6 7 8\nusemtl green\nf 3 4 8 7
usemtl blue\nf 1 4 3 2\nf 1 2 6 5\nf 2 3 7 6\nf 4 1 5 8
"""
PAINTS = "newmtl red\nKd 1 0 0\nnewmtl green\nKd 0 1 0\nnewmtl blue\nKd 0 0 1\n"


def write_box(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(BOX)
    path.with_name("box.mtl").write_text(PAINTS)


def run(line):
    """The exit status of `rasterlab LINE`."""
    return main(shlex.split(line))


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGBA"))
