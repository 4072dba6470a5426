// libevenray as a program meets it: options, views, layers, callbacks, checkpoints and figures.
#include "base/memory.h"
#include "tests/support/client.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define BOX "scenes/cornell-box.pbrt"
#define SMALL "resolution=24x16 "

typedef struct {
    char text[2048];
} Words;

static Words with_checkpoint(const char *words, Path path) {
    Words joined;
    snprintf(joined.text, sizeof joined.text, "%s checkpoint=%s", words, path.text);
    return joined;
}

static void assert_file_holds(Path path, const evr_image *expected) {
    evr_error error;
    evr_image *image = evr_image_read(path.text, &error);
    assert_succeeds(image != NULL, error);
    assert_true(images_are_equal(image, expected));
    evr_image_free(image);
}

// They come one after another, so none may leave a trace for the next.
static void each_view_of_one_load_has_the_bits_of_the_command(void **state) {
    const struct {
        const char *words;
        const char *flags;
        const char *file;
    } views[] = {
        {SMALL "spp=4 look_at=0.5,1,-3,0,1,0 fov=50", "--spp 4 --look-at 0.5,1,-3,0,1,0 --fov 50", "a.pfm"},
        {SMALL "spp=4 orbit=20,10 seed=7", "--spp 4 --orbit 20,10 --seed 7", "a.pfm"},
        {SMALL "spp=3 crop=2,3,9,8 sampler=zsobol", "--spp 3 --crop 2,3,9,8 --sampler zsobol", "a.pfm"},
        {SMALL "spp=4 max-depth=1 clamp=0.5", "--spp 4 --max-depth 1 --clamp 0.5", "a.pfm"},
        {SMALL "spp=4 turntable=20 frame=1", "--spp 4 --turntable 20", "a-001.pfm"},
        {SMALL "target_error=0.1", "--target-error 0.1", "a.pfm"},
        {SMALL "spp=4", "--spp 4", "a.pfm"},
    };
    evr_renderer *renderer = load_file(BOX);
    for (size_t index = 0; index < COUNT_OF(views); index++) {
        const Run run = run_evenray("render " BOX " --device cpu --resolution 24x16 %s -o %s",
                                    views[index].flags, scratch_path(state, "a.pfm").text);
        assert_int_equal(run.status, 0);
        evr_result *result = render_with(renderer, views[index].words);
        assert_file_holds(scratch_path(state, views[index].file), evr_result_image(result, NULL));
        evr_result_free(result);
    }
    evr_renderer_free(renderer);
}

static void a_view_that_was_given_at_the_load_does_not_stick(void **state) {
    (void)state;
    evr_options *options = options_from(SMALL "device=cpu spp=2 crop=0,0,5,4 orbit=30 max-depth=1");
    evr_renderer *renderer = evr_renderer_load(BOX, options, NULL);
    evr_options_free(options);
    assert_near(evr_figures_number(evr_renderer_figures(renderer), "width"), 5, 0);
    assert_string_equal(evr_renderer_file_at(renderer, 0), BOX);
    assert_null(evr_renderer_file_at(renderer, 1));
    evr_result *as_loaded;
    assert_true(evr_render(renderer, NULL, &as_loaded, NULL));
    assert_int_equal(evr_result_image(as_loaded, NULL)->width, 5);

    evr_renderer *plain = load_file(BOX);
    evr_result *first = render_with(renderer, SMALL "spp=2");
    evr_result *second = render_with(plain, SMALL "spp=2");
    evr_renderer_free(renderer);
    evr_renderer_free(plain);
    assert_true(pictures_are_equal(first, second));
    evr_result_free(as_loaded);
    evr_result_free(first);
    evr_result_free(second);
}

