import itertools
import json
import tempfile
from pathlib import Path

import numpy as np
import pytest

from format_samples import Gltf, zipped
from rasterlab import shapes
from rasterlab.formats import images
from rasterlab.playground.opening import Held, Opening
from rasterlab.playground.session import Session

OBJ = "mtllib card.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl ink\nf 1/1 2/1 3/1\n"
OTHER_OBJ = "v 0 0 0\nv 2 0 0\nv 0 1 1\nf 1 2 3\n"
MTL = "newmtl ink\nKd 1 1 1\nmap_Kd maps/ink.png\n"
RED, BLUE = bytes([255, 0, 0, 255]), bytes([0, 0, 255, 255])
CARD = {"card/card.obj": OBJ, "card/card.mtl": MTL, "card/maps/ink.png": RED}
WALL = {
    "wall.obj": "mtllib w.mtl\nusemtl w\nv -2 -1 0\nv 2 -1 0\nv 0 2 0\nf 1 2 3\n",
    "w.mtl": "newmtl w\nKd 1 1 1\nKs 0 0 0\n",
}
SKY = {"sky.hdr": b"#?RADIANCE\n\n-Y 2 +X 4\n" + bytes([128, 64, 32, 127]) * 8}


@pytest.fixture(autouse=True)
def _images_are_their_bytes():
    images.use_decoder(lambda data: np.frombuffer(data, np.uint8).reshape(1, -1, 4))
    yield
    images.use_decoder(None)


class Page:
    """Holds drops for a session, as the page does."""

    def __init__(self, folder):
        self.folder, self.held, self.session = Path(tempfile.mkdtemp(dir=folder)), Held(), Session()

    def drop(self, files):
        drop = Path(tempfile.mkdtemp(dir=self.folder))
        for path, data in files.items():
            (drop / path).parent.mkdir(parents=True, exist_ok=True)
            (drop / path).write_bytes(data.encode() if isinstance(data, str) else data)
        return self.open(drop.name)

    def open(self, new):
        with tempfile.TemporaryDirectory() as scratch:
            job = self.folder, Path(scratch).resolve(), self.held, new, self.session.own_model
            outcome = Opening(*job, lambda fraction: None).attempt()
        self.held = outcome.held
        if outcome.model:
            self.session.show_model(outcome.model)
        if outcome.sky:
            self.session.show_sky(outcome.sky)
        return outcome

    @property
    def state(self):
        return json.loads(json.dumps(self.session.report()["state"]))

    @property
    def texel(self):
        texture = self.session.stage.scene.models()[0].mesh.materials[0].texture
        return texture and texture.image[0, 0].tobytes()

    def arrange(self):
        """Change the view as a user would, and give its state."""
        values = self.state["values"] | {"up": "+Z"}
        self.session.restore(self.state | {"values": values, "camera": {"azimuth": 77}})
        return self.state


@pytest.fixture
def page(tmp_path):
    return Page(tmp_path)


@pytest.mark.parametrize("order", [*itertools.permutations(["card.obj", "card.mtl", "ink.png"])])
@pytest.mark.parametrize("is_zipped", [False, True])
def test_files_arrive_in_any_order(page, order, is_zipped):
    contents = {"card.obj": OBJ, "card.mtl": MTL, "ink.png": RED}
    for name in order:
        files = {name: contents[name]}
        outcome = page.drop({f"{name}.zip": zipped(files)} if is_zipped else files)
        assert outcome.lacks_files == bool(outcome.warnings) == (name != order[-1])
    assert page.texel == RED


@pytest.mark.parametrize("order", [1, -1])
def test_a_gltf_waits_for_its_geometry(page, order):
    page.drop(CARD)
    gltf = Gltf()
    first, second = [{"a.gltf": gltf.text("data/a.bin")}, {"a.bin": gltf.binary}][::order]
    assert "a.bin" in page.drop(first).warnings[0]
    assert page.texel == RED
    assert len(page.drop(second).model.exhibit.scene[0].mesh.faces) == 2
    assert page.held == Held(shown=page.held.shown)


@pytest.mark.parametrize("model", [CARD, {"all.zip": zipped({"source/card.zip": zipped(CARD)})}])
@pytest.mark.parametrize("addition", [{"INK.png": BLUE}, {"new.zip": zipped({"ink.png": BLUE})}])
def test_a_texture_is_replaced_wherever_it_lies(page, model, addition):
    page.drop(model)
    state = page.arrange()
    assert "maps/ink.png is replaced" in page.drop(addition).news[0]
    assert (page.texel, page.state) == (BLUE, state)
    page.session = Session()
    page.open(None)
    assert page.texel == BLUE


def test_a_replacement_that_could_be_for_two_files_needs_its_folder(page):
    page.drop(CARD | {"card/old/ink.png": RED * 2})
    with pytest.raises(ValueError, match=r"card/maps/ink\.png or card/old/ink\.png"):
        page.drop({"ink.png": BLUE})
    page.drop({"maps/ink.png": BLUE})
    assert page.texel == BLUE


def test_a_new_model_takes_nothing_from_the_last(page):
    page.drop(CARD)
    outcome = page.drop({"b.obj": OBJ, "card.mtl": MTL})
    assert outcome.warnings == ["b.obj: can't find the texture 'maps/ink.png'"]
    assert page.texel is None


