"""Keyframe animation, by the rules of glTF 2.0 (section 3.11 and appendix C)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ..core import arguments
from ..core.arguments import Array
from ..core.quaternions import slerp
from .node import SceneNode

Animated = Literal["translation", "rotation", "scale", "weights", "is_visible"]
ANIMATED: tuple[Animated, ...] = ("translation", "rotation", "scale", "weights", "is_visible")
Interpolation = Literal["step", "linear", "cubic"]


@dataclass(frozen=True, eq=False, init=False)
class Channel:
    """K keyframes for one attribute of one node. It holds still before and after them.

    Args:
        attribute: `"translation"`, `"rotation"`, `"scale"`, `"weights"` or `"is_visible"`.
        times: (K,) seconds, in order.
        values: (K, n), with n as in the node: 1 for `is_visible`. For `"cubic"`, (K, 3, n): the
            slope on arriving, the value, and the slope on leaving, with slopes in units a second.
        interpolation: `"step"`, `"linear"` or `"cubic"`. A linear rotation takes the short way.
    """

    node: SceneNode
    attribute: Animated
    times: Array
    values: Array
    interpolation: Interpolation

    def __init__(
        self,
        node: SceneNode,
        attribute: Animated,
        times: ArrayLike,
        values: ArrayLike,
        interpolation: Interpolation = "linear",
    ) -> None:
        arguments.one_of("attribute", attribute, ANIMATED)
        arguments.one_of("interpolation", interpolation, ("step", "linear", "cubic"))
        seconds = arguments.numbers("times", times, ("K",), finite=True).astype(np.float64)
        if len(seconds) == 0 or (np.diff(seconds) < 0).any():
            raise ValueError("times: wanted one or more, in increasing order")
        width = np.size(getattr(node, attribute))
        shape = (len(seconds), 3, width) if interpolation == "cubic" else (len(seconds), width)
        keys = arguments.numbers("values", values, shape, finite=True).astype(np.float64)
        if attribute == "rotation" and interpolation == "linear":
            keys /= np.maximum(np.linalg.norm(keys, axis=1, keepdims=True), 1e-30)
        vars(self).update(
            node=node,
            attribute=attribute,
            times=arguments.frozen(seconds, np.float64),
            values=arguments.frozen(keys, np.float64),
            interpolation=interpolation,
        )


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Animation:
    """Channels that play together, from time 0."""

    channels: tuple[Channel, ...]
    name: str
    duration: float
    """Seconds, to the last keyframe."""

    def __init__(self, channels: Iterable[Channel], name: str = "") -> None:
        kept = tuple(channels)
        duration = max([0.0, *(float(channel.times[-1]) for channel in kept)])
        vars(self).update(channels=kept, name=name, duration=duration)

    @cached_property
    def groups(self) -> list["ChannelGroup"]:
        """The channels by kind. A figure has dozens, and numpy is slow to sample one at a time."""
        by_kind: dict[tuple[object, ...], list[Channel]] = {}
        for channel in self.channels:
            kind = channel.attribute, channel.interpolation, channel.values.shape[-1]
            by_kind.setdefault(kind, []).append(channel)
        return [ChannelGroup(channels) for channels in by_kind.values()]

    def __repr__(self) -> str:
        return f"<Animation {self.name!r} of {self.duration:g} s>"


class ChannelGroup:
    """C channels of one attribute, interpolation and width, with their keyframes end to end."""

    def __init__(self, channels: Sequence[Channel]) -> None:
        self.nodes = [channel.node for channel in channels]
        self.attribute, self._interpolation = channels[0].attribute, channels[0].interpolation
        self._times = np.concatenate([channel.times for channel in channels])
        self._values = np.concatenate([channel.values for channel in channels])
        counts = np.array([len(channel.times) for channel in channels])
        self._lasts = np.cumsum(counts) - 1
        self._firsts = self._lasts - counts + 1
        self._keys = _sort_keys(np.arange(len(counts)).repeat(counts), self._times)

    def at(self, seconds: float) -> Array:
        """(C, n) the value of each channel."""
        wanted = _sort_keys(np.arange(len(self.nodes)), np.array(seconds))
        following = self._keys.searchsorted(wanted, side="right")
        before, after = np.maximum(following - 1, self._firsts), np.minimum(following, self._lasts)
        start, end = self._values[before], self._values[after]
        if self._interpolation == "step":
            return np.asarray(start)
        began = self._times[before, None]
        span = self._times[after, None] - began  # 0 before the first keyframe and after the last
        t = np.minimum(np.maximum(seconds - began, 0), span) / np.maximum(span, 1e-300)
        if self._interpolation == "cubic":
            return _hermite(start[:, 1], span * start[:, 2], end[:, 1], span * end[:, 0], t)
        return slerp(start, end, t) if self.attribute == "rotation" else start + (end - start) * t


def _sort_keys(channel: Array, seconds: Array) -> Array:
    """Numbers in order of channel and then time, which is how numpy sorts complex ones.

    Times are rounded as files store them, so that a step at 0.1 s has been taken at 0.1 s.
    """
    return np.asarray(channel + 1j * seconds.clip(-1e38, 1e38).astype(np.float32))


def _hermite(start: Array, leaving: Array, end: Array, arriving: Array, t: Array) -> Array:
    """The cubic with these values and slopes at t = 0 and t = 1."""
    eased = t * t * (3 - 2 * t)
    return np.asarray(
        start + (end - start) * eased + t * (1 - t) * ((1 - t) * leaving - t * arriving)
    )
