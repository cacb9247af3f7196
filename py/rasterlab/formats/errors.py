"""What a load says when a file is unusable, or usable only in part."""


class LoadError(ValueError):
    """A file can't be read as a model. The message names the file, any line, and the cause.

    `missing` names the file to supply, if that would help.
    """

    def __init__(
        self, file: str, cause: str, line: int | None = None, missing: str | None = None
    ) -> None:
        super().__init__(file, cause, line, missing)
        self.file = file
        self.cause = cause
        self.line = line
        self.missing = missing

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}, line {self.line}"
        return printable(f"{place}: {self.cause}")


class LoadWarning(UserWarning):
    """A model loaded without some part. `missing` names the file to supply, if that would help."""

    def __init__(self, message: str, missing: str | None = None) -> None:
        super().__init__(printable(message))
        self.missing = missing


def quoted(text: str | bytes) -> str:
    """A piece of a file, short enough for a message."""
    start = text[:200].decode(errors="replace") if isinstance(text, bytes) else text[:200]
    words = " ".join(start.split())
    return f"'{words}'" if len(words) <= 80 else f"'{words[:77]}...'"


def printable(text: str) -> str:
    """`text` as one line, with nothing in it that a terminal would act on."""
    return "".join(letter if letter.isprintable() else "\ufffd" for letter in text)
