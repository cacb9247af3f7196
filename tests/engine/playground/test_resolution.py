import pytest

from rasterlab.playground.resolution import Governor, Screen

SCREEN = Screen(1000, 600, 2)


def sizes_on_a_device(governor, milliseconds_per_megapixel, fixed_milliseconds=1):
    """The last sizes that the governor chooses, once it has had time to settle."""
    sizes = []
    for _ in range(300):
        width, height = governor.size("Automatic", SCREEN, is_still=False)
        governor.observe(
            fixed_milliseconds + width * height / 1e6 * milliseconds_per_megapixel, SCREEN
        )
        sizes.append((width, height))
    return set(sizes[200:])


def test_a_quick_device_gets_every_pixel():
    assert sizes_on_a_device(Governor(), 3) == {(2000, 1200)}


@pytest.mark.parametrize("cost", [40, 70, 120])
def test_a_slow_device_settles_on_a_size_that_it_can_draw_and_rests_at_full_size(cost):
    governor = Governor()
    ((width, height),) = sizes_on_a_device(governor, cost)
    assert 9 < 1 + width * height / 1e6 * cost < 21
    assert width / height == pytest.approx(1000 / 600, abs=0.01)
    assert governor.size("Automatic", SCREEN, is_still=True) == (2000, 1200)
    assert sizes_on_a_device(governor, 3) == {(2000, 1200)}


def test_pixels_are_kept_where_fewer_would_not_help():
    assert sizes_on_a_device(Governor(), 2, fixed_milliseconds=80) == {(1000, 600)}


def test_a_pinned_resolution_never_drops():
    governor = Governor()
    sizes_on_a_device(governor, 100)
    assert governor.size("Full", SCREEN, is_still=False) == (2000, 1200)
    assert governor.size("800 \N{MULTIPLICATION SIGN} 800", SCREEN, is_still=False) == (800, 800)
