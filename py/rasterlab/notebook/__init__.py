"""Scenes in Jupyter: a picture to orbit, and still pictures of whatever ends a cell."""

from importlib.util import find_spec
from typing import Any

from ..world.camera import Camera
from ..world.model import SceneLike


def show(scene: SceneLike, camera: Camera | None = None, **options: Any) -> Any:
    """A widget for a cell's last line: drag to orbit, and scroll or pinch to zoom.

    Python draws each frame. It needs `rasterlab[notebook]`.

    Args:
        scene: Whatever `render` takes.
        camera: Where to start. By default, one that frames the scene.
        options: The other arguments of `render`. `samples` is 4 by default.

    Returns:
        A `NotebookView`, which has the latest `frame` and `camera`, and can `update` its scene.
    """
    if not find_spec("anywidget"):
        raise ModuleNotFoundError(
            "rl.show needs anywidget: pip install 'rasterlab[notebook]'", name="anywidget"
        )
    from .viewer import NotebookView

    return NotebookView(scene, camera, options)
