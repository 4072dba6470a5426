"""Measured materials from .bsdf files that NumPy writes: one whose image is known, and damaged ones."""

import struct
from pathlib import Path

import numpy as np
import pytest
from lab_support import evenray
from model_support import render

SCENE = """Translate 0 0 4 Camera "orthographic" WorldBegin LightSource "infinite"
    Material "measured" "string filename" "a.bsdf"  Shape "disk" "float radius" 9"""
SEED = Path(__file__).parent.parent / "fuzz/seeds/bsdf/tiny.bsdf"


def fields(side=2, azimuths=(0,)):
    """With these tables, the BSDF times the cosine is a quarter of `spectra` in every direction."""
    directions = (len(azimuths), 2)
    return {
        "phi_i": np.array(azimuths),
        "theta_i": np.array([0, 1.5]),
        "wavelengths": np.array([360, 830]),
        "ndf": np.ones((side, side)),
        "sigma": np.ones((side, side)),
        "vndf": np.ones((*directions, side, side)),
        "luminance": np.ones((*directions, side, side)),
        "spectra": np.full((*directions, 2, side, side), 0.3),
    }


def tensor_file(arrays, kind=10):
    header = b"tensor_file\0\1\0" + struct.pack("<I", len(arrays))
    start = len(header) + sum(13 + len(name) + 8 * array.ndim for name, array in arrays.items())
    data = b""
    for name, array in arrays.items():
        layout = f"<H{len(name)}sHBQ{array.ndim}Q"
        header += struct.pack(layout, len(name), name.encode(), array.ndim, kind, start + len(data), *array.shape)
        data += array.astype("<f4").tobytes()
    return header + data


def scene(folder, data):
    (folder / "a.bsdf").write_bytes(data)
    (folder / "a.pbrt").write_text(SCENE)
    return folder / "a.pbrt"


@pytest.mark.parametrize("spectral", ["off", "on"])
def test_even_tables_reflect_what_their_formula_gives(tmp_path, spectral):
    image = render(scene(tmp_path, tensor_file(fields())), "--spectral", spectral, samples=64)
    np.testing.assert_allclose(image.mean(axis=(0, 1)), 0.3 / 4 * 2 * np.pi, rtol=0.01)


def test_negative_entries_give_no_negative_light(tmp_path):
    image = render(scene(tmp_path, tensor_file(fields() | {"ndf": -np.ones((2, 2))})))
    assert not image.any()


def test_the_fuzzers_seed_is_such_a_file():
    assert SEED.read_bytes() == tensor_file(fields(3, (-np.pi, 0, np.pi)))


def without(name):
    return {key: array for key, array in fields().items() if key != name}


DAMAGED = {
    "does not begin as a .bsdf file": b"SCATFUN\1" + bytes(99),
    "list of fields is cut short": tensor_file(fields())[:21],
    '"spectra" reaches past its end': tensor_file(fields())[:-1],
    '"phi_i" is not an array of floats': tensor_file(fields(), kind=11),
    "NAME_spec.bsdf": tensor_file(without("spectra") | {"rgb": np.ones((1, 2, 3, 2, 2))}),
    '"vndf" has the wrong shape': tensor_file(fields() | {"vndf": np.ones((1, 3, 2, 2))}),
    '"ndf" has the wrong shape': tensor_file(fields() | {"ndf": np.ones((1, 2))}),
    "past the limit of 4096": tensor_file(fields() | {"sigma": np.ones((2, 4097))}),
    '"sigma" has a value that is not finite': tensor_file(fields() | {"sigma": np.full((2, 2), np.nan)}),
    '"theta_i" does not rise': tensor_file(fields() | {"theta_i": np.array([1, 0])}),
    "only part of a turn": tensor_file(fields(azimuths=(0, 1, 2))),
}


@pytest.mark.parametrize("words", DAMAGED)
def test_each_kind_of_damage_is_named(tmp_path, words):
    message = evenray("info", scene(tmp_path, DAMAGED[words]), status=2).stderr
    assert words in message and "a.pbrt:2:" in message and "a.bsdf" in message and message.count("\n") == 1
