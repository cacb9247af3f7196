"""Which numbers of neighbours bring a cell to life, and which keep it alive."""

import re
from dataclasses import dataclass

_NOTATIONS = (
    "b(?P<birth>[0-8]*)[/_]?s(?P<survival>[0-8]*)",
    "s(?P<survival>[0-8]*)[/_]?b(?P<birth>[0-8]*)",
    "(?P<survival>[0-8]*)/(?P<birth>[0-8]*)",
)
_NAMES = {"life": "b3/s23", "conway": "b3/s23", "highlife": "b36/s23"}


@dataclass(frozen=True)
class Rule:
    birth: frozenset[int]
    survival: frozenset[int]

    @staticmethod
    def parse(text: str) -> "Rule":
        """From `B3/S23`, `S23/B3` or the older `23/3`, in either case."""
        plain = "".join(text.lower().split())
        for notation in _NOTATIONS:
            if found := re.fullmatch(notation, _NAMES.get(plain, plain)):
                return Rule(*(frozenset(map(int, found[part])) for part in ("birth", "survival")))
        raise ValueError(
            f"rule: wanted neighbour counts from 0 to 8, such as B3/S23, got {text.strip()[:40]!r}"
        )

    def __str__(self) -> str:
        birth, survival = ("".join(map(str, sorted(n))) for n in (self.birth, self.survival))
        return f"B{birth}/S{survival}"


CONWAY = Rule.parse("B3/S23")
