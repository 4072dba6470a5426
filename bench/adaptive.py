#!/usr/bin/env python3
"""How true, how unbiased and how quick is `evenray render --target-error`?

For each scene, the target E is the error of a uniform render at --spp samples. Adaptive renders to E under several
seeds are held against a uniform reference with another seed and 64 times the samples:

  true/E   their relative RMSE against the reference, over E; it passes from 0.85 to 1.15
  sooner   the seconds that uniform sampling takes to the same true error, over theirs; it passes from 1 / 1.1
  tiles    each 32 x 32 tile's mean luminance over --bias-seeds seeds, against the reference's. It passes if none is off
           by more than 1% and by more than four standard errors. With too few seeds, noise alone passes 1%
"""

import argparse
import os
import pathlib
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from rendering import LUMINANCE, Pixels, Render, add_scene_arguments, find_scenes, render

TILE = 32
MOST_BIAS = 0.01


def true_error(renders: list[Render], reference: Render) -> float:
    """The reference's own noise is taken out."""
    squares = np.mean([(one.image - reference.image) ** 2 for one in renders], axis=0) - reference.variance
    return float(np.sqrt(np.mean(squares / (reference.image**2 + 0.01))))


def tile_sums(values: Pixels) -> Pixels:
    rows, columns = values.shape[0] // TILE, values.shape[1] // TILE
    sums: Pixels = values[: rows * TILE, : columns * TILE].reshape(rows, TILE, columns, TILE).sum(axis=(1, 3))
    return sums


def tile_errors(
    options: argparse.Namespace, scene: pathlib.Path, target: float, reference: Render
) -> tuple[Pixels, Pixels]:
    """Each tile's relative bias, and its standard error. These renders are not timed, so they run side by side."""

    def tiles_of_seed(seed: int) -> Pixels:
        return tile_sums(render(options, scene, "--target-error", target, "--seed", seed).image @ LUMINANCE)

    with ThreadPoolExecutor(options.jobs) as pool:
        tiles = np.array(list(pool.map(tiles_of_seed, range(1, options.bias_seeds + 1))))
    expected = tile_sums(reference.image @ LUMINANCE)
    noise = np.sqrt(tiles.var(axis=0, ddof=1) / len(tiles) + tile_sums(reference.variance @ LUMINANCE))
    scale = np.maximum(expected, 1e-3 * TILE**2)
    return (tiles.mean(axis=0) - expected) / scale, noise / scale


def describe_tiles(bias: Pixels, noise: Pixels) -> str:
    worst = np.abs(bias).argmax()
    return (
        f"tiles: mean {bias.mean():+.3%}, worst {bias.flat[worst]:+.2%} +- {noise.flat[worst]:.2%},"
        f" {(np.abs(bias) > MOST_BIAS).sum()} of {bias.size} past 1%, {surely_biased(bias, noise)} surely"
    )


def surely_biased(bias: Pixels, noise: Pixels) -> int:
    return int((np.abs(bias) > np.maximum(MOST_BIAS, 4 * noise)).sum())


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
    bias, noise = tile_errors(options, scene, target, reference)
    good = 0.85 <= error / target <= 1.15 and surely_biased(bias, noise) == 0 and sooner >= 1 / 1.1
    print(
        f"{'ok  ' if good else 'FAIL'} {scene.parent.name + '/' + scene.stem:28} E {target:.4f}"
        f"  true/E {error / target:.2f} (uniform {true_error(uniform, reference) / target:.2f})"
        f"  sooner {sooner:.2f}"
        f"  ({adaptive[0].stats['spp']:.0f} spp in {mean_seconds(adaptive):.3f} s,"
        f" {options.spp} in {mean_seconds(uniform):.3f} s)\n"
        f"     {describe_tiles(bias, noise)}",
        flush=True,
    )
    return good


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_scene_arguments(parser)
    parser.add_argument("--spp", type=int, default=256)
    parser.add_argument("--reference-factor", type=int, default=64, help="the reference's samples over --spp")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--bias-seeds", type=int, default=16)
    parser.add_argument("--jobs", type=int, default=min(os.cpu_count() or 1, 8), help="renders at once, for the bias")
    options = parser.parse_args()
    results = [measure(options, scene) for scene in find_scenes(options)]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