static void layers_come_by_name_and_into_the_callers_memory(void **state) {
    evr_renderer *renderer = load_file(BOX);
    evr_result *result = render_with(renderer, SMALL "spp=4 layers=samples,depth");
    float samples[24 * 16 + 1] = {[24 * 16] = -1};
    assert_true(evr_result_read(result, "samples", samples, COUNT_OF(samples), NULL));
    assert_near(samples[0] + samples[24 * 16 - 1], 8, 0);
    assert_near(samples[24 * 16], -1, 0);
    assert_refused(evr_result_read(result, NULL, samples, COUNT_OF(samples), &error), "1152 floats");
    assert_refused(evr_result_read(result, "albedo", samples, COUNT_OF(samples), &error), "`layers`");
    assert_null(evr_result_image(result, "albedo"));
    const Path path = scratch_path(state, "depth.pfm");
    assert_true(evr_result_save(result, "depth", path.text, NULL, NULL));
    assert_file_holds(path, evr_result_image(result, "depth"));
    evr_options *others = options_from("layers=albedo");
    assert_refused(evr_result_save(result, NULL, scratch_path(state, "a.exr").text, others, &error),
                   "albedo");
    evr_options_free(others);
    evr_result_free(result);

    result = render_with(renderer, SMALL "spp=4 layers=all");
    for (size_t index = 0; evr_layer_at(index); index++) {
        const evr_layer_info *layer = evr_layer_at(index);
        const evr_image *image = evr_result_image(result, layer->name);
        const bool needs_an_option = strcmp(layer->name, "noisy") == 0 || strcmp(layer->name, "alpha") == 0;
        assert_int_equal(image ? image->channels : 0, needs_an_option ? 0 : layer->channels);
    }
    assert_string_equal(evr_result_object_name(result, 1), "shape 0");
    assert_null(evr_result_object_name(result, 0));
    evr_result_free(result);
    evr_renderer_free(renderer);
}

typedef struct {
    evr_renderer *renderer;
    int calls;
    double spp;
    evr_error error_from_within;
} Watch;

static bool stop_at_second_call(void *context, const evr_progress *progress) {
    Watch *watch = context;
    evr_result *result;
    evr_render(watch->renderer, NULL, &result, &watch->error_from_within);
    watch->spp = progress->spp;
    return ++watch->calls < 2;
}

static void cancelling_gives_the_picture_so_far_and_leaves_the_renderer_usable(void **state) {
    (void)state;
    Watch watch = {.renderer = load_file(BOX)};
    evr_options *options = options_from(SMALL "spp=4000000000");
    evr_options_on_progress(options, stop_at_second_call, &watch);
    evr_result *stopped;
    assert_true(evr_render(watch.renderer, options, &stopped, NULL));
    assert_int_equal(watch.calls, 2);
    assert_contains(watch.error_from_within.message, "already rendering");
    assert_near(result_figure(stopped, "interrupted"), 1, 0);
    assert_near(result_figure(stopped, "spp"), watch.spp, 0);

    evr_options_on_progress(options, NULL, NULL);
    evr_result *whole = NULL;
    assert_true(evr_options_set_number(options, "spp", watch.spp, NULL) &&
                evr_render(watch.renderer, options, &whole, NULL));
    assert_true(pictures_are_equal(stopped, whole));
    evr_result_free(stopped);
    evr_result_free(whole);
    evr_options_free(options);
    evr_renderer_free(watch.renderer);
}

static void collect(void *context, const char *message) {
    Words *heard = context;
    const size_t used = strlen(heard->text);
    snprintf(heard->text + used, sizeof heard->text - used, "%s\n", message);
}

