"""Model and image files. Readers turn a file into one `Mesh` and know nothing of the pipeline."""

from .errors import LoadError, LoadWarning
from .loading import MODEL_SUFFIXES, load
from .trimeshes import from_trimesh

__all__ = ["MODEL_SUFFIXES", "LoadError", "LoadWarning", "from_trimesh", "load"]
