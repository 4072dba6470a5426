"""glTF's materials, textures and lights, against the formulas of its specification."""

import functools

import numpy as np
import pytest
from model_support import SIZE, SQUARE, SQUARE_UVS, Model, cells, glowing, info, matte, render, srgb_decode, turn

COLOR = np.array([0.8, 0.4, 0.2])
SUN_DEGREES = 40
TO_SUN = np.array([np.sin(np.radians(SUN_DEGREES)), 0, np.cos(np.radians(SUN_DEGREES))])
TO_EYE = np.array([0, 0, 1])
HALF = (TO_SUN + TO_EYE) / np.linalg.norm(TO_SUN + TO_EYE)
TEXELS = np.random.default_rng(1).integers(30, 256, (4, 4, 3))


def schlick(head_on, cosine=HALF[2]):
    return head_on + (1 - head_on) * (1 - cosine) ** 5


def specular_brdf(roughness):
    """Appendix B. Seen along the normal, Smith's two forms of masking agree."""
    square = roughness**4
    distribution = square / (np.pi * (HALF[2] ** 2 * (square - 1) + 1) ** 2)
    return distribution / (2 * (TO_SUN[2] + np.sqrt(square + (1 - square) * TO_SUN[2] ** 2)))


@functools.cache
def ggx_albedos(roughness, head_on):
    """Towards the eye, towards the sun, and on average, by the midpoint rule over the microfacets' normals."""
    middles = (np.arange(48) + 0.5) / 48
    cosine = np.array([1, TO_SUN[2], *middles])[:, None, None]
    steps = (np.arange(400)[:, None] + 0.5) / 400
    tilt, longitude = steps**2 * np.pi / 2, middles * np.pi
    facing = np.sqrt(1 - cosine**2) * np.sin(tilt) * np.cos(longitude) + cosine * np.cos(tilt)
    height = np.maximum(2 * facing * np.cos(tilt) - cosine, 0)
    square = roughness**4
    distribution = square / (np.pi * (np.cos(tilt) ** 2 * (square - 1) + 1) ** 2)
    extents = [np.sqrt(square + (1 - square) * value**2) for value in (cosine, height)]
    masking = 2 * cosine * height / (height * extents[0] + cosine * extents[1])
    terms = schlick(head_on, facing) * distribution * masking * facing * np.sin(tilt) * 2 * steps / cosine
    albedos = np.pi**2 * terms.mean(axis=(1, 2))
    return np.array([albedos[0], albedos[1], np.mean(2 * middles * albedos[2:])])


def lobe_of(albedos):
    """Kulla and Conty's, which has the first two of these for its albedos."""
    return albedos[0] * albedos[1] / (np.pi * albedos[2])


def stray_albedos(roughness, head_on, weight=1):
    lost = 1 - ggx_albedos(roughness, 1)
    fresnel = weight * (20 * head_on + 1) / 21
    return np.multiply.outer(lost, fresnel**2 * (1 - lost[2]) / (1 - fresnel * lost[2]))


def gloss(roughness, head_on, weight=1):
    return weight * schlick(head_on) * specular_brdf(roughness) + lobe_of(stray_albedos(roughness, head_on, weight))


def brdf(color, metallic, roughness, head_on=0.04, weight=1):
    brightest = np.max(head_on)
    passed = 1 - weight * ggx_albedos(roughness, brightest) - stray_albedos(roughness, brightest, weight)
    dielectric = color * lobe_of(passed) + gloss(roughness, head_on, weight)
    return (1 - metallic) * dielectric + metallic * gloss(roughness, color)


def material(metallic=0, roughness=0.6, color=COLOR, **extensions):
    pbr = {"baseColorFactor": [*color, 1], "metallicFactor": metallic, "roughnessFactor": roughness}
    return {"pbrMetallicRoughness": pbr, "extensions": {f"KHR_materials_{k}": v for k, v in extensions.items()}}


