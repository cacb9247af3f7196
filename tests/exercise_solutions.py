"""Right answers to the exercises, written apart from the textbook's and by other methods."""

RIGHT = {}

RIGHT["line"] = [
    """\
def line(a, b):
    dx, dy = b[0] - a[0], b[1] - a[1]
    n = int(max(abs(dx), abs(dy), 1))
    return [(math.floor(a[0] + dx * i / n), math.floor(a[1] + dy * i / n)) for i in range(n + 1)]
""",
    """\
def line(a, b):  # Bresenham
    x, y, last_x, last_y = (math.floor(part) for part in (*a, *b))
    dx, dy = abs(last_x - x), -abs(last_y - y)
    error = dx + dy
    while True:
        yield x, y
        if (x, y) == (last_x, last_y):
            return
        doubled = 2 * error
        if doubled >= dy:
            error += dy
            x += 1 if x < last_x else -1
        if doubled <= dx:
            error += dx
            y += 1 if y < last_y else -1
""",
    """\
import numpy
def line(a, b):
    steps = int(numpy.abs(numpy.subtract(a, b)).max())
    return numpy.floor(numpy.linspace(b, a, steps, endpoint=False))
""",
]

RIGHT["edge-function"] = [
    """\
def edge_function(a, b, p):
    ux, uy, vx, vy = b[0] - a[0], b[1] - a[1], p[0] - a[0], p[1] - a[1]
    return ux * vy - uy * vx
""",
    """\
def edge_function(a, b, p):  # the shoelace formula
    return sum(s[0] * e[1] - e[0] * s[1] for s, e in ((a, b), (b, p), (p, a)))
""",
    "edge_function = lambda a, b, p: np.cross([*a, 1], [*b, 1]) @ [*p, 1]\n",
]

RIGHT["fill"] = [
    """\
def covers(a, b, c, p):
    if edge_function(a, b, c) < 0:
        b, c = c, b
    for start, end in (a, b), (b, c), (c, a):
        value = edge_function(start, end, p)
        is_top = start[1] == end[1] and end[0] > start[0]
        is_left = end[1] < start[1]
        if value < 0 or (value == 0 and not (is_top or is_left)):
            return False
    return True
""",
    """\
def covers(a, b, c, p):  # nudge p right, and far less down
    p = p[0] + 2**-14, p[1] + 2**-28
    values = np.array([edge_function(s, e, p) for s, e in ((a, b), (b, c), (c, a))])
    return (values > 0).all() or (values < 0).all()
""",
    """\
def covers(a, b, c, p):  # count the edges that cross the row at or left of p
    from fractions import Fraction
    crossings = 0
    for (x0, y0), (x1, y1) in (a, b), (b, c), (c, a):
        if (y0 <= p[1]) != (y1 <= p[1]):
            slope = Fraction(x1 - x0) / Fraction(y1 - y0)
            crossings += Fraction(x0) + Fraction(p[1] - y0) * slope <= p[0]
    return crossings % 2
""",
]

RIGHT["barycentric"] = [
    """\
def barycentric(a, b, c, p):
    whole = edge_function(a, b, c)
    wa, wb = edge_function(b, c, p) / whole, edge_function(c, a, p) / whole
    return wa, wb, 1 - wa - wb
""",
    """\
def barycentric(a, b, c, p):
    return np.linalg.solve(np.float32([[*a, 1], [*b, 1], [*c, 1]]).T, np.float32([*p, 1]))
""",
]

RIGHT["z-buffer"] = [
    """\
def depth_test(z_buffer, x, y, z):
    if z >= z_buffer[y][x]:
        return False
    z_buffer[y][x] = z
    return True
""",
    """\
def depth_test(buffer, column, row, depth):
    before = buffer[row][column]
    buffer[row][column] = min(before, depth)
    return buffer[row][column] != before
""",
]

