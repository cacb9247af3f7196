"""A 3D graphics pipeline in pure Python and numpy.

import rasterlab as rl
frame = rl.render(rl.load("model.obj"))
frame.save("model.png")  # and frame.depth, frame.mask, ...
"""

import sys
from importlib import import_module
from importlib.util import find_spec

TYPE_CHECKING = False  # as `typing` has it, without the time that its import takes

if TYPE_CHECKING:
    from .public import *  # noqa: F403
else:

    def __getattr__(name):
        """Import on first use, so that the command line can take over Ctrl-C before numpy loads."""
        if name.isidentifier() and find_spec(f".{name}", __name__):
            return import_module(f".{name}", __name__)
        public = import_module(".public", __name__)
        globals().update({each: vars(public)[each] for each in ("__all__", *public.__all__)})
        if name not in globals():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]

    def __dir__():
        return sorted({*__getattr__("__all__"), *globals()})


if "IPython" in sys.modules:
    import_module(".notebook.previews", __name__).register()
