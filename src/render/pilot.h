// Learning a path guide from a pilot render. The pilot has a seed of its own and depends only on the scene
// and the view, so a render that is resumed, split or cropped learns the same guide again.
#ifndef RENDER_PILOT_H
#define RENDER_PILOT_H

#include "device/device.h"
#include "scene/view.h"

typedef enum {
    GUIDING_AUTO, // where a short probe finds much noise, and the frame is large enough to repay a pilot
    GUIDING_ON,
    GUIDING_OFF,
} Guiding;

// The device's memory that a guide points to. Empty when zeroed.
typedef struct {
    void *cell_of_key;
    void *steps;
    uint32_t cell_count;
} GuideMemory;

// Sets pass->guide, or leaves the pass unguided. Release the memory also after a failure.
bool pilot_learn(Device *device, const View *view, Guiding guiding, Pass *pass, GuideMemory *memory,
                 Error *error);
void guide_memory_release(Device *device, GuideMemory *memory);

#endif
