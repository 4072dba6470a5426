"""How light gets about a glTF model: through panes, between solids, past back faces and over facets."""

import numpy as np
import pytest
from lab_support import evenray, read_pfm
from model_support import SIZE, SQUARE, Model, cells, glowing, matte, turn

COLOR = np.array([0.8, 0.4, 0.2])
FRONT = ["--look-at", "0,0,1,0,0,0", "--fov", 2]
CORNERS = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], "float32")
FACES = np.array([[1, 5, 7, 3], [4, 0, 2, 6], [5, 4, 6, 7], [0, 1, 3, 2], [3, 7, 6, 2], [0, 4, 5, 1]])


@pytest.fixture(params=["cpu", "emulated"])
def shoot(request, tmp_path):
    def picture(model, *options, sky=0, samples=16):
        (tmp_path / "sky.pfm").write_bytes(b"PF\n2 1\n-1\n" + np.full(6, sky, "<f4").tobytes())
        output = tmp_path / "picture.pfm"
        evenray("render", model.write(tmp_path / "model.glb"), "-o", output, "--spp", samples, "--threads", 1,
                "--resolution", f"{SIZE}x{SIZE}", "--device", request.param, "--quiet", "--strict",
                "--environment", tmp_path / "sky.pfm", *options)  # fmt: skip
        return read_pfm(output)

    return picture


def mean(image):
    return image.mean(axis=(0, 1))


def glass(color=(1, 1, 1), index=1.5, roughness=0, **volume):
    extensions = {"transmission": {"transmissionFactor": 1}, "ior": {"ior": index}}
    extensions |= {"volume": {"thicknessFactor": 1, **volume}} if volume else {}
    pbr = {"baseColorFactor": [*color, 1], "metallicFactor": 0, "roughnessFactor": roughness}
    return {"pbrMetallicRoughness": pbr, "extensions": {f"KHR_materials_{k}": v for k, v in extensions.items()}}


def solid(index=1.5, color=(1, 1, 1), **more):
    return glass(index=index, attenuationColor=list(color), attenuationDistance=1, **more)


def mirror(**more):
    return {"pbrMetallicRoughness": {"roughnessFactor": 0}, **more}


def add_mesh(model, material, positions, indices, normals=None, **node):
    attributes = {"POSITION": model.accessor(positions)}
    attributes |= {} if normals is None else {"NORMAL": model.accessor(normals)}
    primitive = {"attributes": attributes, "indices": model.accessor(np.ravel(indices), "uint16")}
    mesh = model.add("meshes", primitives=[{**primitive, "material": model.add("materials", **material)}])
    model.add("nodes", mesh=mesh, **node)
    return mesh


def add_slab(model, material, low, high, width=9):
    """A box, from z = low to z = high."""
    positions = CORNERS * [width, width, (high - low) / 2] + [0, 0, (high + low) / 2]
    return add_mesh(model, material, positions, FACES[:, [0, 1, 2, 0, 2, 3]])


def add_column(model, material, sides, **node):
    """Of radius 1, along y, with the normals of a cylinder."""
    angles = np.arange(sides + 1) * 2 * np.pi / sides + 0.1
    normals = np.repeat(np.stack([np.sin(angles), 0 * angles, np.cos(angles)], axis=1), 2, axis=0)
    indices = 2 * np.arange(sides)[:, None] + [0, 2, 3, 0, 3, 1]
    positions = normals + np.tile([[0, -2, 0], [0, 2, 0]], (sides + 1, 1))
    return add_mesh(model, material, positions, indices, normals, **node)


def add_square(model, material, size=1, z=0, is_turned=False, **node):
    mesh = model.square(material, size * SQUARE[:: -1 if is_turned else 1] + [0, 0, z])
    model.add("nodes", mesh=mesh, **node)
    return mesh


def passed(cosine):
    return 0.96 * (1 - (1 - cosine) ** 5)


@pytest.mark.parametrize("tracing", ["off", "on"])
@pytest.mark.parametrize("kind", ["directional", "point"])
def test_a_lamp_shines_through_panes_once(shoot, kind, tracing):
    model = Model()
    add_square(model, matte((0.01, 0.01, 0.01, 1)))
    pane = add_square(model, glass(COLOR), 30, 2)
    model.add("nodes", mesh=pane, translation=[0, 0, 1])
    cosine = np.cos(np.radians(60))
    light = {"type": kind, "intensity": 100 * (64 if kind == "point" else 1)}
    model.light(light, rotation=turn([0, 1, 0], 60), translation=[8 * np.sin(np.radians(60)), 0, 8 * cosine])
    image = shoot(model, *FRONT, "--light-tracing", tracing, "--max-depth", 3)
    np.testing.assert_allclose(mean(image), (passed(cosine) * COLOR) ** 2 * cosine / np.pi, rtol=5e-3)


