// From colours to spectra and back, the sensors, and which scenes are rendered with wavelengths.
#include "compile/compile.h"
#include "import/pbrt/sensors.h"
#include "kernels/spectrum/spectrum.h"
#include "scene/colorimetry.h"
#include "scene/spectra.h"
#include "tests/support/pbrt_text.h"

static const SpectrumTables *spectrum_tables(void) {
    static Scene scene = {.choices.spectral = USE_ON};
    static CompiledScene compiled = {.scene = &scene};
    Error error;
    assert_succeeds(compiled.tables.spectra.uplift || compile_spectra(&compiled, NULL, &error), error);
    return &compiled.tables.spectra;
}

typedef Spectrum Uplift(const SpectrumTables *tables, Vec3 color, Band band);

// The spectrum must stay within `bound`.
static Vec3 round_trip(Uplift *uplift, Vec3 color, float bound) {
    Vec3 sum = splat(0);
    for (Band band = 1; band <= WAVELENGTH_COUNT / 3; band++) {
        const Spectrum values = uplift(spectrum_tables(), color, band);
        assert_true(largest_component(negated(values)) <= 0 && largest_component(values) <= bound);
        sum = add(sum, spectrum_color(spectrum_tables(), values, band));
    }
    return scaled(sum, 3.0F / WAVELENGTH_COUNT);
}

static void assert_survives(Vec3 color) {
    const float size = largest_component(color);
    const Vec3 reflected = round_trip(reflectance_spectrum, color, 1);
    assert_vector(reflected, color.x, color.y, color.z, 0.01 * size);
    const Vec3 emitted = scaled(round_trip(amount_spectrum, scaled(color, 64), 128 * size), 1 / 64.0F);
    assert_vector(emitted, color.x, color.y, color.z, 0.005 * size);
}

static void random_colours_come_back_from_their_spectra(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int number = 0; number < 1000; number++) {
        const float red = random_float(&seed);
        const float green = random_float(&seed);
        assert_survives(scaled(make_vec3(red, green, random_float(&seed)), number % 4 == 0 ? 0.01F : 1));
    }
}

static void the_corners_of_the_gamut_come_back_too(void **state) {
    (void)state;
    for (int corner = 0; corner < 8; corner++) {
        assert_survives(make_vec3(corner & 1, corner >> 1 & 1, corner >> 2));
    }
}

// At 450, 550 and 650 nm, from pbrt-v4's tables.
static void colours_get_the_spectra_that_pbrt_gives_them(void **state) {
    (void)state;
    const struct {
        Vec3 color, values;
    } cases[] = {{{0.8F, 0.3F, 0.1F}, {0.126F, 0.327F, 0.834F}},
                 {{0.1F, 0.5F, 0.2F}, {0.194F, 0.485F, 0.067F}},
                 {{0.2F, 0.3F, 0.7F}, {0.678F, 0.291F, 0.239F}}};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        const Vec3 color = cases[index].color;
        const Vec3 coefficients = uplift_coefficients(spectrum_tables(), color, largest_component(color));
        for (int place = 0; place < 3; place++) {
            assert_near(uplift_curve(coefficients, 450 + 100 * place), component(cases[index].values, place),
                        0.003);
        }
    }
}

static float sensor_curve_at(const Sensor *sensor, int channel, float wavelength) {
    return even_spectrum_at((EvenSpectrum){sensor->curves[channel], SENSOR_ROWS, 380, 10}, wavelength) / 1000;
}

// The rows are pbrt-v4's, from the chart's 24 patches.
static void a_sensor_is_calibrated_as_in_pbrt(void **state) {
    (void)state;
    const Vec3 rows[] = {{1.619F, 0.262F, 0.164F}, {0.701F, 1.066F, -0.254F}, {0.191F, -0.438F, 1.995F}};
    const Sensor *sensor = SENSORS;
    while (strcmp(sensor->name, "nikon_d850") != 0) {
        sensor++;
    }
    Vec3 responses[WAVELENGTH_COUNT];
    sensor_tabulate(sensor, 6500, responses);
    for (uint32_t number = 0; number < WAVELENGTH_COUNT; number++) {
        const float at = wavelength_at((float)number + 0.5F);
        const Vec3 raw = {sensor_curve_at(sensor, 0, at), sensor_curve_at(sensor, 1, at),
                          sensor_curve_at(sensor, 2, at)};
        const Vec3 expected =
            color_from_xyz(make_vec3(dot(rows[0], raw), dot(rows[1], raw), dot(rows[2], raw)));
        assert_vector(responses[number], expected.x, expected.y, expected.z, 0.02);
    }
}

#define LAMP(spectrum) "WorldBegin LightSource \"point\" " spectrum
#define NAMED_LAMP(name) LAMP("\"spectrum I\" \"stdillum-" name "\"")
#define FLINT "Material \"dielectric\" \"spectrum eta\" \"glass-F11\" "
#define BALL "Shape \"sphere\""

