"""Each stated limit has its refusal, which touches no file."""

import os
from pathlib import Path

import pytest

BOMB = "a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1, 1]\n" + "".join(
    f"a{i + 1}: &a{i + 1} [{', '.join([f'*a{i}'] * 9)}]\n" for i in range(12)
)
SCENES = {
    "particles": ("cloths: [grid: {particles: [100000, 100000]}]", "268435456"),
    "frames": ("frames: 2000000000", "1000000000"),
    "substeps": ("solver: {substeps: 100001}", "100000"),
    "depth": ("balls: " + "[" * 100000, "32"),
    "aliases": (BOMB, "aliases"),
    "anchors": ("balls: [" + ",".join(f"&a{i} {{}}" for i in range(10001)) + "]", "anchors"),
    "cloths": ("cloths: [" + "grid: {particles: [2, 2]}," * 10001 + "]", "10000"),
}


@pytest.mark.parametrize("limit", SCENES)
def test_a_scene_beyond_a_limit(baize, limit):
    text, words = SCENES[limit]
    Path("a.yaml").write_text(text)
    status = 3 if limit == "particles" else 2
    assert words in baize.refuses("run", "a.yaml", "--out=a.npy", status=status).replace(",", "")
    assert os.listdir() == ["a.yaml"]


@pytest.mark.parametrize(
    ("name", "size", "words"), [("a.yaml", 64 << 20, "64 MiB"), ("a.obj", 2 << 30, "2048 MiB")]
)
def test_a_file_beyond_a_limit(baize, name, size, words):
    with Path(name).open("wb") as file:
        file.truncate(size + 1)
    assert words in baize.refuses("run", name)


def test_a_file_without_end(baize):
    assert "64 MiB" in baize.refuses("run", "/dev/zero")


def test_too_many_runs(baize, scene):
    assert "1000000" in baize.refuses("sweep", scene, "--seeds=1000001", "--out=set")
