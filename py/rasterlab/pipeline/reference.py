"""The textbook renderer: from a mesh to lit, textured pixels, in plain loops.

It is the lesson, the answer to the exercises, and the oracle that the fast stages must equal. It
needs nothing but Python: `python reference.py > floor.ppm`. To see the stages in order, begin at
`render`. Space is right-handed and the camera looks down its -z. On the screen, x runs right and y
down. Coverage follows Direct3D 11 (functional specification, section 3.4).
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

Vector = Sequence[float]
Vertex = Sequence[float]  # clip position (4), world position (3), normal (3) and uv (2)
Triangle = Sequence[Vector]
Matrix = Sequence[Vector]  # four rows of four, which act on column vectors
Image = Sequence[Sequence[Vector]]  # rows of colours, from the top
Lookup = Callable[[Triangle, Triangle, int, int], Vector]  # see reference_mipmaps.py


def dot(a: Vector, b: Vector) -> float:
    """For unit vectors, the cosine of the angle between them."""
    return sum(p * q for p, q in zip(a, b, strict=True))


def cross(a: Vector, b: Vector) -> Vector:
    """A vector at right angles to both, by the right-hand rule."""
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def normalize(a: Vector) -> Vector:
    """The same direction, with length 1."""
    return [part / math.hypot(*a) for part in a]


def interpolate(values: Sequence[Vector], weights: Vector) -> Vector:
    """The weighted sum of some vectors: of three corners' colours, say."""
    return [dot(parts, weights) for parts in zip(*values, strict=True)]


def transform(matrix: Matrix, vector: Vector) -> Vector:
    """The matrix times the vector."""
    return [dot(row, vector) for row in matrix]


def product(a: Matrix, b: Matrix) -> Matrix:
    """One matrix that does b, and then a."""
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
    rows = [(*axis, -dot(axis, eye)) for axis in (right, cross(back, right), back)]
    return *rows, (0, 0, 0, 1)


def perspective(fov: float, aspect: float, near: float, far: float) -> Matrix:
    """View space to clip space. The last row puts depth in w; z / w runs from -1 to 1."""
    focal = 1 / math.tan(math.radians(fov) / 2)
    return (
        (focal / aspect, 0, 0, 0),
        (0, focal, 0, 0),
        (0, 0, (far + near) / (near - far), 2 * far * near / (near - far)),
        (0, 0, -1, 0),
    )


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


def snapped(corners: Triangle) -> list[Vector]:
    """x and y on a grid of 1/256 pixel, where the edge functions have no rounding error."""
    return [[round(part * 256) / 256 for part in corner[:2]] for corner in corners]


def bounding_box(corners: Triangle, width: int, height: int) -> tuple[range, range]:
    """The picture's columns and rows that the box around a triangle touches."""
    xs, ys = ([math.floor(corner[k]) for corner in snapped(corners)] for k in (0, 1))
    columns = range(max(min(xs), 0), min(max(xs) + 1, width))
    return columns, range(max(min(ys), 0), min(max(ys) + 1, height))


def depth_test(z_buffer: list[list[float]], x: int, y: int, z: float) -> bool:
    """Whether a fragment is nearer than all before it at its pixel. If so, note its z."""
    is_nearest = z < z_buffer[y][x]
    if is_nearest:
        z_buffer[y][x] = z
    return is_nearest


def rasterize(points: Triangle, z_buffer: list[list[float]]) -> Iterator[tuple[int, int, Vector]]:
    """x, y and weights of each pixel where a triangle on the screen is the nearest so far."""
    a, b, c = snapped(points)
    za, zb, zc = (point[2] for point in points)
    columns, rows = bounding_box(points, len(z_buffer[0]), len(z_buffer))
    for y in rows:
        for x in columns:
            centre = x + 0.5, y + 0.5
            if covers(a, b, c, centre) and edge_function(a, b, c) != 0:
                weights = barycentric(a, b, c, centre)
                z = za + weights[1] * (zb - za) + weights[2] * (zc - za)  # linear on the screen
                if z <= 1 and depth_test(z_buffer, x, y, z):
                    yield x, y, weights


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


