#include "scene/matrix.h"

#include <cglm/cglm.h>

static void to_matrix(const Transform *transform, mat4 matrix) {
    const Vec3 columns[4] = {transform->x, transform->y, transform->z, transform->origin};
    for (int index = 0; index < 4; index++) {
        const Vec3 column = columns[index];
        glm_vec4_copy((vec4){column.x, column.y, column.z, index == 3 ? 1.0F : 0.0F}, matrix[index]);
    }
}

Transform transform_from_columns(const float columns[16]) {
    return (Transform){{columns[0], columns[1], columns[2]},
                       {columns[4], columns[5], columns[6]},
                       {columns[8], columns[9], columns[10]},
                       {columns[12], columns[13], columns[14]}};
}

static Transform from_matrix(mat4 matrix) {
    float columns[16];
    memcpy(columns, matrix, sizeof columns);
    return transform_from_columns(columns);
}

Transform transform_compose(const Transform *second, const Transform *first) {
    mat4 left;
    mat4 right;
    mat4 product;
    to_matrix(second, left);
    to_matrix(first, right);
    glm_mat4_mul(left, right, product);
    return from_matrix(product);
}

bool transform_invert(const Transform *transform, Transform *inverse) {
    // The determinant goes as the cube of the size, so the axes are first brought near 1, by an exact power
    // of two.
    const Vec3 extent =
        maximum_each(absolute(transform->x), maximum_each(absolute(transform->y), absolute(transform->z)));
    int exponent = 0;
    frexpf(largest_component(extent), &exponent);
    const float factor = ldexpf(1, -exponent);

    mat4 matrix;
    mat3 axes;
    mat3 inverse_axes;
    to_matrix(transform, matrix);
    glm_mat4_pick3(matrix, axes);
    glm_mat3_scale(axes, factor);
    glm_mat3_inv(axes, inverse_axes);
    glm_mat3_scale(inverse_axes, factor);
    glm_mat4_ins3(inverse_axes, matrix);

    Transform result = from_matrix(matrix);
    result.origin = negated(transform_vector(&result, transform->origin));
    *inverse = result;
    return is_finite(result.x) && is_finite(result.y) && is_finite(result.z) && is_finite(result.origin);
}

bool placement_from(const Transform *to_world, Placement *placement) {
    placement->to_world = *to_world;
    return transform_invert(to_world, &placement->from_world);
}

Transform transform_translation(Vec3 offset) {
    Transform translation = transform_identity();
    translation.origin = offset;
    return translation;
}

Transform transform_scaling(Vec3 factors) {
    return (Transform){{factors.x, 0, 0}, {0, factors.y, 0}, {0, 0, factors.z}, {0, 0, 0}};
}

Transform transform_rotation(float degrees, Vec3 axis) {
    const Vec3 unit = normalize_or(axis, splat(0));
    mat4 matrix;
    glm_rotate_make(matrix, glm_rad(degrees), (vec3){unit.x, unit.y, unit.z});
    return from_matrix(matrix);
}

bool transform_look_at(Vec3 eye, Vec3 target, Vec3 up, Transform *to_world) {
    const Vec3 forward = normalize_or(subtract(target, eye), splat(0));
    const Vec3 right = normalize_or(cross(normalize_or(up, splat(0)), forward), splat(0));
    *to_world = (Transform){right, cross(forward, right), forward, eye};
    return !is_zero(right);
}
