"""`until: rest`."""

import os
import struct
from pathlib import Path

import numpy as np
import pytest
from outputs import read_json

# It is let go at frame 30, and takes 27.1 frames to fall.
SCENE = """\
until: rest
frames: 500
cloths: [{grid: {particles: [3, 3]}, pins: [{box: [[-1, -1, -1], [1, 1, 1]], end: 0.5}]}]
colliders: [{plane: {point: [0, -1, 0]}}]
"""


def run(baize, *options):
    Path("s.yaml").write_text(SCENE)
    result = baize("run", "s.yaml", "--backend=cpu", "--report=r.json", *options)
    return read_json("r.json"), result.stderr


def test_it_ends_a_quarter_of_a_second_after_the_last_move(baize):
    report, stderr = run(baize, "--out=a.npy", "--out=a.pc2", "--out=obj/%d.obj")
    last = report["frames"]
    assert report["settled"] is True
    assert (report["outcome"], report["frames_requested"]) == ("finished", 500)
    assert f"Settled after {last} frames" in stderr
    assert "warning" not in stderr
    frames = np.load("a.npy")
    assert len(frames) == len(os.listdir("obj")) == last + 1
    assert struct.unpack("<i", Path("a.pc2").read_bytes()[28:32]) == (last + 1,)
    speeds = 60 * np.linalg.norm(np.diff(frames, axis=0), axis=2).max(axis=1)
    assert speeds[-16] > 0.001 > speeds[-15:].max()

    assert run(baize, f"--frames={last}")[0]["settled"] is True
    plain, stderr = run(baize, f"--frames={last}", "--set=until=frames", "--set=rest_speed=1")
    assert "settled" not in plain
    assert "ettled" not in stderr
    assert (plain["scene_hash"], plain["state_hash"]) == (
        report["scene_hash"],
        report["state_hash"],
    )


def test_reaching_the_limit_is_a_warning(baize):
    report, stderr = run(baize, "--frames=25")
    assert (report["settled"], report["frames"], report["outcome"]) == (False, 25, "finished")
    assert "warning: the scene had not settled after 25 frames" in stderr


def test_cloth_at_rest_beside_an_open_seam_has_not_settled(baize):
    def sew(pins):
        Path("s.yaml").write_text(
            "{until: rest, frames: 600, drag: 9, gravity: [0, 0, 0], cloths: ["
            "{grid: {particles: [3, 3]}, pins: [{vertices: [2, 5, 8]}]},"
            f"{{grid: {{particles: [3, 3]}}, translate: [1.029, 0, 0], pins: {pins}}}],"
            " seams: [{a: {cloth: 0, vertices: [2, 5, 8]}, b: {cloth: 1, vertices: [0, 3, 6]}}]}"
        )
        stderr = baize("run", "s.yaml", "--backend=cpu", "--report=r.json").stderr
        return read_json("r.json"), stderr

    held, stderr = sew("[{vertices: [0, 3, 6]}]")
    assert (held["settled"], round(held["seam_gap"], 3)) == (False, 0.029)
    assert held["frames"] < 100
    assert "Settled" not in stderr
    assert "a seam open by 29 mm" in stderr
    free, stderr = sew("[]")
    assert free["settled"] is True
    assert "Settled" in stderr


@pytest.mark.slow
@pytest.mark.parametrize("side", [24, 28])
def test_a_hem_that_ripples_in_step_with_the_frames_comes_to_rest(baize, side):
    """Silk's hem can ripple with a period of four frames, which inner friction must not miss."""
    scene = Path(__file__).resolve().parents[2] / "scenes" / "validation" / "rest.yaml"
    keys = ["--set=cloths.0.material=silk", f"--set=cloths.0.grid.particles=[{side}, {side}]"]
    baize("run", str(scene), "--backend=cpu", "--report=r.json", *keys)
    assert read_json("r.json")["settled"] is True
