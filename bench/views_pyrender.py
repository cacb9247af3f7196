"""The job of `rasterlab views` in pyrender: MODEL TRANSFORMS.json FOLDER."""

import json
import sys
from pathlib import Path

import numpy as np
import pyrender
import trimesh
from OpenGL import GL
from PIL import Image

np.inf = np.inf  # pyrender predates numpy 2

model, transforms, folder = map(Path, sys.argv[1:])
views = json.loads(transforms.read_text())
loaded = trimesh.load(model, force="scene").apply_transform(views["model_to_world"])
scene = pyrender.Scene.from_trimesh_scene(loaded, bg_color=(0, 0, 0, 0), ambient_light=(0.2,) * 3)
scene.add(pyrender.DirectionalLight(intensity=3), pose=views["frames"][0]["transform_matrix"])
camera = scene.add(pyrender.PerspectiveCamera(views["camera_angle_y"], znear=0.5, zfar=5))
renderer = pyrender.OffscreenRenderer(views["w"], views["h"])
for inner in ("images", "depth"):
    (folder / inner).mkdir(parents=True)
for view in views["frames"]:
    scene.set_pose(camera, view["transform_matrix"])
    color, depth = renderer.render(scene, pyrender.RenderFlags.RGBA)
    levels = np.rint(depth * views["depth_scale"]).astype(np.uint16)
    # Pillow's quickest compression, since ours is chosen for speed too.
    Image.fromarray(color).save(folder / view["file_path"], compress_level=1)
    Image.fromarray(levels).save(folder / view["depth_file_path"], compress_level=1)
if b"llvmpipe" not in GL.glGetString(GL.GL_RENDERER):
    sys.exit("pyrender did not run on llvmpipe")
