"""The container of PLY: a header that declares elements, then their records as text or binary."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

import numpy as np

from ..core.arguments import Array
from .errors import LoadError
from .numerals import read_rows, without_remarks
from .source import Source
from .text import Text, tidy_lines

_C_TYPES = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4"}
_TYPES = {
    **_C_TYPES,
    "float": "f4",
    "double": "f8",
    **{np.dtype(code).name: code for code in (*_C_TYPES.values(), "i8", "u8", "f4", "f8")},
}
_SHARE = 0.6
"""The part of a load that goes to finding the records."""

Gather = Callable[[Array, np.dtype[Any]], Array]
"""The values of one type at some places in the body of a file."""


@dataclass(frozen=True)
class Property:
    name: str
    dtype: np.dtype[Any]
    count_dtype: np.dtype[Any] | None
    """Set for a list."""


@dataclass
class Element:
    """N records of one kind. A column is read only when it is asked for."""

    name: str
    count: int
    properties: list[Property] = field(default_factory=list)
    columns: dict[str, Callable[[], Array]] = field(default_factory=dict)
    """(N,) values, or for a list those of all records in a row."""
    sizes: dict[str, Array] = field(default_factory=dict)
    """(N,) the length of each list."""
    line_of: Callable[[int], int | None] = lambda record: None

    def table(self, *choices: str) -> Array | None:
        """(N, n) the columns for the first of these lists of names that the element has."""
        for names in map(str.split, choices):
            if all(name in self.columns and name not in self.sizes for name in names):
                return np.stack([self.columns[name]() for name in names], axis=1)
        return None

    def error(self, source: Source, record: int, cause: str) -> LoadError:
        return LoadError(source.name, f"{self.name} {record} {cause}", self.line_of(record))


def read_elements(data: bytes, source: Source) -> tuple[dict[str, Element], list[str]]:
    """The elements by name, and the header's comments."""
    binary = re.search(rb"\bformat\s+binary_(little|big)_endian", data[:65536])
    if not binary:
        data = tidy_lines(data)
    end = re.search(rb"(?i)[\r\n]\s?end_header *(\r\n|\r|\n|$)", data)
    if end is None:
        raise source.error("is cut off or is not PLY: its header has no 'end_header'")
    order: Literal["little", "big"] = "big" if binary and binary[1] == b"big" else "little"
    header = Text(source.name, tidy_lines(data[: end.start()]) if binary else data[: end.start()])
    elements, comments = _read_header(header, ">" if order == "big" else "<", source)
    if binary:
        _read_binary(memoryview(data)[end.end() :], elements, order, source)
    else:
        _read_text(Text(source.name, data), end.end(), elements, source)
    return {element.name: element for element in elements}, comments


def _read_header(header: Text, order: str, source: Source) -> tuple[list[Element], list[str]]:
    elements: list[Element] = []
    comments = []
    dtypes = {name: np.dtype(order + code) for name, code in _TYPES.items()}
    for line in re.finditer(rb"[^\n]+", header.data):
        match re.split(r"\s[{#]", line[0].decode())[0].lower().split():
            case ["comment", *_]:
                comments.append(line[0].decode()[len("comment") :].strip())
            case ["element", name, count] if re.fullmatch("[0-9]{1,18}", count):
                source.check_count(int(count), f"{name} records")
                elements.append(Element(name, int(count)))
            case ["property", kind, name] if elements and kind in dtypes:
                elements[-1].properties.append(Property(name, dtypes[kind], None))
            case ["property", "list", size, kind, name] if elements and {size, kind} <= set(dtypes):
                elements[-1].properties.append(Property(name, dtypes[kind], dtypes[size]))
            case [keyword, *_] if "element" in keyword or "property" in keyword:
                raise header.error(line.start(), "can't read this line of the header")
    return [element for element in elements if element.count and element.properties], comments


