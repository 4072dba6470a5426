// The numerical headers on a GPU: the error over every float, and the same bits as on the host.
// It is built twice, the second time with nvcc's quick division and square root, and subnormals flushed.
#include "tests/support/numerics_cases.h"
#include "tests/support/testing.h"

#include <cstdio>

constexpr unsigned BLOCKS = 4096;
constexpr unsigned THREADS = 256;

template <typename Item> static Item *shared_memory_or_skip(size_t count) {
    int cards = 0;
    if (cudaGetDeviceCount(&cards) != cudaSuccess || cards == 0) {
        skip();
    }
    Item *items = nullptr;
    assert_int_equal(cudaMallocManaged(&items, count * sizeof(Item)), cudaSuccess);
    return items;
}

__global__ void find_worst_error(int function, unsigned *worst_bits) {
#ifdef SUBNORMALS_FLUSHED
    const uint64_t first = evr_detail_bitsf(SMALLEST_UNFLUSHED);
#else
    const uint64_t first = 0;
#endif
    const uint64_t last = evr_detail_bitsf(trig_float_limit(function));
    double worst = 0;
    for (uint64_t step = 2 * first + blockIdx.x * THREADS + threadIdx.x; step / 2 <= last;
         step += BLOCKS * THREADS) {
        const float x = evr_detail_from_bitsf((uint32_t)(step / 2) | (uint32_t)(step << 31));
        const float second = partner_of(x);
        worst = fmax(worst, float_ulps(trig_float(function, x, second), trig_truth(function, x, second)));
    }
    atomicMax(worst_bits, evr_detail_bitsf((float)worst));
}

static void every_float_is_within_two_ulps(void **) {
    const char *names[] = {"sin", "cos", "asin", "acos", "atan", "atan2"};
    unsigned *worst_bits = shared_memory_or_skip<unsigned>(1);
    float worst_of_all = 0;
    for (int function = 0; function < TRIG_FUNCTIONS; function++) {
        *worst_bits = 0;
        find_worst_error<<<BLOCKS, THREADS>>>(function, worst_bits);
        assert_int_equal(cudaDeviceSynchronize(), cudaSuccess);
        const float worst = evr_detail_from_bitsf(*worst_bits);
        std::printf("%s%s: %.3f ULP\n", names[function / 2], function % 2 == 0 ? "" : "pi", worst);
        assert_true(worst > 0);
        worst_of_all = fmaxf(worst_of_all, worst);
    }
    assert_near(worst_of_all, 0, 2);
    cudaFree(worst_bits);
}

__global__ void take_fingerprints(uint64_t *fingerprints) {
    const unsigned index = blockIdx.x * THREADS + threadIdx.x;
    fingerprints[index] = numerics_fingerprint(index);
}

static void the_device_gives_the_bits_of_the_host(void **) {
    const unsigned count = 1024 * THREADS;
    uint64_t *fingerprints = shared_memory_or_skip<uint64_t>(count);
    take_fingerprints<<<count / THREADS, THREADS>>>(fingerprints);
    assert_int_equal(cudaDeviceSynchronize(), cudaSuccess);
    for (unsigned index = 0; index < count; index++) {
        assert_int_equal(fingerprints[index], numerics_fingerprint(index));
    }
    cudaFree(fingerprints);
}

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(every_float_is_within_two_ulps),
        cmocka_unit_test(the_device_gives_the_bits_of_the_host),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
