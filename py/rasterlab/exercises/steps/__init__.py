"""The course: a module for each exercise."""

from . import (
    barycentric,
    bilinear,
    blinn_phong,
    clipping,
    edge_function,
    fill,
    line,
    matrices,
    mip_level,
    perspective,
    perspective_correct,
    render,
    z_buffer,
)

EXERCISES = {
    step.EXERCISE.name: step.EXERCISE
    for step in (
        line,
        edge_function,
        fill,
        barycentric,
        z_buffer,
        matrices,
        perspective,
        clipping,
        perspective_correct,
        bilinear,
        mip_level,
        blinn_phong,
        render,
    )
}
"""In the order in which they are done. The last joins the other twelve."""
