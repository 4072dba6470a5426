// Looking at a loaded scene in another way than its file says.
#ifndef SCENE_REFRAME_H
#define SCENE_REFRAME_H

#include "scene/scene.h"

// In the file's coordinates.
typedef struct {
    bool is_set;
    double eye[3], target[3];
    Vec3 up; // zero: the scene's
} LookAt;

// Degrees about the pivot: towards the image's right, and up.
typedef struct {
    double around, up;
} Orbit;

typedef struct {
    uint32_t width, height;
} Resolution;

// Changes nothing when zeroed. The changes are made in this order, and none mirrors the picture.
typedef struct {
    const char *environment; // an image that replaces every sky
    Resolution resolution;
    double scale;
    ImageRegion crop; // in pixels of the scaled frame
    LookAt look_at;
    double field_of_view;
    Orbit orbit;
} Reframing;

bool scene_reframe(Scene *scene, const Reframing *reframing, int thread_count, Error *error);

typedef struct {
    View view;
    Vec3 pivot;
    Vec3 axis;
} Turntable;

bool turntable_prepare(const Scene *scene, Turntable *turntable, Error *error);

// Frame 0 is the scene's own view, and `frame_count` frames make one turn.
View turntable_view(const Turntable *turntable, uint32_t frame, uint32_t frame_count);

// What gives the scene's present view, with the pivot as its target.
bool scene_look_at(const Scene *scene, LookAt *look_at, Error *error);

#endif
