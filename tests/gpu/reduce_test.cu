// The device reduction, and the two examples of it.
#include "evenray/moments.h"
#include "evenray/reduce.cuh"
#include "tests/support/testing.h"

#include <cstdio>
#include <vector>

static void skip_without_a_card() {
    int cards = 0;
    if (cudaGetDeviceCount(&cards) != cudaSuccess || cards == 0) {
        skip();
    }
}

struct Merge {
    __host__ __device__ evr_moments operator()(evr_moments a, evr_moments b) const {
        return evr_moments_merge(a, b);
    }
};

static void check_moments_of_first(size_t count) {
    std::vector<evr_moments> values(count + 1);
    for (size_t i = 0; i <= count; i++) {
        values[i] = evr_moments_of((double)i);
    }
    const size_t bytes = values.size() * sizeof(evr_moments);
    evr_moments *input = nullptr;
    assert_int_equal(cudaMalloc(&input, bytes), cudaSuccess);
    assert_int_equal(cudaMemcpy(input, values.data(), bytes, cudaMemcpyHostToDevice), cudaSuccess);

    evr_moments total = {};
    assert_int_equal(evr_reduce(input, count, values[count], Merge(), &total), cudaSuccess);
    assert_int_equal(total.count, count + 1);
    assert_near(total.mean, count / 2.0, 1e-12 * count);
    assert_near(total.squared_deviations, count * (count + 1.0) * (count + 2.0) / 12, 1e-12 * pow(count, 3));

    std::vector<evr_moments> afterwards(values.size());
    assert_int_equal(cudaMemcpy(afterwards.data(), input, bytes, cudaMemcpyDeviceToHost), cudaSuccess);
    assert_memory_equal(afterwards.data(), values.data(), bytes);
    cudaFree(input);
}

static void any_count_is_reduced_and_left_untouched(void **) {
    skip_without_a_card();
    for (const size_t count : {0, 1, 33, 1000, 1000003}) {
        check_moments_of_first(count);
    }
}

static void check_example(const char *name, const char *expected) {
    skip_without_a_card();
    char text[256];
    std::snprintf(text, sizeof text, "PATH=\"${EVENRAY_BUILD:-build}/examples:$PATH\" %s", name);
    FILE *output = popen(text, "r");
    assert_non_null(output);
    assert_non_null(std::fgets(text, sizeof text, output));
    assert_int_equal(pclose(output), 0);
    assert_contains(text, expected);
}

// After n factors, Wallis's product is short of pi by pi / 4n.
static void the_product_example_gives_pi(void **) {
    check_example("reduce_product", "3.14159190");
}

static void the_complex_example_gives_the_gauss_sum(void **) {
    check_example("reduce_complex_sum", "1024.000000 + 1024.000000i");
}

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(any_count_is_reduced_and_left_untouched),
        cmocka_unit_test(the_product_example_gives_pi),
        cmocka_unit_test(the_complex_example_gives_the_gauss_sum),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
