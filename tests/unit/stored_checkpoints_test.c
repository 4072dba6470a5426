// Checkpoints that released programs wrote open whole. The files in tests/stored/ are never made again.
#include "base/files.h"
#include "image/image.h"
#include "tests/support/testing.h"

#include <jansson.h>
#include <stdlib.h>

#define STORED "tests/stored/version-1/"
#define RENDER "render " STORED "scene.pbrt --device cpu "

static Image read_image(const char *path) {
    Image image;
    Error error = {0};
    assert_succeeds(image_read(path, &image, &error), error);
    return image;
}

static void assert_image_near(Path path, const char *stored_path, double relative_tolerance) {
    Image image = read_image(path.text);
    Image stored = read_image(stored_path);
    assert_int_equal(image_pixel_count(&image), image_pixel_count(&stored));
    for (size_t index = 0; index < 3 * image_pixel_count(&stored); index++) {
        const double expected = stored.floats[index];
        assert_near(image.floats[index], expected, relative_tolerance * expected + 1e-12);
    }
    image_free(&image);
    image_free(&stored);
}

static double figure(void **state, const char *key) {
    json_t *stats = json_load_file(scratch_path(state, "stats.json").text, 0, NULL);
    assert_true(json_is_number(json_object_get(stats, key)));
    const double value = json_number_value(json_object_get(stats, key));
    json_decref(stats);
    return value;
}

static void run_into_scratch(void **state, const char *command, const char *checkpoint_option) {
    const Run run =
        run_evenray("%s %s -o '%s' --variance '%s' --stats '%s'", command, checkpoint_option,
                    scratch_path(state, "image.pfm").text, scratch_path(state, "variance.pfm").text,
                    scratch_path(state, "stats.json").text);
    if (run.status != 0) {
        fail_msg("%s: %s", command, run.output);
    }
}

// A render saves over its checkpoint, so it gets a copy.
static void resume(void **state, const char *stored_path, const char *command) {
    const Path copy = scratch_path(state, "film");
    Bytes bytes;
    Error error = {0};
    assert_succeeds(file_read(stored_path, &bytes, &error), error);
    assert_succeeds(file_write(copy.text, bytes.data, bytes.size, &error), error);
    free(bytes.data);
    char option[sizeof copy.text + 32];
    snprintf(option, sizeof option, "--checkpoint '%s'", copy.text);
    run_into_scratch(state, command, option);
}

static void a_uniform_render_gives_its_image_and_variance(void **state) {
    resume(state, STORED "uniform.film", RENDER "--spp 40");
    assert_near(figure(state, "resumed_spp"), 40, 0);
    assert_image_near(scratch_path(state, "image.pfm"), STORED "uniform.pfm", 1e-6);
    assert_image_near(scratch_path(state, "variance.pfm"), STORED "uniform-variance.pfm", 1e-4);
}

static void an_adaptive_render_gives_its_image_and_variance(void **state) {
    resume(state, STORED "adaptive.film", RENDER "--target-error 0.03");
    assert_near(figure(state, "resumed_spp"), 174.833, 1e-3);
    assert_image_near(scratch_path(state, "image.pfm"), STORED "adaptive.pfm", 1e-6);
    assert_image_near(scratch_path(state, "variance.pfm"), STORED "adaptive-variance.pfm", 1e-4);
}

static void both_go_on_to_a_smaller_error(void **state) {
    const char *const paths[] = {STORED "uniform.film", STORED "adaptive.film"};
    for (size_t index = 0; index < sizeof paths / sizeof *paths; index++) {
        resume(state, paths[index], RENDER "--target-error 0.015");
        assert_true(figure(state, "resumed_spp") >= 40);
        assert_true(figure(state, "relative_error") <= 0.015);
    }
}

static void parts_merge_into_the_whole(void **state) {
    run_into_scratch(state, "merge " STORED "second.part " STORED "first.part", "");
    assert_near(figure(state, "spp"), 40, 0);
    assert_image_near(scratch_path(state, "image.pfm"), STORED "uniform.pfm", 1e-6);
    assert_image_near(scratch_path(state, "variance.pfm"), STORED "uniform-variance.pfm", 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_uniform_render_gives_its_image_and_variance),
        scratch_test(an_adaptive_render_gives_its_image_and_variance),
        scratch_test(both_go_on_to_a_smaller_error),
        scratch_test(parts_merge_into_the_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