// `warning` is what `spectral=off` says, or NULL if RGB serves.
static const struct {
    const char *text;
    const char *warning;
} SCENES[] = {
    {LAMP("\"rgb I\" [1 0 0]"), NULL},
    {LAMP("\"blackbody I\" 2000"), NULL},
    {LAMP("\"blackbody I\" 20000"), NULL},
    {LAMP("\"spectrum I\" [300 0 900 5]"), NULL},
    {NAMED_LAMP("A"), NULL},
    {NAMED_LAMP("D50"), NULL},
    {NAMED_LAMP("D65"), NULL},
    {NAMED_LAMP("F2"), "narrow bands"},
    {NAMED_LAMP("F11"), "narrow bands"},
    {LAMP("\"spectrum I\" [300 1  585 1  589 60  593 1  900 1]"), "narrow bands"},
    {"WorldBegin Material \"diffuse\" \"spectrum reflectance\" [300 0.3  545 0.3  550 1  555 0.3  900 "
     "0.3] " BALL,
     NULL},
    {"WorldBegin " FLINT BALL, "without dispersion"},
    {"WorldBegin " FLINT "Material \"diffuse\" " BALL, NULL},
    {"WorldBegin Material \"dielectric\" \"spectrum eta\" [300 1.5 900 1.5] " BALL, NULL},
    {"WorldBegin Material \"coateddiffuse\" \"spectrum eta\" \"glass-BK7\" " BALL, "without dispersion"},
    {"Film \"image\" WorldBegin " FLINT BALL, NULL},
    {"Film \"rgb\" \"string sensor\" \"canon_eos_100d\" WorldBegin", "standard observer"},
};

static void only_scenes_that_need_wavelengths_get_them(void **state) {
    for (size_t index = 0; index < COUNT_OF(SCENES); index++) {
        Scene scene = import_text(state, SCENES[index].text);
        if (scene_is_spectral(&scene) != (SCENES[index].warning != NULL)) {
            fail_msg("%s", SCENES[index].text);
        }
        scene_free(&scene);
    }
}

static void going_without_needed_wavelengths_is_warned_of(void **state) {
    for (size_t index = 0; index < COUNT_OF(SCENES); index++) {
        Scene scene = scene_empty();
        Warnings warnings = {0};
        Error error;
        scene.choices.spectral = USE_OFF;
        const Path path = scratch_write(state, "scene.pbrt", SCENES[index].text);
        assert_succeeds(import_scene(path.text, NULL, &scene, &warnings, &error), error);
        assert_false(scene_is_spectral(&scene));
        assert_int_equal(warnings.count, SCENES[index].warning != NULL);
        if (SCENES[index].warning) {
            assert_contains(warnings.items[0].message, SCENES[index].warning);
        }
        scene_free(&scene);
    }
}

static float index_at(const Scene *scene, float wavelength) {
    uint32_t number = 0;
    while (wavelength_at((float)number + 1) < wavelength) {
        number++;
    }
    return scene->spectra.values
        .items[(material_of(scene, 0)->index_spectrum - 1) * WAVELENGTH_COUNT + number];
}

// The extension defines its number as 20 over Abbe's, which is taken at Fraunhofer's lines d, F and C.
static void gltf_dispersion_gives_its_abbe_number(void **state) {
    const Path path = scratch_write(
        state, "glass.gltf",
        "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"mesh\": 0}],\n"
        "\"extensionsUsed\": [\"KHR_materials_dispersion\"],\n"
        "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"material\": 0}]}],\n"
        "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"}],\n"
        "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}], \"buffers\": [{\"byteLength\": 36, "
        "\"uri\":\n"
        "\"data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\"}],\n"
        "\"materials\": [{\"extensions\": {\"KHR_materials_ior\": {\"ior\": 1.6},\n"
        "\"KHR_materials_transmission\": {\"transmissionFactor\": 1},\n"
        "\"KHR_materials_volume\": {\"thicknessFactor\": 1},\n"
        "\"KHR_materials_dispersion\": {\"dispersion\": 0.5}}}]}");
    Scene scene = scene_empty();
    Warnings warnings = {0};
    Error error;
    assert_succeeds(import_scene(path.text, NULL, &scene, &warnings, &error), error);
    assert_int_equal(warnings.count, 0);
    assert_true(scene_is_spectral(&scene));
    assert_near(index_at(&scene, 587.56F), 1.6, 1e-4);
    assert_near(0.6 / (index_at(&scene, 486.13F) - index_at(&scene, 656.27F)), 40, 0.2);
    scene_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_colours_come_back_from_their_spectra),
        cmocka_unit_test(the_corners_of_the_gamut_come_back_too),
        cmocka_unit_test(colours_get_the_spectra_that_pbrt_gives_them),
        cmocka_unit_test(a_sensor_is_calibrated_as_in_pbrt),
        scratch_test(only_scenes_that_need_wavelengths_get_them),
        scratch_test(going_without_needed_wavelengths_is_warned_of),
        scratch_test(gltf_dispersion_gives_its_abbe_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
