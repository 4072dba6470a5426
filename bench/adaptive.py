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
import pathlib
import sys

import numpy as np
from rendering import LUMINANCE, Pixels, Render, add_scene_arguments, find_scenes, render

TILE = 32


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
    add_scene_arguments(parser)
    parser.add_argument("--spp", type=int, default=256)
    parser.add_argument("--reference-factor", type=int, default=64, help="the reference's samples over --spp")
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    results = [measure(options, scene) for scene in find_scenes(options)]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
