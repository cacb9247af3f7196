"""The user's own model and panorama, from the files that they dropped, in any order and form."""

import warnings
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePath

from .. import formats
from ..api.environment import Environment
from ..formats import kinds
from ..formats.bundles import Unpacker, models_in
from ..formats.companions import folded
from ..scenes.exhibit import Exhibit
from ..scenes.model import ModelFile
from ..scenes.viewer_light import OwnSky
from .drops import Files, files_in, lay_out, with_additions, with_fallbacks

_MODEL_SUFFIXES = (*formats.MODEL_SUFFIXES, *kinds.UNREAD_MODELS)
_COMPANION_SUFFIXES = (".mtl", ".bin", *kinds.IMAGE_SUFFIXES)
_SKY_SUFFIXES = (".hdr", ".exr")
_DIGESTED_BYTES = 1 << 20


@dataclass(frozen=True)
class OwnModel:
    file: ModelFile
    exhibit: Exhibit
    warnings: list[str] = field(default_factory=list)
    given: frozenset[str] = frozenset()
    """The folded names of the files that came with it."""
    missing: frozenset[str] = frozenset()

    def wants(self, filename: str) -> bool:
        """Whether a file of this name would complete the model, or replace a part of it."""
        name = folded(filename)
        # An OBJ whose library is missing takes one that is named like itself.
        is_library = name.endswith(".mtl") and any(m.endswith(".mtl") for m in self.missing)
        return is_library or name in self.given | self.missing


@dataclass(frozen=True)
class Held:
    """The drops that the page holds on to, by the names of their folders, oldest first."""

    shown: tuple[str, ...] = ()
    """Those that make up the user's model."""
    unfinished: tuple[str, ...] = ()
    """Those of a model that can't be shown until it gets another file."""
    waiting: tuple[str, ...] = ()
    """Materials and images that no model has asked for yet."""
    sky: tuple[str, ...] = ()
    """The one with the user's panorama."""


@dataclass(frozen=True)
class Outcome:
    held: Held
    model: OwnModel | None = None
    warnings: list[str] = field(default_factory=list)
    news: list[str] = field(default_factory=list)
    lacks_files: bool = False
    sky: OwnSky | None = None