def _read_text(text: Text, start: int, elements: list[Element], source: Source) -> None:
    """One record on each line that is not blank."""
    value_parts, count_parts, offset_parts = [np.zeros(1)], [np.ones(1, np.intp)], []
    for lines in text.chunks(start):
        rows = read_rows(without_remarks(lines.data), 3)
        value_parts.append(rows.values)
        count_parts.append(rows.counts[rows.counts > 0])
        offset_parts.append(lines.offsets[rows.counts > 0])
        source.progress(_SHARE * lines.start / len(text.data))
    values, bounds = np.concatenate(value_parts), np.cumsum(np.concatenate(count_parts))

    def gather(places: Array, dtype: np.dtype[Any]) -> Array:
        return values.take(places, mode="clip")

    def line_of(first: int, record: int) -> int:
        return text.line_number(np.concatenate(offset_parts)[first + record])

    first = 0
    for element in elements:
        own = bounds[first : first + element.count + 1]
        if len(own) <= element.count:
            raise _cut_off(element, len(own) - 1, source)
        element.line_of = partial(line_of, first)
        ends = _lay_out(element, own[:-1], gather, lambda dtype: 1)
        if (is_short := ends > own[1:]).any():
            raise element.error(source, int(is_short.argmax()), "has too few numbers")
        first += element.count


def _read_binary(
    body: memoryview, elements: list[Element], order: Literal["little", "big"], source: Source
) -> None:
    def gather(places: Array, dtype: np.dtype[Any]) -> Array:
        last = len(body) - dtype.itemsize
        at_every_byte = np.ndarray((last + 1,), dtype, body, strides=(1,))
        return np.asarray(at_every_byte[np.minimum(places, last)])

    start = 0
    for element in elements:
        bounds = _record_bounds(body, start, element, order, source)
        next(bounds)
        # Records are usually all one size. Try that before walking them one by one.
        guess = start + (next(bounds) - start) * np.arange(element.count + 1, dtype=np.int64)
        size_of = lambda dtype: dtype.itemsize  # noqa: E731
        if (
            guess[-1] > len(body)
            or (_lay_out(element, guess[:-1], gather, size_of) != guess[1:]).any()
        ):
            walk = _record_bounds(body, start, element, order, source)
            guess = np.fromiter(walk, np.int64, element.count + 1)
            _lay_out(element, guess[:-1], gather, size_of)
        start = int(guess[-1])
        source.progress(_SHARE * start / len(body))


def _record_bounds(
    body: memoryview, place: int, element: Element, order: Literal["little", "big"], source: Source
) -> Iterator[int]:
    """Where each binary record starts, and then where the last one ends."""
    layout = [
        (p.count_dtype.itemsize if p.count_dtype else 0, p.dtype.itemsize)
        for p in element.properties
    ]
    yield place
    for record in range(element.count):
        for count_bytes, item_bytes in layout:
            items = int.from_bytes(body[place : place + count_bytes], order) if count_bytes else 1
            place += count_bytes + items * item_bytes
        if place > len(body):
            raise _cut_off(element, record, source)
        if record and record % 65536 == 0:
            source.progress(_SHARE * place / len(body))
        yield place


def _lay_out(
    element: Element, starts: Array, gather: Gather, size_of: Callable[[np.dtype[Any]], int]
) -> Array:
    """Find the columns of the records at `starts`, and return where each record ends."""

    def read(starts: Array, skip: int, dtype: np.dtype[Any], sizes: Array | None) -> Array:
        places = starts + skip
        if sizes is not None:
            step = size_of(dtype)
            origins = places - (np.cumsum(sizes) - sizes) * step
            places = np.repeat(origins, sizes) + np.arange(sizes.sum()) * step
        return gather(places.astype(np.intp, copy=False), dtype)

    starts, skip = starts.astype(np.int64), 0
    for prop in element.properties:
        if prop.count_dtype is None:
            element.columns[prop.name] = partial(read, starts, skip, prop.dtype, None)
            skip += size_of(prop.dtype)
            continue
        written = read(starts, skip, prop.count_dtype, None)
        # A size that makes no sense becomes one that no file has room for.
        sizes = np.where((written >= 0) & (written < 2**31), written, np.int64(2**31 - 1))
        element.sizes[prop.name] = sizes = sizes.astype(np.int32)
        skip += size_of(prop.count_dtype)
        element.columns[prop.name] = partial(read, starts, skip, prop.dtype, sizes)
        starts = starts + sizes.astype(np.int64) * size_of(prop.dtype)
    return starts + skip


def _cut_off(element: Element, held: int, source: Source) -> LoadError:
    return source.error(
        f"is cut off after {held:,} of its {element.count:,} {element.name} records"
    )
