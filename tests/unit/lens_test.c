// Cameras with a lens file: their light, focus and apertures, and the files that are refused.
#include "base/files.h"
#include "compile/compile.h"
#include "kernels/camera/lens.h"
#include "tests/support/pbrt_text.h"
#include "tests/support/rendering.h"

// A stop, and behind it a thin lens of 100 mm.
static const char SINGLET[] = "0 0 0 20\n100 0 1.5 30\n-100 90 1 30\n";

// Its stop lies between its two halves.
static const char PAIR[] = "100 4 1.5 30\n-400 10 1 30\n0 10 0 16\n400 4 1.5 30\n-100 70 1 30\n";

// The film is a millimetre across, under a sky of 1.
static Path write_scene(void **state, const char *lens, const char *camera, const char *world) {
    char text[1024];
    scratch_write(state, "lens.dat", lens);
    snprintf(text, sizeof text,
             "Camera \"realistic\" \"string lensfile\" \"lens.dat\" %s\n"
             "Film \"rgb\" \"integer xresolution\" 4 \"integer yresolution\" 4 \"float diagonal\" 1\n"
             "WorldBegin LightSource \"infinite\" %s",
             camera, world);
    return scratch_write(state, "scene.pbrt", text);
}

static double irradiance(Path scene, DeviceKind kind) {
    Renderer renderer;
    open_scene(&renderer, scene.text, kind, 2);
    assert_int_equal(renderer.warnings.count, 0);
    Image image = render_image(&renderer, 4096, 1);
    const double mean = image_mean(&image);
    image_free(&image);
    renderer_close(&renderer);
    return mean;
}

#define FAR "\"float focusdistance\" 1e4 "

static void the_film_gets_the_irradiance_of_the_f_number(void **state) {
    const Path wide = write_scene(state, SINGLET, FAR "\"float aperturediameter\" 10", "");
    assert_near(irradiance(wide, DEVICE_CPU) / (M_PI / (4 * 10 * 10)), 1, 0.01);
    const Path narrow = write_scene(state, SINGLET, FAR "\"float aperturediameter\" 0.1", "");
    assert_near(irradiance(narrow, DEVICE_EMULATED) / (M_PI / (4 * 1000 * 1000)), 1, 0.01);
}

static void rays_from_the_middle_of_the_film_meet_in_the_plane_of_focus(void **state) {
    Renderer renderer;
    open_scene(&renderer, write_scene(state, PAIR, "\"float focusdistance\" 0.7", "").text, DEVICE_CPU, 1);
    const Camera camera = compile_camera(&renderer.scene.view);
    const Vec2 samples[] = {{0.2F, 0.5F}, {0.5F, 0.8F}, {0.7F, 0.3F}};
    for (size_t index = 0; index < COUNT_OF(samples); index++) {
        const LensSample found =
            lens_sample(&renderer.scene.lens->tables, &camera.lens, make_vec2(0, 0), samples[index]);
        const Ray *ray = &found.ray;
        const double reach =
            hypotf(ray->origin.x, ray->origin.y) / hypotf(ray->direction.x, ray->direction.y);
        assert_true(found.weight > 0);
        assert_near(ray->origin.z + reach * ray->direction.z, 0.7, 1e-3);
    }
    renderer_close(&renderer);
}

static void assert_centred(const LensTables *lens) {
    const int side = 200;
    double sum = 0;
    double moments[2] = {0};
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++) {
            const Vec2 point = {(2.0F * column + 1) / side - 1, (2.0F * row + 1) / side - 1};
            sum += aperture_weight(lens, point);
            moments[0] += aperture_weight(lens, point) * point.x;
            moments[1] += aperture_weight(lens, point) * point.y;
        }
    }
    assert_near(hypot(moments[0], moments[1]) / sum, 0, 0.003);
}

static void each_aperture_is_centred_upright_and_as_bright_as_a_round_one(void **state) {
    const struct {
        const char *name;
        Vec2 open, closed;
    } shapes[] = {{"gaussian", {0.68F, 0.68F}, {0.73F, 0.73F}},
                  {"square", {0.48F, -0.48F}, {0, 0.52F}},
                  {"pentagon", {0, -0.77F}, {0, 0.67F}},
                  {"star", {-0.95F, 0}, {0.4F, 0}}};
    const double round = irradiance(write_scene(state, PAIR, "\"float aperturediameter\" 5", ""), DEVICE_CPU);
    for (size_t index = 0; index < COUNT_OF(shapes); index++) {
        char camera[128];
        snprintf(camera, sizeof camera, "\"float aperturediameter\" 5 \"string aperture\" \"%s\"",
                 shapes[index].name);
        const Path path = write_scene(state, PAIR, camera, "");
        assert_near(irradiance(path, index % 2 ? DEVICE_EMULATED : DEVICE_CPU) / round, 1, 0.01);
        Renderer renderer;
        open_scene(&renderer, path.text, DEVICE_CPU, 1);
        const LensTables *lens = &renderer.scene.lens->tables;
        assert_centred(lens);
        assert_true(aperture_weight(lens, shapes[index].open) > 0);
        assert_near(aperture_weight(lens, shapes[index].closed), 0, 0);
        renderer_close(&renderer);
    }
}

