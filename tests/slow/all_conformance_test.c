// The other conformance scenes on the CPU, and most of them through a card's tree and queues.
#include "tests/support/rendering.h"

static void full_scenes_match_on_the_cpu(void **state) {
    (void)state;
    assert_folder_conforms("tests/conformance/full", DEVICE_CPU);
}

static void core_scenes_match_when_emulated(void **state) {
    (void)state;
    assert_folder_conforms("tests/conformance/core", DEVICE_EMULATED);
}

static void full_scenes_match_when_emulated(void **state) {
    (void)state;
    assert_folder_conforms("tests/conformance/full", DEVICE_EMULATED);
}

// They converge slowly, so it is left to lanes_test to show that the emulated card follows the same paths.
static void exotic_scenes_match_on_the_cpu(void **state) {
    (void)state;
    assert_exotic_scenes_conform(DEVICE_CPU);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(full_scenes_match_on_the_cpu),
        cmocka_unit_test(core_scenes_match_when_emulated),
        cmocka_unit_test(full_scenes_match_when_emulated),
        cmocka_unit_test(exotic_scenes_match_on_the_cpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
