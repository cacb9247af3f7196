"""The manual's Python runs as written, its links lead somewhere, and its reference is true."""

import inspect
import re
import subprocess
import sys
from pathlib import Path
from types import FunctionType

import numpy as np
import pytest
import trimesh
from PIL import Image

import rasterlab as rl
from rasterlab import fuser, shapes
from rasterlab.pipeline import reference

CHECKOUT = Path(__file__).parents[2]
PAGES = {
    path.relative_to(CHECKOUT).as_posix(): path.read_text(encoding="utf-8")
    for path in [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
}
API = PAGES["docs/api.md"]


def blocks(page, language="python"):
    """Each is padded with empty lines, so that a traceback gives the page's line numbers."""
    found = re.finditer(rf"^```{language}\n(.*?)^```", PAGES[page], re.DOTALL | re.MULTILINE)
    return ["\n" * PAGES[page].count("\n", 0, match.start(1)) + match[1] for match in found]


def run(page, **names):
    """A page's blocks run in order and share their names, as in a notebook."""
    for block in blocks(page):
        here = block.replace('"/srv/textures"', '"."')
        exec(compile(here, CHECKOUT / page, "exec"), names)
    return names


def obj_text(mesh):
    return trimesh.Trimesh(mesh.vertices, mesh.faces).export(file_type="obj")


@pytest.fixture(autouse=True)
def _among_models(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("model.obj", "shed.obj"):
        Path(name).write_text(obj_text(shapes.sphere()))
    Path("room.mtl").write_text("newmtl wall\nKd 0.6 0.6 0.6\nnewmtl lamp\nKe 9 9 9\n")
    Path("room.obj").write_text(
        "mtllib room.mtl\nv -1 0 1\nv 1 0 1\nv 0 0 -1\nv 0 1 0\nv 0 1 -0.3\nv 0.3 1 0\n"
        "usemtl wall\nf 1 2 3\nusemtl lamp\nf 4 5 6\n"
    )


@pytest.mark.filterwarnings("error::UserWarning")  # such as an empty picture
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)])
def test_examples_run(page):
    trimesh.creation.box().export("box.stl")
    with open("box.stl", "rb") as upload:
        run(page, rl=rl, upload=upload, __package__="rasterlab.scenes")  # scenes.md adds a module


def test_the_shader_examples_draw():
    plain = rl.render("model.obj")
    shaded = rl.render("model.obj", shading=rl.Shader.from_source(blocks("docs/shaders.md")[0]))
    assert (shaded.mask != plain.mask).any()
    assert np.ptp(shaded.color[shaded.mask].astype(int) @ (1, 0, -1, 0)) > 100  # red and white


@pytest.mark.parametrize(
    ("page", "name"), [("docs/library.md", "points"), ("docs/cameras.md", "in_world")]
)
def test_points_from_pixels_lie_on_the_unit_sphere(page, name):
    points = run(page)[name]
    assert len(points) > 10_000
    np.testing.assert_allclose(np.linalg.norm(points, axis=1), 1, atol=0.003)


def test_the_pyrender_example_has_pyrenders_layout():
    names = run("docs/pyrender.md")
    assert names["color"].shape == (480, 640, 3)
    assert names["color"][240, 320].min() > 150  # lit from the front
    assert names["depth"][[0, 240], 320] == pytest.approx([0, 4], abs=0.01)


def test_the_quick_start_runs_in_pyodide(tmp_path):
    enter = f"import os; os.chdir({tmp_path.as_posix()!r})"
    script = tmp_path / "start.py"
    script.write_text("\n".join([enter, blocks("docs/library.md")[0], "frame.save('model.png')"]))
    subprocess.run(["node", CHECKOUT / "scripts/pyodide-python.js", script], check=True)
    with Image.open("model.png") as picture:
        np.testing.assert_allclose(picture.convert("RGBA"), rl.render("model.obj").color, atol=1)


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", PAGES[page], flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = (CHECKOUT / page).parent / (name or Path(page).name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def listed_signatures():
    text = "".join(blocks("docs/api.md", "text"))
    return dict(re.findall(r"^([\w.]+)\((.*?)\)$", text, re.DOTALL | re.MULTILINE))


@pytest.mark.parametrize(("name", "parameters"), listed_signatures().items())
def test_the_reference_gives_real_signatures(name, parameters):
    real = inspect.signature(
        eval(name, {each: getattr(rl, each) for each in rl.__all__})
    ).parameters.values()
    bare = [each.replace(annotation=each.empty) for each in real if each.name != "self"]
    assert inspect.signature(eval(f"(lambda {parameters}: None)")) == inspect.Signature(bare)


def test_the_reference_leaves_nothing_out():
    signed = set(listed_signatures())
    named = {name.split(".")[0] for name in signed} | set(re.findall(r"`([A-Z][a-z]\w+)`", API))
    assert named - {"True", "False", "ValueError", "TypeError"} == set(rl.__all__)
    methods = {
        f"{kind.__name__}.{name}"
        for kind in (rl.Camera, rl.Frame, rl.Mesh, rl.Model, rl.Shader)
        for name, member in vars(kind).items()
        if isinstance(member, FunctionType | classmethod) and not name.startswith("_")
    }
    assert methods <= signed


def test_the_way_to_a_pixel_is_the_one_that_a_triangle_takes():
    section = PAGES["docs/pipeline.md"].split("## The way to a pixel")[1].split("| From there")[0]
    rows = re.findall(r"^\| `(\S+)` \| .* \| (.*) \|$", section, re.MULTILINE)
    called = {}

    def note(frame, event, _):
        if event == "call":
            called[f"{Path(frame.f_code.co_filename).stem}.{frame.f_code.co_qualname}"] = None

    triangle = rl.Mesh([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 2)])
    with fuser.enabled(False):
        sys.setprofile(note)
        try:
            rl.render(triangle, None, 32, 32)
        finally:
            sys.setprofile(None)
    listed = [name for name, _ in rows]
    assert len(listed) > 8
    assert [name for name in called if name in listed] == listed
    for _, names in rows:
        assert set(re.findall(r"`(\w+)`", names)) <= vars(reference).keys()
