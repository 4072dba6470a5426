// The mergeable mean and variance against closed forms.
#include "evenray/moments.h"
#include "tests/support/testing.h"

static evr_moments moments_of_range(double offset, int first, int end) {
    evr_moments moments = {0};
    for (int i = first; i < end; i++) {
        moments = evr_moments_add(moments, offset + i);
    }
    return moments;
}

// A sum of squares would lose every digit at this offset.
static void any_split_gives_the_moments_of_the_whole(void **state) {
    (void)state;
    const double offset = 1e12;
    const int count = 100;
    for (int split = 0; split <= count; split++) {
        const evr_moments whole =
            evr_moments_merge(moments_of_range(offset, split, count), moments_of_range(offset, 0, split));
        assert_int_equal(whole.count, count);
        assert_near(whole.mean - offset, (count - 1) / 2.0, 1e-3);
        assert_near(evr_moments_variance(whole), count * (count + 1) / 12.0, 1e-3);
        assert_near(evr_moments_variance_of_mean(whole), (count + 1) / 12.0, 1e-5);
    }
}

static void fewer_than_two_values_have_no_variance(void **state) {
    (void)state;
    assert_near(evr_moments_variance(evr_moments_of(3)), 0, 0);
    assert_near(evr_moments_variance_of_mean(moments_of_range(0, 0, 0)), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_split_gives_the_moments_of_the_whole),
        cmocka_unit_test(fewer_than_two_values_have_no_variance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
