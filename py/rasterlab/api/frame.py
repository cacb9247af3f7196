"""The result of a render."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import IO, Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ..core.arguments import Array
from ..fuser import Fallback
from ..pipeline.render_pass import RenderPass
from ..pipeline.timings import Lap, milliseconds_by_stage
from ..world.camera import Camera
from ..world.model import Model
from . import outputs
from .annotations import Annotation, annotation_of
from .counts import counts_of
from .outputs import Visibility, attribute_image

_OUTPUTS = (
    "depth",
    "face_id",
    "object_id",
    "mask",
    "normals",
    "geometric_normals",
    "barycentrics",
    "counts",
)


class Frame:
    """A picture, and the geometry behind each of its pixels. Row 0 is on top.

    Everything but `color` is worked out when first read. It describes the nearest surface at the
    pixel's centre, even a transparent one, and is never blended, whatever the anti-aliasing.
    """

    color: Array
    """(H, W, 4) uint8 sRGB, with alpha not premultiplied."""
    camera: Camera
    fallbacks: list[Fallback]
    """What could not be fused and ran as plain numpy, and why."""

    def __init__(
        self,
        color: Array,
        models: list[Model],
        render_pass: RenderPass,
        laps: list[Lap],
        fallbacks: list[Fallback],
    ) -> None:
        self.color, self._laps, self.fallbacks = color, laps, fallbacks
        self._inputs: tuple[list[Model], RenderPass] | None = models, render_pass
        self.camera, self._view = render_pass.view.camera, render_pass.view

    @cached_property
    def timings(self) -> dict[str, float]:
        """Milliseconds by stage, added up over the threads."""
        return milliseconds_by_stage(self._laps)

    @cached_property
    def visibility(self) -> Visibility:
        """The stages' records, which the maps below and the teaching tools are read from."""
        if self._inputs is None:
            raise ValueError("a pickled frame has no scene; call this before pickling it")
        with np.errstate(all="ignore"):
            return outputs.visibility_of(*self._inputs)

    @cached_property
    def depth(self) -> Array:
        """(H, W) float32 distance along the view axis in scene units; inf where empty."""
        return attribute_image(self.visibility, "depth", np.inf, np.float32)

    @cached_property
    def positions(self) -> Array:
        """(H, W, 3) float64 points in the world; 0 where empty."""
        return outputs.positions_of(self._view, self.depth)

    @cached_property
    def face_id(self) -> Array:
        """(H, W) int32 row of `mesh.faces` (or segment, or point); -1 where empty."""
        return attribute_image(self.visibility, "face", -1, np.int32)

    @cached_property
    def object_id(self) -> Array:
        """(H, W) int32 place in the scene's list, counting each instance; -1 where empty."""
        return attribute_image(self.visibility, "object", -1, np.int32)

    @cached_property
    def mask(self) -> Array:
        """(H, W) bool: True where something was drawn."""
        return np.asarray(self.visibility.keys != 0).reshape(self.color.shape[:2])

    @cached_property
    def normals(self) -> Array:
        """(H, W, 3) float32 unit normals in the world, on the side that is seen; 0 where empty.

        They are the faces' own under flat shading. Otherwise they are smooth, and follow any normal
        map. Lines have none, and points only those that they were given.
        """
        return attribute_image(self.visibility, "normal", (0, 0, 0), np.float32)

    @cached_property
    def geometric_normals(self) -> Array:
        """`normals` without the normal maps."""
        if not any(each.surface.paint.has.normal_maps for each in self.visibility.scene):
            return self.normals
        return attribute_image(self.visibility, "geometric_normal", (0, 0, 0), np.float32)

    @cached_property
    def barycentrics(self) -> Array:
        """(H, W, 3) float32 perspective-correct weights of the face's corners; 0 where empty."""
        return attribute_image(self.visibility, "barycentric", (0, 0, 0), np.float32)

    @cached_property
    def counts(self) -> dict[str, int]:
        """Vertices, triangles (outside, clipped, culled, drawn), fragments and covered pixels."""
        return counts_of(self.visibility)

    def interpolate(self, values: ArrayLike | Sequence[ArrayLike]) -> Array:
        """Carry (V, n) or (V,) values from the vertices into the picture: (H, W, n) or (H, W).

        For a scene of several meshes, give a list with an array for each. It is 0 where empty.
        """
        found = self.object_id, self.face_id, self.barycentrics
        return outputs.interpolated(self.visibility.models, values, *found)

    def annotate(self, object_id: int) -> Annotation:
        """One object's visible and full masks, and their boxes. It draws that object again."""
        with np.errstate(all="ignore"):
            return annotation_of(self.visibility, self.object_id, object_id)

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
        state.pop("visibility", None)
        return state | {"_inputs": None}

    def __repr__(self) -> str:
        return f"<Frame {self.color.shape[1]}x{self.color.shape[0]}>"
