// What pbrt-v4's syntax, state and names mean. The conformance scenes check the images.
#include "import/pbrt/tokens.h"
#include "scene/shapes.h"
#include "tests/support/pbrt_text.h"

#include <stdio.h>
#include <sys/stat.h>

static bool to_number(const char *text, double *number) {
    Tokenizer tokenizer;
    tokenizer_start(&tokenizer, text, strlen(text), 0);
    return token_to_number(&tokenizer.token, number);
}

static void numbers_agree_with_the_c_library(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int trial = 0; trial < 30000; trial++) {
        const double mantissa = random_float(&seed) - 0.5;
        const double value = mantissa * pow(10, 60 * random_float(&seed) - 30);
        char text[128];
        snprintf(text, sizeof text, trial % 3 == 0 ? "%.*f" : (trial % 3 == 1 ? "%+.*E" : "%.*g"), trial % 40,
                 value);
        double number = 0;
        assert_true(to_number(text, &number));
        assert_near((float)number, (float)strtod(text, NULL), 0);
    }
    double number = 0;
    static const char *const wrong[] = {"-",   ".",    "e5", "1e",  "1e+",  "1.2.3",
                                        "1,5", "0x10", "1f", "--1", "\"1\""};
    for (size_t index = 0; index < COUNT_OF(wrong); index++) {
        assert_false(to_number(wrong[index], &number));
    }
    assert_true(to_number("-1.#IND00", &number) && isnan(number));
    assert_true(to_number("1e99999999999999999999999", &number) && isinf(number));
}

static void loose_spellings_mean_the_same(void **state) {
    Scene scene =
        import_text(state, "camera \"Perspective\" \" integer\tFOV \" [30]\r"
                           "Film\"rgb\"\"float xresolution\"[ 64.0 # a comment\r ]worldbegin\f"
                           "Material \"diffuse\" \"float reflectance\" .25 Translate [1 2 3]\n"
                           "Shape \"trianglemesh\" \"point P\" [0 0 0 1 0 0 0 1 0] \"normal N\" []\x1a");
    assert_near(scene.view.field_of_view, 30, 0);
    assert_int_equal(scene.view.width, 64);
    assert_vector(material_of(&scene, 0)->color.value, 0.25, 0.25, 0.25, 0);
    assert_vector(scene.vertices.items[1].position, 2, 2, 3, 0);
    scene_free(&scene);
}

static void positions_are_exact_beside_a_far_camera(void **state) {
    Scene scene = import_text(
        state, "MakeNamedMedium \"m\" \"string type\" \"uniformgrid\" \"float density\" 1"
               " \"point3 p0\" [1000000 0 0] \"point3 p1\" [1000002 2 2]\n"
               "LookAt 1000001 1 1  1000000 0 7  0 1 0 Camera \"perspective\" WorldBegin\n"
               "Translate 1000000 0 0 Shape \"trianglemesh\" \"point3 P\" [0.001 0 0 1 0 0 0 1 0]");
    assert_vector(scene.origin, 1000001, 1, 1, 0);
    assert_vector(scene.view.to_world.origin, 0, 0, 0, 0);
    assert_vector(scene.vertices.items[0].position, -0.999, -1, -1, 1e-7);
    assert_vector(scene.media.items[0].from_world.origin, 0.5, 0.5, 0.5, 0);
    scene_free(&scene);
}

static void names_may_be_used_before_they_are_defined(void **state) {
    Scene scene = import_text(
        state, "WorldBegin ObjectInstance \"o\" NamedMaterial \"mix\" MediumInterface \"fog\" \"\"\n"
               "ObjectBegin \"empty\" ObjectEnd ObjectBegin \"o\" Shape \"sphere\" \"texture alpha\" "
               "\"half\" ObjectEnd\n"
               "MakeNamedMaterial \"mix\" \"string type\" \"mix\" \"string materials\" [\"a\" \"b\"]\n"
               "MakeNamedMaterial \"b\" \"string type\" \"dielectric\"\n"
               "MakeNamedMaterial \"a\" \"string type\" \"diffuse\" \"texture reflectance\" \"half\"\n"
               "Texture \"half\" \"float\" \"constant\" \"float value\" 0.5\n"
               "MakeNamedMedium \"other\" \"string type\" \"homogeneous\" MakeNamedMedium \"fog\" \"string "
               "type\" \"homogeneous\"");
    const Mesh *mesh = &scene.meshes.items[0];
    const Material *mix = material_of(&scene, 0);
    assert_true(mix->parts[0] < mesh->material && mix->parts[1] < mesh->material);
    assert_vector(scene.materials.items[mix->parts[0]].color.value, 0.5, 0.5, 0.5, 0);
    assert_int_equal(scene.materials.items[mix->parts[1]].kind, MATERIAL_DIELECTRIC);
    assert_true(mesh->alpha.value == 0.5F && mesh->alpha.texture == NONE);
    assert_true(mesh->inside_medium == 1 && mesh->outside_medium == NONE);
    assert_true(mesh->object == 2 && scene.instances.items[0].object == 2);
    scene_free(&scene);
}

