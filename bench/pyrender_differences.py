"""Prints the figures of docs/pyrender.md, from the same scenes in pyrender and in rasterlab."""

import os
import subprocess
import sys
import warnings

import numpy as np
import trimesh
from views import pyrender_environment

import rasterlab as rl

if os.environ.get("PYOPENGL_PLATFORM") != "egl":  # start again, with pyrender on the path
    sys.exit(subprocess.run([sys.executable, __file__], env=pyrender_environment()).returncode)

import pyrender

FLAGS, SIDE = pyrender.RenderFlags, 200
POSE, FOV = rl.translate((0, 0, 3)), 45
CAMERA = rl.Camera.from_pose(POSE, axes="opengl", fov=FOV)
SUN = [rl.DirectionalLight((0, 0, -1))]
RENDERER = pyrender.OffscreenRenderer(SIDE, SIDE)
warnings.simplefilter("ignore", rl.EmptyPictureWarning)


def theirs(shape, flags=0, *, light=None, lens=None, ambient=None, **mesh_options):
    scene = pyrender.Scene(ambient_light=ambient)
    node = scene.add(pyrender.Mesh.from_trimesh(shape, **mesh_options))
    scene.add(lens or pyrender.PerspectiveCamera(np.radians(FOV)), pose=POSE)
    if light:
        scene.add(light, pose=POSE)
    return RENDERER.render(scene, flags, {node: (255, 0, 0)})


def ours(shape, camera=CAMERA, **options):
    return rl.render(shape, camera, SIDE, SIDE, **options)


def square(turn=None, colors=None, **material):
    corners = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]
    shape = trimesh.Trimesh(corners, [(0, 1, 2), (0, 2, 3)], vertex_colors=colors)
    if material:
        paint = trimesh.visual.material.PBRMaterial(**{"metallicFactor": 0} | material)
        shape.visual = trimesh.visual.TextureVisuals(material=paint)
    return shape if turn is None else shape.apply_transform(turn)


def middle(picture):
    return np.asarray(picture)[SIDE // 2, SIDE // 2, :3].tolist()


def report(what, their_figure, our_figure):
    print(f"{what}\n  pyrender:  {their_figure}\n  rasterlab: {our_figure}")


def sampled_at(draw_depth):
    """Where in its pixel depth is taken, found from where the rays meet two slanted planes."""
    focal, offsets = SIDE / 2 / np.tan(np.radians(FOV / 2)), []
    for axis in ((0, 1, 0), (1, 0, 0)):
        depth = float(draw_depth(square(rl.rotate(axis, 45)))[SIDE // 2, SIDE // 2])
        offsets.append(round(float(focal * (1 - 3 / depth) - 0.5), 3))
    return offsets


def depth_and_masks():
    report(
        "Depth is sampled this far right of and below the pixel's centre",
        sampled_at(lambda shape: theirs(shape)[1]),
        sampled_at(lambda shape: ours(shape, samples=4).depth),
    )
    ball = trimesh.creation.icosphere(4)
    exact = ours(ball)
    for name in ("NONE", "DEPTH_ONLY", "SEG"):
        drawn = theirs(ball, getattr(FLAGS, name))
        depth = drawn if name == "DEPTH_ONLY" else drawn[1]
        gaps = abs(depth - exact.depth)[exact.mask & (depth > 0)]
        print(
            f"A unit sphere 3 away, with {name}: depths differ by {np.median(gaps):.2g} (median) "
            f"to {gaps.max():.2g}, and masks in {((depth > 0) != exact.mask).sum()} pixels"
        )
    K = np.array([[240, 0, 90], [0, 250, 110], [0, 0, 1]])
    mask = theirs(ball, FLAGS.SEG, lens=pyrender.IntrinsicsCamera(240, 250, 90, 110))[1] > 0
    our_mask = ours(ball, rl.Camera.from_pose(POSE, axes="opengl", K=K)).mask
    centres = (np.argwhere(each).mean(axis=0)[::-1].round(2) for each in (mask, our_mask))
    report("The middle of its mask, for cx = 90 and cy = 110", *centres)
    near = square(rl.translate((0, 0, 2.96)))
    report("Pixels of a wall 0.04 away", (theirs(near)[1] > 0).sum(), ours(near).mask.sum())


def light_and_color():
    white, grey = (square(baseColorFactor=(level,) * 3 + (255,)) for level in (255, 128))
    report("White, with no lights given", middle(theirs(white)[0]), middle(ours(white)))
    plain = {"ambient": 0, "tone_map": "none"}
    report("With lights=[] and ambient=0", "", middle(ours(white, lights=[], **plain)))
    for name, their_light, our_light in [
        ("directional", pyrender.DirectionalLight(intensity=np.pi), SUN[0]),
        ("point", pyrender.PointLight(intensity=9), rl.PointLight((0, 0, 3), intensity=9 / np.pi)),
        (
            "spot",
            pyrender.SpotLight(intensity=9),
            rl.SpotLight((0, 0, 3), (0, 0, -1), intensity=9 / np.pi),
        ),
    ]:
        report(
            f"Matte grey under a {name} light, with the intensity divided by pi",
            middle(theirs(grey, light=their_light)[0]),
            middle(ours(grey, lights=[our_light], **plain)),
        )
    painted = square(colors=[(128, 128, 128, 255)] * 4)
    for name, shape in (("Vertex colour 128", painted), ("No colour", square())):
        report(
            f"{name}, under an ambient light of 1",
            middle(theirs(shape, ambient=(1.0, 1.0, 1.0))[0]),
            middle(ours(shape, lights=[], ambient=1)),
        )


def edges_and_sides():
    box, sun = trimesh.creation.box(), pyrender.DirectionalLight(intensity=np.pi)
    face = np.s_[60:140, 60:140, 0]
    matte = rl.from_trimesh(box).with_materials(rl.Material("gray", specular=0))
    smoothed = rl.Mesh(box.vertices, box.faces, normals=box.vertex_normals)
    report(
        "Levels between the darkest and brightest pixel of a box's face",
        np.ptp(theirs(box, light=sun)[0][face]),
        [
            int(np.ptp(ours(mesh.with_materials(matte.materials), lights=SUN).color[face]))
            for mesh in (matte, smoothed)
        ],
    )
    away = rl.rotate((0, 1, 0), 180)
    for name, shape in [
        ("no material", square(away)),
        ("a single-sided material", square(away, doubleSided=False)),
        ("a double-sided material", square(away, doubleSided=True)),
    ]:
        color, depth = theirs(shape, light=sun)
        frame = ours(shape, lights=SUN, ambient=0, tone_map="none")
        report(
            f"A back face with {name}, lit from the camera: pixels, and colour",
            (int((depth > 0).sum()), middle(color)),
            (int(frame.mask.sum()), middle(frame)),
        )
    shape = square(away, doubleSided=True)
    for name in ("DEPTH_ONLY", "SEG"):
        drawn = theirs(shape, getattr(FLAGS, name))
        print(f"  with {name}: {((drawn if name == 'DEPTH_ONLY' else drawn[1]) > 0).sum()} pixels")


depth_and_masks()
light_and_color()
edges_and_sides()
