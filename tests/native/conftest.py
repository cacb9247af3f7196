import signal

import pytest


@pytest.fixture(autouse=True, scope="session")
def heeded_ctrl_c():
    """A shell has its background jobs ignore Ctrl-C, and their children would inherit that."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)
