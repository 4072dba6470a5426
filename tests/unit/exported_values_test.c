// Geometry and values as exporters really write them. Most scenes are a grey card that fills the frame under
// a white sky, so that every pixel should be the card's reflectance whatever else is wrong with the file.
#include "tests/support/rendering.h"

#include <stdio.h>

#define SKY "LightSource \"infinite\" \"rgb L\" [1 1 1]\n"
#define CORNERS "\"point3 P\" [-2 -2 0  2 -2 0  2 2 0  -2 2 0] "
#define MESH(indices) "Shape \"trianglemesh\" " CORNERS "\"integer indices\" [" indices "] "
#define CARD MESH("0 2 1  0 3 2")
#define PLY(name) "Shape \"plymesh\" \"string filename\" \"" name "\" "
#define GLOWING(radiance, shapes) \
    "AttributeBegin AreaLightSource \"diffuse\" " radiance " " shapes " AttributeEnd "
#define IMAGE(type, name) "Texture \"t\" \"" type "\" \"imagemap\" \"string filename\" \"" name "\" "
// Alone, it makes the card's middle 0.5.
#define SUN "LightSource \"distant\" \"rgb L\" [3.14159 3.14159 3.14159] "

typedef struct {
    const char *world;
    double mean;
    double tolerance; // where it is not 0.01
} Case;

static const char camera[] = "LookAt 0 0 -4  0 0 0  0 1 0  Camera \"perspective\" \"float fov\" 10\n"
                             "Film \"rgb\" \"integer xresolution\" 8 \"integer yresolution\" 8  WorldBegin\n";

static bool renders_right(const char *path, DeviceKind device, const Case *scene) {
    const RendererSource source = {.path = path, .device = {.kind = device, .thread_count = 1}};
    Renderer renderer;
    RenderResult result = {0};
    Error error = {0};
    bool is_right = renderer_open(&renderer, &source, &error);
    RenderSettings settings = render_settings_default(&renderer.scene.view);
    settings.end_sample = 64;
    is_right = is_right && render_choose_sampler(&renderer, NULL, 1, &settings, &error) &&
               render(&renderer, &settings, &result, &error);
    const size_t count = 3 * image_pixel_count(&result.images.image);
    double mean = 0;
    for (size_t index = 0; index < count; index++) {
        is_right = is_right && result.images.image.floats[index] >= 0;
        mean += result.images.image.floats[index] / (double)count;
    }
    is_right =
        is_right && result.dropped_samples == 0 && fabs(mean - scene->mean) <= fmax(scene->tolerance, 0.01);
    if (!is_right) {
        print_error("%.400s\n  on device %d: mean %g for %g, %g dropped. %s\n", scene->world, (int)device,
                    mean, scene->mean, result.dropped_samples, error.message);
    }
    render_result_free(&result);
    renderer_close(&renderer);
    return is_right;
}

static void assert_all_render_right(void **state, const Case *cases, size_t count) {
    size_t faults = 0;
    for (size_t index = 0; index < count; index++) {
        Error error;
        char *text = memory_print(&error, "%s%s", camera, cases[index].world);
        const Path path = scratch_write(state, "scene.pbrt", text);
        free(text);
        faults += !renders_right(path.text, DEVICE_CPU, &cases[index]);
        faults += !renders_right(path.text, DEVICE_EMULATED, &cases[index]);
    }
    assert_int_equal(faults, 0);
}

// The card, with these rows of normals and texture coordinates, and this many copies of its face.
static void write_ply(void **state, const char *name, const char *const attributes[4], int copies) {
    static const char *const corners[] = {"-2 -2 0", "2 -2 0", "2 2 0", "-2 2 0"};
    FILE *file = fopen(scratch_path(state, name).text, "w");
    assert_non_null(file);
    fputs("ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
          "property float nx\nproperty float ny\nproperty float nz\nproperty float u\nproperty float v\n",
          file);
    fprintf(file, "element face %d\nproperty list uchar int vertex_indices\nend_header\n", copies);
    for (int corner = 0; corner < 4; corner++) {
        fprintf(file, "%s %s\n", corners[corner], attributes[attributes[corner] ? corner : 0]);
    }
    for (int copy = 0; copy < copies; copy++) {
        fputs("4 0 3 2 1\n", file);
    }
    assert_int_equal(fclose(file), 0);
}

static void write_plain_image(void **state, const char *name, float value) {
    Image image;
    Error error;
    assert_succeeds(image_create(&image, 4, 4, 3, &error), error);
    for (size_t index = 0; index < 3 * image_pixel_count(&image); index++) {
        image.floats[index] = value;
    }
    assert_succeeds(image_write(scratch_path(state, name).text, &image, &error), error);
    image_free(&image);
}