static void attribute_gives_defaults_within_its_scope(void **state) {
    Scene scene =
        import_text(state, "WorldBegin Attribute \"shape\" \"float radius\" 2 \"string unknown\" \"x\"\n"
                           "AttributeBegin Attribute \"shape\" \"float radius\" 3 Shape \"sphere\"\n"
                           "Shape \"sphere\" \"float radius\" 4 AttributeEnd\n"
                           "Attribute \"light\" \"float radius\" 5 Shape \"sphere\"");
    assert_vector(make_vec3(scene.quadrics.items[0].radius, scene.quadrics.items[1].radius,
                            scene.quadrics.items[2].radius),
                  3, 4, 2, 0);
    scene_free(&scene);
}

static void include_changes_the_state_and_import_does_not(void **state) {
    assert_int_equal(mkdir(scratch_path(state, "parts").text, 0700), 0);
    scratch_write(state, "parts/move.pbrt", "Translate 1 0 0");
    scratch_write(state, "parts/outer.pbrt", "Include \"parts\\\\move.pbrt\" Shape \"sphere\"");
    Scene scene = import_text(
        state, "WorldBegin Import \"parts/outer.pbrt\" Include \"parts/outer.pbrt\" Shape \"sphere\"");
    assert_int_equal(scene.quadrics.count, 3);
    for (size_t index = 0; index < 3; index++) {
        assert_vector(scene.quadrics.items[index].placement.to_world.origin, 1, 0, 0, 0);
    }
    scene_free(&scene);
}

static void constant_factors_cost_no_texture(void **state) {
    Scene scene =
        import_text(state, "WorldBegin Texture \"c\" \"spectrum\" \"checkerboard\"\n"
                           "Texture \"s\" \"spectrum\" \"scale\" \"texture tex\" \"c\" \"float scale\" 0.25\n"
                           "Material \"diffuse\" \"texture reflectance\" \"s\" Shape \"sphere\"");
    assert_int_equal(scene.textures.count, 1);
    assert_int_equal(material_of(&scene, 0)->color.texture, 0);
    assert_vector(material_of(&scene, 0)->color.value, 0.25, 0.25, 0.25, 0);
    scene_free(&scene);
}

// 0.1 x 100 is 10 in pbrt's floats, and just over 10 in doubles.
static void a_crop_has_pbrts_pixels(void **state) {
    static const char *const crops[] = {"\"float cropwindow\" [0.555 0.1 0 2]",
                                        "\"integer pixelbounds\" [10 56 -5 720]"};
    for (size_t index = 0; index < COUNT_OF(crops); index++) {
        char text[256];
        snprintf(text, sizeof text, "Film \"rgb\" \"integer xresolution\" 100 %s WorldBegin", crops[index]);
        Scene scene = import_text(state, text);
        const CropWindow crop = scene.view.crop;
        assert_true(ceil(100 * crop.left) == 10 && ceil(100 * crop.right) == 56 && crop.top == 0 &&
                    crop.bottom == 1);
        scene_free(&scene);
    }
}

// The expected colours come from integrating the CIE's tables at 1 nm.
static void spectra_have_their_known_colours(void **state) {
    scratch_write(state, "flat.spd", "# nm value\r\n300 0.4\r\n900 0.4");
    Scene scene = import_text(
        state, "WorldBegin LightSource \"point\" \"blackbody I\" 2700\n"
               "LightSource \"point\" \"spectrum I\" \"flat.spd\"\n"
               "Material \"diffuse\" \"spectrum reflectance\" [300 0.4 900 0.4] Shape \"sphere\"\n"
               "ColorSpace \"rec2020\" LightSource \"point\" \"rgb I\" [0.6274 0.0691 0.0164]");
    assert_vector(scene.lights.items[0].color, 1.935, 0.804, 0.192, 0.002);
    assert_vector(scene.lights.items[1].color, 1.205, 0.948, 0.909, 0.002);
    assert_vector(material_of(&scene, 0)->color.value, 0.4, 0.4, 0.4, 1e-5);
    assert_vector(scene.lights.items[2].color, 1, 0, 0, 1e-3); // sRGB's red, from ITU-R BT.2087
    scene_free(&scene);
}

static void white_balance_makes_its_own_light_white(void **state) {
    Scene scene = import_text(
        state,
        "Film \"rgb\" \"float whitebalance\" 3000 WorldBegin LightSource \"point\" \"blackbody I\" 3000");
    assert_vector(transform_vector(&scene.view.color, scene.lights.items[0].color), 1, 1, 1, 0.003);
    scene_free(&scene);
}