RIGHT["matrices"] = [
    """\
def model_matrix(scale, degrees, offset):
    c, s = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    x, y, z = offset
    grow = [[scale, 0, 0, 0], [0, scale, 0, 0], [0, 0, scale, 0], [0, 0, 0, 1]]
    turn = [[c, 0, s, 0], [0, 1, 0, 0], [-s, 0, c, 0], [0, 0, 0, 1]]
    move = [[1, 0, 0, x], [0, 1, 0, y], [0, 0, 1, z], [0, 0, 0, 1]]
    return product(move, product(turn, grow))


def view_matrix(eye, target, up):
    back = normalize([e - t for e, t in zip(eye, target)])
    right = normalize(cross(up, back))
    upward = cross(back, right)
    rows = [[*axis, -dot(axis, eye)] for axis in (right, upward, back)]
    return rows + [[0, 0, 0, 1]]
""",
    """\
def frame(x, y, z, origin):
    return np.vstack([np.column_stack([x, y, z, origin]), (0, 0, 0, 1)])

def model_matrix(scale, degrees, offset):
    w = scale * 1j ** (degrees / 90)
    return frame((w.real, 0, -w.imag), (0, scale, 0), (w.imag, 0, w.real), offset)

def view_matrix(eye, target, up):  # Gram and Schmidt, and an inverse
    z = np.array(normalize(np.subtract(eye, target)))
    y = normalize(up - z * (z @ up))
    return np.linalg.inv(frame(np.cross(y, z), y, z, eye))
""",
]

RIGHT["perspective"] = [
    """\
def perspective(fov, aspect, near, far):
    f = 1 / math.tan(math.radians(fov) / 2)
    A, B = (far + near) / (near - far), 2 * far * near / (near - far)
    return [[f / aspect, 0, 0, 0], [0, f, 0, 0], [0, 0, A, B], [0, 0, -1, 0]]


def to_screen(clip, width, height):
    x, y, z, w = clip[:4]
    return (x / w + 1) / 2 * width, (1 - y / w) / 2 * height, z / w
""",
    """\
def perspective(fov, aspect, near, far):  # squash the frustum to a box, then scale the box
    top = near * np.tan(np.pi * fov / 360)
    squash = [[near, 0, 0, 0], [0, near, 0, 0], [0, 0, near + far, near * far], [0, 0, -1, 0]]
    box = np.diag([1 / top / aspect, 1 / top, 2 / (near - far), 1])
    box[2, 3] = (near + far) / (near - far)
    return box @ squash

def to_screen(clip, width, height):
    return np.divide(clip[:3], clip[3]) * (width / 2, -height / 2, 1) + (width / 2, height / 2, 0)
""",
]

RIGHT["clipping"] = [
    """\
def clip_near(corners):
    kept = []
    for i in range(3):
        a, b = corners[i], corners[(i + 1) % 3]
        da, db = a[2] + a[3], b[2] + b[3]
        if da >= 0:
            kept.append(a)
        if (da >= 0) != (db >= 0):
            t = da / (da - db)
            kept.append([p + t * (q - p) for p, q in zip(a, b)])
    return kept
""",
    """\
def clip_near(corners):  # each corner that is cut off leaves the crossings beside it
    v = np.array(corners)
    d = v[:, 2] + v[:, 3]
    for i in (2, 0, 1):
        if d[i] > 0:
            yield v[i]
        else:
            for j in (i - 1, i - 2):
                if d[j] > 0:
                    yield (v[i] * d[j] - v[j] * d[i]) / (d[j] - d[i])
""",
]

RIGHT["perspective-correct"] = [
    """\
def perspective_correct(weights, ws):
    shares = [weight / w for weight, w in zip(weights, ws)]
    total = sum(shares)
    return [share / total for share in shares]
""",
    """\
def perspective_correct(weights, ws):
    shares = np.array([weights[k] * ws[k - 1] * ws[k - 2] for k in range(3)])
    return shares / shares.sum()
""",
]

RIGHT["bilinear"] = [
    """\
def mix(p, q, share):
    return [a + share * (b - a) for a, b in zip(p, q)]


def bilinear(image, u, v):
    height, width = len(image), len(image[0])
    x, y = u * width - 0.5, (1 - v) * height - 0.5
    left, top = math.floor(x), math.floor(y)
    s, t = x - left, y - top
    rows = image[top % height], image[(top + 1) % height]
    upper, lower = [mix(row[left % width], row[(left + 1) % width], s) for row in rows]
    return mix(upper, lower, t)
""",
    """\
def bilinear(image, u, v):  # a tent over each texel
    def tents(at, count):
        weights = np.zeros(count)
        for k in range(-1, count + 1):
            weights[k % count] += max(0, 1 - abs(at % 1 * count - k - 0.5))
        return weights
    return np.einsum("j,i,jic", tents(v, len(image))[::-1], tents(u, len(image[0])), image)
""",
]

