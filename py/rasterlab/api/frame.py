"""The result of a render."""

import os
from functools import cached_property
from typing import IO, Any

import numpy as np
from numpy.typing import DTypeLike

from ..core.arguments import Array
from ..fuser import Fallback
from ..pipeline import outputs
from ..pipeline.draw import Drawing
from ..world.camera import Camera

_OUTPUTS = ("depth", "face_id", "object_id", "mask", "normals", "barycentrics", "counts")


class Frame:
    """A picture, and the geometry behind each of its pixels. Row 0 is on top.

    Everything but `color` is worked out when first read. It describes the nearest surface at the
    pixel's centre, even a transparent one, and is never blended, whatever the anti-aliasing.
    """

    color: Array
    """(H, W, 4) uint8 sRGB, with alpha not premultiplied."""
    camera: Camera
    timings: dict[str, float]
    """Milliseconds by stage."""
    fallbacks: list[Fallback]
    """What could not be fused and ran as plain numpy, and why."""

    def __init__(self, color: Array, drawing: Drawing, fallbacks: list[Fallback]) -> None:
        self.color, self.drawing, self.fallbacks = color, drawing, fallbacks
        self.camera, self.timings = drawing.view.camera, drawing.timings

    @cached_property
    def depth(self) -> Array:
        """(H, W) float32 distance along the view axis in scene units; inf where empty."""
        return outputs.attribute_image(self.drawing, "depth", np.inf, np.float32)

    @cached_property
    def face_id(self) -> Array:
        """(H, W) int32 row of `mesh.faces` (for points, of `mesh.vertices`); -1 where empty."""
        return outputs.attribute_image(self.drawing, "face", -1, np.int32)

    @cached_property
    def object_id(self) -> Array:
        """(H, W) int32 place in the scene's list, counting each instance; -1 where empty."""
        return outputs.attribute_image(self.drawing, "object", -1, np.int32)

    @cached_property
    def mask(self) -> Array:
        """(H, W) bool: True where a surface was drawn."""
        return np.asarray(self.drawing.centre_keys != 0).reshape(self.color.shape[:2])

    @cached_property
    def normals(self) -> Array:
        """(H, W, 3) float32 unit normals in the world, on the side that is seen; 0 where empty.

        They are the faces' own under flat shading, and smooth otherwise.
        """
        return outputs.attribute_image(self.drawing, "normal", (0, 0, 0), np.float32)

    @cached_property
    def barycentrics(self) -> Array:
        """(H, W, 3) float32 perspective-correct weights of the face's corners; 0 where empty."""
        return outputs.attribute_image(self.drawing, "barycentric", (0, 0, 0), np.float32)

    @cached_property
    def counts(self) -> dict[str, int]:
        """Vertices, triangles (outside, clipped, culled, drawn), fragments and covered pixels."""
        return outputs.counts_of(self.drawing)

    def save(self, target: str | os.PathLike[str] | IO[bytes], format: str | None = None) -> None:
        """Write `color` as PNG, PPM, JPEG or WebP, by `format` or else by the file's ending."""
        from ..formats.writers import save_image

        save_image(self.color, target, format)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return np.array(self.color, dtype=dtype, copy=copy)

    @property
    def __array_interface__(self) -> dict[str, Any]:
        """Lets `PIL.Image.fromarray` take a frame; it asks for `tobytes` if strides are given."""
        return {**self.color.__array_interface__, "strides": self.color.strides}

    def tobytes(self) -> bytes:
        """The RGBA bytes of `color`, row by row."""
        return self.color.tobytes()

    def _repr_png_(self) -> bytes:
        from ..formats.writers import encode_image

        return encode_image(self.color, "png")

    def __getstate__(self) -> dict[str, Any]:
        # A pickle holds the pixels, not the scene, which may be far larger or hold a lambda.
        state = vars(self) | {name: getattr(self, name) for name in _OUTPUTS}
        state.pop("drawing", None)
        return state

    def __repr__(self) -> str:
        return f"<Frame {self.color.shape[1]}x{self.color.shape[0]}>"
