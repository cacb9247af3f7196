"""What a frame can tell besides colour: the geometry at the centre of each pixel."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..core import arguments
from ..core.arguments import Array
from ..fuser import fused, parallel, put, take
from ..pipeline.clip import Primitives
from ..pipeline.depth import joined
from ..pipeline.fragment import Fragment
from ..pipeline.ink import coverage_of, rank_of
from ..pipeline.interpolation import Surface
from ..pipeline.rasterize import inks
from ..pipeline.render import depth_pass
from ..pipeline.render_pass import Constants, RenderPass
from ..pipeline.setup import Drawable, set_up_batch
from ..pipeline.shade import fragments_of
from ..pipeline.tiles import Tile, tiles_of
from ..pipeline.view import View
from ..world.model import Model


class Visibility(NamedTuple):
    """The stages' records for one sample at each pixel's centre. Glass counts as a surface."""

    models: list[Model]
    """After their vertex shaders."""
    render_pass: RenderPass
    scene: list[Drawable]
    keys: Array

    @property
    def first_objects(self) -> Array:
        """The object id of each model's first instance, and then the count of all."""
        return np.cumsum([0, *(len(model.transforms) for model in self.models)], dtype=np.int32)


def visibility_of(models: list[Model], render_pass: RenderPass) -> Visibility:
    render_pass = render_pass._replace(samples=1)
    scene, keys = depth_pass(render_pass, glass_cutoff=0.0, dtype=np.float32)
    if lines := inks(scene, render_pass.view.whole, render_pass, glass_cutoff=0.0):
        cores = np.zeros_like(keys)
        for width, ink in lines:  # a line has the pixels that it covers at least half of
            is_core = coverage_of(ink) >= 0.49 * min(width, 1)
            np.maximum(cores, is_core * joined(rank_of(ink), ink.astype(np.int32)), out=cores)
        keys = np.where(cores != 0, cores, keys)
    return Visibility(models, render_pass, scene, keys)


def attribute_image(seen: Visibility, name: str, empty: Any, dtype: type) -> Array:
    """A `Fragment` attribute at every pixel, or `empty`. The name "object" counts instances."""
    render_pass, whole = seen.render_pass, seen.render_pass.view.whole
    image = np.full((whole.size, *np.shape(empty)), empty, dtype)
    first_objects, constants = seen.first_objects, render_pass.constants
    for primitives, surface, *_ in seen.scene:
        batch = primitives.vertices.batch
        objects = first_objects[list(batch.members)]
        if len(objects) == 1:
            objects = np.arange(*first_objects[batch.members[0] :][:2], dtype=np.int32)
        if name in ("depth", "barycentric"):  # worth float64, for triangles larger than the view
            surface = set_up_batch(primitives, render_pass, np.float64).surface
        elif name.endswith("normal"):
            surface = with_normals(primitives, render_pass).surface
            if surface.face_normals is None and surface.corner_normals is None:
                continue

        def write(band: Tile, surface: Surface = surface, objects: Array = objects) -> None:
            rows = whole.pixels_beside(band)
            _write(image, seen.keys, rows, surface, constants, whole, name, objects)

        parallel(write, *tiles_of(primitives.box, render_pass.threads))
    return image.reshape(whole.height, whole.width, *np.shape(empty))


def with_normals(primitives: Primitives, render_pass: RenderPass) -> Drawable:
    """A batch set up with its normals, which unlit shading does without."""
    vertices = primitives.vertices
    if vertices.batch.shading == "unlit":
        vertices = vertices._replace(batch=vertices.batch._replace(shading="smooth"))
    return set_up_batch(primitives._replace(vertices=vertices), render_pass, np.float32)


@fused
def _write(
    image: Array,
    keys: Array,
    rows: tuple[int, int],
    surface: Surface,
    constants: Constants,
    tile: Tile,
    name: str,
    objects: Array,
) -> None:
    for _, label, pixel in fragments_of(surface, keys, rows):
        fragment = Fragment(surface, constants, tile, label, pixel)
        value = take(objects, fragment.instance) if name == "object" else getattr(fragment, name)
        put(image, pixel, value)


def positions_of(view: View, depth: Array) -> Array:
    """(H, W, 3) float64 points in the world; 0 where `depth` is infinite."""
    whole = view.whole
    pixels = np.flatnonzero(np.isfinite(depth))
    ndc = view.viewport.ndc_of(whole.pinhole_point_of(pixels, np.float64))
    points = view.rays.point_at(ndc, depth.take(pixels).astype(np.float64)) + view.rays.eye
    image = np.zeros((*depth.shape, 3))
    image.reshape(-1, 3)[pixels] = np.stack(tuple(points), axis=1)
    return image


def interpolated(
    models: list[Model],
    values: ArrayLike | Sequence[ArrayLike],
    object_id: Array,
    face_id: Array,
    barycentrics: Array,
) -> Array:
    """What `Frame.interpolate` gives."""
    tables = _value_tables(models, values)
    first_rows = np.cumsum([0, *map(len, tables)])
    first_faces = np.cumsum([0, *(len(model.mesh.primitives) for model in models)])
    model_of_object = np.arange(len(models)).repeat([len(model.transforms) for model in models])
    table = np.concatenate(tables)
    faces = np.concatenate([model.mesh.primitives for model in models])

    mask = object_id >= 0
    model = model_of_object[object_id[mask]]
    corners = faces[first_faces[model] + face_id[mask]] + first_rows[model, None]  # (N, 3)
    image = np.zeros((*mask.shape, *table.shape[1:]), np.result_type(table, np.float32))
    # Steps from the first corner keep values exact that are equal, or large and close together.
    first = table[corners[:, 0]].astype(image.dtype)
    steps = table[corners[:, 1:]] - first[:, None]
    image[mask] = first + np.einsum("nc,nc...->n...", barycentrics[mask][:, 1:], steps)
    return image


def _value_tables(models: list[Model], values: Any) -> list[Array]:
    is_listed = isinstance(values, list | tuple) and len(values) == len(models)
    if len(models) == 1 and not (
        is_listed and np.shape(values[0])[:1] == (len(models[0].mesh.vertices),)
    ):
        values = [values]
    if len(values) != len(models):
        raise ValueError(
            f"values: wanted an array for each of {len(models)} meshes, got {len(values)}"
        )
    columns = np.shape(values[0])[1:2]
    return [
        arguments.numbers("values", given, (len(model.mesh.vertices), *columns))
        for given, model in zip(values, models, strict=True)
    ]