static void degenerate_duplicate_and_empty_geometry_changes_nothing(void **state) {
    write_ply(state, "copies.ply", (const char *[4]){"0 0 -1 0 0"}, 100);
    write_ply(state, "faceless.ply", (const char *[4]){"0 0 -1 0 0"}, 0);
    static const Case cases[] = {
        {SKY MESH("0 0 0  0 2 1  1 1 2  0 3 2"), .mean = 0.5},
        {SKY CARD "Shape \"trianglemesh\" \"point3 P\" [-1 -1 -1  0 0 -1  1 1 -1]", .mean = 0.5},
        {SKY "Rotate 31 1 2 3 " CARD CARD, .mean = 0.5},
        {SKY "Rotate 31 1 2 3 " MESH("0 2 1  0 3 2  0 1 3  1 2 3"), .mean = 0.5},
        {SUN CARD MESH("0 1 2  0 2 3"), .mean = 0.5},
        {SKY PLY("copies.ply"), .mean = 0.5},
        {SKY "Shape \"sphere\" Shape \"sphere\"", .mean = 0.5},
        {SKY "ObjectBegin \"o\" " CARD
             "ObjectEnd Rotate 31 1 2 3 ObjectInstance \"o\" ObjectInstance \"o\" " CARD,
         .mean = 0.5},
        {SKY CARD PLY("faceless.ply"), .mean = 0.5},
        {SKY CARD "Shape \"trianglemesh\" \"point3 P\" [] \"integer indices\" []", .mean = 0.5},
        {SKY CARD "ObjectBegin \"o\" ObjectEnd ObjectInstance \"o\"", .mean = 0.5},
        {SKY "ObjectBegin \"o\" " MESH("0 0 1") "ObjectEnd ObjectInstance \"o\"", .mean = 1},
        {SKY MESH("0 0 1") "Shape \"sphere\" \"float radius\" 0", .mean = 1},
        {SKY CARD "Shape \"curve\" \"point3 P\" [0 0 -1  0 0 -1  0 0 -1  0 0 -1] \"float width\" 0",
         .mean = 0.5},
        {SKY CARD "Shape \"bilinearmesh\" \"point3 P\" [0 0 -1  0 0 -1  0 0 -1  0 0 -1]", .mean = 0.5},
    };
    assert_all_render_right(state, cases, COUNT_OF(cases));
}

static void useless_normals_and_coordinates_give_way_to_the_face(void **state) {
    write_ply(state, "nan.ply", (const char *[4]){"nan nan nan nan nan"}, 1);
    write_ply(state, "infinite.ply", (const char *[4]){"0 inf -inf inf 0"}, 1);
    write_ply(state, "mixed.ply",
              (const char *[4]){"0 0 0 0 0", "nan 0 0 1e38 0", "0 0 -1e-30 1 1", "0 0 -1e30 0 -1e38"}, 1);
    write_ply(state, "opposed.ply", (const char *[4]){"0 0 -1 0 0", "0 0 1 0 0", "0 0 1 0 0", "0 0 -1 0 0"},
              1);
    write_plain_image(state, "grey.pfm", 0.5F);
#define PAINTED IMAGE("spectrum", "grey.pfm") "Material \"diffuse\" \"texture reflectance\" \"t\" "
#define BUMPED IMAGE("float", "grey.pfm") "Material \"diffuse\" \"texture displacement\" \"t\" "
    static const Case cases[] = {
        {SKY PAINTED PLY("nan.ply"), .mean = 0.5},
        {SKY PAINTED PLY("infinite.ply"), .mean = 0.5},
        {SKY PAINTED PLY("mixed.ply"), .mean = 0.5},
        {SUN PLY("opposed.ply"), .mean = 0.5},
        {SKY BUMPED PLY("nan.ply"), .mean = 0.5},
        {SKY BUMPED PLY("mixed.ply"), .mean = 0.5},
        {SKY BUMPED PLY("opposed.ply"), .mean = 0.5},
        {SKY "ObjectBegin \"o\" " PLY("nan.ply") "ObjectEnd Scale 1 2 3 ObjectInstance \"o\"", .mean = 0.5},
        {GLOWING("\"rgb L\" [2 2 2]", PLY("nan.ply")), .mean = 2},
    };
    assert_all_render_right(state, cases, COUNT_OF(cases));
}

