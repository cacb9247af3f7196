"""A kernel is traced again exactly when it must be, and what can't be traced still runs."""

from functools import partial
from itertools import pairwise
from types import ModuleType
from typing import NamedTuple

import numpy as np
import pytest

from rasterlab import fuser
from rasterlab.fuser import each, fused, kernel, put, take

GAIN = 1


@fused
def apply(out, values, offset, function):
    for i in each(out):
        put(out, i, function(take(values, i)) + offset)


def run(function, count=3, offset=0.0):
    out = np.zeros(count)
    with fuser.fallbacks() as fallbacks:
        apply(out, np.arange(float(count)), offset, function)
    return out.tolist(), fallbacks


def test_sizes_and_numbers_never_recompile(monkeypatch):
    modules, trace = [], kernel.trace
    monkeypatch.setattr(kernel, "trace", lambda *given: modules.append(1) or trace(*given))
    for count in (1, 5, 30):
        assert run(lambda x: x * 41, count, float(count))[0][-1] == 42 * count - 41
    assert len(modules) == 1


def test_changed_globals_closures_and_helpers_are_noticed(monkeypatch):
    table = np.array([0.0])
    settings = {"bias": 0}

    def helper(x):
        return x * GAIN + settings["bias"]

    def function(x):
        return helper(x) + table[0]

    assert run(function) == ([0, 1, 2], [])
    monkeypatch.setitem(globals(), "GAIN", 2)
    assert run(function) == ([0, 2, 4], [])
    table[0] = 10
    assert run(function) == ([10, 12, 14], [])
    settings["bias"] = 100
    assert run(function) == ([110, 112, 114], [])


def test_hidden_state_runs_as_numpy():
    counter = iter(range(9))

    def function(x):
        return x + counter.__next__()

    assert [run(function)[0][0] for _ in range(3)] == [0, 1, 2]
    assert "counter" in run(function)[1][0].reason
    assert run(lambda x: x + np.random.default_rng().random())[1]


def test_an_untraceable_line_is_named_and_still_right():
    def function(x):
        doubled = x * 2
        return np.interp(doubled, [0, 4], [0, 8])

    values, (fallback,) = run(function)
    assert values == [0, 4, 8]
    assert "np.interp" in fallback.reason
    assert fallback.line == function.__code__.co_firstlineno + 2


def test_real_errors_come_from_numpy():
    with pytest.raises(ValueError, match="truth value"):
        run(lambda x: 1 if x > 0 else 0)


def test_attributes_of_modules_and_partial_functions_are_noticed():
    settings = ModuleType("settings")
    for settings.gain in (2, 3):
        assert run(lambda x: x * settings.gain) == ([0, settings.gain, 2 * settings.gain], [])
        assert run(partial(np.add, settings.gain))[0][0] == settings.gain


def test_methods_and_files_are_never_frozen(tmp_path):
    class Setting(NamedTuple):
        base: int

        def gain(self):
            return GAIN + len(seen)

    seen, setting, path = [], Setting(0), str(tmp_path / "gain.npy")
    for gain in (1, 2, 3):
        np.save(path, gain)
        assert run(lambda x: x * setting.gain())[0][1] == gain
        assert run(lambda x: x * np.load(path))[0][1] == gain
        seen.append(gain)


def test_a_function_that_changes_its_data_goes_on_changing_it():
    sign = [1]

    def function(x):
        sign[0] = -sign[0]
        return x * sign[0]

    results = [run(function) for _ in range(5)]
    assert all(fallbacks for _, fallbacks in results)
    assert all(a[0][1] == -b[0][1] for a, b in pairwise(results))


def test_a_value_that_keeps_changing_is_compiled_only_once_it_lasts(monkeypatch):
    def run_with(gain):
        return run(lambda x: x * gain)

    monkeypatch.setattr(kernel, "_MOST_PROMPT_TRACES", 2)
    assert [(values[1], len(notes)) for values, notes in map(run_with, range(4))] == [
        (0, 0),
        (1, 0),
        (2, 1),
        (3, 1),
    ]
    monkeypatch.setattr(kernel, "_PATIENCE_SECONDS", 0)
    assert run_with(3) == ([0, 3, 6], [])


def test_a_compiler_that_fails_leaves_the_work_to_numpy(monkeypatch):
    def fail(*_):
        raise MemoryError

    monkeypatch.setattr(kernel, "trace", fail)
    values, (fallback,) = run(lambda x: x * 7)
    assert (values, fallback.reason) == ([0, 7, 14], "MemoryError")


def test_repeated_calls_still_tell_layouts_apart():
    @fused
    def fill(out, value, options):
        for i in each(out):
            put(out, i, (value * len(options) if options[0] else value,) * 2)

    for _ in range(3):
        for dtype in (np.int32, np.float32):
            for options in ((True,), (False, 1), ("a", None, 2.5), ("", None, 2.5)):
                fill(out := np.zeros((3, 2), dtype), 5, options)
                assert (out == 5 * (len(options) if options[0] else 1)).all()
