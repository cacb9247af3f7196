"""One load in progress: what a reader needs besides its own format."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ..core.arguments import Array
from ..core.limits import MAX_FILE_BYTES, MAX_TEXELS, MAX_TRIANGLES
from ..fuser import parallel
from ..world.texture import Texture
from . import images
from .companions import Companions, path_parts
from .errors import LoadError, LoadWarning

Stored = bytes | Path
"""An image that has yet to be decoded."""


@dataclass(eq=False)
class Source:
    """A model's name, the files that came with it, and the warnings so far."""

    name: str
    companions: Companions
    progress: Callable[[float], object]
    is_flat: bool = False
    """Whether the scene will be merged at rest, so that parts, cameras and animations are lost."""
    warnings: dict[str, LoadWarning] = field(default_factory=dict)
    _converted: dict[tuple[Any, ...], Array] = field(default_factory=dict)
    _textures: dict[tuple[Any, ...], Texture] = field(default_factory=dict)
    _kept: list[Array] = field(default_factory=list)
    """Every image so far. While one is here, its id stays its own."""
    _texels: int = 0

    @property
    def stem(self) -> str:
        """The name of a part that has none of its own."""
        return Path(self.name).stem

    def error(self, cause: str) -> LoadError:
        return LoadError(self.name, cause)

    def warn(self, cause: str, missing: str | None = None) -> None:
        """Note a lesser fault, once. Warnings are issued only if the load succeeds."""
        self.warnings.setdefault(cause, LoadWarning(f"{self.name}: {cause}", missing))

    def warn_missing(self, what: str, reference: str) -> None:
        filename = "".join(path_parts(reference)[-1:])
        advice = self.companions.advice
        self.warn(f"can't find the {what} '{reference[-200:]}'{advice}", missing=filename)

    def check_count(self, count: int, what: str = "triangles", limit: int | None = None) -> None:
        if count > (limit := limit or MAX_TRIANGLES):
            raise self.error(f"has {count:,} {what} or more; the limit is {limit:,}")

    def read_images(self, names: Mapping[Stored, str]) -> dict[Stored, Array]:
        """The (H, W, 4) pixels of a model's images, but for any that are damaged, with a warning.

        If they are too large together, their headers say so before any is decoded.
        """
        self._check_texels(sum(map(images.count_pixels, names)))
        read = {}
        for (stored, name), outcome in zip(names.items(), parallel(_decoded, names), strict=True):
            match outcome:
                case images.ImageTooLargeError():
                    raise self.error(f"the texture '{name}' is too large: {outcome}")
                case LoadError():
                    raise outcome
                case OSError():
                    self.warn(f"can't read the texture '{name}': {outcome.strerror}")
                case ValueError():
                    self.warn(f"can't read the texture '{name}': {outcome}", missing=name)
                case _:
                    read[stored] = self._keep(outcome)
        return read

    def converted(self, convert: Callable[..., Array], *given: Any) -> Array:
        """(H, W, 4) `convert(*given)`, made once however many materials ask for it.

        Any arrays in `given` are images that came from this source.
        """
        key = (convert, *(id(each) if isinstance(each, np.ndarray) else each for each in given))
        if key not in self._converted:
            made = convert(*given)
            self._converted[key] = made if made is given[0] else self._keep(made)
        return self._converted[key]

    def texture(self, pixels: Array, **placement: Any) -> Texture:
        """A `Texture` that equal requests share."""
        key = (id(pixels), *placement.items())
        return self._textures.setdefault(key, Texture(pixels, **placement))

    def _keep(self, pixels: Array) -> Array:
        self._texels += pixels.shape[0] * pixels.shape[1]
        self._check_texels(self._texels)
        self._kept.append(Texture(pixels).image)
        return self._kept[-1]

    def _check_texels(self, count: int) -> None:
        if count > MAX_TEXELS:
            raise self.error(f"its textures together pass the limit of {MAX_TEXELS:,} pixels")


def _decoded(stored: Stored) -> Array | OSError | ValueError:
    try:
        return images.decode_image(stored if isinstance(stored, bytes) else read_file(stored))
    except (OSError, ValueError) as error:
        return error


def read_file(path: Path) -> bytes:
    check_file_size(path.name, path.stat().st_size)
    return path.read_bytes()


def check_file_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise LoadError(name, f"is larger than the limit of {MAX_FILE_BYTES >> 20:,} MiB")
