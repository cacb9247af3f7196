"""Cameras: where the picture is taken from, and through what lens."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..core import arguments, matrices
from ..core.arguments import Array
from ..core.limits import MAX_IMAGE_SIDE
from ..core.unprojection import rays_of
from ..vec import vec
from . import lens
from .model import SceneLike, bounding_sphere

_OPENCV_AXES = np.diag([1.0, -1.0, -1.0, 1.0])
"""OpenCV's camera has y down and looks along +z; ours has y up and looks along -z."""

DEFAULT_SIZE = 640, 480
_OFF_CENTRE = 0.05
"""How far from the middle, as a share of the side, calibration may put the principal point."""

_NEAREST_FITTED = 1e-9
"""As a share of the far distance. The z-buffer holds 1/w as a float, so this costs no precision."""


@dataclass(frozen=True, eq=False)
class Camera:
    """Make one with `look_at`, `orthographic`, `orbit`, `framing`, `from_opencv` or `from_pose`.

    `near` and `far` are distances along the view axis in scene units. Left as None, they are
    fitted to the scene at each render, so that nothing in front of the camera is cut away.
    """

    view: Array
    """(4, 4) from the world to view space: x right, y up, looking along -z."""
    fov: float | None = None
    height: float | None = None
    intrinsics: Array | None = None
    near: float | None = None
    far: float | None = None
    size: tuple[int, int] | None = None
    """The width and height of its picture in pixels, which `intrinsics` were made for."""
    distortion: Array | None = None
    """OpenCV's coefficients; None for a pinhole."""

    def __post_init__(self) -> None:
        vars(self)["view"] = arguments.frozen(self.view, np.float64)
        if [self.fov is None, self.height is None, self.intrinsics is None].count(False) != 1:
            raise ValueError("wanted just one of fov, height and intrinsics; see Camera.look_at")
        if self.fov is not None:
            arguments.positive("fov", self.fov, below=180)
        if self.height is not None:
            arguments.positive("height", self.height)
        if self.near is not None:
            (arguments.positive if self.is_perspective else arguments.within)("near", self.near)
        if self.far is not None and arguments.positive("far", self.far) <= (self.near or 0):
            raise ValueError(f"far: wanted more than near ({self.near}), got {self.far}")
        if self.size is not None:
            sides = arguments.numbers("size", self.size, (2,)).tolist()
            vars(self)["size"] = tuple(checked_side("size", side) for side in sides)
        vars(self)["distortion"] = lens.checked_distortion(self.distortion)
        if self.distortion is not None and self.intrinsics is None:
            raise ValueError("distortion: needs the K that it was calibrated with")

    @classmethod
    def look_at(
        cls,
        eye: ArrayLike,
        target: ArrayLike,
        up: ArrayLike = (0, 1, 0),
        fov: float = 45,
        near: float | None = None,
        far: float | None = None,
    ) -> "Camera":
        """A perspective camera at `eye`. `fov` is the vertical field of view in degrees."""
        return cls(matrices.look_at(eye, target, up), fov=fov, near=near, far=far)

    @classmethod
    def orthographic(
        cls,
        eye: ArrayLike,
        target: ArrayLike,
        up: ArrayLike = (0, 1, 0),
        height: float = 2.0,
        near: float | None = None,
        far: float | None = None,
    ) -> "Camera":
        """A camera with parallel rays, whose picture is `height` scene units tall."""
        return cls(matrices.look_at(eye, target, up), height=height, near=near, far=far)

    @classmethod
    def orbit(
        cls,
        target: ArrayLike,
        distance: float,
        azimuth: float = 30,
        elevation: float = 20,
        *,
        up: ArrayLike = (0, 1, 0),
        fov: float = 45,
        orthographic: bool = False,
        near: float | None = None,
        far: float | None = None,
    ) -> "Camera":
        """A camera `distance` from `target`. Angles are degrees.

        Azimuth 0 looks from the front, which is +z (or -y when z is up), and 90 from the right.
        Elevation 90 looks down. Orthographic, it shows as much at the target as `fov` would.
        """
        axis = arguments.direction("up", up)
        front = (0, -axis[2], 0) if abs(axis[2]) > 0.5 else (0, 0, 1)
        level = matrices.look_at((0, 0, 0), axis * (front @ axis) - front, axis)
        view = (
            matrices.translate((0, 0, -arguments.positive("distance", distance)))
            @ matrices.rotate((1, 0, 0), arguments.within("elevation", elevation))
            @ matrices.rotate((0, 1, 0), -arguments.within("azimuth", azimuth))
            @ level
            @ matrices.translate(-arguments.point("target", target))
        )
        if orthographic:
            return cls(view, height=2 * distance * _half_tangent(fov), near=near, far=far)
        return cls(view, fov=fov, near=near, far=far)

    @classmethod
    def framing(
        cls,
        scene: SceneLike,
        aspect: float = 4 / 3,
        azimuth: float = 30,
        elevation: float = 20,
        *,
        up: ArrayLike = (0, 1, 0),
        fov: float = 45,
        orthographic: bool = False,
    ) -> "Camera":
        """An orbit camera that shows all of `scene` from any angle. `aspect` is width / height."""
        centre, radius = bounding_sphere(scene)
        narrowest = _half_tangent(fov) * min(arguments.positive("aspect", aspect), 1)
        distance = 1.05 * (radius or 1) / math.sin(math.atan(narrowest))
        return cls.orbit(
            centre, distance, azimuth, elevation, up=up, fov=fov, orthographic=orthographic
        )

    @classmethod
    def from_opencv(
        cls,
        K: ArrayLike,
        R: ArrayLike,
        t: ArrayLike,
        near: float | None = None,
        far: float | None = None,
        *,
        size: tuple[int, int] | None = None,
        distortion: ArrayLike | None = None,
    ) -> "Camera":
        """The camera that puts a world point X at pixel `K @ (R @ X + t)`.

        Pixel (0, 0) is the centre of the top left pixel. Skew counts, though OpenCV ignores it.

        Args:
            K: (3, 3) `[[fx, skew, cx], [0, fy, cy], [0, 0, 1]]` in pixels, or those nine in a row.
            R: (3, 3) rotation from the world to the camera, its nine numbers row by row, or
                OpenCV's rotation vector.
            t: (3,) translation in scene units.
            size: The (width, height) that K was made for. Without it, render at that size.
            distortion: The 4, 5, 8, 12 or 14 coefficients of `cv2.calibrateCamera`.
        """
        return cls(
            _OPENCV_AXES @ matrices.rigid(R, t),
            intrinsics=_intrinsics(K),
            near=near,
            far=far,
            size=size,
            distortion=lens.checked_distortion(distortion),
        )

    @classmethod
    def from_pose(
        cls,
        pose: ArrayLike,
        *,
        axes: str,
        K: ArrayLike | None = None,
        fov: float = 45,
        near: float | None = None,
        far: float | None = None,
        size: tuple[int, int] | None = None,
        distortion: ArrayLike | None = None,
    ) -> "Camera":
        """A camera from a (4, 4) or (3, 4) camera-to-world matrix, and `K` or else `fov`.

        `axes` is `"opengl"` (y up, looking along -z: pyrender, Blender, NeRF) or `"opencv"`
        (y down, looking along +z: COLMAP, Open3D). A pose can't tell which, so there is no default.
        `size` and `distortion` are as for `from_opencv`.
        """
        arguments.one_of("axes", axes, ("opengl", "opencv"))
        rows = arguments.numbers("pose", pose, (4, 4), (3, 4), finite=True)
        if not np.allclose(rows[3:], (0, 0, 0, 1), atol=1e-4):
            raise ValueError(
                f"pose: wanted a last row of [0, 0, 0, 1], got {rows[3].tolist()}; "
                "if that is the position, transpose the matrix"
            )
        to_world = np.eye(4)
        to_world[:3] = rows[:3]
        to_world[:3, :3] = matrices.checked_rotation("pose", to_world[:3, :3])
        view = np.linalg.inv(to_world @ _OPENCV_AXES if axes == "opencv" else to_world)
        return cls(
            view,
            fov=fov if K is None else None,
            intrinsics=None if K is None else _intrinsics(K),
            near=near,
            far=far,
            size=size,
            distortion=lens.checked_distortion(distortion),
        )

    @property
    def is_perspective(self) -> bool:
        return self.height is None

    @property
    def eye(self) -> Array:
        """(3,) the camera's position in the world."""
        return self.pose[:3, 3]

    @property
    def pose(self) -> Array:
        """(4, 4) from view space to the world."""
        pose = np.eye(4)
        pose[:3, :3] = self.view[:3, :3].T  # a rotation's inverse is its transpose
        pose[:3, 3] = -self.view[:3, 3] @ self.view[:3, :3]
        return pose

    def picture_size(self, width: int | None = None, height: int | None = None) -> tuple[int, int]:
        """The size to draw at: as given, with a missing side taken from `size`, or else 640 by 480.

        Raises:
            ValueError: K has no size, and its principal point says that it is not the default one.
        """
        width = None if width is None else checked_side("width", width)
        height = None if height is None else checked_side("height", height)
        if self.size is not None:
            own_width, own_height = self.size
            zoom = width / own_width if width else height / own_height if height else 1
            return width or round(zoom * own_width) or 1, height or round(zoom * own_height) or 1
        size = width or DEFAULT_SIZE[0], height or DEFAULT_SIZE[1]
        if self.intrinsics is not None:
            cx, cy = principal = self.intrinsics[:2, 2]
            is_guessed = np.array([width is None, height is None])
            if (is_guessed & (abs(principal / size - 0.5) > _OFF_CENTRE)).any():
                raise ValueError(
                    f"K has its centre at ({cx:g}, {cy:g}), so it was not made for "
                    f"{size[0]}x{size[1]}; give the width and height of its pictures"
                )
        return size

    def to_opencv(
        self, width: int | None = None, height: int | None = None
    ) -> tuple[Array, Array, Array]:
        """K (3, 3), R (3, 3) and t (3,) for a picture of this size, as `from_opencv` takes them."""
        if not self.is_perspective:
            raise ValueError("an orthographic camera has no K; `project` gives its pixels")
        extrinsics = _OPENCV_AXES @ self.view
        to_pixels = self._to_pixels(*self.picture_size(width, height))
        return to_pixels, extrinsics[:3, :3].copy(), extrinsics[:3, 3].copy()

    def project(
        self, points: ArrayLike, width: int | None = None, height: int | None = None
    ) -> Array:
        """(..., 2) pixels of (..., 3) world points, with (0, 0) the centre of the top left pixel.

        A point that is not in front of a perspective camera gives NaN.
        """
        world = arguments.numbers("points", points, (*["N"] * (np.ndim(points) - 1), 3))
        extrinsics = (_OPENCV_AXES @ self.view)[:3]
        x, y, z = np.moveaxis(world @ extrinsics[:, :3].T + extrinsics[:, 3], -1, 0)
        if self.is_perspective:
            depth = np.where(z > 0, z, np.nan)
            x, y = x / depth, y / depth
        if self.distortion is not None:
            x, y = lens.distort(x, y, self.distortion)
        to_pixels = self._to_pixels(*self.picture_size(width, height))
        return np.asarray(np.stack([x, y], axis=-1) @ to_pixels[:2, :2].T + to_pixels[:2, 2])

    def _to_pixels(self, width: int, height: int) -> Array:
        """K for a picture of this size. An orthographic camera's takes scene units to pixels."""
        if self.intrinsics is None:
            focal = height / (self.height or 2 * _half_tangent(self.fov or 90))
            return np.array([[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]])
        # Resizing keeps the picture's corner in place, half a pixel from the first centre.
        across, down = np.divide((width, height), self.size or (width, height))
        resize = np.array([[across, 0, (across - 1) / 2], [0, down, (down - 1) / 2], [0, 0, 1]])
        return np.asarray(resize @ self.intrinsics)

    def depth_range(self, bounds: Array) -> tuple[float, float]:
        """Near and far, with those that were left open fitted around a (2, 3) box."""
        if self.near is not None and self.far is not None:
            return float(self.near), float(self.far)
        *axis, offset = (-self.view[2]).tolist()
        spans = [(a * lo, a * hi) for a, lo, hi in zip(axis, *bounds.tolist(), strict=True)]
        nearest, farthest = (offset + sum(map(pick, spans)) for pick in (min, max))
        margin = 0.01 * (math.dist(*bounds.tolist()) + abs(farthest)) or 1
        far = self.far or max(farthest, self.near or 0, 0) + margin
        if self.near is not None:
            return float(self.near), float(far)
        return max(min(nearest - margin, far / 2), far * _NEAREST_FITTED), float(far)

    def projection(self, width: int, height: int, near: float, far: float) -> Array:
        """(4, 4) from view space to OpenGL's clip space at this size, without distortion."""
        if self.height is not None:
            return matrices.orthographic(self.height, width / height, near, far)
        matrix = matrices.perspective(self.fov or 90, width / height, near, far)
        if self.intrinsics is not None:
            # OpenCV numbers pixel centres; clip space runs from edge to edge, with y up.
            to_ndc = [[2 / width, 0, 1 / width - 1], [0, -2 / height, 1 - 1 / height]]
            matrix[:2, :3] = to_ndc @ self._to_pixels(width, height) @ _OPENCV_AXES[:3, :3]
        return matrix

    def ray(self, x: float, y: float, width: int, height: int) -> tuple[Array, Array]:
        """The origin and unit direction of the ray through a point, in pixels from the top left."""
        if self.distortion is not None:
            to_pixels = self._to_pixels(width, height)
            bent_x, bent_y, _ = np.linalg.solve(to_pixels, (x - 0.5, y - 0.5, 1))
            x, y, _ = to_pixels @ (*lens.undistort(bent_x, bent_y, self.distortion), 1) + 0.5
        rays = rays_of(self.projection(width, height, 1, 2), self.view)
        ndc = vec(2 * x / width - 1, 1 - 2 * y / height)
        start, ahead = (np.array(tuple(rays.point_at(ndc, depth))) for depth in (0, 1))
        return start + tuple(rays.eye), (ahead - start) / np.linalg.norm(ahead - start)


def checked_side(name: str, pixels: float) -> int:
    is_whole = isinstance(pixels, float) and pixels.is_integer()  # as JSON files often have it
    return arguments.whole(name, int(pixels) if is_whole else pixels, 1, MAX_IMAGE_SIDE)


def _half_tangent(fov: float) -> float:
    return math.tan(math.radians(arguments.positive("fov", fov, below=180)) / 2)


def _intrinsics(given: ArrayLike) -> Array:
    nine = arguments.numbers("K", given, (3, 3), (9,), finite=True)
    matrix = arguments.frozen(nine.reshape(3, 3), np.float64)
    if matrix[2].tolist() != [0, 0, 1] or matrix[1, 0] or min(matrix[0, 0], matrix[1, 1]) <= 0:
        wanted = "[[fx, skew, cx], [0, fy, cy], [0, 0, 1]] with fx and fy above 0"
        raise ValueError(f"K: wanted {wanted}, got {matrix.tolist()}")
    return matrix
