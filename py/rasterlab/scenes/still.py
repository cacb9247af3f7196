"""One picture of a scene, for the command line and the page's poster."""

from functools import partial
from typing import Any

from ..api.frame import Frame
from ..api.rendering import render
from ..core import arguments
from ..core.arguments import Array
from .base import FlatScene, Scene, SolidScene

BACKGROUND = "#16181d"


def render_scene(scene: Scene, width: int, height: int, **overrides: Any) -> Frame | Array:
    """The scene as it is now. `np.asarray` of the result is (height, width, 4) uint8.

    `overrides` are arguments for `render`; the camera is at the scene's viewpoint by default.
    A `FlatScene` heeds only `background`, and gives an array because it has no depth.
    """
    while scene.is_working:
        scene.work()
    if isinstance(scene, FlatScene):
        red, green, blue, _ = arguments.rgba("background", overrides.get("background", BACKGROUND))
        return scene.paint(width, height, (red, green, blue))
    assert isinstance(scene, SolidScene)
    options = {"background": BACKGROUND, **scene.render_options(), **overrides}
    camera = options.pop("camera", None) or scene.camera(scene.viewpoint.camera(width / height))
    draw = partial(render, scene.models_for(camera, options), camera, width, height, **options)
    return comparison.render(draw) if (comparison := scene.comparison()) else draw()
