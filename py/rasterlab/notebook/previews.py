"""A mesh, model or loaded scene on a cell's last line shows its picture."""

import sys
import warnings

from ..api.rendering import EmptyPictureWarning, render
from ..formats.writers import encode_image
from ..world.mesh import Mesh
from ..world.model import Model
from ..world.scene_graph import SceneGraph

SIZE = 480, 360


def register() -> None:
    """Tell the running IPython how to draw them, so that they need know nothing of drawing."""
    if shell := sys.modules["IPython"].get_ipython():
        for kind in (Mesh, Model, SceneGraph):
            shell.display_formatter.formatters["image/png"].for_type(kind, preview)


def preview(scene: Mesh | Model | SceneGraph) -> bytes | None:
    """A PNG, or None if there is nothing to see: then the notebook shows the text."""
    with warnings.catch_warnings(action="ignore", category=EmptyPictureWarning):
        frame = render(scene, None, *SIZE, samples=4)
    return encode_image(frame.color, "png") if frame.mask.any() else None
