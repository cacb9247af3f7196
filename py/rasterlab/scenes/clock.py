"""Turns the uneven time between frames into whole steps of a simulation."""


class Clock:
    """Keeps the fraction of a step that one frame leaves over for the next."""

    def __init__(self) -> None:
        self._owed = 0.0

    def steps(self, seconds: float, per_second: float, most: int) -> int:
        """How many steps are due. Those past `most` are dropped, so a slow frame can't snowball."""
        due, self._owed = divmod(self._owed + seconds * per_second + 1e-9, 1)
        return min(int(due), most)
