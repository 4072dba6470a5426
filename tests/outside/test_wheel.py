"""A wheel of this build works in a new environment, with libraries of its own."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from lab_support import evenray as command
from python_support import BOX, BUILD, ROOT, run

CLEAN = {"PATH": "/usr/bin:/bin"}
RENDER = f"""import evenray
evenray.load("{BOX}", device="cpu").render(resolution=(32, 32), spp=4).save("python.pfm")
print(open("/proc/self/maps").read())
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    if importlib.util.find_spec("auditwheel") is None:
        pytest.skip("auditwheel is not installed")
    folder = tmp_path_factory.mktemp("wheel")
    # The build is packed as it is, whatever settings it was made with.
    tools = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "BUILD": str(BUILD)}
    run("packaging/make-wheel", folder, cwd=ROOT, environment=tools | {"MAKEFLAGS": "--just-print"})
    (path,) = folder.glob("*.whl")
    return path


@pytest.fixture(scope="module")
def programs(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", "--without-pip", "--system-site-packages", folder)
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        folder / "bin/python",
        "install",
        "--no-deps",
        "--no-compile",
        wheel,
        environment=CLEAN,
    )
    return folder / "bin"


def test_one_small_wheel_serves_every_python_and_has_its_licences(wheel):
    assert re.fullmatch(r"evenray-[\d.]+-py3-none-manylinux_\w+\.whl", wheel.name)
    assert wheel.stat().st_size < 60e6
    names = zipfile.ZipFile(wheel).namelist()
    assert {"evenray/py.typed", "evenray/include/evenray/sampler.h", "evenray/_usd/stage.py"} <= set(names)
    assert [name for name in names if "libtiff" in name or "libjbig" in name] == []
    licences = " ".join(name for name in names if "/licenses/" in name).lower()
    assert [
        word for word in ("embree", "openexr", "tbb", "imath", "stb", "cglm", "dejavu", "apache") if word not in licences
    ] == []


def test_the_package_and_its_command_render_the_bits_of_the_build(programs, tmp_path):
    flags = ["render", BOX, "--device", "cpu", "--resolution", "32x32", "--spp", "4", "-o"]
    command(*flags, tmp_path / "build.pfm")
    run(programs / "evenray", *flags, "command.pfm", cwd=tmp_path, environment=CLEAN)
    maps = run(programs / "python", "-c", RENDER, cwd=tmp_path, environment=CLEAN)
    assert len({(tmp_path / f"{name}.pfm").read_bytes() for name in ("build", "command", "python")}) == 1

    (program,) = programs.parent.rglob("evenray/bin/evenray")
    for listing in (maps, run("ldd", program, environment=CLEAN)):
        libraries = re.findall(r"/\S*/lib(?:embree|OpenEXR|Imath|Iex|tbb|jansson)\S*", listing)
        assert libraries and [path for path in libraries if not path.startswith(str(programs.parent))] == []


def test_a_processor_without_avx2_gets_an_error(programs, tmp_path):
    if shutil.which("qemu-x86_64") is None or b"AVX2 and FMA" not in (BUILD / "libevenray.so").read_bytes():
        pytest.skip("it needs qemu-x86_64, and a build for AVX2")
    calls = "Scene()", f'load("{BOX}")', "points(1, 1)", "read_image('a.png')", "diff([[0.0]], [[0.0]])", "compare()"
    program = "import evenray\n" + "".join(
        f"try: evenray.{call}\nexcept evenray.Error as error: print(error)\n" for call in calls
    )
    done = subprocess.run(
        ["qemu-x86_64", "-cpu", "Nehalem", programs / "python", "-c", program],
        env=CLEAN,
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout.count("AVX2") == len(calls)
