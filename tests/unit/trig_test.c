// The minimax trigonometry against the C library's wider types. The GPU test tries every float.
#include "tests/support/numerics_cases.h"
#include "tests/support/testing.h"

#include <float.h>

static void floats_are_within_two_ulps(void **state) {
    (void)state;
    const uint32_t stride = 8191;
    for (int function = 0; function < TRIG_FUNCTIONS; function++) {
        const uint32_t last = evr_detail_bitsf(trig_float_limit(function));
        for (uint32_t bits = last % stride; bits <= last; bits += stride) {
            const float x = evr_detail_from_bitsf(bits | (bits << 31));
            const float second = partner_of(x);
            assert_near(float_ulps(trig_float(function, x, second), trig_truth(function, x, second)), 0, 2);
        }
    }
}

static long double long_truth(int function, long double x, long double second) {
    const long double pi = acosl(-1);
    const long double whole = rintl(x);
    const long double sign = fmodl(whole, 2) == 0 ? 1 : -1;
    const long double unit = function % 2 == 0 ? 1 : pi;
    if (function < COS) {
        return function == SIN ? sinl(x) : sign * sinl(pi * (x - whole));
    }
    if (function < ASIN) {
        return function == COS ? cosl(x) : sign * sinl(pi * (0.5L - fabsl(x - whole)));
    }
    if (function < ATAN) {
        return (function < ACOS ? asinl(x) : acosl(x)) / unit;
    }
    return atan2l(x, function < ATAN2 ? 1 : second) / unit;
}

static double random_double(uint64_t *seed) {
    *seed = mixed(*seed, 1);
    return (double)(*seed >> 11) * 0x1p-52 - 1;
}

static void doubles_are_within_two_ulps(void **state) {
    (void)state;
    if (LDBL_MANT_DIG <= DBL_MANT_DIG) {
        skip();
    }
    const int largest_exponents[TRIG_FUNCTIONS] = {30, 50, 30, 50, 0, 0, 0, 0, 60, 60, 60, 60};
    uint64_t seed = 5;
    for (int function = 0; function < TRIG_FUNCTIONS; function++) {
        for (int i = 0; i < 60000; i++) {
            const int scale = i % 2 == 0 ? 0 : largest_exponents[function] - i / 2 % 90;
            const double x = ldexp(random_double(&seed), scale);
            const double second = random_double(&seed);
            const long double truth = long_truth(function, x, second);
            const long double ulp = truth == 0 ? DBL_TRUE_MIN : ldexpl(1, ilogbl(truth) - 52);
            assert_near((double)((trig_double(function, x, second) - truth) / ulp), 0, 2);
        }
    }
}

static void atan2_treats_zeros_and_infinities_as_c_does(void **state) {
    (void)state;
    const float values[] = {0.0F, -0.0F, 1, -1, INFINITY, -INFINITY};
    for (int i = 0; i < 36; i++) {
        const float y = values[i / 6];
        const float x = values[i % 6];
        assert_near(evr_atan2f(y, x), atan2f(y, x), 3e-7);
        assert_near(evr_atan2(y, x), atan2((double)y, (double)x), 5e-16);
        assert_int_equal(signbit(evr_atan2f(y, x)) != 0, signbit(y) != 0);
    }
}

static void undefined_values_are_nan(void **state) {
    (void)state;
    for (int function = 0; function < TRIG_FUNCTIONS; function++) {
        assert_true(isnan(trig_float(function, NAN, 1)) && isnan(trig_double(function, NAN, 1)));
    }
    assert_true(isnan(evr_asinf(1.0000001F)) && isnan(evr_acos(-2)) && isnan(evr_atan2f(0, NAN)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_are_within_two_ulps),
        cmocka_unit_test(doubles_are_within_two_ulps),
        cmocka_unit_test(atan2_treats_zeros_and_infinities_as_c_does),
        cmocka_unit_test(undefined_values_are_nan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
