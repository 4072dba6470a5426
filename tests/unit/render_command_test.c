// `evenray render` as a user meets it.
#include "base/files.h"
#include "image/image.h"
#include "tests/support/testing.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CAMERA                                                              \
    "LookAt 0 0 5  0 0 0  0 1 0\nCamera \"perspective\" \"float fov\" 30\n" \
    "Film \"rgb\" \"integer xresolution\" 16 \"integer yresolution\" 12\nWorldBegin\n"
#define SKY "LightSource \"infinite\" \"rgb L\" [0.25 0.25 0.25]\n"
#define BALL "Material \"diffuse\" \"rgb reflectance\" [0.8 0.4 0.2]\nShape \"sphere\"\n"
#define RENDER "render scene.pbrt --device cpu --spp 8 "

enum {
    MIDDLE = 6 * 16 + 8
};

static int enter_scratch(void **state) {
    if (scratch_create(state) != 0) {
        return -1;
    }
    scratch_write(state, "scene.pbrt", CAMERA SKY BALL);
    return chdir(scratch_path(state, ".").text);
}

static Run succeeding(const char *arguments) {
    const Run run = run_evenray("%s", arguments);
    if (run.status != 0) {
        fail_msg("%s: %s", arguments, run.output);
    }
    return run;
}

static float value_at(const char *path, size_t pixel) {
    Image image;
    Error error = {0};
    assert_succeeds(image_read(path, &image, &error), error);
    const size_t index = pixel * image.channels;
    const float value = image.floats ? image.floats[index] : (float)image.bytes[index];
    image_free(&image);
    return value;
}

static bool file_holds(const char *path, const char *text) {
    Bytes bytes;
    Error error = {0};
    assert_succeeds(file_read(path, &bytes, &error), error);
    const bool holds = memmem(bytes.data, bytes.size, text, strlen(text)) != NULL;
    free(bytes.data);
    return holds;
}

static bool files_are_equal(const char *first_path, const char *second_path) {
    Bytes first;
    Bytes second;
    Error error = {0};
    assert_succeeds(file_read(first_path, &first, &error), error);
    assert_succeeds(file_read(second_path, &second, &error), error);
    const bool equal = first.size == second.size && memcmp(first.data, second.data, first.size) == 0;
    free(first.data);
    free(second.data);
    return equal;
}

static double figure(const char *key) {
    json_t *stats = json_load_file("stats.json", 0, NULL);
    assert_true(json_is_number(json_object_get(stats, key)));
    const double value = json_number_value(json_object_get(stats, key));
    json_decref(stats);
    return value;
}

static void it_names_its_png_and_reports(void **state) {
    (void)state;
    const Run run = succeeding(RENDER "--stats stats.json");
    assert_contains(run.output, "16x12 at 8 spp on cpu");
    assert_contains(run.output, "relative error");
    assert_contains(run.output, "scene.png");
    assert_near(value_at("scene.png", 0), 137, 0); // 0.25 in sRGB
    assert_near(figure("spp"), 8, 0);
    assert_near(figure("resumed_spp"), 0, 0);
    assert_true(figure("load_seconds") > 0 && figure("render_seconds") > 0 &&
                figure("peak_device_bytes") > 0);
    assert_true(figure("rays") > 16 * 12 * 8);
    assert_string_equal(succeeding(RENDER "--quiet").output, "");
}

static void the_seed_alone_changes_the_bits(void **state) {
    (void)state;
    succeeding(RENDER "--threads 1 -o one.pfm");
    succeeding(RENDER "--threads 2 -o two.pfm");
    succeeding(RENDER "--seed 1 -o other.pfm");
    assert_true(files_are_equal("one.pfm", "two.pfm"));
    assert_false(files_are_equal("one.pfm", "other.pfm"));
}

static void exposure_grades_only_the_png_and_clamping_is_marked(void **state) {
    (void)state;
    succeeding(RENDER "--exposure 2 -o image.png -o image.pfm");
    assert_near(value_at("image.png", 0), 255, 0);
    assert_near(value_at("image.pfm", 0), 0.25, 1e-6);
    assert_contains(succeeding(RENDER "--exposure 2 -o image.pfm").output, "only PNG");
    assert_contains(succeeding(RENDER "--clamp 0.125 -o image.pfm").output, "biased");
    assert_near(value_at("image.pfm", 0), 0.125, 1e-6);
}

