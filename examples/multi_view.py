"""Makes a multi-view data set of each GLB in a folder, and reads it back.

    python examples/multi_view.py models sets --count 24

Beside the data sets it writes `sheet.png`, with a row for each model: three views, the depth and
normals of the last, and the point cloud that all the depth maps make together.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

import rasterlab as rl

TILE = 200


def point_cloud(folder: Path, views: dict) -> rl.Mesh:
    """Every pixel of every view, at its place in the world."""
    points, colors = [], []
    for view in views["frames"]:
        depth = np.asarray(Image.open(folder / view["depth_file_path"])) / views["depth_scale"]
        rows, columns = np.nonzero(depth)
        x = (columns + 0.5 - views["cx"]) / views["fl_x"]
        y = (views["cy"] - rows - 0.5) / views["fl_y"]
        in_camera = np.stack([x, y, -np.ones_like(x)], axis=1) * depth[rows, columns, None]
        pose = np.array(view["transform_matrix"])
        points.append(in_camera @ pose[:3, :3].T + pose[:3, 3])
        colors.append(np.asarray(Image.open(folder / view["file_path"]))[rows, columns, :3])
    return rl.Mesh(np.concatenate(points), colors=np.concatenate(colors))


def tiles_of(folder: Path) -> list[Image.Image]:
    views = json.loads((folder / "transforms.json").read_text())
    shown = [views["frames"][len(views["frames"]) * eighths // 8] for eighths in (5, 1, 3)]
    pictures = [Image.open(folder / view["file_path"]) for view in shown]
    depth = np.asarray(Image.open(folder / shown[-1]["depth_file_path"]))
    nearness = np.interp(depth, (depth[depth > 0].min(), depth.max()), (230, 30))
    maps = [Image.fromarray(np.uint8(nearness)), Image.open(folder / shown[-1]["normal_file_path"])]
    for picture in maps:
        picture.putalpha(Image.fromarray(depth > 0))
    camera = rl.Camera.orbit((0, 0, 0), 2.26)
    cloud = rl.render(point_cloud(folder, views), camera, *depth.shape, "unlit", background="white")
    return [*pictures, *maps, Image.fromarray(cloud.color)]


def main() -> None:
    parser = argparse.ArgumentParser(description="Make a multi-view data set of each model.")
    parser.add_argument("models", type=Path, help="a folder of GLBs")
    parser.add_argument("sets", type=Path, help="gets a folder for each")
    parser.add_argument("--count", default="24")
    args = parser.parse_args()
    command = ["rasterlab", "views", args.models, "-o", args.sets, "--count", args.count]
    status = subprocess.run([sys.executable, "-m", *command]).returncode  # 1 if any model was bad

    folders = sorted(path.parent for path in args.sets.glob("*/transforms.json"))[:8]
    sheet = Image.new("RGBA", (6 * TILE, len(folders) * TILE), "white")
    for row, folder in enumerate(folders):
        for column, tile in enumerate(tiles_of(folder)):
            small = tile.convert("RGBA").resize((TILE, TILE))
            sheet.alpha_composite(small, (column * TILE, row * TILE))
    if folders:
        sheet.save(args.sets / "sheet.png")
    sys.exit(status)


if __name__ == "__main__":
    main()
