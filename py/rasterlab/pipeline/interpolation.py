"""Perspective-correct interpolation: from a pixel and a label to the point that is seen there."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..core.arguments import Array
from ..fuser import Carry, length, runs, take, take_row
from ..vec import Vec, dot, normalize, transform, vec
from .paint import Paint
from .render_pass import Constants
from .tiles import Tile


class Surface(NamedTuple):
    """The tables of a batch whose S primitives may be seen."""

    first_label: int
    origins: Array
    """(S, 2) from the clip stage."""
    planes: Array
    """(S, 12): `transform`s from NDC to the second and third corners' weights and to the sum of all
    three, which they must be divided by; then the corners' depths."""
    vertices: Array
    primitives: Array
    paint: Paint
    tints: Array | None
    orientations: Array | None
    first_primitives: Array | None
    """Where each instance begins, if several meshes were joined."""
    face_normals: Array | None
    corner_normals: Array | None
    tangents: Array | None
    is_instanced: bool
    normal_planes: Array | None = None
    uv_planes: Array | None = None
    """(S, 9) what `SurfacePoint` calls so, worked out ahead: a short cut past the weights."""

    @property
    def labels(self) -> tuple[Any, Any]:
        """The range of its primitives' labels."""
        return self.first_label, self.first_label + length(self.origins)


