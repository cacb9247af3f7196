"""A skinned figure that walks and waves. At rest it stands upright, facing +z, limbs straight."""

from collections.abc import Sequence

import numpy as np

from ... import shapes
from ...core.arguments import Array
from ...shapes import TURN
from ...vec import smoothstep
from ...world.animation import Animation, Channel
from ...world.material import Material
from ...world.mesh import Mesh
from ...world.node import SceneNode, Skin
from ...world.scene_graph import SceneGraph
from ...world.texture import Texture
from .modelling import band, gradient, joined, moved, quaternions, texel_centres

X, Y, Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)
SIDES = {"left": 1, "right": -1}
HIP, KNEE, ANKLE, WAIST, SHOULDER, ELBOW, NECK = 0.74, 0.44, 0.14, 0.92, 1.22, 0.96, 1.33
"""Heights at rest."""
LEG_X, ARM_X = 0.125, 0.31
BEND = 0.07
"""This far on either side of a joint, two bones share the skin."""
WHITE, ORANGE = "#eeece6", "#f2622e"
LAMPS = {-0.055: (1, 0.15, 0.05), 0: (1, 0.7, 0.1), 0.055: (0.1, 0.9, 0.6)}
"""On the chest: the emission at each x."""


def astronaut() -> SceneGraph:
    joints = _skeleton()
    number = {name: n for n, name in enumerate(joints)}
    parts = _suit()
    ids, weights = [], []
    for mesh, upper, lower, height in parts:
        share = smoothstep(height - BEND, height + BEND, mesh.vertices[:, 1])
        weights.append(np.column_stack([share, 1 - share]))
        ids.append(np.tile((number[upper], number[lower]), (len(share), 1)))
    skin = Skin(joints.values(), np.vstack(ids), np.vstack(weights))
    figure = SceneNode("suit", mesh=joined(*(mesh for mesh, *_ in parts)), skin=skin)
    return SceneGraph([figure], [_walk(joints), _wave(joints)])


def _skeleton() -> dict[str, SceneNode]:
    joints: dict[str, SceneNode] = {}

    def add(name: str, parent: str, x: float, y: float) -> None:
        joints[name] = SceneNode(name, joints.get(parent), translation=(x, y, 0))

    add("pelvis", "", 0, HIP)
    add("chest", "pelvis", 0, WAIST - HIP)
    add("head", "chest", 0, NECK - WAIST)
    for side, sign in SIDES.items():
        add(f"{side} thigh", "pelvis", sign * LEG_X, 0)
        add(f"{side} shin", f"{side} thigh", 0, KNEE - HIP)
        add(f"{side} foot", f"{side} shin", 0, ANKLE - KNEE)
        add(f"{side} arm", "chest", sign * ARM_X, SHOULDER - WAIST)
        add(f"{side} forearm", f"{side} arm", 0, ELBOW - SHOULDER)
    return joints


def _suit() -> list[tuple[Mesh, str, str, float]]:
    """Each part with the bone above a height, the bone below it, and that height."""
    _, v = texel_centres(1, 128)
    stripes = Texture(gradient(band(v, 0.3, 0.36, 0.01) + band(v, 0.66, 0.69, 0.01), WHITE, ORANGE))
    cloth, shell = Material(texture=stripes, roughness=0.75), Material(WHITE, roughness=0.3)
    rubber, orange = Material("#3a3f4c", roughness=0.55), Material(ORANGE, roughness=0.4)
    steel = Material("#c9ced8", metallic=1, roughness=0.3)
    visor = Material("#ffc567", metallic=1, roughness=0.1)

    rigid = {
        "head": [
            _rounded((0, 1.55, 0), (0.28, 0.265, 0.28), shell),
            _rounded((0, 1.55, 0.13), (0.205, 0.17, 0.19), visor),
            *(_rounded((0.27 * s, 1.54, 0), (0.04, 0.08, 0.08), orange) for s in SIDES.values()),
        ],
        "chest": [
            moved(shapes.torus(0.165, 0.035, 32, 10, materials=steel), (0, NECK - 0.01, 0)),
            _rounded((0, 1.09, -0.25), (0.21, 0.26, 0.12), shell, squareness=0.65),
            _rounded((0, 1.12, 0.185), (0.11, 0.07, 0.04), rubber, squareness=0.65),
            *(
                _rounded((x, 1.12, 0.222), (0.018, 0.018, 0.01), Material("black", emission=glow))
                for x, glow in LAMPS.items()
            ),
        ],
    }
    parts = [(_rounded((0, 1, 0), (0.255, 0.35, 0.195), cloth, 0.35), "chest", "pelvis", WAIST)]
    for side, sign in SIDES.items():
        leg = _limb(sign * LEG_X, HIP, ANKLE + 0.04, 0.112, cloth)
        arm = _limb(sign * ARM_X, SHOULDER, 0.76, 0.088, cloth)
        parts += [(leg, f"{side} thigh", f"{side} shin", KNEE)]
        parts += [(arm, f"{side} arm", f"{side} forearm", ELBOW)]
        boot = _rounded((sign * LEG_X, 0.085, 0.04), (0.11, 0.085, 0.17), rubber, squareness=0.4)
        rigid[f"{side} foot"] = [boot]
        rigid[f"{side} forearm"] = [_rounded((sign * ARM_X, 0.665, 0), (0.075, 0.09, 0.08), rubber)]
    return parts + [(mesh, bone, bone, 0) for bone, meshes in rigid.items() for mesh in meshes]


