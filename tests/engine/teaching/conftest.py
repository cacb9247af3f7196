import pytest

from rasterlab.playground.session import Session


@pytest.fixture
def show():
    """Gives a session that has drawn a scene, paused."""

    def shown(scene="cube", values=None, camera=None, size=(96, 72), **settings):
        session = Session()
        settings = {"playing": False, "antialias": "Off", "fused": False, **settings}
        state = {"scene": scene, "settings": settings, "values": values or {}}
        session.restore(state | {"camera": camera or {}})
        session.tick(0, size)
        return session

    return shown
