// The frames of `evenray render`: their pictures and layers, from the library to their files.
#ifndef CLI_RENDER_FRAME_H
#define CLI_RENDER_FRAME_H

#include "cli/render_request.h"
#include "cli/summary.h"
#include "scene/names.h"

// A card renders a frame in less time than one thread takes to encode it.
enum {
    MOST_DELIVERIES = 4
};

// A frame whose files are being written.
typedef struct Delivery Delivery;

// What the frames of one command share.
typedef struct {
    const RenderRequest *request;
    const evr_team *team;
    evr_renderer *renderer;
    evr_image *reference; // or NULL
    RunCosts costs;
    FileGuard guard;
    Names told_warnings;
    uint32_t first_frame, end_frame;
    uint32_t frame_count;   // of the whole sequence; 0 for a single picture
    uint32_t guarded_until; // the first frame whose outputs the guard does not know

    bool has_exposure; // whether the first frame has settled that of all
    double exposure;
    Delivery *deliveries[MOST_DELIVERIES]; // the oldest first
    size_t delivery_count;
    evr_result *last_result; // only for statistics that go to standard output
    Error delivery_error;    // the first
} RenderRun;

static inline bool run_is_leader(const RenderRun *run) {
    return run->team->rank == 0;
}

// An evr_warning_function for a RenderRun. What holds for many frames is said once.
void run_warn(void *context, const char *message);

// It takes over the outputs. In a sequence, it returns while the files are still being written.
bool render_frame(RenderRun *run, uint32_t frame, NumberedOutputs *numbered, Error *error);

// Renders frame 0 for its exposure alone, so that a run which starts later is graded as the whole one is.
bool render_for_exposure(RenderRun *run, Error *error);

// ---- delivery.c

// Takes over all three. `error` says why the result is not complete, or is NULL.
void delivery_start(RenderRun *run, uint32_t frame, NumberedOutputs *numbered, evr_options *options,
                    evr_result *result, const Error *error);

// Tells of the frames that are written, in order, and waits until at most `most_left` are under way. False
// once any has failed.
bool deliveries_settle(RenderRun *run, size_t most_left);

#endif
