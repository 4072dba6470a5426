// What a render learns before it starts, and which techniques it then uses. The pilot has a seed of its own,
// reads no clock, and depends only on the scene and the view. So a render that is resumed, split or cropped
// learns the same again.
#ifndef RENDER_PILOT_PILOT_H
#define RENDER_PILOT_PILOT_H

#include "device/device.h"
#include "render/record.h"
#include "scene/view.h"

typedef struct {
    Device *device;
    const CompiledScene *scene;
    const View *view;
    Use guiding;
    Use light_tracing;
    const LightPlan *plan;          // that earlier samples or other ranks follow; or NULL, to choose one
    bool (*goes_on)(void *context); // or NULL; asked before each pass
    void *context;
} PilotRequest;

// An array on the device.
typedef struct {
    void *memory;
    size_t size;
} LearntTable;

// Empty when zeroed.
typedef struct {
    LearntTable cell_of_key, steps;                     // the guide's
    LearntTable sources, tickets_before, source_of_bin; // the emission map's
    LightPlan plan;
    bool was_discarded; // because it was stopped, which leaves the pass as if nothing were learnt
} Learnt;

// Sets the pass's guide and rivalry, or leaves them out. Release what was learnt also after a failure.
bool pilot_learn(const PilotRequest *request, Pass *pass, Learnt *learnt, Error *error);
void learnt_release(Device *device, Learnt *learnt);

// Whether a light path can find its way to this view's pixels.
bool view_takes_light_paths(const View *view);

// Or clear glass.
bool scene_may_have_mirrors(const CompiledScene *scene);

// Whether the picture is to have light that only light paths find, and may have some.
bool view_has_hidden_caustics(const View *view, const CompiledScene *scene);

#endif
