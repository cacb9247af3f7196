import numpy as np
import pytest
from numpy.testing import assert_allclose

import rasterlab as rl
from geometry import FRONT, square
from rasterlab.formats import LoadWarning
from rasterlab.world.material import MAPS

MAP = {"index": 0}


@pytest.fixture
def material(gltf, image):
    return gltf.paint(image((10, 20, 30, 102)))


def test_the_default_material_is_opaque_rough_metal_with_one_side(mesh_of, gltf):
    gltf.attributes["COLOR_0"] = gltf.accessor([[1, 0, 0, 0.25]] * 4)
    mesh = mesh_of(gltf)
    (paint,) = mesh.materials
    assert (paint.metallic, paint.roughness, paint.color) == (1, 1, (1, 1, 1))
    assert (paint.alpha_mode, paint.is_double_sided, mesh.color_mixing) == (
        "opaque",
        False,
        "linear",
    )


def test_every_term_and_map(mesh_of, gltf, material):
    material["pbrMetallicRoughness"].update(
        metallicFactor=0.1, roughnessFactor=0.2, metallicRoughnessTexture=MAP
    )
    effects = {
        "emissive_strength": {"emissiveStrength": 4},
        "ior": {"ior": 1.33},
        "specular": {
            "specularFactor": 0.3,
            "specularColorFactor": [2, 1, 0],
            "specularTexture": MAP,
            "specularColorTexture": MAP,
        },
        "clearcoat": {
            "clearcoatFactor": 0.4,
            "clearcoatRoughnessFactor": 0.5,
            "clearcoatTexture": MAP,
            "clearcoatRoughnessTexture": MAP,
            "clearcoatNormalTexture": MAP,
        },
        "transmission": {"transmissionFactor": 0.6, "transmissionTexture": MAP},
    }
    material.update(
        normalTexture=MAP | {"scale": -2},
        occlusionTexture=MAP | {"strength": 0.7},
        emissiveTexture=MAP,
        emissiveFactor=[1, 0.5, 0],
        doubleSided=True,
        extensions={f"KHR_materials_{name}": values for name, values in effects.items()},
    )
    (paint,) = mesh_of(gltf).materials
    wanted = {
        **{"metallic": 0.1, "roughness": 0.2, "specular_weight": 0.3, "clearcoat": 0.4},
        **{"clearcoat_roughness": 0.5, "transmission": 0.6, "occlusion_strength": 0.7},
        **{"ior": 1.33, "normal_scale": -2, "emission": (4, 2, 0), "specular_tint": (2, 1, 0)},
        "is_double_sided": True,
    }
    assert {name: getattr(paint, name) for name in wanted} == wanted
    assert [slot for slot in MAPS if getattr(paint, slot) is not paint.texture] == ["opacity_map"]


