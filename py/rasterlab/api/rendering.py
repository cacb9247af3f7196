"""`render`: check the arguments, then run the pipeline."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from .. import fuser
from ..core import arguments
from ..core.arguments import RGB, RGBA, Array, Color
from ..core.limits import MAX_IMAGE_PIXELS, MAX_IMAGE_SIDE
from ..effects.backdrop import picture_backdrop
from ..effects.deform import after_vertex_shaders
from ..effects.ground import ground_under
from ..effects.shadows import shadow_maps
from ..effects.wireframe import with_wireframes
from ..pipeline import render as pipeline
from ..pipeline import timings
from ..pipeline.batches import batches_of
from ..pipeline.lighting import Lighting, by_kind, group_of
from ..pipeline.render_pass import RenderPass
from ..pipeline.resolve import pixel_of
from ..pipeline.tiles import SAMPLE_PATTERNS
from ..pipeline.uniforms import uniforms_of
from ..pipeline.view import view_of
from ..vec import Vec
from ..world.camera import Camera
from ..world.light import DEFAULT_AMBIENT, Light, studio_lights
from ..world.model import WIREFRAMES, SceneLike, Wireframe, bounds_of
from ..world.shader import Shading, checked_shading
from ..world.texture import FILTERS, Filter, Texture
from .counts import why_empty
from .frame import Frame
from .opening import models_and_lights


class EmptyPictureWarning(UserWarning):
    """Nothing was drawn. The message says why."""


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
    ambient: float | RGB = DEFAULT_AMBIENT,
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
        background: A colour, `"transparent"`, or a picture as `Texture` takes one.
        lights: By default the scene's own or, if it has none, a key light and a fill light that
            follow the camera.
        ambient: Linear light from all sides, one number or RGB.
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
    if not isinstance(camera, Camera | None):
        raise TypeError(f"camera: wanted rl.Camera or None, got {type(camera).__name__}")
    photo = _photo(background)
    width, height = _checked_size(width, height, camera, photo)
    arguments.one_of("samples", samples, SAMPLE_PATTERNS)
    arguments.one_of("wireframe", wireframe, WIREFRAMES)
    arguments.one_of("filter", filter, FILTERS)
    arguments.one_of("cull", cull, (False, True, None))
    arguments.one_of("point_shape", point_shape, ("square", "round"))
    arguments.one_of("point_units", point_units, ("pixels", "scene"))
    ink = None if line_color is None else arguments.rgba("line_color", line_color)
    floor_box = arguments.numbers("ground", ground, (2, 3)) if np.ndim(ground) else None
    ground_up = arguments.direction("up", up) if floor_box is not None or ground else None
    shading, (models, own_lights) = checked_shading(shading), models_and_lights(mesh)
    has_shader = not isinstance(shading, str) or any(
        not isinstance(model.shading, str | None) for model in models
    )
    camera = camera or Camera.framing(models, width / height, up=up)

    with fuser.fallbacks() as fallbacks, timings.recorded() as laps, np.errstate(all="ignore"):
        shader_inputs = uniforms_of(uniforms or {}, filter) if has_shader else ()
        if has_shader:
            models = after_vertex_shaders(models, shading, shader_inputs)
        bounds = bounds_of(models)
        solid = RenderPass(
            batches_of(models, shading),
            view_of(camera, bounds, width, height, bool(near_clip)),
            background=arguments.rgba("background", background) if photo is None else _under(photo),
            backdrops=() if photo is None else (picture_backdrop(photo),),
            samples=samples,
            cull=None if cull is None else bool(cull),
            textures=bool(textures),
            filter=filter,
            uniforms=shader_inputs,
            point_size=_checked_point_size(point_size, point_units),
            point_shape=point_shape,
            point_units=point_units,
            depth_test=bool(depth_test),
            perspective_correct=bool(perspective_correct),
            threads=None if threads is None else arguments.whole("threads", threads, 1, 1024),
        )
        lights = (own_lights or studio_lights(camera.view)) if lights is None else _checked(lights)
        groups = []
        for kind, alike in by_kind(lights).items():
            group = group_of(kind, alike, solid.view.rays.eye, is_listed=has_shader)
            if (shadows or ground_up is not None) and kind != "fill":
                group = group._replace(shadows=shadow_maps(alike, models, solid, ground_up))
            groups.append(group)
        lighting = Lighting(Vec(arguments.amounts("ambient", ambient)), tuple(groups))
        shown = solid = solid._replace(lighting=lighting)
        if ground_up is not None:
            shown = shown._replace(
                backdrops=shown.backdrops
                + ground_under(bounds if floor_box is None else floor_box, ground_up, shown)
            )
        if wireframe or any(batch.wireframe for batch in solid.batches):
            batches = with_wireframes(solid.batches, wireframe, ink, solid.background, bool(cull))
            shown = shown._replace(batches=batches)
        image = pipeline.render(shown)

    color = image.view(np.uint8).reshape(height, width, 4)
    frame = Frame(color, models, solid, timings.milliseconds_by_stage(laps), fallbacks)
    if _is_blank(image, photo, solid.background) and not frame.mask.any():
        reason = why_empty(frame.visibility)
        warnings.warn(f"the picture is empty: {reason}", EmptyPictureWarning, stacklevel=2)
    return frame


def _photo(background: Any) -> Array | None:
    """(H, W, 4) uint8, if the background is a picture."""
    if isinstance(background, str):
        return None
    is_picture = isinstance(background, Texture) or np.ndim(background) >= 2
    return Texture(background).image if is_picture else None


def _under(photo: Array) -> RGBA:
    """The plain background that gives a picture the alpha channel that it needs, or none."""
    return 0.0, 0.0, 0.0, float(photo[..., 3].min() == 255)


def _checked_size(
    width: int | None, height: int | None, camera: Camera | None, photo: Array | None
) -> tuple[int, int]:
    if photo is not None and width is None and height is None:
        height, width = photo.shape[:2]
    if camera is not None:
        width, height = camera.picture_size(width, height)
    width = arguments.whole("width", 640 if width is None else width, 1, MAX_IMAGE_SIDE)
    height = arguments.whole("height", 480 if height is None else height, 1, MAX_IMAGE_SIDE)
    if width * height > MAX_IMAGE_PIXELS:
        raise ValueError(
            f"width, height: wanted at most {MAX_IMAGE_PIXELS:,} pixels, got {width}x{height}"
        )
    if photo is not None and photo.shape[:2] != (height, width):
        given = f"{photo.shape[1]}x{photo.shape[0]}"
        raise ValueError(f"background: wanted a picture of {width}x{height}, got {given}")
    return width, height


def _checked_point_size(size: float, units: str) -> float:
    if units == "scene":
        return arguments.positive("point_size", size)
    return arguments.within("point_size", size, 1, 256)


def _checked(given: Iterable[Light]) -> list[Light]:
    lights = list(given) if isinstance(given, Iterable) else [given]
    for light in lights:
        if not isinstance(light, Light):
            wanted = "rl.DirectionalLight, rl.PointLight or rl.SpotLight"
            raise TypeError(f"lights: wanted {wanted}, got {type(light).__name__}")
    return lights


def _is_blank(image: Array, photo: Array | None, background: RGBA) -> bool:
    """Whether the image is all background. A glance at a few pixels usually shows that it isn't."""
    if photo is not None:
        return bool((image == photo.view(np.int32)[..., 0]).all())
    pixel = pixel_of(background)
    middle = image[len(image) // 2, image.shape[1] // 2]
    return not (middle != pixel or (image.ravel()[::251] != pixel).any() or (image != pixel).any())
