"""The forces' CSV, and the warnings that arise while a scene runs."""

import re
from pathlib import Path

import pytest
from outputs import read_csv, read_json

G = 9.81

# The drag brings the sheet to rest within the second.
HANGING = """\
frames: 60
drag: 20
cloths:
  - grid: {size: [0.4, 0.3], particles: [5, 4]}
    rotate: [90, 0, 0]
    translate: [0, 1, 0]
    pins:
      - {name: left, vertices: [0]}
      - {name: "a \\"right\\",\\nhook", vertices: [4]}
colliders:
  - {name: floor, plane: {}}
  - {sphere: {center: [9, 9, 9], radius: 1}}
balls:
  - {position: [2, 0.1, 0], radius: 0.1, mass: 2}
"""

EMPTY_GRASP = "--set=cloths.0.pins.1={name: tongs, begin: 0.05, box: [[7, 7, 7], [8, 8, 8]]}"


@pytest.fixture
def hanging(baize):
    path = Path("hanging.yaml")
    path.write_text(HANGING)
    return path


def test_pins_and_colliders_bear_what_rests_on_them(baize, hanging):
    result = baize("run", hanging, "--backend=cpu", "--forces-out=new/f.csv")
    assert "Output:   new/f.csv, 61 frames" in result.stderr
    assert "no frames are kept" not in result.stderr
    assert Path("new/f.csv").read_text().startswith("frame,time,kind,index,name,x,y,z\n")
    rows = read_csv("new/f.csv")
    assert len(rows) == 61 * 4
    assert {float(row[axis]) for row in rows[:4] for axis in "xyz"} == {0}
    assert [list(row.values())[:5] for row in rows[-4:]] == [
        ["60", "1", "pin", "0", "left"],
        ["60", "1", "pin", "1", 'a "right", hook'],
        ["60", "1", "collider", "0", "floor"],
        ["60", "1", "collider", "1", ""],
    ]
    left, right, floor, far = (float(row["y"]) for row in rows[-4:])
    assert left + right == pytest.approx(-0.2 * 0.4 * 0.3 * G, rel=0.01)
    assert floor == pytest.approx(-2 * G, rel=0.01)
    assert far == 0


def test_every_thins_the_rows_and_measuring_changes_no_result(baize, hanging):
    run = ["run", hanging, "--backend=cpu", "--frames=7"]
    baize(*run, "--hashes=plain.log")
    baize(*run, "--forces-out=all.csv", "--hashes=measured.log")
    baize(*run, "--forces-out=some.csv", "--every=3")
    assert Path("measured.log").read_text() == Path("plain.log").read_text()
    assert read_csv("some.csv") == [r for r in read_csv("all.csv") if int(r["frame"]) % 3 == 0]


def test_with_no_pin_or_collider_there_is_only_the_heading(baize):
    Path("scene.yaml").write_text("{frames: 2, balls: [{}]}")
    baize("run", "scene.yaml", "--backend=cpu", "--forces-out=f.csv")
    assert Path("f.csv").read_text().count("\n") == 1


def test_an_empty_grasp_is_printed_once_and_reported(baize, scene):
    result = baize("run", scene, EMPTY_GRASP, "--backend=cpu", "--report=a.json")
    (warning,) = read_json("a.json")["warnings"]
    assert "tongs" in warning
    assert re.findall("baize: warning: (.*)", result.stderr) == [warning]
    assert baize("compare", scene, EMPTY_GRASP, "--b=cpu").stderr.count(warning) == 1
