"""The manual's table of the files that each command writes, row by row."""

import re
from pathlib import Path

import pytest
from outputs import files

MANUAL = (Path(__file__).parents[2] / "docs" / "command-line.md").read_text()
MINE = b"# mine\n"
CLOTH = "{frames: 2, cloths: [{grid: {particles: [2, 2]}}], balls: [{position: [0, 1, 0]}]}\n"
POOL = "{table: 9ft, balls: [{}], shots: [{speed: 0.2}]}\n"
COMMANDS = {
    "run": ["--backend=cpu"],
    "sweep": ["--backend=cpu", "--out=set"],
    "shots": ["--backend=cpu", "--count=1"],
    "compare": ["--b=cpu"],
    "render": ["--backend=cpu", "--size=64x64"],
}
FRAMES = ("N.obj", "N.ply", "N.png")
# Of the files that no option names: where one is, and the option that brings it about.
DERIVED = {
    "N.obj": ("9.obj", "--out=%d.obj"),
    "N.ply": ("9.ply", "--out=%d.ply"),
    "N.png": ("9.png", "--out=%d.png"),
    "FILE.part": ("a.part", "--checkpoint=a"),
    "FILE.usda.part": ("a.usda.part", "--out=a.usda"),
    "N.obj.part": ("1.obj.part", "--out=%d.obj"),
    "N.ply.part": ("9.ply.part", "--out=%d.ply"),
    "--write NAME": ("set/run-00000/a.pc2", "--write=a.pc2"),
    "forces.csv": ("set/run-00000/forces.csv", "--forces"),
    "summary.csv": ("set/summary.csv",),
    "summary.part": ("set/summary.part",),
}


def table():
    """(command, file, the first word of its fate) for each file."""
    section = MANUAL.split("\n## Files\n")[1].split("\n## ")[0]
    for command, names, fate in re.findall(r"^\| `(\w+)` \| (.*) \| (\w+).* \|$", section, re.M):
        for name in re.findall(r"`([^`]+)`", names):
            yield command, name, fate


TABLE = list(table())
# The viewer's tests take a screenshot, which needs a window.
each_file = pytest.mark.parametrize(
    ("command", "name", "fate"), [row for row in TABLE if row[0] != "view"]
)


@pytest.fixture
def case(baize, tool, request, command, name):
    """The file's path, in a folder that is there, and the command line that writes it."""
    if command == "render":
        request.getfixturevalue("viewer_path")
        tool("ffmpeg")
    if name in DERIVED:
        path, *options = DERIVED[name]
    elif name.startswith("--"):
        options = name.replace("FILE", "a").split()
        path = options[1].replace("%d", "1")
    else:
        path, options = f"set/run-00000/{name}", []
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path("scene.yaml").write_text(POOL if command == "shots" else CLOTH)
    return Path(path), [command, "scene.yaml", *COMMANDS[command], *options]


@each_file
def test_a_file_that_is_there_meets_its_fate(baize, case, name, fate):
    path, words = case
    if name in FRAMES:
        baize(*words, "--frames=9")
    else:
        path.write_bytes(MINE)
    neighbour = path.with_name("notes.txt")
    neighbour.write_bytes(MINE)
    baize(*words, status=2 if fate == "Refused" else 0)
    assert {None: "Deleted", MINE: "Refused"}.get(files().get(str(path)), "Replaced") == fate
    assert neighbour.read_bytes() == MINE


@each_file
def test_a_file_that_is_an_input_is_never_touched(baize, case, name, fate):
    path, words = case
    Path("scene.yaml").rename(path)
    Path("scene.yaml").symlink_to(path)
    before = files()
    message = baize(*words, *["--overwrite"] * (fate == "Refused"), status=2).stderr
    assert "an input" in message or (name in FRAMES and "did not write it" in message)
    assert files() == before


@each_file
def test_an_input_is_not_written_through_a_link(baize, case, fate):
    path, words = case
    path.hardlink_to("scene.yaml")
    before = Path("scene.yaml").read_bytes()
    assert baize(*words, *["--overwrite"] * (fate == "Refused"), status=None).returncode in (0, 2)
    assert Path("scene.yaml").read_bytes() == before


def test_a_stale_frame_that_is_an_input_is_not_deleted(baize, scene):
    baize("run", scene, "--out=%d.obj")
    before = files()
    assert "would delete 6.obj" in baize.refuses("run", "6.obj", "--frames=2", "--out=%d.obj")
    assert files() == before


@pytest.mark.parametrize(
    "words",
    [
        "run --checkpoint=k",
        "run --report=k.part",
        "run --events=k.part",
        "compare --b=cpu --csv=k.part",
    ],
)
def test_the_checkpoint_that_is_resumed_is_an_input(baize, scene, words):
    baize("run", scene, "--frames=2", "--checkpoint=k.part")
    before = files()
    assert "k.part, an input" in baize.refuses(*words.split(), scene, "--resume=k.part")
    assert files() == before


def test_an_output_cannot_have_the_name_of_anothers_part(baize, scene):
    assert "same file" in baize.refuses("run", scene, "--checkpoint=k", "--hashes=k.part")


@pytest.mark.parametrize("command", [*COMMANDS, "check", "devices", "bench"])
def test_the_table_has_every_option_that_names_an_output(baize, request, command):
    if command == "render":
        request.getfixturevalue("viewer_path")
    help_text = baize(command, "--help").stdout
    options = set(re.findall(r"^ +(--[\w-]+) (?:FILE|PATH)\b", help_text, re.M))
    listed = {name.split()[0] for own, name, _ in TABLE if own == command}
    assert options - {"--resume", "--play"} == {o for o in listed - {"--write"} if o[:2] == "--"}


def test_the_table_has_every_file_of_a_sweep(baize, scene):
    """A run that is stopped has the most."""
    sweep = ["sweep", scene, "--out=set", "--forces", "--frames=9999", "--checkpoint-every=1"]
    process = baize.start(*sweep, "--backend=cpu", until=Path("set/run-00000/run.ckpt").exists)
    process.terminate()
    process.communicate()
    found = {Path(path).name for path in files()}
    baize(*sweep, "--frames=1")
    found |= {Path(path).name for path in files()}
    listed = {name for command, name, _ in TABLE if command == "sweep"}
    assert found == listed - {"--write NAME", "run.ckpt.part", "summary.part"}
