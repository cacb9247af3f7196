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
    # Nearly every picture is settled by the first look, at one pixel in a thousand.
    if _has_contrast(pixels[::32, ::32], 4) or _has_contrast(pixels, FEWEST_PIXELS):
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
