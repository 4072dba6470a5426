"""glTF's containers, geometry, nodes and cameras, against pbrt twins."""

import gzip

import numpy as np
import pytest
from lab_support import evenray
from model_support import SQUARE, Model, data_uri, glowing, info, matte, png, render, turn

# No mirror or turn maps it onto itself.
KITE = np.array([[-0.5, -0.7, 0], [0.8, -0.2, 0], [0.3, 0.4, 0], [-0.6, 0.9, 0]])
ORTHOGRAPHIC = 'LookAt 0 0 5  0 0 0  0 1 0  Camera "orthographic"'


def numbers(values):
    return " ".join(map(str, np.ravel(values)))


def shape(corners=KITE, transform=""):
    return f"""AttributeBegin {transform}
        Shape "trianglemesh" "integer indices" [0 1 2 0 2 3] "point3 P" [{numbers(corners)}] AttributeEnd """


def lamps(*shapes):
    return 'Material "diffuse" "rgb reflectance" [0 0 0] AreaLightSource "diffuse" "rgb L" [1 1 1]\n' + "".join(shapes)


def assert_twin(path, world, camera=ORTHOGRAPHIC, options=()):
    twin = path.with_name("twin.pbrt")
    twin.write_text(f"Scale -1 1 1 {camera}\nWorldBegin\n{world}")
    expected = render(twin, *options)
    assert expected.max() > 0.2
    assert expected.min() < 0.01
    np.testing.assert_allclose(render(path, *options), expected, atol=0.07)


def kite_model(corners=KITE, **attributes):
    model = Model()
    model.add("nodes", mesh=model.square(glowing(), corners, **attributes))
    model.front_camera()
    return model


