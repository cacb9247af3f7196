"""A second camera that looks at the first: its frustum, and what the planes leave of the scene."""

import itertools
from typing import Any

import numpy as np

from ...api.outputs import Visibility
from ...api.rendering import render
from ...core import arguments
from ...core.arguments import Array
from ...core.matrices import rotate, translate
from ...pipeline.fragment import Fragment
from ...pipeline.vertex import FRUSTUM, NEAR, outcode
from ...pipeline.view import View, Viewport
from ...vec import Vec, transform
from ...world.camera import Camera
from ...world.lines import Lines
from ...world.model import Model, bounds_of
from .canvas import BLUE, CORAL, GREY, SLATE, WHITE, YELLOW, relief, rgb
from .views import Legend

CAPTION = "The camera, seen from beside it. The small picture is what it sees."
LEGEND: Legend = [
    (YELLOW, "near plane"),
    (BLUE, "frustum"),
    (WHITE, "in view"),
    (CORAL, "cut by the near plane"),
    (SLATE, "out of view"),
]
INSET_SHARE = 0.26
_FROM_BESIDE = rotate((1, 0, 0), 16) @ rotate((0, 1, 0), -68)
"""From the first camera's view space to the second's."""

# A frustum's corner 4 z + 2 y + x is at NDC (x, y, z), with 0 for -1. Point 8 is the eye.
_CUBE = np.array([(x, y, z) for z, y, x in itertools.product((-1, 1), repeat=3)])
_NEAR_EDGES = [(0, 1), (1, 3), (3, 2), (2, 0)]
_OTHER_EDGES = [*((a + 4, b + 4) for a, b in _NEAR_EDGES), *((a, a + 4) for a in range(4))]
_EYE_EDGES = [(8, corner) for corner in range(4)]


def frustum_corners(view: View) -> Array:
    """(8, 3) in the world: those of the near plane, then those of the far one."""
    # Unprojecting z loses all precision when the near plane is fitted very close; rays don't.
    depths = np.repeat([view.viewport.near, view.viewport.far], 4)
    return np.stack(view.rays.point_at(Vec(_CUBE.T[:2]), depths) + view.rays.eye, axis=1)


def observer_of(view: View, bounds: Array) -> Camera:
    """Frames the frustum of `view`, as far as a scene within `bounds` fills it.

    Its rays are parallel, as in a diagram.
    """
    far = min(view.camera.depth_range(bounds)[1], view.viewport.far)
    filled = view._replace(viewport=view.viewport._replace(far=far))
    aspect = view.viewport.width / view.viewport.height
    turned = _FROM_BESIDE @ view.camera.view
    points = np.vstack([frustum_corners(filled), view.camera.eye]) @ turned[:3, :3].T
    points += turned[:3, 3]
    low, high = points.min(axis=0), points.max(axis=0)
    across, up, _ = (high - low).tolist()
    reach = 2 * float(np.linalg.norm(np.ptp([*frustum_corners(view), *bounds], axis=0)))
    centred = translate(-(low + high) / 2 - (0, 0, 2 * reach)) @ turned
    return Camera(centred, height=1.08 * max(up, across / aspect), near=reach, far=3 * reach)


def _by_region(f: Fragment) -> Any:
    """Asks the vertex stage's own test which planes each point is outside of."""
    clip = transform(f.uniforms["world_to_clip"], f.position)
    code = outcode(clip, Viewport(1, 1, True, 0.0, 1.0))
    left_out = np.where(code & NEAR != 0, rgb(CORAL), rgb(SLATE))
    is_seen = code & f.uniforms["planes"].astype(np.int32) == 0
    return np.where(is_seen, rgb(WHITE), left_out) * relief(f)


def _without_sky(models: list[Model], eye: Array) -> list[Model]:
    """A model that encloses the eye and all the others would hide them from outside."""

    def is_sky(model: Model) -> bool:
        others = [other for other in models if other is not model]
        inner = np.vstack([bounds_of(others), eye])
        return bool(others and (model.bounds[0] < inner).all() and (inner < model.bounds[1]).all())

    return [model for model in models if not is_sky(model)]


def _frustum_lines(view: View, opacity: float) -> list[Lines]:
    points = np.vstack([frustum_corners(view), view.camera.eye])
    parts = [(_OTHER_EDGES, BLUE, 1.0), (_NEAR_EDGES, YELLOW, 2.0)]
    parts += [(_EYE_EDGES, GREY, 1.0)] * view.camera.is_perspective
    return [
        Lines(points, edges, (*arguments.rgba("color", color)[:3], opacity), width)
        for edges, color, width in parts
    ]


def seen_from_outside(seen: Visibility, own_picture: Array) -> Array:
    """A picture of the same size as `own_picture`, with that in its corner."""
    render_pass, view = seen.render_pass, seen.render_pass.view
    models = _without_sky(seen.models, view.camera.eye)
    observer = observer_of(view, bounds_of(models))
    planes = FRUSTUM if view.viewport.near_clip else FRUSTUM & ~NEAR
    in_sight = render(
        [Model(m.mesh, m.transforms, colors=m.colors) for m in models] + _frustum_lines(view, 1),
        observer,
        *view.viewport[:2],
        _by_region,
        cull=False,
        background=render_pass.background,
        textures=render_pass.textures,
        uniforms={"world_to_clip": view.world_to_clip.ravel(), "planes": planes},
    )
    # Once more without the models, so that what they hide of the frustum shows faintly.
    pixels = render(_frustum_lines(view, 0.25), observer, background=in_sight.color).color
    _inset(pixels, own_picture)
    return pixels


def _inset(picture: Array, own: Array) -> None:
    height, width = own.shape[:2]
    margin = height // 40
    rows, columns = (np.arange(0, side, 1 / INSET_SHARE).astype(int) for side in (height, width))
    small = own.view(np.int32)[rows[:, None], columns].view(np.uint8)
    small[[0, -1], :, :3] = small[:, [0, -1], :3] = np.multiply(rgb(SLATE), 255)
    picture[margin : margin + len(rows), margin : margin + len(columns)] = small
