"""Scenes and meshes as other systems save them give the same result as clean ones."""

import codecs
import subprocess
from pathlib import Path

import pytest

SCENE = """\
# Größe: 0,5 m
frames: 3
cloths:
  - name: Tuch ü 布
    mesh: {mesh}
    scale: 0.5
    material: {{density: 0.25}}
    pins: [{{vertices: [0]}}]
"""
MESHES = {
    "obj": "# é\nv 0 0 0\nv 1.5 0 0\nv 1.5 0.25 1\nv 0 0 1\nf 1 2 3 4\n",
    "ply": "ply\nformat ascii 1.0\ncomment é\nelement vertex 4\n"
    "property float x\nproperty float y\nproperty float z\n"
    "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
    "0 0 0\n1.5 0 0\n1.5 0.25 1\n0 0 1\n4 0 1 2 3\n",
}
FORMS = {
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "notepad": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-32-le": lambda text: codecs.BOM_UTF32_LE + text.encode("utf-32-le"),
    "utf-32-be": lambda text: codecs.BOM_UTF32_BE + text.encode("utf-32-be"),
}


def result(baize, folder, kind, form=str.encode, stem="a", **options):
    folder = Path(folder)
    folder.mkdir()
    (folder / f"{stem}.{kind}").write_bytes(form(MESHES[kind]))
    (folder / f"{stem}.yaml").write_bytes(form(SCENE.format(mesh=f"{stem}.{kind}")))
    outputs = {"a.npy": "--out", "a.usda": "--out", "%d.obj": "--out", "a.csv": "--forces-out"}
    words = [f"{option}={folder}/out/{name}" for name, option in outputs.items()]
    baize("run", folder / f"{stem}.yaml", "--set=drag=0.5", *words, **options)
    return {path.name: path.read_bytes() for path in (folder / "out").iterdir()}


@pytest.mark.parametrize("kind", MESHES)
@pytest.mark.parametrize("form", FORMS)
def test_encodings_and_line_endings(baize, kind, form):
    assert result(baize, "other", kind, FORMS[form]) == result(baize, "clean", kind)


def test_paths_with_any_letters(baize):
    other = result(baize, "Ünï 布 100%s%n", "obj", stem="платье 1", env={"LC_ALL": "C"})
    assert other == result(baize, "clean", "obj")


@pytest.mark.parametrize("kind", MESHES)
def test_a_locale_with_a_decimal_comma(baize, tool, kind):
    Path("locales").mkdir()
    subprocess.run([tool("localedef"), "-ide_DE", "-fUTF-8", "locales/de_DE.UTF-8"], check=True)
    env = {"LOCPATH": str(Path("locales").resolve()), "LC_ALL": "de_DE.UTF-8"}
    assert subprocess.check_output(["/usr/bin/printf", "%.1f", "1"], env=env) == b"1,0"
    assert result(baize, "other", kind, env=env) == result(baize, "clean", kind)


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("a.obj", MESHES["obj"].replace(".", ",").encode(), "decimal point"),
        ("a.ply", MESHES["ply"].replace("1.5", "1,5").encode(), "decimal point"),
        ("a.yaml", b"drag: 0,5\n", "decimal point"),
        ("a.yaml", b"{drag: 0,5}\n", "decimal point"),
        ("a.yaml", b"gravity: [0, -9,81, 0]\n", "decimal point"),
        ("a.yaml", "balls: [name: Größe]\n".encode("latin-1"), "UTF-8"),
        ("a.yaml", "drag: 0.5\n".encode("utf-16-le"), "UTF-16 with no byte order mark"),
        ("a.obj", MESHES["obj"].encode("utf-16-be"), "UTF-16 with no byte order mark"),
        ("a.ply", MESHES["ply"].encode("utf-16-le"), "UTF-16 with no byte order mark"),
        ("a.obj", MESHES["obj"].encode("utf-16")[:-1], "cannot read this as UTF-16"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(baize, name, data, words):
    Path(name).write_bytes(data)
    message = baize.refuses("run", name)
    assert f"{name}:" in message
    assert words in message
