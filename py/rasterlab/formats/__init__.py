"""Model and image files. Readers turn a file into a scene and know nothing of the pipeline."""

from .errors import LoadError, LoadWarning
from .loading import MODEL_SUFFIXES, load, load_flat, load_scene
from .trimeshes import from_trimesh, scene_from_trimesh

__all__ = [
    "MODEL_SUFFIXES",
    "LoadError",
    "LoadWarning",
    "from_trimesh",
    "load",
    "load_flat",
    "load_scene",
    "scene_from_trimesh",
]
