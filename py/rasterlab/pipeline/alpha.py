"""The depth stage for surfaces with alpha, which must be read before a fragment may win."""

from typing import Any

import numpy as np

from ..core.arguments import Array
from ..fuser import fused, only, scatter_max, take
from .depth import key_of
from .fill import Fill, Fragments, fragments
from .fragment import Environment, Fragment, Surface
from .setup import Triangles


def is_present(found: Fragments, surface: Surface, environment: Environment, cuts_out: bool) -> Any:
    """A cut-out has holes under its cutoff. A blended surface has them where it is wholly clear."""
    fragment = Fragment(surface, environment, found.label, found.pixel)
    return fragment.alpha >= fragment.finish.alpha_cutoff if cuts_out else fragment.alpha > 0


@fused
def keep_nearest_present(
    keys: Array,
    batch: Triangles,
    fill: Fill,
    depth_test: bool,
    surface: Surface,
    environment: Environment,
    cuts_out: bool,
) -> None:
    for found in fragments(batch, fill):
        is_there = is_present(found, surface, environment, cuts_out)
        scatter_max(keys, found.pixel, np.where(is_there, key_of(found, depth_test), 0))


@fused
def peel(
    layer: Array,
    batch: Triangles,
    fill: Fill,
    in_front: Array,
    opaque: Array,
    surface: Surface,
    environment: Environment,
) -> None:
    """Keep the nearest fragment behind the layer `in_front` that no opaque surface hides."""
    for found in fragments(batch, fill):
        key = key_of(found)
        for keep in only((key < take(in_front, found.pixel)) & (key > take(opaque, found.pixel))):
            is_there = is_present(keep(found), surface, environment, cuts_out=False)
            scatter_max(layer, keep(found.pixel), np.where(is_there, keep(key), 0))
