"""Radiosity: lights a model by its own emissive materials, with every matte bounce.

    from rasterlab import radiosity
    lit = radiosity.solve(rl.load("room.obj"))
    rl.render(lit, shading="unlit").save("room.png")

`layout` divides the model into patches, with the help of `meshing`, `contacts`, `nodes`, `sides`
and `clusters`. `hemicube` measures what each sees of the others, `lamps` adds the direct light
(with `lamp_samples` and `form_factors`), `solution` bounces it around, and `skin` turns the result
into a mesh.
"""

from .baking import solve, solved
from .solution import Solution

__all__ = ["Solution", "solve", "solved"]
