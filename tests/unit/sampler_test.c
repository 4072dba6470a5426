// The public sampler header: its strata, its golden values, and its children.
#include <evenray/sampler.h>

#include "base/memory.h"
#include "tests/support/sampler_cases.h"
#include "tests/support/testing.h"

#include <string.h>

enum {
    MOST_BITS = 16,
    MOST_POINTS = 1 << MOST_BITS,
};

typedef struct {
    uint32_t x[MOST_POINTS], y[MOST_POINTS];
} Points;

static evr_sampler some_pixel(evr_uint kind, evr_uint number) {
    return evr_sampler_make_kind(kind, number * 37 % 7680, number * 101 % 4320, number % 3, 0, number / 2);
}

static void draw_points(Points *points, evr_sampler pixel, uint32_t first_index, int bits,
                        uint32_t x_dimension, uint32_t y_dimension) {
    for (uint32_t point = 0; point < 1U << bits; point++) {
        pixel.index = first_index + point;
        points->x[point] = evr_sample_bits(pixel, x_dimension);
        points->y[point] = evr_sample_bits(pixel, y_dimension);
    }
}

// Whether each box of 2^(t - bits) of the square, with sides that are powers of two, has 2^t of the points.
static bool is_net(const Points *points, int bits, int t) {
    uint8_t counts[MOST_POINTS];
    for (int x_bits = 0; x_bits <= bits - t; x_bits++) {
        const int y_bits = bits - t - x_bits;
        memset(counts, 0, (size_t)1 << (bits - t));
        for (uint32_t point = 0; point < 1U << bits; point++) {
            const uint64_t column = (uint64_t)points->x[point] >> (32 - x_bits);
            const uint64_t row = (uint64_t)points->y[point] >> (32 - y_bits);
            if (++counts[row << x_bits | column] > 1 << t) {
                return false;
            }
        }
    }
    return true;
}

static void every_aligned_block_of_every_pair_is_a_net(void **state) {
    Points *points = *state;
    for (evr_uint kind = EVR_SAMPLER_EVEN; kind <= EVR_SAMPLER_OWEN; kind++) {
        for (int bits = 0; bits <= MOST_BITS; bits++) {
            for (uint32_t trial = 0; trial < (bits <= 10 ? 96U : 8U); trial++) {
                const uint32_t pair = trial % 16 + (trial >= 48 ? 1000000 : 0);
                const uint32_t starts[] = {0, UINT32_MAX << bits, (trial * 0x9e3779b9U) << bits};
                const int t = kind == EVR_SAMPLER_OWEN && pair % 2 == 1 ? 2 : 0;
                draw_points(points, some_pixel(kind, trial + 100 * bits), starts[(trial + bits) % 3], bits,
                            2 * pair, 2 * pair + 1);
                assert_true(is_net(points, bits, t));
            }
        }
    }
}

static void random_points_are_no_net(void **state) {
    draw_points(*state, some_pixel(EVR_SAMPLER_RANDOM, 1), 0, 8, 0, 1);
    assert_false(is_net(*state, 8, 2));
}

// In 2^16 samples, any two of a group's dimensions fill a grid of 8 x 8 cells exactly.
static void the_default_is_stratified_across_pairs(void **state) {
    Points *points = *state;
    for (uint32_t second = 2; second < 8; second++) {
        for (uint32_t first = 0; first < second / 2 * 2; first++) {
            draw_points(points, some_pixel(EVR_SAMPLER_EVEN, second), 0, MOST_BITS, 8 + first, 8 + second);
            uint32_t counts[64] = {0};
            for (uint32_t point = 0; point < MOST_POINTS; point++) {
                counts[points->x[point] >> 29 << 3 | points->y[point] >> 29]++;
            }
            for (int cell = 0; cell < 64; cell++) {
                assert_int_equal(counts[cell], MOST_POINTS / 64);
            }
        }
    }
}

// The matrices were searched for 16 digits. Later blocks must not fall on the first block's points.
static void pairs_go_on_mixing_after_65536_samples(void **state) {
    Points *points = *state;
    for (uint32_t other = 2; other < 8; other += 2) {
        uint32_t partner[MOST_POINTS];
        draw_points(points, some_pixel(EVR_SAMPLER_EVEN, other), 0, MOST_BITS, 0, other);
        for (uint32_t point = 0; point < MOST_POINTS; point++) {
            partner[points->x[point] >> 16] = points->y[point] >> 16;
        }
        draw_points(points, some_pixel(EVR_SAMPLER_EVEN, other), MOST_POINTS, 8, 0, other);
        for (uint32_t point = 0; point < 256; point++) {
            assert_int_not_equal(partner[points->x[point] >> 16], points->y[point] >> 16);
        }
    }
}