def test_the_floor_under_a_pane_is_lit_once(shoot):
    """The floor is not of glTF's material."""
    model = Model()
    add_square(model, matte(), 0.01, translation=[5, 0, 0])
    add_square(model, glass(COLOR), 10, rotation=turn([1, 0, 0], -90), translation=[0, 2, 0])
    model.light({"type": "directional", "intensity": np.pi}, rotation=turn([1, 0, 0], -90))
    view = ["--look-at", "0,1,0,0,0,0,0,0,1", "--fov", 90, "--floor", "matte", "--max-depth", 2]
    on, off = (mean(shoot(model, *view, "--light-tracing", use, samples=64)) for use in ("on", "off"))
    assert off.min() > 0.01
    np.testing.assert_allclose(on, off, rtol=0.01)


def test_a_crowd_of_suns_is_said_to_cast_no_caustics(tmp_path):
    model = Model()
    add_square(model, mirror())
    for number in range(17):
        model.light({"type": "directional"}, rotation=turn([1, 0, 0], number))
    scene = model.write(tmp_path / "model.glb")
    done = evenray("render", scene, "-o", tmp_path / "picture.pfm", "--spp", 1, "--resolution", "8x8")
    assert "cast no caustics" in done.stderr


def test_a_pane_that_a_texture_roughens_lets_no_shadow_ray_through(shoot):
    model = Model()
    add_square(model, matte((0.5, 0.5, 0.5, 1)))
    pane = glass(roughness=1)
    pane["pbrMetallicRoughness"]["metallicRoughnessTexture"] = model.texture([[[0, 0, 0], [0, 200, 0]]])
    add_square(model, pane, 3, 2)
    model.light({"type": "directional", "intensity": np.pi})
    image = shoot(model, "--look-at", "0,0,1,0,0,0", "--fov", 60, "--max-depth", 1)
    np.testing.assert_allclose(cells(image, 2)[0, :, 0], [0.48, 0], atol=1e-3)


@pytest.mark.parametrize("depth", [1, 4])
def test_a_panel_behind_a_pane_is_neither_lost_nor_counted_twice(shoot, depth):
    """It is so near that light samples and bounces both have a share."""
    model = Model()
    add_square(model, matte())
    pane = glass(COLOR)
    pane["extensions"]["KHR_materials_specular"] = {"specularFactor": 0}
    add_square(model, pane, 30, 1.5)
    add_square(model, glowing(), 4, 2, is_turned=True)
    form_factor = 4 / np.pi * 2 / np.sqrt(5) * np.arctan(2 / np.sqrt(5))
    image = shoot(model, *FRONT, "--max-depth", depth, samples=64)
    np.testing.assert_allclose(mean(image), form_factor * COLOR, rtol=5e-3)


def test_a_mirror_behind_a_pane_casts_its_caustic(shoot):
    """The sun comes along -x, and the mirror turns it down onto the floor."""
    model = Model()
    add_square(model, matte((0.05, 0.05, 0.05, 1)), 0.3)
    add_square(model, mirror(), rotation=turn([0, 1, 0], 135), translation=[0, 0, 2])
    add_square(model, glass(COLOR), rotation=turn([0, 1, 0], 90), translation=[2, 0, 2])
    model.light({"type": "directional", "intensity": 20 * np.pi}, rotation=turn([0, 1, 0], 90))
    image = shoot(model, "--look-at", "0,0,1,0,0,0", "--fov", 25, "--max-depth", 3, samples=128)
    np.testing.assert_allclose(mean(image), 0.96 * COLOR, rtol=0.03)


@pytest.mark.parametrize("is_instanced", [False, True])
def test_a_camera_in_a_volume_looks_through_it(shoot, is_instanced):
    model = Model()
    add_square(model, glowing())
    water = add_slab(model, solid(color=COLOR), -1, 3)
    if is_instanced:
        model.add("nodes", mesh=water, translation=[99, 0, 0], scale=[-1, 1, 1])
    np.testing.assert_allclose(mean(shoot(model, *FRONT)), COLOR, rtol=2e-3)
    outside = shoot(model, "--look-at", "0,0,5,0,0,0", "--fov", 2)
    np.testing.assert_allclose(mean(outside), 0.96 * COLOR**3 / 1.5**2, rtol=5e-3)