static void layers_go_into_an_exr_or_files_of_their_own(void **state) {
    (void)state;
    succeeding(RENDER
               "--seed 4321 --layers -o all.exr --albedo albedo.pfm --normal normal.png --depth depth.pfm "
               "--sample-count count.pfm --variance variance.png");
    assert_near(value_at("albedo.pfm", MIDDLE), 0.8, 1e-4);
    assert_near(value_at("depth.pfm", MIDDLE), 4, 0.1);
    assert_near(value_at("depth.pfm", 0), 0, 0);
    assert_near(value_at("count.pfm", MIDDLE), 8, 0);
    assert_near(value_at("normal.png", MIDDLE), 128, 25);
    assert_int_equal(access("variance.png", F_OK), 0);
    const char *const names[] = {"variance.R", "albedo.G", "normal.B", "depth", "samples", "sampler", "4321"};
    for (size_t index = 0; index < sizeof names / sizeof *names; index++) {
        assert_true(file_holds("all.exr", names[index]));
    }
}

static void a_turntable_numbers_its_frames(void **state) {
    scratch_write(state, "scene.pbrt", CAMERA SKY BALL "Translate 1 0.5 0\n" BALL);
    succeeding(RENDER "-o still.pfm");
    succeeding(RENDER "--turntable 3 -o turn.pfm --stats stats.json");
    assert_true(files_are_equal("turn-000.pfm", "still.pfm"));
    assert_false(files_are_equal("turn-002.pfm", "still.pfm"));
    assert_near(figure("frames"), 3, 0);
}

static void a_target_error_is_reached_and_a_reference_is_measured(void **state) {
    (void)state;
    succeeding("render scene.pbrt --device cpu --target-error 0.004 --stats stats.json -o reference.pfm");
    assert_true(figure("relative_error") <= 0.004);
    assert_contains(succeeding(RENDER "--target-error 1e-6").output, "not reached");
    assert_contains(succeeding(RENDER "--reference reference.pfm").output, "FLIP");
}

static double error_of(const char *arguments) {
    char command[256];
    snprintf(command, sizeof command, "%s --stats stats.json", arguments);
    succeeding(command);
    return figure("relative_error");
}

static void the_error_is_that_of_the_picture_as_shown(void **state) {
    scratch_write(state, "scene.pbrt", CAMERA SKY BALL "Translate 0 0 -2\nScale 2 2 2\n" BALL);
    const double narrow = error_of(RENDER "--resolution 32x32");
    assert_near(error_of(RENDER "--resolution 256x32") / narrow, 1, 0.3); // diluted, it would be 0.4

    const double brightened =
        error_of(RENDER "--resolution 32x32 --exposure 2 -o image.pfm --checkpoint film");
    assert_near(error_of("merge film --exposure 2 -o image.pfm") / brightened, 1, 1e-6);
    scratch_write(state, "scene.pbrt",
                  CAMERA "LightSource \"infinite\" \"rgb L\" [1 1 1]\n" BALL
                         "Translate 0 0 -2\nScale 2 2 2\n" BALL);
    assert_near(error_of(RENDER "--resolution 32x32") / brightened, 1, 1e-3);
    assert_true(brightened > 1.2 * narrow);
}

static void fireflies_that_carry_the_light_get_a_warning(void **state) {
    assert_null(strstr(succeeding(RENDER "--spp 16").output, "warning"));
    scratch_write(
        state, "scene.pbrt",
        CAMERA BALL
        "Translate 0 2 3\nMaterial \"dielectric\"\nShape \"sphere\" \"float radius\" 0.4\n"
        "AreaLightSource \"diffuse\" \"rgb L\" [99 99 99]\nShape \"sphere\" \"float radius\" 0.2\n");
    assert_contains(succeeding(RENDER "--spp 16 --resolution 32x32").output, "cannot be trusted");
}

#define LAMP "LightSource \"point\" \"point3 from\" [0 3 3]\n"
#define GLASS "Translate 0 1.5 1.5\nMaterial \"dielectric\"\nShape \"sphere\" \"float radius\" 0.4\n"

static void light_that_no_path_finds_gets_a_warning(void **state) {
    scratch_write(state, "scene.pbrt", CAMERA LAMP BALL GLASS);
    assert_contains(succeeding(RENDER).output, "no camera path can find");
    scratch_write(state, "scene.pbrt", "Integrator \"bdpt\"\n" CAMERA LAMP BALL GLASS);
    assert_null(strstr(succeeding(RENDER).output, "no camera path"));
    assert_contains(succeeding(RENDER "--light-tracing off").output, "--light-tracing on");
    scratch_write(state, "scene.pbrt", CAMERA LAMP BALL);
    assert_null(strstr(succeeding(RENDER).output, "no camera path"));
}

static void cards_are_named_and_limited_on_the_command_line(void **state) {
    (void)state;
    assert_contains(
        succeeding(RENDER "--device emulated,emulated --device-memory 1.5 --spp 64 --stats stats.json")
            .output,
        ") + emulated (");
    assert_true(figure("peak_device_bytes") <= 1.5e6);
    const Run run = run_evenray(RENDER "--device emulated --device-memory 0.1");
    assert_contains(run.output, "--device-memory allows 0.1 MB");
    assert_int_equal(run.status, 3);
    assert_contains(run_evenray("compare scene.pbrt --device emulated:0,1 -o report").output, "one device");
}

