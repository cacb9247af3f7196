"""An OBJ file's polylines and points: its `l` and `p` statements."""

import re

import numpy as np

from ..core.arguments import Array
from .numerals import COMMENT, read_rows
from .source import Source
from .text import Text


def read_runs(text: Text, keyword: bytes, vertex_count: int, source: Source) -> tuple[Array, Array]:
    """(N,) the vertices that such statements list, and (N,) the offset of each one's statement."""
    indices, offsets = [np.zeros(0)], [np.zeros(0, np.intp)]
    listed = 0
    for lines in text.chunks():
        is_wanted, is_vertex = lines.begin_with(keyword), lines.begin_with(b"v")
        statements = COMMENT.sub(b"", lines.select(is_wanted, len(keyword))).replace(b",", b" ")
        rows = read_rows(re.sub(rb"/\S*", b"", statements), 1)
        so_far = np.repeat(listed + np.cumsum(is_vertex)[is_wanted], rows.counts)
        indices.append(np.where(rows.values < 0, so_far + rows.values, rows.values - 1))
        offsets.append(np.repeat(lines.offsets[is_wanted], rows.counts))
        listed += int(is_vertex.sum())
        source.check_count(sum(map(len, indices)), "corners of lines and points")
        source.progress(0.9)
    written, places = np.concatenate(indices), np.concatenate(offsets)
    is_valid = (written >= 0) & (written < vertex_count) & (written % 1 == 0)
    if not is_valid.all():
        offset = places[is_valid.argmin()]
        cause = "names a vertex that isn't there, and was skipped"
        source.warn(f"line {text.line_number(offset)} {cause}: {text.quote(offset)}")
        is_valid = ~np.isin(places, places[~is_valid])
    return written[is_valid].astype(np.int32), places[is_valid]
