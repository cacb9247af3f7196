"""The same scenes drawn by Mesa's OpenGL."""

import moderngl
import numpy as np
import pytest

import rasterlab as rl
from rasterlab import shapes

SIZE = 320, 240
VERTEX = """#version 330
uniform mat4 matrix; in vec3 position; in vec2 corner_uv; out vec2 uv;
void main() { gl_Position = matrix * vec4(position, 1); uv = corner_uv; }"""
FRAGMENT = """#version 330
uniform sampler2D image; in vec2 uv; out vec4 color;
void main() { color = texture(image, uv); }"""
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


def drawn_by_mesa(context, mesh, camera, filter):
    program = context.program(VERTEX, FRAGMENT)
    # OpenGL's rows go upwards: flipping y makes its fill rule and row order match ours.
    matrix = (
        np.diag([1, -1, 1, 1]) @ camera.projection(*SIZE, camera.near, camera.far) @ camera.view
    )
    program["matrix"].write(matrix.T.astype("f4").tobytes())
    image = mesh.materials[0].texture.image
    texture = context.texture(image.shape[1::-1], 4, image[::-1].tobytes())
    texture.build_mipmaps()
    texture.filter = FILTERS[filter]
    texture.use()
    vertices = context.buffer(np.hstack([mesh.vertices, mesh.uvs]).astype("f4"))
    content = [(vertices, "3f 2f", "position", "corner_uv")]
    target = context.simple_framebuffer(SIZE)
    target.use()
    target.clear()
    context.enable(moderngl.DEPTH_TEST)
    context.vertex_array(program, content, context.buffer(mesh.faces)).render()
    return np.frombuffer(target.read(components=4), np.uint8).reshape(*SIZE[::-1], 4)


@pytest.mark.parametrize("filter", FILTERS)
@pytest.mark.parametrize("name", SCENES)
def test_coverage_and_textured_colour_agree(context, name, filter):
    y, x = np.mgrid[:256, :256] * (2 * np.pi / 256)
    image = 0.5 + 0.45 * np.dstack(
        [np.sin(5 * x), np.sin(3 * y + np.sin(2 * x)), np.sin(7 * (x + y))]
    )
    shape, camera = SCENES[name]
    mesh = shape(materials=rl.Material(texture=image))
    theirs = drawn_by_mesa(context, mesh, camera, filter)
    ours = rl.render(mesh, camera, *SIZE, "unlit", filter=filter)
    is_theirs = theirs[..., 3] > 0
    both = ours.mask & is_theirs
    assert both.sum() / (ours.mask | is_theirs).sum() >= 0.999
    error = ours.color[both][:, :3].astype(float) - theirs[both][:, :3]
    assert 10 * np.log10(255**2 / max(np.mean(error**2), 1e-9)) >= 40
