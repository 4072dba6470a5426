"""OBJ, MTL and bare PLY models, and how models are staged."""

import numpy as np
import pytest
from lab_support import evenray, write_pfm
from model_support import SQUARE, Model, cells, glowing, info, matte, png, render, srgb_decode

CORNERS = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
CARD = "mtllib card.mtl\n" + CORNERS + "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl paint\nf 1/1 2/2 3/3 4/4\n"
TEXELS = np.random.default_rng(2).integers(30, 256, (2, 2, 3))
HEAD_ON = ["--look-at", "0,0,100,0,0,0", "--fov", np.degrees(2 * np.arctan(0.01))]


def card(tmp_path, library, text=CARD):
    (tmp_path / "card.mtl").write_text("newmtl paint\n" + library)
    (tmp_path / "card.obj").write_text(text)
    return tmp_path / "card.obj"


def under_white_sky(path):
    sky = write_pfm(path.with_name("sky.pfm"), np.ones((2, 4, 3)))
    return render(path, *HEAD_ON, "--environment", sky, samples=64)


@pytest.mark.parametrize(
    ("library", "expected"),
    [
        ("Kd 0.8 0.4 0.2", [0.8, 0.4, 0.2]),
        ("Kd 0.3", [0.3] * 3),
        ("Kd 0 0 0\nd 0.25", [0.75] * 3),
        ("Kd 0 0 0\nTr 0.25", [0.25] * 3),
        ("Kd 0 0 0\nd 0.25\nTr 0.5", [0.75] * 3),
        ("Kd 0 0 0\nKs 0.5 0.5 0.5\nNs 1000\nillum 2", [0.04] * 3),
        ("Kd 0 0 0\nKs 0.9 0.6 0.3\nNs 1000\nillum 5", [0.9, 0.6, 0.3]),
        ("Kd 0.9 0.6 0.3\nPm 1\nPr 0.1", [0.9, 0.6, 0.3]),
        ("Kd 0 0 0\nKe 3 2 1", [3, 2, 1]),
        ("Kd 0.5 0.5 0.5\nTf 1 1 1\nNi 1\nillum 4", [0.5] * 3),
        ("Kd 0 0 0\nTf 1 0.5 0\nNi 2\nNs 1000\nillum 7", 1 / 9 + 8 / 9 * np.array([1, 0.5, 0]) / 4),
    ],
)
def test_materials(tmp_path, library, expected):
    image = under_white_sky(card(tmp_path, library))
    np.testing.assert_allclose(image[4:-4, 4:-4].mean(axis=(0, 1)), expected, rtol=0.02)


def test_a_map_is_upright_and_found_as_windows_names_it(tmp_path):
    (tmp_path / "my maps").mkdir()
    (tmp_path / "my maps/paint.png").write_bytes(png(TEXELS.repeat(8, 0).repeat(8, 1)))
    image = render(card(tmp_path, "Kd 0 0 0\nmap_Ke My Maps\\Paint.PNG"), *HEAD_ON, "--strict")
    np.testing.assert_allclose(cells(image, 2), srgb_decode(TEXELS), atol=2e-3)


@pytest.mark.parametrize(
    ("options", "rows", "columns"),
    [
        ("-s -1", [0, 1], [1, 0]),
        ("-s 1 -1 1 -blendu off", [1, 0], [0, 1]),
        ("-mm 0 1 -o 0.5 0.5", [1, 0], [1, 0]),
        ("-o 1 -clamp on", [0, 1], [1, 1]),
    ],
)
def test_a_maps_options(tmp_path, options, rows, columns):
    (tmp_path / "paint.png").write_bytes(png(TEXELS.repeat(8, 0).repeat(8, 1)))
    image = render(card(tmp_path, f"map_Ke {options} paint.png"), *HEAD_ON, "--strict")
    np.testing.assert_allclose(cells(image, 2), srgb_decode(TEXELS[rows][:, columns]), atol=2e-3)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(" ", "\t").replace("\n", " \n\n").rstrip(),
        lambda text: text.upper(),
        lambda text: text.replace("paint", "wet paint").replace("card.mtl", "my card.mtl"),
        lambda text: text.replace("1/1 2/2 3/3 4/4", "-4/-4 -3/-3 \\\n -2/-2 -1/-1 # a quad"),
        lambda text: text.replace("card.mtl", "other.mtl card.mtl"),
        lambda text: text.replace("vt 0 0", "vt -nan(ind) 1.#QNAN 0").replace("v 1 1 0", "v +1. .1E+1 0 1"),
    ],
)
def test_files_as_people_save_them(tmp_path, change):
    expected = render(card(tmp_path, "Kd 0.8 0.4 0.2\n"), samples=1)
    (tmp_path / "other.mtl").write_text("newmtl other\n")
    for name in ["card.mtl", "my card.mtl"]:
        (tmp_path / name).write_bytes(change("newmtl paint\nKd 0.8 0.4 0.2\n").encode())
    (tmp_path / "card.obj").write_bytes(change(CARD).encode())
    np.testing.assert_array_equal(render(tmp_path / "card.obj", "--strict", samples=1), expected)


