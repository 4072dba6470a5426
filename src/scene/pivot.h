// What a camera looks at, and which way is up: few files say.
#ifndef SCENE_PIVOT_H
#define SCENE_PIVOT_H

#include "scene/scene.h"

// The view's `up` if it is known, and else the coordinate axis that the camera is most nearly level with.
Vec3 view_up_axis(const View *view);

// A point on the line of sight: at the view's `pivot_distance` if that is known, else at the first thing in
// the middle of the picture, else abreast of the scene's centre.
bool scene_pivot(const Scene *scene, Vec3 *pivot, Error *error);

// The space of a sky image that stands upright and unmirrored, with its middle ahead of the camera.
Placement view_sky_placement(const View *view);

#endif
