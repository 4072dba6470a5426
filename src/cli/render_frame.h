// One frame of `evenray render`: its picture and extra images, from the device to their files.
#ifndef CLI_RENDER_FRAME_H
#define CLI_RENDER_FRAME_H

#include "cli/render_request.h"
#include "cli/summary.h"

// What the frames of one command share.
typedef struct {
    const RenderRequest *request;
    const RenderTeam *team; // or NULL
    Renderer renderer;
    RenderSettings settings; // of the scene's own view
    Image reference;
    RunCosts costs;
} RenderRun;

static inline bool run_is_leader(const RenderRun *run) {
    return !run->team || run->team->rank == 0;
}

bool render_frame(RenderRun *run, const View *view, const Outputs *outputs, Error *error);

#endif