// Although the stop blocks many of the picture's rays, and dims all the others.
static void layers_are_not_dimmed_by_the_lens(void **state) {
    const Path path = write_scene(state, SINGLET, "\"string aperture\" \"star\"",
                                  "Material \"diffuse\" \"rgb reflectance\" [0.5 0.5 0.5]\n"
                                  "Shape \"trianglemesh\" \"point3 P\" [-9 -9 3  9 -9 3  0 9 3]");
    const DeviceKind kinds[] = {DEVICE_CPU, DEVICE_EMULATED};
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        Renderer renderer;
        open_scene(&renderer, path.text, kinds[kind], 2);
        RenderSettings settings = render_settings_default(&renderer.scene.view);
        settings.end_sample = 64;
        settings.film.layers = LAYERS_OF_SIGHTS | 1 << LAYER_COVERAGE;
        RenderResult result;
        Error error;
        assert_succeeds(render_choose_sampler(&renderer, NULL, 1, &settings, &error) &&
                            render(&renderer, &settings, &result, &error),
                        error);
        assert_near(image_mean(&result.images.layers[LAYER_ALBEDO]), 0.5, 0.01);
        assert_near(image_mean(&result.images.layers[LAYER_COVERAGE]), 1, 0.02);
        assert_near(image_mean(&result.images.layers[LAYER_DEPTH]), 2.9, 0.05);
        render_result_free(&result);
        renderer_close(&renderer);
    }
}

static void each_fault_of_a_lens_is_named(void **state) {
    const struct {
        const char *lens, *camera, *words;
    } cases[] = {
        {"# nothing\n", "", "from 1 to 64 surfaces, not 0"},
        {"100 0 1.5 30\n-100 90 1\n", "", "has 7 numbers"},
        {"radius thickness index diameter\n", "", "lens.dat:1:1: expected a number"},
        {"100 0 1,5 30\n", "", "decimal points"},
        {"100 0 1.5 30\n-100 90 nan 30\n", "", "lens.dat:2:9: expected a number"},
        {"100 0 1.5 30\n-100 90 1 0\n", "", "surface 2 of the lens needs a diameter above 0"},
        {"100 0 -1.5 30\n-100 90 1 30\n", "", "surface 1 of the lens needs"},
        {"-100 0 1.5 30\n100 90 1 30\n", "", "a converging lens"},
        {SINGLET, "\"float focusdistance\" 0.3", "nearer than 0.4 metres"},
        {"10 90 1.5 10\n-1000 1 1 10\n", "", "inside this lens"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        assert_import_refused(write_scene(state, cases[index].lens, cases[index].camera, "").text,
                              cases[index].words);
    }
    char many[1024] = "";
    for (size_t row = 0; row <= LENS_SURFACE_LIMIT; row++) {
        snprintf(many + 8 * row, sizeof many - 8 * row, "0 1 0 9\n");
    }
    assert_import_refused(write_scene(state, many, "", "").text, "from 1 to 64 surfaces, not 65");
    Error error;
    assert_succeeds(file_write(scratch_path(state, "black.pfm").text, "Pf\n1 1\n-1\n\0\0\0\0", 14, &error),
                    error);
    assert_import_refused(write_scene(state, SINGLET, "\"string aperture\" \"black.pfm\"", "").text,
                          "is black");
}

static void options_that_a_lens_cannot_follow_are_refused(void **state) {
    const Path path = write_scene(state, SINGLET, "", "");
    const struct {
        const char *options, *words;
        int status;
    } cases[] = {{"--focus 0.2", "cannot focus at 0.2", 2},
                 {"--background transparent", "give --fov", 2},
                 {"--background transparent --fov 30", "", 0},
                 {"--aperture 0 --focus 2", "", 0}};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        const Run run = run_evenray("render %s --device cpu --spp 1 -o %s %s", path.text,
                                    scratch_path(state, "out.exr").text, cases[index].options);
        assert_contains(run.output, cases[index].words);
        assert_int_equal(run.status, cases[index].status);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_film_gets_the_irradiance_of_the_f_number),
        scratch_test(rays_from_the_middle_of_the_film_meet_in_the_plane_of_focus),
        scratch_test(each_aperture_is_centred_upright_and_as_bright_as_a_round_one),
        scratch_test(layers_are_not_dimmed_by_the_lens),
        scratch_test(each_fault_of_a_lens_is_named),
        scratch_test(options_that_a_lens_cannot_follow_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
