import numpy as np
import pytest

from rasterlab import fuser
from rasterlab.scenes.base import Pointer
from rasterlab.scenes.reaction_diffusion import RECIPES, SHAPES, ReactionDiffusion
from rasterlab.scenes.reaction_diffusion.gray_scott import DIFFUSION_U, Dish
from rasterlab.scenes.still import render_scene


def test_a_wave_of_u_fades_as_the_heat_equation_says():
    dish = Dish(48, 64)
    row, column = np.indices((48, 64))
    wave = np.sin(2 * np.pi * (row / 48 + column / 64) + 1)
    dish.u[...] = 0.5 + 0.4 * wave
    dish.run(200, 0.0, 0.0)
    left = np.exp(-DIFFUSION_U * 4 * np.pi**2 * (1 / 48**2 + 1 / 64**2) * 200)
    np.testing.assert_allclose(dish.u, 0.5 + 0.4 * left * wave, atol=5e-4)


def test_a_stirred_dish_settles_at_the_closed_form_steady_state():
    feed, kill, dish = 0.06, 0.05, Dish(4, 5)
    dish.u[...], dish.v[...] = 0.3, 0.35
    dish.run(1000, feed, kill)
    root = np.sqrt(1 - 4 * (feed + kill) ** 2 / feed)
    np.testing.assert_allclose(dish.u, (1 - root) / 2, rtol=1e-4)
    np.testing.assert_allclose(dish.v, feed / (feed + kill) * (1 + root) / 2, rtol=1e-4)


@pytest.mark.parametrize("is_fused", [True, False])
def test_there_is_no_seam_and_a_closed_dish_loses_nothing(is_fused):
    middle, corner = Dish(20, 30), Dish(20, 30)
    middle.drop(10, 15, 4, 0.5, 0.25)
    corner.drop(0, 0, 4, 0.5, 0.25)
    total = (middle.u + middle.v).sum()
    middle.run(51, 0.0, 0.0)
    with fuser.enabled(is_fused):
        corner.run(51, 0.0, 0.0)
    np.testing.assert_allclose(np.roll(corner.v, (10, 15), (0, 1)), middle.v, atol=1e-6)
    assert (corner.u + corner.v).sum() == pytest.approx(total, rel=1e-5)


@pytest.mark.parametrize("recipe", RECIPES)
def test_every_recipe_keeps_a_pattern(recipe):
    scene = ReactionDiffusion()
    scene.set("recipe", recipe)
    scene.run_for(4)
    assert 0.05 < (scene.dish.v > 0.18).mean() < 0.9


@pytest.mark.parametrize("feed", [0.01, 0.08])
@pytest.mark.parametrize("kill", [0.04, 0.07])
def test_the_sliders_ends_and_long_pauses_are_stable(feed, kill):
    scene = ReactionDiffusion()
    scene.set("feed", feed)
    scene.set("kill", kill)
    for seconds in [1.0, 0, 3600] * 6:
        scene.advance(seconds)
        scene.dish.drop(50, 50, 12, 1, 0)
        assert all(
            0 <= amount.min() <= amount.max() < 1.01 for amount in (scene.dish.u, scene.dish.v)
        )


@pytest.mark.parametrize("shape", SHAPES)
def test_paint_lands_under_the_pointer(shape):
    scene = ReactionDiffusion()
    scene.set("shape", shape)
    scene.advance(3)
    scene.press("clear")
    before = render_scene(scene, 160, 160, shading="unlit")
    camera = scene.viewpoint.camera(1)
    assert not scene.pointer(Pointer("down", 1, 1, 160, 160, camera, "left"))
    y, x = np.unravel_index(before.depth.argmin(), before.depth.shape)
    assert scene.pointer(Pointer("down", x + 0.5, y + 0.5, 160, 160, camera, "left"))
    changed = (render_scene(scene, 160, 160, shading="unlit").color != before.color).any(axis=2)
    np.testing.assert_allclose(np.argwhere(changed).mean(axis=0), (y, x), atol=1)


@pytest.mark.parametrize(("kill", "advice"), [(0.058, "Raise Kill"), (0.07, "Lower Kill")])
def test_a_pattern_that_is_lost_says_why_and_comes_back(kill, advice):
    scene = ReactionDiffusion()
    scene.set("kill", kill)
    for _ in range(40):
        if scene.note():
            break
        scene.run_for(1)
    assert advice in scene.note()
    scene.set("kill", 0.062)
    scene.run_for(2)
    assert scene.dish.v.std() > 0.05
    assert not scene.note()


def test_a_cleared_surface_stays_clear_while_the_rates_are_chosen():
    scene = ReactionDiffusion()
    scene.press("clear")
    scene.set("kill", 0.06)
    scene.run_for(0.1)
    assert scene.dish.v.max() < 1e-6
    assert "Drag on it" in scene.note()
