// The core conformance scenes converge to pbrt-v4's images on the CPU.
#include "tests/support/rendering.h"

static void core_scenes_match_on_the_cpu(void **state) {
    (void)state;
    assert_folder_conforms("tests/conformance/core", DEVICE_CPU);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(core_scenes_match_on_the_cpu)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
