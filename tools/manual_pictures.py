#!/usr/bin/env python3
"""Renders the pictures of the manual. Usage: manual_pictures.py EVENRAY FOLDER, from the project's root."""

import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image  # type: ignore[import-untyped, unused-ignore]

SCENE = Path("scenes/pinwheel.glb").resolve()
PAPER = (244, 240, 232, 255)
RING = """
LookAt 0 4.4 -4.6  0.2 0 0  0 1 0  Camera "perspective" "float fov" 31  Integrator "path" "integer maxdepth" 6
WorldBegin
LightSource "infinite" "rgb L" [0.03 0.035 0.05]
Shape "bilinearmesh" "point3 P" [-9 0 -9  9 0 -9  -9 0 9  9 0 9]
AttributeBegin
  AreaLightSource "diffuse" "rgb L" [2600 2350 2000]  Translate -5 3.2 -2  Shape "sphere" "float radius" 0.12
AttributeEnd
Rotate -90 1 0 0
Material "conductor" "rgb reflectance" [0.95 0.75 0.4] "float roughness" 0.0004
Shape "cylinder" "float radius" 1.2 "float zmin" 0 "float zmax" 0.5
Material "dielectric"  Translate 1.45 -1.15 0.35  Shape "sphere" "float radius" 0.35
"""


def render(evenray: Path, folder: Path, options: str, scene: Path = SCENE) -> None:
    subprocess.run(
        [evenray, "render", scene, "--quiet", "--tonemap", "neutral", *options.split()], cwd=folder, check=True
    )


def lay_out(rows: list[list[Path]], path: Path) -> None:
    width, height = Image.open(rows[0][0]).size
    sheet = Image.new("RGBA", (width * len(rows[0]), height * len(rows)), PAPER)
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            sheet.alpha_composite(Image.open(cell).convert("RGBA"), (column * width, row * height))
    sheet.convert("RGB").save(path, optimize=True)


def compare_light_tracing(evenray: Path, folder: Path, picture: Path) -> None:
    scene = folder / "ring.pbrt"
    scene.write_text(RING)
    for use in ("off", "auto"):
        options = f"--light-tracing {use} --device cpu --threads 2 --time 2 --resolution 480x320 -o {use}.png"
        render(evenray, folder, options, scene)
    lay_out([[folder / "off.png", folder / "auto.png"]], picture)


def main(evenray: Path, images: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        render(evenray, folder, f"--floor shadow --resolution 480x360 --spp 128 -o {images / 'product-shot.png'}")

        layers = ["view", "ids", "normal"]
        files = "-o view.png --ids ids.png --normal normal.png"
        render(evenray, folder, f"--views 6 --background transparent --resolution 128x128 --spp 64 {files}")
        lay_out([sorted(folder.glob(f"{layer}-*.png")) for layer in layers], images / "ground-truth.png")

        clip = "--animation breeze --fps 12 --shutter 0.5 --floor shadow"
        render(evenray, folder, f"{clip} --frames 0:4 --resolution 192x192 --spp 128 -o clip.png")
        lay_out([sorted(folder.glob("clip-*.png"))], images / "animation.png")

        compare_light_tracing(evenray, folder, images / "light-tracing.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