def test_a_camera_may_be_in_two_volumes(shoot):
    model = Model()
    add_square(model, glowing())
    add_slab(model, solid(color=(0.5, 0.5, 0.5)), 0.75, 2, width=1)
    add_slab(model, solid(color=COLOR), -1, 3)
    np.testing.assert_allclose(mean(shoot(model, *FRONT)), 0.5**0.25 * COLOR**0.75, rtol=2e-3)


def through_boundaries(*indices):
    """Stokes's pile of plates, head on."""
    reflectances = (np.diff(indices) / (np.array(indices[1:]) + indices[:-1])) ** 2
    return 1 / (1 + np.sum(reflectances / (1 - reflectances)))


@pytest.mark.parametrize(
    ("slabs", "indices"),
    [
        ([(2, 1, 4), (2, 2, 3)], [1, 2, 1]),
        ([(2, 1, 4), (1, 2, 3)], [1, 2, 1, 2, 1]),
        ([(1.3, 1, 4), (2.4, 1.5, 3.5), (1.8, 2, 3)], [1, 1.3, 2.4, 1.8, 2.4, 1.3, 1]),
        ([(2.4, 1, 3), (1.5, 2, 4)], [1, 1.5, 2.4, 1]),
        ([(2.4, 1, 2), (1.5, 2, 4)], [1, 1.5, 2.4, 1]),
    ],
    ids=["alike", "bubble", "three deep", "overlapping", "touching"],
)
def test_both_indices_count_at_a_boundary_between_solids(shoot, slabs, indices):
    model = Model()
    add_square(model, glowing())
    for number, (index, low, high) in enumerate(slabs):
        add_slab(model, solid(index), low, high, width=9 - number)
    image = shoot(model, "--look-at", "0,0,5,0,0,0", "--fov", 2, "--max-depth", 40, samples=32)
    np.testing.assert_allclose(mean(image), through_boundaries(*indices), rtol=0.01)


def test_a_volume_absorbs_again_behind_a_solid_in_it(shoot):
    model = Model()
    add_square(model, glowing())
    add_slab(model, solid(1, COLOR), 1, 4)
    add_slab(model, solid(1), 2, 3, width=1)
    np.testing.assert_allclose(mean(shoot(model, "--look-at", "0,0,5,0,0,0", "--fov", 2)), COLOR**2, rtol=5e-3)


def test_a_hidden_back_face_still_casts_a_shadow(shoot):
    model = Model()
    add_square(model, matte(), 2)
    add_square(model, matte((0, 0, 0, 1)), 0.5, 1, is_turned=True, translation=[0.5, 0, 0])
    model.light({"type": "directional", "intensity": np.pi}, rotation=turn([0, 1, 0], 45))
    model.front_camera()
    np.testing.assert_allclose(shoot(model)[16, [8, 24], 0], [0, np.sqrt(0.5)], atol=1e-3)


@pytest.mark.parametrize("red_first", [False, True])
@pytest.mark.parametrize("way", ["meshes", "instances", "in a mirror"])
def test_of_two_faces_back_to_back_the_front_is_seen(shoot, way, red_first):
    model = Model()
    tilt = {"rotation": turn([1, 2, 3], 25)}
    for is_red in [red_first, not red_first]:
        corners = SQUARE if is_red else np.roll(SQUARE, 1, axis=0)[::-1]
        mesh = model.square(matte((is_red, 0, not is_red, 1) * np.ones(4)), corners)
        for x in [0, 50][: 1 + (way == "instances")]:
            model.add("nodes", mesh=mesh, translation=[x, 0, 0], **tilt)
    if way == "in a mirror":
        add_square(model, mirror(), 0.3, 9, is_turned=True)
    image = shoot(model, "--look-at", f"0,0,5,0,0,{9 if way == 'in a mirror' else 0}", "--fov", 3, sky=1)
    np.testing.assert_allclose(mean(image), [1, 0, 0], atol=2e-3)


def test_faces_that_share_their_vertices_are_seen_from_both_sides(shoot):
    model = Model()
    add_mesh(model, matte((*COLOR, 1)), SQUARE, [0, 1, 2, 0, 2, 3, 2, 1, 0, 3, 2, 0])
    for z in [1, -1]:
        image = shoot(model, "--look-at", f"0,0,{z},0,0,0", "--fov", 40, sky=1)
        np.testing.assert_allclose(mean(image), COLOR, atol=1e-3)


