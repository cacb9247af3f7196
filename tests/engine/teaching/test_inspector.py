"""The inspector's numbers, as the page gets them, against the frame and against closed forms."""

import json

import numpy as np
import pytest

import rasterlab as rl
from geometry import linear_light
from rasterlab import shapes
from rasterlab.api.counts import overdraw
from rasterlab.playground.teaching.inspector import contenders
from rasterlab.playground.teaching.tables import findings
from reflectance import khronos_neutral

FRONT = rl.Camera.look_at((0, 0, 3), (0, 0, 0), near=1, far=10)
CHECKS = np.indices((8, 8)).sum(axis=0) % 2 * 0.6 + 0.3


def report(frame, x, y):
    with np.errstate(all="ignore"):
        found = findings(frame.visibility, frame.color, frame.color, int(x), int(y))
    found = json.loads(json.dumps(found, default=lambda value: value.tolist(), allow_nan=False))
    tables = {t["title"]: {r["label"]: r["cells"] for r in t["rows"]} for t in found["tables"]}
    return found, tables


def numbers(cells):
    return np.array([float(c.replace("\N{MINUS SIGN}", "-").replace(",", "")) for c in cells])


def scene():
    ball = shapes.sphere(0.7, 12, 8, materials=rl.Material(texture=CHECKS, specular=0.6))
    copies = [rl.translate((0.8, 0, 0)), rl.translate((-0.8, 0, -0.5)) @ rl.scale((-1, 1, 1))]
    return [rl.Model(ball, rl.translate((0, 0.3, 0.3))), rl.Model(shapes.cube(), copies)]


@pytest.mark.parametrize(
    ("lens", "options"),
    [
        ({}, {"shadows": True}),
        ({"near": 2.7}, {"lights": [rl.PointLight((1, 2, 3), intensity=9)]}),
        ({"orthographic": True}, {"shading": "flat", "cull": True}),
        ({}, {"depth_test": False, "perspective_correct": False}),
    ],
)
def test_numbers_agree_with_the_frame(lens, options):
    frame = rl.render(scene(), rl.Camera.orbit((0, 0, 0), 3.5, **lens), 80, 60, **options)
    competing = overdraw(frame.visibility)
    for y, x in np.random.default_rng(5).permutation(np.argwhere(frame.mask))[:12]:
        found, tables = report(frame, x, y)
        assert found["color"] == "#" + frame.color[y, x, :3].tobytes().hex()
        assert len(tables["Fragments"]) == competing[y, x]
        ((name, won),) = [row for row in tables["Fragments"].items() if row[1][2] == "won"]
        assert name.replace(",", "").split()[1] == str(frame.face_id[y, x])
        assert numbers(won[1:2]) == pytest.approx(frame.depth[y, x], abs=1e-3)
        edges, on_screen, used = map(numbers, tables["Edges and weights"].values())
        assert used == pytest.approx(frame.barycentrics[y, x], abs=1e-3)
        assert edges / edges.sum() == pytest.approx(on_screen, abs=5e-3)
        assert on_screen @ found["corners"] == pytest.approx([x + 0.5, y + 0.5], abs=0.1)
        assert numbers(tables["Surface"]["Normal"]) == pytest.approx(frame.normals[y, x], abs=1e-3)
        *terms, total = map(numbers, tables["Linear light"].values())
        assert sum(terms) == pytest.approx(total, abs=4e-3)
        encoded = 255 * (1.055 * total.clip(0, 1) ** (1 / 2.4) - 0.055)
        assert encoded == pytest.approx(frame.color[y, x, :3], abs=1.5)
        assert tables["Final bytes"]["Shaded"] == tables["Final bytes"]["In the frame"]


def test_a_vertex_in_every_space():
    mesh = rl.Mesh([(1, 0, 0), (-1, 1, 0), (-1, -1, 0)], [(0, 1, 2)])
    camera = rl.Camera.look_at((0, 0, 3), (0, 0, 0), fov=90, near=1, far=7)
    frame = rl.render(rl.Model(mesh, rl.translate((0, 0, -1))), camera, 40, 40)
    spaces = {
        name: rows[0].tolist()
        for name, rows in contenders(frame.visibility, 20, 20)[0].spaces().items()
    }
    assert spaces == {
        "Model": [1, 0, 0, 1],
        "World": [1, 0, -1, 1],
        "View": [1, 0, -4, 1],
        "Clip": pytest.approx([1, 0, 3, 4]),
        "NDC": pytest.approx([0.25, 0, 0.75]),
        "Screen": [25, 20],
    }


def test_a_corner_behind_the_eye_has_no_place_on_the_screen():
    floor = rl.Mesh([(0, -0.5, 9), (4, -0.5, -4), (-4, -0.5, -4)], [(0, 1, 2)])
    _, tables = report(rl.render(floor, FRONT, 40, 40), 20, 35)
    assert tables["Vertices"]["Screen"][1].split("\n")[0] == "clipped"


