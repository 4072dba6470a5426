// Checkpoints that earlier programs wrote open whole. The files in tests/stored/ are never made again.
#include "base/files.h"
#include "base/memory.h"
#include "image/image.h"
#include "tests/support/client.h"

#include <jansson.h>
#include <string.h>

#define RELEASED "tests/stored/908ca65/"
#define VERSION_1 "tests/stored/version-1/"
#define VERSION_2 "tests/stored/version-2/"
#define RENDER "render " VERSION_1 "scene.pbrt --device cpu "

static const char NOT_COMPARED[] = "cannot be compared in full";

static Image read_image(const char *path) {
    Image image;
    Error error = {0};
    assert_succeeds(image_read(path, &image, &error), error);
    return image;
}

static void assert_image_near(Path path, const char *stored_path, double relative_tolerance) {
    Image image = read_image(path.text);
    Image stored = read_image(stored_path);
    assert_int_equal(image_pixel_count(&image), image_pixel_count(&stored));
    for (size_t index = 0; index < 3 * image_pixel_count(&stored); index++) {
        const double expected = stored.floats[index];
        assert_near(image.floats[index], expected, relative_tolerance * (expected + 1e-6));
    }
    image_free(&image);
    image_free(&stored);
}

static double figure(void **state, const char *key) {
    json_t *stats = json_load_file(scratch_path(state, "stats.json").text, 0, NULL);
    assert_true(json_is_number(json_object_get(stats, key)));
    const double value = json_number_value(json_object_get(stats, key));
    json_decref(stats);
    return value;
}

static Run try_into_scratch(void **state, const char *command) {
    return run_evenray("%s --checkpoint '%s' -o '%s' --variance '%s' --stats '%s'", command,
                       scratch_path(state, "film").text, scratch_path(state, "image.pfm").text,
                       scratch_path(state, "variance.pfm").text, scratch_path(state, "stats.json").text);
}

// Returns how often it said that the scene cannot be compared.
static int run_into_scratch(void **state, const char *command) {
    const Run run = try_into_scratch(state, command);
    if (run.status != 0) {
        fail_msg("%s: %s", command, run.output);
    }
    int count = 0;
    for (const char *next = run.output; (next = strstr(next, NOT_COMPARED)) != NULL; next++) {
        count++;
    }
    return count;
}

// A render saves over its checkpoint, so it gets a copy.
static Path copy_to_scratch(void **state, const char *stored_path) {
    const Path copy = scratch_path(state, "film");
    Bytes bytes;
    Error error = {0};
    assert_succeeds(file_read(stored_path, &bytes, &error), error);
    assert_succeeds(file_write(copy.text, bytes.data, bytes.size, &error), error);
    free(bytes.data);
    return copy;
}

static int resume(void **state, const char *stored_path, const char *command) {
    copy_to_scratch(state, stored_path);
    return run_into_scratch(state, command);
}

static void assert_is_uniform_render(void **state) {
    assert_near(figure(state, "spp"), 40, 0);
    assert_image_near(scratch_path(state, "image.pfm"), VERSION_1 "uniform.pfm", 1e-6);
    assert_image_near(scratch_path(state, "variance.pfm"), VERSION_1 "uniform-variance.pfm", 1e-4);
}

static void a_uniform_render_gives_its_image_and_variance(void **state) {
    resume(state, VERSION_1 "uniform.film", RENDER "--spp 40");
    assert_near(figure(state, "resumed_spp"), 40, 0);
    assert_is_uniform_render(state);
}

static void an_adaptive_render_gives_its_image_and_variance(void **state) {
    resume(state, VERSION_1 "adaptive.film", RENDER "--target-error 0.03");
    assert_near(figure(state, "resumed_spp"), 174.833, 1e-3);
    assert_image_near(scratch_path(state, "image.pfm"), VERSION_1 "adaptive.pfm", 1e-6);
    assert_image_near(scratch_path(state, "variance.pfm"), VERSION_1 "adaptive-variance.pfm", 1e-4);
}

static void both_go_on_to_a_smaller_error(void **state) {
    const char *const paths[] = {VERSION_1 "uniform.film", VERSION_1 "adaptive.film"};
    for (size_t index = 0; index < COUNT_OF(paths); index++) {
        resume(state, paths[index], RENDER "--target-error 0.015");
        assert_true(figure(state, "resumed_spp") >= 40);
        assert_true(figure(state, "relative_error") <= 0.015);
    }
}

