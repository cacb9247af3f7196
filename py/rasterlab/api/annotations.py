"""What data sets for detection and pose record about one object in a picture."""

from dataclasses import dataclass

import numpy as np

from ..core import arguments
from ..core.arguments import Array
from ..pipeline.batches import batches_of
from ..world.model import Model
from .outputs import Visibility, visibility_of

Box = tuple[int, int, int, int]
"""The first column and row, then the width and height, in pixels, as in COCO."""


@dataclass(frozen=True, eq=False)
class Annotation:
    """One object in a frame. Whatever lies outside the picture is not counted."""

    mask: Array
    """(H, W) bool: where it is the nearest surface."""
    full_mask: Array
    """(H, W) bool: where it would be seen if nothing hid it."""

    @property
    def box(self) -> Box | None:
        """Around `mask`; None if that is empty."""
        return _box_around(self.mask)

    @property
    def full_box(self) -> Box | None:
        """Around `full_mask`; None if that is empty."""
        return _box_around(self.full_mask)

    @property
    def visible_fraction(self) -> float:
        """The share of `full_mask` that is in `mask`; 0 if there is none."""
        return int(self.mask.sum()) / max(int(self.full_mask.sum()), 1)


def annotation_of(seen: Visibility, object_ids: Array, wanted: int) -> Annotation:
    """The full mask comes from drawing that one instance alone, with the frame's own options."""
    firsts = seen.first_objects
    wanted = arguments.whole("object_id", wanted, 0, int(firsts[-1]) - 1)
    row = int(np.searchsorted(firsts, wanted, side="right")) - 1
    model, instance = seen.models[row], wanted - firsts[row]
    tint = None if model.colors is None else model.colors[instance % len(model.colors)]
    alone = [Model(model.mesh, model.transforms[instance], colors=tint)]
    keys = visibility_of(alone, seen.render_pass._replace(batches=batches_of(alone, "unlit"))).keys
    mask = object_ids == wanted
    return Annotation(mask, mask | (keys != 0).reshape(mask.shape))


def _box_around(mask: Array) -> Box | None:
    columns, rows = (np.flatnonzero(mask.any(axis=axis)).tolist() for axis in (0, 1))
    if not rows:
        return None
    return columns[0], rows[0], columns[-1] - columns[0] + 1, rows[-1] - rows[0] + 1
