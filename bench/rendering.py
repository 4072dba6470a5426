"""What the benchmarks share: finding scenes, running the renderer and reading its images."""

import argparse
import json
import os
import pathlib
import subprocess
import sys
import tempfile
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.float64]
LUMINANCE = np.array([0.2126, 0.7152, 0.0722])


@dataclass
class Render:
    image: Pixels
    variance: Pixels
    stats: dict[str, float]


def add_scene_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("places", nargs="+", type=pathlib.Path, help="scene files, or folders to search")
    parser.add_argument("--pattern", default="*.pbrt", help="of the scenes in a folder (default: %(default)s)")
    parser.add_argument("--evenray", default=os.environ.get("EVENRAY", "build/evenray"))
    parser.add_argument("--device", default="auto")
    parser.add_argument("--scale", type=float, default=1, help="of each scene's resolution")


def find_scenes(options: argparse.Namespace) -> list[pathlib.Path]:
    scenes: list[pathlib.Path] = []
    for place in options.places:
        scenes += sorted(place.rglob(options.pattern)) if place.is_dir() else [place]
    if not scenes:
        sys.exit("no scene was found")
    return scenes


def read_pfm(path: pathlib.Path) -> Pixels:
    _, size, _, values = path.read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    return np.frombuffer(values, "<f4").reshape(height, width, 3).astype(np.float64)


def run_evenray(options: argparse.Namespace, scene: pathlib.Path, *flags: object) -> None:
    words = [options.evenray, "render", scene, "--quiet", "--device", options.device, "--scale", options.scale, *flags]
    done = subprocess.run([str(word) for word in words], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr)


def render(options: argparse.Namespace, scene: pathlib.Path, *flags: object) -> Render:
    with tempfile.TemporaryDirectory() as folder:
        image, variance, stats = (pathlib.Path(folder, name) for name in ("image.pfm", "variance.pfm", "stats.json"))
        run_evenray(options, scene, "-o", image, "--variance", variance, "--stats", stats, *flags)
        return Render(read_pfm(image), read_pfm(variance), json.loads(stats.read_text()))
