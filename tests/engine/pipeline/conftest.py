import pytest

from rasterlab import fuser


@pytest.fixture(params=[True, False], ids=["fused", "numpy"])
def either_path(request):
    with fuser.enabled(request.param):
        yield
