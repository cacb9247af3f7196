"""Raw input from any number of pointers, as the events of a single one.

Two fingers act as a drag with the middle button at their midpoint, and as a zoom. They never land
at quite the same time, so a first finger is held back until it moves or lifts. If it has only just
set off when a second one lands, its drag is cancelled.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from ..scenes.base import Pointer

TOUCH_SLOP = 0.02
"""A finger that stays this near to where it landed is at rest. Of the picture's shorter side."""
LONGEST_SLIP = 0.2
"""A finger that went further than this before a second one landed meant to drag."""


@dataclass(frozen=True)
class Contact:
    """What one mouse, pen or finger did. `x` and `y` run from 0 to 1 over the picture."""

    action: Literal["down", "move", "up", "cancel", "leave", "zoom"]
    x: float
    y: float
    id: int = 0
    button: Literal["left", "middle", "right"] | None = None
    shift: bool = False
    zoom: float = 1
    is_touch: bool = False


class Gestures:
    def __init__(self) -> None:
        self._pressed: dict[int, Contact] = {}
        self._size = 1, 1
        self._landing: Contact | None = None
        """Where the finger landed, while just one has."""
        self._travel = 0.0
        """The furthest that it has been from there."""

    def events(self, contact: Contact, width: int, height: int) -> Iterator[Pointer]:
        """What `contact` amounts to on a picture of this size."""
        self._size = width, height
        for merged in self._merged(contact):
            yield Pointer(
                *(merged.action, merged.x * width, merged.y * height, width, height),
                button=merged.button,
                shift=merged.shift,
                zoom=merged.zoom,
                is_touch=merged.is_touch,
            )

    def _merged(self, contact: Contact) -> Iterator[Contact]:
        if contact.action == "down":
            yield from self._press(contact)
        elif contact.id in self._pressed and contact.action in ("move", "up", "cancel"):
            held = replace(contact, button=self._pressed[contact.id].button)
            yield from self._move(held) if contact.action == "move" else self._release(held)
        elif contact.action == "zoom" or (
            contact.action in ("move", "leave") and not self._pressed
        ):
            yield replace(contact, button=None)

    def _press(self, contact: Contact) -> Iterator[Contact]:
        yield from self._interrupt()
        self._pressed[contact.id] = contact
        if contact.is_touch and len(self._pressed) == 1:
            self._landing, self._travel = contact, 0
            yield replace(contact, action="move", button=None)  # it hovers, for now
        else:
            yield self._as_one("down")

    def _move(self, contact: Contact) -> Iterator[Contact]:
        spread_before, was_held_back = self._spread(), self._is_held_back
        self._pressed[contact.id] = contact
        if self._landing:
            self._travel = max(self._travel, self._distance(self._landing, contact))
            if self._is_held_back:
                return
            if was_held_back:
                yield self._landing
        yield self._as_one("move")
        if spread_before and self._spread():
            yield replace(self._as_one("zoom"), zoom=self._spread() / spread_before)

    def _release(self, contact: Contact) -> Iterator[Contact]:
        self._pressed[contact.id] = contact
        if contact.action == "cancel":
            yield from self._interrupt()
        else:
            if self._landing and self._is_held_back:  # a tap
                yield self._landing
            yield self._as_one("up")
        del self._pressed[contact.id]
        self._landing = None
        # The finger that outlasts a pinch goes on panning: it must not start to draw.
        self._pressed = {key: replace(c, button="middle") for key, c in self._pressed.items()}
        if self._pressed:
            yield self._as_one("down")

    def _interrupt(self) -> Iterator[Contact]:
        """End the drag that is under way, if any, although its pointer has not lifted."""
        if self._pressed and not self._is_held_back:
            was_a_slip = self._landing and self._travel < LONGEST_SLIP
            yield self._as_one("cancel" if was_a_slip else "up")
        self._landing = None

    @property
    def _is_held_back(self) -> bool:
        return self._landing is not None and self._travel < TOUCH_SLOP

    def _as_one(self, action: Literal["down", "move", "up", "cancel", "zoom"]) -> Contact:
        first, *others = self._pressed.values()
        if not others:
            return replace(first, action=action)
        x, y = (first.x + others[0].x) / 2, (first.y + others[0].y) / 2
        return replace(first, action=action, x=x, y=y, button="middle")

    def _spread(self) -> float:
        first, *others = self._pressed.values()
        return self._distance(first, others[0]) if others else 0

    def _distance(self, a: Contact, b: Contact) -> float:
        width, height = self._size
        return math.hypot((a.x - b.x) * width, (a.y - b.y) * height) / min(width, height)
