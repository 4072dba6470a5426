// A pilot ends when the render is to end, and what it had learnt so far is not used.
#include "compile/compile.h"
#include "tests/support/painter.h"
#include "tests/support/rendering.h"

#include <unistd.h>

static const char *const SCENE = "tests/conformance/core/conductor-rough.pbrt";

static RenderSettings guided_settings(Renderer *renderer) {
    RenderSettings settings = render_settings_default(&renderer->scene.view);
    settings.guiding = USE_ON;
    settings.end_sample = 4;
    settings.film.wants_variance = true;
    Error error = {0};
    assert_succeeds(render_choose_sampler(renderer, NULL, 0, &settings, &error), error);
    return settings;
}

static RenderResult rendered(Renderer *renderer, RenderSettings settings) {
    RenderResult result;
    Error error = {0};
    assert_succeeds(render(renderer, &settings, &result, &error), error);
    return result;
}

static bool allow_some_passes(void *passes_left) {
    return (*(int *)passes_left)-- > 0;
}

static void a_pilot_that_is_stopped_leaves_nothing(void **state) {
    (void)state;
    Renderer renderer;
    open_scene(&renderer, SCENE, DEVICE_CPU, 2);
    const View *view = &renderer.scene.view;
    for (int passes = 0; passes < 4; passes++) {
        int passes_left = passes;
        const PilotRequest request = {.device = renderer.device,
                                      .scene = &renderer.compiled,
                                      .view = view,
                                      .guiding = passes % 2 ? USE_OFF : USE_ON,
                                      .light_tracing = USE_ON,
                                      .goes_on = allow_some_passes,
                                      .context = &passes_left};
        Pass pass = {.camera = compile_camera(view), .max_depth = view->max_depth, .camera_medium = NONE};
        Learnt learnt = {0};
        Error error = {0};
        assert_succeeds(pilot_learn(&request, &pass, &learnt, &error), error);
        assert_true(learnt.was_discarded && !pass.guide.steps && learnt.plan.paths_per_item == 0);
        assert_int_equal(passes_left, -1);
        assert_int_equal(renderer.device->bytes_in_use, 0);
    }
    renderer_close(&renderer);
}

// The sizes of one pilot's arrays, which the next pilot's must repeat.
static struct {
    const DeviceFunctions *usual;
    size_t sizes[16];
    size_t count;
} arrays;

// It fails before an array that is too small can be overrun.
static void *allocate_as_before(Device *device, size_t size, Error *error) {
    assert_true(arrays.count < COUNT_OF(arrays.sizes));
    size_t *before = &arrays.sizes[arrays.count++];
    *before = *before ? *before : size;
    assert_int_equal(size, *before);
    return arrays.usual->allocate(device, size, error);
}

static void stop_at_the_probe(Renderer *renderer, const View *view) {
    int passes_left = 0;
    const PilotRequest request = {.device = renderer->device,
                                  .scene = &renderer->compiled,
                                  .view = view,
                                  .guiding = USE_ON,
                                  .goes_on = allow_some_passes,
                                  .context = &passes_left};
    Pass pass = {.camera = compile_camera(view), .max_depth = view->max_depth, .camera_medium = NONE};
    Learnt learnt = {0};
    Error error = {0};
    assert_succeeds(pilot_learn(&request, &pass, &learnt, &error), error);
    assert_true(learnt.was_discarded);
}

// The probe is traced in one pass, however small the device likes them.
static void the_probe_of_a_large_frame_has_room_on_a_device_with_small_passes(void **state) {
    (void)state;
    Renderer renderer;
    open_scene(&renderer, SCENE, DEVICE_CPU, 2);
    arrays.usual = renderer.device->functions;
    DeviceFunctions functions = *arrays.usual;
    functions.allocate = allocate_as_before;
    renderer.device->functions = &functions;
    View view = renderer.scene.view;
    view.width = 1920;
    view.height = 1080;
    const uint32_t pass_slots[] = {1 << 16, 1 << 12};
    for (size_t index = 0; index < COUNT_OF(pass_slots); index++) {
        arrays.count = 0;
        renderer.device->pass_slots = pass_slots[index];
        stop_at_the_probe(&renderer, &view);
        assert_true(arrays.count > 0);
    }
    renderer_close(&renderer);
}

static void a_time_limit_ends_the_pilot(void **state) {
    (void)state;
    Renderer renderer;
    open_scene(&renderer, SCENE, DEVICE_CPU, 2);
    RenderSettings settings = guided_settings(&renderer);
    settings.time_limit = 1e-9;
    RenderResult hurried = rendered(&renderer, settings);
    settings.guiding = USE_OFF;
    RenderResult unguided = rendered(&renderer, settings);
    assert_false(hurried.was_guided);
    assert_same_result(&hurried, &unguided);
    render_result_free(&hurried);
    render_result_free(&unguided);
    renderer_close(&renderer);
}

static bool stop_at_once(void *context, const RenderProgress *progress) {
    (void)context;
    (void)progress;
    return false;
}

// So long that the pilot reports its progress, on any machine.
static bool upload_slowly(Device *device, void *to, const void *from, size_t size, Error *error) {
    (void)device;
    (void)error;
    usleep(size == 512 * sizeof(PassItem) ? 110000 : 0); // the probe's pixels
    memcpy(to, from, size);
    return true;
}

static void an_interrupted_pilot_adds_nothing_to_a_checkpoint(void **state) {
    const Path checkpoint = scratch_path(state, "film");
    Renderer renderer;
    open_scene(&renderer, SCENE, DEVICE_CPU, 2);
    DeviceFunctions functions = *renderer.device->functions;
    functions.upload = upload_slowly;
    renderer.device->functions = &functions;
    RenderSettings settings = guided_settings(&renderer);
    settings.checkpoint_path = checkpoint.text;
    RenderSettings interrupted = settings;
    interrupted.observer.on_progress = stop_at_once;
    interrupted.end_sample = 8;

    RenderResult glimpse = rendered(&renderer, interrupted);
    assert_true(glimpse.was_stopped && !glimpse.was_guided && image_mean(&glimpse.images.image) > 0);
    assert_int_not_equal(access(checkpoint.text, F_OK), 0);
    RenderResult whole = rendered(&renderer, settings);
    RenderResult again = rendered(&renderer, interrupted);
    assert_true(whole.was_guided && again.was_stopped);
    assert_same_result(&again, &whole);
    render_result_free(&glimpse);
    render_result_free(&whole);
    render_result_free(&again);
    renderer_close(&renderer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pilot_that_is_stopped_leaves_nothing),
        cmocka_unit_test(the_probe_of_a_large_frame_has_room_on_a_device_with_small_passes),
        cmocka_unit_test(a_time_limit_ends_the_pilot),
        scratch_test(an_interrupted_pilot_adds_nothing_to_a_checkpoint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
