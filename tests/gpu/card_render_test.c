// Rendering on a card: pbrt-v4's images, and bits that do not depend on the schedule.
#include "base/threads.h"
#include "render/crew.h"
#include "sampler/catalog.h"
#include "tests/support/specks.h"

#include <glob.h>

static const char *const STAGE = "tests/conformance/core/coated-diffuse-rough.pbrt";

static void core_scenes_match_on_a_card(void **state) {
    (void)state;
    require_card();
    assert_folder_conforms("tests/conformance/core", DEVICE_CUDA);
}

static void full_scenes_match_on_a_card(void **state) {
    (void)state;
    require_card();
    assert_folder_conforms("tests/conformance/full", DEVICE_CUDA);
}

static void exotic_scenes_match_on_a_card(void **state) {
    (void)state;
    require_card();
    assert_exotic_scenes_conform(DEVICE_CUDA);
}

typedef void SceneCheck(const char *path);

static void check_each_scene(SceneCheck *check) {
    glob_t scenes;
    assert_int_equal(glob("tests/conformance/*/*.pbrt", 0, NULL, &scenes), 0);
    assert_int_equal(glob("tests/allocation/model.gltf", GLOB_APPEND, NULL, &scenes), 0);
    for (size_t index = 0; index < scenes.gl_pathc; index++) {
        if (!needs_missing_library(scenes.gl_pathv[index])) {
            check(scenes.gl_pathv[index]);
        }
    }
    globfree(&scenes);
}

// Which lanes and places a path gets differs from run to run, and more so with the size of a pass.
static void check_pass_sizes(const char *path) {
    Renderer renderer;
    open_scene(&renderer, path, DEVICE_CUDA, threads_available());
    renderer.device->pass_slots = 1 << 22;
    Image first = render_image(&renderer, 24, 3);
    renderer.device->pass_slots = 1 << 14;
    Image second = render_image(&renderer, 24, 3);
    assert_same_bits(&first, &second);
    image_free(&first);
    image_free(&second);
    renderer_close(&renderer);
}

static void pass_size_does_not_change_the_bits(void **state) {
    (void)state;
    require_card();
    check_each_scene(check_pass_sizes);
}

static RenderResult render_with_layers(const char *path, DeviceKind kind, const char *sampler) {
    Renderer renderer;
    open_scene(&renderer, path, kind, threads_available());
    shorten_paths_through_hair(&renderer.scene);
    RenderSettings settings = render_settings_default(&renderer.scene.view);
    settings.end_sample = 16;
    settings.film.layers = (1 << LAYER_COUNT) - 1;
    RenderResult result;
    Error error;
    assert_succeeds(render_choose_sampler(&renderer, sampler, 5, &settings, &error), error);
    assert_succeeds(render(&renderer, &settings, &result, &error), error);
    renderer_close(&renderer);
    return result;
}

static double relative_difference(const Image *image, const Image *expected) {
    double difference = 0;
    double total = 1e-30;
    for (size_t index = 0; index < image_pixel_count(image) * image->channels; index++) {
        difference += fabs((double)image->floats[index] - expected->floats[index]);
        total += fabs((double)expected->floats[index]);
    }
    return difference / total;
}

// Both draw the same samples, so they differ by far less than their noise, which is several percent.
static void assert_card_agrees_with_cpu(const char *path, const char *sampler, double tolerance) {
    RenderResult cpu = render_with_layers(path, DEVICE_CPU, sampler);
    RenderResult card = render_with_layers(path, DEVICE_CUDA, sampler);
    double worst = relative_difference(&card.images.image, &cpu.images.image);
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        worst = fmax(worst, relative_difference(&card.images.layers[layer], &cpu.images.layers[layer]));
    }
    print_message("%s: %.5f\n", path, worst);
    assert_near(worst, 0, tolerance);
    render_result_free(&cpu);
    render_result_free(&card);
}

// The card's texture units blend texels with weights of 8 bits.
static void check_against_cpu(const char *path) {
    assert_card_agrees_with_cpu(path, NULL, 0.005);
}

static void pictures_and_layers_agree_with_the_cpu(void **state) {
    (void)state;
    require_card();
    check_each_scene(check_against_cpu);
}

static void every_sampler_agrees_with_the_cpu(void **state) {
    (void)state;
    require_card();
    for (size_t index = 0; index < named_sampler_count; index++) {
        SamplerSetup setup = {.kind = named_samplers[index].kind};
        if (sampler_load_tables(&setup, &(Error){0})) {
            assert_card_agrees_with_cpu(STAGE, named_samplers[index].name, 0.0002);
        }
    }
}

static void objects_that_no_path_meets_change_nothing(void **state) {
    require_card();
    assert_hidden_specks_change_nothing(state, DEVICE_CUDA);
}

