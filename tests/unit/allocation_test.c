// Fails each of our own allocations in turn while a scene loads, renders and is saved. Each time there must
// be an error that says so, and no leak. make/allocation.mk has the linker send our calls to the wrappers
// here.
#include "import/import.h"
#include "tests/support/rendering.h"

#include <errno.h>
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
    return import_scene(path, 1, &renderer->scene, &renderer->warnings, error);
}

static bool run_failing(const Trial *trial, size_t failing_request, Error *error) {
    const RendererSource source = {.path = trial->scene_path,
                                   .device = {.kind = trial->device, .thread_count = 1}};
    unlink(trial->checkpoint.text);
    heap.request_count = 0;
    heap.live_count = 0;
    heap.failing_request = failing_request;
    heap.is_watching = true;
    Renderer renderer = {0};
    const bool done = trial->only_imports ? import_alone(&renderer, trial->scene_path, error)
                                          : renderer_open(&renderer, &source, error) &&
                                                render_and_save(&renderer, trial, error);
    renderer_close(&renderer);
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
        "tests/fuzz/seeds/pbrt/lights-and-media.pbrt", "tests/fuzz/seeds/pbrt/version-3.pbrt"};
    for (size_t index = 0; index < COUNT_OF(paths); index++) {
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

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_pbrt_scene_survives_each_failure),
        scratch_test(every_pbrt_directive_survives_each_failure),
        scratch_test(a_gltf_model_survives_each_failure),
        scratch_test(an_obj_model_survives_each_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
