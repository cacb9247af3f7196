"""`render`: check the arguments, then run the pipeline."""

import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, Literal, cast

import numpy as np
from numpy.typing import ArrayLike

from .. import fuser
from ..core import arguments
from ..core.arguments import RGB, RGBA, Array, Color
from ..effects.backdrop import picture_backdrop
from ..effects.deform import after_vertex_shaders
from ..effects.ground import ground_under
from ..effects.wireframe import with_wireframes
from ..pipeline import render as pipeline
from ..pipeline import timings
from ..pipeline.batches import batches_of
from ..pipeline.render_pass import RenderPass
from ..pipeline.resolve import pixel_of
from ..pipeline.tone_mapping import ToneCurve
from ..pipeline.uniforms import uniforms_of
from ..pipeline.view import view_of
from ..world.camera import Camera
from ..world.light import Light
from ..world.model import SceneLike, Wireframe, bounds_of
from ..world.shader import Shader, Shading
from ..world.texture import Filter
from .counts import why_empty
from .environment import Environment
from .frame import Frame
from .illumination import Illumination, lighting_of, sky_of
from .opening import models_and_lights
from .options import CHECKS, background_of, size_of


class EmptyPictureWarning(UserWarning):
    """Nothing was drawn. The message says why."""


@arguments.checked_by(CHECKS)
def render(
    mesh: SceneLike,
    camera: Camera | None = None,
    width: int | None = None,
    height: int | None = None,
    shading: Shading = "smooth",
    cull: bool | None = None,
    samples: int = 1,
    *,
    background: Color | Any = "#16181d",
    lights: Iterable[Light] | None = None,
    ambient: float | RGB | None = None,
    environment: Environment | str | os.PathLike[str] | None = None,
    tone_map: ToneCurve | None = None,
    exposure: float = 1,
    shadows: bool = False,
    ground: bool | ArrayLike = False,
    up: ArrayLike = (0, 1, 0),
    wireframe: Wireframe = False,
    line_color: Color | None = None,
    textures: bool = True,
    filter: Filter = "trilinear",
    point_size: float = 2,
    point_shape: Literal["square", "round"] = "square",
    point_units: Literal["pixels", "scene"] = "pixels",
    uniforms: Mapping[str, Any] | None = None,
    depth_test: bool = True,
    perspective_correct: bool = True,
    near_clip: bool = True,
    threads: int | None = None,
) -> Frame:
    """Draw a scene. The same arguments give the same bytes, and threads may call this at once.

    Args:
        mesh: A `Mesh`, `Lines`, `Model`, loaded scene, path, file object, trimesh object or
            `(vertices, faces)` pair, or a list of them.
        camera: By default, one that frames the scene.
        width, height: In pixels. By default the camera's or the background's size, or 640x480.
        shading: `"unlit"`, `"flat"`, `"smooth"`, a fragment shader function or a `Shader`.
        cull: Drop the triangles that face away. That is quicker, and right for closed meshes.
            By default, as each material says.
        samples: 1, 2, 4 or 8 for each pixel, for anti-aliasing.
        background: A colour, `"transparent"`, `"environment"`, or a picture as `Texture` takes one.
        lights: By default the scene's own or, with neither those nor an `environment`, a key light
            and a fill light that follow the camera.
        ambient: Linear light from all sides, one number or RGB. By default 0.14, or the built-in
            studio on physically based materials, or none under an `environment`.
        environment: Image-based light. Shadows fall from its brightest part.
        tone_map: How light above white is fitted into the picture: `"neutral"`, `"aces"` or
            `"none"`. By default, neutral for physically based materials and under an `environment`.
        exposure: Multiplies the light before that. Neither changes what is unlit.
        shadows: Let the lights cast shadows. Surfaces under half opaque cast none.
        ground: Add a floor that catches the shadows. It shows in `color` only. A (2, 3) box in
            place of True puts it under that box, so that it stays still under what moves.
        up: Which way is up, for the floor and the default camera.
        wireframe: True draws every edge, `"hidden"` only those in sight, and `"overlay"` those in
            sight on top of the shaded surface.
        line_color: By default, one that stands out.
        textures: False leaves out every texture map.
        filter: `"nearest"`, `"bilinear"`, or `"trilinear"` with mipmaps.
        point_size, point_shape, point_units: How wide a point cloud's points are, and in what.
        uniforms: Numbers, sequences and `Texture`s by name for shaders, such as `"time"`.
        depth_test, perspective_correct, near_clip: Switch one off to see what it is for.
        threads: How many share the work. By default, one for each core that is free to use.
    """
    backdrop = background_of(background)
    width, height = size_of(width, height, camera, backdrop.photo)
    if point_units == "pixels":
        arguments.within("point_size", point_size, 1, 256)
    models, own_lights = models_and_lights(mesh)
    camera = camera or Camera.framing(models, width / height, up=up)
    ground_up = None if ground is False else arguments.direction("up", up)
    casts_shadows = shadows or ground is not False
    illumination = Illumination(lights, ambient, environment, tone_map, exposure, casts_shadows, up)
    has_shader = any(isinstance(each, Shader) for each in (shading, *(m.shading for m in models)))

    with fuser.fallbacks() as fallbacks, timings.recorded() as laps, np.errstate(all="ignore"):
        shader_inputs = uniforms_of(uniforms or {}, filter) if has_shader else ()
        if has_shader:
            models = after_vertex_shaders(models, shading, shader_inputs)
        bounds = bounds_of(models)
        solid = RenderPass(
            batches_of(models, shading),
            view_of(camera, bounds, width, height, near_clip),
            background=backdrop.color,
            backdrops=() if backdrop.photo is None else (picture_backdrop(backdrop.photo),),
            samples=samples,
            cull=cull,
            textures=textures,
            filter=filter,
            uniforms=shader_inputs,
            point_size=float(point_size),
            point_shape=point_shape,
            point_units=point_units,
            depth_test=depth_test,
            perspective_correct=perspective_correct,
            threads=threads,
        )
        if backdrop.is_environment:
            solid = solid._replace(backdrops=(sky_of(illumination, solid),))
        lighting = lighting_of(illumination, own_lights, models, solid, ground_up)
        shown = solid = solid._replace(lighting=lighting)
        if ground_up is not None:
            floor = ground_under(bounds if ground is True else np.asarray(ground), ground_up, shown)
            shown = shown._replace(backdrops=shown.backdrops + floor)
        if wireframe or any(batch.wireframe for batch in solid.batches):
            ink = cast(RGBA | None, line_color)
            batches = with_wireframes(solid.batches, wireframe, ink, solid.background, bool(cull))
            shown = shown._replace(batches=batches)
        image = pipeline.render(shown)

    color = image.view(np.uint8).reshape(height, width, 4)
    frame = Frame(color, models, solid, laps, fallbacks)
    if _is_blank(image, backdrop.photo, solid.background) and not frame.mask.any():
        reason = why_empty(frame.visibility)
        warnings.warn(f"the picture is empty: {reason}", EmptyPictureWarning, stacklevel=3)
    return frame


def _is_blank(image: Array, photo: Array | None, background: RGBA) -> bool:
    """Whether the image is all background. A glance at a few pixels usually shows that it isn't."""
    if photo is not None:
        return bool((image == photo.view(np.int32)[..., 0]).all())
    pixel = pixel_of(background)
    middle = image[len(image) // 2, image.shape[1] // 2]
    return not (middle != pixel or (image.ravel()[::251] != pixel).any() or (image != pixel).any())
