"""TIFF, WebP and Radiance files, as Pillow and tifffile write them or as their specification allows."""

import numpy as np
import pytest
import tifffile
from lab_support import diff, evenray, read_pfm
from model_support import srgb_decode
from PIL import Image

PIXELS = np.random.default_rng(1).integers(0, 256, (21, 37, 3), "uint8")
LINEAR = srgb_decode(PIXELS)


def read(path):
    evenray("convert", path, "-o", path.with_suffix(".pfm"))
    return read_pfm(path.with_suffix(".pfm"))


@pytest.mark.parametrize(
    ("pixels", "options"),
    [
        (PIXELS, {"compression": "zlib", "rowsperstrip": 8, "predictor": True}),
        (PIXELS.astype("uint16") * 257, {"byteorder": ">", "tile": (16, 16)}),
        (PIXELS.transpose(2, 0, 1), {"planarconfig": "separate", "bigtiff": True}),
        (LINEAR.astype("float32"), {}),
        (LINEAR.astype("float16"), {}),
        (np.rot90(PIXELS), {"extratags": [(274, "H", 1, 6)]}),
        (PIXELS[::-1], {"extratags": [(274, "H", 1, 4)]}),
        (np.dstack([PIXELS.astype("uint16") * 257, np.full((21, 37), 65535, "uint16")]), {"extrasamples": [1]}),
    ],
)
def test_tiff_in_any_layout(tmp_path, pixels, options):
    tifffile.imwrite(tmp_path / "a.tif", pixels, photometric="rgb", **options)
    np.testing.assert_allclose(read(tmp_path / "a.tif"), LINEAR, atol=1e-3)


@pytest.mark.parametrize(
    ("name", "mode", "options"),
    [
        ("a.tif", "P", {"compression": "tiff_lzw"}),
        ("a.tif", "L", {"compression": "packbits"}),
        ("a.tif", "1", {}),
        ("a.tif", "RGB", {"compression": "jpeg"}),
        ("a.webp", "RGB", {"quality": 70}),
        ("a.webp", "RGBA", {"lossless": True}),
    ],
)
def test_pillows_files_read_as_in_pillow(tmp_path, name, mode, options):
    path = tmp_path / name
    Image.fromarray(PIXELS).convert(mode).save(path, **options)
    np.testing.assert_allclose(read(path), srgb_decode(np.asarray(Image.open(path).convert("RGB"))), atol=1e-3)
    path.write_bytes(path.read_bytes()[:-150])
    assert "cut short" in evenray("convert", path, "-o", tmp_path / "b.pfm", status=2).stderr


@pytest.mark.parametrize("size", ["-Y 3 +X 5", "+Y 3 +X 5", "-Y 3 -X 5", "+X 5 +Y 3", "-X 5 -Y 3"])
def test_radiance_axes_and_exposures(tmp_path, size):
    stored = np.dstack([PIXELS[:3, :5] | 128, np.full((3, 5), 128, "uint8")])
    expected = stored[..., :3] / 256 / (0.5 * 8) / [1, 2, 4]
    stored = stored[:: -1 if "+Y" in size else 1, :: -1 if "-X" in size else 1]
    stored = stored.transpose(1, 0, 2) if size[1] == "X" else stored
    header = f"#?RGBE\nEXPOSURE=0.5\nFORMAT=32-bit_rle_rgbe\nEXPOSURE= 8e0\nCOLORCORR=1 2 4\n\n{size}\n"
    (tmp_path / "a.hdr").write_bytes(header.encode() + stored.tobytes())
    np.testing.assert_allclose(read(tmp_path / "a.hdr"), expected, rtol=1e-6)


@pytest.mark.parametrize(("colour", "alpha", "rmse"), [(0, 0, 1), (255, 0, 1), (0, 255, 0)])
def test_diff_sees_alpha_behind_any_colour(tmp_path, colour, alpha, rmse):
    Image.new("RGB", (9, 9), (colour,) * 3).save(tmp_path / "a.png")
    Image.new("LA", (9, 9), (colour, alpha)).save(tmp_path / "b.png")
    assert diff(tmp_path / "a.png", tmp_path / "b.png", "--crop", "1,2,5,5")["rmse"] == pytest.approx(rmse, abs=1e-5)


def test_without_libtiff_the_refusal_says_how_to_get_it(tmp_path, monkeypatch):
    tifffile.imwrite(tmp_path / "a.tif", PIXELS, photometric="rgb")
    # The loader finds this first, and gives up. So the command would not even start if it linked the library.
    (tmp_path / "libtiff.so.6").write_bytes(b"")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    assert "libtiff6" in evenray("convert", tmp_path / "a.tif", "-o", tmp_path / "a.pfm", status=2).stderr