static void warnings_reach_the_caller_and_name_no_flag(void **state) {
    const Path path = scratch_write(state, "odd.pbrt", "WorldBegin Material \"disney\" Shape \"sphere\"");
    Words heard = {""};
    evr_options *options = options_from(SMALL "device=cpu spp=1 strict=true");
    evr_options_on_warning(options, collect, &heard);
    assert_refused(evr_renderer_load(path.text, options, &error), "`strict`");
    assert_contains(heard.text, "disney");

    assert_true(evr_options_set(options, "strict", NULL, NULL));
    evr_renderer *renderer = evr_renderer_load(path.text, options, NULL);
    evr_result *result;
    assert_true(evr_render(renderer, options, &result, NULL));
    assert_contains(heard.text, "no light; add one, or pass `environment=IMAGE`");
    assert_null(strstr(heard.text, "--"));
    evr_result_free(result);
    evr_renderer_free(renderer);
    evr_options_free(options);
}

static void parts_merge_and_their_sum_resumes(void **state) {
    const Path first = scratch_path(state, "first");
    const Path second = scratch_path(state, "second");
    const Path sum = scratch_path(state, "sum");
    evr_renderer *renderer = load_file(BOX);
    evr_result_free(render_with(renderer, with_checkpoint(SMALL "sample-range=0:3", first).text));
    evr_result_free(render_with(renderer, with_checkpoint(SMALL "sample-range=3:8", second).text));

    const char *const parts[] = {second.text, first.text};
    evr_options *options = options_from(with_checkpoint("layers=all", sum).text);
    evr_result *merged = evr_merge(parts, 2, options, NULL);
    evr_result *whole = render_with(renderer, SMALL "spp=8 layers=variance");
    evr_figures *difference =
        evr_diff(evr_result_image(whole, "variance"), evr_result_image(merged, "variance"), NULL, NULL);
    assert_near(evr_figures_number(difference, "relmse"), 0, 1e-12);
    assert_near(result_figure(merged, "ranks"), 2, 0);
    assert_refused(evr_merge(parts, 1, NULL, &error), "`sample-range=0:3`");
    assert_refused(evr_merge(parts, 0, NULL, &error), "no part");
    assert_true(evr_options_set(options, "layers", "albedo", NULL));
    assert_refused(evr_merge(parts, 2, options, &error), "albedo");

    evr_result *resumed = render_with(renderer, with_checkpoint(SMALL "spp=10", sum).text);
    assert_near(result_figure(resumed, "resumed_spp"), 8, 0);
    evr_figures_free(difference);
    evr_result_free(merged);
    evr_result_free(whole);
    evr_result_free(resumed);
    evr_options_free(options);
    evr_renderer_free(renderer);
}

static void assert_render_refused(evr_renderer *renderer, const char *words, const char *message) {
    evr_options *options = options_from(words);
    evr_result *result;
    assert_refused(evr_render(renderer, options, &result, &error), message);
    assert_null(result);
    evr_options_free(options);
}

static void a_checkpoint_knows_the_view(void **state) {
    const char *const views[] = {"",
                                 "fov=30",
                                 "fov=31",
                                 "orbit=5",
                                 "orbit=5,1",
                                 "look-at=0,1,-3,0,1,0",
                                 "look-at=0,1,-3,0,1,0,1,1,0",
                                 "turntable=9 frame=1",
                                 "turntable=9 frame=2"};
    const Path path = scratch_path(state, "film");
    evr_renderer *renderer = load_file(BOX);
    for (size_t saved = 0; saved < COUNT_OF(views); saved++) {
        Words words[COUNT_OF(views)];
        for (size_t index = 0; index < COUNT_OF(views); index++) {
            snprintf(words[index].text, sizeof words[index].text, SMALL "spp=1 %s checkpoint=%s",
                     views[index], path.text);
        }
        unlink(path.text);
        evr_result_free(render_with(renderer, words[saved].text));
        for (size_t other = 0; other < saved; other++) {
            assert_render_refused(renderer, words[other].text, "camera");
        }
        evr_result *resumed = render_with(renderer, words[saved].text);
        assert_near(result_figure(resumed, "resumed_spp"), 1, 0);
        evr_result_free(resumed);
    }
    evr_renderer_free(renderer);
}

