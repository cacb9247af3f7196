"""glTF's animations, of nodes and of their morph weights and visibility."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ..world.animation import Animated, Animation, Channel, Interpolation
from ..world.node import SceneNode
from .gltf_document import Document, Json, extension

_INTERPOLATIONS: dict[Any, Interpolation] = {
    "STEP": "step",
    "LINEAR": "linear",
    "CUBICSPLINE": "cubic",
}
_ATTRIBUTES: dict[Any, Animated] = {
    "translation": "translation",
    "rotation": "rotation",
    "scale": "scale",
    "weights": "weights",
    "extensions/KHR_node_visibility/visible": "is_visible",
}


def animated_nodes(document: Document) -> set[int]:
    """Those whose translation, rotation or scale some animation changes."""
    found = set()
    with document.leaving_out_if_malformed("an animation"):
        for animation in _listed(document):
            targets = (_target(channel) for channel in animation["channels"])
            found |= {
                node for node, path in targets if path in ("translation", "rotation", "scale")
            }
    return found


def read_animations(
    document: Document, nodes: Mapping[int, SceneNode], parts: Mapping[int, Sequence[SceneNode]]
) -> Iterator[Animation]:
    """`parts` holds the nodes that carry the mesh of each of the file's."""
    for number, animation in enumerate(_listed(document)):
        name = str(animation.get("name") or f"animation {number}")
        channels: list[Channel] = []
        for channel in animation.get("channels", ()):
            with document.leaving_out_if_malformed(f"a channel of '{name[:80]}'"):
                index, path = _target(channel)
                if path == "weights":
                    moved = [part for part in parts.get(index, ()) if part.morph_targets]
                else:
                    moved = [nodes[index]] if index in nodes else []
                if attribute := _ATTRIBUTES.get(path):
                    sampler = animation["samplers"][channel["sampler"]]
                    channels += [_channel(document, sampler, node, attribute) for node in moved]
                else:
                    what = re.sub(r"/\d+|/extensions", "", str(path))[:120].strip("/")
                    document.source.warn(f"the animation of {what} is left out")
        yield Animation(channels, name)


def _listed(document: Document) -> Sequence[Json]:
    return () if document.source.is_flat else document.json.get("animations", ())


def _target(channel: Json) -> tuple[Any, str]:
    """The index of the node, if it is one that is animated, and the path of the value."""
    target = channel["target"]
    if not (pointing := extension(target, "KHR_animation_pointer")):
        return target.get("node"), target["path"]
    match = re.fullmatch(r"/nodes/(\d+)/(.*)", pointing["pointer"])
    return (int(match[1]), match[2]) if match else (None, pointing["pointer"])


def _channel(document: Document, sampler: Json, node: SceneNode, attribute: Animated) -> Channel:
    interpolation = _INTERPOLATIONS[sampler.get("interpolation", "LINEAR")]
    times = document.accessor(sampler["input"], 1)[:, 0]
    layout = (len(times), 3) if interpolation == "cubic" else (len(times),)
    values = document.accessor(sampler["output"], 1, 3, 4)
    width = np.size(getattr(node, attribute))
    return Channel(node, attribute, times, values.reshape(*layout, width), interpolation)
