"""The two rival ways of keeping a colour in the 16 spare bits of a binary STL's facets."""

import re

import numpy as np

from ..core.arguments import Array


def facet_colors(header: bytes, attributes: Array, unpainted: tuple[float, ...]) -> Array | None:
    """(T, 3) or, if they are all the same, (1, 3) in 0-1. None if the file has no colours."""
    if (attributes == attributes[0]).all():
        attributes = attributes[:1]
    is_flagged = attributes >= 0x8000
    if default := re.search(rb"COLOR=(...)", header, re.DOTALL):
        # Materialise Magics: red is lowest, and the flag asks for the header's colour.
        shifts, is_own = (0, 5, 10), ~is_flagged
        unpainted = tuple(level / 255 for level in default[1])
        is_blank = not attributes.any()  # never filled in, rather than black
        is_meshlab = is_flagged.all() and len(attributes) > 1  # it sets the flag on every facet
        if is_blank or is_meshlab:
            is_own = ~is_own
    else:
        # VisCAM and SolidView: blue is lowest, and the flag says that there is a colour.
        shifts, is_own = (10, 5, 0), is_flagged
        if not is_own.any():
            return None
    levels = (attributes[:, None] >> np.array(shifts, np.uint16) & 31) / np.float32(31)
    return np.where(is_own[:, None], levels, np.array(unpainted, np.float32))