def sunlit(model, tmp_path, sun=None):
    """The BRDF at each pixel."""
    model.front_camera()
    model.light({"type": "directional", "intensity": 2}, rotation=sun or turn([0, 1, 0], SUN_DEGREES))
    return render(model.write(tmp_path / "model.glb"), "--strict", samples=4) / (2 * TO_SUN[2])


def in_sun(model, tmp_path, surface, sun=None, **attributes):
    model.add("nodes", mesh=model.square(surface, **attributes))
    return sunlit(model, tmp_path, sun)


def middle(image):
    return image[4:-4, 4:-4].mean(axis=(0, 1))


@pytest.mark.parametrize(("metallic", "roughness"), [(0, 0.6), (1, 0.6), (0.3, 0.9), (1, 0.3)])
def test_metallic_roughness(tmp_path, metallic, roughness):
    seen = middle(in_sun(Model(), tmp_path, material(metallic, roughness)))
    np.testing.assert_allclose(seen, brdf(COLOR, metallic, roughness), rtol=2e-3)


def test_the_default_material_is_rough_white_metal(tmp_path):
    np.testing.assert_allclose(middle(in_sun(Model(), tmp_path, {})), brdf(np.ones(3), 1, 1), rtol=2e-3)


def test_colour_is_srgb_and_metal_and_roughness_are_linear_blue_and_green(tmp_path):
    model = Model()
    surface = material(0.5, 0.9)
    surface["pbrMetallicRoughness"]["baseColorTexture"] = model.texture([[[200, 150, 100]]])
    surface["pbrMetallicRoughness"]["metallicRoughnessTexture"] = model.texture([[[10, 153, 204]]])
    expected = brdf(COLOR * srgb_decode([200, 150, 100]), 0.5 * 0.8, 0.9 * 0.6)
    np.testing.assert_allclose(middle(in_sun(model, tmp_path, surface)), expected, rtol=3e-3)


def test_index_and_specular(tmp_path):
    surface = material(ior={"ior": 2}, specular={"specularFactor": 0.7, "specularColorFactor": [1, 2, 3]})
    expected = brdf(COLOR, 0, 0.6, np.array([1, 2, 3]) / 9, 0.7)
    np.testing.assert_allclose(middle(in_sun(Model(), tmp_path, surface)), expected, rtol=2e-3)


def test_specular_glossiness(tmp_path):
    older = {"diffuseFactor": [*COLOR, 1], "specularFactor": [0.2, 0.3, 0.5], "glossinessFactor": 0.3}
    expected = brdf(COLOR, 0, 0.7, np.array([0.2, 0.3, 0.5]))
    seen = middle(in_sun(Model(), tmp_path, material(pbrSpecularGlossiness=older)))
    np.testing.assert_allclose(seen, expected, rtol=2e-3)


def test_clearcoat(tmp_path):
    model = Model()
    coat = {"clearcoatFactor": 1, "clearcoatTexture": model.texture([[[204, 0, 0]]]), "clearcoatRoughnessFactor": 0.5}
    share = 0.8 * schlick(0.04, 1)
    expected = (1 - share * ggx_albedos(0.5, 1)[0]) * brdf(COLOR, 1, 0.2) + share * specular_brdf(0.5)
    seen = middle(in_sun(model, tmp_path, material(1, 0.2, clearcoat=coat)))
    np.testing.assert_allclose(seen, expected, rtol=2e-3)


def test_sheen(tmp_path):
    alpha = 0.8**2
    fit = [21.5473, 3.82987, 0.19823, -1.97760, -4.32054], [25.3245, 3.32435, 0.16801, -1.27393, -4.85967]
    a, b, c, d, e = np.array(fit[0]) + (np.array(fit[1]) - fit[0]) * (1 - alpha) ** 2

    def shadowing(cosine):
        def curve(x):
            return a / (1 + b * x**c) + d * x + e

        return np.exp(curve(cosine) if cosine < 0.5 else 2 * curve(0.5) - curve(1 - cosine))

    distribution = (2 + 1 / alpha) * (1 - HALF[2] ** 2) ** (0.5 / alpha) / (2 * np.pi)
    expected = COLOR * distribution / ((1 + shadowing(1) + shadowing(TO_SUN[2])) * 4 * TO_SUN[2])
    sheen = {"sheenColorFactor": list(COLOR), "sheenRoughnessFactor": 0.8}
    surface = material(color=[0, 0, 0], sheen=sheen, specular={"specularFactor": 0})
    np.testing.assert_allclose(middle(in_sun(Model(), tmp_path, surface)), expected, rtol=5e-3)