def blinn_phong(normal: Vector, to_light: Vector, to_eye: Vector, shininess: float) -> Vector:
    """Lambert's diffuse term and Blinn's highlight, for unit vectors. Both are 0 if unlit."""
    if dot(normal, to_light) <= 0:
        return 0, 0
    halfway = normalize(interpolate((to_light, to_eye), (1, 1)))
    return dot(normal, to_light), max(dot(normal, halfway), 0) ** shininess


def to_byte(linear: float) -> int:
    """Linear light as a level of sRGB, which spends more of its 256 on the dark tones."""
    linear = min(max(linear, 0), 1)
    encoded = linear * 12.92 if linear < 0.0031308 else 1.055 * linear ** (1 / 2.4) - 0.055
    return round(255 * encoded)


class Setup(NamedTuple):
    """All that a picture depends on, besides its mesh and size."""

    model: Matrix  # it may turn, move and scale evenly
    view: Matrix
    projection: Matrix
    eye: Vector
    to_light: Vector
    mipmaps: Sequence[Image]  # the texture in linear light, then any smaller copies
    ambient: float = 0.14
    specular: float = 0.12
    shininess: float = 40


def to_clip(corner: Vector, given: Setup) -> Vertex:
    """Take a mesh's corner, (x, y, z, nx, ny, nz, u, v), through the world to clip space."""
    position = transform(given.model, (*corner[:3], 1))
    normal = transform(given.model, (*corner[3:6], 0))  # w = 0: directions don't move
    clip = transform(given.projection, transform(given.view, position))
    return *clip, *position[:3], *normal[:3], *corner[6:]


def shade(texel: Vector, position: Vector, normal: Vector, given: Setup) -> Vector:
    """The linear colour of a texel, lit at a place in the world."""
    to_eye = normalize(interpolate((given.eye, position), (1, -1)))
    diffuse, highlight = blinn_phong(normalize(normal), given.to_light, to_eye, given.shininess)
    return [part * (given.ambient + diffuse) + given.specular * highlight for part in texel]


def render(
    mesh: Sequence[Triangle], given: Setup, width: int, height: int, lookup: Lookup | None = None
) -> Image:
    """Transform, clip, cover, test depth and shade: rows of sRGB bytes, on black."""
    image: list[list[Vector]] = [[(0, 0, 0)] * width for _ in range(height)]
    z_buffer = [[math.inf] * width for _ in range(height)]
    for face in mesh:
        kept = clip_near([to_clip(corner, given) for corner in face])
        for k in range(2, len(kept)):  # four corners make two triangles
            corners = kept[0], kept[k - 1], kept[k]
            points = [to_screen(corner, width, height) for corner in corners]
            ws = [corner[3] for corner in corners]
            for x, y, weights in rasterize(points, z_buffer):
                here = interpolate(corners, perspective_correct(weights, ws))
                position, normal, uv = here[4:7], here[7:10], here[10:]
                texel = lookup(corners, points, x, y) if lookup else bilinear(given.mipmaps[0], *uv)
                image[y][x] = [to_byte(part) for part in shade(texel, position, normal, given)]
    return image


if __name__ == "__main__":
    floor = [(x, 0, z, 0, 1, 0, x, z) for x, z in ((-4, 4), (4, 4), (0, -4))]
    eye, light, dark = (0, 2, 4), (0.9, 0.8, 0.6), (0.8, 0.2, 0.05)
    model, view = model_matrix(1, 20, (0, 0, 0)), view_matrix(eye, (0, 0, 0), (0, 1, 0))
    chequers = [[light, dark], [dark, light]]
    given = Setup(model, view, perspective(50, 1, 1, 10), eye, normalize((0, 1, -1)), [chequers])
    image = render([floor], given, 200, 200)
    print("P3 200 200 255", *(level for row in image for color in row for level in color))
