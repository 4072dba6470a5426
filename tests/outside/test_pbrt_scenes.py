"""Small pbrt scenes whose images are known, through the command line."""

import numpy as np
import pytest
from lab_support import evenray, write_pfm
from model_support import SIZE, info, render

# It sees x and y from -1 to 1, from z = -4.
FRONT = 'Translate 0 0 4 Camera "orthographic" PixelFilter "box" WorldBegin\n'
SKY = 'LightSource "infinite"\n'
BLACK = 'Material "diffuse" "rgb reflectance" [0 0 0]\n'
CARD = 'Shape "trianglemesh" "integer indices" [0 1 2 0 2 3] "point3 P" [-2 -2 0  2 -2 0  2 2 0  -2 2 0]\n'
# With u along x, and its normal along +y.
FLOOR = ["-1 0 -1 0 0", "-1 0 1 0 1", "1 0 1 1 1", "1 0 -1 1 0"]


def scene(folder, text):
    path = folder / "scene.pbrt"
    path.write_text(text)
    return path


def write_quad(folder, vertices, fields="x y z u v"):
    header = ["ply", "format ascii 1.0", "element vertex 4", *(f"property float {name}" for name in fields.split())]
    faces = ["element face 1", "property list uchar int vertex_indices", "end_header"]
    (folder / "quad.ply").write_text("\n".join([*header, *faces, *vertices, "4 0 1 2 3\n"]))


def displaced(edge_length):
    return f'Shape "plymesh" "string filename" "quad.ply" "texture displacement" "h" "float edgelength" {edge_length}\n'


def test_displacement_follows_a_texture_graph_in_object_space(tmp_path):
    write_quad(tmp_path, FLOOR)
    ramp = 'Texture "u" "float" "bilerp" "float v00" 0 "float v01" 0 "float v10" 1 "float v11" 1\n'
    parabola = 'Texture "h" "float" "scale" "texture tex" "u" "texture scale" "u"\n'
    # Tilted, the black floor hides the sky between its near edge and its far one.
    tilt = "Translate 0 -1 0 ConcatTransform [1 0 0 0  0 1.5 0 0  0 0.25 1 0  0 0.25 0 1]\n"
    image = render(scene(tmp_path, FRONT + SKY + BLACK + tilt + displaced(0.05) + ramp + parabola))
    hidden = 1 - image[..., 0]
    heights = 1 - (np.arange(SIZE) + 0.5) * 2 / SIZE
    middles = heights @ hidden / hidden.sum(axis=0)
    u = (np.arange(SIZE) + 0.5) / SIZE
    assert middles == pytest.approx(-0.75 + 1.5 * u**2, abs=0.01)


def test_a_float_image_keeps_its_negative_heights(tmp_path):
    write_quad(tmp_path, FLOOR)
    write_pfm(tmp_path / "h.pfm", np.full((2, 2, 3), -0.25))
    heights = 'Texture "h" "float" "imagemap" "string filename" "h.pfm" "float scale" 2\n'
    facts = info(scene(tmp_path, "WorldBegin\n" + SKY + heights + displaced(9)))
    assert facts["bounds"]["low"][1] == facts["bounds"]["high"][1] == pytest.approx(-0.5)
    assert facts["warnings"] == []


@pytest.mark.parametrize(
    ("option", "scale", "triangles"), [("", 1, 8), ("", 2, 32), ('Option "float displacementedgescale" 0.5', 1, 32)]
)
def test_edges_are_halved_to_a_length_in_the_world(tmp_path, option, scale, triangles):
    write_quad(tmp_path, FLOOR)
    text = f'{option} WorldBegin Scale {scale} 1 {scale} Texture "h" "float" "constant"\n' + displaced(1.5)
    assert info(scene(tmp_path, text))["counts"]["triangles"] == triangles


def test_a_displaced_mesh_has_no_cracks(tmp_path):
    write_quad(tmp_path, ["-3 -2 0 0 0", "5 -3 0 1 0", "2 2 0 1 1", "-2 7 0 0 1"])
    lumps = 'Texture "h" "float" "checkerboard" "float uscale" 17 "float vscale" 13\n'
    view = 'Translate 0 0 4 Camera "perspective" "float fov" 30 WorldBegin\n'
    assert render(scene(tmp_path, view + SKY + BLACK + lumps + displaced(0.3))).max() == 0


@pytest.mark.parametrize(
    ("fields", "edge_length", "words"),
    [("x y z a b", 1, "no uvs"), ("x y z u v", 1e-4, "limit of"), ("x y z u v", 1e-30, "limit of")],
)
def test_an_impossible_displacement_is_refused(tmp_path, fields, edge_length, words):
    write_quad(tmp_path, FLOOR, fields)
    path = scene(tmp_path, 'WorldBegin Texture "h" "float" "constant"\n' + displaced(edge_length))
    message = evenray("info", path, status=2).stderr
    assert "scene.pbrt:2:1" in message
    assert words in message


