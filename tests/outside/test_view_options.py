"""The options that change the view, against scenes that were edited by hand."""

import numpy as np
import pytest
from lab_support import evenray, read_pfm, write_pfm
from model_support import info, render

WORLD = """WorldBegin
Translate 100 0 0
AreaLightSource "diffuse" "rgb L" [0.5 0.5 0.5] Material "diffuse" "rgb reflectance" [0 0 0] Shape "sphere"
Translate 1.2 0.8 0.9 AreaLightSource "diffuse" "rgb L" [1 0 0] Shape "sphere" "float radius" 0.4
"""
HANDS = pytest.mark.parametrize("mirror", ["", "Scale -1 1 1"])


def scene(tmp_path, look_at, mirror="", camera='"perspective" "float fov" 40', world=WORLD):
    path = tmp_path / f"scene-{len(list(tmp_path.iterdir()))}.pbrt"
    path.write_text(f"{mirror} LookAt {look_at} Camera {camera}\n{world}")
    return path


def assert_alike(image, expected):
    assert expected.max() > 0.4
    np.testing.assert_allclose(image, expected, atol=0.07)


@HANDS
def test_look_at_and_fov(tmp_path, mirror):
    original = scene(tmp_path, "100 -6 2  100 0 0  0 0 1", mirror)
    edited = scene(tmp_path, "104 3 1  100 0 0.5  0 0 1", mirror, '"perspective" "float fov" 55')
    assert_alike(render(original, "--look-at", "104,3,1,100,0,0.5", "--fov", 55), render(edited))


@HANDS
@pytest.mark.parametrize("camera", ['"perspective" "float fov" 33', '"orthographic"'])
def test_the_printed_camera_can_be_pasted(tmp_path, mirror, camera):
    original = scene(tmp_path, "104 3 1  100 0 0.5  0.3 1 0.2", mirror, camera)
    other = scene(tmp_path, "0 0 0  1 2 3  0 1 0", mirror, camera.replace("33", "70"))
    options = info(original, "--resolution", "32x32")["camera"]["options"]
    assert options in evenray("info", original, "--resolution", "32x32").stdout
    assert_alike(render(other, *options.split()), render(original))


@HANDS
def test_orbit_goes_right_and_up_about_the_thing_in_the_middle(tmp_path, mirror):
    original = scene(tmp_path, "100 0 -6  100 0 0  0 1 0", mirror)
    right = -1 if mirror else 1
    edited = scene(tmp_path, f"{100 + right * 6 * np.cos(np.pi / 6)} 3 0  100 0 0  0 1 0", mirror)
    assert_alike(render(original, "--orbit", "90,30"), render(edited))


def test_a_turntable_is_a_series_of_orbits(tmp_path):
    original = scene(tmp_path, "100 -6 2  100 0 0  0 0 1")
    render_options = ["--resolution", "32x32", "--spp", 64, "--device", "cpu"]
    evenray("render", original, "--turntable", 3, "-o", tmp_path / "turn.pfm", *render_options)
    for frame in range(3):
        expected = render(original, "--orbit", 120 * frame, samples=64)
        assert_alike(read_pfm(tmp_path / f"turn-{frame:03}.pfm"), expected)


@pytest.mark.parametrize(("x", "y", "width", "height"), [(0, 0, 49, 21), (7, 3, 22, 11), (48, 20, 1, 1)])
def test_a_crop_of_a_scaled_frame_has_the_same_bits(tmp_path, x, y, width, height):
    original = scene(tmp_path, "100 -6 2  100 0 0  0 0 1")
    size = ["--resolution", "98x42", "--scale", 0.5]
    cropped = render(original, *size, "--crop", f"{x},{y},{width},{height}")
    np.testing.assert_array_equal(cropped, render(original, *size)[y : y + height, x : x + width])


@HANDS
@pytest.mark.parametrize("look_at", ["0 0 0  1 0 1  0 1 0", "0 0 0  0 -1 0  0 0 1"])
def test_an_environment_replaces_the_sky_upright_and_unmirrored(tmp_path, mirror, look_at):
    quarters = np.random.default_rng(3).random((2, 2, 3))
    sky = write_pfm(tmp_path / "sky.pfm", quarters.repeat(16, 0).repeat(32, 1))
    original = scene(tmp_path, look_at, mirror, world='WorldBegin LightSource "infinite"')
    np.testing.assert_allclose(render(original, "--environment", sky)[4::24, 4::24], quarters, atol=1e-3)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--crop", "0,0,2000,5"], "outside the 1280x720 frame"),
        (["--scale", "100"], "limit of 32768"),
        (["--resolution", "0x5"], "640x480"),
        (["--fov", "180"], "below 180"),
        (["--look-at", "1,2,3"], "the eye, the target"),
        (["--look-at", "1,2,3,1,2,3"], "two places"),
        (["--look-at", "0,0,5,0,0,0"], "along the up direction"),
        (["--environment", "gone.exr"], "gone.exr"),
    ],
)
def test_a_bad_option_is_explained(tmp_path, options, words):
    assert words in evenray("info", scene(tmp_path, "100 -6 2  100 0 0  0 0 1"), *options, status=2).stderr
