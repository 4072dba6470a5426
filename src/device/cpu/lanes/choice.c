#include "device/cpu/lanes/variant.h"

const LaneVariant *lanes_for_this_processor(void) {
#ifdef WITH_WIDE_LANES
    const bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                            __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
    if (has_avx512 && !getenv("EVENRAY_NO_AVX512")) {
        return &lanes_variant_WIDE;
    }
#endif
    return &lanes_variant_NARROW;
}
