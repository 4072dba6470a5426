#!/usr/bin/env python3
"""How true, how unbiased and how quick is `evenray render --target-error`?

For each scene, the target E is the error of a uniform render at --spp samples. Adaptive renders to E under several
seeds are held against a uniform reference with another seed and 64 times the samples:

  true/E   their relative RMSE against the reference, over E; it passes from 0.85 to 1.15
  bias     the worst 32 x 32 tile's mean luminance over the reference's, less 1; then the tiles that are off by more than
           1% and by more than four standard errors, of which none may be
  sooner   the seconds that uniform sampling takes to the same true error, over theirs; it passes from 1 / 1.1
"""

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
TILE = 32


@dataclass
class Render:
    image: Pixels
    variance: Pixels
    stats: dict[str, float]


def read_pfm(path: pathlib.Path) -> Pixels:
    _, size, _, values = path.read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    return np.frombuffer(values, "<f4").reshape(height, width, 3).astype(np.float64)


def render(options: argparse.Namespace, scene: pathlib.Path, *flags: object) -> Render:
    with tempfile.TemporaryDirectory() as folder:
        image, variance, stats = (pathlib.Path(folder, name) for name in ("image.pfm", "variance.pfm", "stats.json"))
        words = [options.evenray, "render", scene, "-o", image, "--variance", variance, "--stats", stats, "--quiet"]
        words += ["--device", options.device, "--scale", options.scale, *flags]
        done = subprocess.run([str(word) for word in words], capture_output=True, text=True, check=False)
        if done.returncode != 0:
            sys.exit(done.stderr)
        return Render(read_pfm(image), read_pfm(variance), json.loads(stats.read_text()))


def true_error(renders: list[Render], reference: Render) -> float:
    """The reference's own noise is taken out."""
    squares = np.mean([(one.image - reference.image) ** 2 for one in renders], axis=0) - reference.variance
    return float(np.sqrt(np.mean(squares / (reference.image**2 + 0.01))))


def tile_sums(values: Pixels) -> Pixels:
    rows, columns = values.shape[0] // TILE, values.shape[1] // TILE
    sums: Pixels = values[: rows * TILE, : columns * TILE].reshape(rows, TILE, columns, TILE).sum(axis=(1, 3))
    return sums


def tile_bias(renders: list[Render], reference: Render) -> tuple[float, int]:
    """The worst tile's relative bias, and how many tiles are surely off by more than 1%."""
    expected = np.maximum(tile_sums(reference.image @ LUMINANCE), 1e-3 * TILE**2)
    difference = np.mean([tile_sums((one.image - reference.image) @ LUMINANCE) for one in renders], axis=0)
    variance = sum(one.variance for one in renders) / len(renders) ** 2 + reference.variance
    noise = np.sqrt(tile_sums(variance @ LUMINANCE))
    sure = (np.abs(difference) > 0.01 * expected) & (np.abs(difference) > 4 * noise)
    return float(max((difference / expected).flat, key=abs, default=0)), int(sure.sum())


def mean_seconds(renders: list[Render]) -> float:
    return float(np.mean([one.stats["render_seconds"] for one in renders]))


def measure(options: argparse.Namespace, scene: pathlib.Path) -> bool:
    seeds = range(1, options.seeds + 1)
    reference = render(options, scene, "--spp", options.reference_factor * options.spp, "--seed", 0)
    uniform = [render(options, scene, "--spp", options.spp, "--seed", seed) for seed in seeds]
    target = uniform[0].stats["relative_error"]
    adaptive = [render(options, scene, "--target-error", target, "--seed", seed) for seed in seeds]

    error = true_error(adaptive, reference)
    # The two errors are close, so the uniform time is carried over as if variance fell as 1 / samples.
    sooner = mean_seconds(uniform) * (true_error(uniform, reference) / error) ** 2 / mean_seconds(adaptive)
    bias, biased_tiles = tile_bias(adaptive, reference)
    good = 0.85 <= error / target <= 1.15 and biased_tiles == 0 and sooner >= 1 / 1.1
    print(
        f"{'ok  ' if good else 'FAIL'} {scene.parent.name + '/' + scene.stem:28} E {target:.4f}"
        f"  true/E {error / target:.2f} (uniform {true_error(uniform, reference) / target:.2f})"
        f"  bias {bias:+.2%}, {biased_tiles} tiles  sooner {sooner:.2f}"
        f"  ({adaptive[0].stats['spp']:.0f} spp in {mean_seconds(adaptive):.3f} s,"
        f" {options.spp} in {mean_seconds(uniform):.3f} s)",
        flush=True,
    )
    return good


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("places", nargs="+", type=pathlib.Path, help="scene files, or folders to search")
    parser.add_argument("--pattern", default="*.pbrt", help="of the scenes in a folder (default: %(default)s)")
    parser.add_argument("--evenray", default=os.environ.get("EVENRAY", "build/evenray"))
    parser.add_argument("--device", default="auto")
    parser.add_argument("--spp", type=int, default=256)
    parser.add_argument("--reference-factor", type=int, default=64, help="the reference's samples over --spp")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--scale", type=float, default=1, help="of each scene's resolution")
    options = parser.parse_args()
    scenes = [
        scene
        for place in options.places
        for scene in (sorted(place.rglob(options.pattern)) if place.is_dir() else [place])
    ]
    if not scenes:
        sys.exit("no scene was found")
    results = [measure(options, scene) for scene in scenes]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
