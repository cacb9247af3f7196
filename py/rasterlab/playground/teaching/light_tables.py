"""The inspector's account of light: what arrives, what the material does, and what is shown."""

from collections.abc import Iterator

import numpy as np

from ...core.arguments import Array
from ...core.color import linear_to_srgb
from ...pipeline import brdf, split_sum
from ...pipeline.brdf import Physical, Reflection
from ...vec import Vec
from .inspector import Contender, plain
from .table import RGB_COLUMNS, InspectorTable, Row, row_of

_Parts = list[tuple[str, Array]]
"""Named amounts of linear light, which add up to all that leaves the surface."""

_CURVES = {
    "neutral": "the neutral curve fits it below white",
    "aces": "the ACES film curve fits it below white",
    "none": "whatever is above 1 is clipped",
}


def light_tables(winner: Contender) -> Iterator[InspectorTable]:
    f, tone_map = winner.fragment, winner.surroundings.tone_map
    tables, parts = _physically_based(winner) if winner.is_physical else _blinn_phong(winner)
    yield from (table for table in tables if table.rows)
    parts.append(("Sum", np.sum([part for _, part in parts], axis=0)))
    note = ""
    if tone_map is not None:
        parts.append(("Tone-mapped", plain(f.linear_lit).clip(0, 1)))
        note = f"The sum is multiplied by an exposure of {tone_map.exposure:g}, "
        note += f"and then {_CURVES[tone_map.curve]}."
    yield InspectorTable("Linear light", RGB_COLUMNS, [_light_row(*part) for part in parts], note)


def _light_row(name: str, light: Array) -> Row:
    return row_of(name, light, linear_to_srgb(light))


def _name_of_surroundings(winner: Contender) -> str:
    return "Ambient" if winner.surroundings.environment is None else "Environment"


def _blinn_phong(winner: Contender) -> tuple[list[InspectorTable], _Parts]:
    f, factors = winner.fragment, []
    parts = [(_name_of_surroundings(winner), plain(f.blinn_phong_ambient(f.linear_color)))]
    for index, share in enumerate(winner.light_shares(), 1):
        light, name = share.light, f"Light {index}"
        factors.append(row_of(name, plain((light.share, light.cosine, share.highlight_factor))))
        parts.append((f"{name}, diffuse", share.diffuse))
        if share.highlight is not None:
            parts.append((f"{name}, highlight", share.highlight))
    if plain(f.emission).any():
        parts.append(("Emission", plain(f.emission)))
    note = "The share that shadow and distance leave, Lambert's cosine, and Blinn's highlight."
    return [InspectorTable("Lights", ("Arriving", "n · l", "(n · h)ˢ"), factors, note)], parts


def _physically_based(winner: Contender) -> tuple[list[InspectorTable], _Parts]:
    f, around = winner.fragment, winner.surroundings
    material = f.physical(f.linear_color, around.albedos)
    reflection, transmitted = split_sum.indirect(around, material)
    occlusion = plain(f.occlusion)[0]
    parts = _parts_of(_name_of_surroundings(winner), reflection, occlusion)
    factors = []
    for index, light in enumerate(f.lights, 1):
        d, v, n_dot_l, v_dot_h = brdf.microfacet_terms(material.facets, light.direction)
        fresnel = plain(brdf.fresnel(_head_on(material), v_dot_h)).mean()
        terms = (light.share, n_dot_l, *(() if light.is_fill else (d / np.pi, v, fresnel)))
        factors.append(row_of(f"Light {index}", plain(terms)))
        parts += _parts_of(f"Light {index}", brdf.direct(light, material))
    if plain(f.emission).any():
        parts.append(("Emission", plain(brdf.under_coat(material, f.emission))))
    note = (
        "D is how many mirrors face the halfway vector, V how few of them others hide, and F how "
        "much each reflects. Their product is the specular reflection, which a fill light lacks."
    )
    lights = InspectorTable("Lights", ("Arriving", "n · l", "D", "V", "F"), factors, note)
    return [
        _material(material, occlusion, transmitted),
        _surroundings(winner, material),
        lights,
    ], parts


def _parts_of(source: str, reflection: Reflection, share: float = 1.0) -> _Parts:
    ways = [(way, plain(light)) for way, light in reflection._asdict().items() if light is not None]
    return [(f"{source}, {way}", light * share) for way, light in ways if light.any()]


def _head_on(material: Physical) -> Vec:
    dielectric = material.f0 * material.specular_weight
    return Vec(dielectric + (material.color - dielectric) * material.metallic)


def _material(material: Physical, occlusion: float, transmitted: Vec | None) -> InspectorTable:
    rows = [
        row_of("Metallic", plain(material.metallic)),
        row_of("Roughness", plain(material.facets.roughness)),
        row_of("n · v", plain(material.facets.n_dot_v)),
        _light_row("Reflects head-on", plain(_head_on(material))),
    ]
    if occlusion != 1:
        rows.append(row_of("Occlusion", [occlusion]))
    if material.coat_facets is not None:
        rows.append(row_of("Clearcoat's share", plain(brdf.coat_share(material))))
    if transmitted is not None:
        rows.append(_light_row("Lets through", plain(transmitted)))
    note = (
        "The surface is a field of tiny mirrors, tilted at random by the roughness. A metal tints "
        "what they reflect. A non-metal reflects a little, and scatters the rest in its own colour."
    )
    return InspectorTable("Material", ("Value, r", "g", "b"), rows, note)


def _surroundings(winner: Contender, material: Physical) -> InspectorTable:
    around, rows = winner.surroundings, []
    if around.environment is not None:
        rows = [
            _light_row(
                "Around the normal", plain(split_sum.scattered(around, material.facets.normal))
            ),
            _light_row("In the mirrors", plain(split_sum.mirrored(around, material.facets))),
        ]
    note = (
        "The diffuse part takes the mean of all the sky that it faces. The specular part looks "
        "along the reflected ray, into a copy that was blurred for its roughness."
    )
    return InspectorTable("Environment", RGB_COLUMNS, rows, note)
