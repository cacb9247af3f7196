"""Raw input from any number of pointers, as the events of a single one."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from ..scenes.base import Pointer


@dataclass(frozen=True)
class Contact:
    """What one mouse, pen or finger did. `x` and `y` run from 0 to 1 over the picture."""

    action: Literal["down", "move", "up", "leave", "zoom"]
    x: float
    y: float
    id: int = 0
    button: Literal["left", "middle", "right"] | None = None
    shift: bool = False
    zoom: float = 1


class Gestures:
    """Two fingers act as a drag with the middle button at their midpoint, and as a zoom."""

    def __init__(self) -> None:
        self._pressed: dict[int, Pointer] = {}

    def events(self, contact: Contact, width: int, height: int) -> Iterator[Pointer]:
        """What `contact` amounts to on a picture of this size."""
        self._pressed = {key: _resized(p, width, height) for key, p in self._pressed.items()}
        place = contact.x * width, contact.y * height, width, height
        event = Pointer(contact.action, *place, shift=contact.shift, zoom=contact.zoom)
        before, spread_before = self._as_one(), self._spread()
        if contact.action == "down":
            self._pressed[contact.id] = replace(event, button=contact.button)
        elif contact.id in self._pressed and contact.action in ("move", "up"):
            self._pressed[contact.id] = replace(event, button=self._pressed[contact.id].button)
        else:
            if contact.action == "zoom" or (before is None and contact.action != "up"):
                yield event
            return

        if contact.action == "move" and (now := self._as_one()):
            yield replace(now, action="move")
            if spread_before and self._spread():
                yield replace(now, action="zoom", zoom=self._spread() / spread_before)
            return
        if contact.action == "up":
            before = self._as_one()
            del self._pressed[contact.id]
        if before:
            yield replace(before, action="up")
        # The finger that outlasts a pinch goes on panning: it must not start to draw.
        if contact.action == "up":
            self._pressed = {k: replace(p, button="middle") for k, p in self._pressed.items()}
        if now := self._as_one():
            yield replace(now, action="down")

    def _as_one(self) -> Pointer | None:
        match list(self._pressed.values()):
            case [only]:
                return only
            case [a, b, *_]:
                return replace(a, x=(a.x + b.x) / 2, y=(a.y + b.y) / 2, button="middle")
        return None

    def _spread(self) -> float:
        places = [(p.x, p.y) for p in self._pressed.values()]
        return math.dist(*places[:2]) if len(places) > 1 else 0


def _resized(event: Pointer, width: int, height: int) -> Pointer:
    x, y = event.x * width / event.width, event.y * height / event.height
    return replace(event, x=x, y=y, width=width, height=height)
