"""The numerical headers hold what their script prints, and give the same bits under other people's compilers."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = """
#include "tests/support/numerics_cases.h"
#include <stdio.h>
int main(void) {
    uint64_t hash = 0;
    for (uint32_t index = 0; index < 20000; index++) {
        hash = mixed(hash, numerics_fingerprint(index));
    }
    printf("%016llx", (unsigned long long)hash);
    return 0;
}
"""
GOLDEN_HASH = "de11d0bbf50ad22c"
FUSED = "-O3 -march=native -ffp-contract=fast"


def test_the_header_holds_what_remez_prints():
    pytest.importorskip("mpmath")
    printed = subprocess.check_output([sys.executable, ROOT / "tools/remez.py"], text=True)
    assert printed == (ROOT / "include/evenray/polynomials.h").read_text()


@pytest.mark.parametrize(
    "command",
    ["gcc -x c -std=c99 -O0 -ffp-contract=off", f"g++ -x c++ -std=c++17 {FUSED}", f"clang -x c -std=c99 {FUSED}"],
)
def test_the_bits_do_not_depend_on_the_compiler(command, tmp_path):
    words = command.split()
    if shutil.which(words[0]) is None:
        pytest.skip(f"{words[0]} is not installed")
    warnings = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]
    arguments = [*words, *warnings, "-I.", "-Iinclude", "-o", tmp_path / "fingerprint", "-", "-lm"]
    subprocess.run(arguments, input=PROGRAM, text=True, cwd=ROOT, check=True)
    assert subprocess.check_output([tmp_path / "fingerprint"], text=True) == GOLDEN_HASH