def test_every_container(tmp_path):
    model = kite_model()
    (tmp_path / "Maps").mkdir()
    (tmp_path / "Maps/pierre usée.bin").write_bytes(model.data)
    text = model.write(tmp_path / "a.gltf").read_bytes()
    (tmp_path / "b.gltf").write_bytes(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"))
    (tmp_path / "c.GLB.gz").write_bytes(gzip.compress(model.write(tmp_path / "d.glb").read_bytes()))
    model.write(tmp_path / "e.gltf", "Maps/pierre%20us%C3%A9e.bin")
    model.write(tmp_path / "f.gltf", "maps\\Pierre usée.bin")
    for name in ["a.gltf", "b.gltf", "c.GLB.gz", "d.glb", "e.gltf", "f.gltf"]:
        assert_twin(tmp_path / name, lamps(shape()))


def test_images_from_a_view_a_data_uri_and_a_file(tmp_path):
    texels = [[[255, 0, 0], [0, 255, 90]]]
    (tmp_path / "a b.png").write_bytes(png(texels))
    model = kite_model()
    model.json["materials"][0]["emissiveTexture"] = model.texture(texels)
    expected = render(model.write(tmp_path / "model.glb"))
    for uri in [data_uri(png(texels)), "a%20b.png"]:
        model.json["images"][0] = {"uri": uri}
        np.testing.assert_array_equal(render(model.write(tmp_path / "model.gltf")), expected)


@pytest.mark.parametrize(("mode", "order"), [(4, [0, 1, 2, 0, 2, 3]), (5, [1, 2, 0, 3]), (6, [0, 1, 2, 3])])
@pytest.mark.parametrize("index_type", [None, "uint8", "uint32"])
def test_lists_strips_and_fans(tmp_path, mode, order, index_type):
    model = kite_model()
    primitive = model.primitive(0)
    primitive["mode"] = mode
    if index_type:
        primitive["indices"] = model.accessor(order, index_type)
    else:
        del primitive["indices"]
        primitive["attributes"] = {"POSITION": model.accessor(KITE[order])}
    assert_twin(model.write(tmp_path / "model.glb"), lamps(shape()))


def test_interleaved_quantised_positions(tmp_path):
    model = kite_model()
    rows = np.hstack([np.full((4, 2), 77), np.round(KITE * 32767), np.zeros((4, 1))]).astype("<i2")
    view = model.view(rows.tobytes(), byteStride=12)
    model.json["accessors"][0].update(bufferView=view, byteOffset=4, componentType=5122, normalized=True)
    assert_twin(model.write(tmp_path / "model.glb"), lamps(shape()))


@pytest.mark.parametrize("has_view", [True, False])
def test_sparse_accessors(tmp_path, has_view):
    places = [1, 3] if has_view else [0, 1, 2, 3]
    model = kite_model(KITE * [[1], [0], [1], [0]])
    accessor = model.json["accessors"][0]
    accessor["sparse"] = {
        "count": len(places),
        "indices": {"bufferView": model.view(bytes(places)), "componentType": 5121},
        "values": {"bufferView": model.view(KITE[places].astype("<f4").tobytes())},
    }
    if not has_view:
        del accessor["bufferView"]
    assert_twin(model.write(tmp_path / "model.glb"), lamps(shape()))


def test_a_tree_of_nodes_with_a_mirror_in_the_chosen_scene(tmp_path):
    model = kite_model()
    model.json["nodes"][0].update(translation=[0.2, 0, 0], rotation=turn([0, 0, 1], 30), scale=[-0.5, 0.8, 1])
    matrix = [1, 0.2, 0, 0, 0, 0.9, 0, 0, 0, 0, 1, 0, -0.3, 0.1, 0, 1]
    parent = model.add("nodes", matrix=matrix, children=[0])
    model.add("scenes", nodes=[model.add("nodes", mesh=0)])
    model.json["scene"] = model.add("scenes", nodes=[1, parent])
    transform = f"ConcatTransform [{numbers(matrix)}] Translate 0.2 0 0 Rotate 30 0 0 1 Scale -0.5 0.8 1"
    assert_twin(model.write(tmp_path / "model.glb"), lamps(shape(transform=transform)))


PLACES = [[-0.5, 0.4, 0], [0.5, 0.3, 0], [0, -0.5, 0]]
COPIES = "".join(shape(transform=f"Translate {numbers(place)} Scale 0.4 0.4 1") for place in PLACES)


@pytest.mark.parametrize("by_extension", [False, True])
def test_instances_share_one_copy(tmp_path, by_extension):
    model = Model()
    mesh = model.square(matte(), KITE)
    if by_extension:
        attributes = {"TRANSLATION": model.accessor(PLACES), "SCALE": model.accessor([[0.4, 0.4, 1]] * 3)}
        model.add("nodes", mesh=mesh, extensions={"EXT_mesh_gpu_instancing": {"attributes": attributes}})
    for place in [] if by_extension else PLACES:
        model.add("nodes", mesh=mesh, translation=place, scale=[0.4, 0.4, 1])
    model.front_camera()
    model.light({"type": "directional", "intensity": 3})
    path = model.write(tmp_path / "model.glb")
    counts = info(path)["counts"]
    assert (counts["triangles"], counts["triangles_shown"], counts["instances"]) == (2, 6, 3)
    sun = 'LightSource "distant" "point3 to" [0 0 -1] "rgb L" [3 3 3] Material "diffuse" "rgb reflectance" [1 1 1]\n'
    assert_twin(path, sun + COPIES)


def test_each_copy_of_a_lamp_glows(tmp_path):
    model = Model()
    mesh = model.square(glowing(), KITE)
    for place in PLACES:
        model.add("nodes", mesh=mesh, translation=place, scale=[0.4, 0.4, 1])
    model.front_camera()
    assert_twin(model.write(tmp_path / "model.glb"), lamps(COPIES))


@pytest.mark.parametrize("owner", ["meshes", "nodes"])
def test_morph_targets(tmp_path, owner):
    model = kite_model(SQUARE)
    model.primitive(0)["targets"] = [{"POSITION": model.accessor(2 * (KITE - SQUARE))}]
    model.json["meshes"][0]["weights"] = [0.1]
    model.json[owner][0]["weights"] = [0.5]
    assert_twin(model.write(tmp_path / "model.glb"), lamps(shape()))


def test_a_skin_follows_its_joints_and_not_its_node(tmp_path):
    model = kite_model()
    weights = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0.5, 0.5, 0, 0], [1, 0, 0, 0]])
    attributes = model.primitive(0)["attributes"]
    attributes.update(JOINTS_0=model.accessor([[0, 1, 0, 0]] * 4, "uint8"), WEIGHTS_0=model.accessor(weights))
    joints = [model.add("nodes"), model.add("nodes", translation=[0, 0.3, 0])]
    binds = np.array([np.eye(4), np.eye(4)])
    binds[1, 3, 0] = -0.2
    model.json["nodes"][0].update(skin=model.add("skins", joints=joints, inverseBindMatrices=model.accessor(binds)))
    model.json["nodes"][0]["translation"] = [9, 9, 9]
    assert_twin(model.write(tmp_path / "model.glb"), lamps(shape(KITE + np.outer(weights[:, 1], [-0.2, 0.3, 0]))))


@pytest.mark.parametrize(("aspect", "size"), [(2, [1280, 640]), (0.5, [640, 1280])])
def test_a_perspective_camera(tmp_path, aspect, size):
    model = kite_model()
    model.json["cameras"][0] = {"type": "perspective", "perspective": {"yfov": 0.8, "aspectRatio": aspect}}
    model.json["nodes"][1].update(translation=[2, 0, 2], rotation=turn([0, 1, 0], 45), scale=[2, 2, 2])
    path = model.write(tmp_path / "model.glb")
    assert info(path)["resolution"] == size
    degrees = np.degrees(2 * np.arctan(min(aspect, 1) * np.tan(0.4)))
    camera = f'LookAt 2 0 2  0 0 0  0 1 0  Camera "perspective" "float fov" {degrees}'
    assert_twin(path, lamps(shape()), camera, ["--resolution", f"{size[0] // 40}x{size[1] // 40}"])


