// The same scene, seed and device give the same bits on any schedule; and the choice of a device.
#include "tests/support/rendering.h"

// Not rough glass: its choices hash the bits of computed floats, which two tracers round differently.
static const char *const SCENE = "tests/conformance/core/conductor-rough.pbrt";

static Image render_with(DeviceKind kind, int thread_count, uint32_t pass_slots) {
    Renderer renderer;
    open_scene(&renderer, SCENE, kind, thread_count);
    renderer.device->pass_slots = pass_slots;
    const Image image = render_image(&renderer, 24, 7);
    renderer_close(&renderer);
    return image;
}

static void threads_and_pass_size_do_not_change_the_bits(void **state) {
    (void)state;
    const DeviceKind kinds[] = {DEVICE_CPU, DEVICE_EMULATED};
    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        Image alone = render_with(kinds[index], 1, 1 << 20);
        Image shared = render_with(kinds[index], 2, 1 << 12);
        assert_same_bits(&alone, &shared);
        image_free(&alone);
        image_free(&shared);
    }
}

static void emulation_draws_the_samples_of_the_cpu(void **state) {
    (void)state;
    Image cpu = render_with(DEVICE_CPU, 2, 1 << 20);
    Image emulated = render_with(DEVICE_EMULATED, 2, 1 << 20);
    const size_t count = (size_t)3 * cpu.width * cpu.height;
    size_t differing = 0;
    for (size_t index = 0; index < count; index++) {
        differing += fabsf(cpu.floats[index] - emulated.floats[index]) > 1e-3F;
    }
    assert_in_range(differing, 0, count / 100);
    image_free(&cpu);
    image_free(&emulated);
}

// Waves carry a path's medium, and allow for it before they trace a shadow ray. An interface that no ray
// meets makes the same scene go the other way: whole paths, and shadow rays that march.
static void media_are_the_same_in_waves_and_in_whole_paths(void **state) {
    const char *const endings[] = {
        "", "Material \"interface\" Translate 0 0 -900 Shape \"sphere\" \"float radius\" 0.001"};
    double means[2];
    for (size_t index = 0; index < COUNT_OF(endings); index++) {
        char text[1024];
        snprintf(text, sizeof text,
                 "MakeNamedMedium \"fog\" \"string type\" \"homogeneous\" \"rgb sigma_a\" [0.1 0.2 0.3]\n"
                 "  \"rgb sigma_s\" [0.3 0.3 0.3] MediumInterface \"fog\" Camera \"perspective\"\n"
                 "Film \"rgb\" \"integer xresolution\" 16 \"integer yresolution\" 16 WorldBegin\n"
                 "LightSource \"point\" \"point3 from\" [0 2 -1]\n"
                 "Translate 0 0 3 Shape \"sphere\" %s",
                 endings[index]);
        Renderer renderer;
        open_scene(&renderer, scratch_write(state, "fog.pbrt", text).text, DEVICE_EMULATED, 2);
        Image image = render_image(&renderer, 64, 1);
        means[index] = image_mean(&image);
        image_free(&image);
        renderer_close(&renderer);
    }
    assert_near(means[0] / means[1], 1, 0.002);
}

// A ray that glass has carried past a portal is outside it, and as in pbrt sees no sky. So a pane in the
// portal's plane is dark, on every device.
static void a_refracted_ray_starts_beyond_its_surface(void **state) {
    const Path path =
        scratch_write(state, "pane.pbrt",
                      "Camera \"perspective\" \"float fov\" 10\n"
                      "Film \"rgb\" \"integer xresolution\" 8 \"integer yresolution\" 8 WorldBegin\n"
                      "LightSource \"infinite\" \"point3 portal\" [-1 -1 2  -1 1 2  1 1 2  1 -1 2]\n"
                      "Material \"thindielectric\" Shape \"trianglemesh\"\n"
                      "  \"point3 P\" [0 -9 2  9 0 2  0 9 2]");
    const DeviceKind kinds[] = {DEVICE_CPU, DEVICE_EMULATED};
    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        Renderer renderer;
        open_scene(&renderer, path.text, kinds[index], 2);
        Image image = render_image(&renderer, 64, 1);
        assert_near(image_mean(&image), 0.5, 0.01); // the pane covers half of the view
        image_free(&image);
        renderer_close(&renderer);
    }
}

static void without_a_card_cuda_fails_and_auto_says_why(void **state) {
    (void)state;
    if (device_card_count() > 0) {
        skip();
    }
    Error error;
    assert_null(device_open((DeviceChoice){.kind = DEVICE_CUDA}, &error));
    assert_int_equal(error.kind, ERROR_SYSTEM);
    assert_contains(error.message, "--device cpu");
    Device *device = device_open((DeviceChoice){.kind = DEVICE_AUTO}, &error);
    assert_non_null(device);
    assert_int_equal(device->kind, DEVICE_CPU);
    assert_true(strlen(device->fallback_reason) > 0);
    device_close(device);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_and_pass_size_do_not_change_the_bits),
        cmocka_unit_test(emulation_draws_the_samples_of_the_cpu),
        scratch_test(media_are_the_same_in_waves_and_in_whole_paths),
        scratch_test(a_refracted_ray_starts_beyond_its_surface),
        cmocka_unit_test(without_a_card_cuda_fails_and_auto_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