static void version_1_is_warned_of_once_and_then_knows_its_scene(void **state) {
    assert_int_equal(resume(state, VERSION_1 "uniform.film", RENDER "--spp 41"), 1);
    assert_int_equal(run_into_scratch(state, RENDER "--spp 42"), 0);
    assert_near(figure(state, "resumed_spp"), 41, 0);
    assert_contains(try_into_scratch(state, RENDER "--fov 20").output, "another camera");
}

static void version_1_is_still_refused_for_other_settings(void **state) {
    copy_to_scratch(state, VERSION_1 "uniform.film");
    assert_contains(try_into_scratch(state, RENDER "--seed 1").output, "its seed is 0, not 1");
    assert_contains(try_into_scratch(state, RENDER "--guiding on").output, "another --guiding");
}

static void parts_of_either_version_merge_into_the_whole(void **state) {
    const struct {
        const char *command;
        int warning_count;
    } merges[] = {
        {"merge " VERSION_1 "second.part " VERSION_1 "first.part", 0},
        {"merge " VERSION_1 "first.part " VERSION_2 "second.part", 1},
        {"merge " VERSION_2 "first.part " VERSION_1 "second.part", 1},
        {"merge " VERSION_2 "second.part " VERSION_2 "first.part", 0},
    };
    for (size_t index = 0; index < COUNT_OF(merges); index++) {
        assert_int_equal(run_into_scratch(state, merges[index].command), merges[index].warning_count);
        assert_is_uniform_render(state);
        // The sum knows its scene if any part did.
        assert_int_equal(run_into_scratch(state, RENDER "--spp 40"), index == 0);
    }
}

static void parts_of_two_scenes_are_refused_beside_one_of_version_1(void **state) {
    const Path other = scratch_path(state, "film");
    assert_int_equal(
        run_evenray(RENDER "--orbit 30 --sample-range 40:41 --checkpoint '%s'", other.text).status, 0);
    const Run run = run_evenray("merge " VERSION_1 "first.part " VERSION_2 "second.part '%s' -o '%s'",
                                other.text, scratch_path(state, "image.pfm").text);
    assert_int_equal(run.status, 2);
    assert_contains(run.output, "another camera");
}

static void parts_of_version_1_are_compared_with_each_other(void **state) {
    const Run run = try_into_scratch(state, "merge " VERSION_1 "first.part " VERSION_1 "other-camera.part");
    assert_int_equal(run.status, 2);
    assert_contains(run.output, "another camera");
}

typedef struct {
    const char *stem; // of the checkpoint, and of the image that it holds
    const char *arguments;
} StoredRender;

static void assert_opens_and_resumes(void **state, StoredRender stored, int warning_count) {
    Path path;
    Path command;
    snprintf(path.text, sizeof path.text, "%s.pfm", stored.stem);
    snprintf(command.text, sizeof command.text, "merge %s.film", stored.stem);
    assert_int_equal(run_into_scratch(state, command.text), 0);
    assert_image_near(scratch_path(state, "image.pfm"), path.text, 0);
    const double samples = figure(state, "spp");

    snprintf(path.text, sizeof path.text, "%s.film", stored.stem);
    snprintf(command.text, sizeof command.text, "render %s --device cpu --spp 600", stored.arguments);
    assert_int_equal(resume(state, path.text, command.text), warning_count);
    assert_near(figure(state, "resumed_spp"), samples, 0);
    assert_true(figure(state, "spp") > samples);
}

static void each_format_that_the_first_release_saved_resumes(void **state) {
#define FRAME " --resolution 16x12 --seed 7 "
    const StoredRender renders[] = {
        {RELEASED "pbrt", RELEASED "stage.pbrt" FRAME},
        {RELEASED "gltf", RELEASED "one-uv-set.gltf" FRAME "--sampler owen --max-depth 3"},
        {RELEASED "obj", RELEASED "map-with-kd.obj" FRAME "--guiding on --orbit 20,5"},
        {RELEASED "ply", RELEASED "vertex-colours.ply" FRAME "--clamp 4 --crop 2,1,12,9"},
    };
    for (size_t index = 0; index < COUNT_OF(renders); index++) {
        assert_opens_and_resumes(state, renders[index], 1);
    }
}

