// What tests that launch kernels need.
#ifndef TESTS_SUPPORT_GPU_TESTING_CUH
#define TESTS_SUPPORT_GPU_TESTING_CUH

#include "tests/support/testing.h"

inline void skip_without_card() {
    int cards = 0;
    if (cudaGetDeviceCount(&cards) != cudaSuccess || cards == 0) {
        skip();
    }
}

// Memory that both the host and the card can use. Release it with cudaFree().
template <typename Item> Item *shared_memory_or_skip(size_t count) {
    skip_without_card();
    Item *items = nullptr;
    assert_int_equal(cudaMallocManaged(&items, count * sizeof(Item)), cudaSuccess);
    return items;
}

#endif
