"""One lighting equation, worked out for each triangle, for each vertex and for each pixel."""

from typing import Any

import numpy as np

from .. import shapes
from ..core.arguments import Array
from ..core.color import linear_to_srgb, srgb_to_linear
from ..core.matrices import rotate, translate
from ..core.welding import weld
from ..pipeline.blinn_phong import Gloss, blinn_phong
from ..pipeline.lighting import Lighting, Surroundings, each_light, group_of
from ..vec import Vec, normalize
from ..world.camera import Camera
from ..world.light import DEFAULT_AMBIENT, studio_lights
from ..world.material import Material
from ..world.mesh import Mesh
from ..world.model import Model
from .base import Control, Label, Viewpoint
from .showpiece import Showpiece

SPACING = 2.25
METHODS = ("Flat\nper triangle", "Gouraud\nper vertex", "Phong\nper pixel")
HIGHLIGHT = 0.8


class ShadingMethods(Showpiece):
    summary = (
        "One mesh and one lighting equation. Flat shading works it out once for each triangle. "
        "Gouraud does so at the vertices and blends the colours, so it loses a highlight that "
        "falls between them. Phong blends the normals, and lights every pixel."
    )
    controls = (
        Control("rings", "Rings of triangles", "slider", 8, 3, 48, 1),
        Control("shininess", "Shininess", "slider", 60, 2, 300, 1),
        Control("color", "Colour", "color", "#e2583e"),
    )
    featured = ("light_azimuth", "light_elevation")
    hidden_settings = ("shading", "filter", "shadows", "ground")
    degrees_per_second = 14

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self._sphere = self._new_sphere()

    def set(self, name: str, value: Any) -> None:
        super().set(name, value)
        self._sphere = self._new_sphere()

    def _new_sphere(self) -> Mesh:
        """Of radius 1, so that each vertex is also its own normal."""
        rings = self.values["rings"]
        grid = shapes.sphere(1, 2 * rings, rings)
        distinct, vertex = weld(grid.vertices, 1e-6)
        faces, points = vertex[grid.faces], grid.vertices[distinct]
        has_area = (faces != np.roll(faces, 1, axis=1)).all(axis=1)  # half of those at a pole don't
        color, shininess = self.values["color"], self.values["shininess"]
        paint = Material(color, specular=HIGHLIGHT, shininess=shininess)
        return Mesh(points, faces[has_area], normals=points, materials=paint)

    @property
    def viewpoint(self) -> Viewpoint:
        # From afar, so that all three are seen from nearly one direction.
        return Viewpoint(target=(0, -0.2, 0), distance=17, azimuth=0, elevation=0, fov=23)

    def _places(self) -> list[Array]:
        turn = rotate((1, 0, 0), 20) @ self.pose
        return [translate((SPACING * column, 0, 0)) @ turn for column in (-1, 0, 1)]

    def models(self) -> list[Model]:
        return [Model(self._sphere, place) for place in self._places()]

    def models_for(self, camera: Camera, options: dict[str, Any]) -> list[Model]:
        sphere, (left, middle, right) = self._sphere, self._places()
        points, faces = sphere.vertices, sphere.faces
        a, b, c = points[faces].transpose(1, 0, 2)
        by_face = self._lit((a + b + c) / 3, np.cross(b - a, c - a), left, camera, options)
        by_vertex = self._lit(points, points, middle, camera, options)
        flat = Mesh(points, faces, face_colors=by_face)
        gouraud = Mesh(points, faces, colors=by_vertex, color_mixing="linear")
        return [
            Model(flat, left, shading="unlit", name="flat"),
            Model(gouraud, middle, shading="unlit", name="Gouraud"),
            Model(sphere, right, shading="smooth", name="Phong"),
        ]

    def _lit(
        self, points: Array, normals: Array, place: Array, camera: Camera, options: dict[str, Any]
    ) -> Array:
        """(N, 3) sRGB, from the very functions with which the pipeline lights a pixel."""
        turn, paint = place[:3, :3], self._sphere.materials[0]
        from_eye = Vec((points @ turn.T + place[:3, 3] - camera.eye).T.astype(np.float32))
        normal = normalize(Vec((normals @ turn.T).T.astype(np.float32)))
        view = normalize(-from_eye) if camera.is_perspective else Vec(camera.view[2, :3].tolist())
        gloss = Gloss(normal, view, Vec(paint.specular), np.float32(paint.shininess))
        albedo = Vec(srgb_to_linear(paint.color).tolist())

        lights = options.get("lights") or studio_lights(camera.view)
        groups = (group_of([light], Vec(camera.eye), True) for light in lights)
        lighting = Lighting(tuple(groups), Surroundings(Vec([DEFAULT_AMBIENT] * 3)))
        total = albedo * DEFAULT_AMBIENT
        for light in each_light(lighting, from_eye, normal):
            total = total + blinn_phong(light, albedo, gloss)
        return np.asarray(linear_to_srgb(np.column_stack(total).clip(0, 1)))

    def labels(self) -> list[Label]:
        return [Label(text, (SPACING * (n - 1), -1.1, 0)) for n, text in enumerate(METHODS)]

    def status(self) -> dict[str, str]:
        sphere = self._sphere
        return {"Triangles": f"{len(sphere.faces):,}", "Vertices": f"{len(sphere.vertices):,}"}