static void a_patch_emits_its_whole_power_once(void **state) {
    Scene scene = import_text(state, "WorldBegin AreaLightSource \"diffuse\" \"float power\" 6\n"
                                     "Shape \"bilinearmesh\" \"point3 P\" [0 0 0  2 0 0  0 1 0  1 1 0]");
    const Emitter *emitter = &scene.emitters.items[scene.meshes.items[0].emitter];
    assert_near(emitter->radiance.value.x, 6 / (M_PI * 1.5), 1e-5);
    assert_near(emitter->power, 0, 0);
    scene_free(&scene);
}

static void hot_cells_glow_by_plancks_law(void **state) {
    Scene scene = import_text(
        state, "WorldBegin MakeNamedMedium \"m\" \"string type\" \"uniformgrid\" \"integer nx\" 2\n"
               "\"float density\" [3 4] \"float temperature\" [1510 50] \"float Lescale\" [2 2]\n"
               "\"float temperatureoffset\" 10 \"float temperaturescale\" 2");
    const MediumCell *cells = scene.medium_cells.items;
    const double brightness = 2 * 106.857 * 0.4160;
    assert_vector(multiply(cells[0].emission, scene.media.items[0].emission), 1.771 * brightness,
                  0.844 * brightness, 0.272 * brightness, 0.3);
    assert_true(is_zero(cells[1].emission) && cells[1].scattering.x == 4);
    scene_free(&scene);
}

static void a_cloud_is_solid_at_its_base_and_thin_at_its_top(void **state) {
    Scene scene =
        import_with_warning(state, "WorldBegin MakeNamedMedium \"m\" \"string type\" \"cloud\"", "cloud");
    const size_t side = scene.media.items[0].size[0];
    for (size_t x = 0; x < side; x++) {
        assert_near(scene.medium_cells.items[x].scattering.x, 1, 0.02);
        assert_near(scene.medium_cells.items[x + side * (side - 1)].scattering.x, 0, 0.04);
    }
    scene_free(&scene);
}

// The lensmaker's equation gives 100 mm for a thin lens of radii 100 and index 1.5.
static void a_lens_file_gives_the_field_of_view_and_the_pupil(void **state) {
    scratch_write(state, "lens.dat", "0 0 0 20\n100 0 1.5 30\n-100 90 1 30\n");
    Scene scene = import_text(
        state, "Camera \"realistic\" \"string lensfile\" \"lens.dat\" \"float aperturediameter\" 8\n"
               "Film \"rgb\" \"integer xresolution\" 40 \"integer yresolution\" 30 \"float diagonal\" 50 "
               "WorldBegin");
    assert_near(scene.view.field_of_view, 2 * atan(0.15) * 180 / M_PI, 1e-3);
    assert_near(scene.view.lens_radius, 0.004, 1e-7);
    scene_free(&scene);
}

static void many_meshes_and_names_keep_their_order(void **state) {
    enum {
        COUNT = 1500 // more than one batch
    };
    scratch_write(state, "one.ply",
                  "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
                  "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 "
                  "0\n1 0 0\n0 1 0\n3 0 1 2\n");
    static char text[COUNT * 200] = "WorldBegin\n";
    for (size_t index = 0, used = strlen(text); index < COUNT; index++) {
        used += (size_t)sprintf(
            text + used,
            "Translate 1 0 0 NamedMaterial \"m%zu\" Shape \"plymesh\" \"string filename\" \"one.ply\"\n"
            "MakeNamedMaterial \"m%zu\" \"string type\" \"dielectric\" \"float eta\" 1.%04zu\n",
            index, COUNT - 1 - index, COUNT - 1 - index);
    }
    Scene scene = import_text(state, text);
    for (size_t index = 0; index < COUNT; index++) {
        assert_near(material_of(&scene, index)->index, 1 + 1e-4 * (double)index, 1e-6);
        assert_near(scene.vertices.items[3 * index].position.x, (double)index + 1, 0);
    }
    scene_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(numbers_agree_with_the_c_library),
        scratch_test(loose_spellings_mean_the_same),
        scratch_test(positions_are_exact_beside_a_far_camera),
        scratch_test(names_may_be_used_before_they_are_defined),
        scratch_test(attribute_gives_defaults_within_its_scope),
        scratch_test(include_changes_the_state_and_import_does_not),
        scratch_test(constant_factors_cost_no_texture),
        scratch_test(a_crop_has_pbrts_pixels),
        scratch_test(spectra_have_their_known_colours),
        scratch_test(white_balance_makes_its_own_light_white),
        scratch_test(a_patch_emits_its_whole_power_once),
        scratch_test(hot_cells_glow_by_plancks_law),
        scratch_test(a_cloud_is_solid_at_its_base_and_thin_at_its_top),
        scratch_test(a_lens_file_gives_the_field_of_view_and_the_pupil),
        scratch_test(many_meshes_and_names_keep_their_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