static void a_singular_transform_flattens_or_removes_a_shape(void **state) {
    static const Case cases[] = {
        {SKY "Scale 1 1 0 " CARD "\"normal N\" [0 0 -1  0 0 -1  0 0 -1  0 0 -1]", .mean = 0.5},
        {SKY "Scale 1 1 0 Shape \"disk\"", .mean = 0.5},
        {SKY "Rotate 31 1 2 3 Scale 1 1 0 Shape \"sphere\"", .mean = 0.5},
        {SKY "ObjectBegin \"o\" " CARD "ObjectEnd Scale 1 1 0 ObjectInstance \"o\"", .mean = 0.5},
        {SKY "ObjectBegin \"o\" " CARD
             "ObjectEnd Rotate 31 1 2 3 Scale 1 1 0 Rotate 20 3 1 2 ObjectInstance \"o\"",
         .mean = 0.5},
        {SKY "Scale 1 0 0 " CARD "Shape \"sphere\"", .mean = 1},
        {SKY "ObjectBegin \"o\" " CARD "ObjectEnd Scale 0 0 0 ObjectInstance \"o\"", .mean = 1},
        {SKY "Scale 1e-30 1e-30 1e-30 " CARD "Shape \"sphere\"", .mean = 1},
        {SKY CARD "Translate 0 0 1 ActiveTransform EndTime Scale 0 0 0 ActiveTransform All Shape \"sphere\" "
                  "\"float radius\" 0.5",
         .mean = 0.5},
    };
    assert_all_render_right(state, cases, COUNT_OF(cases));
}

static void lights_with_no_area_or_power_add_nothing(void **state) {
    write_plain_image(state, "black.pfm", 0);
#define BRIGHT "\"rgb L\" [9 9 9]"
#define BEHIND_CAMERA "Translate 0 0 -5 "
    static const Case cases[] = {
        {"", .mean = 0},
        {CARD GLOWING(BRIGHT, BEHIND_CAMERA MESH("0 0 1")), .mean = 0},
        {CARD GLOWING("\"rgb L\" [0 0 0]", BEHIND_CAMERA CARD), .mean = 0},
        {CARD GLOWING("\"rgb L\" [-1 -1 -1]", BEHIND_CAMERA MESH("0 1 2")), .mean = 0},
        {CARD GLOWING("\"rgb L\" [0 0 0] \"float power\" 5", BEHIND_CAMERA MESH("0 1 2")), .mean = 0},
        {CARD GLOWING("\"string filename\" \"black.pfm\" \"float power\" 5", BEHIND_CAMERA MESH("0 1 2")),
         .mean = 0},
        {SUN CARD GLOWING(BRIGHT "\"float power\" 5", BEHIND_CAMERA "Shape \"sphere\" \"float radius\" 0"),
         .mean = 0.5},
        {SUN CARD GLOWING(BRIGHT, "Translate 0 0 -4 Scale 1e-12 1e-12 1e-12 Translate 9 0 0 " MESH("0 1 2")),
         .mean = 0.5},
        {SUN CARD GLOWING(BRIGHT, BEHIND_CAMERA "Shape \"sphere\" \"float radius\" 1e-20"), .mean = 0.5},
        {SUN CARD GLOWING(BRIGHT,
                          BEHIND_CAMERA "Shape \"trianglemesh\" \"point3 P\" [0 0 0  1 1 0  2 2.0000002 0]"),
         .mean = 0.5},
        {SUN CARD GLOWING(BRIGHT, "Translate 5 0 0 " CARD), .mean = 0.5},
        {SUN CARD "LightSource \"point\" \"point3 from\" [0 0 -1] \"rgb I\" [0 0 0] \"float power\" 5",
         .mean = 0.5},
        {SUN CARD "LightSource \"point\" \"point3 from\" [0 0 -1] \"float scale\" -1", .mean = 0.5},
        {SUN CARD
         "LightSource \"spot\" \"point3 from\" [0 0 -1] \"float coneangle\" 0 \"float conedeltaangle\" 0",
         .mean = 0.5},
        {SUN CARD "LightSource \"distant\" \"float scale\" 0  LightSource \"infinite\" \"float scale\" 0",
         .mean = 0.5},
        {SUN CARD "LightSource \"infinite\" \"string filename\" \"black.pfm\" \"float illuminance\" 1",
         .mean = 0.5},
        {CARD "LightSource \"infinite\" \"string filename\" \"black.pfm\"", .mean = 0},
        {SUN CARD BEHIND_CAMERA
         "LightSource \"goniometric\" \"string filename\" \"black.pfm\" \"float power\" 1",
         .mean = 0.5},
        {SUN CARD BEHIND_CAMERA
         "LightSource \"projection\" \"string filename\" \"black.pfm\" \"float power\" 1",
         .mean = 0.5},
    };
    assert_all_render_right(state, cases, COUNT_OF(cases));
}

