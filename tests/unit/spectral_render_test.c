// Renders with wavelengths: a prism's angles, and all that must work as it does in RGB.
#include "base/memory.h"
#include "tests/support/rendering.h"

#include <stdio.h>

static const DeviceKind KINDS[] = {DEVICE_CPU, DEVICE_EMULATED};

// The camera sees x from -1 to 1, along z. Its rays enter the prism squarely, and leave by a face at 30
// degrees that crosses the axis 10 before a glowing stripe.
#define PRISM                                                                                              \
    "Camera \"orthographic\" \"float screenwindow\" [-1 1 -0.1 0.1] PixelFilter \"box\"\n"                 \
    "Film \"rgb\" \"integer xresolution\" 64 \"integer yresolution\" 1\n"                                  \
    "Integrator \"path\" \"integer maxdepth\" 2 WorldBegin\n"                                              \
    "Material \"dielectric\" \"spectrum eta\" \"glass-F11\"\n"                                             \
    "Shape \"trianglemesh\" \"point3 P\" [-2 -9 0.5  -2 9 0.5  2 0 0.5]\n"                                 \
    "Shape \"trianglemesh\" \"point3 P\" [-2 9 3.154701  -2 -9 3.154701  2 0 0.845299]\n"                  \
    "AreaLightSource \"diffuse\" \"spectrum L\" [%g 0  %g 1  %g 0] \"bool twosided\" true\n"               \
    "Material \"diffuse\" Shape \"bilinearmesh\" \"point3 P\" [-6.7 -1 12  -6.5 -1 12  -6.7 1 12  -6.5 1 " \
    "12]"

static double brightest_x(const Image *row) {
    double sum = 0;
    double moment = 0;
    for (size_t index = 0; index < 3 * (size_t)row->width; index++) {
        const size_t column = index / 3;
        sum += fabsf(row->floats[index]);
        moment += fabsf(row->floats[index]) * ((2 * (double)column + 1) / row->width - 1);
    }
    return moment / sum;
}

// The indices are those of Schott's catalogue for SF11, at Fraunhofer's lines F, d and C. The tolerance is
// 0.0007 of the index.
static void a_prism_bends_each_wavelength_by_snells_law(void **state) {
    const struct {
        double wavelength, index;
    } lines[] = {{486.1, 1.80645}, {587.6, 1.78472}, {656.3, 1.77599}};
    for (size_t number = 0; number < COUNT_OF(lines); number++) {
        const double wavelength = lines[number].wavelength;
        char text[1024];
        snprintf(text, sizeof text, PRISM, wavelength - 4, wavelength, wavelength + 4);
        Renderer renderer;
        open_scene(&renderer, scratch_write(state, "prism.pbrt", text).text, KINDS[number % 2], 2);
        Image image = render_image(&renderer, 4096, 1);
        const double slope = tan(asin(lines[number].index / 2) - M_PI / 6);
        assert_near(brightest_x(&image), (10 * slope - 6.6) / (1 - slope * tan(M_PI / 6)), 0.02);
        image_free(&image);
        renderer_close(&renderer);
    }
}

// A coloured floor and a ball of flint, under a sky and a fluorescent lamp.
static const char STAGE[] =
    "LookAt 0 2 -5  0 0.6 0  0 1 0 Camera \"perspective\" \"float fov\" 45\n"
    "Film \"rgb\" \"integer xresolution\" 16 \"integer yresolution\" 12 WorldBegin\n"
    "LightSource \"infinite\" \"rgb L\" [0.1 0.2 0.3]\n"
    "Material \"diffuse\" \"rgb reflectance\" [0.7 0.4 0.2]\n"
    "Shape \"bilinearmesh\" \"point3 P\" [-2 0 -2  2 0 -2  -2 0 2  2 0 2]\n"
    "Translate 0 1 0 Material \"dielectric\" \"spectrum eta\" \"glass-F11\" Shape \"sphere\" \"float "
    "radius\" 0.7\n"
    "Translate 0 4 0 Material \"diffuse\"\n"
    "AreaLightSource \"diffuse\" \"spectrum L\" \"stdillum-F11\" \"float scale\" 20 Shape \"sphere\"";

static void open_stage(void **state, Renderer *renderer, DeviceKind kind, int thread_count) {
    open_scene(renderer, scratch_write(state, "stage.pbrt", STAGE).text, kind, thread_count);
    assert_true(renderer->compiled.tables.features & FEATURE_SPECTRA);
}

static RenderSettings settings_for(Renderer *renderer, uint32_t samples, Use light_tracing) {
    RenderSettings settings = render_settings_default(&renderer->scene.view);
    settings.end_sample = samples;
    settings.light_tracing = light_tracing;
    Error error;
    assert_succeeds(render_choose_sampler(renderer, NULL, 1, &settings, &error), error);
    return settings;
}

static FilmImages images_of(Renderer *renderer, RenderSettings settings) {
    RenderResult result;
    Error error;
    assert_succeeds(render(renderer, &settings, &result, &error), error);
    assert_near(result.dropped_samples, 0, 0);
    const FilmImages images = result.images;
    result.images = (FilmImages){0};
    render_result_free(&result);
    return images;
}

static double channel_mean(const Image *image, uint32_t channel) {
    double sum = 0;
    for (size_t pixel = 0; pixel < image_pixel_count(image); pixel++) {
        sum += image->floats[pixel * image->channels + channel];
    }
    return sum / (double)image_pixel_count(image);
}

