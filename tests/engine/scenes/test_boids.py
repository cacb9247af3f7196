import numpy as np
import pytest

from rasterlab import fuser
from rasterlab.scenes.base import Pointer
from rasterlab.scenes.boids import Boids
from rasterlab.scenes.boids import flock as rules
from rasterlab.scenes.boids.flock import Flock, Urges
from rasterlab.scenes.boids.neighbours import near_pairs, sorted_into_grid
from rasterlab.scenes.still import render_scene


def offsets_and_nearness(position):
    """(3, N, N) from each point to each other one, and (N, N) whether that is under 1."""
    offsets = position[:, None, :] - position[:, :, None]
    return offsets, ((offsets**2).sum(axis=0) < 1) & ~np.eye(position.shape[1], dtype=bool)


@fuser.fused
def count_pairs(table, position, grid):
    for point, other, _ in near_pairs(position, grid):
        fuser.scatter_add(table, point * fuser.length(grid.cell) + other, 1)


@pytest.mark.parametrize("is_fused", [True, False])
@pytest.mark.parametrize(("count", "spread"), [(1, 1), (5, 0), (200, 0.3), (300, 2), (300, 60)])
def test_the_grid_finds_the_same_pairs_as_brute_force(is_fused, count, spread):
    random = np.random.default_rng(count)
    position = random.normal(0, spread, (3, count))
    position[:, 1::2] = position[:, :-1:2] + random.normal(0, min(spread, 0.5), (3, count // 2))
    position = (np.rint(position * 8) / 8).astype(np.float32)  # many lie on the walls of cells
    order, grid = sorted_into_grid(position)
    found = np.zeros((count, count), np.int32)
    with fuser.enabled(is_fused):
        count_pairs(found.ravel(), position[:, order].ravel(), grid)
    np.testing.assert_array_equal(found, offsets_and_nearness(position[:, order])[1])


@pytest.mark.parametrize("is_fused", [True, False])
def test_steering_is_the_three_rules_over_all_pairs(is_fused):
    flock = Flock(300, np.random.default_rng(1))
    offsets, is_near = offsets_and_nearness(flock.position.astype(float))
    distance, count = np.linalg.norm(offsets, axis=0), np.maximum(is_near.sum(axis=1), 1)
    away = -(offsets * is_near * (1 - distance) ** 2 / (distance**2 + 0.01)).sum(axis=2)
    to_their_pace = (flock.velocity @ is_near - flock.velocity * is_near.sum(axis=1)) / count
    to_their_middle = (offsets * is_near).sum(axis=2) / count
    wanted = (
        0.5 * rules.SEPARATION * away
        + 2 * rules.ALIGNMENT * to_their_pace
        + 3 * rules.COHESION * to_their_middle
    )
    with fuser.enabled(is_fused):
        np.testing.assert_allclose(flock.steering(Urges(0.5, 2.0, 3.0)), wanted, atol=1e-3)


def flown(**urges):
    """Vicsek's order among neighbours, their number, and the distance to the nearest one."""
    flock = Flock(300, np.random.default_rng(2))
    for _ in range(150):
        flock.step(1 / 30, Urges(**urges))
    offsets, is_near = offsets_and_nearness(flock.position)
    heading = flock.velocity / np.linalg.norm(flock.velocity, axis=0)
    nearest = np.sort(np.linalg.norm(offsets, axis=0), axis=1)[:, 1]
    return (heading.T @ heading)[is_near].mean(), is_near.sum() / 300, np.median(nearest)


def test_each_rule_has_its_known_effect():
    order, company, room = flown()
    assert order > 0.85
    assert flown(alignment=0.0)[0] < 0.5
    assert flown(cohesion=0.0)[1] < 0.7 * company
    assert flown(separation=0.0)[2] < 0.7 * room


def test_density_is_the_same_for_any_count():
    small, large = (Flock(count, np.random.default_rng(0)) for count in (2000, 20_000))
    assert large.radius**3 == pytest.approx(10 * small.radius**3)


def test_the_pointer_scares_and_attracts():
    def near_the_pointer(mode):
        scene = Boids()
        scene.set("pointer", mode)
        camera = scene.viewpoint.camera(1)
        scene.pointer(Pointer("move", 50, 50, 100, 100, camera))
        scene.run_for(2)
        across = camera.view[:2, :3] @ scene.flock.position / scene.flock.radius
        return (np.linalg.norm(across, axis=0) < 0.3).sum()

    scared, attracted, ignored = map(near_the_pointer, ["Scares", "Attracts", "Is ignored"])
    assert scared < 20
    assert attracted > max(2 * ignored, 300)


def test_birds_are_upright_rigid_and_point_where_they_fly():
    scene = Boids()
    scene.set("count", 500)
    transforms = scene.models()[0].transforms
    left, ahead = transforms[:, :3, 0], transforms[:, :3, 2]
    size = np.linalg.norm(ahead, axis=1, keepdims=True)
    velocity = scene.flock.velocity
    np.testing.assert_allclose(ahead / size, (velocity / np.linalg.norm(velocity, axis=0)).T, 1e-4)
    np.testing.assert_allclose(np.linalg.norm(left, axis=1), size[:, 0], 1e-4)
    np.testing.assert_allclose((left * ahead).sum(axis=1), 0, atol=1e-6)
    assert np.median(np.cross(ahead, left)[:, 1]) > 0
    assert len(np.unique(render_scene(scene, 320, 240).face_id)) > 1


@pytest.mark.parametrize("urges", [(0, 0, 3), (0, 3, 3), (3, 0, 0), (3, 3, 3)])
def test_extreme_settings_neither_scatter_nor_collapse_the_flock(urges):
    scene = Boids()
    scene.set("count", 600)
    for name, value in zip(Urges._fields, urges, strict=True):
        scene.set(name, value)
    for seconds in [1.0, 0, 1e-4, 3600] * 40:
        scene.advance(seconds)
    assert np.linalg.norm(scene.flock.position, axis=0).max() < 2 * scene.flock.radius
    assert offsets_and_nearness(scene.flock.position)[1].sum(axis=1).mean() < 3 * rules.CROWD
