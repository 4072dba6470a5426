// From the film through a lens of spherical surfaces: Kolb, Mitchell and Hanrahan 1995, "A Realistic Camera
// Model for Computer Graphics". The rear vertex is at the origin, and lengths are in millimetres.
#ifndef KERNELS_CAMERA_LENS_H
#define KERNELS_CAMERA_LENS_H

#include "kernels/camera/tables.h"
#include "kernels/geometry/ray.h"
#include "kernels/material/fresnel.h"

#define METRES_IN_A_MILLIMETRE 0.001F

typedef struct {
    Vec3 origin, direction;
    float tightness; // the largest distance from the axis, as a share of the opening there; infinite if it is
                     // lost
    Vec2 at_stop;    // likewise as a share
} LensRay;

// Onto the half of the sphere that holds the vertex, in a form that is exact for flat ones too.
KERNEL void lens_refract(LensRay *ray, LensSurface surface) {
    const float curvature = 1 / surface.radius;
    const Vec3 start = make_vec3(ray->origin.x, ray->origin.y, 0);
    const float excess = curvature * length_squared(start);
    const float approach = ray->direction.z + curvature * dot(start, ray->direction);
    const float cosine_squared = square(approach) - curvature * excess;
    const float cosine = safe_sqrt(cosine_squared);
    const Vec3 point = add_scaled(start, ray->direction, -excess / (approach + cosine));
    const Vec3 backwards = negated(add_scaled(make_vec3(0, 0, 1), point, curvature));
    const bool passes = cosine_squared > 0 && refracted_cosine_squared(cosine, surface.index_ratio) > 0;
    ray->origin = make_vec3(point.x, point.y, point.z + surface.height);
    ray->direction = refract(negated(ray->direction), backwards, surface.index_ratio);
    ray->tightness = passes ? ray->tightness : INFINITY;
}

// A shaped stop may reach into the corners of its square.
KERNEL LensRay lens_trace(const LensTables *lens, const LensSetting *setting, Vec2 on_film, Vec2 at_rear) {
    const Vec3 heading = make_vec3(at_rear.x - on_film.x, at_rear.y - on_film.y, setting->film_distance);
    LensRay ray = {{at_rear.x, at_rear.y, 0}, normalize(heading), 0, {0, 0}};
    for (uint32_t index = 0; index < lens->surface_count && ray.tightness < INFINITY; index++) {
        const LensSurface surface = lens->surfaces[index];
        ray.origin = add_scaled(ray.origin, ray.direction, (surface.height - ray.origin.z) / ray.direction.z);
        float opening = surface.half_diameter;
        if (surface.radius != 0) {
            lens_refract(&ray, surface);
        } else {
            opening = minimum(setting->stop_radius, opening);
            ray.at_stop = make_vec2(ray.origin.x / opening, ray.origin.y / opening);
            opening *= lens->aperture_width > 0 ? lens->aperture_reach : 1;
        }
        const float share = sqrtf(square(ray.origin.x) + square(ray.origin.y)) / opening;
        ray.tightness = ray.direction.z > 0 && share < INFINITY ? maximum(share, ray.tightness) : INFINITY;
    }
    return ray;
}

// Bilinear, and black outside.
KERNEL float aperture_weight(const LensTables *lens, Vec2 point) {
    if (lens->aperture_width == 0) {
        return 1;
    }
    const Vec2 size = make_vec2((float)lens->aperture_width, (float)lens->aperture_height);
    const Vec2 place = make_vec2((1 + point.x) / 2 * size.x - 0.5F, (1 - point.y) / 2 * size.y - 0.5F);
    float sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        const Vec2 at =
            make_vec2(floorf(place.x) + (float)(corner & 1), floorf(place.y) + (float)(corner >> 1));
        if (at.x >= 0 && at.y >= 0 && at.x < size.x && at.y < size.y) {
            sum += (1 - fabsf(place.x - at.x)) * (1 - fabsf(place.y - at.y)) *
                   lens->aperture[(uint32_t)at.y * lens->aperture_width + (uint32_t)at.x];
        }
    }
    return sum;
}

typedef struct {
    Ray ray;      // in camera space
    float weight; // from radiance to the film's irradiance; 0 if the ray is stopped
} LensSample;

// `point` is where a thin lens would look, on the plane z = 1.
KERNEL_RARE LensSample lens_sample(const LensTables *lens, const LensSetting *setting, Vec2 point,
                                   Vec2 sample) {
    const Vec2 on_film = make_vec2(-point.x * setting->focal_length, -point.y * setting->focal_length);
    const float radius = sqrtf(square(on_film.x) + square(on_film.y));
    const Vec2 outwards = radius > 0 ? make_vec2(on_film.x / radius, on_film.y / radius) : make_vec2(1, 0);
    const PupilBox box =
        setting->pupils[(uint32_t)minimum(radius * setting->rings_per_millimetre, PUPIL_RINGS - 1)];
    const Vec2 in_box =
        make_vec2(blend(box.low_x, box.high_x, sample.x), (2 * sample.y - 1) * box.half_height);
    const LensRay ray = lens_trace(lens, setting, on_film,
                                   make_vec2(outwards.x * in_box.x - outwards.y * in_box.y,
                                             outwards.y * in_box.x + outwards.x * in_box.y));

    const float depth = setting->film_distance;
    const float area = 2 * box.half_height * (box.high_x - box.low_x);
    const float falloff = square(depth / (square(depth) + square(in_box.x - radius) + square(in_box.y)));
    const Vec3 origin = scaled(add(ray.origin, make_vec3(0, 0, depth)), METRES_IN_A_MILLIMETRE);
    const LensSample result = {make_ray(origin, ray.direction, INFINITY),
                               ray.tightness <= 1 ? area * falloff * aperture_weight(lens, ray.at_stop) : 0};
    return result;
}

#endif
