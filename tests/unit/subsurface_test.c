// Solids that light walks about in.
#include "base/memory.h"
#include "tests/support/rendering.h"

#include <stdio.h>

static const DeviceKind KINDS[] = {DEVICE_CPU, DEVICE_EMULATED};

static const double WINDOW = 0.7;

// The ball fills the picture, almost to its rim, under a sky of 1.
static void open_ball(void **state, Renderer *renderer, DeviceKind kind, const char *material) {
    char text[1024];
    snprintf(
        text, sizeof text,
        "Translate 0 0 4 Camera \"orthographic\" \"float screenwindow\" [%g %g %g %g] PixelFilter \"box\"\n"
        "Film \"rgb\" \"integer xresolution\" 8 \"integer yresolution\" 8 WorldBegin LightSource "
        "\"infinite\"\n"
        "Material \"subsurface\" %s Shape \"sphere\"",
        -WINDOW, WINDOW, -WINDOW, WINDOW, material);
    open_scene(renderer, scratch_write(state, "ball.pbrt", text).text, kind, 2);
}

static double ball_brightness(void **state, DeviceKind kind, const char *material) {
    Renderer renderer;
    open_ball(state, &renderer, kind, material);
    Image image = render_image(&renderer, 256, 1);
    const double mean = image_mean(&image);
    image_free(&image);
    renderer_close(&renderer);
    return mean;
}

#define CLEAR "\"rgb sigma_a\" [0 0 0] \"rgb sigma_s\" [3 3 3] "

// A rough boundary loses what its facets would scatter a second time.
static void a_ball_that_absorbs_nothing_vanishes_in_a_furnace(void **state) {
    const struct {
        const char *material;
        double tolerance;
    } cases[] = {
        {CLEAR, 0.005},
        {CLEAR "ReverseOrientation", 0.005},
        {CLEAR "\"float roughness\" 0.04", 0.015},
        {CLEAR "\"float roughness\" 0.04 ReverseOrientation", 0.015},
        {CLEAR "\"float eta\" 1.8 \"float g\" 0.7", 0.005},
        {CLEAR "\"float eta\" 1", 0.005},
        {CLEAR "\"float eta\" 0.8", 0.005},
        {CLEAR "\"float scale\" 0", 0.005},
        {CLEAR "\"float scale\" 100", 0.01},
        {"\"rgb sigma_a\" [0 0 0] \"rgb sigma_s\" [1 2 4]", 0.015},
        {"\"rgb reflectance\" [1 1 1] \"rgb mfp\" [0.3 0.3 0.3]", 0.005},
    };
    for (size_t index = 0; index < COUNT_OF(KINDS) * COUNT_OF(cases); index++) {
        const char *material = cases[index / 2].material;
        const double brightness = ball_brightness(state, KINDS[index % 2], material);
        if (!(fabs(brightness - 1) < cases[index / 2].tolerance)) {
            fail_msg("%s gives %g on device %zu", material, brightness, index % 2);
        }
    }
}

// Chandrasekhar's H-function, by its integral form (Stibbs and Weir 1959).
static double h_function(double albedo, double cosine) {
    const int steps = 1000;
    double sum = 0;
    for (int step = 0; step < steps; step++) {
        const double angle = M_PI / 2 * (step + 0.5) / steps;
        sum += log(1 - albedo * angle / tan(angle)) / (pow(cos(angle), 2) + pow(cosine * sin(angle), 2));
    }
    return exp(-cosine * sum / (2 * steps));
}

// With an index of 1, a ball that is a thousand steps deep is a half-space, whose albedo is known exactly.
static void a_thick_ball_has_the_albedo_of_a_half_space(void **state) {
    const double albedo = 0.9;
    double expected = 0;
    for (int row = 0; row < 8; row++) {
        for (int column = 0; column < 8; column++) {
            const double radius = WINDOW / 8 * hypot(row + 0.5, column + 0.5);
            expected += (1 - sqrt(1 - albedo) * h_function(albedo, sqrt(1 - radius * radius))) / 64;
        }
    }
    const char *material = "\"rgb sigma_a\" [100 100 100] \"rgb sigma_s\" [900 900 900] \"float eta\" 1";
    assert_near(ball_brightness(state, DEVICE_CPU, material), expected, 0.008);
}

static void layers_show_the_surface_and_its_colour(void **state) {
    for (size_t kind = 0; kind < COUNT_OF(KINDS); kind++) {
        Renderer renderer;
        open_ball(state, &renderer, KINDS[kind],
                  "\"rgb reflectance\" [0.7 0.4 0.2] \"rgb mfp\" [0.1 0.1 0.1]");
        RenderSettings settings = render_settings_default(&renderer.scene.view);
        settings.end_sample = 64;
        settings.film.layers = LAYERS_OF_SIGHTS;
        RenderResult result;
        Error error;
        assert_succeeds(render_choose_sampler(&renderer, NULL, 1, &settings, &error), error);
        assert_succeeds(render(&renderer, &settings, &result, &error), error);
        const Image *layers = result.images.layers;
        const size_t middle = 4 * 8 + 4;
        assert_near(layers[LAYER_DEPTH].floats[middle], 3.01, 0.005);
        assert_near(layers[LAYER_NORMAL].floats[3 * middle + 2], -0.99, 0.005);
        assert_near(layers[LAYER_ALBEDO].floats[3 * middle], 0.7, 0.04);
        assert_near(layers[LAYER_ALBEDO].floats[3 * middle + 2], 0.2, 0.04);
        render_result_free(&result);
        renderer_close(&renderer);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_ball_that_absorbs_nothing_vanishes_in_a_furnace),
        scratch_test(a_thick_ball_has_the_albedo_of_a_half_space),
        scratch_test(layers_show_the_surface_and_its_colour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
