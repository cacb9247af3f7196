"""Wavefront MTL: the material libraries that an OBJ file names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ..world.material import Material
from ..world.mesh import CLAY
from .colors import srgb_of
from .mtl_maps import MapFile, find_maps, read_maps
from .numerals import read_rows
from .source import Source, read_file
from .text import JOINED, tidy_lines
from .wavefront import join_continued_lines, readings, without_comment

_WIDTHS = {
    **dict.fromkeys(("kd", "ks", "ke"), 3),
    **dict.fromkeys(("ns", "d", "tr", "illum", "ni", "pr", "pm", "pc", "pcr"), 1),
}
"""How many numbers follow each keyword."""


@dataclass
class Finish:
    """One `newmtl` block: the rest of each line by its lower-case keyword, and its decoded maps."""

    name: str
    folder: Path
    lines: dict[str, str] = field(default_factory=dict)
    values: dict[str, list[float]] = field(default_factory=dict)
    files: dict[str, MapFile] = field(default_factory=dict)
    maps: dict[str, Any] = field(default_factory=dict)

    def material(self, is_mapped: bool, has_colors: bool) -> Material:
        """As a `Material`, for faces with or without uvs and vertex colours."""
        maps = self.maps if is_mapped else {}
        is_painted = has_colors or "texture" in maps
        color = self._color("kd")
        # Exporters write Kd 0 0 0 when the colour comes from elsewhere.
        if color is None or (is_painted and not any(color)):
            color = (1, 1, 1) if is_painted else CLAY.color
        # Only metals tint their highlights. With nothing to mirror, one would be drawn black.
        specular = self._color("ks")
        if specular and len(set(specular)) > 1 and not any(color):
            color = tuple(srgb_of(specular).tolist())
        is_matte = self._number("illum", 2) < 2
        glow = self._color("ke", is_light=True)
        if "emission_map" in maps:  # as with Kd, zeros beside a map stand for no scaling
            glow = glow if glow and any(glow) else (1, 1, 1)
        elif "map_ke" in self.lines:  # without its map, Ke would make the whole surface glow
            glow = None
        # Some exporters write opacity as Tr, and none means a surface to be invisible.
        transparency = self._number("tr", 0)
        opacity = self._number("d", 1 - transparency if transparency < 1 else 1)
        return Material(
            color,
            specular=0 if is_matte else specular or CLAY.specular,
            shininess=max(self._number("ns", CLAY.shininess), 1),
            emission=glow or 0,
            opacity=min(opacity, 1),
            name=without_comment(self.name) or self.name,
            **self._physical_terms("metallic_roughness_map" in maps),
            **maps,
        )

    def _physical_terms(self, has_map: bool) -> dict[str, Any]:
        """Those of the PBR extension to MTL. With none, the material is Blinn-Phong."""
        if not has_map and self.values.keys().isdisjoint(("pr", "pm")):
            return {}

        def share(keyword: str, default: float) -> float:
            if has_map and f"map_{keyword}" in self.files:
                return min(self._number(keyword, 1), 1) or 1
            return min(self._number(keyword, default), 1)

        ior = self._number("ni", 0)
        return {
            "roughness": share("pr", 0.5),
            "metallic": share("pm", 0),
            "clearcoat": share("pc", 0),
            "clearcoat_roughness": share("pcr", 0),
            "ior": ior if ior > 1 else 1.5,  # exporters write 0 or 1 when they have none
        }

    def _number(self, keyword: str, default: float) -> float:
        return self.values[keyword][0] if keyword in self.values else default

    def _color(self, keyword: str, is_light: bool = False) -> tuple[float, float, float] | None:
        if keyword not in self.values:
            return None
        levels = np.resize(self.values[keyword], 3)  # one number is a grey
        if not is_light:
            levels = (levels / 255 if levels.max() > 2 else levels).clip(0, 1)
        red, green, blue = levels.tolist()
        return red, green, blue


def read_libraries(
    libraries: list[str], names: list[str | None], source: Source
) -> list[Finish | None]:
    """What each `usemtl` name means, with its maps decoded. None where it has no definition."""
    paths = [path for line in dict.fromkeys(libraries) for path in _library_paths(line, source)]
    is_complete = None not in paths
    if any(names) and not any(paths):
        # Renaming a model and its library leaves the old name inside, or none was ever written.
        paths.append(source.companions.find(Path(source.name).with_suffix(".mtl").name))
    finishes = [f for path in dict.fromkeys(paths) if path for f in _read_library(path, source)]

    by_spelling: dict[tuple[int, str], Finish] = {}
    for finish in finishes:
        for spelling in enumerate(_spellings(finish.name)):
            by_spelling.setdefault(spelling, finish)
    chosen: list[Finish | None] = []
    for name in names:
        spellings = enumerate(_spellings(name)) if name else ()
        found = next((by_spelling[key] for key in spellings if key in by_spelling), None)
        if name and not found and is_complete and name != "(null)":  # Blender's "no material"
            source.warn(f"the material '{name[:200]}' is not defined")
        chosen.append(found)

    used = {id(finish): finish for finish in chosen if finish}.values()
    for finish in used:
        finish.values = _read_values(finish, source)
        finish.files = find_maps(finish.lines, finish.folder, source)
    paths_of_maps = (file.path for finish in used for file in finish.files.values())
    decoded = source.read_images({path: path.name for path in paths_of_maps})
    for finish in used:
        finish.maps = read_maps(finish.files, decoded, source)
    return chosen


def _spellings(name: str) -> list[str]:
    """Ever looser forms of a name. What looks like a comment may belong to it: `Material #25`."""
    numbered = re.split(r"\s#(?!\d)", name, maxsplit=1)[0]
    forms = (numbered, without_comment(name))
    plain = [" ".join(form.strip("\"' ").split()) for form in forms]
    return [name, *plain, plain[0].casefold()]


def _library_paths(line: str, source: Source) -> list[Path | None]:
    """The files of one `mtllib` line: a name with spaces, or else a list. None if missing."""
    if path := source.companions.find_any(readings(line)):
        return [path]
    listed = without_comment(line)
    references = re.split(r"(?<=\.mtl)[\"']?[\s,]+", listed, flags=re.IGNORECASE)
    if len(references) == 1 and any(map(source.companions.find, listed.split())):
        references = listed.split()
    paths = []
    for reference in filter(None, (reference.strip("\"'") for reference in references)):
        paths.append(source.companions.find(reference))
        if paths[-1] is None:
            source.warn_missing("material library", reference)
    return paths


def _read_library(path: Path, source: Source) -> Iterator[Finish]:
    try:
        text = join_continued_lines(tidy_lines(read_file(path))).replace(JOINED, b" ").decode()
    except OSError as error:
        source.warn(f"can't read the material library '{path.name}': {error.strerror}")
        return
    finish = None
    for line in text.split("\n"):
        keyword, _, rest = line.partition(" ")
        if keyword.lower() == "newmtl":
            finish = Finish(rest.strip(), path.parent)
            yield finish
        elif finish:
            finish.lines[keyword.lower()] = rest.strip()
    if finish is None:
        source.warn(f"the material library '{path.name}' defines no materials", missing=path.name)


def _read_values(finish: Finish, source: Source) -> dict[str, list[float]]:
    values = {}
    for keyword, width in _WIDTHS.items():
        if keyword not in finish.lines:
            continue
        written = finish.lines[keyword].partition("#")[0].removeprefix("-halo")
        is_grey = written.count(",") == 1  # `Kd 0,5`
        numbers = read_rows(f"{written}\n".encode(), 1 if is_grey else width).values[:width]
        if len(numbers) in (1, width) and np.isfinite(numbers).all():
            values[keyword] = numbers.clip(0).tolist()
        else:
            line = f"{keyword.capitalize()} {written[:80]}"
            source.warn(f"can't read '{line}' in the material '{finish.name[:200]}'")
    return values
