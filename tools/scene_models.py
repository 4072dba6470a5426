#!/usr/bin/env python3
"""Writes scenes/models/: control cages, which the renderer smooths by Loop subdivision, and a ball of fur."""

import math
import random
import sys
import textwrap
from pathlib import Path

Point = tuple[float, float, float]
Triangle = tuple[int, int, int]
Cage = tuple[list[Point], list[Triangle]]

LATHE_SIDES = 12
KNOT_RINGS = 48
KNOT_SIDES = 5
TUFTS = 24
HAIRS_IN_A_TUFT = 280

# Each profile is "radius,height" pairs, from the axis at the bottom, round the outside, and back to the axis.
PROFILES = {
    "goblet": "0,0 .2,0 .44,0 .48,.005 .47,.035 .3,.05 .1,.09 .045,.2 .04,.5 .04,.8 .08,.93 .3,1.02 .53,1.25 .57,1.55"
    " .5,1.9 .44,2.15 .43,2.2 .405,2.2 .415,2.15 .475,1.9 .54,1.55 .5,1.27 .28,1.06 .08,1.01 0,1.005",
    "wine": "0,.985 .08,.985 .29,1.04 .515,1.26 .55,1.48 .548,1.54 .546,1.55 .53,1.55 .45,1.55 .2,1.55 0,1.55",
    "vase": "0,0 .3,0 .5,0 .52,.06 .48,.12 .62,.4 .9,1 1,1.5 .82,1.95 .4,2.2 .27,2.45 .3,2.75 .46,2.95 .47,3 .4,2.99"
    " .24,2.75 .2,2.4 0,2.3",
    "bowl": "0,0 .3,0 .55,0 .58,.04 .45,.1 .45,.17 .85,.3 1.2,.58 1.34,.84 1.42,.88 1.42,.93 1.3,.92 1.15,.62 .8,.36"
    " .35,.25 0,.24",
    "pear": "0,.06 .1,.02 .28,-.02 .46,.15 .5,.42 .36,.7 .23,.9 .2,1.1 .1,1.22 .03,1.18 0,1.16",
    "pawn": "0,0 .2,0 .38,0 .4,.03 .4,.1 .32,.13 .36,.2 .24,.28 .15,.45 .11,.68 .13,.74 .27,.76 .27,.8 .12,.83 .1,.86"
    " .2,.93 .24,1.06 .19,1.2 .08,1.26 0,1.27",
}


def band(first: int, second: int, sides: int) -> list[Triangle]:
    """The triangles between two rings that start at these indices."""
    triangles = []
    for side in range(sides):
        low, next_low = first + side, first + (side + 1) % sides
        high, next_high = second + side, second + (side + 1) % sides
        triangles += [(low, next_low, high), (next_low, next_high, high)]
    return triangles


def lathe(profile: str) -> Cage:
    """Turns a profile about the y axis. Each ring is half a step on from the last, so the triangles are regular."""
    pairs = [(float(pair.split(",")[0]), float(pair.split(",")[1])) for pair in profile.split()]
    points: list[Point] = []
    triangles: list[Triangle] = []
    for ring, (radius, height) in enumerate(pairs[1:-1]):
        if ring > 0:
            triangles += band(len(points) - LATHE_SIDES, len(points), LATHE_SIDES)
        angles = [math.tau * (side + ring / 2) / LATHE_SIDES for side in range(LATHE_SIDES)]
        points += [(radius * math.cos(angle), height, radius * math.sin(angle)) for angle in angles]
    bottom, top, last_ring = len(points), len(points) + 1, len(points) - LATHE_SIDES
    for side in range(LATHE_SIDES):
        following = (side + 1) % LATHE_SIDES
        triangles += [(bottom, following, side), (top, last_ring + side, last_ring + following)]
    return [*points, (0, pairs[0][1], 0), (0, pairs[-1][1], 0)], triangles


