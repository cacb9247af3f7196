"""Time `rl.render` and an OpenGL peer on the same frames, turn and turn about."""

import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from cases import Case

import rasterlab as rl
from rasterlab import fuser
from rasterlab.pipeline.fast_math import to_linear
from rasterlab.pipeline.normals import corner_normals, face_normals, per_corner
from rasterlab.world import light

SIZES = [(640, 480), (800, 800), (1920, 1080)]
ROUNDS, ROUND_SECONDS = 5, 0.06
LEAST_AGREEMENT = 0.99
"""The share of pixels that must be within 4 levels of the peer's for a timing to count."""

Draw = Callable[[list[Any]], float]
"""Draws a frame for each item and returns the milliseconds that took."""


def programs(case: Case, mesh: rl.Mesh, version: str) -> Iterator[dict[str, Any]]:
    """Each way that a peer may draw a case; it is credited with the quickest.

    Flat shading either derives the normal per pixel, or splits the vertices and lights those.
    """
    material = mesh.materials[0]
    styles = ["FLAT_PER_PIXEL", "FLAT_PER_VERTEX"] if case.style == "flat" else [case.style.upper()]
    for style in styles[: 1 if len(mesh.faces) > 100_000 else 2]:
        defines = {
            style: 1,
            "AMBIENT": light.DEFAULT_AMBIENT,
            "SPECULAR": material.specular[0],
            "SHININESS": material.shininess,
        }
        source = "".join(f"#define {name} {value}\n" for name, value in defines.items())
        source += Path(__file__).with_name("peer.glsl").read_text()
        vertices, faces = _buffers(mesh, style)
        image = material.texture and material.texture.image
        yield {
            "vertex": f"#version {version}\n#define VERTEX\n{source}",
            "fragment": f"#version {version}\n{source}",
            "vertices": np.ascontiguousarray(vertices, np.float32).ravel(),
            "indices": faces.astype(np.uint32).ravel(),
            "texels": None if image is None else image[::-1].ravel(),
            "textureSize": None if image is None else list(image.shape[1::-1]),
            "hasMipmaps": case.filter == "trilinear",
            "cull": case.cull,
        }


def _buffers(mesh: rl.Mesh, style: str) -> tuple[np.ndarray, np.ndarray]:
    """Rows of position, normal and uv, with as few vertices as the style allows."""
    if style == "FLAT_PER_PIXEL":
        return np.pad(mesh.vertices, ((0, 0), (0, 5))), mesh.faces
    is_smooth = style != "FLAT_PER_VERTEX"
    uvs = mesh.uvs if style == "TEXTURED" else np.zeros((len(mesh.vertices), 2))
    if is_smooth and mesh.normals is not None and mesh.normals.ndim == uvs.ndim == 2:
        return np.hstack([mesh.vertices, mesh.normals, uvs]), mesh.faces
    if is_smooth:
        paint = [corner_normals(mesh).reshape(-1, 3), per_corner(mesh, uvs).reshape(-1, 2)]
    else:
        paint = [np.pad(face_normals(mesh).normals, ((0, 0), (0, 1))).repeat(3, axis=0)]
    corners = np.hstack([mesh.vertices[mesh.faces.ravel()], *paint])
    return np.unique(corners, axis=0, return_inverse=True)


def uniforms(camera: rl.Camera, mesh: rl.Mesh, size: tuple[int, int]) -> dict[str, list[float]]:
    key, fill = light.studio_lights(camera.view)
    values = {
        "world_to_clip": (camera.projection(*size, camera.near, camera.far) @ camera.view).T,
        "eye": camera.eye,
        "to_key": -np.array(key.direction),
        "to_fill": -np.array(fill.direction),
        "key_color": to_linear(np.array(key.color)) * key.intensity,
        "fill_color": to_linear(np.array(fill.color)) * fill.intensity,
        "base_color": np.array(mesh.materials[0].color),
    }
    return {name: value.ravel().tolist() for name, value in values.items()}


def race(
    case: Case, mesh: rl.Mesh, size: tuple[int, int], peers: list[Any], with_numpy: bool
) -> dict[str, float]:
    """Median milliseconds a frame for "fused", "peer" and perhaps "numpy".

    A peer has `resize(width, height)`, `draw(list of uniforms)` and `pixels()`, bottom row first.
    """

    def ours(is_fused: bool, cameras: list[rl.Camera]) -> float:
        with fuser.enabled(is_fused):
            start = time.perf_counter()
            for camera in cameras:
                case.render(mesh, camera, size)
            return 1000 * (time.perf_counter() - start)

    def theirs(peer: Any, cameras: list[rl.Camera]) -> float:
        return peer.draw([uniforms(camera, mesh, size) for camera in cameras])

    racers: dict[Any, Draw] = {"fused": partial(ours, True)}
    if with_numpy:
        racers["numpy"] = partial(ours, False)
    picture = case.render(mesh, case.camera(0), size).color
    for number, peer in enumerate(peers):
        racers[number] = partial(theirs, peer)
        peer.resize(*size)
        theirs(peer, [case.camera(0)])
        _check_agreement(case, picture, peer.pixels().reshape(picture.shape)[::-1])

    warm = [min(draw([case.camera(n)]) for n in range(3)) for draw in racers.values()]
    count = min(max(round(1000 * ROUND_SECONDS / statistics.median(warm)), 1), 20)
    times: dict[Any, list[float]] = {name: [] for name in racers}
    for round_ in range(ROUNDS):
        cameras = [case.camera(round_ * count + n) for n in range(count)]
        for name, draw in racers.items():
            times[name].append(draw(cameras) / count)
    medians = {name: statistics.median(values) for name, values in times.items()}
    return {"peer": min(medians.pop(number) for number in range(len(peers))), **medians}


def _check_agreement(case: Case, ours: np.ndarray, theirs: np.ndarray) -> None:
    is_close = np.abs(ours.astype(np.int16) - theirs).reshape(-1, 4).T <= 4
    agreement = np.count_nonzero(is_close[0] & is_close[1] & is_close[2]) / is_close.shape[1]
    if agreement < LEAST_AGREEMENT:
        raise AssertionError(f"{case.name}: only {agreement:.2%} of pixels agree with the peer")


def mean_row(name: str, ratios: list[float], peer: str, target: float | None) -> dict:
    mean = statistics.geometric_mean(ratios)
    goal = (f"≥ {target}", mean >= target) if target else ()
    return row(f"Geometric mean of {name} ({len(ratios)})", mean, f"x {peer}", *goal)


def row(name: str, value: float, unit: str, target: str = "", met: bool | None = None) -> dict:
    return {"name": name, "value": value, "unit": unit, "target": target, "met": met}
