#!/usr/bin/env python3
"""Measures how loading grows with a mesh's size, and what instances cost. It writes its own files.

Ten times the triangles may take 12 times as long and 150 bytes of peak host memory each, and 100,000 instances
must not multiply their mesh. The exit status is 1 if one of these is missed.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

MOST_TIME_RATIO = 12
MOST_BYTES_A_TRIANGLE = 150
INSTANCE_COUNT = 100_000
INSTANCED_TRIANGLES = 200_000
MOST_BYTES_AN_INSTANCE = 2000
REPEATS = 2


@dataclass
class Cost:
    seconds: float
    host_bytes: int
    device_bytes: int


def write_terrain(path: Path, triangles: int) -> int:
    """A binary PLY with normals and uvs. It goes row by row, as a child's peak memory starts from ours."""
    cells = round(math.sqrt(triangles / 2))
    properties = "".join(f"property float {name}\n" for name in ["x", "y", "z", "nx", "ny", "nz", "u", "v"])
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {(cells + 1) ** 2}\n{properties}"
        f"element face {2 * cells**2}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    across = np.linspace(0, 1, cells + 1)
    vertices = np.zeros((cells + 1, 8), "<f4")
    vertices[:, 0] = vertices[:, 6] = across
    vertices[:, 4] = 1
    faces = np.zeros(2 * cells, [("count", "u1"), ("corners", "<i4", 3)])
    faces["count"] = 3
    first_row = np.add.outer(np.arange(cells), [0, cells + 1, 1, 1, cells + 1, cells + 2]).reshape(-1, 3)
    with path.open("wb") as file:
        file.write(header.encode())
        for depth in across:
            vertices[:, 1] = 0.05 * np.sin(40 * across) * np.cos(30 * depth)
            vertices[:, 2] = vertices[:, 7] = depth
            file.write(vertices.tobytes())
        for row in range(cells):
            faces["corners"] = first_row + row * (cells + 1)
            file.write(faces.tobytes())
    return 2 * cells**2


def write_field(path: Path, mesh: Path, count: int) -> Path:
    with path.open("w") as file:
        file.write('LookAt 0 9 -9  0 0 0  0 1 0 Camera "perspective" WorldBegin LightSource "infinite"\n')
        file.write(f'ObjectBegin "tile" Shape "plymesh" "string filename" "{mesh.name}" ObjectEnd\n')
        for index in range(count):
            file.write(f'AttributeBegin Translate {index % 300} 0 {index // 300} ObjectInstance "tile" AttributeEnd\n')
    return path


def load_once(program: str, device: str, scene: Path) -> Cost:
    stats = scene.with_suffix(".json")
    options = ["--device", device, "--spp", "1", "--resolution", "16x16", "--quiet", "--stats", str(stats)]
    with subprocess.Popen([program, "render", str(scene), "-o", str(scene.with_suffix(".pfm")), *options]) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{scene.name} did not render")
    figures = json.loads(stats.read_text())
    return Cost(figures["load_seconds"], 1024 * usage.ru_maxrss, figures["peak_device_bytes"])


def load(program: str, device: str, scene: Path) -> Cost:
    cost = min((load_once(program, device, scene) for _ in range(REPEATS)), key=lambda cost: cost.seconds)
    print(
        f"{device:9}{scene.name:20}{cost.seconds:7.2f} s{cost.host_bytes / 1e6:8.0f} MB of host memory"
        f"{cost.device_bytes / 1e6:8.0f} MB on the device"
    )
    return cost


def check(name: str, value: float, limit: float) -> bool:
    print(f"{'ok  ' if value <= limit else 'MISS'} {name}: {value:.1f}, at most {limit}")
    return value <= limit


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=os.environ.get("EVENRAY", "build/evenray"))
    parser.add_argument("--devices", default="cpu", help="with commas between (default: cpu)")
    parser.add_argument("--triangles", type=int, default=20_000_000, help="of the larger mesh")
    arguments = parser.parse_args()
    results = []
    with tempfile.TemporaryDirectory() as name:
        small, large, tile = (Path(name, file) for file in ["small.ply", "large.ply", "tile.ply"])
        write_terrain(small, arguments.triangles // 10)
        triangles = write_terrain(large, arguments.triangles)
        write_terrain(tile, INSTANCED_TRIANGLES)
        fields = [write_field(Path(name, f"{count}-tiles.pbrt"), tile, count) for count in [1, INSTANCE_COUNT]]
        for device in arguments.devices.split(","):
            tenth, whole, one, many = (load(arguments.program, device, scene) for scene in [small, large, *fields])
            results += [
                check("time for ten times the triangles", whole.seconds / tenth.seconds, MOST_TIME_RATIO),
                check("bytes a triangle", whole.host_bytes / triangles, MOST_BYTES_A_TRIANGLE),
                check("bytes an instance", (many.host_bytes - one.host_bytes) / INSTANCE_COUNT, MOST_BYTES_AN_INSTANCE),
            ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
