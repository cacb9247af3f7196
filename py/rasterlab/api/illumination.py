"""From `render`'s arguments about light, and their defaults, to the pipeline's `Lighting`."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from ..core import arguments
from ..core.arguments import Array
from ..core.color import linear_to_srgb
from ..core.matrices import rotate
from ..effects.backdrop import environment_backdrop
from ..effects.shadows import shadow_maps
from ..pipeline.environment_map import EnvironmentMap, Placing
from ..pipeline.lighting import Lighting, Surroundings, group_of
from ..pipeline.paint import has_physical_material
from ..pipeline.render_pass import Backdrop, RenderPass
from ..pipeline.split_sum import albedo_table
from ..pipeline.tone_mapping import ToneCurve, ToneMap
from ..vec import Vec
from ..world.camera import Camera
from ..world.light import DEFAULT_AMBIENT, DirectionalLight, Light, studio_lights
from ..world.model import Model
from .environment import Environment

_STUDIO_BESIDE_LIGHTS = 0.5
"""The studio's intensity where it stands in for the default ambient light."""


class Illumination(NamedTuple):
    """`render`'s arguments of these names, as `options` leaves them. None asks for the default."""

    lights: Iterable[Light] | None
    ambient: Any
    environment: Any
    tone_map: ToneCurve | None
    exposure: float
    casts_shadows: bool
    up: Any


def lighting_of(
    given: Illumination,
    own_lights: list[Light],
    models: list[Model],
    picture: RenderPass,
    ground_up: Array | None,
) -> Lighting:
    """`own_lights` are those that came with the scene."""
    camera, groups = picture.view.camera, []
    lights = own_lights if given.lights is None else list(given.lights)
    if given.environment is None and given.lights is None and not lights:
        lights = studio_lights(camera.view)
    if given.environment is not None and given.casts_shadows:
        lights = [*lights, _sunlight(given.environment, given.up)]
    has_shader = bool(picture.uniforms)  # a shader always gets at least the default ones
    for kind in dict.fromkeys(light.kind for light in lights):
        alike = [light for light in lights if light.kind == kind]
        group = group_of(alike, picture.view.rays.eye, is_listed=has_shader)
        if given.casts_shadows and kind != "fill":
            group = group._replace(shadows=shadow_maps(alike, models, picture, ground_up))
        groups.append(group)

    physical = None
    if any(has_physical_material(b.mesh) and b.shading != "unlit" for b in picture.batches):
        physical = _surroundings(given, camera, is_physical=True)
    return Lighting(tuple(groups), _surroundings(given, camera, is_physical=False), physical)


def sky_of(given: Illumination, picture: RenderPass) -> Backdrop:
    """The environment, or else the studio, as a background."""
    environment, placing = _placed(given, picture.view.camera)
    tone_map = ToneMap(given.tone_map or "neutral", np.float32(given.exposure))
    return environment_backdrop(environment.image, placing, tone_map, picture.view)


def _surroundings(given: Illumination, camera: Camera, is_physical: bool) -> Surroundings:
    has_own = given.environment is not None
    environment_map, usual_ambient = None, DEFAULT_AMBIENT
    if has_own or (is_physical and given.ambient is None):
        environment, placing = _placed(given, camera)
        panorama = environment.panorama
        levels = panorama.levels_without_sun if has_own and given.casts_shadows else panorama.levels
        environment_map, usual_ambient = EnvironmentMap(*levels, placing), 0.0
    curve = given.tone_map or ("neutral" if is_physical or has_own else "none")
    return Surroundings(
        Vec(given.ambient or (usual_ambient,) * 3),
        environment_map,
        None
        if curve == "none" and given.exposure == 1
        else ToneMap(curve, np.float32(given.exposure)),
        albedo_table() if is_physical else None,
    )


def _placed(given: Illumination, camera: Camera) -> tuple[Environment, Placing]:
    """Like the default lights, the default studio follows the camera."""
    if given.environment is None:
        environment, axes = Environment.studio(_STUDIO_BESIDE_LIGHTS), camera.view[:3, :3]
    else:
        environment, axes = given.environment, _axes_of(given.environment, given.up)
    rows = None if (axes == np.eye(3)).all() else tuple(map(Vec, axes.tolist()))
    return environment, Placing(rows, environment.intensity)


def _axes_of(environment: Environment, up: Any) -> Array:
    """Its x, y and z in the world, as rows: it is rotated, then tipped the short way onto `up`."""
    x, y, z = arguments.direction("up", up).tolist()
    tip = rotate((z, 0, -x) if x or z else (1, 0, 0), math.degrees(math.atan2(math.hypot(x, z), y)))
    return np.asarray((tip @ rotate((0, 1, 0), environment.rotation))[:3, :3].T)


def _sunlight(environment: Environment, up: Any) -> DirectionalLight:
    """Only a light can cast a shadow, so one takes the place of the brightest part of the sky."""
    towards, light, _ = environment.panorama.sun
    peak = float(light.max())
    color = linear_to_srgb(light / (peak or 1)).clip(0, 1)
    direction = -towards @ _axes_of(environment, up)
    return DirectionalLight(direction, color, peak * environment.intensity)
