"""`evenray render`, `merge` and `evenray-mpi` as processes: signals, kills, full disks and ranks."""

import json
import os
import pathlib
import pty
import random
import resource
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest

EVENRAY = pathlib.Path(os.environ.get("EVENRAY", "build/evenray")).resolve()
SCENE = """
LookAt 0 2 6  0 0.5 0  0 1 0
Camera "perspective" "float fov" 35
Film "rgb" "integer xresolution" 32 "integer yresolution" 24
WorldBegin
LightSource "infinite" "rgb L" [0.2 0.3 0.4]
AttributeBegin
  AreaLightSource "diffuse" "rgb L" [20 18 15]
  Translate 2 4 1
  Shape "sphere" "float radius" 0.6
AttributeEnd
Shape "trianglemesh" "point3 P" [-4 0 -4  4 0 -4  4 0 4  -4 0 4] "integer indices" [0 2 1  0 3 2]
Translate 0 1 0
Shape "sphere"
"""
ENDLESS = ["--spp", 2**31]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pathlib.Path("scene.pbrt").write_text(SCENE)


def command(*words, program=EVENRAY):
    return [str(word) for word in (program, "render", "scene.pbrt", "--device", "cpu", "--threads", 1, *words)]


def run(words, status=0, **options):
    words = [str(word) for word in words]
    done = subprocess.run(words, capture_output=True, text=True, timeout=120, check=False, **options)
    assert done.returncode == status, done.stderr
    return done


def outputs(name):
    return ["-o", f"{name}.pfm", "--variance", f"{name}-variance.pfm", "--stats", f"{name}.json"]


def read_pfm(name):
    return np.frombuffer(pathlib.Path(f"{name}.pfm").read_bytes().split(b"\n", 3)[3], "<f4")


def stats(name):
    return json.loads(pathlib.Path(f"{name}.json").read_text())


def assert_equal_to_rounding(name, expected):
    for suffix in ("", "-variance"):
        np.testing.assert_allclose(read_pfm(name + suffix), read_pfm(expected + suffix), rtol=1e-6, atol=1e-20)


def wait_until(condition, process):
    deadline = time.monotonic() + 60
    while not condition():
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.002)


def version_of(path):
    return (os.stat(path).st_ino, os.stat(path).st_mtime_ns) if os.path.exists(path) else None


def test_fifty_kills_change_no_bit():
    moments = random.Random(1)
    for kill in range(50):
        before = version_of("film")
        with subprocess.Popen(command(*ENDLESS, "--checkpoint", "film", "--checkpoint-interval", 0.002)) as process:
            try:
                if kill % 5 == 0:
                    time.sleep(moments.uniform(0, 0.05))
                else:
                    wait_until(lambda before=before: version_of("film") != before, process)
                    time.sleep(moments.uniform(0, 0.01))
            finally:
                process.kill()
    run(command("--spp", 1, "--checkpoint", "film", *outputs("so-far")))
    reached = stats("so-far")["spp"]
    assert reached >= 40

    run(command("--spp", reached + 7, "--checkpoint", "film", *outputs("resumed")))
    run(command("--spp", reached + 7, *outputs("unbroken")))
    assert stats("resumed")["resumed_spp"] == reached
    for suffix in ("", "-variance"):
        assert read_pfm("resumed" + suffix).tobytes() == read_pfm("unbroken" + suffix).tobytes()
    assert not list(pathlib.Path().glob(".film*"))


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_the_image_and_the_checkpoint(number):
    heeding = ["env", "--default-signal"]  # under nohup, SIGHUP would stay ignored
    with subprocess.Popen([*heeding, *command(*ENDLESS, "--checkpoint", "film", *outputs("stopped"))]) as process:
        try:
            wait_until(lambda: os.path.exists("film"), process)
            process.send_signal(number)
            assert process.wait(60) == 128 + number
        finally:
            process.kill()
    assert stats("stopped")["interrupted"]
    run(command("--spp", stats("stopped")["spp"], "--checkpoint", "film", *outputs("again")))
    assert stats("again")["resumed_spp"] == stats("stopped")["spp"]
    assert read_pfm("again").tobytes() == read_pfm("stopped").tobytes()


def test_a_terminal_shows_progress_and_a_long_render_refreshes_its_png():
    ours, theirs = pty.openpty()
    with subprocess.Popen(command(*ENDLESS), stderr=theirs) as process:
        try:
            shown = bytearray()
            while not os.path.exists("scene.png"):
                assert process.poll() is None and len(shown) < 100_000
                shown += os.read(ours, 4096)
        finally:
            process.kill()
    assert b"spp" in shown and b"left" in shown
    assert pathlib.Path("scene.png").read_bytes().startswith(b"\x89PNG")