@pytest.mark.parametrize("mirrored_uvs", [False, True])
@pytest.mark.parametrize("sun_axis", [[0, 1, 0], [-1, 0, 0]])
def test_normal_map_red_runs_along_u_and_green_up_the_image(tmp_path, sun_axis, mirrored_uvs):
    model = Model()
    texel = np.array([170, 190, 230])
    surface = matte(normalTexture={**model.texture([[texel]]), "scale": 0.5})
    uvs = model.accessor(SQUARE_UVS * [-1 if mirrored_uvs else 1, 1])
    normal = (2 * texel / 255 - 1) * [-0.5 if mirrored_uvs else 0.5, 0.5, 1]
    to_sun = TO_SUN if sun_axis[1] else TO_SUN[[1, 0, 2]]
    expected = normal @ to_sun / np.linalg.norm(normal) / (np.pi * TO_SUN[2])
    seen = middle(in_sun(model, tmp_path, surface, turn(sun_axis, SUN_DEGREES), TEXCOORD_0=uvs))
    np.testing.assert_allclose(seen, expected, rtol=3e-3)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("mirror", "instanced"), [(1, False), (-1, False), (-1, True)])
def test_a_normal_map_follows_supplied_tangents(tmp_path, sign, mirror, instanced):
    model = Model()
    texel = np.array([170, 190, 230])
    tangent = np.array([0.6, 0.8, 0])
    vectors = {"NORMAL": model.accessor([[0, 0, 1]] * 4), "TANGENT": model.accessor([[*tangent, sign]] * 4)}
    mesh = model.square(matte(normalTexture=model.texture([[texel]])), **vectors)
    for x in [0, 9][: 1 + instanced]:
        model.add("nodes", mesh=mesh, scale=[mirror, 1, 1], translation=[x, 0, 0])
    normal = (2 * texel / 255 - 1) @ [tangent, sign * np.cross(TO_EYE, tangent), TO_EYE] * [mirror, 1, 1]
    expected = normal @ TO_SUN / np.linalg.norm(normal) / (np.pi * TO_SUN[2])
    np.testing.assert_allclose(middle(sunlit(model, tmp_path)), expected, rtol=3e-3)


@pytest.mark.parametrize("way", ["transform", "second set"])
def test_a_normal_map_turns_and_mirrors_with_its_uvs(tmp_path, way):
    model = Model()
    texel = np.array([170, 190, 230])
    surface = matte(normalTexture=model.texture([[texel]]))
    surface["pbrMetallicRoughness"]["baseColorTexture"] = model.texture([[[255, 255, 255]]])
    # Both take (u, v) to (v, u), so the image's rows run down the square and its top is at the left.
    transform = {"KHR_texture_transform": {"rotation": np.pi / 2, "scale": [-1, 1]}}
    surface["normalTexture"].update({"extensions": transform} if way == "transform" else {"texCoord": 1})
    normal = (2 * texel / 255 - 1) @ [[0, -1, 0], [-1, 0, 0], [0, 0, 1]]
    expected = normal @ TO_SUN / np.linalg.norm(normal) / (np.pi * TO_SUN[2])
    seen = middle(in_sun(model, tmp_path, surface, TEXCOORD_1=model.accessor(SQUARE_UVS[:, ::-1])))
    np.testing.assert_allclose(seen, expected, rtol=3e-3)


