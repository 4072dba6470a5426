// The public variance estimator, against integrals whose values are known.
#include "base/memory.h"
#include "tests/support/testing.h"

#include <evenray/sampler.h>
#include <evenray/variance.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    POOL_SIZE = 32,
    POOL_COUNT = 48,
};

// Each has the integral 1 over the unit cube, whatever its `shape` in [0, 1).
typedef double Integrand(evr_float4 point, double shape);

static double disk(evr_float4 point, double shape) {
    const double radius = 0.5 + 0.5 * shape;
    return hypotf(point.x, point.y) < radius ? 4 / (M_PI * radius * radius) : 0;
}

static double two_disks(evr_float4 point, double shape) {
    return disk(point, shape) * disk((evr_float4){point.z, point.w, 0, 0}, 1 - shape);
}

static double rare_spike(evr_float4 point, double shape) {
    const double side = 0.2 + 0.1 * shape;
    const bool is_inside = point.x < side && point.y < side && point.z < side && point.w < side;
    return is_inside ? pow(side, -4) : 0;
}

// The estimated variance over the true one.
static double honesty(Integrand *integrand, unsigned kind, unsigned count) {
    uint64_t seed = 1;
    double estimated = 0;
    double actual = 0;
    for (unsigned pool = 0; pool < POOL_COUNT; pool++) {
        evr_tally tallies[POOL_SIZE] = {0};
        evr_trend trend = {0};
        for (unsigned pixel = 0; pixel < POOL_SIZE; pixel++) {
            const double shape = random_float(&seed);
            for (unsigned index = 0; index < count; index++) {
                const evr_sampler sampler = evr_sampler_make_kind(kind, pixel, pool, 0, index, 0);
                evr_tally_add(&tallies[pixel], index, integrand(evr_sample_4d(sampler, 0), shape));
            }
            evr_trend_add(&trend, &tallies[pixel], count, 1);
        }
        for (const evr_tally *tally = tallies; tally < tallies + POOL_SIZE; tally++) {
            estimated += kind == EVR_SAMPLER_RANDOM ? evr_tally_independent_variance(tally, count)
                                                    : evr_tally_variance(tally, count, &trend);
            actual += pow(evr_tally_mean(tally, count) - 1, 2);
        }
    }
    return estimated / actual;
}

static const unsigned counts[] = {16, 50, 64, 100, 256};

static void the_estimate_is_true_of_an_edge_at_each_count(void **state) {
    (void)state;
    for (size_t index = 0; index < COUNT_OF(counts); index++) {
        assert_near(log(honesty(disk, EVR_SAMPLER_EVEN, counts[index])), 0, log(1.4));
    }
}

// The error of one such function falls in steps that smaller blocks cannot foretell; an image averages many.
static void in_four_dimensions_it_is_true_on_average_over_counts(void **state) {
    (void)state;
    Integrand *const integrands[] = {two_disks, rare_spike};
    for (size_t integrand = 0; integrand < COUNT_OF(integrands); integrand++) {
        double sum = 0;
        for (size_t index = 0; index < COUNT_OF(counts); index++) {
            sum += log(honesty(integrands[integrand], EVR_SAMPLER_EVEN, counts[index]));
        }
        const size_t count = COUNT_OF(counts);
        assert_near(sum / (double)count, 0, log(1.4));
    }
}

static void independent_samples_need_no_trend(void **state) {
    (void)state;
    assert_near(honesty(disk, EVR_SAMPLER_RANDOM, 7), 1, 0.12);
    assert_near(honesty(two_disks, EVR_SAMPLER_RANDOM, 100), 1, 0.12);
}

static void a_constant_has_no_variance_at_any_count(void **state) {
    (void)state;
    evr_tally tally = {0};
    const evr_trend trend = {0};
    for (unsigned count = 1; count < 3000; count++) {
        evr_tally_add(&tally, count - 1, 3);
        assert_near(evr_tally_mean(&tally, count), 3, 0);
        assert_near(evr_tally_variance(&tally, count, &trend), count == 1 ? 9 : 0, 1e-20);
    }
}

// Whole numbers make each sum exact, so that any order of adding gives the same bits.
static evr_tally tally_of_range(unsigned first, unsigned end) {
    evr_tally tally = {0};
    for (unsigned index = first; index < end; index++) {
        evr_tally_add(&tally, index, evr_sample_below(evr_sampler_make(0, 0, 0, index, 0), 0, 1000));
    }
    return tally;
}

static void ranges_merge_into_the_tally_of_the_whole(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int trial = 0; trial < 500; trial++) {
        const unsigned first = trial % 2 == 0 ? 0 : (1U << trial % 32) - 1;
        const unsigned cut = first + (unsigned)(random_float(&seed) * random_float(&seed) * 100);
        const unsigned end = cut + (unsigned)(random_float(&seed) * 200);
        const evr_tally whole = tally_of_range(first, end);
        const evr_tally merged =
            evr_tally_merge(tally_of_range(cut, end), end, tally_of_range(first, cut), cut);
        assert_memory_equal(&merged, &whole, sizeof whole);
    }
}

static void the_example_gains_and_knows_its_error(void **state) {
    (void)state;
    Path program;
    snprintf(program.text, sizeof program.text, "%s/examples/adaptive_sampling",
             getenv("EVENRAY_BUILD") ? getenv("EVENRAY_BUILD") : "build");
    FILE *output = popen(program.text, "r");
    assert_non_null(output);
    double estimated[2] = {0};
    double actual[2] = {0};
    for (int line = 0; line < 2; line++) {
        const char *format = "%*s %*f samples a pixel, estimated RMSE %lf, true RMSE %lf";
        assert_int_equal(fscanf(output, format, &estimated[line], &actual[line]), 2);
        assert_near(estimated[line] / actual[line], 1, 0.2);
    }
    assert_int_equal(pclose(output), 0);
    assert_true(actual[1] < actual[0] / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_estimate_is_true_of_an_edge_at_each_count),
        cmocka_unit_test(in_four_dimensions_it_is_true_on_average_over_counts),
        cmocka_unit_test(independent_samples_need_no_trend),
        cmocka_unit_test(a_constant_has_no_variance_at_any_count),
        cmocka_unit_test(ranges_merge_into_the_tally_of_the_whole),
        cmocka_unit_test(the_example_gains_and_knows_its_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
