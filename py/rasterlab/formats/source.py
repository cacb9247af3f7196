"""One load in progress: what a reader needs besides its own format."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from ..core.arguments import Array
from ..core.limits import MAX_FILE_BYTES, MAX_TEXELS, MAX_TRIANGLES
from ..world.texture import Texture, Wrap
from . import images
from .companions import Companions, path_parts
from .errors import LoadError, LoadWarning

Made = TypeVar("Made")
Pair = tuple[float, float]


@dataclass(eq=False)
class Source:
    """A model's name, the files that came with it, and the warnings so far."""

    name: str
    companions: Companions
    progress: Callable[[float], object]
    warnings: dict[str, LoadWarning] = field(default_factory=dict)
    _images: dict[Path, Array | None] = field(default_factory=dict)
    _made: dict[tuple[Any, ...], Any] = field(default_factory=dict)
    _texels: int = 0

    def error(self, cause: str) -> LoadError:
        return LoadError(self.name, cause)

    def warn(self, cause: str, missing: str | None = None) -> None:
        """Note a lesser fault, once. Warnings are issued only if the load succeeds."""
        self.warnings.setdefault(cause, LoadWarning(f"{self.name}: {cause}", missing))

    def warn_missing(self, what: str, reference: str) -> None:
        filename = "".join(path_parts(reference)[-1:])
        advice = self.companions.advice
        self.warn(f"can't find the {what} '{reference[-200:]}'{advice}", missing=filename)

    def check_count(self, count: int, what: str = "triangles") -> None:
        if count > MAX_TRIANGLES:
            raise self.error(f"has {count:,} {what} or more; the limit is {MAX_TRIANGLES:,}")

    def image_file(self, path: Path) -> Array | None:
        """The pixels of a texture file, decoded once however many materials use it."""
        if path not in self._images:
            try:
                self._images[path] = self.image(read_file(path), path.name)
            except OSError as error:
                self._images[path] = None
                self.warn(f"can't read the texture '{path.name}': {error.strerror}")
        return self._images[path]

    def image(self, data: bytes, name: str) -> Array | None:
        """The pixels of an encoded texture; None, with a warning, if it is damaged."""
        try:
            return images.decode_image(data)
        except images.ImageTooLargeError as error:
            raise self.error(f"the texture '{name}' is too large: {error}") from None
        except ValueError as error:
            self.warn(f"can't read the texture '{name}': {error}", missing=name)
            return None

    def converted(self, convert: Callable[..., Made], pixels: Array, *settings: Any) -> Made:
        """`convert(pixels, *settings)`, made once however many materials ask for it."""
        key = (convert, id(pixels), *settings)
        if key not in self._made:
            self._made[key] = (convert(pixels, *settings), pixels)  # kept, so its id stays its own
        made: Made = self._made[key][0]
        return made

    def texture(
        self, pixels: Array, wrap: tuple[Wrap, Wrap], scale: Pair = (1, 1), offset: Pair = (0, 0)
    ) -> Texture:
        """A `Texture` that equal requests share, counted against the limit."""
        return self.converted(self._new_texture, pixels, wrap, scale, offset)

    def _new_texture(self, pixels: Array, *placement: Any) -> Texture:
        self._texels += pixels.shape[0] * pixels.shape[1]
        if self._texels > MAX_TEXELS:
            raise self.error(f"its textures together pass the limit of {MAX_TEXELS:,} pixels")
        return Texture(pixels, *placement)


def read_file(path: Path) -> bytes:
    check_file_size(path.name, path.stat().st_size)
    return path.read_bytes()


def check_file_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise LoadError(name, f"is larger than the limit of {MAX_FILE_BYTES >> 20:,} MiB")