def test_each_texture_has_its_own_set_of_uvs(tmp_path):
    model = Model()
    surface = matte(emissiveFactor=[1, 0, 0], emissiveTexture={**model.texture(TEXELS), "texCoord": 0})
    surface["pbrMetallicRoughness"] |= {
        "baseColorFactor": [0, 1, 0, 1],
        "baseColorTexture": {**model.texture(TEXELS), "texCoord": 2},
    }
    sets = {"TEXCOORD_1": model.accessor(0 * SQUARE_UVS), "TEXCOORD_2": model.accessor(1 - SQUARE_UVS)}
    seen = cells(in_sun(model, tmp_path, surface, **sets), 4)
    np.testing.assert_allclose(seen[..., 0] * 2 * TO_SUN[2], srgb_decode(TEXELS[..., 0]), atol=2e-3)
    np.testing.assert_allclose(seen[..., 1] * np.pi, srgb_decode(TEXELS[::-1, ::-1, 1]), atol=2e-3)


def test_anisotropy_is_turned_by_its_texture_and_its_rotation(tmp_path):
    model = Model()
    texel = np.array([230, 180, 153])
    brushing = {"anisotropyStrength": 0.9, "anisotropyRotation": 0.4, "anisotropyTexture": model.texture([[texel]])}
    angle = np.arctan2(texel[1] - 127.5, texel[0] - 127.5) + 0.4
    alphas = np.array([0.09 + 0.91 * (0.9 * 0.6) ** 2, 0.09, 1])
    axes = np.array([[np.cos(angle), np.sin(angle), 0], [-np.sin(angle), np.cos(angle), 0], TO_EYE])
    distribution = 1 / (np.pi * alphas.prod() * np.sum((axes @ HALF / alphas) ** 2) ** 2)
    visibility = 0.5 / (TO_SUN[2] + np.linalg.norm(alphas * (axes @ TO_SUN)))
    surface = material(0, 0.3, [0, 0, 0], anisotropy=brushing, specular={"specularFactor": 0.01})
    seen = middle(in_sun(model, tmp_path, surface))
    np.testing.assert_allclose(seen, 0.01 * schlick(0.04) * distribution * visibility, rtol=5e-3)


def test_a_film_reflects_as_airys_formula_says(tmp_path):
    """The eye is Wyman, Sloan and Shirley's fit to CIE 1931's luminance."""
    model = Model()
    film = {"iridescenceFactor": 1, "iridescenceIor": 2, "iridescenceThicknessMinimum": 50}
    film |= {"iridescenceThicknessMaximum": 250, "iridescenceThicknessTexture": model.texture([[[0, 204, 0]]])}
    waves = np.linspace(400, 700, 301)
    eye = np.exp(-0.5 * (np.log(waves / 556.1) / 0.075) ** 2)
    echo = np.exp(4j * np.pi * np.sqrt(4 - (1 - HALF[2] ** 2)) * 210 / waves) / 7
    reflectance = np.average(np.abs((echo - 1 / 3) / (1 - echo / 3)) ** 2, weights=eye)
    seen = middle(in_sun(model, tmp_path, material(0, 0.5, [0, 0, 0], iridescence=film)))
    np.testing.assert_allclose(seen @ [0.2126, 0.7152, 0.0722], reflectance * specular_brdf(0.5), rtol=0.04)


@pytest.mark.parametrize("is_backlit", [False, True])
def test_diffuse_transmission(tmp_path, is_backlit):
    model = Model()
    leaf = {"diffuseTransmissionFactor": 0.5, "diffuseTransmissionTexture": model.texture([[[0, 0, 0, 153]]])}
    leaf |= {"diffuseTransmissionColorFactor": [1, 0.5, 1]}
    leaf |= {"diffuseTransmissionColorTexture": model.texture([[[100, 200, 250]]])}
    surface = material(diffuse_transmission=leaf, specular={"specularFactor": 0})
    seen = middle(in_sun(model, tmp_path, surface, turn([0, 1, 0], SUN_DEGREES + 180 * is_backlit)))
    expected = 0.3 * srgb_decode([100, 200, 250]) * [1, 0.5, 1] if is_backlit else 0.7 * COLOR
    np.testing.assert_allclose(seen, expected / np.pi, rtol=3e-3)