def cross(a: Point, b: Point) -> Point:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def combine(a: Point, a_weight: float, b: Point, b_weight: float) -> Point:
    x, y, z = (a[axis] * a_weight + b[axis] * b_weight for axis in range(3))
    return x, y, z


def trefoil(angle: float) -> Point:
    return (
        math.sin(angle) + 2 * math.sin(2 * angle),
        2 * math.cos(2 * angle) - math.cos(angle),
        -1.1 * math.sin(3 * angle),
    )


def knot(thickness: float) -> Cage:
    """A tube round a trefoil that lies about the plane z = 0."""
    points: list[Point] = []
    triangles: list[Triangle] = []
    for ring in range(KNOT_RINGS):
        angle = math.tau * ring / KNOT_RINGS
        tangent = combine(trefoil(angle + 0.001), 1, trefoil(angle - 0.001), -1)
        across = cross(tangent, (0, 0, 1))
        up = cross(across, tangent)
        for side in range(KNOT_SIDES):
            turn = math.tau * side / KNOT_SIDES
            offset = combine(across, math.cos(turn) / math.hypot(*across), up, math.sin(turn) / math.hypot(*up))
            points.append(combine(trefoil(angle), 1, offset, thickness))
        triangles += band(ring * KNOT_SIDES, (ring + 1) % KNOT_RINGS * KNOT_SIDES, KNOT_SIDES)
    return points, triangles


def shape_text(cage: Cage) -> str:
    points = " ".join(f"{round(value, 4) + 0:g}" for point in cage[0] for value in point)
    indices = " ".join(str(index) for triangle in cage[1] for index in triangle)
    lines = ["# Written by tools/scene_models.py.", 'Shape "loopsubdiv" "integer levels" 3']
    for parameter in (f'"point3 P" [{points}]', f'"integer indices" [{indices}]'):
        lines += textwrap.wrap(parameter, 120, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False)
    return "\n".join(lines) + "\n"


def tuft_hair(chance: random.Random) -> str:
    """It grows from the unit sphere near +z, and leans towards +x."""
    radius, angle = 0.5 * math.sqrt(chance.random()), math.tau * chance.random()
    root = (radius * math.cos(angle), radius * math.sin(angle), 0.98 * math.sqrt(1 - radius**2))
    lean = (chance.gauss(0.2, 0.07), chance.gauss(0, 0.07), -0.08)
    length = chance.uniform(0.3, 0.65)
    points = [combine(root, 1 + length * step / 3, lean, (step / 3) ** 2) for step in range(4)]
    return f'Shape "curve" "point3 P" [{" ".join(f"{value:.3f}" for point in points for value in point)}]'


def fur_text() -> str:
    """Instances of one tuft, on a Fibonacci spiral over the unit sphere. They droop towards -z."""
    chance = random.Random(1)
    lines = ["# Written by tools/scene_models.py.", 'ObjectBegin "tuft"', "Identity"]
    lines += ['Attribute "shape" "float width0" 0.024 "float width1" 0.006']
    lines += [*(tuft_hair(chance) for _ in range(HAIRS_IN_A_TUFT)), "ObjectEnd"]
    for tuft in range(TUFTS):
        around = tuft * 180 * (3 - math.sqrt(5)) % 360
        down = math.degrees(math.acos(1 - (2 * tuft + 1) / TUFTS))
        turns = f"Rotate {around:.1f} 0 0 1 Rotate {down:.1f} 0 1 0"
        lines.append(f'AttributeBegin {turns} ObjectInstance "tuft" AttributeEnd')
    return "\n".join(lines) + "\n"


def main(folder: Path) -> None:
    cages = {name: lathe(profile) for name, profile in PROFILES.items()} | {"knot": knot(0.68)}
    for name, cage in cages.items():
        (folder / f"{name}.pbrt").write_text(shape_text(cage))
    (folder / "fur.pbrt").write_text(fur_text())


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "scenes/models"))