@pytest.mark.parametrize(
    ("library", "text", "words"),
    [
        ("", CARD.replace("v 1 1 0", "v 1,0 1,0 0"), 'card.obj:4: expected a number, such as 0.5, not "1,0"'),
        ("Kd 0,5 0,5 0,5", CARD, "card.mtl:2: expected a number"),
        ("", CARD.replace("v 1 1 0", "v 1 1"), "card.obj:4: v needs 3 numbers"),
        ("", CARD.replace("4/4", "77/4"), "names vertex 77, but the file has 4"),
        ("", CARD.replace("4/4", "0/4"), "line 11"),
        ("", CARD.replace("v 1 1 0", "v\u00a01 1 0"), "card.obj:4: the first word holds a no-break space"),
        ("", CORNERS, "there is no face"),
        ("", CARD.replace("v 1 1 0", "v 1 1.2.3 0"), 'card.obj:4: expected a number, such as 0.5, not "1.2.3"'),
        ("", CARD.replace("v 1 1 0", "v 1 nan 0"), 'card.obj:4: expected a number, such as 0.5, not "nan"'),
        ("", CARD.replace("4/4", "\\\n4/x"), 'card.obj:12: expected a number, such as 1/2/3, not "4/x"'),
        ("", CARD.replace("4/4", "4294967297/4"), "card.obj:11: expected a number"),
        ("", CARD.replace("4/4", "4/5"), "card.obj:11: a face names texture vertex 5"),
        ("map_Kd -s 1,5 paint.png", CARD, "card.mtl:2: expected a number"),
    ],
)
def test_a_fault_is_named(tmp_path, library, text, words):
    assert words in evenray("info", card(tmp_path, library, text), status=2).stderr


def test_what_is_missing_or_skipped_is_warned_of(tmp_path):
    (tmp_path / "grey.png").write_bytes(png([[[90, 90, 90]]]))
    (tmp_path / "blue.png").write_bytes(png([[[128, 128, 255]]]))
    assert "gone.png" in info(card(tmp_path, "map_Kd gone.png"))["warnings"][0]
    assert "gone.mtl" in info(card(tmp_path, "", CARD.replace("card.mtl", "gone.mtl")))["warnings"][0]
    assert "pant" in info(card(tmp_path, "", CARD.replace("paint", "pant")))["warnings"][0]
    path = card(tmp_path, "")
    (tmp_path / "card.mtl").write_text("")
    assert "paint" in info(path)["warnings"][0]
    assert "height map" in info(card(tmp_path, "map_Bump grey.png"))["warnings"][0]
    assert "bump_or_anisotropy" in info(card(tmp_path, "map_Bump blue.png"))["features"]


@pytest.mark.parametrize("count", [5, 255, 300])
def test_a_polygon_of_any_size(tmp_path, count):
    angles = np.arange(count) * 2 * np.pi / count
    corners = "".join(f"v {np.cos(angle)} {np.sin(angle)} 0\n" for angle in angles)
    face = "f " + " ".join(str(index + 1) for index in range(count))
    assert info(card(tmp_path, "", corners + face))["counts"]["triangles"] == count - 2


def test_a_huge_polygon_leaves_a_concave_one_as_it_is(tmp_path):
    outline = [(-1, -1), (1, -1), (1, -0.5), (-0.5, -0.5), (-0.5, 0), (-0.5, 0.5), (1, 0.5), (1, 1), (-1, 1), (-1, 0)]
    letter = "".join(f"v {x} {y} 0\n" for x, y in outline) + "f 1 2 3 4 5 6 7 8 9 10\n"
    disc = "".join(f"v {9 + np.cos(step / 48)} {np.sin(step / 48)} 0\n" for step in range(300))
    disc += "f " + " ".join(str(-index - 1) for index in range(300))
    alone = under_white_sky(card(tmp_path, "", letter))
    np.testing.assert_allclose(under_white_sky(card(tmp_path, "", letter + disc)), alone, atol=0.02)


def test_a_bad_index_is_refused_beside_a_huge_polygon(tmp_path):
    corners = "".join(f"v {np.cos(step / 48)} {np.sin(step / 48)} 0\n" for step in range(300))
    faces = "f " + " ".join(str(index + 1) for index in range(300)) + "\nf 1 2 3 999\n"
    assert "does not have" in evenray("info", card(tmp_path, "", corners + faces), status=2).stderr


