"""The textbook renderer: from a mesh to lit, textured pixels, in plain loops.

It is the lesson, the answer to the exercises, and the oracle that the fast stages must equal. It
needs nothing but Python: `python reference.py > cube.ppm` draws a cube.

Space is right-handed and the camera looks down its -z. On the screen, x runs right and y down from
the top left corner. Coverage follows Direct3D 11 (functional specification, section 3.4).
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

Vector = Sequence[float]
Matrix = Sequence[Vector]
"""Four rows of four. It acts on column vectors, so in `product(a, b)`, b acts first."""
Image = Sequence[Sequence[Vector]]
"""Rows of colours in linear light, from the top."""
Vertex = Sequence[float]
"""Clip x, y, z and w, then any attributes: here world position (3), normal (3) and uv (2)."""

SUBPIXELS = 256


# Vectors and matrices


def dot(a: Vector, b: Vector) -> float:
    return sum(p * q for p, q in zip(a, b, strict=True))


def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def normalize(a: Vector) -> Vector:
    return [part / math.hypot(*a) for part in a]


def interpolate(values: Sequence[Vector], weights: Vector) -> Vector:
    """The weighted sum of some vectors: of three corners' colours, say."""
    return [dot(parts, weights) for parts in zip(*values, strict=True)]


def transform(matrix: Matrix, vector: Vector) -> Vector:
    return [dot(row, vector) for row in matrix]


def product(a: Matrix, b: Matrix) -> Matrix:
    return [interpolate(b, row) for row in a]


def model_matrix(scale: float, degrees: float, offset: Vector) -> Matrix:
    """Scale, then turn counter-clockwise about y as seen from above, then move."""
    c, s = scale * math.cos(math.radians(degrees)), scale * math.sin(math.radians(degrees))
    return (
        (c, 0, s, offset[0]),
        (0, scale, 0, offset[1]),
        (-s, 0, c, offset[2]),
        (0, 0, 0, 1),
    )


def view_matrix(eye: Vector, target: Vector, up: Vector) -> Matrix:
    """Move `eye` to the origin, and turn `target` onto -z. The rows are the camera's axes."""
    back = normalize(interpolate((eye, target), (1, -1)))
    right = normalize(cross(up, back))
    upward = cross(back, right)
    return (
        (*right, -dot(right, eye)),
        (*upward, -dot(upward, eye)),
        (*back, -dot(back, eye)),
        (0, 0, 0, 1),
    )


def perspective(fov: float, aspect: float, near: float, far: float) -> Matrix:
    """View space to clip space. The last row puts depth in w; z / w runs from -1 to 1."""
    focal = 1 / math.tan(math.radians(fov) / 2)
    return (
        (focal / aspect, 0, 0, 0),
        (0, focal, 0, 0),
        (0, 0, (far + near) / (near - far), 2 * far * near / (near - far)),
        (0, 0, -1, 0),
    )


# Clipping and the viewport


def clip_near(corners: Sequence[Vertex]) -> list[Vertex]:
    """The 0, 3 or 4 corners of what lies past the near plane, z = -w (Sutherland and Hodgman)."""
    kept = []
    for a, b in zip(corners, [*corners[1:], corners[0]], strict=True):
        past_a, past_b = a[2] + a[3], b[2] + b[3]
        if past_a >= 0:
            kept.append(a)
        if past_a * past_b < 0:
            t = past_a / (past_a - past_b)
            kept.append(interpolate((a, b), (1 - t, t)))
    return kept


def to_screen(clip: Vertex, width: int, height: int) -> Vector:
    """Divide by w, and stretch -1 to 1 over the picture: x and y in pixels, and z."""
    x, y, z, w = clip[:4]
    return (1 + x / w) * width / 2, (1 - y / w) * height / 2, z / w


# Which pixels


def line(a: Vector, b: Vector) -> Iterator[tuple[int, int]]:
    """The pixel that a line passes through at the centre of each column; if steep, of each row."""
    along = 1 if abs(b[1] - a[1]) > abs(b[0] - a[0]) else 0
    first, last = sorted((a[along], b[along]))
    for step in range(math.ceil(first - 0.5), math.ceil(last - 0.5)):
        t = (step + 0.5 - a[along]) / (b[along] - a[along])
        across = math.floor(a[1 - along] + t * (b[1 - along] - a[1 - along]))
        yield (across, step) if along else (step, across)


def edge_function(a: Vector, b: Vector, p: Vector) -> float:
    """Twice the area of triangle a, b, p; positive if it runs clockwise on the screen."""
    return (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0])


def is_top_or_left(a: Vector, b: Vector) -> bool:
    """For a clockwise triangle with y down: a top edge runs right, and a left edge runs up."""
    return b[1] < a[1] or (b[1] == a[1] and b[0] > a[0])


