import numpy as np
import pytest

from rasterlab.scenes.life import Life
from rasterlab.scenes.life.files import extent, read_pattern

GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
RLE = "#N Glider\n#C Moves! Costs $0.\nx = 3, y = 3, rule = B3/S23\nbob$2bo$3o!\n"
CELLS = "!Name: Glider\n!\n.O.\n..O\nOOO\n"


@pytest.mark.parametrize(
    "text",
    [
        RLE,
        RLE.replace("\n", "\r\n"),
        RLE.replace("\n", "\r"),
        "\ufeff" + RLE,
        RLE + "Found in 1969, by chance!\n",
        "\n  x=3,y=3\n  bo$2b\no$ 3\no\n!",
        "x = 0, y = 0, rule = 23/3\nbo$\n#C between the rows\n2bo$3o!",
        "x = 3, y = 3, rule = LifeHistory\n.AB$BDC$2AE!",
        "x = 3, y = 3, rule = s23/b3\n.A$2.A$3A!",
        "bo$2bo$3o!",
        CELLS,
        CELLS.replace("\n", " \r\n") + "\r\n",
        ".*\n..*\n***",
    ],
)
def test_a_glider_however_it_is_written(text):
    pattern = read_pattern(text)
    assert pattern.cells.tolist() == GLIDER
    assert str(pattern.rule) == "B3/S23"


@pytest.mark.parametrize("text", ["x = 12, y = 4\n12o3$11bo!", "OOOOOOOOOOOO\n\n.\n...........O"])
def test_long_runs_and_empty_rows(text):
    assert read_pattern(text).cells.tolist() == [[1] * 12, [0] * 12, [0] * 12, [0] * 11 + [1]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no pattern"),
        ("Dear all,", "line 1: wanted . for a dead cell"),
        ("!Name\n.O\n.Q", "line 3: .* got 'Q'"),
        ("x = 3, y = 3\nbo$\n2bq$3o!", "line 3: .* got 'q'"),
        ("x = 3, y = 3\nbo$2bo$3", "cut short"),
        ("x = 3, y = three\no!", "line 1: wanted x = WIDTH"),
        ("#C\nx = 1, y = 1, rule = WireWorld\nA!", "line 2: rule: .*WireWorld"),
        ("x = 1, y = 1, rule = B2-a/S12\no!", "line 1: rule"),
        ("x = 1, y = 1, rule = B3/S23:K40*,20\no!", "torus"),
        ("x = 9, y = 1, rule = B3/S23:T4,4\n9o!", "outside its 4 x 4 board"),
        ("x = 1, y = 1\n9999999o9999999$o!", "9,999,999 x 10,000,000 cells"),
        ("x = 1, y = 1\n" + "9" * 30 + "o!", "longer than the largest board"),
        ("#Life 1.05\n#P 0 0\n**\n#P 9 9\n**", "Life 1.05"),
    ],
)
def test_a_refusal_names_the_cause_and_keeps_the_board(text, message):
    scene = Life()
    before = scene.board
    with pytest.raises(ValueError, match=f"mine.rle: .*{message}|^the pattern lies {message}"):
        scene.open_text(text, "mine.rle")
    assert scene.board is before


def test_a_bounded_grid_gives_the_board_for_that_pattern_only():
    scene = Life()
    scene.open_text("#CXRLE Pos=-4,-3 Gen=7\nx = 2, y = 1, rule = B36/S23:P8,6\n2o!", "")
    assert np.argwhere(scene.board.cells).tolist() == [[0, 0], [0, 1]]
    assert [scene.values[name] for name in ("size", "edges", "rule")] == [
        "8 x 6",
        "Dead",
        "B36/S23",
    ]
    assert scene.board.generation == 7
    scene.open_text(RLE, "")
    assert (scene.values["size"], scene.values["edges"]) == ("1024 x 1024", "Wrapped")


def test_the_board_grows_for_a_large_pattern():
    scene = Life()
    scene.open_text("x = 2000, y = 1\n2000o!", "")
    assert scene.board.population == 2000


def test_export_is_what_golly_writes():
    scene = Life()
    scene.open_text(CELLS, "")
    assert scene.press("export").text == "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"


@pytest.mark.parametrize("size", ["1 x 1", "7 x 5", "90 x 61", "1024"])
@pytest.mark.parametrize("pattern", ["Your own", "Glider", "Kaleidoscope", "Persian rug"])
def test_an_export_reads_back(size, pattern):
    scene, copy = Life(), Life()
    scene.set("pattern", pattern)
    scene.set("size", size)
    scene.set("edges", "Dead")
    scene.run_for(0.2)
    text = scene.press("export").text
    copy.open_text(text, "")
    assert max(map(len, text.splitlines())) <= 70
    assert (copy.status(), copy.values["rule"]) == (scene.status(), scene.values["rule"])
    for _ in range(5):
        scene.board.step()
        copy.board.step()
    ours, theirs = scene.board.cells, copy.board.cells
    np.testing.assert_array_equal(ours[extent(ours)], theirs[extent(theirs)])
