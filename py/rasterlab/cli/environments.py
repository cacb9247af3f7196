"""From the options to an environment."""

import os
from argparse import Namespace
from functools import lru_cache

from ..api.environment import Environment
from . import inputs
from .options import STUDIO


def environment_of(options: Namespace) -> Environment:
    name = options.environment or STUDIO
    if name == STUDIO:
        sky = Environment.studio()
    else:
        inputs.current().opened.add(os.path.abspath(name))
        sky = _loaded(name, inputs.identity(name), os.stat(name).st_mtime_ns)
    return Environment(sky, rotation=options.environment_rotation or 0)


@lru_cache(maxsize=1)
def _loaded(name: str, *version: object) -> Environment:
    """Read and prepared once, however many models a process draws."""
    return Environment.load(name)
