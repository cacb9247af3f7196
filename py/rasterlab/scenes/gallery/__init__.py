"""Sample models, shaped and painted by formulas so that the package needs no data files."""

from collections.abc import Callable

from ...world.mesh import Mesh
from ...world.model import Model
from ...world.scene_graph import SceneGraph
from ..base import Label
from . import classics, physical
from .astronaut import astronaut

SAMPLES: dict[str, Callable[[], list[Mesh] | SceneGraph]] = {
    "Porcelain teapot": classics.teapot,
    "Jewelled egg": physical.jewelled_egg,
    "Material grid": physical.material_grid,
    "Astronaut": astronaut,
    "Torus knot": classics.knot,
    "Ringed planet": classics.planet,
    "Brass lantern": classics.lantern,
    "Glass rings": classics.glass_rings,
    "Sea shell": classics.shell,
}
LABELS: dict[str, Callable[[list[Model]], list[Label]]] = {"Material grid": physical.grid_labels}
"""For the samples that need words beside them."""