def test_vertex_colours_multiply_the_texture(tmp_path):
    model = Model()
    surface = matte()
    surface["pbrMetallicRoughness"]["baseColorTexture"] = model.texture([[[200, 200, 200]]])
    colors = model.accessor([[0, 0, 255], [255, 0, 255], [255, 255, 255], [0, 255, 255]], "uint8", normalized=True)
    seen = middle(in_sun(model, tmp_path, surface, COLOR_0=colors)[:16, :16])
    np.testing.assert_allclose(seen, np.array([0.25, 0.75, 1]) * srgb_decode(200) / np.pi, rtol=2e-2)


def before_a_lamp(model, tmp_path, *meshes, samples=64):
    for mesh in meshes:
        model.add("nodes", mesh=mesh)
    model.add("nodes", mesh=model.square(glowing(), 9 * SQUARE - [0, 0, 3]))
    model.front_camera()
    return render(model.write(tmp_path / "model.glb"), samples=samples)


def test_thin_transmission(tmp_path):
    model = Model()
    pane = model.square(material(roughness=0, transmission={"transmissionFactor": 1}))
    np.testing.assert_allclose(middle(before_a_lamp(model, tmp_path, pane)), 0.96 * COLOR, rtol=5e-3)


def test_a_volume_absorbs(tmp_path):
    model = Model()
    volume = {"thicknessFactor": 1, "attenuationColor": list(COLOR), "attenuationDistance": 2}
    glass = material(roughness=0, color=[1, 1, 1], transmission={"transmissionFactor": 1}, volume=volume)
    front = model.square(glass, 2 * SQUARE)
    back = model.square(glass, 2 * SQUARE[::-1] - [0, 0, 1])
    model.primitive(back)["material"] = model.primitive(front)["material"]
    expected = 0.96**2 * np.sqrt(COLOR) / (1 - 0.04**2 * COLOR)
    np.testing.assert_allclose(middle(before_a_lamp(model, tmp_path, front, back)), expected, rtol=1e-2)


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ({}, [0, 0]),
        ({"alphaMode": "BLEND"}, [1 - 0.9 * 0.2, 1 - 0.9 * 0.8]),
        ({"alphaMode": "MASK"}, [1, 0]),
        ({"alphaMode": "MASK", "alphaCutoff": 0.75}, [1, 1]),
        ({"alphaMode": "MASK", "alphaCutoff": 0}, [0, 0]),
    ],
)
def test_alpha(tmp_path, mode, expected):
    model = Model()
    surface = matte((0, 0, 0, 0.9), **mode)
    surface["pbrMetallicRoughness"]["baseColorTexture"] = model.texture([[[9, 9, 9, 51], [9, 9, 9, 204]]])
    image = before_a_lamp(model, tmp_path, model.square(surface))
    np.testing.assert_allclose([middle(half)[0] for half in np.hsplit(image, 2)], expected, atol=0.02)


@pytest.mark.parametrize(
    ("mode", "expected"),
    [({}, [0, 0]), ({"alphaMode": "BLEND"}, [0.8, 0.4]), ({"alphaMode": "MASK", "alphaCutoff": 0.4}, [1, 0])],
)
def test_the_alpha_of_vertices_multiplies_the_factor(tmp_path, mode, expected):
    model = Model()
    colors = model.accessor([[1, 1, 1, 0], [1, 1, 1, 1], [1, 1, 1, 1], [1, 1, 1, 0]])
    image = before_a_lamp(model, tmp_path, model.square(matte((0, 0, 0, 0.8), **mode), COLOR_0=colors))
    np.testing.assert_allclose([middle(half)[0] for half in np.hsplit(image, 2)], expected, atol=0.02)


def test_emission_strength_and_sides(tmp_path):
    model = Model()
    lamp = glowing(COLOR)
    lamp["extensions"]["KHR_materials_emissive_strength"] = {"emissiveStrength": 5}
    for x, y, corners in [(-0.5, 0.5, SQUARE), (0.5, 0.5, SQUARE[::-1])]:
        model.add("nodes", mesh=model.square(lamp, corners / 2), translation=[x, y, 0])
        model.add("nodes", mesh=model.square({**lamp, "doubleSided": True}, corners / 2), translation=[x, -y, 0])
    model.front_camera()
    expected = np.multiply.outer([[5, 0], [5, 5]], COLOR)
    np.testing.assert_allclose(cells(render(model.write(tmp_path / "model.glb")), 2), expected, atol=1e-4)


