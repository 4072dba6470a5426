"""Many cameras in one command, going on where a run stopped, and watching one."""

import json
import signal
import socket
import struct
import subprocess
import threading

import numpy as np
import pytest
from lab_support import PROGRAM, evenray
from model_support import Model, glowing, info
from picture_support import QUICK, blocks, read_values, shoot_frames
from PIL import Image

SMALL = [*QUICK, "--spp", 2, "--resolution", "16x12"]
FACING = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 4], [0, 0, 0, 1]]


def write_cameras(folder, frames=None, **shared):
    path = folder / "cameras.json"
    path.write_text(json.dumps({**shared, "frames": frames or [{"transform_matrix": FACING}]}))
    return path


@pytest.fixture
def scene(tmp_path):
    return blocks().write(tmp_path / "blocks.glb")


def test_views_cover_the_upper_hemisphere_and_their_file_gives_them_again(scene, tmp_path):
    views = shoot_frames(scene, "--views", 12, samples=8)
    written = tmp_path / "frames0/transforms.json"
    frames = json.loads(written.read_text())["frames"]
    assert [(written.parent / frame["file_path"]).exists() for frame in frames] == [True] * 12
    offsets = np.array([frame["transform_matrix"] for frame in frames])[:, :3, 3] - info(scene)["camera"]["target"]
    distances = np.linalg.norm(offsets, axis=1)
    directions = offsets / distances[:, None]
    assert np.ptp(distances) < 1e-4 and (directions[:, 1] > 0).all()
    assert np.abs(directions.mean(0) - [0, 0.5, 0]).max() < 0.08
    assert (directions @ directions.T - 2 * np.eye(12)).max() < np.cos(np.radians(25))
    again = shoot_frames(scene, "--cameras", written, samples=8, size=None)
    assert max(np.abs(again[frame] - views[frame]).mean() for frame in range(12)) < 1e-4


def test_a_point_lands_where_the_intrinsics_put_it(tmp_path):
    model = Model()
    model.add("nodes", mesh=model.square(glowing()), translation=[0.5, 0.25, 0], scale=[0.2, 0.2, 0.2])
    model.front_camera()
    own = {"transform_matrix": FACING, "fl_x": 80, "w": 48, "h": 48}
    cameras = write_cameras(tmp_path, [{"transform_matrix": FACING}, own], fl_x=40, fl_y=64, cx=12, cy=20, w=40, h=30)
    scene = model.write(tmp_path / "card.glb")
    for scale in (1, 2):
        frames = shoot_frames(scene, "--cameras", cameras, "--scale", scale, samples=16, size=None)
        for frame, shape, expected in [(0, (30, 40), (17, 16)), (1, (48, 48), (22, 16))]:
            light = frames[frame][..., 0]
            rows, columns = np.indices(light.shape) + 0.5
            centre = np.average(columns, weights=light), np.average(rows, weights=light)
            assert light.shape == tuple(scale * np.array(shape))
            assert centre == pytest.approx(scale * np.array(expected), abs=0.05)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{\n,", "cameras.json:2"),
        ('{"frames": []}', "at least one camera"),
        (json.dumps({"frames": [{"transform_matrix": FACING}]}), "camera_angle_x"),
        (json.dumps({"camera_angle_x": 40, "frames": [{"transform_matrix": FACING}]}), "below 3.14"),
        (
            json.dumps({"camera_angle_x": 1, "frames": [{"transform_matrix": np.transpose(FACING).tolist()}]}),
            "transposed",
        ),
        (json.dumps({"camera_angle_x": 1, "frames": [{"transform_matrix": [[0] * 4] * 3}]}), "right angles"),
        (json.dumps({"camera_angle_x": 1, "frames": [{"transform_matrix": FACING}, 7]}), "frames[1]"),
        (json.dumps({"camera_angle_x": 1, "is_fisheye": True, "frames": [{"transform_matrix": FACING}]}), "fisheye"),
    ],
)
def test_a_bad_file_of_cameras_is_refused_with_its_cause(scene, tmp_path, text, cause):
    (tmp_path / "cameras.json").write_text(text)
    words = ["--cameras", tmp_path / "cameras.json", "-o", tmp_path / "a.png"]
    assert cause in evenray("render", scene, *SMALL, *words, status=2).stderr


def test_distortion_gets_one_warning_and_a_byte_order_mark_none(scene, tmp_path):
    cameras = write_cameras(tmp_path, camera_angle_x=1, k1=0.1)
    cameras.write_bytes(b"\xef\xbb\xbf" + cameras.read_bytes())
    assert evenray("render", scene, *SMALL, "--cameras", cameras, "-o", tmp_path / "a.pfm").stderr.count("\n") == 1


def test_the_file_of_views_replaces_no_input_or_output(scene, tmp_path):
    words = ["--views", 2, "-o", tmp_path / "a.png", "--stats", tmp_path / "transforms.json"]
    assert "transforms.json" in evenray("render", scene, *SMALL, *words, status=2).stderr
    cameras = write_cameras(tmp_path, camera_angle_x=1)
    evenray("render", scene, *SMALL, "--cameras", cameras, "-o", tmp_path / "a.png", "--stats", cameras, status=2)
    assert "frames" in json.loads(cameras.read_text()) and not list(tmp_path.glob("a*"))