def covers(a: Vector, b: Vector, c: Vector, p: Vector) -> bool:
    """Whether a triangle of either winding holds p. Of its edges, it owns the top and left."""
    edges = [(b, c), (c, a), (a, b)] if edge_function(a, b, c) > 0 else [(c, b), (a, c), (b, a)]
    values = [(edge_function(start, end, p), is_top_or_left(start, end)) for start, end in edges]
    return all(value > 0 or (value == 0 and is_owned) for value, is_owned in values)


def barycentric(a: Vector, b: Vector, c: Vector, p: Vector) -> Vector:
    """How much of each corner p has: the share of the area that lies opposite that corner."""
    return [edge_function(*edge, p) / edge_function(a, b, c) for edge in ((b, c), (c, a), (a, b))]


def snapped(corners: Sequence[Vector]) -> list[Vector]:
    """x and y on a grid of 1/256 pixel, where the edge functions have no rounding error."""
    return [[round(part * SUBPIXELS) / SUBPIXELS for part in corner[:2]] for corner in corners]


def bounding_box(corners: Sequence[Vector], width: int, height: int) -> tuple[range, range]:
    """The picture's columns and rows that the box around a triangle touches."""
    xs, ys = ([math.floor(corner[k]) for corner in snapped(corners)] for k in (0, 1))
    columns = range(max(min(xs), 0), min(max(xs) + 1, width))
    return columns, range(max(min(ys), 0), min(max(ys) + 1, height))


class Step(NamedTuple):
    """One pixel of a bounding box."""

    x: int
    y: int
    edges: Vector
    """The edge function opposite each corner, in square pixels; positive inside."""
    weights: Vector
    is_covered: bool


def walk(corners: Sequence[Vector], width: int, height: int) -> Iterator[Step]:
    """Test the centre of each pixel in a triangle's bounding box."""
    a, b, c = snapped(corners)
    doubled_area = abs(edge_function(a, b, c))
    columns, rows = bounding_box(corners, width, height)
    for y in rows if doubled_area else ():
        for x in columns:
            centre = x + 0.5, y + 0.5
            weights = barycentric(a, b, c, centre)
            edges = [weight * doubled_area for weight in weights]
            yield Step(x, y, edges, weights, covers(a, b, c, centre))


def depth_test(z_buffer: list[list[float]], x: int, y: int, z: float) -> bool:
    """Whether a fragment is nearer than all before it at its pixel. If so, note its z."""
    is_nearest = z < z_buffer[y][x]
    if is_nearest:
        z_buffer[y][x] = z
    return is_nearest


def rasterize(triangles: Sequence[Sequence[Vector]], width: int, height: int) -> list[list[int]]:
    """The number of the nearest triangle at each pixel, or -1. Corners are screen x, y and z."""
    z_buffer = [[math.inf] * width for _ in range(height)]
    winners = [[-1] * width for _ in range(height)]
    for number, (a, b, c) in enumerate(triangles):
        for x, y, _, weights, is_covered in walk((a, b, c), width, height):
            # The divide by w left z a linear function of the screen, so plain weights are right.
            z = a[2] + weights[1] * (b[2] - a[2]) + weights[2] * (c[2] - a[2])
            if is_covered and z <= 1 and depth_test(z_buffer, x, y, z):
                winners[y][x] = number
    return winners


# What colour


def perspective_correct(weights: Vector, ws: Vector) -> Vector:
    """From the corners' weights on the screen, and their w, to their weights in space."""
    shares = [weight / w for weight, w in zip(weights, ws, strict=True)]
    return [share / sum(shares) for share in shares]


def bilinear(image: Image, u: float, v: float) -> Vector:
    """Mix the four texels nearest to (u, v). (0, 0) is the bottom left, and the image repeats."""
    height, width = len(image), len(image[0])
    x, y = u * width - 0.5, (1 - v) * height - 0.5  # texel centres are now whole numbers
    left, top, s, t = math.floor(x), math.floor(y), x % 1, y % 1
    texels = [image[(top + j) % height][(left + i) % width] for j in (0, 1) for i in (0, 1)]
    return interpolate(texels, ((1 - s) * (1 - t), s * (1 - t), (1 - s) * t, s * t))


def mip_level(uv_per_x: Vector, uv_per_y: Vector, width: int, height: int) -> float:
    """log2 of the texels that a pixel spans, given how uv changes to the next pixel; at least 0."""
    spans = [math.hypot(du * width, dv * height) for du, dv in (uv_per_x, uv_per_y)]
    return math.log2(max(*spans, 1))


def trilinear(mipmaps: Sequence[Image], uv: Vector, level: float) -> Vector:
    """Mix the two levels around `level`. Each image is half the size of the one before."""
    pair = [mipmaps[min(math.floor(level) + step, len(mipmaps) - 1)] for step in (0, 1)]
    return interpolate([bilinear(image, *uv) for image in pair], (1 - level % 1, level % 1))


