"""The same scenes drawn by Mesa's OpenGL."""

import moderngl
import numpy as np
import pytest

import rasterlab as rl
from rasterlab import shapes

SIZE = 320, 240
VERTEX = """#version 330
uniform mat4 matrix;
in vec3 corner, corner_normal; in vec2 corner_uv; out vec3 position, normal; out vec2 uv;
void main() {
  gl_Position = matrix * vec4(corner, 1);
  position = corner, normal = corner_normal, uv = corner_uv;
}"""
FRAGMENT = """#version 330
uniform sampler2D image; uniform bool is_lit; uniform vec4 eye; uniform vec3 lamp;
in vec3 position, normal; in vec2 uv; out vec4 color;
void main() {
  vec3 c = texture(image, uv).rgb;
  if (is_lit) {
    vec3 n = normalize(gl_FrontFacing ? -normal : normal), l = normalize(lamp - position);
    vec3 h = normalize(l + normalize(eye.xyz - position * eye.w));
    float light = dot(n, l) > 0 ? 9 / dot(lamp - position, lamp - position) : 0;
    c = c * (0.14 + light * dot(n, l)) + light * 0.5 * pow(max(dot(n, h), 0), 20);
  }
  color = vec4(mix(1.055 * pow(c, vec3(1 / 2.4)) - 0.055, 12.92 * c, step(c, vec3(0.0031308))), 1);
}"""
LAMP = 1, 2, 2
GL_SRGB8_ALPHA8 = 0x8C43
FILTERS = {
    "nearest": (moderngl.NEAREST, moderngl.NEAREST),
    "bilinear": (moderngl.LINEAR, moderngl.LINEAR),
    "trilinear": (moderngl.LINEAR_MIPMAP_LINEAR, moderngl.LINEAR),
}
SCENES = {
    "knot": (shapes.torus_knot, rl.Camera.look_at((1, 1, 2.4), (0, 0, 0), near=0.5, far=9)),
    "cut open": (shapes.torus, rl.Camera.look_at((0, 0.9, 1.6), (0, 0, 0), near=0.9, far=2.6)),
    "floor": (
        lambda **paint: shapes.grid(3, 3, 9, **paint),
        rl.Camera.look_at((0, 1, 2), (1, 0, -1), near=0.1, far=20),
    ),
    "orthographic": (shapes.sphere, rl.Camera.orthographic((2, 1, 3), (0, 0, 0), near=1, far=9)),
}


@pytest.fixture(scope="module")
def context():
    context = moderngl.create_standalone_context(backend="egl")
    yield context
    context.release()


def drawn_by_mesa(context, mesh, camera, filter, is_lit):
    program = context.program(VERTEX, FRAGMENT)
    program["is_lit"], program["lamp"] = is_lit, LAMP
    program["eye"] = tuple(camera.pose[:, 3 if camera.is_perspective else 2])
    # OpenGL's rows go upwards: flipping y makes its fill rule and row order match ours.
    matrix = (
        np.diag([1, -1, 1, 1]) @ camera.projection(*SIZE, camera.near, camera.far) @ camera.view
    )
    program["matrix"].write(matrix.T.astype("f4").tobytes())
    image = mesh.materials[0].texture.image
    texture = context.texture(
        image.shape[1::-1], 4, image[::-1].tobytes(), internal_format=GL_SRGB8_ALPHA8
    )
    texture.build_mipmaps()
    texture.filter = FILTERS[filter]
    texture.use()
    vertices = context.buffer(np.hstack([mesh.vertices, mesh.normals, mesh.uvs]).astype("f4"))
    content = [(vertices, "3f 3f 2f", "corner", "corner_normal", "corner_uv")]
    target = context.simple_framebuffer(SIZE)
    target.use()
    target.clear()
    context.enable(moderngl.DEPTH_TEST)
    context.vertex_array(program, content, context.buffer(mesh.faces)).render()
    return np.frombuffer(target.read(components=4), np.uint8).reshape(*SIZE[::-1], 4)


@pytest.mark.parametrize(
    ("filter", "shading"), [*((f, "unlit") for f in FILTERS), ("trilinear", "smooth")]
)
@pytest.mark.parametrize("name", SCENES)
def test_coverage_and_textured_colour_agree(context, name, filter, shading):
    y, x = np.mgrid[:256, :256] * (2 * np.pi / 256)
    image = 0.5 + 0.45 * np.dstack(
        [np.sin(5 * x), np.sin(3 * y + np.sin(2 * x)), np.sin(7 * (x + y))]
    )
    shape, camera = SCENES[name]
    mesh = shape(materials=rl.Material(texture=image, specular=0.5, shininess=20))
    theirs = drawn_by_mesa(context, mesh, camera, filter, shading == "smooth")
    ours = rl.render(
        mesh, camera, *SIZE, shading, filter=filter, lights=[rl.PointLight(LAMP, intensity=9)]
    )
    is_theirs = theirs[..., 3] > 0
    both = ours.mask & is_theirs
    assert both.sum() / (ours.mask | is_theirs).sum() >= 0.999
    error = ours.color[both][:, :3].astype(float) - theirs[both][:, :3]
    assert 10 * np.log10(255**2 / max(np.mean(error**2), 1e-9)) >= 40
