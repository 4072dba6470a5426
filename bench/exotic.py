#!/usr/bin/env python3
"""Measures the device memory and the speed of a million hairs and of a large NanoVDB cloud. It writes its own files.

A million hairs of four segments may take 1 GB, and a cloud of 100 million voxels 1.3 times its file. The memory is the
peak of a render so small that its film and queues do not count. The exit status is 1 if one of these is missed.
"""

import argparse
import json
import math
import os
import struct
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

HAIRS = 1_000_000
HAIR_POINTS = 7  # of a cubic B-spline with four segments
HAIRS_AT_ONCE = 20_000
MOST_BYTES_A_HAIR = 1000
VOXELS = 100_000_000
MOST_CLOUD_RATIO = 1.3

# The layout of NanoVDB 32 for floats.
MAGIC = b"NanoVDB0"
VERSION = 32 << 21 | 4 << 10 | 2
TYPE_FLOAT, CLASS_FOG = 1, 2
GRID_NAME = b"density\0"
TREE_START, ROOT_START, UPPER_START = 672, 736, 832
LEAF_SIDE, LOWER_SIDE, UPPER_SIDE = 8, 16, 32
LEAF = np.dtype([("corner", "<i4", 3), ("extent", "u1", 4), ("active", "u1", 64), ("", "V16"), ("values", "<f4", 512)])

HAIR_SCENE = """LookAt 0 0 -6000  0 0 0  0 1 0 Camera "perspective" "float fov" 30 Integrator "path" "integer maxdepth" 12
WorldBegin LightSource "infinite" "rgb L" [0.4 0.4 0.4] LightSource "distant" "point3 from" [-1 2 -2] "rgb L" [3 3 3]
Material "diffuse" "rgb reflectance" [0.2 0.1 0.05] Shape "sphere" "float radius" 1000
Material "hair" "float eumelanin" 0.6 Attribute "shape" "string basis" "bspline" "float width" {width}
"""

CLOUD_SCENE = """LookAt 0 0 -4.5  0 0 0  0 1 0 Camera "perspective" "float fov" 30 Integrator "volpath" "integer maxdepth" 32
WorldBegin LightSource "infinite" "rgb L" [0.2 0.3 0.5] LightSource "distant" "point3 from" [-1 2 -2] "rgb L" [3 3 3]
MakeNamedMedium "cloud" "string type" "nanovdb" "string filename" "{name}"
  "rgb sigma_a" [0.1 0.1 0.1] "rgb sigma_s" [20 20 20] "float g" 0.6
MediumInterface "cloud" "" Material "interface" Shape "sphere" "float radius" 1.2
"""


@dataclass
class Cost:
    load_seconds: float
    device_bytes: int
    paths_a_second: float


def hair_lines(count: int, random: np.random.Generator) -> bytes:
    """Hairs that droop from a ball. Each number has a fixed width, which NumPy can spell."""
    roots = random.normal(size=(count, 1, 3))
    roots /= np.linalg.norm(roots, axis=2, keepdims=True)
    along = (np.arange(HAIR_POINTS) - 1).reshape(1, -1, 1) / 4
    sway = [0, -90, 0] + 40 * random.normal(size=(count, 1, 3))
    tenths = np.rint(10 * (roots * (1000 + 300 * along) + sway * along**2)).astype(np.int32).reshape(count, -1)
    text = np.full((*tenths.shape, 8), ord(" "), np.uint8)
    text[..., 1] = np.where(tenths < 0, ord("-"), ord(" "))
    text[..., 6] = ord(".")
    for column, unit in {2: 10_000, 3: 1000, 4: 100, 5: 10, 7: 1}.items():
        text[..., column] = ord("0") + np.abs(tenths) // unit % 10
    start, end = (
        np.tile(np.frombuffer(part, np.uint8), (count, 1)) for part in [b'Shape "curve" "point3 P" [', b"]\n"]
    )
    return np.hstack([start, text.reshape(count, -1), end]).tobytes()