static void light_paths_do_not_change_the_colours(void **state) {
    for (size_t kind = 0; kind < COUNT_OF(KINDS); kind++) {
        Renderer renderer;
        open_stage(state, &renderer, KINDS[kind], 2);
        FilmImages without = images_of(&renderer, settings_for(&renderer, 1024, USE_OFF));
        FilmImages with = images_of(&renderer, settings_for(&renderer, 1024, USE_ON));
        assert_true(share_differing(&with.image, &without.image) > 0.05);
        for (uint32_t channel = 0; channel < 3; channel++) {
            assert_near(channel_mean(&with.image, channel) / channel_mean(&without.image, channel), 1, 0.02);
        }
        film_images_free(&without);
        film_images_free(&with);
        renderer_close(&renderer);
    }
}

static void resuming_with_other_threads_changes_no_bit(void **state) {
    const Use uses[] = {USE_OFF, USE_ON};
    for (size_t use = 0; use < COUNT_OF(uses); use++) {
        const Path checkpoint = scratch_path(state, use ? "with" : "without");
        Renderer renderer;
        open_stage(state, &renderer, DEVICE_CPU, 1);
        FilmImages unbroken = images_of(&renderer, settings_for(&renderer, 24, uses[use]));
        RenderSettings settings = settings_for(&renderer, 7, uses[use]);
        settings.checkpoint_path = checkpoint.text;
        FilmImages begun = images_of(&renderer, settings);
        renderer_close(&renderer);

        open_stage(state, &renderer, DEVICE_CPU, 3);
        settings = settings_for(&renderer, 24, uses[use]);
        settings.checkpoint_path = checkpoint.text;
        FilmImages resumed = images_of(&renderer, settings);
        assert_same_bits(&resumed.image, &unbroken.image);
        film_images_free(&unbroken);
        film_images_free(&begun);
        film_images_free(&resumed);
        renderer_close(&renderer);
    }
}

static void a_checkpoint_in_rgb_is_not_resumed_with_wavelengths(void **state) {
    const Path stage = scratch_write(state, "stage.pbrt", STAGE);
    const char *const uses[] = {"auto", "on", "off"};
    for (size_t use = 0; use < COUNT_OF(uses); use++) {
        const Run run = run_evenray("render %s --device cpu --spp %zu --spectral %s --checkpoint %s -o %s",
                                    stage.text, use + 1, uses[use], scratch_path(state, "film").text,
                                    scratch_path(state, "out.pfm").text);
        assert_int_equal(run.status, strcmp(uses[use], "off") == 0 ? 2 : 0);
    }
}

static void a_crop_has_the_bits_of_the_whole(void **state) {
    Renderer renderer;
    open_stage(state, &renderer, DEVICE_CPU, 2);
    RenderSettings settings = settings_for(&renderer, 8, USE_OFF);
    FilmImages whole = images_of(&renderer, settings);
    const ImageRegion region = settings.region = (ImageRegion){5, 3, 7, 6};
    FilmImages crop = images_of(&renderer, settings);
    for (size_t row = 0; row < region.height; row++) {
        assert_memory_equal(crop.image.floats + 3 * row * region.width,
                            whole.image.floats + 3 * ((region.y + row) * whole.image.width + region.x),
                            3 * sizeof(float) * region.width);
    }
    film_images_free(&whole);
    film_images_free(&crop);
    renderer_close(&renderer);
}

static FilmImages cut_out(void **state, DeviceKind kind, Use spectral) {
    const Path path = scratch_write(
        state, "ball.pbrt",
        "Translate 0 0 4 Camera \"orthographic\" Film \"rgb\" \"integer xresolution\" 8 \"integer "
        "yresolution\" 8\n"
        "WorldBegin LightSource \"infinite\"\n"
        "Material \"diffuse\" \"rgb reflectance\" [0.7 0.4 0.2] Shape \"sphere\" \"float radius\" 0.6");
    Renderer renderer;
    (spectral == USE_ON ? open_spectral_scene : open_scene)(&renderer, path.text, kind, 2);
    RenderSettings settings = settings_for(&renderer, 2048, USE_OFF);
    settings.film.layers = (1 << LAYER_COUNT) - 1;
    settings.hides_sky = true;
    const FilmImages images = images_of(&renderer, settings);
    renderer_close(&renderer);
    return images;
}

// Under a white sky, one bounce gives back the colour itself.
static void layers_and_a_hidden_sky_are_as_in_rgb(void **state) {
    for (size_t kind = 0; kind < COUNT_OF(KINDS); kind++) {
        FilmImages rgb = cut_out(state, KINDS[kind], USE_AUTO);
        FilmImages spectral = cut_out(state, KINDS[kind], USE_ON);
        for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
            assert_near(share_differing(&spectral.layers[layer], &rgb.layers[layer]), 0, 0);
        }
        assert_near(spectral.image.floats[0], 0, 0);
        for (uint32_t channel = 0; channel < 3; channel++) {
            assert_near(channel_mean(&spectral.image, channel) / channel_mean(&rgb.image, channel), 1, 0.01);
        }
        film_images_free(&rgb);
        film_images_free(&spectral);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_prism_bends_each_wavelength_by_snells_law),
        scratch_test(light_paths_do_not_change_the_colours),
        scratch_test(resuming_with_other_threads_changes_no_bit),
        scratch_test(a_checkpoint_in_rgb_is_not_resumed_with_wavelengths),
        scratch_test(a_crop_has_the_bits_of_the_whole),
        scratch_test(layers_and_a_hidden_sky_are_as_in_rgb),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
