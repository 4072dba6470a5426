// Images of all directions, for skies and lamps: an equal-area square, or latitude and longitude about +z.
#ifndef KERNELS_LIGHT_IMAGE_H
#define KERNELS_LIGHT_IMAGE_H

#include "kernels/light/tables.h"
#include "kernels/math/warp.h"

KERNEL Vec2 light_image_point(const LightImage *image, Vec3 direction) {
    if (!image->is_latitude_longitude) {
        return equal_area_to_square(direction);
    }
    const float turns = 0.5F * evr_atan2pif(direction.y, direction.x);
    return make_vec2(turns < 0 ? turns + 1 : turns,
                     evr_atan2pif(sqrtf(square(direction.x) + square(direction.y)), direction.z));
}

KERNEL Vec3 light_image_direction(const LightImage *image, Vec2 point) {
    if (!image->is_latitude_longitude) {
        return equal_area_to_sphere(point);
    }
    Vec2 around;
    Vec2 down;
    evr_sincospif(2 * point.x, &around.y, &around.x);
    evr_sincospif(point.y, &down.y, &down.x);
    return make_vec3(down.y * around.x, down.y * around.y, down.x);
}

// The solid angle that a unit of the image's area covers around this direction.
KERNEL float light_image_stretch(const LightImage *image, Vec3 direction) {
    return image->is_latitude_longitude ? 2 * PI * PI * sqrtf(square(direction.x) + square(direction.y))
                                        : 4 * PI;
}

// Which of `count` equal cells of [0, 1] holds the value.
KERNEL uint32_t cell_at(float value, uint32_t count) {
    return (uint32_t)(int32_t)clamp(value * (float)count, 0, (float)(count - 1));
}

// By a signed count of floats, which is what a CPU's vectors gather by.
KERNEL Vec3 light_texel(const Vec3 *texels, uint32_t index) {
    const float *values = (const float *)texels;
    const int32_t first = (int32_t)(3 * index);
    return make_vec3(values[first], values[first + 1], values[first + 2]);
}

// Columns wrap around, and rows stop at the poles.
KERNEL Vec3 light_image_bilinear(const Vec3 *texels, const LightImage *image, Vec2 point) {
    const float x = clamp(point.x, 0, 1) * (float)image->width + 0.5F;
    const float y = clamp(point.y * (float)image->height - 0.5F, 0, (float)(image->height - 1));
    const uint32_t left = (uint32_t)x > 0 ? (uint32_t)x - 1 : image->width - 1;
    const uint32_t right = (uint32_t)x < image->width ? (uint32_t)x : 0;
    const uint32_t upper = (uint32_t)y * image->width;
    const uint32_t lower = (uint32_t)y + 1 < image->height ? upper + image->width : upper;
    const float across = x - floorf(x);
    return blend_vectors(
        blend_vectors(light_texel(texels, upper + left), light_texel(texels, upper + right), across),
        blend_vectors(light_texel(texels, lower + left), light_texel(texels, lower + right), across),
        y - floorf(y));
}

// The nearest one, counted from the image's first.
KERNEL uint32_t light_image_texel(const LightImage *image, Vec2 point) {
    return cell_at(point.y, image->height) * image->width + cell_at(point.x, image->width);
}

KERNEL Vec3 light_image_color(const LightTables *lights, const LightImage *image, Vec2 point) {
    const Vec3 *texels = lights->texels + image->first_texel;
    if (image->is_latitude_longitude) {
        return light_image_bilinear(texels, image, point);
    }
    return light_texel(texels, light_image_texel(image, point));
}

#endif