def test_an_unlit_material_shows_its_colour_and_lights_nothing(shoot):
    model = Model()
    unlit = {"pbrMetallicRoughness": {"baseColorFactor": [*COLOR, 1]}, "extensions": {"KHR_materials_unlit": {}}}
    add_square(model, unlit, rotation=turn([0, 1, 0], 45), translation=[-0.71, 0, 0])
    add_square(model, matte(), rotation=turn([0, 1, 0], -45), translation=[0.71, 0, 0])
    model.front_camera()
    np.testing.assert_allclose(cells(shoot(model), 2)[0], [COLOR, [0, 0, 0]], atol=1e-6)
    np.testing.assert_allclose(cells(shoot(model, sky=5), 2)[0, 0], COLOR, atol=1e-6)


@pytest.mark.parametrize("is_instanced", [False, True])
def test_a_coarse_column_shows_no_facets_at_its_shadows_edge(shoot, is_instanced):
    model = Model()
    column = add_column(model, matte(), 10)
    if is_instanced:
        model.add("nodes", mesh=column, translation=[0, 99, 0])
    model.light({"type": "directional", "intensity": np.pi}, rotation=turn([0, 1, 0], 70))
    model.front_camera()
    across = (np.arange(SIZE) + 0.5) * 2 / SIZE - 1
    expected = np.maximum(np.cos(np.arcsin(across) - np.radians(70)), 0)
    np.testing.assert_allclose(shoot(model, "--max-depth", 1).mean(axis=(0, 2))[:-3], expected[:-3], atol=0.03)


def relief(model):
    """Normals that lean by up to 75 degrees."""
    texels = np.random.default_rng(2).integers([0, 0, 175], 256, (8, 8, 3))
    return {"normalTexture": model.texture(texels), "doubleSided": True}


@pytest.mark.parametrize("roughness", [0, 0.6])
@pytest.mark.parametrize("metallic", [0, 1])
def test_a_white_relief_stays_bright_under_a_white_sky(shoot, metallic, roughness):
    model = Model()
    pbr = {"metallicFactor": metallic, "roughnessFactor": roughness}
    add_square(model, {"pbrMetallicRoughness": pbr, **relief(model)})
    image = shoot(model, "--look-at", "3,0,2,0,0,0", "--fov", 12, sky=1, samples=64)
    assert image.min() > (0.999 if metallic and not roughness else 0.3)
    assert 0.7 < image.mean() < 1.001


def test_a_coarse_white_column_vanishes_under_a_white_sky(shoot):
    model = Model()
    add_column(model, matte(), 8)
    model.front_camera()
    np.testing.assert_allclose(shoot(model, sky=1).mean(axis=(0, 2)), 1, atol=0.01)


def test_a_relief_lets_no_light_through(shoot):
    model = Model()
    add_square(model, {"pbrMetallicRoughness": {"metallicFactor": 0.5, "roughnessFactor": 0.3}, **relief(model)}, 2)
    model.light({"type": "directional"}, rotation=turn([0, 1, 0], 100))
    model.light({"type": "point"}, translation=[0, 0, -0.1])
    add_square(model, glowing(), 2, -0.2)
    assert shoot(model, "--look-at", "2,0,2,0,0,0", "--fov", 20).max() == 0


def add_bric_a_brac(model, feature):
    if feature == "normals":
        add_column(model, matte(), 7, scale=[0.4, 0.4, 0.4], translation=[-0.5, 0, 0.6])
        add_column(model, mirror(), 7, scale=[0.3, 0.3, 0.3], translation=[0.6, 0, 0.6])
        add_square(model, {"pbrMetallicRoughness": {"metallicFactor": 0}, **relief(model)}, 1.5, 0.01)
    elif feature == "panes and backs":
        add_square(model, glass(COLOR), 1, 1, translation=[0.7, 0, 0])
        add_square(model, matte(), 0.6, 0.5, is_turned=True, translation=[-0.6, 0.6, 0])
        add_square(model, {"extensions": {"KHR_materials_unlit": {}}}, 0.3, 0.2, translation=[-0.6, -0.6, 0])
    elif feature == "solids":
        add_slab(model, solid(1.3, COLOR), 0.2, 0.8, width=0.8)
        add_slab(model, solid(1.9, roughness=0.5), 0.4, 1, width=0.5)
    else:
        extensions = {
            "KHR_materials_anisotropy": {"anisotropyStrength": 0.7},
            "KHR_materials_iridescence": {"iridescenceFactor": 1},
            "KHR_materials_diffuse_transmission": {"diffuseTransmissionFactor": 0.5},
        }
        pbr = {"metallicFactor": 0.4, "roughnessFactor": 0.4}
        add_square(model, {"pbrMetallicRoughness": pbr, "extensions": extensions}, 1, 0.5)