def write_hairs(path: Path, count: int) -> None:
    random = np.random.default_rng(1)
    with path.open("wb") as file:
        file.write(HAIR_SCENE.format(width=0.5 * math.sqrt(HAIRS / count)).encode())
        for first in range(0, count, HAIRS_AT_ONCE):
            file.write(hair_lines(min(HAIRS_AT_ONCE, count - first), random))


def inner_node(side: int, children: NDArray[np.intp], offsets: NDArray[np.intp]) -> bytes:
    """`children` has the place of each among the node's side^3, and `offsets` its bytes from the node."""
    table = np.zeros((side, side, side), "<i8")
    table[tuple(children.T)] = offsets
    mask = np.packbits(table != 0, bitorder="little").tobytes()
    return bytes(32 + len(mask)) + mask + bytes(32) + table.tobytes()


def inner_size(side: int) -> int:
    return 64 + side**3 // 4 + 8 * side**3


def cloud_leaves(places: NDArray[np.intp], side: int) -> bytes:
    """Billows that thin out towards the surface of the ball that fills `side` voxels."""
    x, y, z = (
        ((LEAF_SIDE * places[:, axis, None] + np.arange(LEAF_SIDE)) * 2 / side - 1).astype(np.float32).reshape(shape)
        for axis, shape in enumerate([(-1, LEAF_SIDE, 1, 1), (-1, 1, LEAF_SIDE, 1), (-1, 1, 1, LEAF_SIDE)])
    )
    billows = np.sin(9 * x + 3 * np.sin(7 * y)) * np.sin(8 * z + 2 * np.sin(11 * y))
    leaves = np.zeros(len(places), LEAF)
    leaves["corner"] = LEAF_SIDE * places
    leaves["extent"][:, :3] = LEAF_SIDE - 1
    leaves["active"] = 0xFF
    leaves["values"] = np.clip(2 * (0.7 - x * x - y * y - z * z) + 0.6 * billows, 1e-3, 1).reshape(len(places), -1)
    return leaves.tobytes()


def file_start(side: int, size: int, lower_count: int, leaf_count: int) -> bytes:
    """All before the upper node, for a grid of `side` voxels a side that fills [-1, 1]^3."""
    voxel, voxel_count = 2 / side, leaf_count * LEAF_SIDE**3
    world_bounds, bounds = [-1, -1, -1, 1, 1, 1], [0, 0, 0, side - 1, side - 1, side - 1]
    header = struct.pack("<8sIHH", MAGIC, VERSION, 1, 0) + struct.pack(
        "<4Q2I6d6i3d5I16xI",
        *[size, size, 0, voxel_count, TYPE_FLOAT, CLASS_FOG, *world_bounds, *bounds, voxel, voxel, voxel],
        *[len(GRID_NAME), leaf_count, lower_count, 1, 1, VERSION],
    )
    placement = [*(voxel * np.eye(3).ravel()), *(np.eye(3).ravel() / voxel), -1, -1, -1, 1]
    grid = struct.pack(
        "<8sq4IQ256s22f22d6d3d2I32x",
        *[MAGIC, -1, VERSION, 0, 0, 1, size, GRID_NAME, *placement, *placement],
        *[*world_bounds, voxel, voxel, voxel, CLASS_FOG, TYPE_FLOAT],
    )
    lowers_start = UPPER_START + inner_size(UPPER_SIDE)
    starts = [lowers_start + lower_count * inner_size(LOWER_SIDE), lowers_start, UPPER_START, ROOT_START]
    tree = struct.pack("<4Q3I12xQ", *[start - TREE_START for start in starts], leaf_count, lower_count, 1, voxel_count)
    root = struct.pack("<6iI36xQq16x", *bounds, 1, 0, UPPER_START - ROOT_START)
    return header + GRID_NAME + grid + tree + root


