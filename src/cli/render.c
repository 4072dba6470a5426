// evenray render: from a scene file to images.
#include "cli/commands.h"
#include "cli/events.h"
#include "cli/frame_files.h"
#include "cli/messages.h"
#include "cli/render_frame.h"
#include "cli/signals.h"
#include "lab/point_source.h"

#include <strings.h>

// So that a clash among frames is found before the first, but an endless series starts at once.
enum {
    FRAMES_GUARDED_AHEAD = 10000
};

static void note_fallback(const RenderRun *run) {
    const char *reason = evr_figures_text(evr_renderer_figures(run->renderer), "fallback_reason");
    if (!reason || run->request->outputs.is_quiet) {
        return;
    }
    Message note;
    snprintf(note.text, sizeof note.text, "rendering on the CPU: %s", reason);
    if (run->request->progress == PROGRESS_JSON) {
        event_warning(NULL, note.text);
    } else {
        print_escaped(stderr, "evenray: %s\n", with_flags(note.text).text);
    }
}

static bool load(RenderRun *run, Error *error) {
    const RenderRequest *request = run->request;
    evr_options_on_warning(request->options, run_is_leader(run) ? run_warn : NULL, run);
    run->renderer = evr_renderer_load(request->scene_path, request->options, error);
    if (run->renderer && run_is_leader(run)) {
        const char *idle = outputs_idle_grade(&request->outputs, request->options);
        if (idle) {
            run_warn(run, idle);
        }
        note_fallback(run);
    }
    return run->renderer && evr_renderer_frames(run->renderer, request->options, &run->first_frame,
                                                &run->end_frame, &run->frame_count, error);
}

static bool check_reference(const RenderRun *run, Error *error) {
    const evr_image *reference = run->reference;
    const double width = evr_figures_number(evr_renderer_figures(run->renderer), "width");
    const double height = evr_figures_number(evr_renderer_figures(run->renderer), "height");
    return !reference || (reference->width == width && reference->height == height) ||
           FAIL_INPUT(error, "%s is %ux%u, but the render is %.0fx%.0f; pass --resolution %ux%u",
                      run->request->reference, reference->width, reference->height, width, height,
                      reference->width, reference->height);
}

static bool guard_scene_files(RenderRun *run, Error *error) {
    for (size_t index = 0; run_is_leader(run) && evr_renderer_file_at(run->renderer, index); index++) {
        if (!guard_input(&run->guard, evr_renderer_file_at(run->renderer, index), error)) {
            return false;
        }
    }
    return true;
}

static bool guard_frames_from(RenderRun *run, uint32_t frame, Error *error) {
    const bool has_marks = run->frame_count > 0 || run->request->skips_existing;
    bool done = true;
    run->guarded_until = run->guarded_until > run->first_frame ? run->guarded_until : run->first_frame;
    while (done && run->guarded_until < run->end_frame &&
           run->guarded_until < (uint64_t)frame + FRAMES_GUARDED_AHEAD) {
        NumberedOutputs numbered;
        done = outputs_number(&run->request->outputs, run->guarded_until++, run->frame_count, &numbered,
                              error) &&
               outputs_guard_frame(&numbered.outputs, &run->guard, error) &&
               (!has_marks || frame_guard_mark(&numbered.outputs, &run->guard, error));
        numbered_outputs_free(&numbered);
    }
    return done;
}

static bool check_outputs(RenderRun *run, uint32_t frame, const Outputs *outputs, Error *error) {
    return !run_is_leader(run) || (guard_frames_from(run, frame, error) && outputs_check(outputs, error));
}

// The files that the command line names, other than the frames' outputs.
static bool guard_arguments(const RenderRequest *request, FileGuard *guard, Error *error) {
    return guard_input(guard, request->scene_path, error) && guard_input(guard, request->reference, error) &&
           guard_input(guard, evr_options_get(request->options, "environment"), error) &&
           guard_input(guard, evr_options_get(request->options, "cameras"), error) &&
           point_source_guard(evr_options_get(request->options, "sampler"), guard, error) &&
           guard_output(guard, outputs_stats_file(&request->outputs), error);
}

// Before the scene loads, so that a mistake costs no wait. The frames of a sequence may be known only after
// that, and are guarded then.
static bool check_early(RenderRun *run, Error *error) {
    const RenderRequest *request = run->request;
    if (!run_is_leader(run)) {
        return true;
    }
    const bool is_sequence = render_request_is_sequence(request);
    const bool starts_at_zero = !request->skips_existing && !evr_options_get(request->options, "frames");
    run->end_frame = is_sequence ? 0 : 1;
    NumberedOutputs first;
    bool done = outputs_number(&request->outputs, 0, is_sequence, &first, error) &&
                render_request_check(request, error) &&
                (!is_sequence || outputs_make_folders(&request->outputs, error)) &&
                guard_arguments(request, &run->guard, error) && guard_frames_from(run, 0, error) &&
                (!starts_at_zero || outputs_check(&first.outputs, error));
    numbered_outputs_free(&first);
    if (done && request->reference) {
        run->reference = evr_image_read(request->reference, error);
        done = run->reference != NULL;
    }
    return done;
}