static void a_guided_render_is_repeatable_and_unbiased(void **state) {
    (void)state;
    require_card();
    Renderer renderer;
    open_scene(&renderer, STAGE, DEVICE_CUDA, threads_available());
    Image plain = render_image(&renderer, 4096, 1);
    RenderSettings settings = render_settings_default(&renderer.scene.view);
    settings.end_sample = 4096;
    settings.guiding = USE_ON;
    RenderResult guided[2];
    Error error;
    assert_succeeds(render_choose_sampler(&renderer, NULL, 2, &settings, &error), error);
    for (size_t run = 0; run < COUNT_OF(guided); run++) {
        assert_succeeds(render(&renderer, &settings, &guided[run], &error), error);
    }
    assert_true(guided[0].was_guided);
    assert_same_bits(&guided[0].images.image, &guided[1].images.image);
    assert_near(image_mean(&guided[0].images.image) / image_mean(&plain), 1, 0.001);
    image_free(&plain);
    render_result_free(&guided[0]);
    render_result_free(&guided[1]);
    renderer_close(&renderer);
}

// Gives how many pixels have that count.
static size_t assert_uniform_at_count(Renderer *renderer, const FilmImages *adaptive, float count,
                                      uint32_t seed) {
    Image uniform = render_image(renderer, (uint32_t)count, seed);
    size_t found = 0;
    for (size_t pixel = 0; pixel < image_pixel_count(&uniform); pixel++) {
        if (adaptive->counts.floats[pixel] == count) {
            assert_near(adaptive->image.floats[3 * pixel], uniform.floats[3 * pixel], 0);
            found++;
        }
    }
    image_free(&uniform);
    return found;
}

// The card lists a cohort's pixels in no fixed order.
static void an_adaptive_pixel_has_the_bits_of_a_uniform_one(void **state) {
    (void)state;
    require_card();
    const uint32_t seed = 4;
    Renderer renderer;
    open_scene(&renderer, STAGE, DEVICE_CUDA, threads_available());
    RenderSettings settings = render_settings_default(&renderer.scene.view);
    settings.end_sample = UINT32_MAX;
    settings.target_error = 0.01;
    settings.film.wants_counts = true;
    RenderResult result;
    Error error;
    assert_succeeds(render_choose_sampler(&renderer, NULL, seed, &settings, &error), error);
    assert_succeeds(render(&renderer, &settings, &result, &error), error);
    assert_true(result.relative_error <= settings.target_error);

    const Image *counts = &result.images.counts;
    for (size_t pixel = 0; pixel < image_pixel_count(counts); pixel += 401) {
        const size_t alike = assert_uniform_at_count(&renderer, &result.images, counts->floats[pixel], seed);
        assert_in_range(alike, 1, image_pixel_count(counts) / 2);
    }
    render_result_free(&result);
    renderer_close(&renderer);
}

static void lack_of_memory_says_what_was_needed_and_free(void **state) {
    (void)state;
    require_card();
    Error error;
    Device *device = device_open((DeviceChoice){.kind = DEVICE_CUDA}, NULL, &error);
    assert_non_null(device);
    assert_null(device->functions->allocate(device, 50000000000000U, &error));
    assert_contains(error.message, "needs 50000000.0 MB");
    assert_contains(error.message, "are free");
    device_close(device);
}

// With light paths, whose sums are shared too.
static Image render_on(const char *devices, double megabytes, double longest_round) {
    RendererSource source = {.path = STAGE, .device.memory_megabytes = megabytes};
    Renderer renderer;
    Error error = {0};
    assert_succeeds(parse_device(devices, &source.device, &error), error);
    assert_succeeds(renderer_open(&renderer, &source, &error), error);
    renderer.device->watchdog.longest_round = longest_round;
    RenderSettings settings = render_settings_default(&renderer.scene.view);
    settings.end_sample = 300;
    settings.light_tracing = USE_ON;
    RenderResult result;
    assert_succeeds(render_choose_sampler(&renderer, NULL, 0, &settings, &error) &&
                        render_with_crew(&renderer, &settings, &result, &error),
                    error);
    renderer_close(&renderer);
    return result.images.image;
}

static void little_memory_a_watchdog_or_a_second_card_changes_nothing(void **state) {
    (void)state;
    require_card();
    Image images[] = {render_on("cuda", 0, 0), render_on("cuda", 12, 0), render_on("cuda", 0, 0.001),
                      render_on("cuda:0,0", 0, 0)};
    assert_same_bits(&images[1], &images[0]);
    assert_same_bits(&images[2], &images[0]);
    assert_near(share_differing(&images[3], &images[0]), 0, 0);
    for (size_t index = 0; index < COUNT_OF(images); index++) {
        image_free(&images[index]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(core_scenes_match_on_a_card),
        cmocka_unit_test(full_scenes_match_on_a_card),
        cmocka_unit_test(exotic_scenes_match_on_a_card),
        cmocka_unit_test(pass_size_does_not_change_the_bits),
        cmocka_unit_test(pictures_and_layers_agree_with_the_cpu),
        cmocka_unit_test(every_sampler_agrees_with_the_cpu),
        scratch_test(objects_that_no_path_meets_change_nothing),
        cmocka_unit_test(a_guided_render_is_repeatable_and_unbiased),
        cmocka_unit_test(an_adaptive_pixel_has_the_bits_of_a_uniform_one),
        cmocka_unit_test(lack_of_memory_says_what_was_needed_and_free),
        cmocka_unit_test(little_memory_a_watchdog_or_a_second_card_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
