"""Makes scenes/runner.obj, a low-poly figure, and scenes/runner.pc2, in which it breaks into a run.

Usage: python3 scripts/make_runner.py [FOLDER]

The figure is 1.75 m tall, stands on y = 0, faces +z and runs on the spot. Its parts are closed
tubes that overlap, and each ring of a tube goes with one bone, or halfway between two.
"""

import math
import struct
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

Vector = tuple[float, float, float]

FPS = 24
SECONDS = 3
STRIDES_A_SECOND = 1.35
EASE_SECONDS = 1.0
SIDES = {"left": 1, "right": -1}
X, Y = 0, 1
ANKLE, KNEE, HIP, WAIST, ELBOW, SHOULDER, NECK = 0.08, 0.50, 0.92, 1.05, 1.12, 1.41, 1.52  # m up
LEG_X, ARM_X = 0.09, 0.235


@dataclass(frozen=True)
class Ring:
    along: float  # the tube's axis
    radii: tuple[float, float]
    bones: str  # one name, or two


@dataclass(frozen=True)
class Tube:
    name: str
    origin: Vector
    rings: list[Ring]
    sides: int
    is_upright: bool = True  # along y, or else along z
    roundness: float = 1.0  # less makes its rings squarer


def limbs(side: str) -> list[Tube]:
    thigh, shin, foot, arm, forearm = (
        f"{side}_{bone}" for bone in ("thigh", "shin", "foot", "arm", "forearm")
    )
    leg_rings = [
        Ring(0.05, (0.032, 0.036), shin),
        Ring(0.14, (0.033, 0.036), shin),
        Ring(0.34, (0.052, 0.058), shin),
        Ring(0.43, (0.048, 0.052), shin),
        Ring(KNEE, (0.052, 0.060), f"{thigh} {shin}"),
        Ring(0.58, (0.058, 0.062), thigh),
        Ring(0.74, (0.076, 0.082), thigh),
        Ring(0.87, (0.080, 0.086), thigh),
        Ring(0.96, (0.060, 0.066), f"hips {thigh}"),
    ]
    foot_rings = [
        Ring(-0.05, (0.030, 0.034), foot),
        Ring(0.02, (0.042, 0.040), foot),
        Ring(0.12, (0.048, 0.030), foot),
        Ring(0.18, (0.034, 0.018), foot),
    ]
    arm_rings = [
        Ring(0.77, (0.020, 0.028), forearm),
        Ring(0.82, (0.030, 0.044), forearm),
        Ring(0.88, (0.024, 0.028), forearm),
        Ring(1.05, (0.038, 0.040), forearm),
        Ring(ELBOW, (0.037, 0.046), f"{arm} {forearm}"),
        Ring(1.20, (0.042, 0.045), arm),
        Ring(1.36, (0.050, 0.052), arm),
        Ring(1.43, (0.038, 0.040), f"chest {arm}"),
    ]
    x = SIDES[side]
    return [
        Tube(f"{side}_leg", (x * LEG_X, 0, 0), leg_rings, 8),
        Tube(f"{side}_foot", (x * LEG_X, 0.04, 0), foot_rings, 8, is_upright=False),
        Tube(f"{side}_arm", (x * ARM_X, 0, 0), arm_rings, 8),
    ]


def figure() -> list[Tube]:
    trunk = [
        Ring(0.85, (0.120, 0.075), "hips"),
        Ring(0.94, (0.168, 0.105), "hips"),
        Ring(1.08, (0.138, 0.092), "hips chest"),
        Ring(1.22, (0.155, 0.105), "chest"),
        Ring(1.35, (0.185, 0.110), "chest"),
        Ring(1.43, (0.225, 0.092), "chest"),
        Ring(1.48, (0.150, 0.065), "chest"),
    ]
    head = [
        Ring(1.47, (0.052, 0.052), "chest"),
        Ring(1.54, (0.048, 0.050), "chest head"),
        Ring(1.57, (0.068, 0.080), "head"),
        Ring(1.65, (0.082, 0.098), "head"),
        Ring(1.71, (0.070, 0.085), "head"),
        Ring(1.74, (0.040, 0.050), "head"),
    ]
    return [
        Tube("trunk", (0, 0, 0), trunk, 16, roundness=0.7),
        Tube("head", (0, 0, 0), head, 10),
        *limbs("left"),
        *limbs("right"),
    ]


