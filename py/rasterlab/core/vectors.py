"""Arrays of vectors, with x, y and z along the last axis. Kernels use `rasterlab.vec` instead."""

import numpy as np

from .arguments import Array


def dot(a: Array, b: Array) -> Array:
    return np.asarray(a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1] + a[..., 2] * b[..., 2])


def lengths(vectors: Array) -> Array:
    return np.asarray(np.sqrt(dot(vectors, vectors)))


def unit(vectors: Array) -> Array:
    """Scaled to length 1. Zero stays zero."""
    return np.asarray(vectors / np.maximum(lengths(vectors), 1e-30)[..., None])
