"""The syntax that OBJ and MTL share: continued lines, comments and file names."""

import re

from .numerals import COMMENT
from .text import JOINED

# A group that is named after a Windows folder ends in a backslash that joins nothing.
_NAME_THEN_STATEMENT = rb"\n[og] [^\n]*(?=\n(?:v[tn]?|f|s|usemtl) )"


def join_continued_lines(text: bytes) -> bytes:
    """Join each line that ends in a backslash to the next, unless the backslash is in a comment."""
    if not re.search(rb"\\ *\n", text):
        return text
    passed_over = COMMENT.pattern + b"|" + _NAME_THEN_STATEMENT
    return re.sub(
        passed_over + rb"|(?<!\n)(\\ *\n)", lambda match: JOINED if match[1] else match[0], text
    )


def without_comment(rest: str) -> str:
    """The rest of a line, up to any `#`."""
    return rest.partition("#")[0].strip()


def readings(rest: str) -> list[str]:
    """The file names that the rest of a line could mean, since a `#` may be part of one."""
    cuts = [len(rest), *(match.start() for match in re.finditer("#", rest[:1000]))]
    return [rest[:cut].strip().strip("\"'") for cut in sorted(cuts, reverse=True)]
