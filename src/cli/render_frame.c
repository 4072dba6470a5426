#include "cli/render_frame.h"

#include "cli/events.h"
#include "cli/frame_files.h"
#include "cli/messages.h"
#include "cli/progress.h"
#include "cli/signals.h"

#include <math.h>
#include <unistd.h>

typedef struct {
    RenderRun *run;
    uint32_t frame;
    const Outputs *outputs;
    evr_options *options;
    bool has_lost_preview;
} FrameWork;

static bool shows_bar(const RenderRun *run) {
    return run_is_leader(run) && run->request->progress == PROGRESS_AUTO && !run->request->outputs.is_quiet &&
           isatty(STDERR_FILENO);
}

static void erase_bar(const RenderRun *run) {
    if (shows_bar(run)) {
        progress_erase();
    }
}

void run_warn(void *context, const char *message) {
    RenderRun *run = context;
    if (names_find(&run->told_warnings, message) == NONE) {
        names_set(&run->told_warnings, message, 0, &(Error){0});
        (run->request->progress == PROGRESS_JSON ? event_warning : report_warning)(NULL, message);
    }
}

// A frame that could not be written ends the sequence, but not the frame that is under way.
static bool on_progress(void *context, const evr_progress *progress) {
    const FrameWork *work = context;
    if (work->run->delivery_count > 0) {
        erase_bar(work->run);
        deliveries_settle(work->run, MOST_DELIVERIES);
    }
    if (shows_bar(work->run)) {
        progress_draw(progress);
    } else if (work->run->request->progress == PROGRESS_JSON) {
        event_progress(work->frame, progress);
    }
    return interruption() == 0;
}

static void on_warning(void *run, const char *message) {
    erase_bar(run);
    run_warn(run, message);
}

// A preview that cannot be written is no reason to give up the render.
static void on_preview(void *context, const evr_image *picture) {
    FrameWork *work = context;
    const bool needs_mark = work->run->frame_count > 0 || work->run->request->skips_existing;
    Error error;
    if (!((!needs_mark || frame_mark_unfinished(work->outputs, &error)) &&
          outputs_write_preview(work->outputs, picture, work->options, &error)) &&
        !work->has_lost_preview) {
        work->has_lost_preview = true;
        error_prepend(&error, "the picture was not refreshed: ");
        on_warning(work->run, error.message);
    }
}

static bool render_picture(FrameWork *work, evr_result **result, Error *error) {
    evr_options_on_progress(work->options, on_progress, work);
    evr_options_on_preview(work->options, work->outputs ? on_preview : NULL, work);
    evr_options_on_warning(work->options, on_warning, work->run);
    interruptions_catch();
    const bool done = evr_options_set_number(work->options, "frame", work->frame, error) &&
                      evr_render(work->run->renderer, work->options, result, error);
    erase_bar(work->run);
    return done;
}

// All frames get the first one's exposure, so that a clip does not flicker. Once one is given, there is no
// more advice on it either.
static bool share_exposure(RenderRun *run, const evr_result *result, evr_options *options, Error *error) {
    if (run->has_exposure) {
        return evr_options_set_number(options, "exposure", run->exposure, error);
    }
    run->exposure = evr_figures_number(evr_result_figures(result), "exposure");
    run->has_exposure = isfinite(run->exposure);
    return true;
}

bool render_for_exposure(RenderRun *run, Error *error) {
    FrameWork work = {.run = run, .options = evr_options_copy(run->request->options, error)};
    evr_result *result = NULL;
    const bool done = work.options && evr_options_set(work.options, "checkpoint", NULL, error) &&
                      render_picture(&work, &result, error) &&
                      share_exposure(run, result, work.options, error);
    evr_result_free(result);
    evr_options_free(work.options);
    return done;
}

bool render_frame(RenderRun *run, uint32_t frame, NumberedOutputs *numbered, Error *error) {
    FrameWork work = {.run = run,
                      .frame = frame,
                      .outputs = &numbered->outputs,
                      .options = outputs_ask(&numbered->outputs, run->request->options, error)};
    evr_result *result = NULL;
    bool done = work.options && render_picture(&work, &result, error);
    if (!result) {
        evr_options_free(work.options);
        numbered_outputs_free(numbered);
        return done;
    }
    done = done && share_exposure(run, result, work.options, error);
    delivery_start(run, frame, numbered, work.options, result, done ? NULL : error);
    deliveries_settle(run, done ? MOST_DELIVERIES : 0);
    return true;
}
