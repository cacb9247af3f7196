"""The library among its neighbours: threads, processes, long runs, Pillow and trimesh."""

import gc
import subprocess
import sys
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import trimesh
from PIL import Image

import rasterlab as rl
from rasterlab import fuser, shapes


def view(mesh, azimuth, side=48):
    return rl.render(mesh, rl.Camera.orbit((0, 0, 0), 3, azimuth), side, side, shadows=True)


@pytest.mark.parametrize("is_fused", [True, False])
def test_threads_share_a_new_mesh(is_fused):
    def work(mesh, azimuth):
        with fuser.enabled(is_fused):
            frame = view(mesh, azimuth)
            return frame.tobytes(), frame.depth.tobytes()

    shared = shapes.torus_knot(materials=rl.Material(texture=np.eye(8)))
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(work, [shared] * 24, range(24)))
    assert together == [work(shared, azimuth) for azimuth in range(24)]


def test_another_process_without_llvmlite_gives_the_same_bytes():
    program = """
import sys
sys.modules["llvmlite"] = None
import rasterlab as rl
from rasterlab import fuser, shapes
assert not fuser.is_active()
sys.stdout.buffer.write(rl.render(shapes.torus_knot(), samples=4).tobytes())"""
    other = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert other.stdout == rl.render(shapes.torus_knot(), samples=4).tobytes()


def test_nothing_is_kept_from_render_to_render():
    def work(count):
        for n in range(count):
            mesh = shapes.cube(1 + n / 1000, materials=rl.Material(texture=np.eye(16)))
            assert view(mesh, n, 16).depth.min() < 3
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    before, after = work(20), work(200)
    tracemalloc.stop()
    assert after - before < 200 * 500  # Python's own caches still vary; one z-buffer is 2,048 bytes


def test_a_frame_is_freed_without_the_garbage_collector():
    frame = weakref.ref(view(shapes.cube(), 0))
    assert frame() is None


def test_pillow_both_ways():
    frame = rl.render(
        shapes.cube(materials=rl.Material(texture=Image.new("P", (2, 2)))), width=9, height=7
    )
    image = Image.fromarray(frame)
    assert (image.mode, image.size) == ("RGBA", (9, 7))
    np.testing.assert_array_equal(image, frame.color)


def test_trimesh_objects():
    ball = trimesh.creation.icosphere(3)
    for scene in (ball, trimesh.Scene([ball]), rl.Model(ball)):
        frame = rl.render(scene, rl.Camera.look_at((0, 0, 4), (0, 0, 0)), 33, 33)
        assert frame.depth[16, 16] == pytest.approx(3, abs=0.01)


def test_kept_frames_and_their_views_are_never_overwritten():
    cube = shapes.cube()
    kept = [view(cube, azimuth, 1024).color[::2] for azimuth in range(3)]
    for azimuth in range(3):
        np.testing.assert_array_equal(kept[azimuth], view(cube, azimuth, 1024).color[::2])


@pytest.mark.parametrize(("level", "dtype"), [(13107, np.uint16), (0.2, np.float32)])
def test_wide_pillow_images_keep_their_level(level, dtype):
    assert rl.Texture(Image.fromarray(np.full((1, 1), level, dtype))).image.tolist() == [
        [[51, 51, 51, 255]]
    ]


def test_a_late_shutdown_is_silent():
    program = """
import sys, rasterlab as rl
sys.kept = [rl.render(rl.shapes.cube()), *sys.modules.values()]"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).stderr == b""
