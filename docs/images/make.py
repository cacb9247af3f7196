"""Draws the manual's pictures: `python docs/images/make.py [FOLDER]`."""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

import rasterlab as rl
from rasterlab.core.arguments import Array
from rasterlab.scenes import create
from rasterlab.scenes.gallery import classics
from rasterlab.scenes.still import render_scene

BACKDROP = "#303030"


def standing(mesh: rl.Mesh, x: float, z: float, size: float, turn: float = 0) -> rl.Model:
    """The mesh with its lowest point on the floor y = 0, and its middle above (x, z)."""
    (_, bottom, _), (middle_x, _, middle_z) = mesh.bounds[0], mesh.bounds.mean(axis=0)
    placed = rl.translate((x, 0, z)) @ rl.rotate((0, 1, 0), turn) @ rl.scale(size)
    return rl.Model(mesh, placed @ rl.translate((-middle_x, -bottom, -middle_z)))


def hero() -> Array:
    """Gallery models on the ground, beside the radiosity room."""
    models = [
        standing(classics.teapot()[0], -0.45, 1.3, 1.05, turn=-8),
        standing(classics.knot()[0], -1.45, -1.5, 1.15, turn=15),
        standing(classics.lantern()[0], 1.35, -1.3, 1.05),
        standing(classics.shell()[0], 1.75, 2.0, 0.4, turn=-10),
    ]
    camera = rl.Camera.orbit((0, 0.95, 0.3), 11.6, azimuth=0, elevation=19, fov=24)
    still_life = rl.render(
        models, camera, 1400, 1000, samples=4, ground=True, background=BACKDROP, ambient=0.2
    )
    room = create("radiosity", 0)
    room.run_for(0)
    return np.hstack([still_life, render_scene(room, 1000, 1000, samples=4, background=BACKDROP)])


def outputs() -> Array:
    """One frame's colour, depth, normals and mask, on a clear background."""
    camera = rl.Camera.orbit((-0.02, 0.1, 0), 7, azimuth=20, elevation=20, fov=20)
    frame = rl.render(classics.teapot(), camera, 440, 320, samples=4, background="transparent")
    seen = frame.depth[frame.mask]
    nearness = np.interp(frame.depth, (seen.min(), seen.max()), (0.95, 0.15))
    maps = [np.dstack([nearness] * 3), frame.normals / 2 + 0.5, np.full_like(frame.normals, 0.55)]
    tiles = [np.rint(255 * np.dstack([rgb, frame.mask])).astype(np.uint8) for rgb in maps]
    return np.hstack([frame.color, *tiles])


def coarsened(picture: Image.Image) -> Image.Image:
    """With fewer levels, for a smaller file. The grey floor is left alone, or it would band."""
    pixels = np.asarray(picture)
    is_grey = np.ptp(pixels, axis=2, keepdims=True) == 0
    return Image.fromarray(np.where(is_grey, pixels, pixels // 4 * 4 + 2))


def main(folder: Path) -> None:
    """Each picture is drawn at twice its size, which also smooths textures and highlights."""
    banner = Image.fromarray(hero()).convert("RGB").reduce(2)
    coarsened(banner).save(folder / "hero.png", optimize=True)
    Image.fromarray(outputs()).reduce(2).save(folder / "outputs.png", optimize=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
