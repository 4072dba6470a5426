// The diff and convert commands.
#include "image/metrics.h"
#include "lab/folders.h"
#include "tests/support/testing.h"

#include <jansson.h>

// A grey image whose first value may differ.
static Path write_flat(void **state, const char *name, uint32_t width, float value, float first) {
    const Path path = scratch_path(state, name);
    Image image;
    Error error;
    assert_succeeds(image_create(&image, width, 16, 3, &error), error);
    for (size_t index = 0; index < 3 * image_pixel_count(&image); index++) {
        image.floats[index] = index == 0 ? first : value;
    }
    assert_succeeds(path_make_parents(path.text, &error) && image_write(path.text, &image, &error), error);
    image_free(&image);
    return path;
}

static double number_in(const Run *run, const char *key) {
    json_t *root = json_loads(run->output, 0, NULL);
    assert_true(json_is_number(json_object_get(root, key)));
    const double number = json_number_value(json_object_get(root, key));
    json_decref(root);
    return number;
}

static void flat_images_give_known_figures(void **state) {
    const Path reference = write_flat(state, "a.exr", 16, 0.5f, 0.5f);
    const Path image = write_flat(state, "b\xe9.pfm", 16, 0.25f, 0.25f);
    const Run run = run_evenray("diff %s %s --json", reference.text, image.text);
    assert_int_equal(run.status, 0);
    assert_near(number_in(&run, "mse"), 0.0625, 1e-9);
    assert_near(number_in(&run, "relmse"), 0.0625 / 0.26, 1e-8);
    assert_near(number_in(&run, "psnr"), 12.0412, 1e-4);
    assert_near(number_in(&run, "ldr_flip"), 0.45185, 2e-4); // as NVIDIA's program gives
}

static void limits_set_the_exit_status(void **state) {
    const Path reference = write_flat(state, "a.exr", 16, 0.5f, 0.5f);
    const Path image = write_flat(state, "b.exr", 16, 0.25f, 0.25f);
    const struct {
        const char *options;
        int status;
    } cases[] = {
        {"--fail-above flip=0.05", 1},
        {"--fail-above FLIP=0.9", 0},
        {"--fail-below psnr=13", 1},
        {"--fail-below psnr=12", 0},
        {"--fail-above flop=0.05", 2},
        {"--fail-above flip", 2},
        {"--fail-above mae=0.2 --fail-above flip=0.9", 1},
        {"--crop 0,0,4,4 --fail-below ssim=0.1", 2},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        assert_int_equal(
            run_evenray("diff %s %s %s", reference.text, image.text, cases[index].options).status,
            cases[index].status);
    }
}

static void bad_pixels_are_counted_left_out_and_fail_a_limit(void **state) {
    const Path reference = write_flat(state, "a.exr", 16, 0.5f, 0.5f);
    const Path with_nan = write_flat(state, "b.exr", 16, 0.25f, NAN);
    const Path with_infinity = write_flat(state, "c.exr", 16, 0.5f, INFINITY);
    const Run run = run_evenray("diff %s %s --json", reference.text, with_nan.text);
    assert_near(number_in(&run, "nan_pixels"), 1, 0);
    assert_near(number_in(&run, "mse"), 0.0625, 1e-9);
    const Run limited = run_evenray("diff %s %s --fail-above mse=1", reference.text, with_infinity.text);
    assert_int_equal(limited.status, 1);
    assert_contains(limited.output, "0 NaN and 1 infinite");
}

static void unequal_sizes_are_both_named(void **state) {
    const Run run = run_evenray("diff %s %s", write_flat(state, "a.exr", 16, 0, 0).text,
                                write_flat(state, "b.exr", 20, 0, 0).text);
    assert_int_equal(run.status, 2);
    assert_contains(run.output, "a.exr is 16x16");
    assert_contains(run.output, "b.exr is 20x16");
}

static void an_image_matches_its_own_png(void **state) {
    const Path linear = write_flat(state, "a.exr", 16, 0.3f, 40);
    const Path png = scratch_path(state, "a.png");
    assert_int_equal(run_evenray("convert %s -o %s", linear.text, png.text).status, 0);
    const Run run = run_evenray("diff %s %s --fail-above rmse=0.003", linear.text, png.text);
    assert_int_equal(run.status, 0);
    assert_contains(run.output, "converted");
}

static void folders_are_compared_file_by_file(void **state) {
    write_flat(state, "old/a.exr", 16, 0.5f, 0.5f);
    write_flat(state, "new/a.exr", 16, 0.5f, 0.5f);
    write_flat(state, "old/deep/b.png", 16, 0.5f, 0.5f);
    write_flat(state, "new/deep/b.png", 16, 0.1f, 0.1f);
    const Path root = scratch_path(state, "");
    Run run = run_evenray("diff %sold/ %snew --heatmap %smaps", root.text, root.text, root.text);
    assert_int_equal(run.status, 0);
    assert_true(path_is_folder(scratch_path(state, "maps/deep").text));

    run = run_evenray("diff %sold %snew --fail-above flip=0.05", root.text, root.text);
    assert_int_equal(run.status, 1);
    assert_contains(run.output, "deep/b.png fails");

    write_flat(state, "old/c.pfm", 16, 0, 0);
    run = run_evenray("diff %sold %snew", root.text, root.text);
    assert_int_equal(run.status, 1);
    assert_contains(run.output, "new/c.pfm is missing");
}

static void a_sheet_has_a_column_for_each_image(void **state) {
    const Path reference = write_flat(state, "a.exr", 20, 0.5f, 0.5f);
    const Path image = write_flat(state, "b.exr", 20, 0.25f, 0.25f);
    const Path path = scratch_path(state, "sheet.png");
    const char *format = "diff %s %s %s --sheet %s --inset %s";
    assert_int_equal(
        run_evenray(format, reference.text, image.text, image.text, path.text, "18,0,4,4").status, 2);
    assert_int_equal(
        run_evenray(format, reference.text, image.text, image.text, path.text, "16,0,4,4").status, 0);
    Image sheet;
    Error error;
    assert_succeeds(image_read(path.text, &sheet, &error), error);
    for (size_t column = 0; column < 3; column++) {
        const size_t pixel = 200 * sheet.width + (2 * column + 1) * sheet.width / 6;
        assert_int_equal(sheet.bytes[3 * pixel], column == 0 ? 188 : 137);
    }
    image_free(&sheet);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(flat_images_give_known_figures),
        scratch_test(limits_set_the_exit_status),
        scratch_test(bad_pixels_are_counted_left_out_and_fail_a_limit),
        scratch_test(unequal_sizes_are_both_named),
        scratch_test(an_image_matches_its_own_png),
        scratch_test(folders_are_compared_file_by_file),
        scratch_test(a_sheet_has_a_column_for_each_image),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
