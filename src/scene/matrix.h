// Transforms on the host, through cglm.
#ifndef SCENE_MATRIX_H
#define SCENE_MATRIX_H

#include "kernels/geometry/tables.h"

// `first` acts on a point first.
Transform transform_compose(const Transform *second, const Transform *first);

// False if the transform is singular or not finite.
bool transform_invert(const Transform *transform, Transform *inverse);
bool placement_from(const Transform *to_world, Placement *placement);

// From 16 numbers in column-major order, whose last row is taken as 0 0 0 1.
Transform transform_from_columns(const float columns[16]);

Transform transform_translation(Vec3 offset);
Transform transform_scaling(Vec3 factors);
Transform transform_rotation(float degrees, Vec3 axis);

// Camera to world, for pbrt's camera space: x = up x forward. False if `up` is along the line of sight.
bool transform_look_at(Vec3 eye, Vec3 target, Vec3 up, Transform *to_world);

#endif