RIGHT["mip-level"] = [
    """\
def mip_level(uv_per_x, uv_per_y, width, height):
    across = math.hypot(uv_per_x[0] * width, uv_per_x[1] * height)
    down = math.hypot(uv_per_y[0] * width, uv_per_y[1] * height)
    return math.log2(max(across, down, 1))
""",
    """\
def mip_level(uv_per_x, uv_per_y, width, height):
    squared = ((np.array([uv_per_x, uv_per_y]) * (width, height)) ** 2).sum(axis=1).max()
    return 0.5 * np.log2(squared) if squared > 1 else 0
""",
]

RIGHT["blinn-phong"] = [
    """\
def blinn_phong(normal, to_light, to_eye, shininess):
    diffuse = dot(normal, to_light)
    if diffuse <= 0:
        return 0, 0
    halfway = normalize([l + e for l, e in zip(to_light, to_eye)])
    return diffuse, max(dot(normal, halfway), 0) ** shininess
""",
    """\
def blinn_phong(n, l, e, shininess):
    cosine = (dot(n, l) + dot(n, e)) / math.sqrt(2 + 2 * dot(l, e))
    return np.maximum([dot(n, l), cosine], 0) ** (1, shininess) * (dot(n, l) > 0)
""",
]

RIGHT["render"] = [
    """\
def render(mesh, given, width, height):
    image = [[(0, 0, 0)] * width for y in range(height)]
    z_buffer = [[math.inf] * width for y in range(height)]
    to_clip = product(given.projection, given.view)
    for face in mesh:
        corners = []
        for corner in face:
            position = transform(given.model, [*corner[:3], 1])
            normal = transform(given.model, [*corner[3:6], 0])
            corners.append([*transform(to_clip, position), *position[:3], *normal[:3], *corner[6:]])
        kept = list(clip_near(corners))
        for k in range(1, len(kept) - 1):
            draw([kept[0], kept[k], kept[k + 1]], given, image, z_buffer)
    return image


def draw(corners, given, image, z_buffer):
    height, width = len(image), len(image[0])
    points = [to_screen(corner, width, height) for corner in corners]
    a, b, c = [point[:2] for point in points]
    ws = [corner[3] for corner in corners]

    def at(p):
        return interpolate(corners, perspective_correct(barycentric(a, b, c, p), ws))

    columns, rows = bounding_box(points, width, height)
    for y in rows:
        for x in columns:
            p = x + 0.5, y + 0.5
            if not covers(a, b, c, p):
                continue
            z = dot(barycentric(a, b, c, p), [point[2] for point in points])
            if depth_test(z_buffer, x, y, z):
                image[y][x] = colour(at(p), at((p[0] + 1, p[1])), at((p[0], p[1] + 1)), given)


def colour(here, across, down, given):
    uv, finest = here[10:], given.mipmaps[0]
    steps = [(other[10] - uv[0], other[11] - uv[1]) for other in (across, down)]
    level = mip_level(*steps, len(finest[0]), len(finest))
    texel = trilinear(given.mipmaps, uv, level)
    to_eye = normalize([e - p for e, p in zip(given.eye, here[4:7])])
    diffuse, highlight = blinn_phong(normalize(here[7:10]), given.to_light, to_eye, given.shininess)
    return [to_byte(t * (given.ambient + diffuse) + given.specular * highlight) for t in texel]
""",
]
RIGHT["render"].append(  # every pixel for every triangle, and uv measured backwards
    RIGHT["render"][0]
    .replace("bounding_box(points, width, height)", "range(width), range(height)")
    .replace("] + 1", "] - 0.5")
    .replace("(other[10] - uv[0], other[11] - uv[1])", "2 * np.subtract(other[10:], uv)")
    .replace("return image", "return np.uint8(image)")
)

SOLVED = {name: texts[0] for name, texts in RIGHT.items()}