def write_cloud(path: Path, voxels: int) -> int:
    """A ball of whole leaves, uncompressed and without the nodes' statistics. Gives the count of its voxels."""
    wanted_leaves = math.ceil(voxels / LEAF_SIDE**3)
    side = math.ceil((6 * wanted_leaves / math.pi) ** (1 / 3)) + 1
    places = np.indices((side, side, side)).reshape(3, -1).T
    places = places[np.argsort(np.square(places - (side - 1) / 2).sum(axis=1))[:wanted_leaves]]
    lowers, owners = np.unique(places // LOWER_SIDE, axis=0, return_inverse=True)
    groups = [places[owners.ravel() == number] for number in range(len(lowers))]

    lower_starts = UPPER_START + inner_size(UPPER_SIDE) + inner_size(LOWER_SIDE) * np.arange(len(lowers) + 1)
    leaf_starts = lower_starts[-1] + LEAF.itemsize * np.cumsum([0, *map(len, groups)])
    with path.open("wb") as file:
        file.write(file_start(LEAF_SIDE * side, leaf_starts[-1], len(lowers), len(places)))
        file.write(inner_node(UPPER_SIDE, lowers, lower_starts[:-1] - UPPER_START))
        for group, start, first_leaf in zip(groups, lower_starts, leaf_starts, strict=False):
            offsets = first_leaf - start + LEAF.itemsize * np.arange(len(group))
            file.write(inner_node(LOWER_SIDE, group % LOWER_SIDE, offsets))
        for group in groups:
            file.write(cloud_leaves(group, LEAF_SIDE * side))
    return len(places) * LEAF_SIDE**3


def render(arguments: argparse.Namespace, scene: Path, side: int, samples: int) -> dict[str, float]:
    command = [arguments.program, "render", str(scene), "-o", str(scene.with_suffix(".pfm")), "--stats", "-", "--quiet"]
    options = ["--device", arguments.device, "--spp", str(samples), "--resolution", f"{side}x{side}"]
    plain = ["--guiding", "off", "--light-tracing", "off"]
    done = subprocess.run([*command, *options, *plain], stdout=subprocess.PIPE, check=False)
    if done.returncode != 0:
        sys.exit(f"{scene.name} did not render")
    figures: dict[str, float] = json.loads(done.stdout)
    return figures


def measure(arguments: argparse.Namespace, scene: Path, data: Path, contents: str) -> Cost:
    tiny = render(arguments, scene, 8, 1)
    whole = render(arguments, scene, arguments.side, arguments.spp)
    paths = arguments.side**2 * arguments.spp
    cost = Cost(whole["load_seconds"], int(tiny["peak_device_bytes"]), paths / whole["render_seconds"])
    print(
        f"{contents}, on {whole['device']}: a file of {data.stat().st_size / 1e6:.1f} MB, loaded in"
        f" {cost.load_seconds:.1f} s; {cost.device_bytes / 1e6:.1f} MB on the device, and"
        f" {whole['peak_device_bytes'] / 1e6:.0f} MB with the film and queues;"
        f" {cost.paths_a_second / 1e6:.3g} million paths a second",
        flush=True,
    )
    return cost


def check(name: str, value: float, limit: float) -> bool:
    print(f"{'ok  ' if value <= limit else 'MISS'} {name}: {value:.2f}, at most {limit}")
    return value <= limit


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=os.environ.get("EVENRAY", "build/evenray"))
    parser.add_argument("--device", default="cuda", help="cuda (default) or emulated; the CPU's memory is not counted")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the hairs and voxels; the limits are for 1")
    parser.add_argument("--side", type=int, default=1024, help="of the picture, in pixels")
    parser.add_argument("--spp", type=int, default=16)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        hairs, cloud, grid = (Path(name, file) for file in ["hairs.pbrt", "cloud.pbrt", "cloud.nvdb"])
        hair_count = math.ceil(arguments.scale * HAIRS)
        write_hairs(hairs, hair_count)
        of_hairs = measure(arguments, hairs, hairs, f"{hair_count:,} hairs")
        voxel_count = write_cloud(grid, math.ceil(arguments.scale * VOXELS))
        cloud.write_text(CLOUD_SCENE.format(name=grid.name))
        of_cloud = measure(arguments, cloud, grid, f"{voxel_count:,} voxels")
        results = [
            check("bytes a hair", of_hairs.device_bytes / hair_count, MOST_BYTES_A_HAIR),
            check("the cloud's memory over its file", of_cloud.device_bytes / grid.stat().st_size, MOST_CLOUD_RATIO),
        ]
    return 0 if all(results) or arguments.scale != 1 else 1


if __name__ == "__main__":
    sys.exit(main())