def test_a_run_goes_on_where_it_stopped_with_the_same_exposure(scene, tmp_path):
    words = ["render", scene, *SMALL, "--views", 6, "--exposure", "auto", "--depth", tmp_path / "d.pfm"]
    evenray(*words, "-o", tmp_path / "whole.png")
    evenray(*words, "-o", tmp_path / "parts.png", "--frames", "0:3")
    (tmp_path / "parts-000.png").write_text("kept")
    (tmp_path / "d-001.pfm").unlink()
    lines = evenray(*words, "-o", tmp_path / "parts.png", "--skip-existing", "--progress", "json").stderr.splitlines()
    events = [json.loads(line) for line in lines]
    assert [event["frame"] for event in events if event["event"] == "frame"] == [1, 3, 4, 5]
    assert [event["frame"] for event in events if event["event"] == "skipped"] == [0, 2]
    assert (tmp_path / "parts-000.png").read_text() == "kept"
    for frame in range(1, 6):
        assert (tmp_path / f"parts-00{frame}.png").read_bytes() == (tmp_path / f"whole-00{frame}.png").read_bytes()


def test_an_interrupted_frame_is_not_taken_for_finished(scene, tmp_path):
    words = ["render", scene, *QUICK, "--resolution", "16x12", "--views", 3, "-o", tmp_path / "a.png"]
    command = [str(word) for word in [PROGRAM, *words, "--spp", 1 << 30, "--progress", "json"]]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        assert json.loads(run.stderr.readline())["event"] == "progress"
        run.send_signal(signal.SIGINT)
        assert [json.loads(line) for line in run.stderr][-1]["interrupted"]
    assert run.returncode == 130 and Image.open(tmp_path / "a-000.png").size == (16, 12)
    lines = evenray(*words, "--spp", 2, "--skip-existing", "--progress", "json").stderr
    assert lines.count('"event": "frame"') == 3 and not list(tmp_path.glob("*.unfinished"))


def receive_pictures(listener, images):
    """As tev does: the message of kind 4 makes an image, and that of kind 3 fills a tile of one channel."""
    with listener.accept()[0] as connection, connection.makefile("rb") as stream:
        while header := stream.read(6):
            length, kind, _ = struct.unpack("<IBB", header)
            name, rest = stream.read(length - 6).split(b"\0", 1)
            if kind == 4:
                width, height, count = struct.unpack("<3i", rest[:12])
                assert rest[12:] == b"R\0G\0B\0" and count == 3
                images[name] = np.full((height, width, 3), np.nan, "float32")
                continue
            channel, rest = rest.split(b"\0", 1)
            x, y, width, height = struct.unpack("<4i", rest[:16])
            tile = np.frombuffer(rest[16:], "<f4").reshape(height, width)
            images[name][y : y + height, x : x + width, b"RGB".index(channel)] = tile


def test_the_viewer_gets_the_picture(scene, tmp_path):
    images = {}
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        reader = threading.Thread(target=receive_pictures, args=(listener, images))
        reader.start()
        words = ["--resolution", "150x131", "--viewer", f"127.0.0.1:{listener.getsockname()[1]}"]
        assert evenray("render", scene, *QUICK, "--spp", 1, *words, "-o", tmp_path / "a.pfm").stderr == ""
        reader.join()
    assert (images[b"blocks.glb"] == read_values(tmp_path / "a.pfm")).all()


def test_a_viewer_that_is_not_listening_costs_one_warning(scene, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        words = ["--viewer", f"127.0.0.1:{deaf.getsockname()[1]}", "--turntable", 2, "-o", tmp_path / "a.pfm"]
        assert evenray("render", scene, *SMALL, *words).stderr.count("without the viewer") == 1
    assert (tmp_path / "a-001.pfm").exists()


def test_a_sequence_makes_its_folders(scene, tmp_path):
    data = tmp_path / "data"
    outputs = ["-o", data / "train/r.png", "--z-depth", data / "depth/r.exr", "--stats", data / "log/stats.json"]
    evenray("render", scene, *SMALL, "--views", 2, *outputs)
    written = sorted(str(path.relative_to(data)) for path in data.rglob("*.*"))
    assert written == [
        "depth/r-000.exr",
        "depth/r-001.exr",
        "log/stats.json",
        "train/r-000.png",
        "train/r-001.png",
        "train/transforms.json",
    ]


def test_a_sequence_is_refused_if_its_folder_cannot_be_made_or_its_files_clash_there(scene, tmp_path):
    command = ["render", scene, *SMALL, "--views", 2, "-o"]
    assert "cannot make the folder" in evenray(*command, scene / "r.png", status=2).stderr
    clashing = [tmp_path / "new/r.pfm", "--depth", tmp_path / "new/../new/r.pfm"]
    assert "two outputs" in evenray(*command, *clashing, status=2).stderr


def test_the_late_exposure_that_is_told_is_the_one_that_is_used(scene, tmp_path):
    dim = ["--environment-strength", 0.01, "--floor", "shadow", "--exposure", "auto", "--target-error", 0.1]
    done = evenray("render", scene, *SMALL, *dim, "-o", tmp_path / "dim.png", "--stats", "-")
    assert f"{json.loads(done.stdout)['exposure']:.1f}" in done.stderr.split("measured after sampling")[1]
