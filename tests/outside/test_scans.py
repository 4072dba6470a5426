"""Scans and exports in other forms than those of tests/everyday: OBJ, MTL, PLY and STL."""

import struct

import numpy as np
import pytest
from lab_support import evenray, read_pfm
from model_support import SQUARE, cells, info, png, render, srgb_decode
from test_obj import CARD, CORNERS, HEAD_ON, TEXELS, card, under_white_sky

PAINT = png(TEXELS.repeat(8, 0).repeat(8, 1))
HALVES = [[0, 1, 2], [0, 2, 3]]


def albedo(path, *view):
    """Of a model with no material, without its gloss."""
    render(path, *(view or HEAD_ON), "--strict", "--albedo", path.with_name("albedo.pfm"))
    return (read_pfm(path.with_name("albedo.pfm")) - 0.04) / 0.96


def ply(path, vertex_properties, vertices, face_properties=(), faces=(), comments=()):
    lines = ["ply", "format ascii 1.0", *(f"comment {text}" for text in comments), f"element vertex {len(vertices)}"]
    lines += [f"property {text}" for text in ["double x", "double y", "double z", *vertex_properties]]
    lines += [f"element face {len(faces)}", "property list uchar int vertex_indices"]
    lines += [f"property {text}" for text in face_properties] + ["end_header"]
    path.write_text("\r\n".join(lines + [" ".join(map(str, row)) for row in [*vertices, *faces]]))
    return path


def text_stl(triangles):
    loops = ("".join("vertex {} {} {}\n".format(*corner) for corner in corners) for corners in triangles)
    facets = "".join(f"facet normal 0 0 0\nouter loop\n{loop}endloop\nendfacet\n" for loop in loops)
    return f"solid my facet\n{facets}endsolid my facet\n"


def binary_stl(title, attributes):
    facets = [struct.pack("<12fH", 0, 0, 0, *SQUARE[half].ravel(), bits) for half, bits in zip(HALVES, attributes)]
    return title.ljust(80) + struct.pack("<I", 2) + b"".join(facets)


@pytest.mark.parametrize(
    ("defined", "used", "library", "image"),
    [
        ("oak", "oak # note", "card.mtl # note", "my paint.png # note"),
        ("oak # note", "oak", '"gone too.mtl" "card.mtl"', '-s 1 1 "my paint.png" # note'),
        ("oak #25\nKe 9 9 9\nnewmtl oak #26", "oak #26 # note", '"card.mtl"', "my paint.png -clamp on -bm 1"),
        ("oak #f00\nKe 9 9 9\nnewmtl oak #0f0", "oak #0f0", "card.mtl", "paint #b.png"),
    ],
)
def test_names_with_quotes_and_comments(tmp_path, defined, used, library, image):
    for name in "my paint.png", "paint #b.png":
        (tmp_path / name).write_bytes(PAINT)
    (tmp_path / "gone too.mtl").write_text("")
    text = CARD.replace("usemtl paint", f"usemtl {used}").replace("card.mtl", library)
    path = card(tmp_path, f"newmtl {defined}\nmap_Ke {image}", text)
    np.testing.assert_allclose(cells(render(path, *HEAD_ON, "--strict"), 2), srgb_decode(TEXELS), atol=2e-3)


@pytest.mark.parametrize(
    ("library", "expected"),
    [
        ("Kd 0 0 0\nKe xyz 0.9505 1 1.089", 1),
        ("Kd 0.2\nTr 1", 0.2),
        ("Kd 0.2\nNi 1.45\nd 0.5\nillum 6", 0.6),
        ("map_Kd gone.png", 0.5),
        ("map_Kd faint.png", 0),
        ("Kd 0\nmap_d -imfchan g faint.png", 1),
    ],
)
def test_what_a_material_means(tmp_path, library, expected):
    (tmp_path / "faint.png").write_bytes(png([[[0, 0, 0, 80]]]))
    np.testing.assert_allclose(under_white_sky(card(tmp_path, library))[4:-4, 4:-4].mean(), expected, atol=0.02)


def test_a_halo_thickens_edge_on(tmp_path):
    leaning = CARD.replace("v 1 1 0\nv -1 1 0", "v 1 1 -3.4641\nv -1 1 -3.4641")
    image = under_white_sky(card(tmp_path, "Kd 0\nd -halo 0.2", leaning))
    assert image[4:-4, 4:-4].mean() == pytest.approx(0.5 * 0.8, abs=0.01)