static void options_are_checked_as_they_are_set(void **state) {
    (void)state;
    evr_options *options = options_from("spp=4");
    assert_refused(evr_options_set(options, "spp", "0", &error), "`spp=0`: expected a whole number");
    assert_string_equal(evr_options_get(options, "spp"), "4");
    assert_refused(evr_options_set(options, "targeterror", "1", &error), "did you mean `target-error`?");
    assert_refused(evr_options_set(options, "layers", "depth,albeda", &error), "albedo");
    assert_refused(evr_options_set(options, "denoise", "perhaps", &error), "true or false");
    assert_refused(evr_options_set_number(options, "fov", NAN, &error), "degrees");
    const double numbers[17] = {640, 480};
    assert_refused(evr_options_set_numbers(options, "resolution", numbers, 3, &error), "640x480");
    assert_refused(evr_options_set_numbers(options, "resolution", numbers, 17, &error), "16 numbers");
    assert_true(evr_options_set_numbers(options, "resolution", numbers, 2, NULL));
    assert_true(evr_options_set_number(options, "target_error", 0.1 + 0.2, NULL));
    assert_near(strtod(evr_options_get(options, "target-error"), NULL), 0.1 + 0.2, 0);
    assert_true(evr_options_set(options, "spp", evr_options_get(options, "spp"), NULL));

    evr_options *copy = evr_options_copy(options, NULL);
    evr_options_free(options);
    assert_string_equal(evr_options_get(copy, "resolution"), "640,480");
    assert_null(evr_options_get(copy, "seed"));
    for (size_t index = 0; evr_sampler_name_at(index); index++) {
        assert_true(evr_options_set(copy, "sampler", evr_sampler_name_at(index), NULL));
    }
    evr_options_free(copy);
}

static void options_that_cannot_be_met_are_refused(void **state) {
    evr_renderer *renderer = load_file(BOX);
    assert_render_refused(renderer, "device=emulated", "not loaded with `device=emulated`");
    assert_render_refused(renderer, "environment=sky.exr", "load it again");
    assert_render_refused(renderer, "turntable=3 frame=3", "`frame=3`");
    assert_render_refused(renderer, "layers=noisy", "`denoise`");
    assert_render_refused(renderer, "sample-range=4:8 layers=variance", "variance");
    assert_render_refused(renderer, "sampler=zsobol time=1", "`time`");
    assert_render_refused(renderer, "look-at=1e19,0,0,1e19,1,1", "past the limit");
    assert_render_refused(renderer, "crop=0,0,9999,1", "outside");
    assert_render_refused(renderer, with_checkpoint("", scratch_path(state, "missing/film")).text,
                          "cannot write");
    evr_renderer_free(renderer);
}

static void the_command_and_the_manual_know_each_option(void **state) {
    (void)state;
    const Run help = run_evenray("render --help");
    const Run compare_help = run_evenray("compare --help");
    for (size_t index = 0; evr_option_at(index); index++) {
        const evr_option_info *option = evr_option_at(index);
        const bool is_flag = !(option->uses & EVR_FOR_PROGRAMS_ONLY);
        char spelling[64];
        snprintf(spelling, sizeof spelling, is_flag ? "--%s" : "`%s`", option->name);
        assert_int_equal(
            run_shell("grep -qFe '%s' docs/rendering.md docs/library.md docs/comparing.md", spelling).status,
            0);
        assert_true(!is_flag ||
                    strstr(option->uses == EVR_FOR_COMPARE ? compare_help.output : help.output, spelling));
    }
}

