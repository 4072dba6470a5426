// Holds each scene in tests/awkward to the outcome that cases.json gives for it:
//   same_as   the image of that clean scene
//   mean      that mean value; at_most: no more than that; finite: any image with no NaN
//   refused   exit status 2, no image, and a message with these words in it
#include "tests/support/testing.h"

#include "image/image.h"

#include <jansson.h>
#include <unistd.h>

enum {
    USUAL_SAMPLES = 16
};

static Run run_case(void **state, const char *name, long long samples, Path *output) {
    *output = scratch_path(state, "image.pfm");
    unlink(output->text);
    return run_evenray("render tests/awkward/%s.pbrt --device cpu --spp %lld -o '%s'", name, samples,
                       output->text);
}

static Image render_case(void **state, const char *name, long long samples) {
    Path output;
    const Run run = run_case(state, name, samples, &output);
    if (run.status != 0) {
        fail_msg("%s: %s", name, run.output);
    }
    Image image;
    Error error;
    assert_succeeds(image_read(output.text, &image, &error), error);
    return image;
}

static void check_refusal(void **state, const char *name, const json_t *words) {
    Path output;
    const Run run = run_case(state, name, 1, &output);
    for (size_t index = 0; index < json_array_size(words); index++) {
        assert_contains(run.output, json_string_value(json_array_get(words, index)));
    }
    assert_int_equal(run.status, 2);
    assert_int_not_equal(access(output.text, F_OK), 0);
}

static double mean_value(const Image *image) {
    const size_t count = 3 * image_pixel_count(image);
    double sum = 0;
    for (size_t index = 0; index < count; index++) {
        sum += image->floats[index];
    }
    return sum / (double)count;
}

static double root_mean_square_difference(const Image *image, const Image *other) {
    assert_true(image->width == other->width && image->height == other->height);
    const size_t count = 3 * image_pixel_count(image);
    double sum = 0;
    for (size_t index = 0; index < count; index++) {
        sum += pow(image->floats[index] - other->floats[index], 2);
    }
    return sqrt(sum / (double)count);
}

static void check_image(void **state, const char *name, const json_t *outcome) {
    const char *clean_name = json_string_value(json_object_get(outcome, "same_as"));
    const json_t *stated_samples = json_object_get(outcome, "spp");
    // Two images agree only once their noise is low.
    const long long usual_samples = clean_name ? 16 * USUAL_SAMPLES : USUAL_SAMPLES;
    const long long samples = stated_samples ? json_integer_value(stated_samples) : usual_samples;
    Image image = render_case(state, name, samples);
    const double mean = mean_value(&image);
    const json_t *expected = json_object_get(outcome, "mean");
    const json_t *ceiling = json_object_get(outcome, "at_most");
    if (!isfinite(mean) ||
        (expected && fabs(mean - json_number_value(expected)) > 0.02 * json_number_value(expected)) ||
        (ceiling && mean > json_number_value(ceiling))) {
        fail_msg("%s has a mean of %g", name, mean);
    }
    if (clean_name) {
        Image clean = render_case(state, clean_name, samples);
        if (!(root_mean_square_difference(&image, &clean) <= 0.02)) {
            fail_msg("%s differs from %s", name, clean_name);
        }
        image_free(&clean);
    }
    image_free(&image);
}

static void each_case_has_its_outcome(void **state) {
    json_t *cases = json_load_file("tests/awkward/cases.json", 0, NULL);
    assert_true(json_object_size(cases) > 0);
    for (void *item = json_object_iter(cases); item; item = json_object_iter_next(cases, item)) {
        const json_t *outcome = json_object_iter_value(item);
        const json_t *words = json_object_get(outcome, "refused");
        if (words) {
            check_refusal(state, json_object_iter_key(item), words);
        } else {
            check_image(state, json_object_iter_key(item), outcome);
        }
    }
    json_decref(cases);
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(each_case_has_its_outcome)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
