"""A scene made ready to draw: its models projected and clipped, and its lights set up."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..core.arguments import Array
from ..vec import Vec, vec
from ..world.camera import Camera
from ..world.light import STUDIO, DirectionalLight
from ..world.material import ALPHA_MODES, AlphaMode
from ..world.model import Model, bounds_of
from ..world.shader import Shader, faults_of
from . import alpha, depth, shade, shadow
from .deform import deformed
from .fill import Fill
from .fragment import Environment, Surface
from .geometry import Geometry, geometries_of
from .lighting import Lighting, Source
from .normals import corner_normals, face_normals, faces_of
from .options import Options
from .setup import Triangles
from .surface import paint_of, tangents_of
from .view import View

Batch = tuple[Geometry, AlphaMode, Triangles]


class Drawing:
    """The state of one render. It outlives the picture, so that a frame can look back into it."""

    def __init__(self, models: list[Model], camera: Camera, options: Options) -> None:
        self.options = options
        self.timings: dict[str, float] = {}
        self._lap_start = time.perf_counter()
        self.is_empty = True
        self.known_centre_keys: Array | None = None
        self.models = [self._after_vertex_shader(model) for model in models]
        self.bounds = bounds_of(self.models)
        self.view = View.of(camera, self.bounds, options.width, options.height)
        self.geometries = self._geometries(self.view, options.near_clip)
        self.in_view = [g for g in self.geometries if not g.is_out_of_view and g.vertices]
        self.lap("vertex")
        self.batches = _batches_of(self.in_view)
        self.lap("clip")
        self.environment = Environment(
            self.view.viewport,
            self.view.rays,
            Lighting(Vec(options.ambient), tuple(self._light_sources())),
            options.uniforms,
            options.perspective_correct,
        )

    @property
    def centre_keys(self) -> Array:
        """The z-buffer at the pixel centres, in which transparent surfaces count as well."""
        if self.known_centre_keys is None:
            fill = Fill(self.view.viewport, self.options.cull)
            self.known_centre_keys = self.z_buffer(
                self.batches, fill, self.environment, depth_test=self.options.depth_test
            )
        return self.known_centre_keys

    def z_buffer(
        self,
        batches: list[Batch],
        fill: Fill,
        environment: Environment,
        cut_out: tuple[AlphaMode, ...] = ("mask",),
        depth_test: bool = True,
    ) -> Array:
        """Fill the batches. Those of the modes `cut_out` have holes where their alpha is low."""
        keys = depth.empty_keys(fill.viewport)
        for geometry, alpha_mode, batch in batches:
            if alpha_mode != "opaque":
                surface, cuts_out = self.surface(geometry, "unlit"), alpha_mode in cut_out
                at_sample = environment._replace(viewport=fill.viewport)
                alpha.keep_nearest_present(
                    keys, batch, fill, depth_test, surface, at_sample, cuts_out
                )
            else:
                depth.keep_nearest(keys, batch, fill, depth_test)
        return keys

    def surface(self, geometry: Geometry, shading: Any = None) -> Surface:
        """A model's tables, with the normals that its shading, or the one given, needs."""
        model, mesh = geometry.model, geometry.model.mesh
        shading = shading or model.shading or self.options.shading
        paint = paint_of(mesh, self.options.filter, self.options.textures)
        clip, faces = geometry.vertices[0], faces_of(mesh)
        surface = Surface(
            clip, mesh.vertices, faces, geometry.first_id, geometry.instances, paint, model.colors
        )
        if shading == "unlit":
            return surface
        if mesh.is_point_cloud:  # points face the camera
            return surface._replace(face_normals=self.view.camera.view[2:3].astype(np.float32))
        is_smooth = shading != "flat"
        return surface._replace(
            normal_matrices=geometry.orientation[0],
            face_normals=face_normals(mesh).normals,
            corner_normals=corner_normals(mesh) if is_smooth else None,
            tangents=tangents_of(mesh) if is_smooth and paint.normal_map else None,
        )

    def fragment_shader(self, geometry: Geometry) -> shade.FragmentShader:
        """The function that colours a model's pixels."""
        shading = geometry.model.shading or self.options.shading
        custom = shading.fragment if isinstance(shading, Shader) else None
        is_unlit = shading == "unlit" or geometry.model.mesh.is_point_cloud
        return custom or (shade.unlit if is_unlit else shade.lit)

    def shade(
        self,
        colors: Array,
        keys: Array,
        batches: list[Batch],
        environment: Environment,
        has_alpha: bool,
    ) -> None:
        """Colour the pixels that `keys` gives to these batches."""
        for geometry in dict.fromkeys(entry[0] for entry in batches):
            function, surface = self.fragment_shader(geometry), self.surface(geometry)
            with faults_of(None if function in (shade.lit, shade.unlit) else function):
                shade.shade(
                    colors, keys, geometry.pixels, surface, environment, function, has_alpha
                )

    def _light_sources(self) -> Iterator[Source]:
        lights = self.options.lights
        view_axes = self.view.camera.view[:3, :3]
        for light in STUDIO if lights is None else lights:
            color = Vec(light.linear_color)
            if isinstance(light, DirectionalLight):
                direction = light.direction
                x, y, z = (direction @ view_axes).tolist() if lights is None else direction
                has_shadow = self.options.shadows and not light.is_fill
                shadow_map = self._shadow_map((x, y, z)) if has_shadow else None
                yield Source(color, vec(-x, -y, -z), False, light.is_fill, shadow_map)
            else:
                yield Source(color, light.position - self.view.rays.eye, True, False)

    def _shadow_map(self, direction: Any) -> shadow.ShadowMap:
        casters = shadow.caster_bounds(self.models, direction, self.options.ground_up)
        view = shadow.light_view(direction, casters, max(self.view.viewport[:2]))
        batches = _batches_of([g for g in self._geometries(view) if not g.is_out_of_view])
        fill = Fill(view.viewport, slope_bias=shadow.SLOPE_BIAS)
        keys = self.z_buffer(batches, fill, Environment(view.viewport, view.rays), ALPHA_MODES[1:])
        self.lap("shadow")
        return shadow.shadow_map(keys, view, self.view.rays.eye)

    def _geometries(self, view: View, near_clip: bool = True) -> list[Geometry]:
        return geometries_of(self.models, view, near_clip, self.options.point_size)

    def _after_vertex_shader(self, model: Model) -> Model:
        shading = model.shading or self.options.shading
        if isinstance(shading, Shader) and shading.vertex:
            return model.with_mesh(deformed(model.mesh, shading.vertex, self.options.uniforms))
        return model

    def lap(self, stage: str) -> None:
        """Count the time since the last lap towards `stage`."""
        start, self._lap_start = self._lap_start, time.perf_counter()
        self.timings[stage] = self.timings.get(stage, 0) + 1000 * (self._lap_start - start)


def _batches_of(geometries: list[Geometry]) -> list[Batch]:
    return [(geometry, *batch) for geometry in geometries for batch in geometry.batches]