static void diff_gives_analytic_figures(void **state) {
    (void)state;
    float values[2][16 * 16];
    evr_image images[2] = {evr_image_default(), evr_image_default()};
    for (size_t side = 0; side < 2; side++) {
        for (size_t pixel = 0; pixel < COUNT_OF(values[side]); pixel++) {
            values[side][pixel] = side == 0 ? 0.5F : 0.75F;
        }
        images[side].width = images[side].height = 16;
        images[side].channels = 1;
        images[side].floats = values[side];
    }
    values[1][0] = NAN;
    evr_figures *figures = evr_diff(&images[0], &images[1], NULL, NULL);
    assert_near(evr_figures_number(figures, "mse"), 0.0625, 1e-12);
    assert_near(evr_figures_number(figures, "relmse"), 0.0625 / 0.26, 1e-9);
    assert_near(evr_figures_number(figures, "psnr"), 10 * log10(16), 1e-9);
    assert_near(evr_figures_element(figures, "bias", 2), 0.25, 1e-12);
    assert_near(evr_figures_number(figures, "nan_pixels"), 1, 0);
    assert_true(evr_figures_number(figures, "flip") > 0.1);
    assert_true(isnan(evr_figures_element(figures, "bias", 3)) &&
                isnan(evr_figures_number(figures, "values")));
    assert_string_equal(evr_figures_text(figures, "values"), "linear");
    assert_contains(evr_figures_json(figures), "\"mse\": 0.0625");
    evr_figures_free(figures);

    figures = evr_diff(&images[0], &images[0], NULL, NULL);
    assert_true(isinf(evr_figures_number(figures, "psnr")));
    assert_contains(evr_figures_json(figures), "\"psnr\": null");
    evr_figures_free(figures);
    images[1].width = 8;
    assert_refused(evr_diff(&images[0], &images[1], NULL, &error), "sizes differ");
}

static int saved_byte(const evr_image *image, Path path, const char *words) {
    evr_options *options = options_from(words);
    assert_true(evr_image_save(image, path.text, options, NULL));
    evr_image *saved = evr_image_read(path.text, NULL);
    const int byte = saved->bytes[0];
    evr_image_free(saved);
    evr_options_free(options);
    return byte;
}

static void a_png_is_encoded_and_graded(void **state) {
    const Path path = scratch_path(state, "grey.png");
    evr_image image = evr_image_default();
    image.width = image.height = image.channels = 1;
    image.floats = &(float){0.25F};
    assert_int_equal(saved_byte(&image, path, ""), 137);
    assert_int_equal(saved_byte(&image, path, "exposure=1"), 188);
    image.bytes = &(uint8_t){64};
    assert_refused(evr_image_save(&image, path.text, NULL, &error), "both");
    image.floats = NULL;
    assert_int_equal(saved_byte(&image, path, ""), 137);
    image.is_srgb = true;
    assert_int_equal(saved_byte(&image, path, ""), 64);
    assert_refused(evr_image_check_path("picture.gif", &error), ".png");
}

static void each_kind_of_image_is_saved_in_each_format(void **state) {
    const char *const names[] = {"a.png", "a.exr", "a.pfm"};
    const float ones[2 * 2 * 4] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    uint8_t whites[COUNT_OF(ones)];
    memset(whites, UINT8_MAX, sizeof whites);
    for (uint32_t kind = 0; kind < 16; kind++) {
        evr_image image = evr_image_default();
        image.width = image.height = 2;
        image.channels = 1 + kind % 4;
        image.is_srgb = kind & 4;
        image.floats = kind & 8 ? ones : NULL;
        image.bytes = kind & 8 ? NULL : whites;
        for (size_t format = 0; format < COUNT_OF(names); format++) {
            const Path path = scratch_path(state, names[format]);
            assert_true(evr_image_save(&image, path.text, NULL, NULL));
            evr_image *saved = evr_image_read(path.text, NULL);
            evr_figures *difference = evr_diff(&image, saved, NULL, NULL);
            assert_near(evr_figures_number(difference, "mse"), 0, 1e-12);
            evr_figures_free(difference);
            evr_image_free(saved);
        }
    }
}

