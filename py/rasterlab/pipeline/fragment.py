"""What a fragment shader sees. Each attribute is worked out when first read."""

from functools import cached_property
from typing import Any

import numpy as np

from ..vec import Vec
from .blinn_phong import blinn_phong, environment_highlight
from .brdf import direct, under_coat
from .fast_math import to_linear, to_srgb
from .lighting import Incoming, Surroundings, each_light, summed
from .painted_point import PaintedPoint
from .split_sum import indirect, scattered
from .tone_mapping import tone_mapped, tone_mapped_glass
from .uniforms import ShaderInputs

_WHITE = Vec(np.ones(3, np.float32))


class Fragment(PaintedPoint, ShaderInputs):
    """N pixels of one batch: where they are, and their textures, colours and light.

    Attributes are arrays of length N, or `Vec`s of them. Directions and positions are in the world.
    Colours are sRGB in 0-1, unless they are called linear.
    """

    transmittance: Vec | None = None
    """The share of what is behind that shows through glass, once the surface has been lit."""
    _last_encoded: tuple[Vec, Vec] | None = None

    @cached_property
    def uniforms(self) -> dict[str, Any]:  # type: ignore[override]
        return dict(self.constants.uniforms)

    # Colour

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
        texel = self._sample([sampler], at)[0]
        return self._encoded(texel) if name is None else texel

    @cached_property
    def color(self) -> Vec:
        """The unlit colour."""
        return self._encoded(self.linear_color)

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

    def blinn_phong_ambient(self, albedo: Vec) -> Vec:
        """What a Blinn-Phong surface makes of the light from all sides."""
        around = self.constants.lighting.blinn_phong
        light = albedo * scattered(around, self.normal)
        if around.environment is not None and self.gloss is not None:
            light = light + environment_highlight(around.environment, self.gloss)
        return Vec(light * self.occlusion)

    def _blinn_phong(self, albedo: Vec) -> Vec:
        lighting, total = self.constants.lighting, self.blinn_phong_ambient(albedo)
        if self.surface.paint.has.emissive:
            total = Vec(total + self.emission)
        place = self._lit_position, self.normal
        total = summed(lighting, *place, blinn_phong, (albedo, self.gloss), total)
        return tone_mapped(total, lighting.blinn_phong.tone_map)

    def _physically_based(self, color: Vec, around: Surroundings) -> Vec:
        material = self.physical(color, around.albedos)
        reflection, self.transmittance = indirect(around, material)
        total = Vec(reflection.total * self.occlusion)
        if self.surface.paint.has.emissive:
            total = Vec(total + under_coat(material, self.emission))
        place, lighting = (self._lit_position, self.normal), self.constants.lighting
        total = summed(lighting, *place, lambda *given: direct(*given).total, (material,), total)
        if self.transmittance is None:
            return tone_mapped(total, around.tone_map)
        return tone_mapped_glass(total, self.transmittance, around.tone_map)

    def reflected(self, albedo: Vec) -> Vec:
        """The linear light, tone-mapped, that a surface of this linear colour sends the camera."""
        paint, around = self.surface.paint, self.constants.lighting.physical
        if around is None or not paint.has.physical:
            return self._blinn_phong(albedo)
        light = self._physically_based(albedo, around)
        if paint.has.blinn_phong:
            return Vec(np.where(self.material("is_physical") > 0, light, self._blinn_phong(albedo)))
        return light

    @cached_property
    def linear_lit(self) -> Vec:
        self._read_alike_maps()
        paint, color = self.surface.paint, self.linear_color
        if not paint.has.lit:
            return color
        lit = self.reflected(color)
        return Vec(np.where(self.material("is_unlit") > 0, color, lit)) if paint.has.unlit else lit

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
