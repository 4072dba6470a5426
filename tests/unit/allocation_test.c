// Fails each of our own allocations in turn while a scene loads, renders and is saved. Each time there must
// be an error that says so, and no leak. make/allocation.mk has the linker send our calls to the wrappers
// here.
#include "import/import.h"
#include "tests/support/rendering.h"

#include <errno.h>
#include <evenray/render.h>
#include <pthread.h>
#include <unistd.h>

enum {
    MOST_LIVE_BLOCKS = 4096
};

static struct {
    pthread_mutex_t lock;
    bool is_watching;
    size_t request_count;
    size_t failing_request;
    void *live[MOST_LIVE_BLOCKS];
    size_t live_count;
} heap = {.lock = PTHREAD_MUTEX_INITIALIZER};

static bool must_fail(void) {
    pthread_mutex_lock(&heap.lock);
    const bool fails = heap.is_watching && heap.request_count++ == heap.failing_request;
    pthread_mutex_unlock(&heap.lock);
    errno = fails ? ENOMEM : errno;
    return fails;
}

static void *remember(void *block) {
    pthread_mutex_lock(&heap.lock);
    if (heap.is_watching && block) {
        if (heap.live_count == MOST_LIVE_BLOCKS) {
            abort();
        }
        heap.live[heap.live_count++] = block;
    }
    pthread_mutex_unlock(&heap.lock);
    return block;
}

static void *forget(void *block) {
    pthread_mutex_lock(&heap.lock);
    for (size_t index = 0; index < heap.live_count; index++) {
        if (heap.live[index] == block) {
            heap.live[index] = heap.live[--heap.live_count];
            break;
        }
    }
    pthread_mutex_unlock(&heap.lock);
    return block;
}

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void *__real_reallocarray(void *block, size_t count, size_t size);
void __real_free(void *block);

