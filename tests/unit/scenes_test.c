// A quick render of each of our scenes against its converged reference, which `make images` writes.
#include "base/threads.h"
#include "tests/support/rendering.h"

#include <stdio.h>

enum {
    SAMPLES = 128,
    COMPARED_BLOCK_SIDE = 8,
};

// Lamps and highlights are left out and fireflies are capped, or their noise would outweigh all the rest.
static double block_mean(const Image *image, const Image *reference, uint32_t left, uint32_t top,
                         uint32_t channel) {
    double sum = 0;
    for (uint32_t y = top; y < top + COMPARED_BLOCK_SIDE; y++) {
        for (uint32_t x = left; x < left + COMPARED_BLOCK_SIDE; x++) {
            const size_t index = 3 * (y * image->width + x) + channel;
            sum += reference->floats[index] < 0.5F ? fmin(image->floats[index], 1) : 0;
        }
    }
    return sum / (COMPARED_BLOCK_SIDE * COMPARED_BLOCK_SIDE);
}

static void assert_blocks_agree(const Image *image, const Image *reference) {
    double total = 0;
    double excess = 0;
    double difference = 0;
    for (uint32_t top = 0; top + COMPARED_BLOCK_SIDE <= reference->height; top += COMPARED_BLOCK_SIDE) {
        for (uint32_t left = 0; left + COMPARED_BLOCK_SIDE <= reference->width; left += COMPARED_BLOCK_SIDE) {
            for (uint32_t channel = 0; channel < 3; channel++) {
                const double expected = block_mean(reference, reference, left, top, channel);
                const double error = block_mean(image, reference, left, top, channel) - expected;
                total += expected;
                excess += error;
                difference += fabs(error);
            }
        }
    }
    print_message("mean %+.4f, blocks %.4f\n", excess / total, difference / total);
    assert_near(excess / total, 0, 0.02);
    assert_near(difference / total, 0, 0.04);
}

static void matches_its_reference(void **state) {
    const char *name = *state;
    Path path;
    Image reference;
    Error error;
    snprintf(path.text, sizeof path.text, "images/%s.reference.exr", name);
    assert_succeeds(image_read(path.text, &reference, &error), error);
    assert_int_equal(reference.channels, 3);

    Renderer renderer;
    snprintf(path.text, sizeof path.text, "scenes/%s.pbrt", name);
    open_scene(&renderer, path.text, DEVICE_CPU, threads_available());
    renderer.scene.view.width = reference.width;
    renderer.scene.view.height = reference.height;
    Image image = render_image(&renderer, SAMPLES, 1);
    renderer_close(&renderer);
    assert_blocks_agree(&image, &reference);
    image_free(&image);
    image_free(&reference);
}

#define scene_test(scene) \
    { .name = (scene), .test_func = matches_its_reference, .initial_state = (scene) }

int main(void) {
    const struct CMUnitTest tests[] = {
        scene_test("cornell-box"),
        scene_test("glossy-plates"),
        scene_test("depth-of-field"),
        scene_test("showpiece"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