def test_the_magnifier_marks_the_pixels_that_the_triangle_got():
    frame = rl.render(shapes.cube(), None, 40, 30, cull=True)
    found, _ = report(frame, 20, 15)
    marks = {(x, y): is_covered for x, y, _, is_covered in found["cells"]}
    assert marks == {(x, y): frame.face_id[y, x] == frame.face_id[15, 20] for x, y in marks}
    assert set(marks.values()) == {True, False}


def test_holes_glass_and_what_lies_behind():
    def sheet(z, **material):
        corners = [(-2, -2, z), (2, -2, z), (0, 2, z)]
        return rl.Mesh(corners, [(0, 1, 2)], materials=rl.Material(**material))

    sheets = [
        sheet(-1),
        sheet(1, opacity=0.1, alpha_mode="mask"),
        sheet(0.5, opacity=0.5),
        sheet(0),
    ]
    _, tables = report(rl.render(sheets, FRONT, 20, 20), 10, 10)
    assert [cells[1:] for cells in tables["Fragments"].values()] == [
        ["2.000", "cut out"],
        ["2.500", "won"],
        ["3.000", "shows through"],
        ["4.000", "hidden"],
    ]


def test_the_texel_is_that_of_the_image():
    paint = rl.Material(texture=[[(255, 0, 0), (0, 0, 255)]])
    sheet = rl.Model(shapes.grid(size=2, materials=paint), rl.rotate((1, 0, 0), 90))
    frame = rl.render(sheet, FRONT, 20, 20, "unlit", filter="nearest")
    texels = [numbers(report(frame, x, 10)[1]["Surface"]["Texel"]).tolist() for x in (6, 14)]
    assert texels == [[1, 0, 0], [0, 0, 1]]


def test_background_points_and_a_grey_shader():
    frame = rl.render(rl.Mesh([(0, 0, 0)]), FRONT, 20, 20, lambda f: 0.2, point_size=4)
    assert "background" in report(frame, 0, 19)[0]["summary"]
    found, tables = report(frame, 10, 10)
    assert found["summary"] == "Point 0 was alone here."
    assert tables["Final bytes"]["Shaded"] == ["51"] * 3


@pytest.mark.parametrize("name", ["triangle", "model", "terrain", "boids", "cloth", "radiosity"])
def test_every_scene_can_be_inspected(show, name):
    session = show(name, antialias="Always")
    y, x = np.argwhere(session.frame.mask)[session.frame.mask.sum() // 2]
    session.teaching.inspect((x + 0.5) / 96, (y + 0.5) / 72)
    session.picture()
    shaded, in_frame = session.teaching.findings()["tables"][-1]["rows"]
    assert shaded["cells"] == in_frame["cells"] == list(map(str, session.pixels[y, x, :3]))


@pytest.mark.parametrize(
    "options",
    [{}, {"environment": rl.Environment.studio(), "shadows": True, "exposure": 0.7}],
    ids=["default", "environment"],
)
def test_physically_based_terms_add_up_to_the_frame(options):
    maps = {"occlusion_map": CHECKS, "metallic_roughness_map": CHECKS}
    paint = rl.Material("#c06030", clearcoat=0.5, emission=0.05, **maps)
    frame = rl.render(shapes.sphere(materials=paint), FRONT, 40, 40, **options)
    for y, x in np.random.default_rng(5).permutation(np.argwhere(frame.mask))[:8]:
        _, tables = report(frame, x, y)
        *terms, total, shown = map(numbers, tables["Linear light"].values())
        assert sum(terms) == pytest.approx(total, abs=5e-3)
        assert khronos_neutral(total * options.get("exposure", 1)) == pytest.approx(shown, abs=2e-3)
        assert linear_light(frame.color[y, x, :3] / 255) == pytest.approx(shown, abs=5e-3)
        assert 0.3 <= numbers(tables["Material"]["Metallic"]) <= 0.9
        assert set(tables["Environment"]) == {"Around the normal", "In the mirrors"}
        assert len(tables["Lights"]["Light 1"]) == 5


def test_w_is_negative_behind_the_eye_even_without_near_clipping():
    floor = rl.Mesh([(0, -0.5, 9), (4, -0.5, -4), (-4, -0.5, -4)], [(0, 1, 2)])
    frame = rl.render(floor, FRONT, 40, 40, near_clip=False)
    y, x = np.argwhere(frame.mask)[0].tolist()
    assert contenders(frame.visibility, x, y)[0].spaces()["Clip"][:, 3] == pytest.approx([-6, 7, 7])


def test_final_bytes_end_with_what_the_canvas_shows(show):
    session = show(stage="Normals")
    session.teaching.inspect(0.5, 0.5)
    session.picture()
    *_, in_frame, on_canvas = session.teaching.findings()["tables"][-1]["rows"]
    assert in_frame["cells"] == list(map(str, session.frame.color[36, 48, :3]))
    assert on_canvas["cells"] == list(map(str, session.pixels[36, 48, :3])) != in_frame["cells"]


def test_a_line_can_be_inspected():
    frame = rl.render(rl.Lines([(-1, 0, 0), (1, 0, 0)], width=4), FRONT, 20, 20)
    found, tables = report(frame, 10, 10)
    assert found["summary"] == "Line 0 was alone here."
    assert tables["Final bytes"]["Shaded"] == ["255", "0", "0"]
