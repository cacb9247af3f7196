import pytest


@pytest.fixture(autouse=True, scope="session")
def own_kernel_cache(tmp_path_factory):
    """Each run compiles its own kernels, and leaves those in the user's home alone."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield
