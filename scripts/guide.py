"""`guide.py FOLDER` writes the guide's pictures, and the editors' examples and inputs."""

import json
import re
import sys
from pathlib import Path

from PIL import Image

from rasterlab.playground.session import Session
from rasterlab.playground.teaching.live_shader import INPUTS
from rasterlab.world.shader import prelude

ROOT = Path(__file__).parent.parent
EXAMPLES = ("starter", "phong", "toon", "normals", "checker", "rim_light", "waves", "marble")
STARTERS = ("solar_system", "fountain", "plot", "ray_tracer")
SCREEN = (640, 440)


def read(file: str) -> str:
    return (ROOT / file).read_text("utf-8")


def titled(folder: str, names: tuple[str, ...]) -> dict[str, str]:
    return {n.replace("_", " ").capitalize(): read(f"assets/{folder}/{n}.py") for n in names}


def main(folder: Path) -> None:
    examples = {"examples": titled("shaders", EXAMPLES), "scenes": titled("scenes", STARTERS)}
    functions = [name for name, thing in prelude().items() if callable(thing)]
    material = examples | {"inputs": INPUTS, "functions": functions}
    (folder / "shaders.json").write_text(json.dumps(material))

    demonstrations = json.loads(read("web/teaching/demonstrations.json"))
    session = Session()
    for name in re.findall(r"pictures/([\w-]+)\.webp", read("web/teaching/guide.html")):
        session.restore(demonstrations[name]["state"])
        session.choose("playing", False)
        session.choose("fused", False)  # for one picture, numpy is quicker than compiling
        session.tick(0, SCREEN)
        assert session.pixels is not None
        Image.fromarray(session.pixels[..., :3]).save(folder / f"{name}.webp", quality=92)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
