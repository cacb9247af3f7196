"""`render`: check the arguments, then run the pipeline."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from .. import fuser
from ..core import arguments
from ..core.arguments import RGB, RGBA, Color
from ..core.limits import MAX_IMAGE_PIXELS, MAX_IMAGE_SIDE
from ..pipeline.draw import Drawing
from ..pipeline.options import WIREFRAMES, Options
from ..pipeline.outputs import why_empty
from ..pipeline.picture import picture_of
from ..pipeline.texture import FILTERS, Filter
from ..pipeline.uniforms import uniforms_of
from ..pipeline.view import SAMPLE_PATTERNS
from ..world.camera import Camera
from ..world.light import DEFAULT_AMBIENT, Light
from ..world.model import SceneLike, models_of
from ..world.shader import Shading, checked_shading
from . import opening  # noqa: F401
from .frame import Frame


class EmptyPictureWarning(UserWarning):
    """Nothing was drawn. The message says why."""


def render(
    mesh: SceneLike,
    camera: Camera | None = None,
    width: int = 640,
    height: int = 480,
    shading: Shading = "smooth",
    cull: bool = False,
    samples: int = 1,
    *,
    background: Color = "#16181d",
    lights: Iterable[Light] | None = None,
    ambient: float | RGB = DEFAULT_AMBIENT,
    shadows: bool = False,
    ground: bool = False,
    up: ArrayLike = (0, 1, 0),
    wireframe: bool | Literal["hidden", "overlay"] = False,
    line_color: Color | None = None,
    textures: bool = True,
    filter: Filter = "trilinear",
    point_size: float = 2,
    uniforms: Mapping[str, Any] | None = None,
    depth_test: bool = True,
    perspective_correct: bool = True,
    near_clip: bool = True,
) -> Frame:
    """Draw a scene. The same arguments give the same bytes, and threads may call this at once.

    Args:
        mesh: A `Mesh`, `Model`, path, file object, trimesh object or `(vertices, faces)` pair,
            or a list of them.
        camera: By default, one that frames the scene.
        width, height: In pixels.
        shading: `"unlit"`, `"flat"`, `"smooth"`, a fragment shader function or a `Shader`.
        cull: Drop the triangles that face away. That is quicker, and right for closed meshes.
        samples: 1, 2, 4 or 8 for each pixel, for anti-aliasing.
        background: A colour, or `"transparent"`.
        lights: By default, a key light and a fill light that follow the camera.
        ambient: Linear light from all sides, one number or RGB.
        shadows: Let directional lights cast shadows. Surfaces under half opaque cast none.
        ground: Add a floor that catches the shadows. It shows in `color` only.
        up: Which way is up, for the floor and the default camera.
        wireframe: True draws every edge, `"hidden"` only those in sight, and `"overlay"` those in
            sight on top of the shaded surface.
        line_color: By default, one that stands out.
        textures: False leaves out every texture map.
        filter: `"nearest"`, `"bilinear"`, or `"trilinear"` with mipmaps.
        point_size: The side in pixels of a point cloud's squares.
        uniforms: Numbers, sequences and `Texture`s by name for shaders, such as `"time"`.
        depth_test, perspective_correct, near_clip: Switch one off to see what it is for.
    """
    if not isinstance(camera, Camera | None):
        raise TypeError(f"camera: wanted rl.Camera or None, got {type(camera).__name__}")
    width = arguments.whole("width", width, 1, MAX_IMAGE_SIDE)
    height = arguments.whole("height", height, 1, MAX_IMAGE_SIDE)
    if width * height > MAX_IMAGE_PIXELS:
        raise ValueError(
            f"width, height: wanted at most {MAX_IMAGE_PIXELS:,} pixels, got {width}x{height}"
        )
    arguments.one_of("samples", samples, SAMPLE_PATTERNS)
    arguments.one_of("wireframe", wireframe, WIREFRAMES)
    arguments.one_of("filter", filter, FILTERS)
    arguments.one_of("cull", cull, (False, True, None))
    backdrop = arguments.rgba("background", background)
    shading, models = checked_shading(shading), models_of(mesh)
    has_shader = any(not isinstance(model.shading or shading, str) for model in models)
    options = Options(
        width=width,
        height=height,
        shading=shading,
        cull=bool(cull),
        samples=samples,
        background=backdrop,
        lights=None if lights is None else _checked_lights(lights),
        ambient=arguments.amounts("ambient", ambient),
        shadows=bool(shadows or ground),
        ground_up=arguments.direction("up", up) if ground else None,
        wireframe=wireframe if isinstance(wireframe, str) else bool(wireframe),
        line_color=_line_color(line_color, wireframe, backdrop),
        textures=bool(textures),
        filter=filter,
        point_size=arguments.within("point_size", point_size, 1, 256),
        uniforms=uniforms_of(uniforms or {}, filter) if has_shader else (),
        depth_test=bool(depth_test),
        perspective_correct=bool(perspective_correct),
        near_clip=bool(near_clip),
    )
    with fuser.fallbacks() as fallbacks, np.errstate(all="ignore"):
        drawing = Drawing(models, camera or Camera.framing(models, width / height, up=up), options)
        color = picture_of(drawing).view(np.uint8).reshape(height, width, 4)
    if drawing.is_empty:
        warnings.warn(
            f"the picture is empty: {why_empty(drawing)}", EmptyPictureWarning, stacklevel=2
        )
    return Frame(color, drawing, fallbacks)


def _checked_lights(given: Iterable[Light]) -> tuple[Light, ...]:
    lights = tuple(given) if isinstance(given, Iterable) else (given,)
    for light in lights:
        if not isinstance(light, Light):
            wanted = "rl.DirectionalLight or rl.PointLight"
            raise TypeError(f"lights: wanted {wanted}, got {type(light).__name__}")
    return lights


def _line_color(given: Color | None, wireframe: bool | str, background: RGBA) -> RGBA:
    if given is not None:
        return arguments.rgba("line_color", given)
    if wireframe == "overlay":
        return 0.05, 0.06, 0.09, 0.75
    is_dark = sum(background[:3]) < 1.5 and background[3] > 0.5
    return (0.84, 0.9, 1.0, 1.0) if is_dark else (0.1, 0.12, 0.17, 1.0)