def test_maps_of_one_image_share_its_pixels_but_not_their_placement(mesh_of, gltf, material):
    gltf.attributes["TEXCOORD_2"] = gltf.accessor([[255, 51]] * 4, "uint8", normalized=True)
    gltf.json["samplers"] = [{"magFilter": 9728}]
    gltf.json["textures"].append({"sampler": 0, "extensions": {"EXT_texture_webp": {"source": 0}}})
    transform = {"KHR_texture_transform": {"texCoord": 2}}
    material["occlusionTexture"] = {"index": 1, "texCoord": 1, "extensions": transform}
    mesh = mesh_of(gltf)
    color, occlusion = mesh.materials[0].texture, mesh.materials[0].occlusion_map
    assert color.image is occlusion.image
    assert [(t.uv_set, t.is_pixelated) for t in (color, occlusion)] == [(0, False), (2, True)]
    assert_allclose(mesh.extra_uvs[1][0], [1, 0.8], atol=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_any_texture_transform_reads_where_the_specification_says(mesh_of, gltf, material, seed):
    *offset, scale_u, scale_v, angle = np.random.default_rng(seed).uniform(-3, 3, 5).tolist()
    transform = {"offset": offset, "scale": [scale_u, scale_v], "rotation": angle}
    material["normalTexture"] = MAP | {"extensions": {"KHR_texture_transform": transform}}
    mesh = mesh_of(gltf)
    ours = np.c_[mesh.uvs, [1] * 4] @ np.reshape(mesh.materials[0].normal_map.uv_matrix, (2, 3)).T
    written = np.array([1j, 1 + 1j, 1, 0])  # u + vi
    scaled = written.real * scale_u + 1j * written.imag * scale_v
    theirs = scaled * np.exp(-1j * angle) + complex(*offset)
    assert_allclose(ours, np.c_[theirs.real, 1 - theirs.imag], atol=1e-6)


@pytest.mark.parametrize(("min_filter", "red"), [(9729, 255), (9987, 188)])
def test_a_sampler_without_mipmaps_keeps_a_palette_apart(mesh_of, gltf, image, min_filter, red):
    gltf.paint(image([[(255, 0, 0, 255), (0, 0, 255, 255)]]))
    gltf.attributes["TEXCOORD_0"] = gltf.accessor([[0.25, v] for v in (0, 0, 99, 99)])
    gltf.json.update(samplers=[{"minFilter": min_filter}], textures=[{"source": 0, "sampler": 0}])
    camera = rl.Camera.orthographic((0.5, 0.5, 1), (0.5, 0.5, 0), height=1)
    assert rl.render(mesh_of(gltf), camera, 4, 4, "unlit").color[2, 2, 0] == pytest.approx(
        red, abs=1
    )


def test_specular_glossiness(mesh_of, gltf, material):
    older = {
        "diffuseFactor": [0, 0, 1, 1],
        "specularFactor": [0.9, 0.4, 0],
        "glossinessFactor": 0.5,
    }
    material["extensions"] = {"KHR_materials_pbrSpecularGlossiness": older}
    (paint,) = mesh_of(gltf).materials
    assert (paint.color, paint.texture, paint.metallic, paint.roughness) == (
        (0, 0, 1),
        None,
        0,
        0.5,
    )
    reflectance = ((paint.ior - 1) / (paint.ior + 1)) ** 2 * np.array(paint.specular_tint)
    assert reflectance.tolist() == [0.9, 0.4, 0]

    older["specularGlossinessTexture"] = MAP
    (paint,) = mesh_of(gltf).materials
    assert paint.specular_tint_map.image[0, 0, :3].tolist() == [10, 20, 30]
    roughness = paint.roughness * paint.metallic_roughness_map.image[0, 0, 1] / 255
    assert roughness == pytest.approx(1 - 0.5 * 102 / 255)


def test_unlit_keeps_only_its_base_color(mesh_of, gltf, material):
    material.update(extensions={"KHR_materials_unlit": {}}, emissiveFactor=[1, 1, 1])
    (paint,) = mesh_of(gltf).materials
    assert (paint.is_unlit, paint.is_physical, paint.emission) == (True, False, (0, 0, 0))
    assert paint.texture


def test_an_effect_that_is_left_out_is_named_if_it_is_on(mesh_of, gltf, material):
    sheen = {"sheenColorFactor": [0, 0, 0]}
    material["extensions"] = {"KHR_materials_sheen": sheen, "KHR_materials_volume": {}}
    gltf.json["extensionsUsed"] = gltf.json["extensionsRequired"] = ["KHR_materials_sheen"]
    mesh_of(gltf)
    sheen["sheenColorFactor"][2] = 1
    with pytest.warns(LoadWarning, match="KHR_materials_sheen is left out"):
        mesh_of(gltf)


def test_nothing_glows_without_its_emission_map(mesh_of, gltf, material):
    gltf.json["textures"].append({"extensions": {"KHR_texture_basisu": {"source": 0}}})
    material.update(emissiveTexture={"index": 1}, emissiveFactor=[1, 1, 1])
    with pytest.warns(LoadWarning, match="KTX2"):
        assert mesh_of(gltf).materials[0].emission == (0, 0, 0)


def test_rough_glass_warns_and_clear_glass_does_not(mesh_of, gltf, material, recwarn):
    material["extensions"] = {"KHR_materials_transmission": {"transmissionFactor": 1}}
    with pytest.warns(LoadWarning, match="rough glass .KHR_materials_transmission"):
        mesh_of(gltf)
    material["pbrMetallicRoughness"]["metallicRoughnessTexture"] = MAP  # its green is 20 of 255
    mesh_of(gltf)
    assert not recwarn


@pytest.mark.parametrize(("min_filter", "levels"), [(9986, [0, 255]), (9987, [137, 225])])
def test_a_sampler_may_ask_for_the_nearest_texel_of_a_mipmap(
    mesh_of, gltf, material, min_filter, levels
):
    gltf.json["samplers"], gltf.json["textures"][0]["sampler"] = [{"minFilter": min_filter}], 0
    given = mesh_of(gltf).materials[0].texture
    # Two texels to a pixel, whose centre is a quarter of the way from one stripe to the next.
    stripes = rl.Texture(
        np.tile([[0.0, 0, 1, 1]], (4, 4)),
        offset=(1 / 32, 0),
        is_pixelated_afar=given.is_pixelated_afar,
    )
    frame = rl.render(square(materials=rl.Material(texture=stripes)), FRONT, 8, 8, "unlit")
    assert_allclose(frame.color[4, :, 0], levels * 4, atol=1)
