"""Blinn-Phong samples, each of which shows one feature of the pipeline."""

import numpy as np

from ... import shapes
from ...core.arguments import Array
from ...core.matrices import rotate
from ...shapes import TURN
from ...world.material import Material
from ...world.mesh import Mesh
from ...world.texture import Texture
from .modelling import band, bezier, gradient, joined, moved, noise, normal_map_of, texel_centres

IVORY, COBALT = "#f6f3ea", "#1f419b"


def teapot() -> list[Mesh]:
    """Textures: cobalt flowers and waves on porcelain."""
    u, v = texel_centres(256, 512)  # one of six panels around the pot
    x, y = u - 0.5, (v - 0.55) * 2.5
    reach, angle = np.hypot(x, y), np.arctan2(y, x)
    petals = reach / (0.27 + 0.13 * np.abs(np.cos(4 * angle)))
    flower = band(petals, 0.93, 1.02, 0.02) + band(reach, -1, 0.055)
    flower += band(petals, 0.32, 0.84, 0.03) * (0.95 - 0.6 * petals + 0.14 * np.cos(32 * angle))
    buds = band(np.hypot(0.5 - np.abs(x), np.abs(y) - 0.33), -1, 0.06)
    scallops = np.hypot((u * 3) % 1 - 0.5, (v - 0.25) * 7)
    waves = band(v, 0.25, 0.35) * band(scallops, 0, 0.62) * band(scallops * 6 % 1, 0.3, 0.8, 0.1)
    stripes = band(v, 0.2, 0.24) + band(v, 0.365, 0.375) + band(v, 0.755, 0.765)
    collar = band(v, 0.78, 0.88) * (
        1 - band(np.hypot((u * 4) % 1 - 0.5, (v - 0.83) * 12), -1, 0.25, 0.03)
    )
    pattern = gradient(flower + buds + waves + stripes + collar, IVORY, COBALT)

    def glaze(color: str, texture: Texture | None = None) -> Material:
        return Material(color, texture=texture, specular=0.55, shininess=110)

    body = bezier((0, -0.66), (1.25, -0.7), (1.2, 0.45), (0.45, 0.6))
    lid = bezier((0.47, 0.58), (0.55, 0.72), (0.2, 0.76), (0.04, 0.78))
    handle = bezier((-0.72, 0.34, 0), (-1.65, 0.75, 0), (-1.7, -0.15, 0), (-0.72, -0.34, 0))
    spout = bezier((0.7, -0.22, 0), (1.45, -0.25, 0), (1.05, 0.38, 0), (1.5, 0.52, 0))
    gold = Material("#e2b04a", specular=0.8, shininess=60)
    white, painted = glaze(IVORY), glaze("white", Texture(pattern, scale=(6, 1)))
    return [
        joined(
            shapes.lathe(lambda v: tuple(body(v)), 56, 32, materials=painted),
            shapes.lathe(lambda v: tuple(lid(v)), 56, 10, materials=glaze(COBALT)),
            shapes.tube(handle, lambda u, v: 0.065 + 0.1 * (u - 0.5) ** 2, 28, 12, materials=white),
            shapes.tube(spout, lambda u, v: 0.07 + 0.17 * (1 - u) ** 2, 24, 16, materials=white),
            moved(shapes.sphere(0.1, 16, 10, materials=gold), (0, 0.85, 0)),
            moved(shapes.torus(0.47, 0.028, 56, 8, materials=gold), (0, 0.595, 0)),
        )
    ]


def knot() -> list[Mesh]:
    """Vertex colours on 76,800 triangles."""
    mesh = shapes.torus_knot(3, 4, 0.135, 960, 40, materials=Material(specular=0.6, shininess=70))
    along = np.repeat(np.linspace(0, 1, 961)[None], 41, axis=0).ravel()
    return [
        mesh.with_colors(
            gradient(along, "#ff7a59", "#ffd166", "#3fc7b4", "#6c8cff", "#f06595", "#ff7a59")
        )
    ]