void *__wrap_malloc(size_t size) {
    return must_fail() ? NULL : remember(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size) {
    return must_fail() ? NULL : remember(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t size) {
    return must_fail() ? NULL : remember(__real_realloc(forget(block), size));
}

void *__wrap_reallocarray(void *block, size_t count, size_t size) {
    return must_fail() ? NULL : remember(__real_reallocarray(forget(block), count, size));
}

void __wrap_free(void *block) {
    __real_free(forget(block));
}

typedef struct {
    const char *scene_path;
    bool only_imports;
    bool builds_from_arrays;
    DeviceKind device;
    double target_error;
    Path checkpoint;
    Path picture;
} Trial;

static bool render_and_save(Renderer *renderer, const Trial *trial, Error *error) {
    RenderSettings settings = render_settings_default(&renderer->scene.view);
    settings.region = (ImageRegion){0, 0, 4, 4};
    settings.end_sample = trial->target_error > 0 ? 64 : 2;
    settings.target_error = trial->target_error;
    settings.checkpoint_path = trial->checkpoint.text;
    settings.film.wants_variance = true;
    RenderResult result = {0};
    bool done = render_choose_sampler(renderer, NULL, 0, &settings, error) &&
                render(renderer, &settings, &result, error);
    if (done && result.checkpoint_error.kind != ERROR_NONE) {
        *error = result.checkpoint_error;
        done = false;
    }
    done = done && image_write(trial->picture.text, &result.images.image, error);
    render_result_free(&result);
    return done;
}

static bool import_alone(Renderer *renderer, const char *path, Error *error) {
    renderer->scene = scene_empty();
    return import_scene(path, NULL, &renderer->scene, &renderer->warnings, error);
}

static bool build_scene(evr_scene *scene, Error *error) {
    const float values[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    const uint32_t indices[] = {0, 1, 2};
    evr_image image = evr_image_default();
    image.width = image.height = 1;
    image.floats = values;
    evr_texture texture = evr_texture_default();
    evr_material material = evr_material_default();
    material.emission.value[0] = 1;
    evr_mesh mesh = evr_mesh_default();
    mesh.vertex_count = 3;
    mesh.positions = mesh.normals = mesh.uvs = mesh.colors = values;
    mesh.triangle_count = 1;
    mesh.indices = indices;
    evr_instance instance = evr_instance_default();
    const evr_light light = evr_light_default();
    return evr_scene_add_mesh(scene, &mesh, &instance.mesh, error) &&
           evr_scene_add_instance(scene, &instance, error) &&
           evr_scene_add_image(scene, &image, &texture.image, error) &&
           evr_scene_add_texture(scene, &texture, &material.color.texture, error) &&
           evr_scene_add_material(scene, &material, &mesh.material, error) &&
           evr_scene_add_mesh(scene, &mesh, NULL, error) && evr_scene_add_light(scene, &light, error);
}

static bool render_merge_and_compare(evr_renderer *renderer, const evr_options *options, const Trial *trial,
                                     Error *error) {
    const char *const parts[] = {trial->checkpoint.text};
    evr_result *rendered = NULL;
    evr_result *merged =
        evr_render(renderer, options, &rendered, error) ? evr_merge(parts, 1, options, error) : NULL;
    evr_image *saved = merged && evr_result_save(merged, NULL, trial->picture.text, NULL, error)
                           ? evr_image_read(trial->picture.text, error)
                           : NULL;
    evr_figures *difference =
        saved ? evr_diff(saved, evr_result_image(rendered, NULL), options, error) : NULL;
    const bool done = difference != NULL;
    evr_figures_free(difference);
    evr_image_free(saved);
    evr_result_free(merged);
    evr_result_free(rendered);
    return done;
}

static bool use_library(const Trial *trial, Error *error) {
    const char *const settings[][2] = {{"device", "cpu"},     {"threads", "1"},
                                       {"resolution", "4x4"}, {"spp", "2"},
                                       {"layers", "all"},     {"checkpoint", trial->checkpoint.text}};
    evr_options *options = evr_options_create(error);
    bool done = options != NULL;
    for (size_t index = 0; done && index < COUNT_OF(settings); index++) {
        done = evr_options_set(options, settings[index][0], settings[index][1], error);
    }
    evr_scene *scene = done ? evr_scene_create(error) : NULL;
    evr_renderer *renderer =
        scene && build_scene(scene, error) ? evr_renderer_create(scene, options, error) : NULL;
    done = renderer && render_merge_and_compare(renderer, options, trial, error);
    evr_renderer_free(renderer);
    evr_scene_free(scene);
    evr_options_free(options);
    return done;
}

static bool use_file(const Trial *trial, Error *error) {
    const RendererSource source = {.path = trial->scene_path,
                                   .device = {.kind = trial->device, .thread_count = 1}};
    Renderer renderer = {0};
    const bool done = trial->only_imports ? import_alone(&renderer, trial->scene_path, error)
                                          : renderer_open(&renderer, &source, error) &&
                                                render_and_save(&renderer, trial, error);
    renderer_close(&renderer);
    return done;
}

static bool run_failing(const Trial *trial, size_t failing_request, Error *error) {
    unlink(trial->checkpoint.text);
    heap.request_count = 0;
    heap.live_count = 0;
    heap.failing_request = failing_request;
    heap.is_watching = true;
    const bool done = trial->builds_from_arrays ? use_library(trial, error) : use_file(trial, error);
    heap.is_watching = false;
    return done;
}

static bool ends_cleanly(const Trial *trial, size_t request) {
    Error error = {0};
    const bool done = run_failing(trial, request, &error);
    const bool says_why = !done && error.kind == ERROR_SYSTEM && strstr(error.message, "out of memory");
    if ((request < heap.request_count ? says_why : done) && heap.live_count == 0) {
        return true;
    }
    print_error("%s, allocation %zu: %zu blocks leaked, status %d: %s\n", trial->scene_path, request,
                heap.live_count, done ? 0 : (int)error.kind, error.message);
    return false;
}

static void assert_each_failure_is_clean(void **state, const char *scene_path, const char *picture_name) {
    // The emulated device's renders are the adaptive ones, so that both kinds are tried.
    const Trial trials[] = {{.scene_path = scene_path, .device = DEVICE_CPU},
                            {.scene_path = scene_path, .device = DEVICE_EMULATED, .target_error = 0.01}};
    size_t faults = 0;
    for (size_t index = 0; index < COUNT_OF(trials); index++) {
        Trial trial = trials[index];
        trial.checkpoint = scratch_path(state, "checkpoint");
        trial.picture = scratch_path(state, picture_name);
        size_t request = 0;
        do { // the last run makes too few requests to meet its failure, and must succeed
            faults += !ends_cleanly(&trial, request);
        } while (request++ < heap.request_count);
        assert_true(request > 20);
    }
    assert_int_equal(faults, 0);
}

// No picture is a PNG, because stb_image_write itself leaks a block if its last allocation fails.
static void a_pbrt_scene_survives_each_failure(void **state) {
    assert_each_failure_is_clean(state, "tests/allocation/scene.pbrt", "picture.exr");
}

static void every_pbrt_directive_survives_each_failure(void **state) {
    (void)state;
    static const char *const paths[] = {
        "tests/fuzz/seeds/pbrt/shapes.pbrt", "tests/fuzz/seeds/pbrt/materials.pbrt",
        "tests/fuzz/seeds/pbrt/lights-and-media.pbrt", "tests/fuzz/seeds/pbrt/version-3.pbrt",
        "tests/allocation/lens-and-nanovdb.pbrt"};
    for (size_t index = 0; index < COUNT_OF(paths); index++) {
        if (needs_missing_library(paths[index])) {
            continue;
        }
        const Trial trial = {.scene_path = paths[index], .only_imports = true};
        size_t request = 0;
        do {
            assert_true(ends_cleanly(&trial, request));
        } while (request++ < heap.request_count);
    }
}

static void a_gltf_model_survives_each_failure(void **state) {
    assert_each_failure_is_clean(state, "tests/allocation/model.gltf", "picture.exr");
}

static void an_obj_model_survives_each_failure(void **state) {
    assert_each_failure_is_clean(state, "tests/allocation/model.obj", "picture.pfm");
}

static void a_client_of_the_library_survives_each_failure(void **state) {
    const Trial trial = {.scene_path = "a scene from arrays",
                         .builds_from_arrays = true,
                         .checkpoint = scratch_path(state, "checkpoint"),
                         .picture = scratch_path(state, "picture.pfm")};
    size_t request = 0;
    do {
        assert_true(ends_cleanly(&trial, request));
    } while (request++ < heap.request_count);
    assert_true(request > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_pbrt_scene_survives_each_failure),
        scratch_test(every_pbrt_directive_survives_each_failure),
        scratch_test(a_gltf_model_survives_each_failure),
        scratch_test(an_obj_model_survives_each_failure),
        scratch_test(a_client_of_the_library_survives_each_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
