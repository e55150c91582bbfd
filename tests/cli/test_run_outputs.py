"""What `baize run` writes, read back as its users would read it."""

import json
import os
import re
import struct
from pathlib import Path

import numpy as np
import pytest
from outputs import read_csv, read_json

G = 9.81


def grid(size, particles, translate):
    x, z = (np.linspace(-s / 2, s / 2, n) for s, n in zip(size, particles, strict=True))
    return np.array([[column, 0, row] for row in z for column in x]) + translate


def read_obj(path):
    rows = [line.split() for line in Path(path).read_text().splitlines()]
    return {key: [row[1:] for row in rows if row[:1] == [key]] for key in ("v", "vt", "f")}


def test_npy_holds_the_start_and_every_frame_in_scene_order(baize, scene):
    baize("run", scene, "--out", "cloth.npy")
    frames = np.load("cloth.npy")
    assert (frames.dtype, frames.shape) == (np.float32, (7, 29, 3))
    start = np.vstack([grid((0.4, 0.3), (5, 4), (0, 0.5, 0)), grid((0.2, 0.2), (3, 3), (2, 1, 0))])
    np.testing.assert_allclose(frames[0], start, atol=2e-7)  # a float's spacing at 2 m
    assert (frames[:, [0, 4]] == frames[0, [0, 4]]).all()
    # Half a frame's travel tells each frame from its neighbours; accuracy has its own tests.
    time = np.arange(7) / 60
    assert (abs(1 - frames[:, 24, 1] - G * time**2 / 2) <= G * time / 120).all()


def test_pc2_and_obj_hold_the_positions_of_the_npy(baize, scene):
    baize("run", scene, "--out", "a.npy", "--out", "a.pc2", "--out", "deep/er/%03d.obj")
    frames = np.load("a.npy")
    pc2 = Path("a.pc2").read_bytes()
    assert struct.unpack("<12siiffi", pc2[:32]) == (b"POINTCACHE2\0", 1, 29, 0, 1, 7)
    assert pc2[32:] == frames.tobytes()
    assert sorted(os.listdir("deep/er")) == [f"{frame:03}.obj" for frame in range(7)]
    last = read_obj("deep/er/006.obj")
    assert (np.array(last["v"], dtype=np.float32) == frames[6]).all()
    assert len(last["f"]) == 4 * 3 + 2 * 2


def test_obj_frames_keep_a_meshs_faces_and_uvs(baize):
    Path("in.obj").write_text(
        "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nv 2 0 0.5\n"
        "vt 0.25 0\nvt 0.5 0\nvt 0.5 1\nvt 0.25 1\nvt 0.75 0.5\n"
        "f 1/4 4/3 3/2 2/1\nf 2/1 3/2 5/5\n"
    )
    Path("scene.yaml").write_text("{frames: 1, cloths: [{mesh: in.obj}]}")
    baize("run", "scene.yaml", "--out", "%d.obj")
    given, written = read_obj("in.obj"), read_obj("1.obj")
    assert written["f"] == given["f"]
    assert (np.array(written["vt"], dtype=float) == np.array(given["vt"], dtype=float)).all()


def test_each_cloth_can_have_its_own_file(baize, scene):
    baize("run", scene, "--out", "all.npy", "--out", "{cloth}.npy")
    parts = np.concatenate([np.load("sheet.npy"), np.load("patch.npy")], axis=1)
    assert (parts == np.load("all.npy")).all()


def test_every_thins_cloth_and_balls_but_not_hashes(baize, scene):
    baize("run", scene, "--frames", 7, "--out", "all.npy", "--hashes", "all.log")
    outputs = "--out a.npy --out obj/%d.obj --balls-out a.csv --hashes a.log".split()
    baize("run", scene, "--frames", 7, "--every", 3, *outputs)
    np.testing.assert_array_equal(np.load("a.npy"), np.load("all.npy")[::3])
    assert sorted(os.listdir("obj")) == ["0.obj", "3.obj", "6.obj"]
    assert [row["frame"] for row in read_csv("a.csv")] == ["0", "0", "3", "3", "6", "6"]
    assert Path("a.log").read_text() == Path("all.log").read_text()


def test_zero_frames_gives_the_start(baize, scene):
    baize("run", scene, "--frames", 0, "--out", "a.npy", "--report", "a.json")
    assert np.load("a.npy").shape == (1, 29, 3)
    report = read_json("a.json")
    assert (report["frames"], report["ms_per_frame"], report["outcome"]) == (0, 0, "finished")


def test_balls_csv_follows_a_thrown_ball(baize, scene):
    baize("run", scene, "--set", "fps=50", "--set", "solver.substeps=100", "--balls-out", "b/a.csv")
    assert Path("b/a.csv").read_text().startswith("frame,time,ball,x,y,z,vx,vy,vz,wx,wy,wz,state\n")
    rows = read_csv("b/a.csv")
    assert [(int(r["frame"]), int(r["ball"])) for r in rows] == [
        (frame, ball) for frame in range(7) for ball in range(2)
    ]
    last = rows[-2]
    assert last.pop("state") == "airborne"
    t = 6 / 50
    expected = [6, t, 0, 5 + t, 3 - G * t * t / 2, -2 * t, 1, -G * t, -2, 0, 7, 0]
    # Within one substep's gain of speed, 2 mm/s.
    np.testing.assert_allclose([float(value) for value in last.values()], expected, atol=2e-3)