@dataclass
class Opening:
    """What comes of one new drop. `attempt` may be stopped and repeated; it unpacks once."""

    folder: Path
    """It has a folder for each drop."""
    scratch: Path
    held: Held
    new: str | None
    """None to read the shown model again, as a new worker must."""
    shown: OwnModel | None
    progress: Callable[[float], object]

    def __post_init__(self) -> None:
        self._files: dict[str, Files] = {}

    def attempt(self) -> Outcome:
        """Read the model that the drop brings or completes. Messages use the user's paths."""
        try:
            return self._with_sky(self._with_model())
        except (formats.LoadError, OSError) as error:
            raise ValueError(self._worded(error)) from None

    def _with_sky(self, outcome: Outcome) -> Outcome:
        drops = (self.new,) if self.new else self.held.sky
        files = self._files_of(drops[0]) if drops else {}
        if (path := _sky_among(files)) is None:
            return outcome
        try:
            sky = OwnSky(path.name, Environment.load(files[path]))
        except formats.LoadError as error:
            if outcome.model is None:
                raise ValueError(f"{path}: {error.cause}") from None
            return replace(outcome, warnings=[*outcome.warnings, f"{path}: {error.cause}"])
        return replace(outcome, held=replace(outcome.held, sky=drops), sky=sky)

    def _with_model(self) -> Outcome:
        if self._drops is None:
            return self._kept_for_later()
        if not self._drops:
            return Outcome(self.held)
        try:
            model = self._read()
        except formats.LoadError as error:
            if not (error.missing and self.new):
                raise
            held = replace(self.held, unfinished=self._drops, waiting=())
            return Outcome(held, warnings=[self._worded(error)], lacks_files=True)
        held = replace(self.held, shown=self._drops)
        if self.new:
            held = replace(held, unfinished=(), waiting=())
        _, news = self._tree
        return Outcome(held, model, model.warnings, news, bool(model.missing))

    @cached_property
    def _drops(self) -> tuple[str, ...] | None:
        """The drops to read a model from, or None if the new one has to wait for its model."""
        if self.new is None:
            return self.held.shown
        files = self._files_of(self.new)
        others = [path for path in files if path.suffix.lower() not in _SKY_SUFFIXES]
        is_wanted = self.shown is not None and any(self.shown.wants(path.name) for path in others)
        if _sky_among(files) and not (
            is_wanted or _holds(files, (*_MODEL_SUFFIXES, ".mtl", ".bin"))
        ):
            return ()
        if _holds(files, _MODEL_SUFFIXES) or not (is_wanted or _holds(files, _COMPANION_SUFFIXES)):
            return *self.held.waiting, self.new
        if self.held.unfinished:
            return *self.held.unfinished, self.new
        return (*self.held.shown, *self.held.waiting, self.new) if is_wanted else None

    def _kept_for_later(self) -> Outcome:
        assert self.new is not None
        first, *others = self._files_of(self.new)
        what = f"{first.name} and the files with it" if others else first.name
        note = f"No model here uses {what} yet. Open the model or MTL file that does."
        held = replace(self.held, waiting=(*self.held.waiting, self.new))
        lacks = self.shown.warnings if self.shown and self.shown.missing else []
        return Outcome(held, warnings=[note, *lacks], lacks_files=True)

    def _files_of(self, drop: str) -> Files:
        if drop not in self._files:
            unpacker = Unpacker(before_entry=lambda: self.progress(0))
            given, unzipped = self._folders_of(drop)
            unzipped.mkdir(parents=True)
            self._files[drop] = files_in(given, unzipped, unpacker)
        return self._files[drop]

    def _folders_of(self, drop: str) -> tuple[Path, Path]:
        return self.folder / drop, self.scratch / "zips" / drop

    @property
    def _root(self) -> Path:
        return self.scratch / "model"

    @cached_property
    def _tree(self) -> tuple[Files, list[str]]:
        """The files as they are laid out below `_root`, and which of them the new drop replaced."""
        drops = [self._files_of(drop) for drop in self._drops or ()]
        # Drops that waited for the model come first, and yield to it. Later ones replace its files.
        place = next((n for n, files in enumerate(drops) if not _could_wait(files)), 0)
        files, news = drops[place], list[str]()
        for earlier in reversed(drops[:place]):
            files = with_fallbacks(files, earlier)
        for later in drops[place + 1 :]:
            files, news = with_additions(files, later)
        self._root.mkdir()
        lay_out(files, self._root)
        return files, news

    def _read(self) -> OwnModel:
        files, _ = self._tree
        models = models_in(self._root, formats.MODEL_SUFFIXES)
        path = models[0] if models else self._stand_in(files)
        linked = [folder for drop in self._drops or () for folder in self._folders_of(drop)]
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", formats.LoadWarning)
            scene = formats.load_scene(
                self._root if models else path,
                folders=[self._root, *linked],
                progress=self.progress,
            )
        notes = [w.message for w in caught if isinstance(w.message, formats.LoadWarning)]
        return OwnModel(
            ModelFile(_shown_name(path.relative_to(self._root)), _digest(path)),
            Exhibit(scene),
            [self._worded(note) for note in notes],
            given=frozenset(folded(path.name) for path in files),
            missing=frozenset(folded(note.missing) for note in notes if note.missing),
        )

    def _stand_in(self, files: Files) -> Path:
        """With no ending that we read: the file to tell by its content, or to refuse by name."""
        others = [self._root / p for p in files if p.suffix.lower() not in _COMPANION_SUFFIXES]
        unread = models_in(self._root, list(kinds.UNREAD_MODELS))
        if not unread and len(others) != 1:
            raise ValueError(f"What you opened holds no model; {kinds.WE_READ}")
        return (unread or others)[0]

    def _worded(self, message: object) -> str:
        text = str(message).replace(f"{self._root}/", "")
        return text.replace(f"{self._root}:", "What you opened")


def _holds(files: Files, suffixes: tuple[str, ...]) -> bool:
    return any(path.suffix.lower() in suffixes for path in files)


def _sky_among(files: Files) -> PurePath | None:
    """An .exr on its own counts too, so that the user hears how to convert it."""
    suffixes = _SKY_SUFFIXES if len(files) == 1 else (".hdr",)
    return next((path for path in files if path.suffix.lower() in suffixes), None)


def _could_wait(files: Files) -> bool:
    return _holds(files, _COMPANION_SUFFIXES) and not _holds(files, _MODEL_SUFFIXES)


def _shown_name(model: PurePath) -> str:
    """That of the zip that the model came in, or else its own."""
    return next((part for part in model.parts if part.lower().endswith(".zip")), model.name)


def _digest(path: Path) -> str:
    """Tells a file from another of the same name, without reading all of a large one."""
    with path.open("rb") as file:
        return f"{path.stat().st_size}-{zlib.crc32(file.read(_DIGESTED_BYTES)):08x}"
