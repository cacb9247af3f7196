"""Physically based samples."""

from itertools import product

import numpy as np

from ... import shapes
from ...core.arguments import Array
from ...core.matrices import rotate
from ...shapes import TURN
from ...world.animation import Animation, Channel
from ...world.material import Material
from ...world.mesh import Mesh
from ...world.model import Model
from ...world.node import SceneNode
from ...world.scene_graph import SceneGraph
from ...world.texture import Texture
from ..base import Label
from .modelling import (
    band,
    bezier,
    gradient,
    joined,
    moved,
    normal_map_of,
    quaternions,
    texel_centres,
)

GOLD = "#ffd98a"
DIAMONDS_AROUND, DIAMONDS_UP = 10, 6
BALL_RADIUS = 0.43
GRID_SIDE = 5


def jewelled_egg() -> list[Mesh]:
    """Metal, roughness and normal maps under a clear coat: enamel, a gold trellis and pearls."""
    gold = Material(GOLD, metallic=1, roughness=0.2)
    pearl = Material("#fff6ee", metallic=0.25, roughness=0.25)
    onyx = Material("#0d0d12", roughness=0.3, specular_weight=0.3)

    def shell(v: Array) -> tuple[Array, Array]:
        height = -np.cos(np.pi * v)
        return 0.72 * np.sin(np.pi * v) * (1 - 0.14 * height), height

    def stud(u: float, v: float) -> Mesh:
        radius, height = map(float, shell(np.array(v)))
        place = radius * np.sin(TURN * u), height, radius * np.cos(TURN * u)
        return moved(shapes.sphere(0.016 + 0.034 * radius, 12, 8, materials=pearl), place)

    # A pearl sits wherever two bars of the trellis cross.
    pearls = [
        stud((column + (row + 1) % 2 / 2) / DIAMONDS_AROUND, row / (2 * DIAMONDS_UP))
        for row in range(3, 2 * DIAMONDS_UP - 1)
        for column in range(DIAMONDS_AROUND)
    ]
    leg = bezier((0.36, -0.87, 0), (0.85, -0.8, 0), (0.2, -1.3, 0), (0.62, -1.36, 0))
    foot = shapes.tube(leg, lambda u, v: 0.028 + 0.03 * (1 - u) ** 2, 24, 10, materials=gold)
    toe = moved(shapes.sphere(0.055, 16, 10, materials=gold), (0.62, -1.35, 0))
    stand = [moved(part, turn=rotate((0, 1, 0), 90 * n)) for n in range(4) for part in (foot, toe)]
    plinth = bezier((0.82, -1.52), (0.86, -1.38), (0.85, -1.4), (0.7, -1.4), (0, -1.4))
    return [
        joined(shapes.lathe(shell, 80, 48, materials=_enamel())),
        joined(
            *pearls,
            *stand,
            shapes.lathe(lambda v: tuple(plinth(v)), 64, 16, materials=onyx),
            moved(shapes.torus(0.82, 0.03, 64, 10, materials=gold), (0, -1.51, 0)),
            moved(shapes.torus(0.42, 0.04, 48, 10, materials=gold), (0, -0.86, 0)),
            moved(shapes.torus(0.15, 0.035, 32, 10, materials=gold), (0, 0.975, 0)),
            moved(shapes.sphere(0.11, 24, 14, materials=pearl), (0, 1.07, 0)),
        ),
    ]


def _enamel() -> Material:
    """One diamond of the trellis, over metal that is engraved with rays."""
    x, y = (t - 0.5 for t in texel_centres(128, 128))
    to_bar = abs(abs(x) + abs(y) - 0.5)
    is_bar = band(to_bar, -1, 0.055, 0.012)
    x, y = (np.where(abs(x) + abs(y) < 0.5, t, t - 0.5 * np.sign(t)) for t in (x, y))
    rays = np.cos(16 * np.arctan2(y, x)) * np.hypot(x, y)
    height = 5 * np.sqrt(np.maximum(1 - (to_bar / 0.065) ** 2, 0)) + 0.9 * rays * (1 - is_bar)
    roughness, metallic = 0.34 - 0.1 * is_bar, 0.75 + 0.25 * is_bar

    def repeated(image: Array) -> Texture:
        return Texture(image, scale=(DIAMONDS_AROUND, DIAMONDS_UP))

    return Material(
        texture=repeated(gradient(is_bar, "#c4122f", GOLD)),
        normal_map=repeated(normal_map_of(height)),
        metallic=1,
        roughness=1,
        metallic_roughness_map=repeated(np.dstack([0 * x, roughness, metallic])),
        clearcoat=1,
        clearcoat_roughness=0.04,
    )


def material_grid() -> SceneGraph:
    """Roughness from 0 to 1 left to right, and metal from 0 to 1 bottom to top."""
    board = SceneNode("board", rotation=quaternions((0, 1, 0), 30))
    ball = shapes.sphere(BALL_RADIUS, 32, 16)
    balls = [
        SceneNode(
            f"roughness {roughness:g}, metallic {metallic:g}",
            board,
            translation=((GRID_SIDE - 1) * (roughness - 0.5), (GRID_SIDE - 1) * metallic, 0),
            mesh=ball.with_materials(Material("#4f8fe0", metallic=metallic, roughness=roughness)),
        )
        for metallic in np.linspace(0, 1, GRID_SIDE).tolist()
        for roughness in np.linspace(0, 1, GRID_SIDE).tolist()
    ]
    # Spun like the other samples, it would be seen from the side or from behind.
    times = np.linspace(0, 12, 49)
    degrees = 30 + 18 * np.sin(TURN * times / 12)
    sway = Channel(board, "rotation", times, quaternions((0, 1, 0), degrees))
    return SceneGraph(balls, [Animation([sway], "Sway")])


def grid_labels(balls: list[Model]) -> list[Label]:
    """The grid's axes, named at its corners. `balls` are as they are placed in the picture."""
    labels = []
    for metallic, roughness in product((0, 1), repeat=2):
        ball = balls[(GRID_SIDE - 1) * (GRID_SIDE * metallic + roughness)]
        x, y, z, _ = ball.transforms[0] @ (0, BALL_RADIUS if metallic else -BALL_RADIUS, 0, 1)
        text = f"Roughness {roughness}\nMetallic {metallic}"
        labels.append(Label(text, (x, y, z), side="above" if metallic else "below"))
    return labels