@pytest.mark.parametrize("statement", ["disp a.png", "Pc 0.5", "map_Ns a.png", "Kd spectral a.rfl"])
def test_an_ignored_statement_is_named(tmp_path, statement):
    assert "is ignored" in info(card(tmp_path, statement))["warnings"][0]
    assert not info(card(tmp_path, f"Pc 0\nnewmtl unused\n{statement}"))["warnings"]


@pytest.mark.parametrize(("marker", "names"), [("<UDIM>", "1011 1012 1001 1002"), ("<uvtile>", "u1_v2 u2_v2 u1_v1 u2_v1")])
def test_one_face_across_four_udim_tiles(tmp_path, marker, names):
    for name, texel in zip(names.split(), TEXELS.reshape(4, 3)):
        (tmp_path / f"skin.{name}.png").write_bytes(png([[texel]]))
    text = CARD.replace("vt 1 0\nvt 1 1\nvt 0 1", "vt 2 0\nvt 2 2\nvt 0 2")
    image = render(card(tmp_path, f"map_Ke skin.{marker}.png", text), *HEAD_ON, "--strict")
    np.testing.assert_allclose(cells(image, 4), srgb_decode(TEXELS).repeat(2, 0).repeat(2, 1), atol=2e-3)


def test_vertices_with_no_colour_take_their_materials(tmp_path):
    text = "mtllib card.mtl\n" + CORNERS + "v 9 0 0 1 0 0\nv 9 1 0 1 0 0\nv 9 0 1\nf 5 6 7\nusemtl paint\nf 1 2 3 4\n"
    path = card(tmp_path, "Kd 0.1 0.2 0.3", text)
    np.testing.assert_allclose(under_white_sky(path)[16, 16], [0.1, 0.2, 0.3], atol=0.02)
    assert "texture_graphs" in info(path)["features"]


def test_a_plys_faces_name_their_own_uvs_and_images(tmp_path):
    (tmp_path / "my paint.png").write_bytes(PAINT)
    (tmp_path / "red.png").write_bytes(png([[[255, 0, 0]]]))
    faces = [[4, 0, 1, 2, 3, 8, 0, 0, 1, 0, 1, 1, 0, 1, 1], [3, 4, 5, 6, 6, 0, 0, 0, 0, 0, 0, 0]]
    vertices = [*SQUARE, (0, 0, 0.1), (1, 0, 0.1), (0, 2, 0.1)]
    path = ply(tmp_path / "a.ply", [], vertices, ["list uchar float texcoord", "int texnumber"], faces,
               ["TextureFile red.png", "TextureFile my paint.png"])  # fmt: skip
    expected = srgb_decode(TEXELS)
    expected[0, 1] = 1, 0, 0
    np.testing.assert_allclose(albedo(path)[12::8, 12::8][:2, :2], expected, atol=0.01)
    (tmp_path / "red.png").unlink()
    assert "red.png" in info(path)["warnings"][0]


@pytest.mark.parametrize("has_normals", [False, True])
def test_a_point_cloud_closes_its_surface_in_its_colours(tmp_path, has_normals):
    steps = np.linspace(-1, 1, 40)
    rows = [[x, y, 0, *TEXELS[int(y < 0), int(x > 0)], *[0, 0, 1] * has_normals] for x in steps for y in steps]
    properties = ["float red", "float green", "float blue"] + ["float nx", "float ny", "float nz"] * has_normals
    path = ply(tmp_path / "a.ply", properties, [*rows, ["nan"] * len(rows[0])])
    np.testing.assert_allclose(cells(albedo(path), 2), srgb_decode(TEXELS), atol=0.03)
    np.testing.assert_allclose(info(path)["bounds"]["high"][:2], 1 + 0.75 * 2 / 39, atol=1e-3)


@pytest.mark.parametrize("suffix", [".obj", ".ply", ".stl"])
def test_map_coordinates_keep_their_digits(tmp_path, suffix):
    pictures = []
    for place in np.zeros(3), np.array([431869.13, 5411932.11, 211.55]):
        corners = SQUARE * [0.1, 0.07, 0] + place
        path = tmp_path / f"a{suffix}"
        path.write_text("".join("v {} {} {}\n".format(*corner) for corner in corners) + "f 1 2 3 4")
        if suffix == ".ply":
            ply(path, [], corners, [], [[4, 0, 1, 2, 3]])
        elif suffix == ".stl":
            path.write_text(text_stl(corners[HALVES]))
        pictures.append(render(path, "--look-at", ",".join(map(str, [*place + [0, 0, 1], *place]))))
    assert np.abs(pictures[0] - pictures[1]).mean() < 1e-3 * np.ptp(pictures[0])