def test_a_file_that_waited_yields_to_the_model_s_own(page):
    page.drop({"ink.png": BLUE})
    page.drop(CARD)
    assert page.texel == RED


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a/b.fbx": "x", "a/ink.png": BLUE}, r"^a/b\.fbx: is an FBX"),
        ({"b.pdf": "%PDF-"}, r"^b\.pdf: is a PDF"),
        ({"b.zip": zipped({"c.3dm": "x"})}, r"^b\.zip/c\.3dm: is a Rhino"),
        ({"b.exr": b"v/1\x01"}, r"^b\.exr: .*save it as Radiance"),
        ({"b.hdr": "#?"}, r"^b\.hdr: its header"),
        ({"b.zip": "PK"}, r"^b\.zip: can't unpack"),
        ({"a.txt": "x", "b.txt": "x"}, "^What you opened holds no model"),
        ({".hidden": "x"}, "^What you opened holds no model"),
    ],
)
def test_what_is_no_model_is_named_and_changes_nothing(page, files, message):
    page.drop(CARD)
    with pytest.raises(ValueError, match=message):
        page.drop(files)
    assert page.texel == RED


def test_a_model_with_no_ending_is_told_by_content_and_can_be_completed(page):
    page.drop({"download": OBJ})
    page.drop({"card.mtl": MTL, "ink.png": RED})
    assert page.texel == RED


def test_the_view_stays_for_the_same_file_and_not_for_its_namesake(page):
    page.drop({"model.obj": OBJ})
    fresh, arranged = page.state, page.arrange()
    page.drop({"model.obj": OBJ})
    assert page.state == arranged
    page.drop({"model.obj": OTHER_OBJ})
    assert (page.state["camera"], page.state["values"]) == (fresh["camera"], fresh["values"])


@pytest.mark.parametrize("content", [OBJ, OTHER_OBJ], ids=["same", "namesake"])
def test_a_view_waits_through_reloads_for_the_file_that_it_names(page, tmp_path, content):
    page.drop({"model.obj": OBJ})
    state = arranged = page.arrange()
    for _ in range(2):
        page = Page(tmp_path)
        with pytest.warns(UserWarning, match=r"was of model\.obj"):
            page.session.restore(state)
        state = page.state
    page.drop({"model.obj": content})
    assert (page.state == arranged) == (page.state["camera"]["azimuth"] == 77) == (content == OBJ)


def test_a_view_that_names_a_file_without_a_digest_takes_any_of_that_name(page):
    with pytest.warns(UserWarning, match=r"was of model\.obj"):
        page.session.restore({"scene": "model", "values": {"sample": "model.obj", "up": "+Z"}})
    page.drop({"model.obj": OBJ})
    assert (page.state["values"]["sample"], page.state["values"]["up"]) == ("model.obj", "+Z")


def test_a_new_worker_takes_over_files_that_are_only_waiting(page):
    page.drop({"ink.png": RED})
    page.session = Session()
    page.open(None)
    page.drop({"card.obj": OBJ, "card.mtl": MTL})
    assert page.texel == RED


def offered(page):
    return {control.name for control in page.session.stage.scene.offered_controls()}


def middle_and_corner(page, **values):
    for name, value in values.items():
        page.session.set(name, value)
    page.session.tick(0, (32, 32, 1))
    return page.session.pixels[[16, 0], [16, 0], :3].astype(int).tolist()


@pytest.mark.parametrize("drops", [[WALL, SKY], [SKY, WALL], [WALL | SKY]], ids=range(3))
def test_a_panorama_lights_the_model_and_can_show_behind_it(page, drops):
    for files in drops:
        page.drop(files)
    page.session.choose("background", "#000000")
    # In an even light, a white matte wall sends back just that light: 1/4, 1/8 and 1/16.
    light, doubled = [137, 99, 71], [188, 137, 99]
    np.testing.assert_allclose(middle_and_corner(page, tone_map="None"), [light, [0] * 3], atol=2)
    seen = middle_and_corner(page, exposure=1.0, shows_environment=True)
    np.testing.assert_allclose(seen, [doubled, doubled], atol=2)

    state, page.session = page.state, Session()
    page.open(None)
    page.session.restore(state)
    assert middle_and_corner(page) == seen
    assert middle_and_corner(page, environment="Built-in studio")[1] == [0] * 3


def test_controls_of_light_are_offered_only_where_they_matter(page):
    page.drop(WALL)
    assert not offered(page) & {"environment", "exposure", "tone_map"}
    page.drop({"a.glb": Gltf().glb()})
    assert offered(page) & {"environment", "exposure", "tone_map"} == {"exposure", "tone_map"}
    page.drop(SKY)
    page.session.set("exposure", 2.0)
    page.drop(WALL)
    assert offered(page) >= {"environment", "shows_environment", "exposure"}
    assert page.state["values"]["exposure"] == 2


def test_a_view_names_its_panorama_and_keeps_its_settings_for_it(page, tmp_path):
    page.drop(SKY)
    page.session.set("environment_turn", 90)
    later = Page(tmp_path)
    with pytest.warns(UserWarning, match=r"lit by sky\.hdr"):
        later.session.restore(page.state)
    later.drop(SKY)
    assert later.state == page.state


@pytest.mark.parametrize(("size", "offset"), [(1e-9, 0), (1e9, 0), (1, 5e6)])
def test_a_model_is_framed_whatever_its_units_and_place(page, size, offset):
    def picture(size, offset):
        corners = shapes.cube(size).vertices + offset
        lines = [f"v {x!r} {y!r} {z!r}" for x, y, z in corners.tolist()]
        lines += [f"f {a} {b} {c}" for a, b, c in shapes.cube().faces + 1]
        page.drop({"box.obj": "\n".join(lines)})
        page.session.choose("ground", False)
        page.session.tick(0, (80, 60, 1))
        return page.session.frame.mask

    plain = picture(1, 0)
    assert 0.15 < plain.mean() < 0.6
    assert (picture(size, offset) != plain).sum() <= 2