def test_a_ply_quad_emits_its_power_once(tmp_path):
    write_quad(tmp_path, ["-2 -2 0", "-2 2 0", "2 2 0", "6 -2 0"], "x y z")
    lamp = 'AreaLightSource "diffuse" "float power" 100 Shape "plymesh" "string filename" "quad.ply"'
    assert render(scene(tmp_path, FRONT + BLACK + lamp)) == pytest.approx(100 / (np.pi * 24), rel=1e-4)


def test_a_black_body_behind_a_portal_is_not_normalised(tmp_path):
    sky = 'LightSource "infinite" "blackbody L" 3000 "point3 portal" [-2 -2 0  -2 2 0  2 2 0  2 -2 0]'
    colour = render(scene(tmp_path, FRONT + sky)).mean(axis=(0, 1))
    assert colour == pytest.approx(0.416 * np.array([1.771, 0.844, 0.272]), abs=0.005)


@pytest.mark.parametrize("kind", ["mitchell", "sinc"])
def test_negative_lobes_add_no_noise_to_a_flat_colour(tmp_path, kind):
    image = render(scene(tmp_path, f'PixelFilter "{kind}" WorldBegin\n' + SKY), samples=16)
    assert image == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize(("value", "words"), [(np.nan, "NaN"), (np.inf, "infinite"), (-1, "negative")])
@pytest.mark.parametrize("use", ['LightSource "infinite"', 'Texture "t" "spectrum" "imagemap"'])
def test_repaired_texels_get_a_warning(tmp_path, use, value, words):
    write_pfm(tmp_path / "odd.pfm", np.full((2, 2, 3), value))
    (warning,) = info(scene(tmp_path, f'WorldBegin {use} "string filename" "odd.pfm"'))["warnings"]
    assert "odd.pfm" in warning
    assert words in warning


@pytest.mark.parametrize(
    "text",
    [
        'NamedMaterial "lost"',
        'Material "lost"',
        'Texture "t" "color" "checkerboard" "string mapping" "lost"',
        'Material "matte" "texture Kd" "lost"',
        'Material "matte" "texture bumpmap" "lost"',
        'Material "mix" "string namedmaterial1" "lost" "string namedmaterial2" "lost"',
        'ObjectInstance "lost"',
        'MediumInterface "lost" ""',
        'Shape "disk" "texture alpha" "lost" "float height" 1',
    ],
)
def test_version_3_goes_on_past_an_unknown_name(tmp_path, text):
    path = scene(tmp_path, 'Film "image" ' + FRONT + SKY + text + "\n" + CARD + "WorldEnd")
    (warning,) = info(path)["warnings"]
    assert '"lost"' in warning
    assert render(path).mean() == pytest.approx(0.5, abs=0.01)
    evenray("render", path, "--strict", "-o", tmp_path / "strict.png", status=2)


def test_version_3_prefers_a_texture_to_a_colour(tmp_path):
    dark = 'Texture "t" "color" "constant" "color value" [.2 .2 .2] Material "matte" "texture Kd" "t" "rgb Kd" [1 1 1] '
    start = 'Film "image" ' + FRONT + SKY + dark + CARD
    assert render(scene(tmp_path, start)).mean() == pytest.approx(0.2, abs=0.005)
    assert render(scene(tmp_path, start + '"rgb Kd" [.7 .7 .7]')).mean() == pytest.approx(0.7, abs=0.01)


@pytest.mark.parametrize("pairs", ["550 2", "700 2 400 2 500 2", "400 2 780 2 780 2"])
def test_a_version_3_spectrum_is_sorted_and_keeps_its_ends(tmp_path, pairs):
    image = render(scene(tmp_path, f'Film "image" {FRONT} {SKY} "spectrum L" [{pairs}]'), samples=1)
    assert image[0, 0] == pytest.approx(2 * np.array([1.205, 0.948, 0.909]), abs=0.005)


def test_version_3_keeps_uvs_that_are_too_many(tmp_path):
    text = 'Film "image" ' + FRONT + SKY + CARD + '"float uv" [0 0 1 0 1 1 0 1 0 0]'
    assert info(scene(tmp_path, text))["warnings"] == []


def test_a_burnt_out_png_gets_an_exposure_to_try(tmp_path):
    path = scene(tmp_path, FRONT + SKY + '"float scale" 25.6')
    options = ["--resolution", "4x4", "--spp", 1, "--device", "cpu"]
    assert "--exposure -6" in evenray("render", path, "-o", tmp_path / "a.png", *options).stderr
    assert "warning" not in evenray("render", path, "-o", tmp_path / "a.png", "--exposure", -6, *options).stderr
    assert "warning" not in evenray("render", path, "-o", tmp_path / "a.exr", *options).stderr
