"""Small models for the radiosity tests."""

import numpy as np

import rasterlab as rl
from rasterlab import shapes

GREY = rl.Material("#bcbcbc")
GREY_REFLECTANCE = ((0xBC / 255 + 0.055) / 1.055) ** 2.4
LAMP = rl.Material("black", emission=20)


def square(corner, u, v):
    """(2, 3, 3) a parallelogram that faces along u x v."""
    corner, u, v = np.array([corner, u, v], float)
    return np.array([corner, corner + u, corner + u + v, corner + v])[[[0, 1, 2], [0, 2, 3]], :]


def box(size, centre=(0, 0, 0), degrees=0):
    """(12, 3, 3) facing outwards."""
    cube = shapes.cube()
    turn = rl.rotate((0, 1, 0), degrees)[:3, :3]
    return ((cube.vertices * size) @ turn.T + centre)[cube.faces]


def model(*parts):
    """A mesh of (corners, material) pairs."""
    vertices = np.concatenate([corners for corners, _ in parts]).reshape(-1, 3)
    return rl.Mesh(
        vertices,
        np.arange(len(vertices)).reshape(-1, 3),
        materials=[material for _, material in parts],
        material_ids=np.arange(len(parts)).repeat([len(corners) for corners, _ in parts]),
    )


def lit_room(*furniture, walls=GREY):
    """A closed room from -1 to 1, with a lamp just under its ceiling."""
    lamp = square((-0.2, 0.99, -0.2), (0.4, 0, 0), (0, 0, 0.4))
    return model((box(2)[:, ::-1], walls), (lamp, LAMP), *furniture)


def mean_radiances(mesh, solution):
    """(materials, 3) over what is lit."""
    areas = solution.skin.areas * (
        mesh.material_ids[solution.skin.face] == np.c_[: len(mesh.materials)]
    )
    return areas @ solution.radiance() / areas.sum(axis=1, keepdims=True)


def points_of(solution):
    """Where each row of `solution.radiance()` lies in the model."""
    return solution.layout.placement.outward(solution.skin.points)


def to_a_wall(gap, height, length):
    """The form factor from a point on the floor to a wall that runs `length` on from beside it."""
    slant = np.hypot(gap, height)
    return (np.arctan(length / gap) - gap / slant * np.arctan(length / slant)) / (2 * np.pi)