def blinn_phong(normal: Vector, to_light: Vector, to_eye: Vector, shininess: float) -> Vector:
    """Lambert's diffuse term and Blinn's highlight, for unit vectors. Both are 0 if unlit."""
    if dot(normal, to_light) <= 0:
        return 0, 0
    halfway = normalize(interpolate((to_light, to_eye), (1, 1)))
    return dot(normal, to_light), max(dot(normal, halfway), 0) ** shininess


def to_byte(linear: float) -> int:
    """Linear light as a level of sRGB, which spends more of its 256 on the dark tones."""
    linear = min(max(linear, 0), 1)
    return round(
        255 * (linear * 12.92 if linear < 0.0031308 else 1.055 * linear ** (1 / 2.4) - 0.055)
    )


# The whole pipeline


class Setup(NamedTuple):
    """All that a picture depends on, besides its mesh and size."""

    model: Matrix
    """It may turn, move and scale evenly."""
    view: Matrix
    projection: Matrix
    eye: Vector
    to_light: Vector
    mipmaps: Sequence[Image]
    ambient: float = 0.14
    specular: float = 0.12
    shininess: float = 40


def shade(
    attributes_at: Callable[[float, float], Vector], x: float, y: float, given: Setup
) -> Vector:
    """The linear colour at a point on the screen: a texel, lit."""
    here = attributes_at(x, y)
    position, normal, uv = here[4:7], normalize(here[7:10]), here[10:]
    neighbours = attributes_at(x + 0.01, y)[10:], attributes_at(x, y + 0.01)[10:]
    uv_per_x, uv_per_y = (interpolate((other, uv), (100, -100)) for other in neighbours)
    image = given.mipmaps[0]
    texel = trilinear(given.mipmaps, uv, mip_level(uv_per_x, uv_per_y, len(image[0]), len(image)))
    to_eye = normalize(interpolate((given.eye, position), (1, -1)))
    diffuse, highlight = blinn_phong(normal, given.to_light, to_eye, given.shininess)
    return [part * (given.ambient + diffuse) + given.specular * highlight for part in texel]


def render(
    mesh: Sequence[Sequence[Vector]], given: Setup, width: int, height: int
) -> list[list[Vector]]:
    """Rows of sRGB bytes, on black. `mesh` lists triangles of (x, y, z, nx, ny, nz, u, v)."""
    world_to_clip = product(given.projection, given.view)
    triangles: list[Sequence[Vertex]] = []
    for face in mesh:
        corners = []
        for corner in face:
            position = transform(given.model, (*corner[:3], 1))
            normal = transform(given.model, (*corner[3:6], 0))  # w = 0: directions don't move
            corners.append(
                (*transform(world_to_clip, position), *position[:3], *normal[:3], *corner[6:])
            )
        kept = clip_near(corners)
        triangles += [(kept[0], kept[k], kept[k + 1]) for k in range(1, len(kept) - 1)]
    on_screen = [[to_screen(corner, width, height) for corner in each] for each in triangles]

    def color_of(number: int, x: int, y: int) -> Vector:
        corners, (a, b, c) = triangles[number], snapped(on_screen[number])

        def attributes_at(*point: float) -> Vector:
            ws = [corner[3] for corner in corners]
            return interpolate(corners, perspective_correct(barycentric(a, b, c, point), ws))

        return [to_byte(part) for part in shade(attributes_at, x + 0.5, y + 0.5, given)]

    return [
        [color_of(number, x, y) if number >= 0 else (0, 0, 0) for x, number in enumerate(row)]
        for y, row in enumerate(rasterize(on_screen, width, height))
    ]


if __name__ == "__main__":
    cube = []
    for normal in (1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1):
        axes = normal, normal[1:] + normal[:1], cross(normal, normal[1:] + normal[:1])
        square = [
            (*interpolate(axes, (1, 2 * u - 1, 2 * v - 1)), *normal, 2 * u, 2 * v)
            for u, v in ((0, 0), (1, 0), (1, 1), (0, 1))
        ]
        cube += [square[:3], square[2:] + square[:1]]
    eye, light, dark = (0, 3, 5), (0.9, 0.8, 0.6), (0.8, 0.2, 0.05)
    matrices = (
        model_matrix(1, 30, (0, 0, 0)),
        view_matrix(eye, (0, 0, 0), (0, 1, 0)),
        perspective(40, 1, 1, 10),
    )
    given = Setup(*matrices, eye, normalize((1, 3, 2)), [[[light, dark], [dark, light]]])
    print(
        "P3 200 200 255",
        *(level for row in render(cube, given, 200, 200) for color in row for level in color),
    )
