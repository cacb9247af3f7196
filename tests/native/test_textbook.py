"""The textbook renderer as a file that a student takes away."""

import io
import shutil
import subprocess
import sys

import numpy as np
from PIL import Image

from rasterlab.pipeline import reference


def test_it_draws_with_nothing_but_python(tmp_path):
    alone = shutil.copy(reference.__file__, tmp_path)
    run = subprocess.run([sys.executable, "-I", "-S", alone], capture_output=True, check=True)
    picture = np.array(Image.open(io.BytesIO(run.stdout)))
    assert not picture[0].any()
    assert picture[-1].all()
    assert len(np.unique(picture[-1], axis=0)) > 20