@pytest.mark.parametrize(("group", "slope"), [("off", 1), ("1", 0.5)])
def test_smoothing_groups_give_normals(tmp_path, group, slope):
    roof = f"v -1 -1 0\nv 0 -1 1\nv 0 1 1\nv -1 1 0\nv 1 -1 0\nv 1 1 0\ns {group}\nf 1 2 3 4\nf 2 5 6 3\n"
    render(card(tmp_path, "", roof), *HEAD_ON, "--normal", tmp_path / "normal.pfm")
    normal = np.frombuffer((tmp_path / "normal.pfm").read_bytes()[-32 * 32 * 12 :], "<f4").reshape(32, 32, 3)
    x, _, z = normal[8:24, 23:25].mean(axis=(0, 1))
    assert np.arctan2(x, z) == pytest.approx(slope * np.pi / 4, abs=0.02)


@pytest.mark.parametrize("suffix", [".ply", ".obj"])
def test_vertex_colours(tmp_path, suffix):
    rows = [f"{x} {y} {z} 250 120 30\n" for x, y, z in SQUARE]
    properties = "".join(f"property {name}\n" for name in ["float x", "float y", "float z", "uchar red", "uchar green"])
    ply = f"ply\nformat ascii 1.0\nelement vertex 4\n{properties}property uchar blue\nelement face 1\n"
    ply += f"property list uchar int vertex_indices\nend_header\n{''.join(rows)}4 0 1 2 3\n"
    path = tmp_path / f"card{suffix}"
    path.write_text(ply if suffix == ".ply" else "".join("v " + row for row in rows) + "f 1 2 3 4\n")
    render(path, *HEAD_ON, "--albedo", tmp_path / "albedo.pfm")
    albedo = np.frombuffer((tmp_path / "albedo.pfm").read_bytes()[-32 * 32 * 12 :], "<f4").reshape(32, 32, 3)
    np.testing.assert_allclose(albedo[16, 16], 0.04 + 0.96 * srgb_decode([250, 120, 30]), atol=5e-3)


@pytest.mark.parametrize(("size", "place"), [(1, 0), (1e-4, 0), (1e4, 0), (1, 1e6)])
def test_a_model_is_framed_lit_and_not_mirrored(tmp_path, size, place):
    model = Model()
    for x, color in [(-1, (1, 0, 0, 1)), (1, (0, 0, 1, 1))]:
        model.add("nodes", mesh=model.square(matte(color), size * (SQUARE + [x, 0, 0])), translation=[place] * 3)
    image = render(model.write(tmp_path / "model.glb"))
    redness = image[..., 0] - image[..., 2]
    assert redness[16, 9] > 0.3
    assert redness[16, 22] < -0.3
    assert np.abs(redness[:, [0, -1]]).max() < 0.1


@pytest.mark.parametrize(("lamp_size", "has_camera", "skies"), [(1, False, 0), (0.01, False, 1), (0.01, True, 0)])
def test_an_ornament_that_glows_does_not_take_the_place_of_the_studio(tmp_path, lamp_size, has_camera, skies):
    model = Model()
    model.add("nodes", mesh=model.square(matte()))
    model.add("nodes", mesh=model.square(glowing(), lamp_size * SQUARE + [0, 0, 1]))
    if has_camera:
        model.front_camera()
    assert info(model.write(tmp_path / "model.glb"))["counts"]["lights"] == skies


@pytest.mark.parametrize(("size", "strength", "skies"), [(0.35, 1, 1), (0.35, 5, 0), (1, 1, 0)])
def test_a_glowing_label_does_not_take_the_place_of_the_studio(tmp_path, size, strength, skies):
    model = Model()
    label = glowing(emissiveTexture=model.texture([[[255, 255, 255]]]))
    label["extensions"]["KHR_materials_emissive_strength"] = {"emissiveStrength": strength}
    model.add("nodes", mesh=model.square(matte()))
    model.add("nodes", mesh=model.square(label, size * SQUARE + [0, 0, 1]))
    assert info(model.write(tmp_path / "model.glb"))["counts"]["lights"] == skies


@pytest.mark.parametrize("wall_z", [-30, 30])
def test_the_camera_frames_the_subject_and_faces_its_backdrop(tmp_path, wall_z):
    model = Model()
    tile = model.square(matte())
    for _ in range(50):
        model.add("nodes", mesh=tile)
    model.add("nodes", mesh=model.square(matte(), 50 * SQUARE + [0, 0, wall_z]))
    camera = info(model.write(tmp_path / "model.glb"))["camera"]
    np.testing.assert_allclose(camera["target"], 0, atol=1e-4)
    assert 2 < -np.sign(wall_z) * camera["eye"][2] < 10