// So this fails if a loader comes to digest its input in another way.
static void each_format_of_version_2_knows_its_scene(void **state) {
#define TINY " --resolution 4x3 "
    const StoredRender renders[] = {
        {VERSION_2 "adaptive", VERSION_2 "scene.pbrt" TINY "--guiding off"},
        {VERSION_2 "gltf", VERSION_2 "materials.gltf" TINY "--sampler owen --seed 7 --max-depth 3"},
        {VERSION_2 "glb",
         VERSION_2 "geometry.glb" TINY "--clamp 4 --crop 1,1,3,2 --environment " VERSION_1 "paint.pfm"},
        {VERSION_2 "obj", VERSION_2 "model.obj" TINY "--orbit 20,5"},
        {VERSION_2 "ply", RELEASED "vertex-colours.ply" TINY
                                   "--look-at 1,2,5,0,0,0 --fov 30 --environment " VERSION_1 "paint.pfm"},
    };
    for (size_t index = 0; index < COUNT_OF(renders); index++) {
        assert_opens_and_resumes(state, renders[index], 0);
    }
}

// All of the picture's light is in its splats. They go on at the stored number of light paths a sample.
static void light_paths_are_kept_and_go_on(void **state) {
    const StoredRender stored = {VERSION_2 "splats", VERSION_2 "caustic.pbrt --light-tracing on"};
    assert_opens_and_resumes(state, stored, 0);
    assert_near(figure(state, "light_paths"), 1024.0 / (4 * 3), 1e-4);
    assert_image_near(scratch_path(state, "image.pfm"), VERSION_2 "splats.pfm", 0.06);
}

// One of each thing. It must not change.
static evr_scene *scene_from_arrays(void) {
    evr_image image = evr_image_default();
    image.width = image.height = 1;
    image.bytes = (const uint8_t[]){200, 100, 50};
    evr_texture texture = evr_texture_default();
    texture.image = 0;
    evr_material material = evr_material_default();
    material.color.texture = 0;
    material.roughness.value = 0.25F;
    evr_mesh mesh = evr_mesh_default();
    mesh.vertex_count = 3;
    mesh.positions = (const float[]){-1, -1, -2, 1, -1, -2, 0, 1, -2};
    mesh.uvs = (const float[]){0, 0, 1, 0, 0, 1};
    mesh.triangle_count = 1;
    mesh.indices = (const uint32_t[]){0, 1, 2};
    mesh.material = 0;
    evr_instance instance = evr_instance_default();
    instance.mesh = 0;
    instance.transform[11] = -1;
    const evr_light light = evr_light_default();
    const evr_camera camera = evr_camera_default();

    evr_error error;
    evr_scene *scene = evr_scene_create(&error);
    assert_succeeds(scene && evr_scene_add_image(scene, &image, NULL, &error) &&
                        evr_scene_add_texture(scene, &texture, NULL, &error) &&
                        evr_scene_add_material(scene, &material, NULL, &error) &&
                        evr_scene_add_mesh(scene, &mesh, NULL, &error) &&
                        evr_scene_add_instance(scene, &instance, &error) &&
                        evr_scene_add_light(scene, &light, &error) &&
                        evr_scene_set_camera(scene, &camera, &error),
                    error);
    return scene;
}

static void a_render_of_arrays_resumes(void **state) {
    evr_options *options = options_from("device=cpu resolution=4x3 spp=8");
    assert_true(
        evr_options_set(options, "checkpoint", copy_to_scratch(state, VERSION_2 "arrays.film").text, NULL));
    evr_scene *scene = scene_from_arrays();
    evr_error error;
    evr_renderer *renderer = evr_renderer_create(scene, options, &error);
    evr_result *result = NULL;
    assert_succeeds(renderer && evr_render(renderer, NULL, &result, &error), error);
    assert_near(result_figure(result, "resumed_spp"), 4, 0);
    evr_result_free(result);
    evr_renderer_free(renderer);
    evr_scene_free(scene);
    evr_options_free(options);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_uniform_render_gives_its_image_and_variance),
        scratch_test(an_adaptive_render_gives_its_image_and_variance),
        scratch_test(both_go_on_to_a_smaller_error),
        scratch_test(version_1_is_warned_of_once_and_then_knows_its_scene),
        scratch_test(version_1_is_still_refused_for_other_settings),
        scratch_test(parts_of_either_version_merge_into_the_whole),
        scratch_test(parts_of_two_scenes_are_refused_beside_one_of_version_1),
        scratch_test(parts_of_version_1_are_compared_with_each_other),
        scratch_test(each_format_that_the_first_release_saved_resumes),
        scratch_test(each_format_of_version_2_knows_its_scene),
        scratch_test(light_paths_are_kept_and_go_on),
        scratch_test(a_render_of_arrays_resumes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
