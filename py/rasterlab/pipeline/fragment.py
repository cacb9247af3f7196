"""What a fragment shader sees. Each attribute is worked out when first read."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..fuser import Carry, take, take_row
from ..vec import Vec, cross, dot
from .atlas import Sampler, Settings
from .blinn_phong import Gloss, blinn_phong
from .fast_math import to_linear, to_srgb
from .interpolation import Surface, SurfacePoint
from .lighting import Incoming, Lighting, each_light, summed
from .paint import COLUMNS
from .texture import mip_level, sample
from .tiles import Tile
from .uniforms import ShaderInputs, Uniforms
from .view import Rays, Viewport

_WHITE = Vec(np.ones(3, np.float32))


class Constants(NamedTuple):
    """What is the same for all fragments of a picture."""

    viewport: Viewport
    rays: Rays
    lighting: Lighting
    uniforms: Uniforms


class Fragment(SurfacePoint, ShaderInputs):
    """N pixels of one batch: where they are, and their textures, colours and light.

    Attributes are arrays of length N, or `Vec`s of them. Directions and positions are in the world.
    Colours are sRGB in 0-1, unless they are called linear.
    """

    def __init__(
        self, surface: Surface, constants: Constants, tile: Tile, label: Any, pixel: Any
    ) -> None:
        SurfacePoint.__init__(self, surface, constants.viewport, constants.rays, tile, label, pixel)
        ShaderInputs.__init__(self, constants.uniforms)
        self.constants = constants
        ids = surface.paint.material_ids
        self._material = 0 if ids is None else take(ids, self._primitive)
        self._samples: dict[str, Vec] = {}
        self._last_encoded: tuple[Vec, Vec] | None = None

    @cached_property
    def normal(self) -> Vec:
        """The unit normal to light with, on the side that is seen."""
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

    def _settings(self, sampler: Sampler) -> Settings:
        return Settings.of_row(take_row(sampler.settings, self._material))

    def _level(self, sampler: Sampler, settings: Settings) -> Any:
        if sampler.filter != "trilinear" or not self._uvs:
            return 0 * self.x
        slopes = _of_uv_set(self._uv_slopes, sampler, settings)
        return mip_level(sampler, settings, Vec(slopes[:2]), Vec(slopes[2:]))

    def _sample(self, sampler: Sampler, uv: Vec | None = None) -> Vec:
        settings = self._per_pixel(self._settings(sampler))
        uv = _of_uv_set(self._uvs or [self.uv], sampler, settings) if uv is None else uv
        return sample(sampler, settings, uv, self._level(sampler, settings))

    def mapped(self, name: str) -> Vec | None:
        """Linear values from one of the maps that `paint` lists, if any material has it."""
        if name not in self._samples and (sampler := self.surface.paint.map(name)):
            self._samples[name] = self._sample(sampler)
        return self._samples.get(name)

    @cached_property
    def mip_level(self) -> Any:
        """The mipmap level of the base colour texture; 0 without one."""
        sampler = self.surface.paint.map("color")
        if sampler is None:
            return 0 * self.x
        return self._level(sampler, self._per_pixel(self._settings(sampler)))

    def texture(self, uv: Any = None, name: str | None = None) -> Vec:
        """The colour at `uv` of the material's texture (white if none), or of `uniforms[name]`."""
        sampler = self.surface.paint.map("color") if name is None else self.uniforms[name]
        if sampler is None:
            return _WHITE
        # Adding zero makes an array even of plain numbers.
        at = None if uv is None else Vec(0 * self.x + Vec(uv)).astype(np.float32)
        texel = self._sample(sampler, at)
        return self._encoded(texel) if name is None else texel

    # Colour

    @cached_property
    def _material_row(self) -> tuple[Any, ...]:
        return take_row(self.surface.paint.materials, self._material)

    def material(self, name: str) -> Any:
        """One of the material's numbers or colours, by its name in `paint.COLUMNS`."""
        parts = self._per_pixel(Vec(self._material_row[COLUMNS[name]]))
        return parts if len(parts) > 1 else parts.x

    @cached_property
    def _vertex_color(self) -> Vec | None:
        colors = self.surface.paint.colors
        return None if colors is None else self.interpolated(colors)

    @cached_property
    def _tint(self) -> Vec | None:
        """Linear, and with alpha if it has one."""
        if self.surface.tints is None:
            return None
        tint = Vec(take_row(self.surface.tints, self._instance))
        return self._per_pixel(Vec((*to_linear(tint.rgb), *tint[3:])))

    @cached_property
    def linear_color(self) -> Vec:
        """Material, instance tint, vertex colours and texture multiplied."""
        color = self.material("color")
        if self._tint is not None:
            color = color * self._tint.rgb
        if self._vertex_color is not None:
            given = self._vertex_color.rgb
            color = color * (given if self.surface.paint.are_colors_linear else to_linear(given))
        texel = self.mapped("color")
        return Vec(color if texel is None else color * texel)

    @cached_property
    def color(self) -> Vec:
        """The unlit colour."""
        return self._encoded(self.linear_color)

    @cached_property
    def alpha(self) -> Any:
        alpha = self.material("opacity")
        for color in (self._tint, self._vertex_color):
            if color is not None and len(color) == 4:
                alpha = alpha * color.a
        for name in ("alpha", "opacity"):
            if (texel := self.mapped(name)) is not None:
                alpha = alpha * texel.x
        return alpha

    def _encoded(self, linear: Vec) -> Vec:
        srgb = Vec(to_srgb(linear))
        self._last_encoded = srgb, linear
        return Vec(srgb * 1)  # a copy, which the shader is free to change

    def decoded(self, srgb: Vec) -> Vec:
        """Linear light. A colour that a shader hands back unchanged loses nothing on the way."""
        linear = to_linear(srgb * np.float32(1))
        if self._last_encoded is None:
            return Vec(linear)
        return Vec(np.where(np.equal(srgb, self._last_encoded[0]), self._last_encoded[1], linear))

    # Light

    @cached_property
    def _lit_position(self) -> Vec | None:
        return self.from_eye if self.constants.lighting.needs_position else None

    @cached_property
    def lights(self) -> list[Incoming]:
        """Each light's `direction` towards it, and linear `color` after distance and shadow."""
        return list(each_light(self.constants.lighting, self._lit_position, self.normal))

    @cached_property
    def gloss(self) -> Gloss | None:
        """None if there are no highlights. Flat shading has none."""
        if not self.surface.paint.has("shiny") or self.surface.corner_normals is None:
            return None
        return Gloss(self.normal, self.view, self.material("specular"), self.material("shininess"))

    @cached_property
    def ambient(self) -> Vec:
        """The linear light from all sides that the occlusion map lets through."""
        ambient, texel = self.constants.lighting.ambient, self.mapped("occlusion")
        if texel is None:
            return ambient
        return Vec(ambient * (1 + (texel.x - 1) * self.material("occlusion_strength")))

    @cached_property
    def emission(self) -> Vec:
        emission, texel = self.material("emission"), self.mapped("emission")
        return Vec(emission if texel is None else emission * texel)

    def reflected(self, albedo: Vec) -> Vec:
        """The linear light that leaves a surface of this linear colour towards the camera."""
        paint, total, gloss = self.surface.paint, albedo * self.ambient, self.gloss
        if paint.has("emissive"):
            total = total + self.emission

        def reflect(light: Incoming, carry: Carry) -> Vec:
            return blinn_phong(light, *carry((albedo, gloss)))

        return summed(self.constants.lighting, self._lit_position, self.normal, reflect, total)

    @cached_property
    def linear_lit(self) -> Vec:
        paint, color = self.surface.paint, self.linear_color
        if not paint.has("lit"):
            return color
        lit = self.reflected(color)
        return (
            Vec(np.where(self.material("is_unlit") > 0, color, lit)) if paint.has("unlit") else lit
        )

    def light(self, color: Any) -> Vec:
        """How a surface of this colour looks here under the scene's lights."""
        srgb = color if isinstance(color, Vec) else _WHITE * color
        return self._encoded(self.reflected(self.decoded(srgb)))

    @cached_property
    def lit(self) -> Vec:
        """What smooth shading shows."""
        return self._encoded(self.linear_lit)


def unlit(fragment: Fragment) -> Vec:
    return fragment.linear_color


def lit(fragment: Fragment) -> Vec:
    """Smooth shading or, on a surface without corner normals, flat."""
    return fragment.linear_lit


def _of_uv_set(values: list[Vec], sampler: Sampler, settings: Settings) -> Vec:
    """Whichever of the values, one for each set of uvs, is for the set that a texture reads."""
    numbers = [number for number, is_used in enumerate(sampler.uv_sets) if is_used]
    first, *others = (values[min(number, len(values) - 1)] for number in numbers)
    for number, other in zip(numbers[1:], others, strict=True):
        first = Vec(np.where(settings.uv_set == number, other, first))
    return first