@pytest.mark.parametrize("shoot", ["cpu"], indirect=True)
@pytest.mark.parametrize("feature", ["normals", "panes and backs", "solids", "materials"])
def test_light_tracing_does_not_change_the_mean(shoot, feature):
    """The lamp faces the ceiling, so all the light that is seen has bounced."""
    model = Model()
    add_square(model, matte((0.7, 0.7, 0.7, 1)), 3)
    add_square(model, matte(), 3, 2.5, is_turned=True)
    add_square(model, glowing(), 0.4, 2.1, translation=[1, 1.5, 0])
    add_bric_a_brac(model, feature)
    view = ["--look-at", "0,-1.5,2,0,0,0.3", "--fov", 55, "--max-depth", 8]
    off, on = (shoot(model, *view, "--light-tracing", way, samples=256) for way in ["off", "on"])
    quarters = [image.reshape(2, SIZE // 2, 2, SIZE // 2, 3).mean(axis=(1, 3, 4)) for image in (off, on)]
    np.testing.assert_allclose(quarters[1], quarters[0], rtol=0.03)
    np.testing.assert_allclose(on.mean(), off.mean(), rtol=0.015)


def slab_under_a_lamp(path):
    model = Model()
    add_square(model, matte())
    add_slab(model, solid(), 2, 2.5, width=3)
    model.light({"type": "point", "intensity": 50}, translation=[0, 0, 4])
    return model.write(path)


def test_light_that_camera_paths_lose_in_solid_glass_is_told(tmp_path):
    words = ["render", slab_under_a_lamp(tmp_path / "a.glb"), "-o", tmp_path / "a.pfm", "--resolution", "8x8", "--spp", 1]
    assert "no camera path can find" in evenray(*words, "--light-tracing", "off").stderr
    assert "no camera path can find" not in evenray(*words).stderr


def test_a_race_with_light_paths_has_their_caustics_in_its_reference(tmp_path):
    means = {}
    for use in ("off", "on"):
        evenray("compare", slab_under_a_lamp(tmp_path / "a.glb"), "-o", tmp_path / "report", "--light-tracing", use,
                "--look-at", "0,0,1,0,0,0", "--resolution", "16x16", "--samplers", "even,random", "--counts", "1,2",
                "--seeds", 2, "--reference-spp", 32)  # fmt: skip
        evenray("convert", tmp_path / "report/reference.exr", "-o", tmp_path / "reference.pfm")
        means[use] = read_pfm(tmp_path / "reference.pfm").mean()
    assert means["on"] > means["off"] + 0.1


def test_dispersion_parts_colours_by_snells_law(shoot):
    """Rays enter a wedge squarely, leave it by a face at 30 degrees, and go on to a white stripe 10 behind."""
    wedge = np.array([[x, y, -1 if z < 0 else 2] for x, y, z in CORNERS * [2, 9, 1]], "float32")
    wedge[wedge[:, 2] < 0, 2] = wedge[wedge[:, 2] < 0, 0] * np.tan(np.pi / 6)
    flint = solid(index=1.7)
    flint["extensions"]["KHR_materials_dispersion"] = {"dispersion": 0.6}
    model = Model()
    model.json["extensionsUsed"] = list(flint["extensions"])
    add_mesh(model, flint, wedge, FACES[:, [0, 1, 2, 0, 2, 3]])
    model.add("nodes", mesh=model.square(glowing(), SQUARE * [0.1, 9, 1] + [-5.55, 0, -10]))
    model.json["cameras"] = [{"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 1, "znear": 0, "zfar": 99}}]
    model.add("nodes", camera=0, translation=[0, 0, 5])
    profiles = np.maximum(shoot(model, "--max-depth", 2, samples=64).mean(axis=0), 0)
    middles = (np.arange(SIZE) * 2 + 1 - SIZE) / SIZE @ profiles / profiles.sum(axis=0)
    # The wavelengths are those around which each of sRGB's channels answers.
    indices = 1.7 + 0.7 * 0.6 / 20 * (523655 / np.array([605, 540, 452]) ** 2 - 1.5168)
    slopes = np.tan(np.arcsin(indices / 2) - np.pi / 6)
    np.testing.assert_allclose(middles, (10 * slopes - 5.55) / (1 - slopes * np.tan(np.pi / 6)), atol=0.05)
