"""A drawing of each space: its axes, the house, the chosen vertex and the frustum."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ... import shapes
from ...api.frame import Frame
from ...api.rendering import EmptyPictureWarning, render
from ...core.arguments import Array
from ...core.matrices import scale, translate
from ...world.camera import Camera
from ...world.lines import Lines
from ...world.material import Material
from ...world.mesh import Mesh
from ...world.model import IDENTITY, Model
from ...world.texture import Texture
from ..base import Label, Viewpoint
from .chain import HEIGHT, WIDTH, MatrixChain, unprojected
from .house import house, outline

VIEWPOINT = Viewpoint(distance=12, azimuth=52, elevation=22, fov=40)
AXIS_COLORS = "#ff7b72", "#7ee787", "#79b8ff"
GRID, FRUSTUM, OUTLINE, SCREEN = "#343945", "#d9c58a", "#aeb6c4", "#2b3140"

HOUSE, HOUSE_OUTLINE = house(), outline(OUTLINE)
MARKER = shapes.sphere(0.08, 16, 8, materials=Material("white", is_unlit=True))
NDC_CUBE = shapes.box([(-1, -1, -1), (1, 1, 1)], FRUSTUM, width=1.5)
NEAR_FACE = [0, 4, 6, 2]
"""Of the cube's corners: anticlockwise on the screen, from the bottom left."""
LEFT_HANDED = scale((1, 1, -1))
"""NDC's z points away from the eye. Drawn along our own z, the house would be mirrored."""


@dataclass
class Diagram:
    placing: Array
    """From the space that is drawn to where the page's camera looks."""
    models: list[Model] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    note: str = ""
    world_to_shown: Array | None = None
    """Set if the world can be drawn here with a matrix alone."""

    def add(self, mesh: Mesh, transform: Array = IDENTITY[0]) -> None:
        self.models.append(Model(mesh, self.placing @ transform))

    def label(self, text: str, point: Sequence[float] | Array, color: str = "#ffffff") -> None:
        x, y, z, _ = (self.placing @ (*point, 1)).tolist()
        self.labels.append(Label(text, (x, y, z), color, "above"))

    def add_axes(self, length: float, names: str = "xyz") -> None:
        lengths = scale([length * (axis in names) for axis in "xyz"])
        self.add(shapes.axes(width=2.5), lengths)
        for name, end, color in zip(names, lengths[:3, :3], AXIS_COLORS, strict=False):
            self.label(name, end, color)

    def add_vertex(self, place: Array | None) -> None:
        if place is not None:
            point = [*place, 0][:3]
            self.label("(" + ", ".join(f"{n:g}" for n in place[:3].round(2) + 0.0) + ")", point)
            self.models.append(Model(MARKER, translate(self.labels[-1].at)))


def model_space(chain: MatrixChain, vertex: Array) -> Diagram:
    diagram = Diagram(translate((0, -1.6, 0)) @ scale(2.6))
    _add_grid(diagram, 8, 2)
    diagram.add(HOUSE)
    diagram.add_axes(1.7)
    diagram.add_vertex(vertex)
    return diagram


def world_space(chain: MatrixChain, vertex: Array) -> Diagram:
    diagram = _seen_from_outside(chain, np.eye(4), translate((-0.2, 0, 0.1)))
    diagram.add_vertex(chain.follow(vertex)["World"])
    return diagram


def view_space(chain: MatrixChain, vertex: Array) -> Diagram:
    diagram = _seen_from_outside(chain, chain.view, translate((0, 0, 3.4)))
    diagram.add_vertex(chain.follow(vertex)["View"])
    return diagram


def _seen_from_outside(chain: MatrixChain, from_world: Array, placing: Array) -> Diagram:
    diagram = Diagram(placing, world_to_shown=placing @ from_world)
    _add_grid(diagram, 6, 6, from_world)
    diagram.add(HOUSE, from_world @ chain.model)
    diagram.add_axes(2.7)
    corners = unprojected(NDC_CUBE.vertices, chain.projection @ chain.view)
    if corners is None:
        diagram.note = "No frustum can be drawn: P V flattens space, or w is not above 0 in it."
        return diagram
    diagram.add(NDC_CUBE.with_vertices(corners), from_world)
    diagram.add(_screen(corners[NEAR_FACE], picture_of(chain)), from_world)
    if chain.projection[3, :3].any():  # perspective, so there is an eye
        eye = np.linalg.solve(chain.view, (0, 0, 0, 1))
        to_corners = [(0, n) for n in range(1, 5)]
        sight_lines = Lines([eye[:3], *corners[NEAR_FACE]], to_corners, FRUSTUM + "66", width=1)
        diagram.add(sight_lines, from_world)
        diagram.label("eye", (from_world @ eye)[:3], FRUSTUM)
    return diagram


