"""The light that arrives at a point. What a surface makes of it is in `blinn_phong` and `brdf`."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import Array
from ..fuser import Carry, fold, length, take_row
from ..vec import Vec, dot
from ..world.light import DirectionalLight, Light, SpotLight
from .environment_map import EnvironmentMap
from .shadow_map import ShadowMaps, visibility
from .tone_mapping import ToneMap


class LightGroup(NamedTuple):
    """L lights of one kind, which one loop can go through."""

    kind: str
    table: Array
    """(L, 12) float32; see `_row_of`."""
    numbers: tuple[int, ...] | None
    """`range(L)`, where the lights are few enough to take one by one."""
    shadows: ShadowMaps | None = None

    def fold(self, step: Callable[[Carry, Any, Vec], Vec], start: Vec) -> Vec:
        """`fuser.fold` over the lights. A single one needs no loop."""
        if self.numbers is not None and len(self.numbers) == 1:
            return step(lambda value: value, 0, start)
        return Vec(fold(0, length(self.table), step, start))


class Surroundings(NamedTuple):
    """The light from all sides, and how the sum of all light is shown."""

    ambient: Vec
    environment: EnvironmentMap | None = None
    tone_map: ToneMap | None = None
    albedos: Array | None = None
    """`split_sum.albedo_table`, for physically based materials."""


class Lighting(NamedTuple):
    """The two kinds of material share the lights, but have different defaults for the rest."""

    groups: tuple[LightGroup, ...]
    blinn_phong: Surroundings
    physical: Surroundings | None = None

    @property
    def needs_position(self) -> bool:
        return any(group.kind in ("point", "spot") or group.shadows for group in self.groups)


DARKNESS = Lighting((), Surroundings(Vec((0.0, 0.0, 0.0))))


class Incoming(NamedTuple):
    """One light, as it reaches N points."""

    direction: Vec
    """The unit direction towards it."""
    color: Vec
    """Linear, after distance and shadow."""
    cosine: Any
    """Lambert's: `dot(normal, direction)`, or 0 from behind."""
    is_fill: bool
    share: Any
    """How much of it distance, cone and shadow have left."""


def group_of(lights: list[Light], eye: Vec, is_listed: bool) -> LightGroup:
    """With `is_listed`, a shader can take the lights one by one even when it is fused."""
    table = np.array([_row_of(light, eye) for light in lights], np.float32)
    numbers = tuple(range(len(lights))) if is_listed or len(lights) == 1 else None
    return LightGroup(lights[0].kind, table, numbers)


def _row_of(light: Light, eye: Vec) -> Sequence[float]:
    """Colour; the way to it, or its place from the eye; 1 / range; and a spot's axis and fade."""
    if isinstance(light, DirectionalLight):
        x, y, z = light.direction
        return *light.linear_color, -x, -y, -z, 0, 0, 0, 0, 0, 0
    cone: Sequence[float] = (0, 0, 0, 0, 0)
    if isinstance(light, SpotLight):
        inner, outer = (math.cos(math.radians(a)) for a in (light.inner_angle, light.outer_angle))
        cone = *light.direction, outer, 1 / max(inner - outer, 1e-4)
    return *light.linear_color, *(light.position - eye), 1 / (light.range or math.inf), *cone


def incoming(group: LightGroup, number: Any, position: Vec | None, normal: Vec) -> Incoming:
    """Light `number` of a group, at positions relative to the eye. The fades are glTF's."""
    row = take_row(group.table, number)
    color, direction, share = Vec(row[0:3]), Vec(row[3:6]), None
    if group.kind in ("point", "spot"):
        offset = direction - position
        squared = dot(offset, offset)
        direction, nearing_range = offset * (1 / np.sqrt(squared)), squared * row[6] * row[6]
        share = np.maximum(1 - nearing_range * nearing_range, 0) / squared
    if group.kind == "spot":
        within = np.clip((-dot(row[7:10], direction) - row[10]) * row[11], 0, 1)
        share = share * within * within
    cosine = np.maximum(dot(normal, direction), 0)
    if group.shadows and position is not None:
        seen = visibility(group.shadows, number, position, normal, -direction, cosine > 0)
        share = seen if share is None else share * seen
    color = color if share is None else color * share
    return Incoming(direction, color, cosine, group.kind == "fill", 1.0 if share is None else share)


def summed(
    lighting: Lighting,
    position: Vec | None,
    normal: Vec,
    reflect: Callable[..., Vec],
    material: tuple[Any, ...],
    start: Vec,
) -> Vec:
    """`start`, plus `reflect(light, *material)` for each light."""
    total = start
    for group in lighting.groups:

        def add(carry: Carry, number: Any, so_far: Vec, group: LightGroup = group) -> Vec:
            light = incoming(group, number, *carry((position, normal)))
            return Vec(so_far + reflect(light, *carry(material)))

        total = group.fold(add, total)
    return total


def each_light(lighting: Lighting, position: Vec | None, normal: Vec) -> Iterator[Incoming]:
    """The lights one by one, group after group."""
    for group in lighting.groups:
        for number in range(len(group.numbers or group.table)):
            yield incoming(group, number, position, normal)
