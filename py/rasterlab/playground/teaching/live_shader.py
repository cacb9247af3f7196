"""The shader in the page's editor. A faulty text is reported, and the last good one goes on."""

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any

from ... import fuser, shapes
from ...api.rendering import EmptyPictureWarning, render
from ...world.model import Model
from ...world.shader import Shader, ShaderError, Shading, faults_of, prelude, shader_among
from .user_code import OutputTail, execute, remark, time_limit

FILENAME = "shader.py"
TRIAL_SECONDS = 2.0

INPUTS = {
    "f": {
        "color": "The unlit colour: material, vertex colours and texture",
        "lit": "That colour under the scene's lights",
        "light": "light(color): any colour under the scene's lights",
        "lights": "A list: each has .direction to it, .color (linear, shadowed) and .cosine",
        "texture": "texture(uv): the material's image there, or white",
        "uv": "Texture coordinates",
        "normal": "The unit normal, in the world",
        "view": "The unit direction to the camera",
        "position": "The place in the world",
        "local": "The place in the mesh's own coordinates",
        "depth": "The distance along the view axis",
        "barycentric": "The weights of the triangle's corners",
        "face": "The triangle's number",
        "x": "Pixels from the left",
        "y": "Pixels from the top",
        "resolution": "The picture's width and height",
        "time": "Seconds of play",
        "pointer": "x and y from 0 to 1, from the top left",
    },
    "v": {
        "position": "The vertex, in the mesh's own coordinates",
        "normal": "Its unit normal",
        "uv": "Its texture coordinates",
        "time": "Seconds of play",
        "pointer": "x and y from 0 to 1, from the top left",
    },
}
"""What the editor offers after `f.` and `v.`."""


class LiveShader:
    def __init__(self) -> None:
        self._good: list[tuple[str, Shader]] = []
        """The one that runs is last. The one before it stands by, in case it fails later."""
        self._error: ShaderError | None = None
        self._printed_at_start, self._printed_in_frame = OutputTail(), OutputTail()

    @property
    def shader(self) -> Shader | None:
        return self._good[-1][1] if self._good else None

    def reads(self, name: str) -> bool:
        """Whether the running shader may read this input, so that frames must follow it."""
        return bool(self._good and re.search(rf"""[."']{name}\b""", self._good[-1][0]))

    def use(self, text: str, uniforms: dict[str, Any]) -> bool:
        """Run `text` from now on, if it works. An empty text means no shader."""
        self._error, self._printed_at_start = None, OutputTail()
        try:
            tried = (text, self._tried(text, uniforms)) if text.strip() else None
            self._good = [*self._good[-1:], tried] if tried else []
        except ShaderError as error:
            self._error = error
        return self._error is None

    def _tried(self, text: str, uniforms: dict[str, Any]) -> Shader:
        """Compile `text`, and see that it can draw a tiny picture."""
        names = prelude()
        with time_limit(TRIAL_SECONDS), self._printed_at_start.listening():
            with faults_of(FILENAME):
                execute(text, FILENAME, names)
            shader, printed = shader_among(names, FILENAME), self._printed_at_start.text
            with fuser.enabled(False), warnings.catch_warnings():
                warnings.simplefilter("ignore", EmptyPictureWarning)
                render(shapes.cube(), None, 16, 16, shader, uniforms=uniforms)
        # What the tiny picture printed helps only if it failed.
        self._printed_at_start.text = printed
        return shader

    @contextmanager
    def drawing(self) -> Iterator[None]:
        """Keep what the shader prints during one frame."""
        self._printed_in_frame = OutputTail()
        with self._printed_in_frame.listening() if self._good else nullcontext():
            yield

    def give_up(self, error: ShaderError) -> None:
        """The running shader has failed on a real frame."""
        self._error = self._error or error
        self._good.pop()

    def applied_to(self, models: list[Model], usual: Shading) -> list[Model]:
        """A shader with no `fragment` leaves each model's own in place."""
        if self.shader is None:
            return models

        def shaded(model: Model, shader: Shader) -> Model:
            own = model.shading or usual
            own_fragment = own if callable(own) else getattr(own, "fragment", None)
            shader = Shader(shader.fragment or own_fragment, shader.vertex)
            return Model(model.mesh, model.transforms, colors=model.colors, shading=shader)

        return [shaded(model, self.shader) for model in models]

    def verdict(
        self, fallbacks: Sequence[fuser.Fallback], is_fusing: bool
    ) -> dict[str, Any] | None:
        """For the editor: how the shader ran in the latest frame, and remarks by line."""
        printed = self._printed_at_start.lines()
        if self._error:
            status = "The last good shader is still running." if self._good else "No shader runs."
            remarks = [remark(self._error.line, self._error.cause)]
            return {"status": status, "remarks": remarks, "printed": printed}
        if not self._good:
            return None
        reasons = {f.line if f.filename == FILENAME else None: f.reason for f in fallbacks}
        remarks = [remark(line, reason, "warning") for line, reason in reasons.items()]
        if remarks:
            status = "Running as plain numpy, which is slower."
        else:
            status = "Running, fused." if is_fusing else "Running as plain numpy: Fused is off."
        printed += self._printed_in_frame.lines()
        return {"status": status, "remarks": remarks, "printed": printed}
