"""The one module that knows it runs in a browser. `web/worker/` calls it, in JSON."""

import hashlib
import json
import operator
import shutil
import tempfile
import traceback
import warnings
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from ..core.arguments import Array
from ..core.limits import MAX_TEXELS
from ..formats import compression, images
from .opening import Held, Opening
from .session import Session


class LoadStopped(BaseException):
    """The user cancelled, or the load must wait for images or for the decoder that this names."""


class Bridge:
    """The session as the worker sees it. Each answer has a report, and an error or a result."""

    def __init__(self) -> None:
        self.session = Session()
        self._encoded: dict[str, bytes] = {}
        """By digest, the image files that wait for the browser."""
        self._decoded: dict[str, Array | ValueError] = {}
        self._decompressors: dict[str, Any] = {}
        """The JavaScript functions that have been downloaded so far, by name."""
        images.use_decoder(self._decode)
        compression.use_decoders(draco=self._decode_draco, meshopt=self._decode_meshopt)

    def call(self, method: str, arguments: str) -> str:
        """Call a method of the session, or of one of its attributes: `"stage.scene.status"`."""
        return self._answer(
            lambda: operator.attrgetter(method)(self.session)(*json.loads(arguments))
        )

    def pixels(self) -> Array:
        """The latest picture, for the worker to read in place."""
        return np.ascontiguousarray(self.session.pixels).reshape(-1)

    def begin_opening(self, folder: str, drops: str, keep_going: Callable[[float], bool]) -> None:
        """Prepare to open the drops in `folder`. `drops` is `[held, new]`: see `Opening`."""

        def progress(fraction: float) -> None:
            if self._encoded or not keep_going(fraction):
                raise LoadStopped

        held, new = json.loads(drops)
        held = Held(**{role: tuple(names) for role, names in held.items()})
        scratch = Path(tempfile.mkdtemp())
        self._opening = Opening(Path(folder), scratch, held, new, self.session.own_model, progress)

    def attempt_opening(self) -> str:
        """Show the model that the drops make.

        The browser decodes images and downloads only between calls. So the result may be `needs`:
        hand its images to `take_image` or `refuse_image` and its decoders to `take_decoder`, and
        call again. It is `None` if cancelled.
        """

        def attempt() -> dict[str, Any] | None:
            self._encoded.clear()
            try:
                outcome = self._opening.attempt()
            except LoadStopped as stop:
                needs = {"images": list(self._encoded), "decoders": stop.args}
                return {"needs": needs} if any(needs.values()) else None
            if outcome.model:
                self.session.show_model(outcome.model)
            if outcome.sky:
                self.session.show_sky(outcome.sky)
            return {
                "held": asdict(outcome.held),
                "isShown": bool(outcome.model or outcome.sky),
                "warnings": outcome.warnings,
                "news": outcome.news,
                "lacksFiles": outcome.lacks_files,
            }

        return self._answer(attempt)

    def end_opening(self) -> None:
        shutil.rmtree(self._opening.scratch)
        del self._opening
        self._encoded.clear()
        self._decoded.clear()

    def _decode(self, data: bytes) -> Array:
        digest = hashlib.sha1(data).hexdigest()
        if digest not in self._decoded:
            self._encoded[digest] = data
        image = self._decoded.get(digest, np.zeros((1, 1, 4), np.uint8))
        if isinstance(image, ValueError):
            raise image
        return image

    def encoded_image(self, digest: str) -> bytes:
        return self._encoded[digest]

    def has_room_for(self, digest: str, width: int, height: int) -> bool:
        """Whether an image is within the limits. If not, the load will say so."""
        taken = sum(
            each.size // 4 for each in self._decoded.values() if isinstance(each, np.ndarray)
        )
        try:
            images.check_texture_size(width, height)
            if taken + width * height > MAX_TEXELS:
                limit = f"the limit of {MAX_TEXELS:,} pixels"
                raise images.ImageTooLargeError(f"with the others, it passes {limit}")
        except images.ImageTooLargeError as error:
            self._decoded[digest] = error
        return digest not in self._decoded

    def take_image(self, digest: str, pixels: Any, width: int, height: int, channels: str) -> None:
        """`pixels` is a `Uint8Array`. `channels` is RGBA, RGBX, BGRA or BGRX."""
        image = np.empty((height, width, 4), np.uint8)
        pixels.assign_to(image.reshape(-1))
        if channels.startswith("BGR"):
            image[..., [0, 2]] = image[..., [2, 0]]
        if channels.endswith("X"):
            image[..., 3] = 255
        image.flags.writeable = False  # so that a texture needs no copy of its own
        self._decoded[digest] = image

    def refuse_image(self, digest: str) -> None:
        cause = "it is damaged, or of a kind that this browser can't read"
        self._decoded.setdefault(digest, ValueError(cause))

    def take_decoder(self, name: str, decode: Any) -> None:
        """`decode` gives a string for damaged data, or else what `web/worker/NAME.js` makes."""
        self._decompressors[name] = decode

    def _decompressed(self, name: str, *arguments: Any) -> Any:
        if name not in self._decompressors:
            raise LoadStopped(name)
        if isinstance(result := self._decompressors[name](*arguments), str):
            raise ValueError(result)
        return result

    def _decode_draco(self, data: bytes) -> tuple[Array, dict[int, Array]]:
        mesh = self._decompressed("draco", data)
        return np.frombuffer(mesh.faces.to_bytes(), np.uint32).reshape(-1, 3), {
            each.id: np.frombuffer(each.bytes.to_bytes(), each.dtype).reshape(-1, each.width)
            for each in mesh.attributes
        }

    def _decode_meshopt(self, *arguments: Any) -> bytes:
        return bytes(self._decompressed("meshopt", *arguments).to_bytes())

    def _answer(self, action: Callable[[], Any]) -> str:
        answer: dict[str, Any] = {}
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            try:
                answer["result"] = action()
            except MemoryError:
                return json.dumps({"isOutOfMemory": True})
            except (ValueError, OSError) as error:
                answer["error"] = str(error)
            except Exception as error:
                traceback.print_exc()
                answer["error"] = f"{type(error).__name__}: {error}"
        answer["warnings"] = [str(w.message) for w in caught if issubclass(w.category, UserWarning)]
        return json.dumps(answer | {"report": self.session.report()}, default=_plain)


def _plain(value: Array | np.generic) -> Any:
    return value.tolist()
