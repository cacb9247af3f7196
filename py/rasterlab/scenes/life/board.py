"""A board of cells, one bit each, so that every numpy operation works on 32 cells at a time."""

from collections.abc import Iterable

import numpy as np

from ...core.arguments import Array
from .rule import CONWAY, Rule

WORD_BITS = 32
USUAL_SIDE, LONGEST_SIDE = 1024, 4096


class Board:
    """Cell (x, y) is bit `x % 32` of `words[y, x // 32]`. Beyond dead edges, nothing lives."""

    def __init__(
        self, cells: Array, rule: Rule = CONWAY, wraps: bool = True, generation: int = 0
    ) -> None:
        self.height, self.width = cells.shape
        self.words = _words_of(cells)
        self.rule, self.wraps = rule, wraps
        self.generation = generation
        self._is_on_board = _words_of(np.ones((1, self.width), bool))

    @property
    def cells(self) -> Array:
        """(H, W) bool, a copy."""
        bits = np.unpackbits(self.words.view(np.uint8), 1, self.width, bitorder="little")
        return bits.view(bool)

    @property
    def population(self) -> int:
        return int(np.bitwise_count(self.words).sum())

    def write(self, x: Array, y: Array, is_alive: bool) -> None:
        """Set the cells at these places. Places off the board are passed over."""
        is_inside = (x >= 0) & (x < self.width) & (y >= 0) & (y < self.height)
        word, bit = np.divmod(x[is_inside], WORD_BITS)
        places, masks = (y[is_inside], word), np.uint32(1) << bit.astype(np.uint32)
        if is_alive:
            np.bitwise_or.at(self.words, places, masks)
        else:
            np.bitwise_and.at(self.words, places, ~masks)

    def step(self) -> None:
        """Go on to the next generation."""
        alive = self.words
        count = self._living_in_block()
        is_born = ~alive & _is_among(count, self.rule.birth)
        survives = alive & _is_among(count, (n + 1 for n in self.rule.survival))
        self.words = (is_born | survives) & self._is_on_board
        self.generation += 1

    def _living_in_block(self) -> tuple[Array, ...]:
        """The ones, twos, fours and eights digits of the count in each cell's 3x3 block."""
        rows = np.concatenate([self.words[-1:], self.words, self.words[:1]])
        if not self.wraps:
            rows[[0, -1]] = 0
        ones_in_row, twos_in_row = _add_bits(rows, *self._to_either_side(rows))
        ones, carried = _add_bits(ones_in_row[:-2], ones_in_row[1:-1], ones_in_row[2:])
        twos, fours = _add_bits(twos_in_row[:-2], twos_in_row[1:-1], twos_in_row[2:])
        more_fours = twos & carried
        return ones, twos ^ carried, fours ^ more_fours, fours & more_fours

    def _to_either_side(self, rows: Array) -> tuple[Array, Array]:
        """Each cell's left neighbour, and its right one."""
        left, right = rows << 1, rows >> 1
        left[:, 1:] |= rows[:, :-1] >> (WORD_BITS - 1)
        right[:, :-1] |= rows[:, 1:] << (WORD_BITS - 1)
        if self.wraps:
            last_bit = (self.width - 1) % WORD_BITS
            left[:, 0] |= rows[:, -1] >> last_bit
            right[:, -1] |= (rows[:, 0] & 1) << last_bit
        return left, right


def _words_of(cells: Array) -> Array:
    whole_words = np.pad(cells, ((0, 0), (0, -cells.shape[1] % WORD_BITS)))
    return np.ascontiguousarray(np.packbits(whole_words, 1, bitorder="little")).view(np.uint32)


def _add_bits(a: Array, b: Array, c: Array) -> tuple[Array, Array]:
    """A full adder in every bit: the ones digit and the twos digit of a + b + c."""
    is_odd = a ^ b
    return is_odd ^ c, (a & b) | (is_odd & c)


def _is_among(digits: tuple[Array, ...], numbers: Iterable[int]) -> Array:
    """Where binary `digits`, lowest first, spell one of `numbers`."""
    matches = [(~digit, digit) for digit in digits]
    found = np.zeros_like(digits[0])
    for number in numbers:
        ones, twos, fours, eights = (pair[number >> i & 1] for i, pair in enumerate(matches))
        found |= ones & twos & fours & eights
    return found