def shown(model, tmp_path, texture, **attributes):
    model.add("nodes", mesh=model.square(glowing(emissiveTexture=texture), **attributes))
    model.front_camera()
    model.light({"type": "point"})
    return cells(render(model.write(tmp_path / "model.glb"), samples=1), 4)


def test_a_texture_is_upright_and_not_mirrored(tmp_path):
    model = Model()
    np.testing.assert_allclose(shown(model, tmp_path, model.texture(TEXELS)), srgb_decode(TEXELS), atol=2e-3)


@pytest.mark.parametrize(("code", "name"), [(10497, "wrap"), (33071, "edge"), (33648, "symmetric")])
def test_texture_transform_and_wrap_modes(tmp_path, code, name):
    model = Model()
    transform = {"offset": [0.25, 0.5], "rotation": np.pi / 2, "scale": [1, -1], "texCoord": 1}
    texture = {**model.texture(TEXELS, wrapS=code, wrapT=code), "extensions": {"KHR_texture_transform": transform}}
    u, v = np.meshgrid(*[(np.arange(4) + 0.5) / 4] * 2)
    # A quarter turn takes (u, v) to (v, -u).
    s, t = -v + 0.25, -u + 0.5
    padded = np.pad(TEXELS, [(4, 4), (4, 4), (0, 0)], name)
    expected = srgb_decode(padded[np.floor(4 * t).astype(int) + 4, np.floor(4 * s).astype(int) + 4])
    sets = {"TEXCOORD_0": model.accessor(0 * SQUARE_UVS), "TEXCOORD_1": model.accessor(SQUARE_UVS)}
    np.testing.assert_allclose(shown(model, tmp_path, texture, **sets), expected, atol=2e-3)


@pytest.mark.parametrize("reach", [{}, {"range": 2.4}])
@pytest.mark.parametrize("spot", [None, {"innerConeAngle": 0.2, "outerConeAngle": 0.6}])
def test_point_and_spot_lights_ignore_scale_and_fade_by_their_range(tmp_path, spot, reach):
    model = Model()
    model.add("nodes", mesh=model.square(matte(), 2 * SQUARE))
    model.front_camera()
    light = {"type": "spot" if spot else "point", "spot": spot or {}, "color": list(COLOR), "intensity": 7}
    model.light(light | reach, translation=[0.3, 0.1, 2], scale=[3, 2, 5])
    x, y = np.meshgrid(*[(np.arange(SIZE) + 0.5) * 2 / SIZE - 1] * 2)
    cosine = 2 / np.sqrt((x - 0.3) ** 2 + (-y - 0.1) ** 2 + 4)
    cone = np.clip((cosine - np.cos(0.6)) / (np.cos(0.2) - np.cos(0.6)), 0, 1) ** 2 if spot else 1
    window = np.maximum(1 - (2 / cosine / reach.get("range", np.inf)) ** 4, 0)
    expected = np.multiply.outer(7 * cone * window * cosine**3 / (4 * np.pi), COLOR)
    np.testing.assert_allclose(render(model.write(tmp_path / "model.glb"), samples=64), expected, atol=1e-2)


def test_what_is_approximated_is_warned_of(tmp_path):
    model = Model()
    model.json["extensionsUsed"] = ["KHR_materials_subsurface", "KHR_materials_sheen"]
    model.add("nodes", mesh=model.square(material()))
    model.add("nodes", mesh=model.square(matte()))
    model.primitive(1)["mode"] = 1
    model.add("animations")
    warnings = info(model.write(tmp_path / "model.gltf"))["warnings"]
    assert len(warnings) == 3
    for word in ["subsurface", "lines", "animations"]:
        assert any(word in warning for warning in warnings)
