"""A 3D graphics pipeline in pure Python and numpy.

import rasterlab as rl
frame = rl.render(rl.load("model.obj"))
frame.save("model.png")  # and frame.depth, frame.mask, ...
"""

import importlib

from .camera import Camera
from .formats import LoadError, LoadWarning, from_trimesh, load
from .frame import Frame
from .light import DirectionalLight, PointLight
from .material import Material, Texture
from .matrices import rotate, scale, translate
from .mesh import Mesh
from .model import Model
from .pipeline.deform import Vertex
from .pipeline.fragment import Fragment
from .rendering import EmptyPictureWarning, render
from .shader import Shader, ShaderError


def __getattr__(name: str) -> object:
    """Import `rl.shapes`, `rl.scenes` and `rl.radiosity` on first use, to keep the start quick."""
    if name in ("radiosity", "scenes", "shapes"):
        return importlib.import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "Camera",
    "DirectionalLight",
    "EmptyPictureWarning",
    "Fragment",
    "Frame",
    "LoadError",
    "LoadWarning",
    "Material",
    "Mesh",
    "Model",
    "PointLight",
    "Shader",
    "ShaderError",
    "Texture",
    "Vertex",
    "from_trimesh",
    "load",
    "render",
    "rotate",
    "scale",
    "translate",
]
