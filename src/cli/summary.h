// What is said of a finished render: the closing line, the statistics, and warnings about the picture.
#ifndef CLI_SUMMARY_H
#define CLI_SUMMARY_H

#include "cli/outputs.h"

// What a whole command took, over all its frames.
typedef struct {
    const char *device_name;
    size_t peak_device_bytes;
    double load_seconds;
    double render_seconds;
    double rays;
    uint32_t frames;
    int ranks;
} RunCosts;

// `how` is such as "on cpu (2 threads) in 1.2 s".
void print_closing_line(const Outputs *outputs, const Rendering *rendering, const char *how);

bool write_stats(const char *path, const Rendering *rendering, const RunCosts *costs, Error *error);

// Of dropped samples, of a target that was not reached, and of a black picture, with its likely cause.
void warn_of_result(const Scene *scene, const RenderSettings *settings, const RenderResult *result,
                    Warnings *warnings);

#endif
