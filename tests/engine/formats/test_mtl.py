import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from rasterlab.formats import LoadError, LoadWarning, images, source
from rasterlab.world.mesh import CLAY

SHAPE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n"
FACE = "f 1/1 2/1 3/1\n"
MODEL = f"mtllib model.mtl\nusemtl paint\n{SHAPE}{FACE}"
RED = (255, 0, 0, 255)


@pytest.fixture
def material(read):
    def read_block(lines, others=()):
        return read(MODEL, {"model.mtl": f"newmtl paint\n{lines}", **dict(others)}).materials[0]

    return read_block


def test_values(material):
    paint = material("KD 0,25 0,5 1 # blue\nks 0.5\nNs 12,5\nKe 17, 12, 4\nd 0.5\nTr 0.1")
    assert (paint.color, paint.specular) == ((0.25, 0.5, 1), (0.5, 0.5, 0.5))
    assert (paint.shininess, paint.emission, paint.opacity) == (12.5, (17, 12, 4), 0.5)


@pytest.mark.parametrize(
    ("line", "opacity"), [("Tr 0.25", 0.75), ("Tr 1", 1), ("d -halo 0.5", 0.5)]
)
def test_opacity(material, line, opacity):
    assert material(line).opacity == opacity


def test_an_unreadable_value_is_named(material):
    with pytest.warns(LoadWarning, match="Kd spectral"):
        assert material("Kd spectral sun.rfl").color == pytest.approx(CLAY.color)


def test_a_black_metal_shows_its_tint_and_black_plastic_stays_black(material):
    assert material("Kd 0 0 0\nKs 1 0.214 0").color == pytest.approx((1, 0.5, 0), abs=1e-3)
    assert material("Kd 0 0 0\nKs 0.5 0.5 0.5").color == (0, 0, 0)


def test_a_texture_shows_through_black_and_takes_options(material, image):
    lines = "Kd 0 0 0\nmap_Kd -clamp on -s 2 0,5 1 -o -.25 -mm 0 1 2 old #1.png # worn"
    paint = material(lines, {"2 old #1.png": image(RED), "old #1.png": image(RED)})
    texture = paint.texture
    assert (paint.color, texture.wrap) == ((1, 1, 1), ("clamp", "clamp"))
    assert (texture.scale, texture.offset) == ((2, 0.5), (-0.25, 0))
    assert_array_equal(texture.image, [[RED]])


@pytest.mark.parametrize("others", [{}, {"denim.png": b"not an image"}])
def test_a_missing_or_damaged_texture_falls_back_to_kd(material, others):
    with pytest.warns(LoadWarning, match=r"denim\.png") as caught:
        paint = material("Kd 0 0.5 1\nmap_Kd C:\\cloth\\denim.png # blue", others)
    assert (paint.color, paint.texture, caught[0].message.missing) == (
        (0, 0.5, 1),
        None,
        "denim.png",
    )


def test_faces_without_uvs_show_kd(read, image):
    others = {"model.mtl": "newmtl paint\nKd 0 1 0\nmap_Kd a.png", "a.png": image(RED)}
    mesh = read(MODEL + "f 1 2 3\n", others)
    assert [mesh.materials[row].texture is None for row in mesh.material_ids] == [False, True]


@pytest.mark.parametrize("pixel", [(64, 64, 64, 255), (255, 255, 255, 64)])
def test_map_d_is_grey_or_alpha(material, image, pixel):
    assert material("map_d a.png", {"a.png": image(pixel)}).opacity_map.image[0, 0, 0] == 64


def test_map_d_that_repeats_the_colour_map_counts_once(material, image):
    paint = material("map_Kd a.png\nmap_d a.png", {"a.png": image((9, 9, 9, 128))})
    assert (paint.opacity_map, paint.texture.image[0, 0, 3]) == (None, 128)


def test_normals_lean_away_from_rising_ground(material, image):
    rows, columns = np.mgrid[:16, :16]
    heights = 8 * columns + 4 * (15 - rows)  # rises to the right and towards the top
    pixels = np.dstack([heights] * 3 + [np.full((16, 16), 255)])
    normal = material("bump -bm 100 a.png", {"a.png": image(pixels)}).normal_map.image[8, 8, :3]
    uphill = np.array([-8 * 16 / 255, -4 * 16 / 255, 1])
    assert_allclose(normal / 127.5 - 1, uphill / np.linalg.norm(uphill), atol=0.01)


def test_a_bump_map_that_holds_normals_is_kept(material, image):
    pixels = [[(150, 110, 250, 255), (0, 0, 0, 255)]]
    assert_array_equal(
        material("map_Bump a.png", {"a.png": image(pixels)}).normal_map.image, pixels
    )


