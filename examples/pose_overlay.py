"""Draws 6-DoF poses over their photo, and writes the labels that a pose network learns from.

    python examples/pose_overlay.py DATA_SET/models DATA_SET/test/000001 labels --image 0

The folders are laid out as in the BOP benchmark. It writes `overlay.png`, a visible and a full mask
for each object, their boxes in `boxes.json`, and each pixel's place on its model in `xyz.npy`.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from PIL import Image

import rasterlab as rl
from rasterlab import shapes

parser = argparse.ArgumentParser(description="Overlay an image's poses, and label its objects.")
parser.add_argument("models", type=Path, help="holds obj_000001.ply and so on")
parser.add_argument("scene", type=Path, help="holds rgb/, scene_camera.json and scene_gt.json")
parser.add_argument("output", type=Path, help="a new folder")
parser.add_argument("--image", type=int, default=0)
args = parser.parse_args()

photo = Image.open(next((args.scene / "rgb").glob(f"{args.image:06d}.*")))
K = json.loads((args.scene / "scene_camera.json").read_text())[str(args.image)]["cam_K"]
poses = json.loads((args.scene / "scene_gt.json").read_text())[str(args.image)]

# A pose leads from the model to the camera, so the camera's own space serves as the world.
camera = rl.Camera.from_opencv(K, np.eye(3), (0, 0, 0), size=photo.size)
tints = rl.colormap(range(len(poses)), ["#ff5ea8", "#ffd23f", "#3fd8ff"])
objects, guides = [], []
for pose, tint in zip(poses, tints, strict=True):
    mesh = rl.load(args.models / f"obj_{pose['obj_id']:06d}.ply")
    place = rl.rigid(pose["cam_R_m2c"], pose["cam_t_m2c"])
    objects.append(rl.Model(mesh.with_colors((*tint, 0.55)), place))
    guides += [rl.Model(shapes.box(mesh.bounds, tint), place)]
    guides += [rl.Model(shapes.axes(0.7 * mesh.radius, width=3), place)]

args.output.mkdir(parents=True)
overlay = rl.render(objects + guides, camera, cull=True, samples=4, background=photo)
overlay.save(args.output / "overlay.png")

frame = rl.render(objects, camera)  # without the guides, which would hide pixels
boxes = []
for number in range(len(objects)):
    label = frame.annotate(number)
    Image.fromarray(label.mask).save(args.output / f"visible_{number}.png")
    Image.fromarray(label.full_mask).save(args.output / f"full_{number}.png")
    boxes.append({"visible": label.box, "full": label.full_box, "seen": label.visible_fraction})
(args.output / "boxes.json").write_text(json.dumps(boxes))
np.save(args.output / "xyz.npy", frame.interpolate([each.mesh.vertices for each in objects]))
