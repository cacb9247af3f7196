"""Draws the pictures of vision.md, by running its examples: `python docs/images/make_vision.py`."""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import trimesh
from make import standing
from PIL import Image, ImageDraw, ImageSequence

import rasterlab as rl
from rasterlab import shapes
from rasterlab.scenes.gallery import classics

HERE = Path(__file__).parent
EXAMPLES = HERE.parents[1] / "examples"


def write_bop_scene(folder: Path) -> None:
    """Three things on a chequered table, with their true poses."""
    things = [
        standing(classics.teapot()[0], -0.1, -0.6, 1.05, turn=-12),
        standing(classics.knot()[0], 1.25, 1.1, 0.62, turn=20),
        standing(shapes.torus(materials=rl.Material("#4f8a5b")), -1.15, 1.2, 0.62),
    ]
    checks = np.where(np.indices((16, 16, 1)).sum(axis=0) % 2, (196, 170, 132), (170, 140, 104))
    cloth = rl.Material(texture=rl.Texture(checks, is_pixelated=True))
    camera = rl.Camera.orbit((0, 0.4, 0.3), 7.2, azimuth=0, elevation=24, fov=32)
    photo = rl.render(
        [things, shapes.grid(size=20, materials=cloth)], camera, samples=4, shadows=True
    )
    (folder / "rgb").mkdir()
    photo.save(folder / "rgb/000000.png")
    K, R, t = camera.to_opencv()
    poses = []
    for number, thing in enumerate(things):
        pose = rl.rigid(R, t) @ thing.transforms[0]
        size = np.linalg.norm(pose[:3, 0])
        model = trimesh.Trimesh(thing.mesh.vertices * size, thing.mesh.faces)
        model.export(folder / f"obj_{number:06d}.ply")
        turn, place = (pose[:3, :3] / size).ravel().tolist(), pose[:3, 3].tolist()
        poses.append({"obj_id": number, "cam_R_m2c": turn, "cam_t_m2c": place})
    (folder / "scene_gt.json").write_text(json.dumps({"0": poses}))
    (folder / "scene_camera.json").write_text(json.dumps({"0": {"cam_K": K.ravel().tolist()}}))


def poses(folder: Path) -> None:
    write_bop_scene(folder)
    labels = folder / "labels"
    subprocess.run(
        [sys.executable, EXAMPLES / "pose_overlay.py", folder, folder, labels], check=True
    )
    boxes = json.loads((labels / "boxes.json").read_text())
    tints = np.array([(255, 94, 168), (255, 210, 63), (63, 216, 255)])

    def masks(kind: str) -> Image.Image:
        each = np.dstack([Image.open(labels / f"{kind}_{n}.png") for n in range(3)])
        tile = Image.fromarray(np.uint8((each @ tints * 0.7).clip(0, 255)))
        for box, tint in zip(boxes, tints.tolist(), strict=True):
            x, y, width, height = box[kind]
            ImageDraw.Draw(tile).rectangle((x, y, x + width, y + height), None, tuple(tint), 3)
        return tile

    xyz = np.load(labels / "xyz.npy")
    places = np.uint8(255 * (xyz / 2.6 + 0.5).clip(0, 1) * xyz.any(axis=2, keepdims=True))
    tiles = [Image.open(folder / "rgb/000000.png"), masks("visible"), masks("full")]
    sheet = Image.new("RGB", (1280, 480))
    sheet.paste(Image.open(labels / "overlay.png"))
    for number, tile in enumerate([*tiles, Image.fromarray(places)]):
        sheet.paste(tile.reduce(2), (640 + 320 * (number % 2), 240 * (number // 2)))
    sheet.save(HERE / "poses.webp", quality=85)


def motion(folder: Path) -> None:
    film = folder / "walk.apng"
    subprocess.run([sys.executable, EXAMPLES / "motion_capture.py", film, "--fps=15"], check=True)
    first, *rest = (f.crop((60, 80, 700, 420)) for f in ImageSequence.Iterator(Image.open(film)))
    first.save(HERE / "motion.webp", save_all=True, append_images=rest, duration=67, quality=70)


def field() -> None:
    names: dict = {}
    for cell in json.loads((EXAMPLES / "scalar_field.ipynb").read_text())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    mesh, look = names["painted"](names["field"]), {"background": "white", "ambient": 0.3}
    cameras = [rl.Camera.framing(mesh, 1, azimuth) for azimuth in (0, 50, 140)]
    views = [rl.render(mesh, camera, 320, 320, samples=4, **look) for camera in cameras]
    Image.fromarray(np.hstack(views)).save(HERE / "field.webp", quality=85)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        poses(Path(scratch))
        motion(Path(scratch))
    field()