@pytest.mark.parametrize(
    ("line", "files"),
    [
        ("garden shed.mtl", ["garden shed.mtl"]),
        ("wood.mtl metal.mtl # both", ["wood.mtl", "metal.mtl"]),
        ('"old wood.mtl" "new metal.mtl"', ["old wood.mtl", "new metal.mtl"]),
        ("CRATE.MTL", ["crate.mtl"]),
        ("crate#2.mtl", ["crate#2.mtl"]),
    ],
)
def test_library_names(read, line, files):
    others = {**dict.fromkeys(files, "newmtl other"), files[-1]: "newmtl paint\nKd 1 0 0"}
    assert read(MODEL.replace("model.mtl", line), others).materials[0].color == (1, 0, 0)


def test_a_hash_may_be_part_of_a_material_name(read):
    library = "newmtl Material #1\nKd 1 0 0\nnewmtl Material #25 # lid\nKd 0 1 0"
    mesh = read(MODEL.replace("paint", "Material #25"), {"model.mtl": library})
    assert mesh.materials[0].color == (0, 1, 0)


def test_missing_libraries_and_materials_are_named(read):
    with pytest.warns(LoadWarning, match=r"finishes\.mtl") as caught:
        assert read(MODEL.replace("model.mtl", "finishes.mtl")).materials == (CLAY,)
    assert [warning.message.missing for warning in caught] == ["finishes.mtl"]
    with pytest.warns(LoadWarning, match="'paint' is not defined"):
        read(MODEL, {"model.mtl": "newmtl chrome"})


def test_a_library_renamed_with_its_model_is_used(read):
    with pytest.warns(LoadWarning, match=r"untitled\.mtl"):
        mesh = read(MODEL.replace("model", "untitled"), {"model.mtl": "newmtl paint\nKd 1 0 0"})
    assert mesh.materials[0].color == (1, 0, 0)


def test_materials_share_a_texture_and_unused_ones_load_nothing(read, image):
    library = "newmtl paint\nmap_Kd a.png\nnewmtl b\nmap_Kd a.png\nnewmtl c\nmap_Kd gone.png"
    mesh = read(f"{MODEL}usemtl b\n{FACE}", {"model.mtl": library, "a.png": image(RED)})
    assert mesh.materials[0].texture is mesh.materials[1].texture is not None


def test_a_decoder_can_stop_the_load_before_the_geometry_is_read(read):
    class NotYet(BaseException):
        pass

    def decode_later(data):
        raise NotYet

    images.use_decoder(decode_later)
    with pytest.raises(NotYet):
        read(MODEL + "f 1 2 99", {"model.mtl": "newmtl paint\nmap_Kd a.png", "a.png": b"x"})


def test_texture_limits(material, image, monkeypatch):
    with pytest.raises(LoadError, match=r"a\.png.*16385x1"):
        material("map_Kd a.png", {"a.png": image([[RED] * 16385])})
    monkeypatch.setattr(source, "MAX_TEXELS", 3)
    with pytest.raises(LoadError, match="limit of 3 pixels"):
        material("map_Kd a.png\nmap_d b.png", dict.fromkeys(["a.png", "b.png"], image([RED] * 2)))


def test_physically_based_terms(material):
    paint = material("Pr 0.25\nPm 1\nPc 0.5\nPcr 0.1\nNi 1.45")
    assert (paint.is_physical, paint.roughness, paint.metallic) == (True, 0.25, 1)
    assert (paint.clearcoat, paint.clearcoat_roughness, paint.ior) == (0.5, 0.1, 1.45)
    assert not material("Ni 1.45").is_physical


def test_roughness_and_metal_maps_of_different_sizes_become_one(material, image):
    files = {"r.png": image([[[10] * 4, [20] * 4]]), "m.png": image((30, 0, 0, 255))}
    paint = material("Pm 0\nmap_Pr r.png\nmap_Pm -imfchan r m.png", files)
    assert paint.metallic_roughness_map.image[0, :, 1:3].tolist() == [[10, 30], [20, 30]]
    assert (paint.roughness, paint.metallic) == (1, 1)
    assert material("map_Pr r.png", files).metallic == 0


@pytest.mark.parametrize(("line", "level"), [("", 1), ("Ke 0 0 0", 1), ("Ke 3", 3)])
def test_ke_scales_its_map(material, image, line, level):
    paint = material(f"{line}\nmap_Ke glow.png", {"glow.png": image(RED)})
    assert (paint.emission, tuple(paint.emission_map.image[0, 0])) == ((level,) * 3, RED)


def test_filler_grey_does_not_darken_a_texture(read, image):
    model = MODEL.replace(" 0\nv", " 0 0.75 0.75 0.75\nv")
    files = {"model.mtl": "newmtl paint\nmap_Kd a.png", "a.png": image(RED)}
    assert read(model, files).colors is None
    assert read(model, {"model.mtl": "newmtl paint"}).colors[0, 0] == 0.75