def ndc_space(chain: MatrixChain, vertex: Array) -> Diagram:
    diagram = Diagram(scale(2.1) @ LEFT_HANDED)
    diagram.add(NDC_CUBE)
    diagram.add(chain.in_ndc(HOUSE))
    diagram.add_axes(1.5)
    diagram.add_vertex(chain.follow(vertex).get("NDC"))
    diagram.label("near, z = -1", (0, -1, -1), FRUSTUM)
    diagram.label("far, z = 1", (-0.6, 1, 1), FRUSTUM)
    diagram.note = _why_unseen(picture_of(chain))
    return diagram


def screen_space(chain: MatrixChain, vertex: Array) -> Diagram:
    facing = np.eye(4)
    facing[:3, :3] = VIEWPOINT.camera(1).pose[:3, :3]
    pixel = 7.2 / WIDTH
    y_down = scale((pixel, -pixel, pixel)) @ translate((-WIDTH / 2, -HEIGHT / 2, 0))
    diagram = Diagram(facing @ y_down)
    picture = picture_of(chain)
    corners = np.array([(0, HEIGHT, -1), (WIDTH, HEIGHT, -1), (WIDTH, 0, -1), (0, 0, -1)])
    diagram.add(_screen(corners, picture))
    diagram.add_axes(HEIGHT / 3, "xy")
    diagram.add_vertex(chain.follow(vertex).get("Screen"))
    diagram.label(f"({WIDTH}, {HEIGHT})", (WIDTH - 40, HEIGHT, 0), OUTLINE)
    diagram.note = _why_unseen(picture)
    return diagram


SPACES: dict[str, Callable[[MatrixChain, Array], Diagram]] = {
    "Model": model_space,
    "World": world_space,
    "View": view_space,
    "NDC": ndc_space,
    "Screen": screen_space,
}


def on_its_way(part_of_m: Array, path: Sequence[Array], world_to_shown: Array) -> list[Model]:
    """The house's outline after a part of M, and the path that the vertex has taken so far."""
    trail = Lines(np.array(path), colors="white", width=1.5)
    return [Model(HOUSE_OUTLINE, world_to_shown @ part_of_m), Model(trail, world_to_shown)]


def picture_of(chain: MatrixChain) -> Frame:
    """What the lesson's camera sees: NDC's cube, looked at along its z."""
    along_z = Camera.orthographic((0, 0, 2), (0, 0, 0), height=2, near=1, far=3)
    stretched = Model(chain.in_ndc(HOUSE), scale((WIDTH / HEIGHT, 1, 1)) @ LEFT_HANDED)
    with warnings.catch_warnings(action="ignore", category=EmptyPictureWarning):
        return render(stretched, along_z, WIDTH, HEIGHT, "unlit", background=SCREEN)


def _why_unseen(picture: Frame) -> str:
    return "" if picture.mask.any() else "None of the house is inside the frustum."


def _screen(corners: Array, picture: Frame) -> Mesh:
    """The picture on a quad whose corners run anticlockwise from its bottom left."""
    pixels = Material(texture=Texture(picture.color, "clamp", is_pixelated=True), is_unlit=True)
    uvs = [(0, 0), (1, 0), (1, 1), (0, 1)]
    return Mesh(corners, [(0, 1, 2), (0, 2, 3)], uvs=uvs, materials=pixels)


def _add_grid(diagram: Diagram, cells: int, side: float, from_world: Array = IDENTITY[0]) -> None:
    just_under_the_axes = translate((0, -0.01, 0))
    diagram.add(shapes.grid_lines(cells, side, GRID), from_world @ just_under_the_axes)
