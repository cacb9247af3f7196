"""A 3D graphics pipeline in pure Python and numpy."""

from .material import Material, Texture
from .mesh import Mesh

__all__ = ["Material", "Mesh", "Texture"]
