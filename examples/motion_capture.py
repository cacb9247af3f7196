"""Films a skinned character, with its skeleton and the cameras of a capture rig around it.

    python examples/motion_capture.py walk.mp4 --model character.glb

Beside the video it writes an `.npz` with the joints in the world, and in each rig camera's pixels.
"""

import argparse
from pathlib import Path

import numpy as np

import rasterlab as rl
from rasterlab import shapes
from rasterlab.scenes.gallery.astronaut import astronaut

parser = argparse.ArgumentParser(description="Film a character's first animation.")
parser.add_argument("video", type=Path, help="ends in .mp4, .webp, .gif or .apng")
parser.add_argument("--model", type=Path, help="a glTF with a skin (default: an astronaut)")
parser.add_argument("--fps", type=float, default=24)
args = parser.parse_args()

scene = rl.load_scene(args.model) if args.model else astronaut()
if not scene.animations:
    parser.error(f"{args.model} has no animation")
times = np.arange(0, scene.animations[0].duration, 1 / args.fps)

# The cameras are fitted once, so that they stand still while the character moves.
rig = [rl.Camera.framing(scene, azimuth=angle, elevation=10, fov=60) for angle in (0, 110, 250)]
low, high = scene.bounds
centre, size = (low + high) / 2, max(high - low)
floor = rl.Model(shapes.grid_lines(10, 2.5 * size), rl.translate((centre[0], low[1], centre[2])))
studio = [floor, *(shapes.frustum(camera, 0.2 * size) for camera in rig)]
viewer = rl.Camera.orbit(centre, 3.4 * size, azimuth=35, elevation=18, fov=30)


def picture(seconds: float) -> rl.Frame:
    pose = scene.at(seconds)
    ghost = [rl.Model(part.mesh, part.transforms, colors=(1, 1, 1, 0.4)) for part in pose]
    return rl.render([ghost, shapes.skeleton(pose), studio], viewer, 720, 480, cull=True, samples=4)


rl.save_animation(map(picture, times), args.video, args.fps)
joints = np.array([shapes.skeleton(scene.at(seconds)).vertices for seconds in times])  # (T, J, 3)
pixels = np.array([camera.project(joints) for camera in rig])  # (3, T, J, 2), at 640x480
cameras = [K @ np.c_[R, t] for K, R, t in (camera.to_opencv() for camera in rig)]  # (3, 3, 4)
np.savez(args.video.with_suffix(".npz"), joints=joints, pixels=pixels, cameras=cameras)