def _rounded(
    centre: Sequence[float], radii: Sequence[float], paint: Material, squareness: float = 0
) -> Mesh:
    """An ellipsoid, which nears a box as `squareness` nears 1."""
    power = 2 / (1 - squareness)

    def formula(u: Array, v: Array) -> tuple[Array, Array, Array]:
        ring = np.sin(np.pi * v)
        outward = np.stack([ring * np.sin(TURN * u), -np.cos(np.pi * v), ring * np.cos(TURN * u)])
        x, y, z = outward / (abs(outward) ** power).sum(axis=0) ** (1 / power)
        return x * radii[0], y * radii[1], z * radii[2]

    columns = 40 if max(radii) > 0.15 else 16
    return moved(shapes.surface(formula, columns, columns * 3 // 5, materials=paint), centre)


def _limb(x: float, top: float, bottom: float, radius: float, paint: Material) -> Mesh:
    """An upright tube with round ends, and enough rings to bend smoothly."""

    def profile(v: Array) -> tuple[Array, Array]:
        latitude = np.pi * np.interp(v, (0, 0.15, 0.85, 1), (0, 0.5, 0.5, 1))
        along = np.interp(v, (0.15, 0.85), (bottom, top))
        return radius * np.sin(latitude) * (0.85 + 0.15 * v), along - radius * np.cos(latitude)

    return moved(shapes.lathe(profile, 20, 40, materials=paint), (x, 0, 0))


def _walk(joints: dict[str, SceneNode]) -> Animation:
    times = np.linspace(0, 1.2, 33)
    phase = TURN * times / times[-1]
    turns = {"chest": (Y, 7 * np.sin(phase)), "head": (Y, -6 * np.sin(phase))}
    reaches = []
    for side, sign in SIDES.items():
        forward = sign * np.sin(phase)
        thigh = -6 - 27 * forward
        knee = 8 + 55 * np.maximum(sign * np.cos(phase + 0.4), 0) ** 2  # bent as it swings through
        turns |= {
            f"{side} thigh": (X, thigh),
            f"{side} shin": (X, knee),
            f"{side} foot": (X, -0.7 * (thigh + knee)),
            f"{side} arm": (X, 28 * forward),
            f"{side} forearm": (X, -32 + 16 * forward),
        }
        slopes = np.cos(np.radians([thigh, thigh + knee]))
        reaches.append((HIP - KNEE, KNEE - ANKLE) @ slopes + ANKLE)
    # The pelvis rises and falls so that the lower foot stays on the ground.
    bob = Channel(joints["pelvis"], "translation", times, np.outer(np.max(reaches, axis=0), Y))
    return Animation([bob, *_channels(joints, times, turns)], "Walk")


def _wave(joints: dict[str, SceneNode]) -> Animation:
    times = np.linspace(0, 3, 73)
    lift = smoothstep(0, 0.6, times) * smoothstep(3, 2.4, times)
    turns = {
        "right arm": (Z, -8 - 92 * lift),
        "right forearm": (Z, lift * (-48 + 24 * np.sin(TURN * times / 0.6))),
        "left arm": (Z, 8 + 4 * lift),
        "chest": (Z, -5 * lift),
        "head": (Z, -7 * lift),
    }
    return Animation(_channels(joints, times, turns), "Wave")


def _channels(
    joints: dict[str, SceneNode], times: Array, turns: dict[str, tuple[tuple[int, int, int], Array]]
) -> list[Channel]:
    """From each joint's axis, and its angle in degrees at each of the times."""
    return [Channel(joints[name], "rotation", times, quaternions(*t)) for name, t in turns.items()]
