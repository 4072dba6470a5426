// Splitting two transforms into the form in which kernels interpolate them.
#ifndef SCENE_MOTION_H
#define SCENE_MOTION_H

#include "kernels/geometry/tables.h"

// It turns by the shorter way. A mirror is kept in the stretch, and a singular transform is all stretch.
Motion motion_between(const Transform *start, const Transform *end, float start_time, float end_time);

#endif
