"""What a fragment shader sees: perspective-correct attributes, each worked out when first read."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import Array
from ..fuser import Carry, length, runs, take, take_row
from ..vec import Vec, dot, normalize, transform, vec
from .color import to_linear, to_srgb
from .lighting import Lighting, reflected
from .surface import Finish, Paint
from .texture import Atlas, Image, mip_level, sample
from .uniforms import Inputs, Uniforms
from .view import Rays, Viewport

_WHITE = Vec(np.ones(3, np.float32))


class Surface(NamedTuple):
    """One model's tables."""

    clip: Array
    """(I * V, 4), from the vertex stage."""
    vertices: Array
    faces: Array
    first_id: int
    instances: int | None
    paint: Paint
    tints: Array | None = None
    normal_matrices: Array | None = None
    face_normals: Array | None = None
    corner_normals: Array | None = None
    tangents: Array | None = None


class Environment(NamedTuple):
    """What is the same for all models."""

    viewport: Viewport
    rays: Rays
    lighting: Lighting | None = None
    uniforms: Uniforms = ()
    perspective_correct: bool = True


class Fragment(Inputs):
    """N pixels of one model. Attributes are arrays of length N, or `Vec`s of them.

    Directions and positions are in the world, and colours are sRGB in 0-1. With `pixel` None it
    stands for whole triangles, and only what is constant across one can be read.
    """

    def __init__(self, surface: Surface, environment: Environment, label: Any, pixel: Any) -> None:
        super().__init__(environment.uniforms)
        self.surface, self.environment, self.pixel = surface, environment, pixel
        # Neighbouring pixels mostly share a triangle, so its tables are read once per run of them.
        self._per_pixel: Carry = lambda value: value
        if pixel is not None:
            label, self._per_pixel = runs(label)
        self._side = 1 - 2 * (label & 1).astype(np.float32)
        self._face, self._instance = (label >> 1) - surface.first_id, 0
        if surface.instances is not None:
            self._instance = self._face // length(surface.faces)
            self._face = self._face - self._instance * length(surface.faces)
        ids = surface.paint.material_ids
        self._material = 0 if ids is None else take(ids, self._face)

    # Which triangle, and where on the screen

    @cached_property
    def face(self) -> Any:
        """The row of `mesh.faces`."""
        return self._per_pixel(self._face)

    @cached_property
    def instance(self) -> Any:
        return self._per_pixel(self._instance + 0 * self._face)

    @cached_property
    def is_front(self) -> Any:
        return self._per_pixel(self._side) > 0

    @cached_property
    def screen(self) -> Vec:
        """Pixels from the top left corner of the picture."""
        return self.environment.viewport.point_of(self.pixel, self.surface.clip.dtype.type)

    x = property(lambda self: self.screen.x)
    y = property(lambda self: self.screen.y)

    @property
    def resolution(self) -> Vec:
        """The picture's width and height."""
        return Vec(self.environment.viewport[:2])

    @cached_property
    def ndc(self) -> Vec:
        return self.environment.viewport.ndc_of(self.screen)

    # Where in the triangle

    @cached_property
    def _clip(self) -> tuple[Vec, ...]:
        """The original corners, so that clipping changes no attribute."""
        first = self._instance * length(self.surface.vertices)
        corners = take_row(self.surface.faces, self._face)
        return tuple(self._per_pixel(Vec(take_row(self.surface.clip, v + first))) for v in corners)

    @cached_property
    def _offsets(self) -> tuple[Vec, ...]:
        """The corners as seen along this pixel's ray, which passes through (0, 0)."""
        return tuple(corner.xy - self.ndc * corner.w for corner in self._clip)

    @cached_property
    def _areas(self) -> Vec:
        """The area between the ray and the edge opposite each corner (Olano and Greer, 1997).

        Nothing here was divided by w, so these are in the proportions of the triangle in space.
        """
        a, b, c = self._offsets
        areas = Vec(p.x * q.y - p.y * q.x for p, q in ((b, c), (c, a), (a, b)))
        if self.environment.perspective_correct:
            return areas
        return Vec(areas * [abs(corner.w) for corner in self._clip])

    @cached_property
    def _inv_area(self) -> Any:
        return 1 / (self._areas.x + self._areas.y + self._areas.z)

    @cached_property
    def barycentric(self) -> Vec:
        """The three corners' weights. They sum to 1."""
        # Snapping lets a covered sample lie just outside the true triangle: move it back in.
        second, third = (area * self._inv_area for area in self._areas[1:])
        second = np.where(second > 0, np.minimum(second, 1), 0)
        third, most = np.where(third > 0, third, 0), 1 - second
        third = np.where(third < most, third, most)
        return vec(most - third, second, third)

    def _corners(self, table: Array) -> tuple[Vec, Vec, Vec]:
        """From a row of corner values: the first, and the steps to the second and third."""
        row = take_row(table, self._face)
        size = len(row) // 3
        a, b, c = (Vec(row[k * size : (k + 1) * size]) for k in range(3))
        return self._per_pixel((a, b - a, c - a))

    def _interpolated(self, first: Any, to_second: Any, to_third: Any) -> Any:
        return first + to_second * self.barycentric.y + to_third * self.barycentric.z

    # Geometry

    @cached_property
    def depth(self) -> Any:
        """The distance along the view axis, in scene units."""
        rays = self.environment.rays
        a, b, c = (corner.w if rays.is_perspective else corner.z for corner in self._clip)
        return self._interpolated(a, b - a, c - a) * rays.depth_scale + rays.depth_offset

    @cached_property
    def from_eye(self) -> Vec:
        """The position relative to the camera, which stays precise far from the origin."""
        return self.environment.rays.point_at(self.ndc, self.depth)

    @cached_property
    def position(self) -> Vec:
        return Vec(self.from_eye + self.environment.rays.eye)

    @cached_property
    def local(self) -> Vec:
        """The position in the mesh's own coordinates."""
        corners = take_row(self.surface.faces, self._face)
        a, b, c = (Vec(take_row(self.surface.vertices, v)).astype(np.float32) for v in corners)
        return Vec(self._interpolated(*self._per_pixel((a, b - a, c - a))))

    @cached_property
    def view(self) -> Vec:
        """The unit direction towards the camera."""
        rays = self.environment.rays
        if rays.is_perspective:
            return normalize(transform(tuple(-term for term in rays.across), self.ndc))
        return Vec(-rays.forward * np.float32(1))

    @cached_property
    def face_normal(self) -> Vec:
        """The triangle's unit normal, on the side that is seen."""
        normal = Vec(take_row(self.surface.face_normals, self._face)[:3]) * self._side
        if self.surface.normal_matrices is not None:
            normal = normalize(self._turned(normal, lambda matrix: matrix))
        return Vec(self._per_pixel(normal))

    @cached_property
    def normal(self) -> Vec:
        """The unit normal to light with, on the side that is seen."""
        surface = self.surface
        if surface.corner_normals is None:
            return self.face_normal
        normal = self._interpolated(*self._corners(surface.corner_normals))
        if surface.paint.normal_map is not None:
            axes = self._per_pixel(take_row(surface.tangents, self._face))
            tilt = (self._sample(surface.paint.normal_map, 3) * 255 - 128) * (1 / 127)
            sideways = Vec(axes[:3]) * tilt.x + Vec(axes[3:]) * tilt.y
            normal = sideways + normal * (tilt.z - dot(sideways, normal))
        if surface.normal_matrices is not None:
            normal = self._turned(normal, self._per_pixel)
        return Vec(normal * (self._per_pixel(self._side) / np.sqrt(dot(normal, normal) + 1e-36)))

    def _turned(self, normal: Vec, carry: Any) -> Vec:
        matrix = carry(take_row(self.surface.normal_matrices, self._instance))
        return Vec(dot(matrix[i : i + 3], normal) for i in (0, 3, 6))

    # Paint

    @cached_property
    def finish(self) -> Finish:
        """The material's numbers."""
        return self._per_pixel(Finish(*take_row(self.surface.paint.materials, self._material)))

    @cached_property
    def _uv_corners(self) -> tuple[Vec, Vec, Vec]:
        uvs, zero = self.surface.paint.uvs, Vec(np.zeros(2, np.float32))
        return (zero, zero, zero) if uvs is None else self._corners(uvs)

    @cached_property
    def uv(self) -> Vec:
        """Texture coordinates; zero on a mesh that has none."""
        return Vec(self._interpolated(*self._uv_corners))

    @cached_property
    def uv_steps(self) -> tuple[Vec, Vec]:
        """How `uv` changes over one pixel to the right, and one up (the quotient rule)."""
        _, to_second, to_third = self._uv_corners
        (a, b, c), (wa, wb, wc) = self._offsets, (corner.w for corner in self._clip)
        steps = []
        for axis, pixel in ((1, 2 / self.resolution.x), (0, -2 / self.resolution.y)):
            rates = (
                wc * b[axis] - wb * c[axis],
                wa * c[axis] - wc * a[axis],
                wb * a[axis] - wa * b[axis],
            )
            total = rates[0] + rates[1] + rates[2]
            second, third = (rates[k] - self.barycentric[k] * total for k in (1, 2))
            steps.append((to_second * second + to_third * third) * (self._inv_area * pixel))
        return steps[0], steps[1]

    @cached_property
    def mip_level(self) -> Any:
        """The mipmap level of the base colour texture; 0 without one."""
        atlas = self.surface.paint.texture
        return 0 * self.x if atlas is None else mip_level(self._image(atlas), *self.uv_steps)

    def _image(self, atlas: Atlas) -> Image:
        return self._per_pixel(Image(*take_row(atlas.images, self._material)))

    def _sample(self, atlas: Atlas, channels: int, uv: Vec | None = None) -> Vec:
        image = self._image(atlas)
        level = mip_level(image, *self.uv_steps) if atlas.filter == "trilinear" else None
        return sample(atlas, image, uv or self.uv, level, channels)

    def texture(self, uv: Any = None, name: str | None = None) -> Vec:
        """The colour at `uv` of the material's texture (white if none), or of `uniforms[name]`."""
        atlas = self.surface.paint.texture if name is None else self.uniforms[name]
        if atlas is None:
            return _WHITE
        # Adding zero makes an array even of plain numbers.
        return self._sample(atlas, 3, uv and Vec(0 * self.x + Vec(uv)).astype(np.float32))

    @cached_property
    def _vertex_color(self) -> Vec | None:
        colors = self.surface.paint.colors
        return None if colors is None else Vec(self._interpolated(*self._corners(colors)))

    @cached_property
    def color(self) -> Vec:
        """The unlit colour: material, instance tint, vertex colours and texture multiplied."""
        color = Vec(self.finish[:3])
        if self.surface.tints is not None:
            color = color * self._per_pixel(take_row(self.surface.tints, self._instance))
        if self._vertex_color is not None:
            color = color * self._vertex_color.rgb
        return color if self.surface.paint.texture is None else Vec(color * self.texture())

    @cached_property
    def alpha(self) -> Any:
        paint, alpha = self.surface.paint, self.finish.opacity
        if self._vertex_color is not None and len(self._vertex_color) == 4:
            alpha = alpha * self._vertex_color.a
        if paint.texture is not None:
            alpha = alpha * self._sample(paint.texture, 4).a
        return alpha if paint.opacity_map is None else alpha * self._sample(paint.opacity_map, 1).r

    # Light

    @property
    def is_shiny(self) -> bool:
        """Whether there are highlights. Flat shading has none."""
        return self.surface.paint.is_shiny and self.surface.corner_normals is not None

    def light(self, color: Any) -> Vec:
        """How a surface of this colour looks here under the scene's lights."""
        paint, lighting = self.surface.paint, self.environment.lighting
        assert lighting is not None
        albedo = Vec(to_linear(color if isinstance(color, Vec) else _WHITE * color))
        linear = reflected(self, albedo, lighting, self.is_shiny)
        if paint.is_emissive:
            finish = self.finish
            linear = linear + vec(finish.emission_red, finish.emission_green, finish.emission_blue)
        return Vec(to_srgb(linear))

    @cached_property
    def lit(self) -> Vec:
        """`light(color)`: what smooth shading shows."""
        return self.light(self.color)
