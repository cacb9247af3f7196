"""Writes the 6k knot as files for the page to open: `python bench/knots.py FOLDER`."""

import sys
from pathlib import Path

import numpy as np
from cases import Case, knot
from PIL import Image

MATERIALS = {"knot": "Kd 1 1 1\nmap_Kd knot.png", "glass": "Kd 0.53 0.8 1\nd 0.4"}


def write(folder: Path) -> None:
    mesh = Case("", knot(6000), "textured").mesh()
    Image.fromarray(mesh.materials[0].texture.image).save(folder / "knot.png")
    for name, paint in MATERIALS.items():
        (folder / f"{name}.mtl").write_text(f"newmtl paint\nKs 0.12 0.12 0.12\nNs 40\n{paint}\n")
        with (folder / f"{name}.obj").open("w") as file:
            file.write(f"mtllib {name}.mtl\nusemtl paint\n")
            np.savetxt(file, mesh.vertices, "v %f %f %f")
            np.savetxt(file, mesh.uvs, "vt %f %f")
            np.savetxt(file, mesh.faces.repeat(2, axis=1) + 1, "f %d/%d %d/%d %d/%d")


if __name__ == "__main__":
    write(Path(sys.argv[1]))