static void the_example_saves_four_views_through_the_shared_library(void **state) {
    const Run run = run_shell("example=$(realpath \"${EVENRAY_BUILD:-build}/examples/render_views\") && "
                              "scene=$(realpath " BOX ") && cd %s && \"$example\" \"$scene\"",
                              scratch_path(state, ".").text);
    assert_int_equal(run.status, 0);
    assert_contains(run.output, "view-270.png: ");
    const Path expected = scratch_path(state, "expected.png");
    run_evenray("render " BOX " --resolution 160x120 --spp 16 --orbit 90 -o %s", expected.text);
    assert_int_equal(run_shell("cmp %s %s", expected.text, scratch_path(state, "view-090.png").text).status,
                     0);
}

static void null_is_refused_or_means_nothing(void **state) {
    (void)state;
    evr_result *result;
    float value;
    const char *const no_path[] = {NULL};
    assert_refused(evr_renderer_load(NULL, NULL, &error), "path must not be null");
    assert_refused(evr_renderer_create(NULL, NULL, &error), "scene must not be null");
    assert_refused(evr_render(NULL, NULL, &result, &error), "renderer must not be null");
    assert_refused(evr_render(NULL, NULL, NULL, &error), "result must not be null");
    assert_refused(evr_merge(NULL, 1, NULL, &error), "null");
    assert_refused(evr_merge(no_path, 1, NULL, &error), "null");
    assert_refused(evr_options_set(NULL, "spp", "1", &error), "null");
    assert_refused(evr_options_set_numbers(NULL, "spp", NULL, 1, &error), "null");
    assert_refused(evr_options_set_team(NULL, NULL, &error), "null");
    assert_refused(evr_result_read(NULL, NULL, &value, 1, &error), "null");
    assert_refused(evr_result_save(NULL, NULL, "a.png", NULL, &error), "null");
    assert_refused(evr_image_read(NULL, &error), "null");
    assert_refused(evr_image_save(NULL, "a.png", NULL, &error), "null");
    assert_refused(evr_image_check_path(NULL, &error), "null");
    assert_refused(evr_diff(NULL, NULL, NULL, &error), "null");
    assert_refused(evr_scene_add_mesh(NULL, NULL, NULL, &error), "null");
    assert_false(evr_renderer_load("missing.pbrt", NULL, NULL) || evr_result_image(NULL, NULL) ||
                 evr_result_figures(NULL) || evr_renderer_figures(NULL) || evr_renderer_file_at(NULL, 0) ||
                 evr_options_get(NULL, NULL) || evr_figures_text(NULL, NULL) || evr_figures_json(NULL));
    assert_true(isnan(evr_figures_number(NULL, NULL)) && evr_options_check(NULL, NULL));
    evr_options_on_progress(NULL, NULL, NULL);
    evr_mesh_init(NULL, sizeof(evr_mesh));
    evr_options_free(NULL);
    evr_scene_free(NULL);
    evr_renderer_free(NULL);
    evr_result_free(NULL);
    evr_image_free(NULL);
    evr_figures_free(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_view_of_one_load_has_the_bits_of_the_command),
        cmocka_unit_test(a_view_that_was_given_at_the_load_does_not_stick),
        scratch_test(layers_come_by_name_and_into_the_callers_memory),
        cmocka_unit_test(cancelling_gives_the_picture_so_far_and_leaves_the_renderer_usable),
        scratch_test(warnings_reach_the_caller_and_name_no_flag),
        scratch_test(parts_merge_and_their_sum_resumes),
        scratch_test(a_checkpoint_knows_the_view),
        cmocka_unit_test(options_are_checked_as_they_are_set),
        scratch_test(options_that_cannot_be_met_are_refused),
        cmocka_unit_test(the_command_and_the_manual_know_each_option),
        cmocka_unit_test(diff_gives_analytic_figures),
        scratch_test(a_png_is_encoded_and_graded),
        scratch_test(each_kind_of_image_is_saved_in_each_format),
        scratch_test(the_example_saves_four_views_through_the_shared_library),
        cmocka_unit_test(null_is_refused_or_means_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
