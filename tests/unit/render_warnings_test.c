// What `render` says where the picture is not what the scene or the options ask for.
#include "base/files.h"
#include "tests/support/rendering.h"

#include <string.h>

#define LENS_SCENE "tests/conformance/exotic/lens-focus.pbrt"
#define LIT_WALL                                                                                            \
    "LookAt 0 0 -5 0 0 0 0 1 0 Camera \"perspective\" \"float fov\" 25 Integrator \"%s\" "                  \
    "WorldBegin LightSource \"point\" \"point3 from\" [1 3 -3] \"rgb I\" [20 20 20] "                       \
    "Shape \"disk\" \"float radius\" 9 \"float height\" 1 Material \"%s\" Shape \"disk\" \"float radius\" " \
    "%g"

static Run rendered(void **state, const char *scene, const char *options) {
    const Run run = run_evenray("render %s --device cpu --spp 2 --resolution 16x16 -o %s %s", scene,
                                scratch_path(state, "out.exr").text, options);
    assert_int_equal(run.status, 0);
    return run;
}

static Run wall_behind(void **state, const char *integrator, const char *material, double radius) {
    char text[512];
    const int length = snprintf(text, sizeof text, LIT_WALL, integrator, material, radius);
    const Path path = scratch_path(state, "wall.pbrt");
    Error error;
    assert_succeeds(file_write(path.text, text, (size_t)length, &error), error);
    return rendered(state, path.text, "");
}

static void a_lens_file_that_is_replaced_is_told_once(void **state) {
    const Run run = rendered(state, LENS_SCENE, "--fov 25 --turntable 2");
    assert_contains(run.output, "a thin lens takes");
    assert_null(strstr(strstr(run.output, "a thin lens takes") + 1, "a thin lens takes"));
    assert_contains(rendered(state, LENS_SCENE, "--aperture 1").output, "opens only to");
    assert_null(strstr(rendered(state, LENS_SCENE, "--focus 2").output, "lens "));
}

static void the_thin_lens_is_as_bright(void **state) {
    static const char text[] =
        "Camera \"realistic\" \"string lensfile\" \"tests/conformance/exotic/lens.dat\" "
        "Film \"rgb\" \"float diagonal\" 1 WorldBegin LightSource \"infinite\"";
    const Path path = scratch_path(state, "sky.pbrt");
    Error error;
    assert_succeeds(file_write(path.text, text, strlen(text), &error), error);
    double means[2];
    for (size_t is_thin = 0; is_thin < 2; is_thin++) {
        Image image;
        rendered(state, path.text, is_thin ? "--fov 25" : "");
        assert_succeeds(image_read(scratch_path(state, "out.exr").text, &image, &error), error);
        means[is_thin] = image_mean(&image);
        image_free(&image);
    }
    assert_near(means[1] / means[0], 1, 0.1);
}

static void caustics_behind_glass_are_told_only_where_it_fills_the_picture(void **state) {
    assert_contains(wall_behind(state, "bdpt", "dielectric", 9).output, "seen through glass");
    assert_null(strstr(wall_behind(state, "bdpt", "dielectric", 0.5).output, "seen through glass"));
}

static void skin_is_not_taken_for_glass(void **state) {
    assert_contains(wall_behind(state, "volpath", "dielectric", 0.5).output, "no camera path");
    assert_null(strstr(wall_behind(state, "volpath", "subsurface", 0.5).output, "no camera path"));
}

static void the_statistics_tell_of_spectra(void **state) {
    assert_contains(rendered(state, LENS_SCENE, "--stats - --spectral on").output, "\"spectral\": true");
    assert_contains(rendered(state, LENS_SCENE, "--stats -").output, "\"spectral\": false");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_lens_file_that_is_replaced_is_told_once),
        scratch_test(the_thin_lens_is_as_bright),
        scratch_test(caustics_behind_glass_are_told_only_where_it_fills_the_picture),
        scratch_test(skin_is_not_taken_for_glass),
        scratch_test(the_statistics_tell_of_spectra),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
