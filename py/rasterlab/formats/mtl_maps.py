"""The image maps of an MTL material: colour, opacity, bumps, emission, roughness and metal."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..core.arguments import Array
from ..world.texture import Texture, Wrap
from .bumps import as_normal_map
from .source import Source, Stored
from .wavefront import readings, without_comment

_NUMBER = r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?,?"
_OPTION = re.compile(
    rf"-(?:(s|o|t|mm|bm|boost|texres)((?:\s+{_NUMBER}(?=\s+[^\s#])){{1,3}})"
    r"|(clamp|blendu|blendv|cc|imfchan|type|colorspace)\s+(\S+))\s+",
    re.IGNORECASE,
)
_BUMP_KEYWORDS = ("norm", "map_norm", "map_normal", "map_kn", "map_bump", "bump")
_CHANNELS = {"r": 0, "g": 1, "b": 2}
_READ = ("map_kd", "map_d", "map_ke", "map_pr", "map_pm")
_OTHER_KEYWORDS = ("map_", "disp", "decal", "refl", *_BUMP_KEYWORDS)


@dataclass(frozen=True)
class MapFile:
    """An image, and the options written before its name."""

    path: Path
    options: dict[str, str]

    def numbers(self, option: str, *defaults: float) -> list[float]:
        words = self.options.get(option, "").split()
        given = [float(word.rstrip(",").replace(",", ".")) for word in words[: len(defaults)]]
        return [min(max(number, -1e9), 1e9) for number in (*given, *defaults[len(given) :])]

    def texture(self, pixels: Array, source: Source) -> Texture:
        """`pixels`, placed as the options say."""
        is_clamped = self.options.get("clamp", "").lower() == "on"
        scale_u, scale_v = self.numbers("s", 1, 1)
        offset_u, offset_v = self.numbers("o", 0, 0)
        wrap: Wrap = "clamp" if is_clamped else "repeat"
        return source.texture(
            pixels, wrap=wrap, scale=(scale_u, scale_v), offset=(offset_u, offset_v)
        )


def find_maps(lines: dict[str, str], folder: Path, source: Source) -> dict[str, MapFile]:
    """The files of the maps that are read, by keyword. Any kind of bump map is `"bump"`."""
    bump = next((keyword for keyword in _BUMP_KEYWORDS if keyword in lines), None)
    found = {}
    for keyword, line in lines.items():
        if not keyword.startswith(_OTHER_KEYWORDS):
            continue
        # The files of other maps are looked for too: once found, they are not written over.
        options, rest = _options_and_rest(line)
        path = source.companions.find_any(readings(rest), folder)
        if keyword not in (*_READ, bump):
            continue
        if path:
            found["bump" if keyword == bump else keyword] = MapFile(path, options)
        elif without_comment(rest).strip("\"'."):
            source.warn_missing("texture", re.split(r"\s#", readings(rest)[0])[0].strip("\"' "))
    return found


def read_maps(
    files: dict[str, MapFile], decoded: dict[Stored, Array], source: Source
) -> dict[str, Texture]:
    """The maps that `find_maps` found, by their argument names in `Material`."""
    images = {key: decoded[file.path] for key, file in files.items() if file.path in decoded}
    channels = {key: file.options.get("imfchan", "").lower() for key, file in files.items()}
    made: dict[str, tuple[str, Array]] = {}
    for slot, keyword in {"texture": "map_kd", "emission_map": "map_ke"}.items():
        if keyword in images:
            made[slot] = keyword, images[keyword]
    # Naming the colour map again means "use its alpha", which happens anyway.
    if "map_d" in images and images["map_d"] is not images.get("map_kd"):
        levels = source.converted(_opacity_levels, images["map_d"], channels["map_d"])
        made["opacity_map"] = "map_d", levels
    if "bump" in images:
        normals = source.converted(as_normal_map, images["bump"], *files["bump"].numbers("bm", 1))
        made["normal_map"] = "bump", normals
    if keywords := [keyword for keyword in ("map_pr", "map_pm") if keyword in images]:
        both = (each.get(key) for key in ("map_pr", "map_pm") for each in (images, channels))
        made["metallic_roughness_map"] = keywords[0], source.converted(_packed, *both)
    return {slot: files[key].texture(pixels, source) for slot, (key, pixels) in made.items()}


def _options_and_rest(line: str) -> tuple[dict[str, str], str]:
    options, start = {}, 0
    while match := _OPTION.match(line, start):
        options[(match[1] or match[3]).lower()] = match[2] or match[4]
        start = match.end()
    return options, line[start:]


def _packed(
    roughness: Array | None, of_roughness: str, metal: Array | None, of_metal: str
) -> Array:
    """(H, W, 3) as large as either, with roughness in green and metal in blue, as in glTF.

    Each comes from the channel that is named for it, or else from that same channel of its image.
    """
    height, width, _ = np.max(
        [each.shape for each in (roughness, metal) if each is not None], axis=0
    )
    packed = np.full((height, width, 3), 255, np.uint8)
    for channel, pixels, name in ((1, roughness, of_roughness), (2, metal, of_metal)):
        if pixels is not None:
            levels = pixels[..., _CHANNELS.get(name, channel)]
            rows = np.arange(height) * len(levels) // height
            packed[..., channel] = levels[rows][:, np.arange(width) * levels.shape[1] // width]
    return packed


def _opacity_levels(pixels: Array, channel: str) -> Array:
    """(H, W) the channel that `-imfchan` names; else alpha if the image uses it; else red."""
    default = 3 if pixels[..., 3].min() < 255 else 0
    return pixels[..., _CHANNELS.get(channel, default)]