class SurfacePoint:
    """N points of one batch. Attributes are arrays of length N, or `Vec`s of them, in the world.

    Each is worked out when first read. With `pixel` None it stands for whole triangles, and only
    what is constant across one can be read.
    """

    def __init__(
        self, surface: Surface, constants: Constants, tile: Tile, label: Any, pixel: Any
    ) -> None:
        self.surface, self.constants, self.tile, self.pixel = surface, constants, tile, pixel
        self.viewport, self.rays = constants.viewport, constants.rays
        # Neighbouring pixels mostly share a triangle, so its tables are read once per run of them.
        self._per_pixel: Carry = lambda value: value
        if pixel is not None:
            label, self._per_pixel = runs(label)
        self._row = label - surface.first_label
        self._primitive, placing = take_row(surface.origins, self._row)
        self._instance = placing >> 1 if surface.is_instanced else 0
        self._side = 1 - 2 * (placing & 1).astype(np.float32)

    # Which triangle, and where on the screen

    @cached_property
    def face(self) -> Any:
        """The row of `mesh.faces`."""
        firsts = self.surface.first_primitives
        return self._per_pixel(
            self._primitive - (0 if firsts is None else take(firsts, self._instance))
        )

    @cached_property
    def instance(self) -> Any:
        """Which of the batch's instances."""
        return self._per_pixel(self._instance + 0 * self._row)

    @cached_property
    def is_front(self) -> Any:
        return self._per_pixel(self._side) > 0

    @cached_property
    def screen(self) -> Vec:
        """Pixels from the top left corner of the picture."""
        return self.tile.point_of(self.pixel, self.surface.planes.dtype.type)

    x = property(lambda self: self.screen.x)
    y = property(lambda self: self.screen.y)

    @property
    def resolution(self) -> Vec:
        """The picture's width and height."""
        return Vec(self.viewport[:2])

    @cached_property
    def ndc(self) -> Vec:
        if self.tile.warp is None:
            return self.viewport.ndc_of(self.screen)
        return self.viewport.ndc_of(self.tile.pinhole_point_of(self.pixel, self.screen.x.dtype))

    @property
    def _ndc_per_pixel(self) -> list[Any]:
        zoom = self.tile.warp.zoom if self.tile.warp else 1
        return [2 / side * zoom for side in self.resolution]

    # Where in the triangle

    @cached_property
    def _plane_row(self) -> tuple[Any, ...]:
        return take_row(self.surface.planes, self._row)

    @cached_property
    def _planes(self) -> tuple[Any, ...]:
        return self._per_pixel(self._plane_row[:9])

    @cached_property
    def _undivided(self) -> tuple[Any, Any, Any]:
        """The second and third weights, and what to multiply them by."""
        second, third, total = transform(self._planes, self.ndc)
        return second, third, 1 / total

    @cached_property
    def barycentric(self) -> Vec:
        """The three corners' weights. They sum to 1."""
        second, third, scale = self._undivided
        # Snapping and anti-aliasing let a pixel's centre lie outside the triangle: move it back in.
        second = within_unit(second * scale)
        third, most = np.where(third * scale > 0, third * scale, 0), 1 - second
        third = np.where(third < most, third, most)
        return vec(most - third, second, third)

    def interpolated(self, table: Array) -> Vec:
        """The value here of something that `table` has (T, 3n) for the corners of each face."""
        return self._between(*self._steps(take_row(table, self._primitive)))

    def from_vertices(self, table: Array) -> Vec:
        """The value here of something that `table` has (V, n) for each vertex."""
        corners = take_row(self.surface.primitives, self._primitive)
        row = Vec(part for vertex in corners for part in take_row(table, vertex))
        return self._between(*self._steps(row.astype(self.surface.planes.dtype)))

    def _steps(self, row: tuple[Any, ...]) -> tuple[Vec, Vec, Vec]:
        """From a row of corner values: the first, and the steps to the second and third."""
        size = len(row) // 3
        a, b, c = (Vec(row[k * size : (k + 1) * size]) for k in range(3))
        return self._per_pixel((a, b - a, c - a))

    def _between(self, first: Vec, to_second: Vec, to_third: Vec) -> Vec:
        return Vec(first + to_second * self.barycentric.y + to_third * self.barycentric.z)

    def _planes_of(self, a: Vec, b: Vec, c: Vec) -> tuple[Any, ...]:
        """A `transform` from NDC to what the corners have these values of, before the divide."""
        second, third, total = (Vec(self._plane_row[k : k + 3]) for k in (0, 3, 6))
        rows = (
            total * p + second * (q - p) + third * (r - p) for p, q, r in zip(a, b, c, strict=True)
        )
        return tuple(term for row in rows for term in row)

    # Geometry

    @cached_property
    def depth(self) -> Any:
        """The distance along the view axis, in scene units."""
        return self._between(*self._steps(self._plane_row[9:])).x

    @cached_property
    def from_eye(self) -> Vec:
        """The position relative to the camera, which stays precise far from the origin."""
        return self.rays.point_at(self.ndc, self.depth)

    @cached_property
    def position(self) -> Vec:
        return Vec(self.from_eye + self.rays.eye)

    @cached_property
    def local(self) -> Vec:
        """The position in the mesh's own coordinates."""
        return self.from_vertices(self.surface.vertices)

    @cached_property
    def view(self) -> Vec:
        """The unit direction towards the camera."""
        rays = self.rays
        if rays.is_perspective:
            return normalize(transform(tuple(-term for term in rays.across), self.ndc))
        return Vec(-rays.forward * np.float32(1))

    @cached_property
    def face_normal(self) -> Vec:
        """The triangle's unit normal, on the side that is seen. Points and lines face the eye."""
        if self.surface.face_normals is None:
            return Vec(-self.rays.forward * np.float32(1))
        normal = Vec(take_row(self.surface.face_normals, self._primitive)[:3]) * self._side
        if self.surface.orientations is not None:
            normal = normalize(self._turned(normal, lambda matrix: matrix))
        return Vec(self._per_pixel(normal))

    @cached_property
    def geometric_normal(self) -> Vec:
        """`normal`, but for any normal map."""
        if self.surface.corner_normals is None:
            return self.face_normal
        if self.surface.normal_planes is None:
            return self._in_world(self._own_normal)
        return normalize(transform(self._per_pixel(self.normal_planes()), self.ndc))

    def normal_planes(self) -> tuple[Any, ...]:
        """For each triangle, a `transform` from NDC to its normal in the world, at some length."""
        if self.surface.normal_planes is not None:
            return take_row(self.surface.normal_planes, self._row)
        row = take_row(self.surface.corner_normals, self._primitive)
        corners = [Vec(row[k : k + 3]) * self._side for k in (0, 3, 6)]
        if self.surface.orientations is not None:
            corners = [self._turned(normal, lambda matrix: matrix) for normal in corners]
        return self._planes_of(*corners)

    @cached_property
    def _normal_variance(self) -> Any:
        """The angle by which the smooth normal turns over a pixel, squared: across plus down."""
        if self.surface.corner_normals is None or self.surface.face_normals is None:
            return 0
        planes = self._per_pixel(self.normal_planes())
        normal, total = transform(planes, self.ndc), 0
        scale = 1 / (dot(normal, normal) + 1e-36)
        for axis, step in enumerate(self._ndc_per_pixel):
            change = planes[axis::3]
            lengthwise = dot(change, normal)
            total = total + (dot(change, change) - lengthwise * lengthwise * scale) * (step * step)
        return abs(total) * scale

    @cached_property
    def _own_normal(self) -> Vec:
        assert self.surface.corner_normals is not None
        return self.interpolated(self.surface.corner_normals)

    def _in_world(self, normal: Vec) -> Vec:
        if self.surface.orientations is not None:
            normal = self._turned(normal, self._per_pixel)
        side = 1 if self.surface.face_normals is None else self._per_pixel(self._side)
        return Vec(normal * (side / np.sqrt(dot(normal, normal) + 1e-36)))

    def _turned(self, normal: Vec, carry: Any) -> Vec:
        columns = carry(take_row(self.surface.orientations, self._instance)[:9])
        return Vec(dot(columns[axis::3], normal) for axis in range(3))

    # Texture coordinates

    def uv_planes(self, uv_set: int = 0) -> tuple[Any, ...]:
        """For each triangle, a `transform` from NDC to u and v, and what to divide them by."""
        if self.surface.uv_planes is not None and uv_set == 0:
            return take_row(self.surface.uv_planes, self._row)
        row = take_row(self.surface.paint.uv_sets[uv_set], self._primitive)
        return *self._planes_of(Vec(row[:2]), Vec(row[2:4]), Vec(row[4:])), *self._plane_row[6:9]

    @cached_property
    def _uv_planes(self) -> list[tuple[Any, ...]]:
        return [self._per_pixel(self.uv_planes(n)) for n in range(len(self.surface.paint.uv_sets))]

    @cached_property
    def _uv_scale(self) -> Any:
        return 1 / transform(self._uv_planes[0][6:], self.ndc).x

    @cached_property
    def _uvs(self) -> list[Vec]:
        if self.surface.uv_planes is None:
            return [self.interpolated(uvs) for uvs in self.surface.paint.uv_sets]
        return [Vec(transform(planes[:6], self.ndc) * self._uv_scale) for planes in self._uv_planes]

    @cached_property
    def uv(self) -> Vec:
        """Texture coordinates; zero on a mesh that has none."""
        return self._uvs[0] if self._uvs else vec(0 * self.x, 0 * self.x)

    @cached_property
    def _uv_slopes(self) -> list[Vec]:
        """How each set's u and v change over one pixel across, then down (the quotient rule)."""
        per_pixel = [self._uv_scale * step for step in self._ndc_per_pixel]
        return [
            Vec(
                (planes[3 * k + axis] - uv[k] * planes[6 + axis]) * per_pixel[axis]
                for axis in (0, 1)
                for k in (0, 1)
            )
            for planes, uv in zip(self._uv_planes, self._uvs, strict=True)
        ]


def within_unit(x: Any) -> Any:
    """`x` clipped to 0-1, with 0 for NaN."""
    return np.minimum(np.where(x > 0, x, 0), 1)