def planet() -> list[Mesh]:
    """A normal map for the mountains, and see-through rings."""
    u, v = texel_centres(512, 256)
    ring_radius = np.sin(np.pi * v)
    on_globe = [ring_radius * np.sin(TURN * u), np.cos(np.pi * v), ring_radius * np.cos(TURN * u)]
    height = noise(np.stack(on_globe, axis=-1))
    sea = gradient(1 + height * 1.6, "#0d2f66", "#14569c", "#3fb4c9")
    land = gradient(height * 1.1, "#e3d39b", "#5c9e4b", "#39733f", "#8a7757", "#f4f4f4")
    ground = np.where(height[..., None] > 0, land, sea)
    ground[np.abs(v - 0.5) + 0.05 * height > 0.41] = 0.95
    relief = normal_map_of(np.maximum(height, 0) * 9)
    crust = Material(texture=ground, normal_map=relief, specular=0.18, shininess=30)

    _, across = texel_centres(1, 256)
    grooves = 0.6 + 0.2 * np.sin(47 * across) + 0.2 * np.sin(113 * across + 1)
    density = grooves * band(across, 0.04, 0.96, 0.04) * (1 - band(across, 0.3, 0.36, 0.02))
    dust = np.dstack([gradient(grooves, "#b08d6a", "#fff0d4"), 0.85 * density])
    ice = Material(texture=Texture(dust, "clamp"), specular=0, emission=0.08, alpha_mode="blend")
    globe = shapes.sphere(1, materials=crust)
    rings = shapes.lathe(lambda v: (1.85 - 0.6 * v, 0), 96, 1, materials=ice)
    return [moved(part, turn=rotate((0, 0, 1), 18)) for part in (globe, rings)]


def lantern() -> list[Mesh]:
    """Alpha cut-outs: a pierced brass ball around a glowing core."""
    x, y = (t - 0.5 for t in texel_centres(128, 128))
    reach = np.hypot(x, y)
    arcs = np.hypot(0.5 - np.abs(x), 0.5 - np.abs(y))
    metal = band(reach, 0.44, 0.53, 0.01) + band(arcs, 0.44, 0.53, 0.01)
    brass = Material("#e0a940", specular=0.7, shininess=40)
    pierced = Material(
        brass.color,
        specular=0.7,
        opacity_map=Texture(np.clip(metal, 0, 1), scale=(12, 4)),
        alpha_mode="mask",
    )

    def belt(start: float, end: float, rows: int, material: Material) -> Mesh:
        def profile(v: Array) -> tuple[Array, Array]:
            latitude = np.pi * (start + (end - start) * v)
            return np.sin(latitude), -np.cos(latitude)

        return shapes.lathe(profile, 48, rows, materials=material)

    flame = Material("#5a1e00", emission=(1.0, 0.42, 0.12), specular=0)
    hook = shapes.torus(0.14, 0.03, 24, 8, materials=brass)
    return [
        joined(
            belt(0, 0.18, 6, brass),
            belt(0.18, 0.82, 20, pierced),
            belt(0.82, 1, 6, brass),
            moved(hook, (0, 1.11, 0), rotate((1, 0, 0), 90)),
            shapes.sphere(0.42, 32, 16, materials=flame),
        )
    ]


def glass_rings() -> list[Mesh]:
    """Blended transparency: Borromean rings, which no order of whole objects draws correctly."""

    def oval(u: Array) -> Array:
        return np.stack([np.cos(TURN * u), 0.58 * np.sin(TURN * u), 0 * u])

    rings = []
    for turns, color in enumerate(("#ff6b57", "#38d0ba", "#5b9bff")):
        glass = Material(color, opacity=0.42, specular=1, shininess=120)
        ring = shapes.tube(oval, lambda u, v: 0.15, 72, 20, materials=glass)
        rings.append(moved(ring, turn=rotate((1, 1, 1), 120 * turns)))
    return [joined(*rings)]


def shell() -> list[Mesh]:
    """A logarithmic spiral with ribs and stripes."""

    def formula(u: Array, v: Array) -> tuple[Array, Array, Array]:
        angle, size = 5 * TURN * u, np.exp(3.4 * (u - 1))
        opening = 0.62 * (1 + 0.035 * np.sin(22 * angle))
        reach = size * (0.6 - opening * np.cos(TURN * v))
        height = size * (-2.1 - 1.2 * opening * np.sin(TURN * v))
        return reach * np.sin(angle), height, reach * np.cos(angle)

    u, v = texel_centres(128, 256)
    flames = np.sin(TURN * (u + 0.22 * np.sin(9 * TURN * v))) + 0.5 * np.sin(4 * TURN * v)
    stripes = Texture(
        gradient(0.35 + 0.55 * flames, "#fbf0dc", "#e9ac6c", "#94431f"), scale=(55, 1)
    )
    nacre = Material(texture=stripes, specular=0.4, shininess=60)
    return [moved(shapes.surface(formula, 660, 24, materials=nacre), turn=rotate((0, 0, 1), 62))]
