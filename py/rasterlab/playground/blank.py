"""Says why a picture shows next to nothing, although something was drawn."""

import numpy as np

from ..api.frame import Frame
from ..core.arguments import Array

NOTICEABLE = 12
"""A difference in levels out of 255."""
FEWEST_PIXELS = 16


def why_blank(frame: Frame) -> str:
    """A sentence for the user, or nothing if there is something to see."""
    pixels = frame.color
    # Nearly every picture is settled by a look at a few of its pixels.
    glances = ((pixels[::32, ::32], 4), (pixels[::6, ::6], 4), (pixels, FEWEST_PIXELS))
    if any(_has_contrast(*glance) for glance in glances):
        return ""
    if frame.mask.all():
        return "One plain surface fills the picture. Zoom out, or press Reset view."
    if frame.mask.sum() < 4 * FEWEST_PIXELS:
        return "Only a few pixels of the scene are in view. Zoom in, or press Reset view."
    return "What is in view has the colour of the background. Change the light or the background."


def _has_contrast(pixels: Array, fewest: int) -> bool:
    """Whether at least `fewest` pixels stand out from the one in the corner."""
    colors = pixels[..., :3].astype(np.int16)
    stands_out = (abs(colors - colors[0, 0]) > NOTICEABLE).any(axis=2)
    return bool(stands_out.sum() >= fewest)
