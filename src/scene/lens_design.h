// A lens of spherical surfaces: what it does near its axis, and how it is set for a view. Lengths are in
// millimetres.
#ifndef SCENE_LENS_DESIGN_H
#define SCENE_LENS_DESIGN_H

#include "base/error.h"
#include "kernels/camera/tables.h"

// A stated limit.
enum {
    LENS_SURFACE_LIMIT = 64
};

// As lens files have it.
typedef struct {
    float radius;    // 0 for the stop
    float thickness; // to the next surface, which is nearer to the film
    float index;     // of what follows it; 0 for air
    float diameter;
} LensRow;

typedef struct {
    LensSurface surfaces[LENS_SURFACE_LIMIT];
    LensTables tables; // its aperture is the design's own
    float focal_length;
    float rear_plane;      // the principal one, behind the rear vertex
    float planes_apart;    // from the front principal plane back to that
    float stop_over_pupil; // the radius of the stop over that of its image from the front
    float widest_pupil;    // that radius, with the stop wide open
} LensDesign;

// The rows run from the front. Release it with lens_design_free().
LensDesign *lens_design_create(const LensRow *rows, size_t count, Error *error);
void lens_design_free(LensDesign *design);

// The distance is from the film, in metres.
bool lens_design_check_focus(const LensDesign *design, float distance, Error *error);

// For such a distance, a pupil's radius in metres, and a film that reaches this far from the axis.
LensSetting lens_design_set(const LensDesign *design, float focus, float pupil_radius, float film_radius);

#endif