static void values_are_the_golden_ones(void **state) {
    (void)state;
    const evr_uint golden[] = SAMPLER_GOLDEN_SUMS;
    for (evr_uint kind = 0; kind < COUNT_OF(golden); kind++) {
        evr_uint sum = 0;
        for (evr_uint number = 0; number < SAMPLER_CASE_COUNT; number++) {
            sum += sampler_fingerprint(kind, number);
        }
        assert_int_equal(sum, golden[kind]);
    }
    assert_int_equal(sizeof(evr_sampler), 16);
}

static void all_draws_of_a_dimension_agree(void **state) {
    (void)state;
    for (evr_uint trial = 0; trial < 4000; trial++) {
        evr_sampler sampler = some_pixel(trial % 4, trial);
        sampler.index = trial * 0x9e3779b9U;
        const evr_uint dimension = trial / 4 % 41;
        const evr_float4 four = evr_sample_4d(sampler, dimension);
        const evr_float3 three = evr_sample_3d(sampler, dimension + 1);
        assert_near(four.x, (evr_sample_bits(sampler, dimension) >> 8) * 0x1p-24, 0);
        assert_near(four.y, three.x, 0);
        assert_near(four.z, evr_sample_2d(sampler, dimension + 1).y, 0);
        assert_near(four.w, three.z, 0);
        assert_near(four.w, evr_sample_1d(sampler, dimension + 3), 0);
    }
}

static void integers_are_spread_evenly(void **state) {
    (void)state;
    for (evr_uint count = 1; count <= 20; count++) {
        evr_sampler sampler = some_pixel(EVR_SAMPLER_EVEN, count);
        int hits[20] = {0};
        for (sampler.index = 0; sampler.index < 1024; sampler.index++) {
            const evr_uint value = evr_sample_below(sampler, count, count);
            assert_true(value < count);
            hits[value]++;
        }
        for (evr_uint value = 0; value < count; value++) {
            assert_near(hits[value], 1024.0 / count, 2);
        }
    }
}

static void split_children_make_one_net(void **state) {
    Points *points = *state;
    for (evr_uint count = 1; count <= 12; count++) {
        evr_sampler parent = some_pixel(count % 3, count);
        for (evr_uint point = 0; point < 256; point++) {
            parent.index = point / count;
            const evr_sampler child = evr_sampler_split(parent, 7, count, point % count);
            points->x[point] = evr_sample_bits(child, 0);
            points->y[point] = evr_sample_bits(child, 1);
        }
        assert_true(is_net(points, 8, 0));
    }
}

// The mean squared error of a quarter disk's area, from 4 samples that each take 6 children.
static double children_error(bool split) {
    double sum = 0;
    for (evr_uint pixel = 0; pixel < 2000; pixel++) {
        evr_sampler parent = some_pixel(EVR_SAMPLER_EVEN, pixel);
        double area = 0;
        for (evr_uint point = 0; point < 24; point++) {
            parent.index = point / 6;
            const evr_sampler child =
                split ? evr_sampler_split(parent, 0, 6, point % 6) : evr_sampler_child(parent, point % 6);
            const evr_float2 place = evr_sample_2d(child, 0);
            area += (place.x * place.x + place.y * place.y < 1) / 24.0;
        }
        sum += (area - M_PI / 4) * (area - M_PI / 4);
    }
    return sum / 2000;
}

static void splitting_beats_independent_children(void **state) {
    (void)state;
    assert_true(children_error(true) < 0.6 * children_error(false));
}

static int allocate_points(void **state) {
    *state = malloc(sizeof(Points));
    return *state ? 0 : -1;
}

static int free_points(void **state) {
    free(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_aligned_block_of_every_pair_is_a_net),
        cmocka_unit_test(random_points_are_no_net),
        cmocka_unit_test(the_default_is_stratified_across_pairs),
        cmocka_unit_test(pairs_go_on_mixing_after_65536_samples),
        cmocka_unit_test(values_are_the_golden_ones),
        cmocka_unit_test(all_draws_of_a_dimension_agree),
        cmocka_unit_test(integers_are_spread_evenly),
        cmocka_unit_test(split_children_make_one_net),
        cmocka_unit_test(splitting_beats_independent_children),
    };
    return cmocka_run_group_tests(tests, allocate_points, free_points);
}
