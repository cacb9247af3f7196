import numpy as np
import pytest

from rasterlab import fuser
from rasterlab.scenes.base import Pointer
from rasterlab.scenes.life import Life
from rasterlab.scenes.life.board import Board
from rasterlab.scenes.life.files import extent
from rasterlab.scenes.life.rule import Rule

BLACK = (0.0, 0.0, 0.0)


def life(pattern, size="128"):
    scene = Life()
    scene.set("size", size)
    scene.set("pattern", pattern)
    return scene


def after(board, generations):
    for _ in range(generations):
        board.step()
    return board.cells


def counted_out(cells, rule, wraps):
    """The next generation, from a plain count of the eight neighbours."""
    padded = np.pad(cells, 1, "wrap" if wraps else "constant")
    count = np.lib.stride_tricks.sliding_window_view(padded, (3, 3)).sum((2, 3)) - cells
    return np.where(cells, np.isin(count, list(rule.survival)), np.isin(count, list(rule.birth)))


@pytest.mark.parametrize("width", [1, 2, 31, 32, 33, 64, 75])
@pytest.mark.parametrize("wraps", [True, False])
def test_any_rule_on_any_board_agrees_with_counting(width, wraps):
    random = np.random.default_rng(width)
    for _ in range(20):
        rule = Rule(*(frozenset(np.flatnonzero(random.random(9) < 0.5).tolist()) for _ in "bs"))
        cells = random.random((random.integers(1, 12), width)) < random.random()
        board = Board(cells, rule, wraps)
        for _ in range(3):
            cells = counted_out(cells, rule, wraps)
            np.testing.assert_array_equal(after(board, 1), cells)
            assert board.population == cells.sum()


def test_the_r_pentomino_has_116_cells_at_generation_1103():
    scene = life("R-pentomino", "640")
    after(scene.board, 1103)
    assert scene.status() == {"Generation": "1,103", "Population": "116"}


def test_the_gosper_gun_has_period_30_and_fires_a_glider_each_time():
    board = life("Gosper glider gun").board
    gun = extent(board.cells)
    start = board.cells[gun]
    assert [n for n in range(1, 91) if (after(board, 1)[gun] == start).all()] == [30, 60, 90]
    assert board.population == 36 + 3 * 5


@pytest.mark.parametrize(
    ("name", "period", "shift"),
    [("Glider", 4, (1, 1)), ("Pulsar", 3, (0, 0)), ("Copperhead", 10, (-1, 0))],
)
def test_known_periods_and_speeds(name, period, shift):
    board = life(name).board
    moved = np.roll(board.cells, shift, (0, 1))
    assert [n for n in range(1, period + 1) if (after(board, 1) == moved).all()] == [period]


def test_diehard_vanishes_at_generation_130():
    board = life("Diehard").board
    assert after(board, 129).any()
    assert not after(board, 1).any()


def test_the_replicator_doubles_in_12_generations():
    assert after(life("Replicator (HighLife)").board, 12).sum() == 2 * 12


def test_a_glider_goes_around_wrapped_edges_and_ends_as_a_block_at_dead_ones():
    scene = life("Glider", "20")
    start = scene.board.cells
    np.testing.assert_array_equal(after(scene.board, 80), start)
    scene.set("edges", "Dead")
    assert after(scene.board, 80).sum() == 4


@pytest.mark.parametrize("frames", [8, 60, 144])
def test_the_rate_does_not_depend_on_the_frame_rate(frames):
    scene = life("Glider")
    for _ in range(frames):
        scene.advance(1 / frames)
    assert scene.board.generation == 30


def test_buttons():
    scene = life("Acorn")
    scene.press("step")
    assert scene.status() == {"Generation": "1", "Population": "8"}
    scene.press("clear")
    assert scene.status() == {"Generation": "0", "Population": "0"}
    assert not scene.paint(40, 30, BLACK)[5:-5, 8:-8, :3].any()
    scene.press("randomise")
    assert scene.board.cells.mean() == pytest.approx(0.3, abs=0.02)


@pytest.mark.parametrize(("name", "text"), [("rule", "B9/S23"), ("size", "5000"), ("size", "0x4")])
def test_a_refused_value_changes_nothing(name, text):
    scene = life("Glider")
    values, cells = dict(scene.values), scene.board.cells
    with pytest.raises(ValueError, match=text):
        scene.set(name, text)
    assert scene.values == values
    np.testing.assert_array_equal(scene.board.cells, cells)


def test_a_smaller_board_keeps_a_pattern_that_fits():
    scene = life("Glider")
    after(scene.board, 200)
    scene.set("size", "16 x 12")
    assert scene.status() == {"Generation": "200", "Population": "5"}


def drag(scene, start, end, button="left", **keys):
    for action, (x, y) in [("down", start), ("move", end), ("up", end)]:
        scene.pointer(Pointer(action, x, y, 320, 240, button=button, **keys))


def is_lit(scene):
    return scene.paint(320, 240, BLACK)[..., 1] > 200


def test_a_stroke_has_no_gaps_and_appears_under_the_pointer_after_pan_and_zoom():
    scene = life("Your own")
    scene.pointer(Pointer("zoom", 100, 80, 320, 240, zoom=3))
    drag(scene, (50, 50), (77, 61), "right")
    assert scene.board.population == 0
    drag(scene, (40.5, 100.5), (200.5, 100.5))
    assert is_lit(scene)[100, 40:201].all()
    assert not is_lit(scene)[110].any()
    drag(scene, (50, 50), (60, 70), "middle")
    assert is_lit(scene)[120, 50:211].all()
    drag(scene, (50.5, 120.5), (210.5, 120.5), shift=True)
    assert scene.board.population == 0


def test_zoom_keeps_the_cell_under_the_pointer():
    scene = life("Glider")
    before = scene.view.place_at(30, 200, 320, 240)
    scene.pointer(Pointer("zoom", 30, 200, 320, 240, zoom=2.5))
    np.testing.assert_allclose(scene.view.place_at(30, 200, 320, 240), before)


def test_time_stands_still_during_a_stroke():
    scene = life("Your own")
    scene.pointer(Pointer("down", 160, 120, 320, 240, button="left"))
    scene.advance(0.2)
    assert scene.board.population == 1
    scene.pointer(Pointer("up", 160, 120, 320, 240, button="left"))
    scene.advance(0.2)
    assert scene.board.population == 0


def test_a_single_cell_shows_from_any_distance():
    scene = life("Your own", "1024")
    scene.board.write(np.array([517]), np.array([499]), True)
    scene.view.touch_up()
    for _ in range(12):
        scene.pointer(Pointer("zoom", 160, 120, 320, 240, zoom=0.75))
        assert is_lit(scene).any()


@pytest.mark.parametrize("is_fused", [True, False])
def test_at_a_pixel_for_each_cell_the_picture_is_the_board(is_fused):
    scene = life("Random soup", "320 x 240")
    scene.view.span = 240
    scene.run_for(0.2)
    with fuser.enabled(is_fused):
        np.testing.assert_array_equal(is_lit(scene), scene.board.cells)