static void regularizing_is_marked_as_biased(void **state) {
    scratch_write(state, "scene.pbrt", "Integrator \"path\" \"bool regularize\" true\n" CAMERA SKY BALL);
    assert_contains(succeeding(RENDER "--checkpoint film --stats -").output, "\"biased\": true");
    assert_contains(succeeding("merge film -o image.png --stats -").output, "\"biased\": true");
}

static void a_black_image_gets_its_cause(void **state) {
    scratch_write(state, "scene.pbrt", CAMERA BALL);
    assert_contains(succeeding(RENDER).output, "no light");
    scratch_write(state, "scene.pbrt", CAMERA "LightSource \"point\"\nTranslate 0 0 20\n" BALL);
    assert_contains(succeeding(RENDER).output, "faces away");
    scratch_write(state, "scene.pbrt", CAMERA "LightSource \"point\"\n" BALL);
    assert_contains(succeeding(RENDER).output, "shut in");
}

static void a_checkpoint_follows_the_scene_and_not_its_text(void **state) {
    succeeding(RENDER "--checkpoint film");
    scratch_write(state, "scene.pbrt", "# a comment\n" CAMERA SKY BALL);
    succeeding(RENDER "--checkpoint film --spp 12 --device emulated --stats stats.json");
    assert_near(figure("resumed_spp"), 8, 0);
    scratch_write(state, "scene.pbrt", CAMERA SKY BALL "Scale 0.5 0.5 0.5\n" BALL);
    const Run run = run_evenray(RENDER "--checkpoint film");
    assert_int_equal(run.status, 2);
    assert_contains(run.output, "another scene");
}

static void mistakes_are_refused_before_any_work(void **state) {
    scratch_write(state, "odd.pbrt", CAMERA SKY "Material \"disney\"\nShape \"sphere\"\n");
    succeeding(RENDER "-o reference.pfm");
    const struct {
        const char *arguments;
        const char *message;
    } mistakes[] = {
        {"scene.pbrt -o missing/image.png", "missing/image.png"},
        {"scene.pbrt -o image.gif", "image.gif"},
        {"scene.pbrt -o image.pfm --variance image.pfm", "two outputs"},
        {"scene.pbrt --stats scene.pbrt", "is an input"},
        {"scene.pbrt --reference reference.pfm --resolution 8x8", "--resolution 16x12"},
        {"scene.pbrt --layers", "EXR"},
        {"scene.pbrt --sampler sobel", "sobel"},
        {"scene.pbrt --sampler zsobol --time 1", "in advance"},
        {"scene.pbrt --device cuda:x", "cuda:N"},
        {"scene.pbrt --sample-range 8:8", "FIRST:END"},
        {"scene.pbrt --sample-range 0:8", "--checkpoint"},
        {"scene.pbrt --sample-range 0:8 --checkpoint part --time 1", "uniform"},
        {"scene.pbrt --checkpoint reference.pfm", "not an Evenray checkpoint"},
        {"odd.pbrt --strict", "--strict"},
        {"missing.pbrt", "missing.pbrt"},
    };
    for (size_t index = 0; index < sizeof mistakes / sizeof *mistakes; index++) {
        const Run run = run_evenray("render --device cpu --spp 2000000000 %s", mistakes[index].arguments);
        assert_contains(run.output, mistakes[index].message);
        assert_int_equal(run.status, 2);
    }
    assert_int_not_equal(access("scene.png", F_OK), 0);
}

#define folder_test(function) cmocka_unit_test_setup_teardown(function, enter_scratch, scratch_remove)

int main(void) {
    // The tests change folder, so the program needs its full path.
    char *program = realpath(getenv("EVENRAY") ? getenv("EVENRAY") : "build/evenray", NULL);
    setenv("EVENRAY", program ? program : "evenray", 1);
    free(program);
    const struct CMUnitTest tests[] = {
        folder_test(it_names_its_png_and_reports),
        folder_test(the_seed_alone_changes_the_bits),
        folder_test(exposure_grades_only_the_png_and_clamping_is_marked),
        folder_test(layers_go_into_an_exr_or_files_of_their_own),
        folder_test(a_turntable_numbers_its_frames),
        folder_test(a_target_error_is_reached_and_a_reference_is_measured),
        folder_test(the_error_is_that_of_the_picture_as_shown),
        folder_test(fireflies_that_carry_the_light_get_a_warning),
        folder_test(light_that_no_path_finds_gets_a_warning),
        folder_test(cards_are_named_and_limited_on_the_command_line),
        folder_test(regularizing_is_marked_as_biased),
        folder_test(a_black_image_gets_its_cause),
        folder_test(a_checkpoint_follows_the_scene_and_not_its_text),
        folder_test(mistakes_are_refused_before_any_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
