"""`preroll`, and the cape that uses it."""

from pathlib import Path

import numpy as np

CAPE = Path(__file__).parents[2] / "scenes" / "cape.yaml"


def test_frame_0_is_its_result(baize):
    Path("s.yaml").write_text("cloths: [{grid: {particles: [3, 3]}, pins: [{vertices: [0]}]}]")
    baize("run", "s.yaml", "--backend=cpu", "--frames=8", "--out=whole.npy")
    options = ("--frames=2", "--set=preroll=0.1", "--out=late.npy")
    assert "6 frames before frame 0" in baize("run", "s.yaml", "--backend=cpu", *options).stderr
    assert np.array_equal(np.load("late.npy"), np.load("whole.npy")[6:])


def test_check_does_not_run_it(baize):
    assert "Warning" not in baize("check", str(CAPE), "--set=preroll=1e6").stdout