def test_a_full_disk_leaves_the_earlier_files_whole():
    run(command("--spp", 4, "--checkpoint", "film", "-o", "image.pfm"))
    before = {path: path.read_bytes() for path in pathlib.Path().iterdir()}
    done = run(
        command("--spp", 8, "--checkpoint", "film", "-o", "image.pfm"),
        status=3,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    assert "film: File too large" in done.stderr and "image.pfm: File too large" in done.stderr
    assert {path: path.read_bytes() for path in pathlib.Path().iterdir()} == before


def test_merged_ranges_equal_one_run():
    run(command("--spp", 100, *outputs("whole")))
    for part, samples in enumerate(["33:70", "0:33", "70:100"]):
        run(command("--spp", 100, "--sample-range", samples, "--checkpoint", f"part{part}"))
    run([EVENRAY, "merge", "part0", "part1", "part2", *outputs("merged")])
    assert_equal_to_rounding("merged", "whole")
    assert stats("merged")["spp"] == 100
    assert "overlap" in run([EVENRAY, "merge", "part1", "part1", "-o", "no.pfm"], status=2).stderr


def ranks_command(ranks, *words):
    program = EVENRAY.with_name("evenray-mpi")
    if not program.exists() or not shutil.which("mpirun"):
        pytest.skip("MPI is not installed")
    environment = {
        **os.environ,
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        "OMPI_MCA_rmaps_base_oversubscribe": "1",
        "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
        "OMPI_MCA_btl": "self,vader",
        "ASAN_OPTIONS": "detect_leaks=0",  # Open MPI frees little
    }
    return ["mpirun", "-n", str(ranks), *command(*words, program=program)], environment


def run_ranks(ranks, *words, status=0):
    words, environment = ranks_command(ranks, *words)
    return run(words, status, env=environment)


@pytest.mark.parametrize("ranks", [2, 3])
def test_ranks_equal_one_run(ranks):
    run(command("--spp", 100, *outputs("whole")))
    done = run_ranks(ranks, "--spp", 100, *outputs("shared"))
    assert_equal_to_rounding("shared", "whole")
    assert stats("shared")["ranks"] == ranks and len(done.stdout.splitlines()) == 1


def test_ranks_share_light_paths():
    lit = ["--spp", 24, "--light-tracing", "on"]
    run(command(*lit, *outputs("whole")))
    run_ranks(2, *lit, *outputs("shared"))
    assert stats("shared")["light_paths"] == stats("whole")["light_paths"] > 0
    assert_equal_to_rounding("shared", "whole")


def test_ranks_resume_and_sample_adaptively():
    run(command("--target-error", 0.01, *outputs("whole")))
    run(command("--spp", 5, "--checkpoint", "film"))
    run_ranks(2, "--target-error", 0.01, "--checkpoint", "film", *outputs("shared"))
    assert stats("shared")["resumed_spp"] == 5
    assert_equal_to_rounding("shared", "whole")


def test_ranks_write_their_image_when_mpirun_is_terminated():
    words, environment = ranks_command(2, *ENDLESS, "--checkpoint", "film", *outputs("stopped"))
    with subprocess.Popen(words, env=environment) as process:
        try:
            wait_until(lambda: os.path.exists("film"), process)
            time.sleep(2)  # by then a step outlasts mpirun's patience
        finally:
            process.terminate()
    assert stats("stopped")["interrupted"]
    run(command("--spp", 256, *outputs("short")))
    assert read_pfm("stopped").mean() == pytest.approx(read_pfm("short").mean(), rel=0.01)


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_closed_pipe_costs_no_image(stream):
    reader, writer = os.pipe()
    os.close(reader)
    words = command("--spp", 2, "--target-error", 1e-6, "--turntable", 2, "-o", "image.pfm")  # which warns
    done = subprocess.run(words, timeout=120, check=False, **{stream: writer})
    os.close(writer)
    assert done.returncode == (128 + signal.SIGPIPE if stream == "stdout" else 0)
    assert os.path.exists("image-001.pfm")


def test_one_failing_rank_ends_the_job():
    assert "no-folder" in run_ranks(2, "-o", "no-folder/image.png", status=2).stderr


def test_denoising_lowers_the_error_or_says_how_to_get_it():
    words = command("--resolution", "64x48", "--spp", 2, "--denoise", "-o", "denoised.pfm")
    done = subprocess.run(words, capture_output=True, text=True, timeout=120, check=False)
    if done.returncode != 0:
        assert done.returncode == 3 and "conda-forge" in done.stderr and not os.path.exists("denoised.pfm")
        pytest.skip("Open Image Denoise is not installed")
    run(command("--resolution", "64x48", "--spp", 2, "-o", "noisy.pfm"))
    run(command("--resolution", "64x48", "--spp", 256, "--seed", 1, "-o", "clean.pfm"))
    noisy, denoised = (np.mean((read_pfm(name) - read_pfm("clean")) ** 2) for name in ("noisy", "denoised"))
    assert denoised < noisy / 2
