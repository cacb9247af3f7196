"""How many pixels to draw."""

import math
from dataclasses import dataclass
from statistics import median

FRACTIONS = {"Full": 1, "Half": 1 / 2, "Quarter": 1 / 4, "Coarse": 1 / 12}
FIXED_SIZES = {
    f"{width} \N{MULTIPLICATION SIGN} {height}": (width, height)
    for width, height in [(640, 480), (800, 800), (1920, 1080)]
}
RESOLUTIONS = ("Automatic", *FRACTIONS, *FIXED_SIZES)
MOST_PIXELS = 2560 * 1600

STEP = 0.8
"""Each step of the governor changes both sides by this factor."""
LOWEST_SCALE = 0.4
TOO_SLOW_MS, QUICK_ENOUGH_MS = 21, 15
FRAMES_TO_JUDGE = 9


@dataclass(frozen=True)
class Screen:
    """The room that the page has for the picture, in CSS pixels."""

    width: float
    height: float
    pixel_ratio: float = 1

    def pixels(self, scale: float) -> tuple[int, int]:
        scale = min(scale, math.sqrt(MOST_PIXELS / max(self.width * self.height, 1)))
        return max(round(self.width * scale), 1), max(round(self.height * scale), 1)


class Governor:
    """Trades pixels for frame rate while the picture moves, and only where that helps."""

    def __init__(self) -> None:
        self.scale = 1.0
        """Pixels per CSS pixel."""
        self._times: list[float] = []
        self._before_last_drop: float | None = None
        self._no_use_below = math.inf
        """Frame times near this one were found not to depend on the number of pixels."""

    def size(self, resolution: str, screen: Screen, is_still: bool) -> tuple[int, int]:
        """Width and height for one of `RESOLUTIONS`."""
        if resolution in FIXED_SIZES:
            return FIXED_SIZES[resolution]
        if resolution == "Full" or (resolution == "Automatic" and is_still):
            return screen.pixels(screen.pixel_ratio)
        if resolution == "Automatic":
            return screen.pixels(min(self.scale, screen.pixel_ratio))
        return screen.pixels(FRACTIONS[resolution])

    def observe(self, milliseconds: float, screen: Screen) -> None:
        """Learn from the time of one moving frame. A median ignores the odd slow one."""
        self._times.append(milliseconds)
        is_crawling = len(self._times) >= 3 and min(self._times) > 100
        if len(self._times) < FRAMES_TO_JUDGE and not is_crawling:
            return
        usual, self._times = median(self._times), []
        before, self._before_last_drop = self._before_last_drop, None
        if before is not None and usual > 0.92 * before:
            self.scale /= STEP
            self._no_use_below = before
        elif usual > TOO_SLOW_MS:
            is_worth_trying = not 0.6 < usual / self._no_use_below < 1.4
            if is_worth_trying and self.scale * STEP >= LOWEST_SCALE:
                self.scale *= STEP
                self._before_last_drop = usual
        elif usual / STEP**2 < QUICK_ENOUGH_MS:
            self.scale = min(self.scale / STEP, max(screen.pixel_ratio, 1))
