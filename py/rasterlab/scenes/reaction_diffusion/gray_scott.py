"""The Gray-Scott reaction (Pearson, Complex Patterns in a Simple System, 1993).

    du/dt = Du laplacian(u) - u v^2 + feed (1 - u)
    dv/dt = Dv laplacian(v) + u v^2 - (feed + kill) v

Space is in cells and time in steps. Opposite edges of the dish are joined.
"""

from typing import Any

import numpy as np

from ...core.arguments import Array
from ...fuser import each, fused, indices, length, put, take

DIFFUSION_U, DIFFUSION_V = 0.2, 0.1
"""Explicit steps are stable below 0.25."""
TRACE = 1e-12
"""v stays above this. Fading on, it would reach the subnormal numbers, which are very slow."""


class Dish:
    def __init__(self, rows: int, columns: int) -> None:
        # u and v, inside a border of one cell that repeats the opposite edge.
        self._bordered = np.zeros((2, rows + 2, columns + 2), np.float32)
        self.clear()

    @property
    def u(self) -> Array:
        """(rows, columns) the food."""
        return self._bordered[0, 1:-1, 1:-1]

    @property
    def v(self) -> Array:
        """(rows, columns) what feeds on it."""
        return self._bordered[1, 1:-1, 1:-1]

    @property
    def is_even(self) -> bool:
        """Whether no pattern is left to see."""
        return bool(np.ptp(self.v) < 0.02)

    def clear(self) -> None:
        self.u[...], self.v[...] = 1, 0

    def drop(self, row: float, column: float, radius: float, u: float, v: float) -> None:
        """Fill a disc with these amounts."""
        rows, columns = self.u.shape
        down = (np.arange(rows) - row + rows / 2) % rows - rows / 2
        across = (np.arange(columns) - column + columns / 2) % columns - columns / 2
        near = np.ix_(np.abs(down) <= radius, np.abs(across) <= radius)
        is_inside = np.hypot(down[near[0]], across[near[1]]) <= radius
        for amounts, amount in ((self.u, u), (self.v, v)):
            amounts[near] = np.where(is_inside, amount, amounts[near])

    def run(self, steps: int, feed: float, kill: float) -> None:
        now, then = self._bordered, np.zeros_like(self._bordered)
        for _ in range(steps):
            now[:, 0], now[:, -1] = now[:, -2], now[:, 1]
            now[:, :, 0], now[:, :, -1] = now[:, :, -2], now[:, :, 1]
            (u, v), (next_u, next_v) = now.reshape(2, -1), then.reshape(2, -1)
            _react(next_u, next_v, u, v, now.shape[2], feed, kill)
            now, then = then, now
        self._bordered = now


@fused
def _react(
    next_u: Array, next_v: Array, all_u: Array, all_v: Array, width: int, feed: float, kill: float
) -> None:
    for i in each(width, length(all_u) - width):
        u, v = take(all_u, i), take(all_v, i)
        eaten = u * v * v
        change_u = DIFFUSION_U * _laplacian(all_u, i, width) - eaten + feed * (1 - u)
        change_v = DIFFUSION_V * _laplacian(all_v, i, width) + eaten - (feed + kill) * v
        put(next_u, i, u + change_u)
        put(next_v, i, np.maximum(v + change_v, TRACE))


def _laplacian(amounts: Array, i: Any, width: int) -> Any:
    left, right, above, below = (take(amounts, indices(i) + to) for to in (-1, 1, -width, width))
    return (left + right) + (above + below) - 4 * take(amounts, i)
