// A program built for AVX2 says so on a processor that lacks it, where it would die of an illegal
// instruction.
#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>

#if defined(__x86_64__) && defined(__AVX2__)

// It runs before main() and before any other constructor of ours, and is itself compiled for any x86-64.
__attribute__((constructor(101), target("arch=x86-64,no-avx"))) static void check_processor(void) {
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) {
        fputs("evenray: this program was built for processors with AVX2 and FMA, which this one lacks; "
              "run `make` on this machine, or `make CPU_FLAGS=` for a program that runs on any\n",
              stderr);
        _Exit(ERROR_SYSTEM);
    }
}

#endif
