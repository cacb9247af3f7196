"""The syntax that OBJ and MTL share: continued lines, comments and file names."""

import re

from .text import JOINED


def join_continued_lines(text: bytes) -> bytes:
    """Join each line that ends in a backslash to the next, unless the backslash is in a comment."""
    if not re.search(rb"\\ *\n", text):
        return text
    return re.sub(
        rb"#[^\n]*|\n(?i:[og] [^\n]*)(?=\n(?i:v[tn]?|f|s|usemtl) )|(?<!\n)(\\ *\n)",
        lambda match: JOINED if match[1] else match[0],
        text,
    )


def without_comment(rest: str) -> str:
    """The rest of a line, up to any `#`."""
    return rest.partition("#")[0].strip()


def readings(rest: str) -> list[str]:
    """The file names that the rest of a line could mean, since a `#` may be part of one."""
    cuts = [len(rest), *(match.start() for match in re.finditer("#", rest[:1000]))]
    return [rest[:cut].strip().strip("\"'") for cut in sorted(cuts, reverse=True)]
