// evenray render: from a scene file to images.
#include "base/threads.h"
#include "cli/commands.h"
#include "cli/messages.h"
#include "cli/progress.h"
#include "cli/render_frame.h"

#include <signal.h>

// A shell gives a process that a signal ended this status plus the signal's number.
enum {
    SIGNAL_STATUS = 128
};

static bool fail_on_warnings(Warnings *warnings, Error *error) {
    const size_t count = warnings->count;
    return count == 0 ||
           FAIL_INPUT(error,
                      "--strict allows no warning, and the scene gave %zu; leave it out to render anyway",
                      count);
}

static bool edit_scene(void *context, Scene *scene, Warnings *warnings, Error *error) {
    const RenderRequest *request = ((const RenderRun *)context)->request;
    if (request->max_depth != NONE) {
        scene->view.max_depth = request->max_depth;
    }
    if (request->sample_ceiling > 0) {
        scene->view.sample_ceiling = (float)request->sample_ceiling;
    }
    return scene_reframe(scene, &request->reframing, request->device.thread_count, error) &&
           (!request->is_strict || fail_on_warnings(warnings, error));
}

static bool load(RenderRun *run, Error *error) {
    const RenderRequest *request = run->request;
    const RendererSource source = {request->scene_path, request->device, edit_scene, run};
    const bool done = renderer_open(&run->renderer, &source, error);
    if (run_is_leader(run)) {
        outputs_warn_of_idle_grade(&request->outputs, &run->renderer.warnings);
        report_warnings(&run->renderer.warnings);
    }
    if (!done) {
        return false;
    }
    const Device *device = run->renderer.device;
    if (device->fallback_reason[0] && run_is_leader(run) && !request->outputs.is_quiet) {
        print_escaped(stderr, "evenray: rendering on the CPU: %s\n", device->fallback_reason);
    }
    run->costs = (RunCosts){.device_name = device->name,
                            .load_seconds = run->renderer.load_seconds,
                            .ranks = run->team ? run->team->size : 1};
    return true;
}

static bool choose_settings(RenderRun *run, Error *error) {
    const RenderRequest *request = run->request;
    RenderSettings *settings = &run->settings;
    *settings = render_settings_default(&run->renderer.scene.view);
    settings->guiding = request->guiding;
    settings->target_error = request->target_error;
    settings->time_limit = request->time_limit;
    settings->checkpoint_interval = request->checkpoint_interval;
    if (request->samples > 0 || render_is_adaptive(settings)) {
        settings->end_sample = request->samples > 0 ? request->samples : UINT32_MAX;
    } else if (request->range.end > settings->end_sample) {
        settings->end_sample = request->range.end;
    }
    // The parts of a split render all lay their points out for the whole.
    if (!render_choose_sampler(&run->renderer, request->sampler, request->seed, settings, error)) {
        return false;
    }
    if (request->range.end > 0) {
        settings->first_sample = request->range.first;
        settings->end_sample = request->range.end;
    }
    return true;
}

static bool check_reference(const RenderRun *run, Error *error) {
    const ImageRegion region = run->settings.region;
    const Image *reference = &run->reference;
    return reference->width == 0 ||
           (reference->width == region.width && reference->height == region.height) ||
           FAIL_INPUT(error, "%s is %ux%u, but the render is %ux%u; pass --resolution %ux%u",
                      run->request->reference, reference->width, reference->height, region.width,
                      region.height, reference->width, reference->height);
}

static bool check_outputs(const RenderRun *run, const Outputs *outputs, Error *error) {
    const RenderRequest *request = run->request;
    const Scene *scene = &run->renderer.scene;
    if (!run_is_leader(run)) {
        return true;
    }
    for (size_t index = 0; index < scene->images.count; index++) {
        if (!outputs_spare(outputs, scene->images.items[index].path, error)) {
            return false;
        }
    }
    return outputs_spare(outputs, request->scene_path, error) &&
           outputs_spare(outputs, request->reference, error) && outputs_check(outputs, error);
}

// Before the scene loads, so that a mistake costs no wait.
static bool check_early(RenderRun *run, Error *error) {
    const RenderRequest *request = run->request;
    if (!run_is_leader(run)) {
        return true;
    }
    NumberedOutputs first;
    const bool done = outputs_number(&request->outputs, 0, request->turntable_frames, &first, error) &&
                      render_request_check(request, error) && check_outputs(run, &first.outputs, error) &&
                      (!request->reference || image_read(request->reference, &run->reference, error));
    numbered_outputs_free(&first);
    return done;
}

// The ranks of a team stop when rank 0 does.
static bool is_interrupted(const RenderRun *run) {
    int number = interruption();
    if (run->team) {
        run->team->broadcast(&number, sizeof number);
    }
    return number != 0;
}

static bool render_frames(RenderRun *run, Error *error) {
    const uint32_t count = run->request->turntable_frames;
    Turntable turntable;
    bool done = count == 0 || turntable_prepare(&run->renderer.scene, &turntable, error);
    for (uint32_t frame = 0; done && (frame == 0 || (frame < count && !is_interrupted(run))); frame++) {
        const View view = count > 0 ? turntable_view(&turntable, frame, count) : run->settings.view;
        NumberedOutputs numbered;
        done = outputs_number(&run->request->outputs, frame, count, &numbered, error) &&
               check_outputs(run, &numbered.outputs, error) &&
               render_frame(run, &view, &numbered.outputs, error);
        numbered_outputs_free(&numbered);
    }
    return done;
}

int render_request_run(RenderRequest *request, const RenderTeam *team) {
    if (request->device.thread_count == 0) {
        request->device.thread_count = threads_available();
    }
    signal(SIGXFSZ, SIG_IGN); // so that a limit on file size is an error with a message
    RenderRun run = {.request = request, .team = team};
    Error error = {0};
    const bool done = check_early(&run, &error) && load(&run, &error) && choose_settings(&run, &error) &&
                      check_reference(&run, &error) && render_frames(&run, &error);
    image_free(&run.reference);
    renderer_close(&run.renderer);
    if (!done) {
        return report_error(&error);
    }
    return interruption() ? SIGNAL_STATUS + interruption() : 0;
}

int command_render(int count, char **arguments) {
    RenderRequest request;
    render_request_parse(&request, count, arguments);
    return render_request_run(&request, NULL);
}
