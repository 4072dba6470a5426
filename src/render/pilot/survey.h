// The noise and the cost of the probe's pixels, in the terms in which light paths are measured too.
#ifndef RENDER_PILOT_SURVEY_H
#define RENDER_PILOT_SURVEY_H

#include "render/pilot/stages.h"

// A sample counts as at most this many times its pixel. One that is rarer cannot be measured by a pilot.
#define LARGEST_SURVEYED_SIZE 100.0

// Of one path for each pixel.
typedef struct {
    double variance; // relative to the pixels' brightness, in the mean
    double rays;
} Yield;

// Of each tile of the frame: a geometric mean, with the dark level under it.
typedef struct {
    float levels[TILE_COUNT];
} Brightness;

Brightness survey_brightness(const Probe *probe, const View *view);

// For slots of the probe's pixels.
Yield survey_yield(const Probe *probe, const View *view, const Brightness *brightness,
                   const SampleSlot *slots);

#endif
