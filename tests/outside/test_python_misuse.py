"""Nothing that Python can pass crashes the process, and repeated work does not grow it.

Each runs in a process of its own. `python test_python_misuse.py misuse SEED CALLS` runs longer, in the current folder.
"""

import copy
import inspect
import os
import pickle
import random
import sys
import warnings
from pathlib import Path

import numpy as np
from python_support import BOX, evenray, run

SQUARE = {"positions": [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], "indices": [[0, 1, 2], [0, 2, 3]]}
SMALL = {"resolution": (4, 3), "spp": 1, "device": "cpu", "threads": 2}
NUMBERS = [0, 1, 2, 3, -1, 0.5, -0.0, 1e-42, 1e30, 1e300, float("nan"), float("inf"), 2**32, 2**63, -(2**70), 10**5000]
TEXTS = [
    "",
    "x",
    "a\0b",
    "\ud800",
    "é" * 3000,
    "%s%n",
    "1,2",
    "all",
    "on",
    "a.png",
    "a.exr",
    "a.usda",
    "no/such.pfm",
    ".",
]
TYPES = ["f2", "f4", ">f8", "g", "u1", "i1", "u4", ">i4", "i8", "u8", "?", "c8", "O", "U2", "m8[s]"]
SHAPES = [
    (),
    (0,),
    (2,),
    (3,),
    (6,),
    (0, 3),
    (2, 3),
    (4, 2),
    (4, 3),
    (4, 4),
    (3, 3, 3),
    (2, 2, 4),
    (2, 2, 5),
    (0, 0, 3),
]
# A valid value for one of these may rightly ask for hours of work, for all the memory, or for a connection.
COSTLY = {"time", "target_error", "scale", "viewer"}


def odd_array(dice):
    shape = dice.choice(SHAPES)
    values = np.random.default_rng(dice.getrandbits(32)).uniform(dice.choice([0, -1]), dice.choice([1, 4]), shape)
    if values.size and dice.random() < 0.3:
        values.flat[dice.randrange(values.size)] = float(dice.choice(NUMBERS[:-1]))
    array = values.astype(dice.choice(TYPES))
    views = [array, array.T, array.tolist(), np.ma.masked_array(array), np.flip(array)]
    return dice.choice([*views, np.broadcast_to(np.float32(0), (2**40, 3))])


def odd_value(dice, things):
    looped = []
    looped.append(looped)
    others = [None, True, False, b"\xff", {}, {1: 2}, [], [[1], [2, 3]], looped, object(), 1j, range(3), Path("b.png")]
    pool = dice.choice([NUMBERS, TEXTS, others, things, None, None])
    return dice.choice(pool) if pool else odd_array(dice)


def zeros(rows, *others):
    """As a function of sets, or of pixels."""
    return np.zeros((len(rows) if np.ndim(rows) else rows, others[-2]))


def valid_calls(scene, result):
    """Each function with arguments that work, and all else that it takes."""
    texture = scene.add_texture(np.ones((2, 2, 3)))
    material = scene.add_material()
    mesh = scene.add_mesh(**SQUARE)
    image = np.ones((4, 4, 3))
    calls = [
        (scene.add_image, {"image": image}),
        (scene.add_texture, {"image": image}),
        (scene.add_material, {"color": texture}),
        (scene.add_mesh, SQUARE | {"material": material}),
        (scene.add_instance, {"mesh": mesh, "transform": np.eye(4)}),
        *((scene.add_light, {"kind": kind}) for kind in ("spot", "distant", "sky")),
        (scene.set_camera, {"eye": (0, 0, 3), "target": (0, 0, 0)}),
        (scene.render, {}),
        (scene.frames, {}),
        (result.save, {"path": "c.png"}),
        (result.tensor, {}),
        (evenray.Scene, {}),
        (evenray.load, {"path": BOX} | SMALL),
        (evenray.merge, {"paths": ["work"]}),
        (evenray.diff, {"reference": image, "image": image}),
        (evenray.read_image, {"path": "c.png"}),
        (evenray.write_image, {"path": "d.exr", "image": image}),
        (evenray.points, {"count": 2, "dimensions": 2}),
        (evenray.qmc.Engine, {"d": 2}),
        (evenray.compare, {"scene": scene, "samplers": ["even", np.full((2, 2), 0.5)], "spp": 1, "seeds": 2}),
        (lambda **members: evenray.compare(samplers=[evenray.Sampler(**members)], integrand="disc", spp=1, seeds=2),
         dict.fromkeys(evenray.Sampler._fields) | {"source": zeros, "per_pixel": False}),
    ]  # fmt: skip
    return calls, [scene, result, texture, texture.times([1, 2]), material, mesh, evenray.Scene().add_material()]


def keywords_of(function, valid):
    parameters = inspect.signature(function).parameters
    named = sorted({name for name in parameters if name not in ("options", "members")} | set(valid))
    return [named] * bool(named) + [sorted(set(evenray.options()) - COSTLY)] * ("options" in parameters)


def misuse(seed, count):
    warnings.simplefilter("ignore")
    dice = random.Random(seed)
    result = evenray.load(BOX, **SMALL).render(checkpoint="work")
    result.save("c.png")
    refused = 0
    for number in range(count):
        if number % 100 == 0:
            calls, things = valid_calls(evenray.Scene(**SMALL), result)
        function, valid = dice.choice(calls)
        names = [dice.choice(dice.choice(keywords_of(function, valid))) for _ in range(dice.randint(1, 2))]
        print(number, function, names, flush=True)
        try:
            function(**valid | {name: odd_value(dice, things) for name in names})
        except evenray.Error:
            refused += 1
    assert 0.5 * count < refused < 0.98 * count
    for duplicate in (copy.deepcopy, pickle.dumps):
        for thing in things[:2]:
            try:
                duplicate(thing)
            except TypeError:
                continue
            raise AssertionError(f"{thing} was duplicated")


def footprint():
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return np.array([pages * os.sysconf("SC_PAGE_SIZE"), len(os.listdir("/proc/self/fd"))])


def repeat(count):
    # On one core TBB has no workers. Where they come too late for a small tree, TBB 2021 keeps 8 KB of its tasks.
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    def work():
        result = evenray.load(BOX, device="cpu", threads=2).render(resolution=(32, 32), spp=1, max_depth=0)
        built = evenray.Scene()
        built.add_mesh(
            **SQUARE, material=built.add_material(color=built.add_texture(result.image)), uvs=np.zeros((4, 2))
        )
        try:
            result.save("a.unknown")
        except evenray.Error:
            return result.variance
        raise AssertionError("it was saved")

    for _ in range(100):
        work()
    before = footprint()
    for _ in range(count):
        work()
    grown_bytes, opened_files = footprint() - before
    print(grown_bytes)
    assert grown_bytes < 2e6 and opened_files == 0, (grown_bytes, opened_files)


def test_wrong_arguments_only_raise_our_error(tmp_path):
    run(sys.executable, "-X", "faulthandler", __file__, "misuse", 1, 3000, cwd=tmp_path)


def test_a_thousand_loads_and_renders_do_not_grow_the_process(tmp_path):
    run(sys.executable, __file__, "repeat", 1000, cwd=tmp_path)


if __name__ == "__main__":
    {"misuse": misuse, "repeat": repeat}[sys.argv[1]](*map(int, sys.argv[2:]))
