"""The colours of PLY's vertices, faces and edges, and of Gaussian splats."""

import numpy as np

from ..core.arguments import Array
from .colors import white_level
from .ply_elements import Element

_NAMES = ("red green blue", "r g b", "diffuse_red diffuse_green diffuse_blue")
_HARMONIC_0 = 0.28209479
"""The constant spherical harmonic, 1 / (2 sqrt(pi))."""


def read_colors(element: Element) -> Array | None:
    """(N, 3 or 4) in 0-1."""

    def unit(levels: Array, names: list[str]) -> Array:
        levels = np.nan_to_num(levels)
        # Text is read as floats, but 1 in a uchar column is nearly black.
        is_bytes = any(p.name in names and p.dtype == np.uint8 for p in element.properties)
        white = np.float32(255 if is_bytes else white_level(levels))
        return np.asarray((levels / white).clip(0, 1), np.float32)

    rgb, alpha = element.table(*_NAMES), element.table("alpha")
    if rgb is None:
        return None
    rgb = unit(rgb, ["red", "r", "diffuse_red"])
    # Some scanners fill the alpha column with zeros.
    return rgb if alpha is None or not alpha.any() else np.hstack([rgb, unit(alpha, ["alpha"])])


def read_splat_colors(vertex: Element) -> Array | None:
    """(N, 4) the mean over all directions, and the opacity, which is stored as its logit."""
    harmonics, logits = vertex.table("f_dc_0 f_dc_1 f_dc_2"), vertex.table("opacity")
    if harmonics is None:
        return None
    alpha = np.ones((vertex.count, 1)) if logits is None else 1 / (1 + np.exp(-logits))
    return np.asarray(np.hstack([0.5 + _HARMONIC_0 * harmonics, alpha]).clip(0, 1))
