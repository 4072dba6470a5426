// The CPU's vector lanes, at each width that this processor runs, on every conformance scene.
#include "tests/support/rendering.h"

#include <glob.h>

enum {
    // No multiple of a vector's width, and past a doubling of the tallies.
    SAMPLES = 5
};

typedef void SceneCheck(const char *path);

static Image render_with(const char *path, int thread_count, uint32_t pass_slots) {
    Renderer renderer;
    open_scene(&renderer, path, DEVICE_CPU, thread_count);
    renderer.device->pass_slots = pass_slots;
    const Image image = render_image(&renderer, SAMPLES, 7);
    renderer_close(&renderer);
    return image;
}

static void at_each_width(SceneCheck *check) {
    glob_t scenes;
    assert_int_equal(glob("tests/conformance/*/*.pbrt", 0, NULL, &scenes), 0);
    for (size_t index = 0; index < scenes.gl_pathc; index++) {
        if (needs_missing_library(scenes.gl_pathv[index])) {
            continue;
        }
        assert_int_equal(setenv("EVENRAY_NO_AVX512", "1", true), 0);
        check(scenes.gl_pathv[index]);
        assert_int_equal(unsetenv("EVENRAY_NO_AVX512"), 0);
        check(scenes.gl_pathv[index]);
    }
    globfree(&scenes);
}

// A path then has another lane, and other paths beside it.
static void check_schedules(const char *path) {
    Image alone = render_with(path, 1, 1 << 20);
    Image shared = render_with(path, 2, 3001);
    assert_same_bits(&alone, &shared);
    image_free(&alone);
    image_free(&shared);
}

static void a_path_has_the_same_bits_in_any_lane(void **state) {
    (void)state;
    at_each_width(check_schedules);
}

static Image render_for_comparison(const char *path, DeviceKind kind) {
    Renderer renderer;
    open_scene(&renderer, path, kind, 2);
    shorten_paths_through_hair(&renderer.scene);
    const Image image = render_image(&renderer, SAMPLES, 7);
    renderer_close(&renderer);
    return image;
}

static void check_against_scalar_kernels(const char *path) {
    Image lanes = render_for_comparison(path, DEVICE_CPU);
    Image scalar = render_for_comparison(path, DEVICE_EMULATED);
    const double share = share_differing(&lanes, &scalar);
    if (share > 0.01) {
        fail_msg("%s: %.1f%% of the values differ", path, 100 * share);
    }
    image_free(&lanes);
    image_free(&scalar);
}

static void lanes_follow_the_paths_of_the_scalar_kernels(void **state) {
    (void)state;
    at_each_width(check_against_scalar_kernels);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_has_the_same_bits_in_any_lane),
        cmocka_unit_test(lanes_follow_the_paths_of_the_scalar_kernels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
