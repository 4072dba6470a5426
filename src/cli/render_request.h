// What `evenray render` was asked to do.
#ifndef CLI_RENDER_REQUEST_H
#define CLI_RENDER_REQUEST_H

#include "cli/outputs.h"
#include "scene/reframe.h"

#include <limits.h>

typedef struct {
    uint32_t first;
    uint32_t end;
} SampleRange;

// A number that was not given is 0, but for the depth. It points into itself, so it must not move.
typedef struct {
    const char *scene_path;
    Outputs outputs;
    Reframing reframing;
    DeviceChoice device;
    const char *sampler;
    uint32_t seed;
    uint32_t samples;
    SampleRange range;
    Guiding guiding;
    uint32_t max_depth; // NONE: the scene's
    double sample_ceiling;
    double target_error;
    double time_limit;
    double checkpoint_interval;
    uint32_t turntable_frames;
    const char *reference;
    bool denoises;
    bool is_strict;
    char default_output[NAME_MAX + 1];
} RenderRequest;

// Exits after printing the help, or a usage error.
void render_request_parse(RenderRequest *request, int count, char **arguments);

// Whether the options go together, and what they need is there: all that can be known before the scene loads.
bool render_request_check(const RenderRequest *request, Error *error);

// Renders and writes, and returns the exit status. In a team, only rank 0 prints and writes.
int render_request_run(RenderRequest *request, const RenderTeam *team);

#endif
