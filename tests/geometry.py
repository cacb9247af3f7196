"""Scenes and independent geometry for the pipeline's tests."""

import warnings

import numpy as np

import rasterlab as rl


def soup(corners, **paint):
    """A mesh of separate triangles from (T, 3, 3) corners."""
    vertices = np.reshape(corners, (-1, 3))
    return rl.Mesh(vertices, np.arange(len(vertices)).reshape(-1, 3), **paint)


def square(z=0.0, size=1.0, **paint):
    """A square that faces +z."""
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    vertices = np.column_stack([corners * size, np.full(4, z)])
    return rl.Mesh(vertices, [(0, 1, 2), (0, 2, 3)], uvs=(corners + 1) / 2, **paint)


FRONT = rl.Camera.orthographic((0, 0, 5), (0, 0, 0))
"""`square()` fills a square picture exactly."""


def quiet_render(*arguments, **options):
    """`rl.render`, which may come out empty but must not leave the fused path."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", rl.EmptyPictureWarning)
        frame = rl.render(*arguments, **options)
    assert frame.fallbacks == []
    return frame


def render_in_pixels(corners, width, height, **options):
    """Draw (T, 3, 3) corners given as x and y in pixels, y down, and depth from 0 to 1."""
    centre = (width / 2, -height / 2)
    camera = rl.Camera.orthographic((*centre, 1), (*centre, 0), height=height, near=0.5, far=2.5)
    mesh = soup(np.asarray(corners, float) * (1, -1, -1))
    return quiet_render(mesh, camera, width, height, "unlit", **options)


def pixel_rays(eye, target, fov, width, height):
    """(H, W, 3) directions through the pixel centres, scaled to depth 1, with y up."""
    forward = np.subtract(target, eye) / np.linalg.norm(np.subtract(target, eye))
    right = np.cross(forward, (0, 1, 0))
    right /= np.linalg.norm(right)
    pixel = 2 * np.tan(np.radians(fov) / 2) / height
    y, x = np.mgrid[:height, :width, :1][:2] + 0.5
    return forward + pixel * ((x - width / 2) * right - (y - height / 2) * np.cross(right, forward))


def ray_hits(eye, rays, corners):
    """Distance and weights at which rays (..., 3) meet the planes of triangles (..., 3, 3)."""
    a, b, c = np.moveaxis(corners, -2, 0)
    system = np.stack(np.broadcast_arrays(-rays, b - a, c - a), axis=-1)
    distance, u, v = np.moveaxis(np.linalg.solve(system, (eye - a)[..., None])[..., 0], -1, 0)
    return distance, np.stack([1 - u - v, u, v], axis=-1)


def srgb_levels(linear):
    linear = np.clip(linear, 0, 1)
    return 255 * np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def linear_light(srgb):
    srgb = np.asarray(srgb, float)
    return np.where(srgb < 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
