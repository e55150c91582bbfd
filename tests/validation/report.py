#!/usr/bin/python3
"""Runs every experiment on `cpu` and `opencl`, which must give the same bits. Draws the plots of
docs/validation.md and prints its tables. It needs numpy and matplotlib."""

import argparse
import math
import os
import tempfile
from pathlib import Path

import experiments as x
import matplotlib.pyplot as plt
import numpy as np
import shapes
from meshes import PUBLIC

IMAGES = x.ROOT / "docs" / "images"
RIGHT = {"color": "0.55", "linewidth": 1.5, "label": "right answer", "zorder": 0}


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def hanging(lab, axes):
    squares = {f"grid {side}²": side for side in (32, 64, 128, 256)}
    squares |= {path.stem[13:]: path for path in sorted(PUBLIC.glob("cloth_square_*.obj"))}
    cases = {
        "30 fps": {"fps": 30},
        "240 fps": {"fps": 240},
        "warp, 10:1": {"stretch": (100, 10), "along": "warp"},
        "weft, 10:1": {"stretch": (1000, 100)},
    }
    row("mesh", *cases)
    errors = []
    for name, shape in squares.items():
        wanted = list(cases.values())[: 2 if shape in (128, 256) else 4]
        errors.append([100 * x.hanging(lab, shape, **case).error for case in wanted])
        row(name, *(f"{error:+.3f}%" for error in errors[-1]))
    for k, (case, marker) in enumerate(zip(cases, "osx+", strict=True)):
        values = [each[k] if k < len(each) else math.nan for each in errors]
        axes.plot(list(squares), values, marker, fillstyle="none", label=case)
    axes.axhline(0, **RIGHT)
    axes.set(ylim=(-0.5, 0.5), ylabel="error in extension, %")


def elastica(gamma, points=400):
    """Tip drop over tip reach, by relaxing the angle along a heavy beam."""
    s = (np.arange(points) + 0.5) / points
    angle = np.zeros(points)
    for _ in range(2000):
        moment = np.cumsum((gamma * (1 - s) * np.cos(angle))[::-1])[::-1] / points
        angle += (np.cumsum(moment) / points - moment / (2 * points) - angle) / (1 + gamma / 4)
    return np.sin(angle).sum() / np.cos(angle).sum()


def cantilever(lab, axes):
    strips = {
        "grid": None,
        "grid at 45°": shapes.bias_strip("bias.obj"),
        "unstructured": shapes.jittered_strip("jittered.obj"),
    }
    row("Γ", *x.CANTILEVER)
    for (name, mesh), marker in zip(strips.items(), "ox+", strict=True):
        results = [x.cantilever(lab, gamma, mesh) for gamma in x.CANTILEVER]
        row(name, *(f"{result.error:+.2%}" for result in results))
        measured = [result.measured for result in results]
        axes.loglog(
            list(x.CANTILEVER), measured, marker, fillstyle="none", markersize=9, label=name
        )
    for source in PUBLIC.glob("cloth_square_irregular*.obj"):
        square = shapes.public_square("square.obj", source)
        errors = {gamma: f"{x.cantilever(lab, gamma, square).error:+.2%}" for gamma in (10, 100)}
        row(source.stem[13:], *(errors.get(gamma, "") for gamma in x.CANTILEVER))
    gammas = np.geomspace(0.8, 130, 40)
    axes.loglog(gammas, [elastica(gamma) for gamma in gammas], **RIGHT)
    axes.set(xlabel="Γ", ylabel="tip drop / tip reach")


def catenary(lab, axes):
    result, points = x.catenary(lab)
    row("catenary sag, m", f"{result.measured:.5f}", result.right, f"{result.error:+.2%}")
    a = (0.25 - result.right**2) / (2 * result.right)
    along = np.linspace(-0.4, 0.4, 100)
    axes.plot(along, a * (np.cosh(along / a) - np.cosh(0.4 / a)), **RIGHT)
    axes.plot(points[:, 0], points[:, 1], ".", label="baize")
    axes.set(xlabel="x, m", ylabel="y, m", aspect="equal")


def terminal(lab, axes):
    result, speeds = x.terminal_speed(lab)
    row(
        "terminal speed, m/s",
        f"{result.measured:.5f}",
        f"{result.right:.5f}",
        f"{result.error:+.3%}",
    )
    times = (np.arange(len(speeds)) + 0.5) / 60
    axes.plot(times, result.right * np.tanh(x.GRAVITY * times / result.right), **RIGHT)
    axes.plot(times, speeds, ".", label="baize")
    axes.set(xlabel="time, s", ylabel="speed, m/s")


def capstan(lab, axes):
    result = x.capstan(lab)
    row("capstan slip, m", f"{result.measured:.3f}", result.right, f"{result.error:+.1%}")
    lengths = np.linspace(0.56, 0.65, 10)
    axes.plot(lengths, [x.capstan_speed(lab, length) for length in lengths], "o", label="baize")
    axes.axvline(result.right, **RIGHT)
    axes.set(xlabel="length of the long side, m", ylabel="speed after 1 s, m/s")


def cusick(lab, _):
    discs = {
        "regular, 7.5 mm": shapes.ring_disc("regular.obj", 20),
        "irregular, 5 mm": shapes.ring_disc("irregular.obj", 30, 0.2),
    }
    row("preset", *discs, "published")
    for preset in [*x.DRAPE, "knit"]:
        measured = [x.drape_coefficient(lab, disc, preset) for disc in discs.values()]
        published = " to ".join(f"{end:.0%}" for end in x.DRAPE.get(preset, ()))
        row(preset, *(f"{each:.1%}" for each in measured), published)


def rest(lab, _):
    row("preset", "24²", "32²")
    for preset in [*x.DRAPE, "knit"]:
        times = []
        for side in 24, 32:
            frames = len(lab.run("rest.yaml", material=preset, grid__particles=[side, side])) - 1
            times.append(f"{frames / 60:.1f} s" if lab.report["settled"] else "**not in 10 s**")
        row(preset, *times)


def limit(lab, axes):
    percentile, worst = x.limited_strains(lab)
    row(
        "max_stretch",
        f"99% under {percentile.max():.2%}",
        f"all under {worst.max():.2%}",
        lab.report["substeps"],
    )
    axes.plot(100 * worst, label="worst edge")
    axes.plot(100 * percentile, "--", label="99th percentile")
    axes.axhline(1, **{**RIGHT, "label": "max_stretch"})
    axes.set(xlabel="frame", ylabel="strain, %", ylim=(0, 2))


def meshes(lab, _):
    for path in sorted(PUBLIC.glob("cloth_*")):
        still, landed = x.real_mesh(lab, path, 6 if "dress" in path.name else 40)
        assert np.isfinite(landed).all()
        row(
            path.name,
            lab.report["substeps"],
            f"{1e6 * still:.2g} µm",
            f"{1e3 * landed[-1, :, 1].min():.3f} mm",
        )


def main():
    parts = {
        part.__name__: part
        for part in (hanging, cantilever, catenary, terminal, capstan, cusick, rest, limit, meshes)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--baize", type=Path, default=x.ROOT / "build" / "baize")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no experiment {unknown.pop()}")
    lab = x.Lab(options.baize.resolve(), ["cpu", "opencl"])
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in options.parts:
            figure, axes = plt.subplots(figsize=(7, 3), layout="constrained")
            parts[name](lab, axes)
            if axes.lines:
                axes.legend(fontsize="small")
                figure.savefig(IMAGES / f"{name}.png", dpi=90)


if __name__ == "__main__":
    main()