static bool is_skipped(const RenderRun *run, uint32_t frame) {
    if (!run->request->skips_existing) {
        return false;
    }
    NumberedOutputs numbered;
    const bool exists =
        outputs_number(&run->request->outputs, frame, run->frame_count, &numbered, &(Error){0}) &&
        frame_exists(&numbered.outputs);
    if (exists && run->request->progress == PROGRESS_JSON) {
        event_frame(frame, &numbered.outputs, NULL);
    }
    if (exists && !numbered.outputs.is_quiet) {
        print_escaped(outputs_text_stream(&numbered.outputs), "skipped %s, which exists\n",
                      outputs_image_at(&numbered.outputs, 0));
    }
    numbered_outputs_free(&numbered);
    return exists;
}

// The first from `frame` on that is to be rendered, or the end. Rank 0 decides for its team, whose ranks also
// stop when it cannot be reached.
static uint32_t next_frame(const RenderRun *run, uint32_t frame) {
    const evr_team *team = run->team;
    if (frame == run->end_frame) {
        return frame;
    }
    if (team->rank > 0) {
        return team->receive(team->context, 0, &frame, sizeof frame) ? frame : run->end_frame;
    }
    frame = interruption() || run->delivery_error.kind != ERROR_NONE ? run->end_frame : frame;
    while (frame < run->end_frame && is_skipped(run, frame)) {
        frame++;
    }
    for (uint32_t rank = 1; rank < team->rank_count; rank++) {
        team->send(team->context, rank, &frame, sizeof frame);
    }
    return frame;
}

static bool save_views(RenderRun *run, Error *error) {
    const RenderRequest *request = run->request;
    return !run_is_leader(run) || !evr_options_get(request->options, "views") ||
           request->outputs.pictures.count == 0 ||
           (guard_frames_from(run, run->first_frame, error) &&
            frames_save_cameras(&request->outputs, run->frame_count, run->renderer, request->options,
                                &run->guard, error));
}

static bool render_frames(RenderRun *run, Error *error) {
    const char *exposure = evr_options_get(run->request->options, "exposure");
    uint32_t frame = next_frame(run, run->first_frame);
    if (frame > 0 && frame < run->end_frame && exposure && strcasecmp(exposure, "auto") == 0) {
        if (!render_for_exposure(run, error)) {
            return false;
        }
        frame = next_frame(run, frame);
    }
    for (; frame < run->end_frame; frame = next_frame(run, frame + 1)) {
        NumberedOutputs numbered;
        if (!outputs_number(&run->request->outputs, frame, run->frame_count, &numbered, error) ||
            !check_outputs(run, frame, &numbered.outputs, error)) {
            numbered_outputs_free(&numbered);
            return false;
        }
        if (!render_frame(run, frame, &numbered, error)) {
            return false;
        }
    }
    return true;
}

// The frames that were rendered are written, whatever happened after them.
static bool finish_frames(RenderRun *run, bool done, Error *error) {
    if (!deliveries_settle(run, 0)) {
        if (!done) {
            report_error(error);
        }
        *error = run->delivery_error;
        return false;
    }
    return done &&
           (!run->last_result ||
            write_stats(&run->request->outputs, evr_result_figures(run->last_result), &run->costs, error));
}

int render_request_run(RenderRequest *request, const evr_team *team) {
    RenderRun run = {.request = request, .team = team};
    Error error = {0};
    bool done = evr_options_set_team(request->options, team, &error) && check_early(&run, &error) &&
                load(&run, &error) && guard_scene_files(&run, &error) && check_reference(&run, &error) &&
                save_views(&run, &error) && render_frames(&run, &error);
    done = finish_frames(&run, done, &error);
    guard_free(&run.guard);
    names_free(&run.told_warnings);
    evr_result_free(run.last_result);
    evr_image_free(run.reference);
    evr_renderer_free(run.renderer);
    evr_options_free(request->options);
    if (!done) {
        return report_error(&error);
    }
    return interruption() ? SIGNAL_STATUS + interruption() : 0;
}

int command_render(int count, char **arguments) {
    RenderRequest request;
    render_request_parse(&request, count, arguments);
    const evr_team alone = evr_team_default();
    return render_request_run(&request, &alone);
}
