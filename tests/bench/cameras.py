"""Times the cameras on one CPU thread, in processor time. It needs the package `baize`."""

import time
from typing import Any

import baize


def towel(particles: int, **keys: Any) -> baize.Scene:
    grid = {"size": [0.4, 0.4], "particles": [particles] * 2}
    cloth = {"grid": grid, "translate": [0, 0.01, 0], **keys}
    return baize.Scene.from_dict({"cloths": [cloth], "colliders": [{"plane": {}}]})


def report(name: str, batch: baize.Batch, width: int, height: int) -> None:
    camera = baize.Camera(position=(0, 0.7, 0), width=width, height=height)
    batch.render(camera)  # The first builds the buffers.
    start = time.process_time()
    batch.render(camera, ("depth", "mask"))
    middle = time.process_time()
    batch.render(camera)
    end = time.process_time()
    print(
        f"{name}, {width} x {height}: depth and mask {1e3 * (middle - start):.0f} ms, "
        f"all four images {1e3 * (end - middle):.0f} ms"
    )


def main() -> None:
    towels = baize.Batch([towel(32, material={"preset": "cotton"})] * 256, "cpu", threads=1)
    for side in 64, 128:
        report("256 towels", towels, side, side)
    sheet = towel(708, material={"springs": {}}, self_collision=False)
    report("a million triangles", baize.Batch([sheet], "cpu", threads=1), 1280, 720)


if __name__ == "__main__":
    main()
