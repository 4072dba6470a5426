// Rendering on a card: pbrt-v4's images, and bits that do not depend on the schedule.
#include "base/threads.h"
#include "tests/support/rendering.h"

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

static void pass_size_does_not_change_the_bits(void **state) {
    (void)state;
    require_card();
    Renderer renderer;
    open_scene(&renderer, STAGE, DEVICE_CUDA, threads_available());
    for (uint32_t rounds = 0; rounds <= 4; rounds += 4) {
        renderer.device->wave_rounds = rounds;
        renderer.device->pass_slots = 1 << 22;
        Image first = render_image(&renderer, 256, 3);
        renderer.device->pass_slots = 1 << 14;
        Image second = render_image(&renderer, 256, 3);
        assert_same_bits(&first, &second);
        image_free(&first);
        image_free(&second);
    }
    renderer_close(&renderer);
}

// Both draw the same samples, so they differ by far less than their noise, which is several percent.
static void assert_card_agrees_with_cpu(const char *path, uint32_t rounds) {
    Renderer cpu;
    Renderer card;
    open_scene(&cpu, path, DEVICE_CPU, threads_available());
    open_scene(&card, path, DEVICE_CUDA, threads_available());
    card.device->wave_rounds = rounds;
    Image expected = render_image(&cpu, 16, 5);
    Image image = render_image(&card, 16, 5);
    const size_t count = (size_t)3 * image.width * image.height;
    double difference = 0;
    double total = 0;
    for (size_t index = 0; index < count; index++) {
        difference += fabs((double)image.floats[index] - expected.floats[index]);
        total += expected.floats[index];
    }
    print_message("%s, %u rounds: %.5f\n", path, rounds, difference / total);
    assert_near(difference / total, 0, 0.0002);
    image_free(&expected);
    image_free(&image);
    renderer_close(&cpu);
    renderer_close(&card);
}

// Alpha is left to the conformance scenes: it is decided by a hash of a ray's bits, which differ between
// devices.
static void waves_and_whole_paths_agree_with_the_cpu(void **state) {
    (void)state;
    require_card();
    const char *const scenes[] = {STAGE, "scenes/cornell-box.pbrt", "tests/conformance/full/instances.pbrt",
                                  "tests/conformance/full/material-mix.pbrt"};
    for (size_t index = 0; index < COUNT_OF(scenes); index++) {
        assert_card_agrees_with_cpu(scenes[index], 0);
        assert_card_agrees_with_cpu(scenes[index], 3);
        assert_card_agrees_with_cpu(scenes[index], 32);
    }
}

static void a_guided_render_is_repeatable_and_unbiased(void **state) {
    (void)state;
    require_card();
    Renderer renderer;
    open_scene(&renderer, STAGE, DEVICE_CUDA, threads_available());
    Image plain = render_image(&renderer, 4096, 1);
    RenderSettings settings = render_settings_default(&renderer.scene.view);
    settings.end_sample = 4096;
    settings.guiding = GUIDING_ON;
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
    Device *device = device_open((DeviceChoice){.kind = DEVICE_CUDA}, &error);
    assert_non_null(device);
    assert_null(device->functions->allocate(device, 50000000000000U, &error));
    assert_contains(error.message, "50000000 MB more were needed");
    assert_contains(error.message, "are free");
    device_close(device);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(core_scenes_match_on_a_card),
        cmocka_unit_test(full_scenes_match_on_a_card),
        cmocka_unit_test(pass_size_does_not_change_the_bits),
        cmocka_unit_test(waves_and_whole_paths_agree_with_the_cpu),
        cmocka_unit_test(a_guided_render_is_repeatable_and_unbiased),
        cmocka_unit_test(an_adaptive_pixel_has_the_bits_of_a_uniform_one),
        cmocka_unit_test(lack_of_memory_says_what_was_needed_and_free),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
