// Affine transforms as kernels apply them. The host composes and inverts them with cglm (scene/matrix.h).
#ifndef KERNELS_MATH_TRANSFORM_H
#define KERNELS_MATH_TRANSFORM_H

#include "kernels/math/vector.h"

// The images of the three axes, and of the origin.
typedef struct {
    Vec3 x, y, z;
    Vec3 origin;
} Transform;

KERNEL Transform transform_identity(void) {
    const Transform identity = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};
    return identity;
}

KERNEL Vec3 transform_vector(const Transform *transform, Vec3 vector) {
    return add_scaled(add_scaled(scaled(transform->x, vector.x), transform->y, vector.y), transform->z,
                      vector.z);
}

KERNEL Vec3 transform_point(const Transform *transform, Vec3 point) {
    return add(transform_vector(transform, point), transform->origin);
}

// Normals go by the inverse transpose, so this takes the inverse of the transform that points go by.
KERNEL Vec3 transform_normal(const Transform *inverse, Vec3 normal) {
    return make_vec3(dot(inverse->x, normal), dot(inverse->y, normal), dot(inverse->z, normal));
}

KERNEL bool transform_is_mirror(const Transform *transform) {
    const Vec3 x = normalize_or(transform->x, splat(0));
    return dot(cross(x, normalize_or(transform->y, splat(0))), transform->z) < 0;
}

// A transform with its inverse.
typedef struct {
    Transform to_world;
    Transform from_world;
} Placement;

#endif