def tube_vertices(tube: Tube) -> list[tuple[Vector, str]]:
    """Ring after ring, and then the middles of its two ends; each with its bones."""

    def placed(across: float, along: float, beside: float) -> Vector:
        x, y, z = (across, along, beside) if tube.is_upright else (across, -beside, along)
        return (tube.origin[0] + x, tube.origin[1] + y, tube.origin[2] + z)

    def squared_off(x: float) -> float:
        return math.copysign(abs(round(x, 12)) ** tube.roundness, x)

    vertices = []
    for ring in tube.rings:
        for k in range(tube.sides):
            angle = math.tau * k / tube.sides
            across = ring.radii[0] * squared_off(math.sin(angle))
            beside = ring.radii[1] * squared_off(math.cos(angle))
            vertices.append((placed(across, ring.along, beside), ring.bones))
    for ring, bulge in ((tube.rings[0], -0.01), (tube.rings[-1], 0.01)):
        vertices.append((placed(0, ring.along + bulge, 0), ring.bones))
    return vertices


def tube_triangles(tube: Tube) -> list[tuple[int, int, int]]:
    """Counter-clockwise as seen from outside."""
    end = len(tube.rings) * tube.sides
    last = end - tube.sides
    triangles = []
    for k in range(tube.sides):
        after = (k + 1) % tube.sides
        for low in range(0, last, tube.sides):
            high = low + tube.sides
            triangles += [(low + k, low + after, high + after), (low + k, high + after, high + k)]
        triangles += [(end, after, k), (end + 1, last + k, last + after)]
    return triangles


@dataclass(frozen=True)
class Joint:
    """Turns about a point of the y axis. About x, a positive angle swings a hanging limb back."""

    height: float
    axis: int
    degrees: float
    parent: "Joint | None"

    def carry(self, point: Vector) -> Vector:
        cosine, sine = math.cos(math.radians(self.degrees)), math.sin(math.radians(self.degrees))
        i, j = (self.axis + 1) % 3, (self.axis + 2) % 3
        p = [point[0], point[1] - self.height, point[2]]
        p[i], p[j] = cosine * p[i] - sine * p[j], sine * p[i] + cosine * p[j]
        turned = (p[0], p[1] + self.height, p[2])
        return self.parent.carry(turned) if self.parent else turned


def pose(effort: float, phase: float) -> dict[str, Joint]:
    hips = Joint(HIP, Y, -6 * effort * math.sin(phase), None)
    chest = Joint(WAIST, Y, 14 * effort * math.sin(phase), Joint(WAIST, X, 10 * effort, hips))
    bones = {"hips": hips, "chest": chest, "head": Joint(NECK, X, -7 * effort, chest)}
    for side, x in SIDES.items():
        forward, swinging = x * math.sin(phase), x * math.cos(phase + 0.5)
        thigh = Joint(HIP, X, -effort * (12 + 34 * forward), hips)
        shin = Joint(KNEE, X, effort * (55 + 40 * swinging), thigh)
        arm = Joint(SHOULDER, X, effort * (32 * forward - 6), chest)
        bones |= {
            f"{side}_thigh": thigh,
            f"{side}_shin": shin,
            f"{side}_foot": Joint(ANKLE, X, effort * (5 + 12 * swinging), shin),
            f"{side}_arm": arm,
            f"{side}_forearm": Joint(ELBOW, X, -effort * (80 - 10 * forward), arm),
        }
    return bones


def positions_at(vertices: list[tuple[Vector, str]], time: float) -> list[Vector]:
    share = min(time / EASE_SECONDS, 1)
    effort = share * share * (3 - 2 * share)
    phase = math.tau * STRIDES_A_SECOND * time
    bones = pose(effort, phase)
    posed = []
    for rest, names in vertices:
        places = [bones[name].carry(rest) for name in names.split()]
        posed.append([fmean(place[axis] for place in places) for axis in range(3)])
    # It bobs, but never into the ground.
    lift = max(effort * (0.01 - 0.025 * math.cos(2 * phase)), -min(y for _, y, _ in posed))
    # Rounding keeps the last bits of a machine's sine out of the files, and adding 0 the sign of 0.
    return [(round(x, 5) + 0, round(y + lift, 5) + 0, round(z, 5) + 0) for x, y, z in posed]


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[1] / "scenes"
    vertices: list[tuple[Vector, str]] = []
    faces = []
    for tube in figure():
        first = len(vertices) + 1
        faces.append(f"g {tube.name}")
        faces += [f"f {a + first} {b + first} {c + first}" for a, b, c in tube_triangles(tube)]
        vertices += tube_vertices(tube)
    frames = [positions_at(vertices, frame / FPS) for frame in range(FPS * SECONDS + 1)]
    points = [f"v {x:g} {y:g} {z:g}" for x, y, z in frames[0]]
    lines = ["# Made by scripts/make_runner.py", *points, *faces]
    (folder / "runner.obj").write_text("\n".join(lines) + "\n")
    header = struct.pack("<12siiffi", b"POINTCACHE2", 1, len(vertices), 0, 1, len(frames))
    samples = b"".join(struct.pack("<3f", *point) for frame in frames for point in frame)
    (folder / "runner.pc2").write_bytes(header + samples)


if __name__ == "__main__":
    main()
