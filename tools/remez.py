#!/usr/bin/env python3
"""Prints include/evenray/polynomials.h: minimax polynomials, found by Remez exchange.

Each function is written as f(s) = f(0) + s P(s), where s is the square of the reduced argument, and P is the
polynomial of its degree that has the least relative error in f.
"""

import importlib
import itertools
import struct
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

mp = importlib.import_module("mpmath").mp  # by name, since mpmath has no type stubs
mp.dps = 60
Real = Any

GRID_POINTS_PER_TERM = 40
MOST_EXCHANGES = 30
LEVEL_ENOUGH = 1.001


@dataclass(frozen=True)
class Target:
    name: str
    formula: str
    function: Callable[[Real], Real]  # of x, and even
    at_zero: Real
    largest_argument: Real
    float_terms: int
    double_terms: int  # 0 for a function that only floats need


TARGETS = [
    Target("sinpi", "sin(pi x) / x = pi", lambda x: mp.sinpi(x) / x, mp.pi, 0.25, 3, 6),
    Target("cospi", "cos(pi x) = 1", mp.cospi, 1, 0.25, 4, 7),
    # Rounding in the reduction can leave an angle a little beyond pi / 4.
    Target("sin", "sin(x) / x = 1", lambda x: mp.sin(x) / x, 1, 0.79, 3, 6),
    Target("cos", "cos(x) = 1", mp.cos, 1, 0.79, 4, 7),
    Target("asin", "asin(x) / x = 1", lambda x: mp.asin(x) / x, 1, 0.5625, 6, 14),
    Target("atan", "atan(x) / x = 1", lambda x: mp.atan(x) / x, 1, 1, 9, 21),
    Target("atanh", "atanh(x) / x = 1", lambda x: mp.atanh(x) / x, 1, 0.172, 3, 0),
]


def level_errors(target: Target, reference: list[tuple[Real, Real]]) -> list[Real]:
    """The coefficients, lowest first, whose errors at the reference points are equal and alternate in sign."""
    terms = len(reference) - 1
    rows = [[s ** (k + 1) for k in range(terms)] + [(-1) ** i * value] for i, (s, value) in enumerate(reference)]
    solution = mp.lu_solve(mp.matrix(rows), mp.matrix([value - target.at_zero for _, value in reference]))
    return [solution[k] for k in range(terms)]


def peaks(errors: list[Real]) -> list[int]:
    """Where each run of errors of one sign is largest."""
    runs = itertools.groupby(range(len(errors)), key=lambda i: errors[i] > 0)
    return [max(run, key=lambda i: abs(errors[i])) for _, run in runs]


def remez(target: Target, terms: int) -> tuple[list[Real], Real]:
    """The minimax coefficients, highest first, and their relative error."""
    count = GRID_POINTS_PER_TERM * (terms + 1)
    arguments = [target.largest_argument * mp.sinpi(mp.mpf(i + 1) / (2 * count)) for i in range(count)]
    grid = [(x * x, target.function(x)) for x in arguments]
    reference = list(range(GRID_POINTS_PER_TERM - 1, count, GRID_POINTS_PER_TERM))
    for _ in range(MOST_EXCHANGES):
        coefficients = level_errors(target, [grid[i] for i in reference])[::-1]
        errors = [mp.polyval([*coefficients, target.at_zero], s) / value - 1 for s, value in grid]
        reference = peaks(errors)[-(terms + 1) :]
        worst = max(abs(error) for error in errors)
        if worst < LEVEL_ENOUGH * min(abs(errors[i]) for i in reference):
            return coefficients, worst
    raise ArithmeticError(f"the exchange for {target.name} with {terms} terms does not converge")


def literal(value: Real, kind: str) -> str:
    if kind == "double":
        return f"{float(value):.16e}"
    return f"{struct.unpack('f', struct.pack('f', float(value)))[0]:.8e}F"


def c_function(target: Target, kind: str, terms: int) -> str:
    coefficients, error = remez(target, terms)
    suffix = "f" if kind == "float" else ""
    lines = [
        f"/* {target.formula} + s P(s) for |x| <= {target.largest_argument}, to {float(error):.1e}. */",
        f"EVR_MATH {kind} evr_detail_{target.name}_polynomial{suffix}({kind} s) {{",
        f"    {kind} sum = {literal(coefficients[0], kind)};",
        *(f"    sum = fma{suffix}(sum, s, {literal(value, kind)});" for value in coefficients[1:]),
        "    return sum;",
        "}",
    ]
    return "\n".join(lines)


def main() -> None:
    opening = (
        "/* Minimax polynomials P in s = x * x, with their relative errors before rounding.\n"
        " * Printed by tools/remez.py: change that, not this. */\n"
        "#ifndef EVR_POLYNOMIALS_H\n#define EVR_POLYNOMIALS_H\n\n"
        '#include "arithmetic.h"'
    )
    floats = [c_function(target, "float", target.float_terms) for target in TARGETS]
    doubles = [c_function(target, "double", target.double_terms) for target in TARGETS if target.double_terms]
    print("\n\n".join([opening, *floats, *doubles, "#endif"]))


if __name__ == "__main__":
    main()
