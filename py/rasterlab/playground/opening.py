"""The user's own model, from the files that they dropped."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from .. import formats
from ..formats.bundles import models_in
from ..world.mesh import Mesh

_MODELS_AND_ZIPS = (*formats.MODEL_SUFFIXES, ".zip")


@dataclass(frozen=True)
class OwnModel:
    name: str
    mesh: Mesh
    warnings: list[str]
    companions: set[str]
    """Lower-case names of the files that came with it, or should have."""

    def is_completed_by(self, paths: Sequence[str]) -> bool:
        """Whether newly dropped files belong to this model, and are not another."""
        names = {PurePath(path).name.lower() for path in paths}
        has_model = any(name.endswith(_MODELS_AND_ZIPS) for name in names)
        return not has_model and not names.isdisjoint(self.companions)


def open_dropped(folder: Path, progress: Callable[[float], object]) -> OwnModel:
    """Read the model among the files in `folder`. Messages name them as the user knows them."""

    def worded(message: object) -> str:
        return str(message).replace(f"{folder}/", "").replace(f"{folder}:", "What you opened")

    files = [path for path in folder.rglob("*") if path.is_file()]
    models = models_in(folder, _MODELS_AND_ZIPS) or files
    is_one_file = len(files) == 1 or models[0].suffix.lower() == ".zip"
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", formats.LoadWarning)
        try:
            mesh = formats.load(
                models[0] if is_one_file else folder, folders=folder, progress=progress
            )
        except formats.LoadError as error:
            raise ValueError(worded(error)) from None
    notes = [w.message for w in caught if isinstance(w.message, formats.LoadWarning)]
    names = [path.name for path in files] + [note.missing for note in notes if note.missing]
    return OwnModel(models[0].name, mesh, list(map(worded, notes)), set(map(str.lower, names)))
