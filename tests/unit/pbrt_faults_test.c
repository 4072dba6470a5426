// What the pbrt reader says of broken, doubtful and oversized scenes.
#include "base/files.h"
#include "tests/support/pbrt_text.h"
#include <string.h>

typedef struct {
    const char *text;
    const char *words;
} Case;

static void each_fault_is_named_with_its_place(void **state) {
    static const Case cases[] = {
        {"\r\n\r  Shap \"sphere\"", "scene.pbrt:3:3: unknown directive \"Shap\"; did you mean \"Shape\"?"},
        {"WorldBegin\nShape \"sphear\"", ":2:7: unknown shape \"sphear\"; did you mean \"sphere\"?"},
        {"WorldBegin Shape \"sphere\" \"flaot radius\" 1", "did you mean \"float\"?"},
        {"WorldBegin Shape \"sphere\" \"radius\" 1", "expected a parameter's type and name"},
        {"WorldBegin Shape \"sphere\" \"float radius\" [1 2]", ":1:27: \"radius\" must be 1 finite number"},
        {"WorldBegin Shape \"sphere\" \"float radius\" nan", "must be 1 finite number"},
        {"WorldBegin Shape \"sphere\" \"float radius\" [1", "the file ends"},
        {"WorldBegin Shape \"sphere\nWorldEnd", ":1:18: a quote is missing"},
        {"WorldBegin Shape \xe2\x80\x9csphere\xe2\x80\x9d", "straight quotes"},
        {"Translate 1,5 2 3", "write decimals with a point"},
        {"Translate 1 2 WorldBegin", "expected number 3 of the 3 that Translate takes"},
        {"Shape \"sphere\"", "Shape cannot come before WorldBegin"},
        {"WorldBegin Camera \"perspective\"", "Camera cannot come after WorldBegin"},
        {"LookAt 0 0 0  0 1 0  0 1 0", "line of sight"},
        {"Rotate 10 0 0 0", "axis"},
        {"Scale 1e30 1 1 Scale 1e30 1 1", "limit of a 32-bit float"},
        {"Transform [1 0 0 5  0 1 0 0  0 0 1 0  0 0 0 1]", "column by column"},
        {"Scale 0 1 1 Camera \"perspective\"", "singular"},
        {"Camera \"perspective\" \"float fov\" 180", "below 180"},
        {"Camera \"perspective\" \"float shutteropen\" 1 WorldBegin",
         ":1:1: \"shutterclose\" must come after"},
        {"Camera \"realistic\"", "needs a \"string lensfile\""},
        {"Film \"rgb\" \"integer xresolution\" 1.5", "a whole number"},
        {"Film \"rgb\" \"integer xresolution\" 32768 \"integer yresolution\" 32768",
         "limit of 268435456 pixels"},
        {"Film \"rgb\" \"float cropwindow\" [0.5 0.5 0 1]", "holds no pixel"},
        {"WorldBegin Shape \"trianglemesh\" \"point3 P\" [0 0 0] \"integer indices\" [0 0 -1]",
         "index -1 is out of range"},
        {"WorldBegin Shape \"trianglemesh\" \"point3 P\" [0 0 0 1]", "groups of 3"},
        {"WorldBegin\nNamedMaterial \"wod\" MakeNamedMaterial \"wood\" \"string type\" \"diffuse\"",
         ":2:15: unknown material \"wod\"; did you mean \"wood\"?"},
        {"WorldBegin ObjectInstance \"tree\"", "unknown object \"tree\""},
        {"MediumInterface \"fog\" WorldBegin", "unknown medium \"fog\""},
        {"WorldBegin Texture \"t\" \"float\" \"scale\" \"texture tex\" \"t\"", "unknown float texture \"t\""},
        {"WorldBegin Texture \"t\" \"spectrum\" \"dots\" Material \"conductor\" \"texture roughness\" \"t\"",
         "needs a float texture"},
        {"WorldBegin Texture \"t\" \"float\" \"dots\" Texture \"t\" \"float\" \"dots\"",
         "already defined, at"},
        {"WorldBegin MakeNamedMaterial \"m\" \"string type\" \"mix\" \"string materials\" [\"m\" \"m\"]",
         "must be defined before"},
        {"WorldBegin Material \"conductor\" \"spectrum k\" \"metal-Au-kk\"", "did you mean \"metal-Au-k\"?"},
        {"WorldBegin Material \"diffuse\" \"spectrum reflectance\" [500 1 400 1]", "wavelengths rising"},
        {"WorldBegin ObjectBegin \"a\" ObjectBegin \"b\"", "cannot stand inside an object"},
        {"WorldBegin ObjectBegin \"a\"", ":1:12: this ObjectBegin has no ObjectEnd"},
        {"WorldBegin LightSource \"spot\" \"point3 to\" [0 0 0]", "no direction"},
        {"MakeNamedMedium \"m\" \"string type\" \"uniformgrid\" \"integer nx\" 65536 \"integer ny\" 65536 "
         "\"float density\" 1",
         "has 1 cells, not 65536 x 65536 x 1"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        assert_import_refused(scratch_write(state, "scene.pbrt", cases[index].text).text, cases[index].words);
    }
}

static void each_repair_and_stand_in_gets_one_warning(void **state) {
    static const Case cases[] = {
        {"WorldBegin Shape \"sphere\" \"float raduis\" 2",
         ":1:27: the parameter \"raduis\" is not used; did you mean \"radius\"?"},
        {"WorldBegin Material \"diffuse\" \"rgb reflectence\" [1 1 1]", "did you mean \"reflectance\"?"},
        {"WorldBegin Material \"hair\" \"rgb color\" [1 1 1] \"float eumelanin\" 2", "only \"color\" counts"},
        {"Integrator \"path\" WorldBegin Material \"subsurface\"", "as under \"volpath\""},
        {"WorldBegin Material \"fourier\" \"string bsdffile\" \"a.bsdf\"", "fourier material is drawn as"},
        {"Film \"rgb\" \"string sensor\" \"sony_ilce_9\" WorldBegin", "as the standard observer"},
        {"WorldBegin Texture \"t\" \"float\" \"ptex\" \"string filename\" \"a.ptx\"", "Ptex"},
        {"WorldBegin ObjectBegin \"o\" Scale 1 2 1 Shape \"curve\" \"point3 P\" [0 0 0  1 0 0  2 0 0  3 0 0] "
         "ObjectEnd",
         "stretch the instance"},
        {"Integrator \"path\" MakeNamedMedium \"m\" \"string type\" \"homogeneous\" WorldBegin",
         "ignores media"},
        {"Integrator \"sppm\" \"float radius\" 1 WorldBegin", "replaced by path tracing"},
        {"WorldBegin AttributeEnd", "ends nothing"},
        {"WorldBegin AttributeBegin", "never ended"},
        {"WorldBegin AreaLightSource \"diffuse\" ObjectBegin \"o\" Shape \"disk\" ObjectEnd",
         "does not emit"},
        {"WorldBegin Shape \"trianglemesh\" \"point3 P\" [0 0 0 1 0 0 0 1 0] \"point2 uv\" [0 0]",
         "\"uv\" is dropped"},
        {"WorldBegin Shape \"trianglemesh\" \"point3 P\" [] \"integer indices\" []", "is skipped"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        Scene scene = import_with_warning(state, cases[index].text, cases[index].words);
        scene_free(&scene);
    }
}

static void values_out_of_range_do_not_reach_the_scene(void **state) {
    Scene scene = import_with_warning(
        state, "WorldBegin Material \"diffuse\" \"rgb reflectance\" [-1 2 0.5] Shape \"sphere\"", "negative");
    assert_vector(material_of(&scene, 0)->color.value, 0, 1, 0.5, 0);
    scene_free(&scene);
    scene = import_with_warning(state, "WorldBegin Material \"dielectric\" \"float eta\" 0 Shape \"sphere\"",
                                "taken as 1");
    assert_near(material_of(&scene, 0)->index, 1, 0);
    scene_free(&scene);
    scene = import_text(state, "WorldBegin Shape \"trianglemesh\" \"point3 P\" [0 0 0 1 0 0 0 1 0] \"normal "
                               "N\" [nan -nan inf  0 0 0  0 0 1]");
    assert_vector(scene.vertices.items[0].normal, 0, 0, 0, 0);
    scene_free(&scene);
}

static void an_error_gives_the_chain_of_includes(void **state) {
    scratch_write(state, "inner.pbrt", "\nMaterial \"diffuse\" \"texture reflectance\" \"gone\"");
    const Path middle = scratch_write(state, "middle.pbrt", "\n\n Include \"inner.pbrt\"");
    const Path scene = scratch_write(state, "scene.pbrt", "WorldBegin Import \"middle.pbrt\"");
    char words[4096];
    snprintf(words, sizeof words,
             "inner.pbrt:2:20: unknown spectrum texture \"gone\" (included from %s:3:2, from %s:1:12)",
             middle.text, scene.text);
    assert_import_refused(scene.text, words);
}

static Path write_repeated(void **state, const char *start, const char *piece, int count) {
    const Path path = scratch_path(state, "scene.pbrt");
    FILE *file = fopen(path.text, "w");
    assert_non_null(file);
    fputs(start, file);
    for (int index = 0; index < count; index++) {
        fputs(piece, file);
    }
    assert_int_equal(fclose(file), 0);
    return path;
}

// Each texture reads the one before it, once or twice.
static Path write_texture_chain(void **state, int reads, int count) {
    char text[4096] = "WorldBegin\nTexture \"0\" \"float\" \"fbm\"";
    for (int index = 1; index <= count; index++) {
        sprintf(text + strlen(text), "\nTexture \"%d\" \"float\" \"checkerboard\"", index);
        for (int read = 1; read <= reads; read++) {
            sprintf(text + strlen(text), " \"texture tex%d\" \"%d\"", read, index - 1);
        }
    }
    return scratch_write(state, "scene.pbrt", text);
}

static void each_limit_is_named(void **state) {
    assert_import_refused(write_repeated(state, "", "AttributeBegin ", 5000).text,
                          "limit of 4096 nested blocks");
    assert_import_refused(write_repeated(state, "Film \"rgb\" ", "\"float iso\" 1 ", 300).text,
                          "limit of 256 parameters");
    assert_import_refused(write_repeated(state, "", "Attribute \"shape\" \"float a\" 1 ", 300).text,
                          "limit of 256 parameters");
    assert_import_refused(write_repeated(state, "Include \"", "aaaaa", 1000).text, "a quote is missing");
    assert_import_refused(write_texture_chain(state, 1, 20).text,
                          "scene.pbrt:18:1: textures are nested deeper");
    assert_import_refused(write_texture_chain(state, 2, 12).text, "scene.pbrt:12:1: a texture reads more");
    scratch_write(state, "empty.pbrt", "");
    assert_import_refused(write_repeated(state, "", "Include \"empty.pbrt\" ", 40001).text,
                          "limit of 40000 includes");
    for (int depth = 0; depth < 70; depth++) {
        char name[32];
        char text[32];
        snprintf(name, sizeof name, "%d.pbrt", depth);
        snprintf(text, sizeof text, "Include \"%d.pbrt\"", depth + 1);
        scratch_write(state, name, text);
    }
    assert_import_refused(scratch_path(state, "0.pbrt").text, "deeper than the limit of 64");
}

static void utf_16_and_a_map_of_no_known_shape_are_named(void **state) {
    Error error;
    const Path path = scratch_path(state, "wide.pbrt");
    assert_succeeds(file_write(path.text, "\xff\xfeW\0o\0", 6, &error), error);
    assert_import_refused(path.text, "save it as UTF-8");

    Image sky;
    assert_succeeds(image_create(&sky, 3, 4, 3, &error) &&
                        image_write(scratch_path(state, "sky.pfm").text, &sky, &error),
                    error);
    image_free(&sky);
    assert_import_refused(scratch_write(state, "scene.pbrt",
                                        "WorldBegin LightSource \"infinite\" \"string filename\" \"sky.pfm\"")
                              .text,
                          "is 3 x 4");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_fault_is_named_with_its_place),
        scratch_test(each_repair_and_stand_in_gets_one_warning),
        scratch_test(values_out_of_range_do_not_reach_the_scene),
        scratch_test(an_error_gives_the_chain_of_includes),
        scratch_test(each_limit_is_named),
        scratch_test(utf_16_and_a_map_of_no_known_shape_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
