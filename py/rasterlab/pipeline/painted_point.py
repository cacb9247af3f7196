"""A material at a point: its numbers and colours, with its maps applied."""

from functools import cached_property
from typing import Any

import numpy as np

from ..core.arguments import Array
from ..fuser import take, take_row
from ..vec import Vec, cross, dot
from .atlas import MapSettings, Sampler
from .blinn_phong import Gloss
from .brdf import Microfacets, Physical
from .fast_math import to_linear
from .interpolation import SurfacePoint
from .paint import COLUMNS
from .split_sum import first_bounce
from .texture import mip_level, sample

_SMOOTHEST = 0.06
"""A light has no size, so on a perfect mirror its highlight would have none either."""
_PIXEL_VARIANCE = 1 / 12
"""Of a place that is anywhere within one pixel, along one axis."""


class PaintedPoint(SurfacePoint):
    """Colours are linear here. Each attribute is worked out when first read."""

    @cached_property
    def _material(self) -> Any:
        ids = self.surface.paint.material_ids
        return 0 if ids is None else take(ids, self._primitive)

    @cached_property
    def _samples(self) -> dict[str, Vec]:
        return {}

    @cached_property
    def normal(self) -> Vec:
        """The unit normal to light with, on the side that is seen."""
        if self.surface.tangents is None:
            return self.geometric_normal
        return self.mapped_normal("normal", self.material("normal_scale"))

    def mapped_normal(self, map_name: str, strength: Any) -> Vec:
        tangents = self.surface.tangents
        if tangents is None or (texel := self.mapped(map_name)) is None:
            return self.geometric_normal
        normal, tilt = self._own_normal, (texel * 255 - 128) * (1 / 127)
        row = take_row(tangents, self._primitive)
        if len(row) == 6:
            along_u, along_v = self._per_pixel((Vec(row[:3]), Vec(row[3:])))
        else:
            tangent = self._between(*self._steps(row))
            along_u, along_v = tangent.xyz, cross(normal, tangent.xyz) * tangent.w
        sideways = (along_u * tilt.x + along_v * tilt.y) * strength
        return self._in_world(sideways + normal * (tilt.z - dot(sideways, normal)))

    # Textures

    def _settings(self, sampler: Sampler) -> MapSettings:
        return MapSettings.of_row(take_row(sampler.settings, self._material))

    def _level(self, sampler: Sampler, settings: MapSettings) -> Any:
        if sampler.filter != "trilinear" or not self._uvs:
            return 0 * self.x
        slopes = _of_uv_set(self._uv_slopes, sampler, settings)
        return mip_level(sampler, settings, Vec(slopes[:2]), Vec(slopes[2:]))

    def _sample(self, samplers: list[Sampler], uv: Vec | None = None) -> list[Vec]:
        sampler = samplers[0]
        settings = self._per_pixel(self._settings(sampler))
        uv = _of_uv_set(self._uvs or [self.uv], sampler, settings) if uv is None else uv
        return sample(samplers, settings, uv, self._level(sampler, settings))

    def mapped(self, name: str) -> Vec | None:
        """Linear values from one of the maps that `paint` lists, if any material has it."""
        if name not in self._samples and (sampler := self.surface.paint.map(name)):
            self._samples[name] = self._sample([sampler])[0]
        return self._samples.get(name)

    def _read_alike_maps(self) -> None:
        """Quicker than `mapped` one by one, when all of them will be needed."""
        paint = self.surface.paint
        for group in paint.alike:
            texels = self._sample([dict(paint.maps)[uses] for uses in group])
            for uses, texel in zip(group, texels, strict=True):
                self._samples.update(dict.fromkeys(uses.split(), texel))

    # Colour

    @cached_property
    def _material_row(self) -> tuple[Any, ...]:
        return take_row(self.surface.paint.materials, self._material)

    def material(self, name: str) -> Any:
        """One of the material's numbers or colours, by its name in `paint.COLUMNS`."""
        parts = self._per_pixel(Vec(self._material_row[COLUMNS[name]]))
        return parts if len(parts) > 1 else parts.x

    @cached_property
    def _vertex_color(self) -> Vec:
        assert self.surface.paint.colors is not None
        return self.interpolated(self.surface.paint.colors)

    @cached_property
    def _tint(self) -> Vec:
        """Linear, with alpha."""
        tint = Vec(take_row(self.surface.tints, self._instance))
        return self._per_pixel(Vec((*to_linear(tint.rgb), tint.a if len(tint) == 4 else 1)))

    @cached_property
    def linear_color(self) -> Vec:
        """Material, instance tint, vertex colours and texture multiplied."""
        paint, color = self.surface.paint, self.material("color")
        if self.surface.tints is not None:
            color = color * self._tint.rgb
        if paint.colors is not None:
            given = self._vertex_color.rgb
            color = color * (given if paint.are_colors_linear else to_linear(given))
        if (texel := self.mapped("color")) is not None:
            color = color * texel
        return Vec(color)

    @cached_property
    def alpha(self) -> Any:
        paint, tint = self.surface.paint, 1 if self.surface.tints is None else self._tint.a
        alpha = self.material("opacity") * tint
        if paint.colors is not None and len(self._vertex_color) == 4:
            alpha = alpha * self._vertex_color.a
        for name in ("alpha", "opacity"):
            if (texel := self.mapped(name)) is not None:
                alpha = alpha * texel.x
        if paint.has.glass:
            cutoff, whole = self.material("glass_cutoff"), tint * np.float32(1)
            alpha = np.where(cutoff < 0, alpha, whole * (alpha >= cutoff * whole))
        return alpha

    @cached_property
    def solidity(self) -> Any:
        """Alpha, less the light that passes through glass. Even clear glass keeps a trace of it."""
        if not self.surface.paint.has.glass:
            return self.alpha
        non_metal = 1 - self._times_map("metallic", "metallic_roughness", channel=2)
        passing = self._times_map("transmission") * non_metal * (sum(self.linear_color) / 3)
        return self.alpha * np.maximum(1 - passing, 0.01)

    # How it takes light

    def _times_map(self, name: str, map_name: str | None = None, channel: int = 0) -> Any:
        value, texel = self.material(name), self.mapped(map_name or name)
        if texel is None:
            return value
        return value * (texel if isinstance(value, Vec) else texel[channel])

    @cached_property
    def emission(self) -> Vec:
        return Vec(self._times_map("emission"))

    @cached_property
    def occlusion(self) -> Any:
        """The share of the light from all sides that arrives."""
        texel = self.mapped("occlusion")
        return 1 if texel is None else 1 + (texel.x - 1) * self.material("occlusion_strength")

    @cached_property
    def gloss(self) -> Gloss | None:
        """None if there are no highlights. Flat shading has none."""
        if not self.surface.paint.has.shiny or self.surface.corner_normals is None:
            return None
        return Gloss(self.normal, self.view, self.material("specular"), self.material("shininess"))

    def _facets(self, normal: Vec, roughness: Any) -> Microfacets:
        """A pixel sees a range of normals on a curved surface, which acts as more roughness.

        Without that, sharp reflections would sparkle (Kaplanyan and others, 2016).
        """
        alpha = np.maximum(roughness * roughness, _SMOOTHEST**2)
        widened = alpha * alpha + np.minimum(self._normal_variance * _PIXEL_VARIANCE, 0.1)
        return Microfacets(normal, self.view, np.sqrt(np.sqrt(np.minimum(widened, 1))))

    def physical(self, color: Vec, albedos: Array | None) -> Physical:
        """The physically based material, with this base colour."""
        paint, ior = self.surface.paint, self.material("ior")
        tint, plain_f0 = self._times_map("specular_tint"), (ior - 1) / (ior + 1)
        tint = tint if paint.has.tinted else Vec((tint.x,) * 3)  # fused, three are then one
        clearcoat = coat_facets = None
        if paint.has.clearcoat:
            clearcoat = self._times_map("clearcoat")
            coat_roughness = self._times_map("clearcoat_roughness", channel=1)
            coat_normal = self.mapped_normal("clearcoat_normal", 1)
            coat_facets = self._facets(coat_normal, coat_roughness)
        roughness = self._times_map("roughness", "metallic_roughness", channel=1)
        facets = self._facets(self.normal, roughness)
        return Physical(
            facets,
            first_bounce(albedos, facets),
            color,
            self._times_map("metallic", "metallic_roughness", channel=2),
            Vec(np.minimum(tint * (plain_f0 * plain_f0), 1)),
            self._times_map("specular_weight"),
            self._times_map("transmission") if paint.has.glass else None,
            clearcoat,
            coat_facets,
        )


def _of_uv_set(values: list[Vec], sampler: Sampler, settings: MapSettings) -> Vec:
    """Whichever of the values, one for each set of uvs, is for the set that a texture reads."""
    numbers = [number for number, is_used in enumerate(sampler.uv_sets) if is_used]
    first, *others = (values[min(number, len(values) - 1)] for number in numbers)
    for number, other in zip(numbers[1:], others, strict=True):
        first = Vec(np.where(settings.uv_set == number, other, first))
    return first