@pytest.mark.parametrize(
    "change",
    [
        lambda text: ("\ufeff" + text.upper().replace("\n", "\r\n")).encode(),
        lambda text: text.replace("\n", " ").encode(),
        lambda text: text.replace("normal 0 0 0", "normal 1.#QNAN -nan(ind) 0").replace("endl", "end l").encode(),
        lambda text: binary_stl(b"solid made by CAD", [0, 0]),
    ],
)
def test_stl_as_tools_write_it(tmp_path, change):
    text = text_stl(SQUARE[HALVES])
    (tmp_path / "a.stl").write_text(text)
    (tmp_path / "b.STL").write_bytes(change(text))
    np.testing.assert_array_equal(render(tmp_path / "b.STL", "--strict"), render(tmp_path / "a.stl"))


@pytest.mark.parametrize(("title", "attributes"), [(b"", [0xFC00, 0x801F]), (b"COLOR=\0\0\xff\xff", [0x001F, 0x8000])])
def test_stls_two_kinds_of_colour(tmp_path, title, attributes):
    (tmp_path / "a.stl").write_bytes(binary_stl(title, attributes))
    np.testing.assert_allclose(albedo(tmp_path / "a.stl")[[24, 8], [24, 8]], [[1, 0, 0], [0, 0, 1]], atol=0.01)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (text_stl(SQUARE[HALVES]).replace("-1.0", "-1,0").encode(), 'a.stl:4: expected a number, such as 0.5, not "-1,0"'),
        (text_stl(SQUARE[HALVES])[:90].encode(), "cut short"),
        (text_stl([SQUARE]).encode(), "a.stl:7: expected endloop after 3 vertices"),
        (text_stl(SQUARE[HALVES]).encode("utf-16"), "UTF-16"),
        (binary_stl(b"solid", [0, 0])[:-9], "counts 2 facets, but its size limits them to 1"),
        (b"solid\nendsolid", "no facet"),
    ],
)
def test_a_fault_in_stl_is_named(tmp_path, data, words):
    (tmp_path / "a.stl").write_bytes(data)
    assert words in evenray("info", tmp_path / "a.stl", status=2).stderr


def test_all_of_a_pbrt_scenes_missing_files_are_named(tmp_path):
    (tmp_path / "part.pbrt").write_text('Shape "plymesh" "string filename" ["c.ply"]  Include "part.pbrt"')
    (tmp_path / "a.pbrt").write_text("""Film "rgb" "string filename" "out.exr"  WorldBegin
        Texture "t" "spectrum" "imagemap" "string filename" "a.png"  Include "part.pbrt"  Include "b.pbrt"
        Material "conductor" "spectrum eta" "d.spd" "spectrum k" "metal-Cu-k" "string normalmap" "e.png"
        LightSource "infinite" "string filename" "a.png" """)
    message = evenray("info", tmp_path / "a.pbrt", status=2).stderr
    assert 'cannot find "a.png"' in message and message.endswith('also missing: "b.pbrt", "d.spd", "e.png", "c.ply"\n')


def test_missing_lenses_measurements_and_volumes_are_named_too(tmp_path):
    (tmp_path / "a.pbrt").write_text("""MakeNamedMedium "m" "string type" "nanovdb" "string filename" "a.nvdb"
        Camera "realistic" "string lensfile" "b.dat" "string aperture" "c.png"
        Camera "realistic" "string lensfile" "b.dat" "string aperture" "star"  WorldBegin
        Material "measured" "string filename" "d.bsdf"  Material "fourier" "string bsdffile" "unread.bsdf"
        MakeNamedMaterial "e" "string type" "measured" "string filename" "e.bsdf"
        MakeNamedMedium "f" "string filename" "f.nvdb" "string type" "nanovdb" """)
    message = evenray("info", tmp_path / "a.pbrt", status=2).stderr
    assert message.endswith('also missing: "b.dat", "c.png", "d.bsdf", "e.bsdf", "f.nvdb"\n')


def test_a_bare_v3_emitter_is_seen_and_seen_through(tmp_path):
    (tmp_path / "a.pbrt").write_text("""Film "image"  WorldBegin  LightSource "infinite" "rgb L" [1 1 1]  Material ""
        AreaLightSource "diffuse" "rgb L" [3 2 1] "bool twosided" "true"  Shape "disk" "float height" 0.1  WorldEnd""")
    np.testing.assert_allclose(render(tmp_path / "a.pbrt")[16, 16], [4, 3, 2], rtol=0.01)
