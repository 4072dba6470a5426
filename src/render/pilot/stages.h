// What the parts of the pilot share.
#ifndef RENDER_PILOT_STAGES_H
#define RENDER_PILOT_STAGES_H

#include "render/pilot/pilot.h"

enum {
    PILOT_SAMPLES = 16, // of each pixel that it visits
    TILE_COUNT = SPLAT_TILE_SIDE * SPLAT_TILE_SIDE,
};

// The pilot's first paths, which have no help.
typedef struct {
    SampleSlot *slots;
    uint32_t pixel_count;
    double noise;     // the mean of a sample's variance over its pixel's squared mean
    float brightness; // of a typical pixel
    Beam beam;        // about where they bounced
} Probe;

typedef struct {
    const PilotRequest *request;
    Device *device;
    Learnt *learnt;
    Pass pass;
    GuideStep step;
    Probe probe;
    uint32_t pixel_count;   // that a guide is learnt from
    uint32_t pass_capacity; // in pixels
    PassItem *host_items;
    LearntTable buffers; // a pass's slots, log and items
    bool was_stopped;
} Pilot;

// Once it is false, each stage ends as after a failure, but with no error.
bool pilot_goes_on(Pilot *pilot);

// Replaces the table with one of this size, and fills it unless `data` is NULL.
bool table_create(Device *device, LearntTable *table, const void *data, size_t size, Error *error);
void table_release(Device *device, LearntTable *table);

// The pixel of the pilot's visit with this number.
PassItem pilot_pixel(const View *view, uint32_t number);

// Makes room for passes of this many pixels, or as many as the device likes.
bool pilot_reserve(Pilot *pilot, uint32_t pixels, Error *error);

// Traces the visits from `first` on, in one pass.
bool pilot_trace(Pilot *pilot, uint32_t first, uint32_t count, Error *error);

bool pilot_run_guide_step(Pilot *pilot, GuideStepKind kind, uint32_t count, Error *error);

// Traces the probe's pixels as the pilot's pass now is, and fetches their slots.
bool pilot_repeat_probe(Pilot *pilot, SampleSlot *slots, Error *error);

bool pilot_probe(Pilot *pilot, Error *error);
bool pilot_learn_guide(Pilot *pilot, Error *error);
bool pilot_learn_light_paths(Pilot *pilot, Error *error);

// In the scene's units, below which a pixel's error counts as absolute and not as relative.
static inline double view_dark_level(const View *view) {
    return sqrt(RELATIVE_ERROR_FLOOR) / view->exposure;
}

#endif
