"""What the page shows until Python starts: `poster.py FOLDER` writes a picture and controls."""

import json
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from rasterlab.playground.session import Session
from rasterlab.scenes.still import render_scene

# Wider than the canvas, so that cropping its sides gives the first live frame.
WIDTH, HEIGHT = 1800, 750


def main(folder: Path) -> None:
    session = Session()
    picture = render_scene(session.stage.scene, WIDTH, HEIGHT, samples=4)
    Image.fromarray(np.asarray(picture)).convert("RGB").save(folder / "poster.webp", lossless=True)
    (folder / "report.json").write_text(json.dumps(session.report()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