def test_an_orthographic_camera_has_its_half_sizes(tmp_path):
    model = kite_model(KITE * 3)
    model.json["cameras"][0]["orthographic"].update(xmag=3, ymag=3)
    assert_twin(model.write(tmp_path / "model.glb"), lamps(shape()))


@pytest.mark.parametrize(
    ("place", "value", "words"),
    [
        (["extensionsRequired"], ["ACME_mesh_packing"], "requires the extension ACME_mesh_packing"),
        (["asset", "version"], "1.0", "only glTF 2.0"),
        (["asset", "version"], 1, "only glTF 2.0"),
        (["scenes"], [{"nodes": [0, 0]}], "nodes[0]: it is its own ancestor, or has two parents"),
        (["nodes", 0, "mesh"], 7, 'nodes[0]: "mesh" names meshes[7], but there are 1'),
        (["nodes", 0, "translation"], [1, 2], '"translation" must have 3 numbers'),
        (["materials", 0, "emissiveFactor"], ["1,0", 0, 0], 'materials[0]: "emissiveFactor" must be written in'),
        (["accessors", 0, "count"], 10**12, "accessors[0]: its 1000000000000 elements pass the limit"),
        (["accessors", 1, "count"], 3, "accessors[1]: it has 3 elements"),
        (["accessors", 2, "bufferView"], 0, "accessors[2]: index 1 names vertex"),
        (["bufferViews", 0, "byteLength"], 9999, "bufferViews[0]: it ends at byte 9999"),
    ],
)
def test_a_fault_is_named(tmp_path, place, value, words):
    model = kite_model()
    owner = model.json
    for key in place[:-1]:
        owner = owner[key]
    owner[place[-1]] = value
    assert words in evenray("info", model.write(tmp_path / "model.gltf"), status=2).stderr


def test_a_missing_or_cut_file_is_named(tmp_path):
    assert "gone.bin" in evenray("info", kite_model().write(tmp_path / "a.gltf", "gone.bin"), status=2).stderr
    for name, words in [("b.glb", "cut short"), ("c.gltf", "not valid JSON")]:
        path = kite_model().write(tmp_path / name)
        path.write_bytes(path.read_bytes()[:-9])
        assert words in evenray("info", path, status=2).stderr


def ignored_planes(path, lens, *placements):
    """Of a camera at the origin that looks along -z, with a square at each placement."""
    model = Model()
    square = model.square(matte())
    for placement in placements:
        model.add("nodes", mesh=square, **placement)
    kind = "orthographic" if "xmag" in lens else "perspective"
    model.add("nodes", camera=model.add("cameras", type=kind, **{kind: lens}))
    warnings = " ".join(info(model.write(path))["warnings"])
    return [plane for plane in ("znear", "zfar") if plane in warnings]


@pytest.mark.parametrize("lens", [{"yfov": 0.8}, {"xmag": 2, "ymag": 1}])
@pytest.mark.parametrize(
    ("place", "planes"),
    [
        ([0, 0, -0.5], ["znear"]),
        ([0, 0, -0.99], []),
        ([0, 0, -101], []),
        ([0, 0, -150], ["zfar"]),
        ([0, 0, 0.5], []),
        ([0, 3, -0.5], []),
        ([400, 0, -150], []),
    ],
)
def test_a_clipping_plane_gets_a_warning_only_if_it_would_cut_the_view(tmp_path, lens, place, planes):
    lens = {**lens, "znear": 1, "zfar": 100}
    assert ignored_planes(tmp_path / "alone.glb", lens, {"translation": place}) == planes
    assert ignored_planes(tmp_path / "instances.glb", lens, {"translation": [0, 0, -9]}, {"translation": place}) == planes


def test_a_camera_in_a_room_gets_no_warning_until_the_floor_passes_its_far_plane(tmp_path):
    def floor_and_ceiling(size):
        return [{"translation": [0, y, 0], "rotation": turn([1, 0, 0], -90), "scale": [size] * 3} for y in (-1, 1)]

    lens = {"yfov": 0.8, "znear": 0.1, "zfar": 100}
    assert ignored_planes(tmp_path / "room.glb", lens, *floor_and_ceiling(50)) == []
    assert ignored_planes(tmp_path / "plain.glb", lens, *floor_and_ceiling(500)) == ["zfar"]
    assert ignored_planes(tmp_path / "endless.glb", {"yfov": 0.8, "znear": 0.1}, *floor_and_ceiling(500)) == []


def test_a_glb_of_version_1_is_named_as_that_though_its_length_is_wrong(tmp_path):
    path = tmp_path / "old.glb"
    path.write_bytes(b"glTF" + np.array([1, 99, 2, 0], "<u4").tobytes() + b"{}")
    assert "GLB version 1" in evenray("info", path, status=2).stderr
