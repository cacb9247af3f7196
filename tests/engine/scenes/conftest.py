import pytest

from rasterlab import fuser


@pytest.fixture(autouse=True)
def every_kernel_is_fused():
    with fuser.fallbacks() as fallbacks:
        yield
    assert fallbacks == []
