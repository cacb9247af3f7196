"""Renders a data set on Dask: a picture, a depth map and a mask for each view of a model.

    pip install "dask[distributed]"
    python examples/dask_renders.py model.obj views --views 36

That uses this machine's cores. For a cluster, add `--scheduler ADDRESS`. Its workers need rasterlab
but no shared disk: the mesh goes out to them, and their arrays come back here.
"""

import argparse
import io
from pathlib import Path

import numpy as np
from dask.distributed import Client, as_completed

import rasterlab as rl


def files_of_view(azimuth: float, mesh: rl.Mesh, side: int) -> dict[str, bytes]:
    """One view's files, by ending. Workers compress them, so that little has to travel."""
    camera = rl.Camera.framing(mesh, aspect=1, azimuth=azimuth)
    frame = rl.render(mesh, camera, side, side, samples=4, background="transparent")
    picture, arrays = io.BytesIO(), io.BytesIO()
    frame.save(picture, "png")
    np.savez_compressed(arrays, depth=frame.depth, mask=frame.mask, pose=camera.pose)
    return {"png": picture.getvalue(), "npz": arrays.getvalue()}


def render_views(client: Client, mesh: rl.Mesh, folder: Path, views: int, side: int) -> None:
    """Write 0000.png, 0000.npz and so on, for `views` cameras in a circle around the mesh."""
    shared = client.scatter(mesh)  # sent once, not with each task
    number_of = {
        client.submit(files_of_view, 360 * number / views, shared, side): number
        for number in range(views)
    }
    for future in as_completed(number_of):
        number = number_of.pop(future)  # lets the cluster forget the result
        for ending, content in future.result().items():
            (folder / f"{number:04}.{ending}").write_bytes(content)


def main() -> None:
    parser = argparse.ArgumentParser(description="Render views of a model on Dask.")
    parser.add_argument("model", type=Path)
    parser.add_argument("folder", type=Path, help="a new folder for the results")
    parser.add_argument("--views", type=int, default=36)
    parser.add_argument("--side", type=int, default=512, help="in pixels")
    parser.add_argument("--workers", type=int, help="local ones; by default, one for each core")
    parser.add_argument("--scheduler", help="the address of a running cluster")
    args = parser.parse_args()
    try:
        mesh = rl.load(args.model)
        args.folder.mkdir(parents=True)
    except (rl.LoadError, OSError) as error:
        parser.error(str(error))
    local = {
        "n_workers": args.workers,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with Client(args.scheduler) if args.scheduler else Client(**local) as client:
        render_views(client, mesh, args.folder, args.views, args.side)


if __name__ == "__main__":
    main()
