"""A kernel is traced again exactly when it must be, and what can't be traced still runs."""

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