def test_a_scene_needs_no_cloth(baize):
    Path("scene.yaml").write_text("{frames: 2, balls: [{position: [0, 1, 0]}]}")
    baize("run", "scene.yaml", "--balls-out", "a.csv", "--report", "a.json")
    assert len(read_csv("a.csv")) == 3
    report = read_json("a.json")
    assert (report["particles"], report["cloths"], report["stretch"]["max"]) == (0, [], 0)


def test_report_describes_the_run(baize, scene):
    baize("run", scene, "--backend=cpu", "--threads=1", "--set=solver.substeps=50", "--report=r/a")
    report = read_json("r/a")
    expected = {
        "version": baize("--version").stdout.split()[1],
        "outcome": "finished",
        "error": None,
        "signal": None,
        "scene": "scene.yaml",
        "backend": "cpu",
        "threads": 1,
        "particles": 29,
        # Structural, shear and bend springs of the 5x4 and of the 3x3 grid.
        "springs": (31 + 24 + 22) + (12 + 8 + 6),
        "balls": 2,
        "cloths": [
            {"name": "sheet", "first_vertex": 0, "vertex_count": 20},
            {"name": "patch", "first_vertex": 20, "vertex_count": 9},
        ],
        "fps": 60,
        "frames": 6,
        "frames_requested": 6,
        "substeps": 50,
        "warnings": [],
    }
    assert {key: report[key] for key in expected} == expected
    for key in ("setup_ms", "ms_per_frame", "buffer_bytes", "peak_resident_bytes"):
        assert report[key] > 0
    for key in ("device", "driver", "layout", "substeps_reason"):
        assert report[key].strip()
    for key in ("state_hash", "scene_hash"):
        assert re.fullmatch("[0-9a-f]{16}", report[key])
    manual = (Path(__file__).parents[2] / "docs/command-line.md").read_text()
    assert [key for key in report if f"`{key}" not in manual] == []


def test_reported_stretch_is_over_all_frames_even_those_not_written(baize, scene):
    soft = ["--set=cloths.0.material.springs.structural=2", "--frames=20"]
    baize("run", scene, *soft, "--out", "a.npy")
    baize("run", scene, *soft, "--out", "b.npy", "--every", 7, "--report", "a.json")
    frames = np.load("a.npy").astype(float)
    cloths = [frames[:, :20].reshape(-1, 4, 5, 3), frames[:, 20:].reshape(-1, 3, 3, 3)]
    edges = [np.diff(cloth, axis=axis).reshape(21, -1, 3) for cloth in cloths for axis in (1, 2)]
    lengths = np.linalg.norm(np.concatenate(edges, axis=1), axis=2)
    stretch = abs(lengths[1:] / lengths[0] - 1)
    assert stretch.mean() > 0.005
    # The .npy rounds positions by 1e-7 m, on edges of 0.1 m.
    expected = {"mean": stretch.mean(), "max": stretch.max()}
    assert read_json("a.json")["stretch"] == pytest.approx(expected, abs=1e-5)


def test_warnings_are_printed_once_and_reported(baize, scene):
    rigid = "--set=cloths.0.material.springs.structural=rigid"
    result = baize("run", scene, rigid, "--set=solver.substeps=1", "--report=a.json")
    warnings = read_json("a.json")["warnings"]
    assert any("softer" in warning for warning in warnings)
    assert re.findall("baize: warning: (.*)", result.stderr) == warnings


def test_report_is_json_whatever_the_names(baize, scene):
    odd = os.fsdecode(b'caf\xc3\xa9 \xe9"%s.yaml')
    scene.rename(odd)
    baize("run", odd, "--report", "a.json")
    assert json.loads(Path("a.json").read_bytes())["scene"] == 'caf\xe9 ?"%s.yaml'


def test_report_can_go_down_a_pipe(baize, scene):
    assert json.loads(baize("run", scene, "--report", "/dev/stdout").stdout)["frames"] == 6


def test_hash_log_identifies_the_run_and_every_state(baize, scene):
    baize("run", scene, "--backend", "cpu", "--hashes", "a.log", "--report", "a.json")
    report = read_json("a.json")
    lines = Path("a.log").read_text().splitlines()
    assert lines[:7] == [
        "baize-hashes 1",
        *(f"{key}: {report[key]}" for key in ("version", "backend", "device", "driver")),
        "precision: float",
        f"scene: {report['scene_hash']}",
    ]
    frames, hashes = zip(*(line.split() for line in lines[7:]), strict=True)
    assert frames == tuple("0123456")
    assert len(set(hashes)) == 7
    assert hashes[-1] == report["state_hash"]
