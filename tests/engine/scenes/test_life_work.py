"""What is drawn in Life is not lost."""

import itertools
import json

import numpy as np
import pytest

from rasterlab.playground.session import Session
from rasterlab.scenes.life.board import Board
from rasterlab.scenes.life.history import board_in, text_of
from rasterlab.scenes.life.rule import Rule

SCREEN = (200, 150)
GLIDER = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]


def click(session, x, y, **how):
    """At this many cells from the middle. A cell is a pixel."""
    place = {"x": (100.5 + x) / 200, "y": (75.5 + y) / 150, "button": "left", **how}
    session.tick(0.2, SCREEN, [{"action": action, **place} for action in ("down", "up")])
    session.tick(0.2, SCREEN)


def alive(session):
    board = session.stage.scene.board
    ys, xs = np.nonzero(board.cells)
    return list(zip(xs - board.width // 2, ys - board.height // 2, strict=True))


def reopened(state):
    session = Session()
    session.restore(json.loads(json.dumps(state)))
    return session


@pytest.fixture
def drawn():
    """A glider, clicked in while the game was playing."""
    session = reopened({"scene": "life", "values": {"pattern": "Your own", "size": "200 x 150"}})
    session.stage.scene.view.span = 150
    for cell in GLIDER:
        click(session, *cell)
    return session


def test_drawing_pauses_so_that_clicked_cells_live(drawn):
    assert alive(drawn) == GLIDER
    assert drawn.report()["settings"]["playing"] is False


def test_the_eraser_takes_one_cell(drawn):
    click(drawn, 1, 2, shift=True)
    assert alive(drawn) == [(1, 0), (2, 1), (0, 2), (2, 2)]


@pytest.mark.parametrize("has_slipped", [False, True])
def test_a_pinch_draws_nothing(drawn, has_slipped):
    drawn.choose("playing", True)
    steps = [("down", 1, 0.3), *[("move", 1, 0.33)] * has_slipped, ("down", 2, 0.6)]
    steps += [("move", 2, 0.8), ("up", 2, 0.8), ("up", 1, 0.3)]
    for action, finger, x in steps:
        contact = {"action": action, "id": finger, "x": x, "y": 0.2, "button": "left"}
        drawn.tick(0, SCREEN, [contact | {"is_touch": True}])
    assert alive(drawn) == GLIDER
    assert drawn.report()["settings"]["playing"] is True


@pytest.mark.parametrize(
    "act",
    [
        lambda session: session.set("pattern", "Pulsar"),
        lambda session: session.set("size", "2"),
        lambda session: session.press("clear"),
        lambda session: session.press("randomise"),
        lambda session: session.press("step"),
        lambda session: session.open_text("3o!", ""),
        lambda session: click(session, 9, 9),
    ],
)
def test_undo_and_redo_go_through_any_change_and_a_scene_switch(drawn, act):
    act(drawn)
    changed = alive(drawn)
    assert changed != GLIDER
    drawn.select("cube")
    drawn.select("life")
    drawn.press("undo")
    assert alive(drawn) == GLIDER
    assert drawn.report()["state"]["values"]["size"] == "200 x 150"
    drawn.press("redo")
    assert alive(drawn) == changed


def test_the_menu_and_a_reload_return_to_the_drawing(drawn):
    drawn.press("step")
    assert alive(reopened(drawn.report()["state"])) == GLIDER
    drawn.set("size", "2")
    drawn.set("pattern", "Acorn")
    drawn.set("pattern", "Your own")
    assert alive(drawn) == GLIDER


def test_drawing_on_a_board_that_has_run_starts_another_drawing(drawn):
    first = drawn.report()["state"]["life"]["drawing"]
    click(drawn, 9, 9)
    assert drawn.report()["state"]["life"]["drawing"] == first
    drawn.press("step")
    click(drawn, 20, 9)
    assert drawn.report()["state"]["life"]["drawing"] not in (first, None)


def test_only_scribbles_on_a_random_soup_are_stored_over_each_other():
    def drawings_made(session):
        names = set()
        for _ in range(2):
            session.press("step")
            session.stage.scene.board.write(np.array([9]), np.array([9]), False)
            click(session, 9, 9)
            names.add(session.report()["state"]["life"]["drawing"])
        return names

    soup, pasted = (reopened({"scene": "life", "values": {"size": "256"}}) for _ in range(2))
    assert len(drawings_made(soup)) == 1
    pasted.stage.scene.open_text(pasted.stage.scene.press("export").text, "machine.rle")
    first = pasted.report()["state"]["life"]["drawing"]
    assert len(drawings_made(pasted) - {first}) == 2
    assert pasted.stage.scene.board.population > 10_000


def test_a_link_holds_the_cells_and_the_view_or_says_that_it_cannot(drawn):
    drawn.press("step")
    drawn.tick(0, SCREEN, [{"action": "zoom", "x": 0.4, "y": 0.4, "zoom": 3}])
    visitor = reopened(drawn.shared())
    assert alive(visitor) == alive(drawn) != GLIDER
    assert visitor.report()["status"] == {"Generation": "1", "Population": "5"}
    assert visitor.stage.scene.view.saved() == drawn.stage.scene.view.saved()
    with pytest.warns(UserWarning, match="can't hold these .* cells"):
        assert reopened({"scene": "life"}).shared()["life"] == {}


def test_any_board_survives_as_text():
    random = np.random.default_rng(5)
    for _ in range(20):
        cells = random.random(random.integers(1, 70, 2)) < random.random()
        board = board_in(text_of(Board(cells, Rule.parse("B36/S2"), False, 7)))
        np.testing.assert_array_equal(board.cells, cells)
        assert (str(board.rule), board.wraps, board.generation) == ("B36/S2", False, 7)


STORED = {"version": 1, "width": 3, "height": 2, "wraps": True, "generation": 4, "rule": "B3/S23"}
STORED["cells"] = "eJxbAgAApQCl"


def test_a_drawing_of_version_1_opens():
    assert board_in(json.dumps(STORED)).cells.tolist() == [[1, 0, 1], [0, 0, 1]]


@pytest.mark.parametrize(
    "change", [{"version": 2}, {"width": 9999}, {"height": 50}, {"cells": "eJx"}, {"rule": 1}]
)
def test_a_damaged_drawing_is_refused(change):
    with pytest.raises(ValueError, match="damaged"):
        board_in(json.dumps(STORED | change))


def test_undo_retraces_any_actions_and_redo_retraces_that(drawn):
    random = np.random.default_rng(2)
    actions = [
        lambda: click(drawn, *random.integers(-9, 9, 2)),
        lambda: drawn.press(random.choice(["clear", "randomise"])),
        lambda: drawn.set("pattern", str(random.choice(["Acorn", "Maze", "Your own"]))),
        lambda: drawn.set("size", str(random.integers(20, 60))),
        lambda: drawn.set("rule", f"B{random.integers(2, 8)}/S23"),
        lambda: drawn.press("step"),
    ]
    boards = [text_of(drawn.stage.scene.board)]
    was_step = False
    for number in random.integers(0, len(actions), 60):
        actions[number]()
        is_step = number == 5
        boards[len(boards) - (is_step and was_step) :] = [text_of(drawn.stage.scene.board)]
        was_step = is_step if boards[-1] != boards[-2] else was_step
    boards = [text for text, _ in itertools.groupby(boards)]
    for button, expected in (("undo", boards[-2::-1]), ("redo", boards[1:])):
        for text in expected:
            drawn.press(button)
            assert text_of(drawn.stage.scene.board) == text
