#!/usr/bin/env python3
"""How fast does Evenray render each scene in a folder, and how does its time grow?

Noise is measured between two seeds: the mean over pixels of (a - b)^2 / 2 / (m^2 + 0.01), for the two luminances and
their mean m. Where a baseline.json lies beside a scene, with a peer's figures as

  {"mitsuba": {"cuda": {"render_seconds": 2.491, "relative_variance": 0.001903}}}

our samples are halved or doubled until our noise crosses the peer's, and the seconds at the crossing are interpolated.
"""

import argparse
import functools
import json
import math
import pathlib
import re
import tempfile
import time
from dataclasses import dataclass

from rendering import LUMINANCE, add_scene_arguments, find_scenes, render, run_evenray


@dataclass(frozen=True)
class Measurement:
    seconds: float
    noise: float
    rays: float
    device: str  # its kind


class Timer:
    """Renders one scene on one device."""

    def __init__(self, options: argparse.Namespace, scene: pathlib.Path) -> None:
        self.options = options
        self.scene = scene
        self.measure = functools.cache(self.measure_anew)

    def measure_anew(self, samples: int) -> Measurement:
        runs = [render(self.options, self.scene, "--spp", samples, "--seed", seed) for seed in (1, 2)]
        first, second = (run.image @ LUMINANCE for run in runs)
        noise = ((first - second) ** 2 / 2 / (((first + second) / 2) ** 2 + 0.01)).mean()
        seconds = min(run.stats["render_seconds"] for run in runs)
        kind = re.split("[: ]", str(runs[0].stats["device"]))[0]
        return Measurement(seconds, float(noise), runs[0].stats["rays"], kind)

    def seconds_to_reach(self, noise: float) -> float:
        samples: int = self.options.spp
        is_cleaner = self.measure(samples).noise < noise
        while 1 < samples < 1 << 14:
            last = self.measure(samples)
            samples = samples // 2 if is_cleaner else samples * 2
            run = self.measure(samples)
            if (run.noise < noise) != is_cleaner:
                share = math.log(noise / last.noise) / math.log(run.noise / last.noise)
                return last.seconds * math.pow(run.seconds / last.seconds, share)
        return self.measure(samples).seconds if is_cleaner else math.inf

    def whole_command_seconds(self) -> float:
        with tempfile.TemporaryDirectory() as folder:
            start = time.monotonic()
            run_evenray(self.options, self.scene, "--spp", 64, "-o", pathlib.Path(folder, "image.png"))
            return time.monotonic() - start

    def seconds(self, *flags: object) -> float:
        return render(self.options, self.scene, *flags).stats["render_seconds"]


def peers_of(scene: pathlib.Path, device: str) -> dict[str, dict[str, float]]:
    path = scene.with_name("baseline.json")
    peers = json.loads(path.read_text()) if path.exists() else {}
    return {name: figures[device] for name, figures in peers.items() if device in figures}


def report_speed(timer: Timer) -> None:
    ours = timer.measure(timer.options.spp)
    line = f"{ours.seconds:.3f} s, {ours.rays / ours.seconds / 1e6:.0f} M rays/s, noise {ours.noise:.3g}"
    line += f"; whole command at 64 spp {timer.whole_command_seconds():.2f} s"
    for name, peer in peers_of(timer.scene, ours.device).items():
        sooner = peer["render_seconds"] / timer.seconds_to_reach(peer["relative_variance"])
        line += f"; {sooner:.1f}x sooner than {name}"
    print(f"{timer.scene}\n  {line}", flush=True)


def report_growth(timer: Timer) -> None:
    samples = max(timer.options.spp // 4, 1)
    base = timer.seconds("--spp", samples)
    more_samples = timer.seconds("--spp", 10 * samples) / base
    more_pixels = timer.seconds("--spp", samples, "--scale", timer.options.scale * math.sqrt(10)) / base
    print(f"  10x the samples: {more_samples:.2f}x the time; 10x the pixels: {more_pixels:.2f}x", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_scene_arguments(parser)
    parser.add_argument("--spp", type=int, default=256)
    parser.add_argument("--growth", action="store_true", help="also time ten times the samples, and the pixels")
    options = parser.parse_args()
    for scene in find_scenes(options):
        timer = Timer(options, scene)
        report_speed(timer)
        if options.growth:
            report_growth(timer)


if __name__ == "__main__":
    main()