static void texels_that_are_negative_or_not_finite_count_as_zero(void **state) {
    static const Case cases[] = {
        {SKY IMAGE("spectrum", "odd.pfm") "Material \"diffuse\" \"texture reflectance\" \"t\" " CARD,
         .mean = 0},
        {SKY IMAGE("float", "odd.pfm") CARD "\"texture alpha\" \"t\"", .mean = 1},
        {SKY IMAGE("float", "odd.pfm") "Material \"diffuse\" \"texture displacement\" \"t\" " CARD,
         .mean = 0.5},
        {SKY IMAGE("float",
                   "odd.pfm") "Material \"dielectric\" \"texture roughness\" \"t\" \"float eta\" 1 " CARD,
         .mean = 1},
        {SUN CARD "LightSource \"infinite\" \"string filename\" \"odd.pfm\"", .mean = 0.5},
        {SKY GLOWING("\"string filename\" \"odd.pfm\"", CARD), .mean = 0.5},
        {SUN CARD BEHIND_CAMERA "LightSource \"projection\" \"string filename\" \"odd.pfm\"", .mean = 0.5},
    };
    const float values[] = {-1, INFINITY, NAN};
    for (size_t index = 0; index < COUNT_OF(values); index++) {
        write_plain_image(state, "odd.pfm", values[index]);
        assert_all_render_right(state, cases, COUNT_OF(cases));
    }
}

static void no_material_makes_light(void **state) {
    write_plain_image(state, "bright.pfm", 3e38F);
    write_plain_image(state, "grey.pfm", 0.5F);
#define MADE_OF(material) SKY "Material " material " " CARD
    static const Case cases[] = {
        {MADE_OF("\"diffuse\" \"rgb reflectance\" [255 255 255]"), .mean = 1},
        {MADE_OF("\"diffuse\" \"rgb reflectance\" [-1 -1 -1]"), .mean = 0},
        {SKY IMAGE("spectrum", "bright.pfm") "Material \"diffuse\" \"texture reflectance\" \"t\" " CARD,
         .mean = 1},
        {SKY IMAGE("spectrum",
                   "bright.pfm") "\"float scale\" 9 Material \"diffuse\" \"texture reflectance\" \"t\" " CARD,
         .mean = 1},
        {MADE_OF("\"conductor\" \"rgb reflectance\" [2 2 2]"), .mean = 1},
        {MADE_OF("\"conductor\" \"rgb reflectance\" [-1 -1 -1] \"float roughness\" -1"), .mean = 0},
        {MADE_OF("\"conductor\" \"rgb eta\" [0 0 0] \"rgb k\" [0 0 0]"), .mean = 1},
        {MADE_OF("\"coateddiffuse\" \"rgb reflectance\" [2 2 2] \"float eta\" 1 \"float thickness\" 0"),
         .mean = 1},
        {MADE_OF("\"coatedconductor\" \"rgb reflectance\" [2 2 2] \"float interface.eta\" 1 \"float "
                 "thickness\" 0"),
         .mean = 1},
        {MADE_OF("\"diffusetransmission\" \"rgb reflectance\" [2 2 2] \"rgb transmittance\" [-1 -1 -1]"),
         .mean = 1},
        {MADE_OF("\"dielectric\" \"float eta\" 1 \"float roughness\" 0.5"), .mean = 1},
        {MADE_OF("\"dielectric\" \"float eta\" 0"), .mean = 1},
        {MADE_OF("\"thindielectric\" \"float eta\" 0"), .mean = 1},
        {MADE_OF("\"mirror\" \"rgb Kr\" [2 2 2]"), .mean = 1},
        {MADE_OF("\"diffuse\" \"string normalmap\" \"grey.pfm\""), .mean = 0.5},
    };
    assert_all_render_right(state, cases, COUNT_OF(cases));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(degenerate_duplicate_and_empty_geometry_changes_nothing),
        scratch_test(useless_normals_and_coordinates_give_way_to_the_face),
        scratch_test(a_singular_transform_flattens_or_removes_a_shape),
        scratch_test(lights_with_no_area_or_power_add_nothing),
        scratch_test(texels_that_are_negative_or_not_finite_count_as_zero),
        scratch_test(no_material_makes_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
