import errno
import io
import os
import zlib
from pathlib import Path

import numpy as np
import pytest

from rasterlab.formats.drafts import Drafts, write_atomically
from rasterlab.formats.writers import encode_image, save_image

PIXELS = np.uint8([[(1, 2, 3, 255), (0, 0, 0, 0)], [(255, 0, 0, 128), (9, 8, 7, 255)]])


def test_ppm_shows_alpha_over_white():
    body = bytes([1, 2, 3, 255, 255, 255, 255, 127, 127, 9, 8, 7])
    assert encode_image(PIXELS, "ppm") == b"P6\n2 2\n255\n" + body


def test_png_holds_the_pixels_without_pillow():
    file = io.BytesIO()
    save_image(PIXELS, file)
    rows = np.frombuffer(zlib.decompress(file.getvalue()[41:-16]), np.uint8).reshape(2, 9)
    assert np.cumsum(rows[:, 1:], axis=0, dtype=np.uint8).tobytes() == PIXELS.tobytes()


def test_an_unknown_ending_leaves_the_old_file(tmp_path):
    (path := tmp_path / "out.xyz").write_text("old")
    with pytest.raises(ValueError, match=r"png.*xyz"):
        save_image(PIXELS, path)
    assert path.read_text() == "old"


def test_an_interrupted_write_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    def interrupt(draft, target):
        raise KeyboardInterrupt

    (path := tmp_path / "out.png").write_text("old")
    monkeypatch.setattr(Path, "replace", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_atomically(path, b"new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_writing_keeps_a_link_and_the_permissions(tmp_path):
    (path := tmp_path / "out.png").write_text("old")
    path.chmod(0o600)
    (link := tmp_path / "link.png").symlink_to(path)
    write_atomically(link, b"new")
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )


@pytest.mark.parametrize(
    "fault", [PermissionError(errno.EPERM, "not permitted"), KeyboardInterrupt()]
)
def test_files_change_together_or_not_at_all(tmp_path, monkeypatch, fault):
    def replace_all_but_the_last(draft, target):
        if target.name == "last":
            raise fault
        return os.replace(draft, target)

    def write_all():
        with Drafts() as drafts:
            for name in ("first", "fresh", "last"):
                drafts.write(tmp_path / name, b"new")

    def contents():
        return {file.name: file.read_text() for file in tmp_path.iterdir()}

    for name in ("first", "last"):
        (tmp_path / name).write_text("old")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace_all_but_the_last)
        with pytest.raises(type(fault)):
            write_all()
    assert contents() == {"first": "old", "last": "old"}
    write_all()
    assert contents() == {"first": "new", "fresh": "new", "last": "new"}


def test_a_read_only_file_stays(tmp_path):
    (path := tmp_path / "out.png").write_text("old")
    path.chmod(0o444)
    with pytest.raises(PermissionError, match="read-only"):
        save_image(PIXELS, path)
    assert path.read_text() == "old"
