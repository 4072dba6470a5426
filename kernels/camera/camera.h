// From a pixel and its samples to a ray.
#ifndef KERNELS_CAMERA_CAMERA_H
#define KERNELS_CAMERA_CAMERA_H

#include "kernels/camera/filter.h"
#include "kernels/camera/lens.h"
#include "kernels/geometry/motion.h"
#include "kernels/geometry/ray.h"
#include "kernels/math/random.h"
#include "kernels/math/warp.h"
#include "kernels/samplers/setup.h"

typedef struct {
    Ray ray;      // with a unit direction and no end
    float weight; // the filter's
} CameraRay;

KERNEL bool camera_has_lens_file(const Camera *camera) {
    return camera->lens.focal_length > 0;
}

KERNEL uint32_t camera_features(const Camera *camera) {
    const bool is_rare =
        camera->kind != CAMERA_PERSPECTIVE || camera->is_moving || camera_has_lens_file(camera);
    return is_rare ? (uint32_t)FEATURE_RARE_CAMERAS : 0U;
}

// A wide filter reaches past the frame's edges, where both maps go on over the sphere.
KERNEL Vec3 spherical_camera_direction(CameraKind kind, Vec2 point) {
    if (kind == CAMERA_EQUAL_AREA) {
        const Vec3 direction = equal_area_to_sphere(octahedral_fold(point));
        return make_vec3(direction.x, direction.z, direction.y);
    }
    float polar_sine;
    float polar_cosine;
    float sine;
    float cosine;
    evr_sincospif(point.y, &polar_sine, &polar_cosine);
    evr_sincospif(2 * point.x, &sine, &cosine);
    return make_vec3(polar_sine * cosine, polar_cosine, polar_sine * sine);
}

// In camera space, with a direction of any length.
KERNEL Ray camera_local_ray(const Camera *camera, Vec2 point, Vec2 on_lens) {
    Ray ray = make_ray(splat(0), make_vec3(point.x, point.y, 1), INFINITY);
    const CameraKind kind = HAS(FEATURE_RARE_CAMERAS) ? camera->kind : CAMERA_PERSPECTIVE;
    if (kind == CAMERA_EQUIRECTANGULAR || kind == CAMERA_EQUAL_AREA) {
        ray.direction = spherical_camera_direction(kind, point);
    } else if (camera->lens_radius > 0) {
        // As in pbrt, an orthographic camera has one lens, on its axis, for all pixels.
        const Vec2 disk = warp_disk(on_lens);
        const float inverse_focus = 1 / camera->focal_distance;
        const float spread = kind == CAMERA_ORTHOGRAPHIC ? inverse_focus : 1;
        ray.origin = make_vec3(disk.x * camera->lens_radius, disk.y * camera->lens_radius, 0);
        ray.direction =
            add_scaled(make_vec3(point.x * spread, point.y * spread, 1), ray.origin, -inverse_focus);
    } else if (kind == CAMERA_ORTHOGRAPHIC) {
        ray.origin = make_vec3(point.x, point.y, 0);
        ray.direction = make_vec3(0, 0, 1);
    }
    return ray;
}

KERNEL Vec2 camera_point(const Camera *camera, uint32_t x, uint32_t y, FilterSample in_pixel) {
    const PixelFilter *filter = &camera->filter;
    const float raster_x = (float)x + 0.5F + in_pixel.offset.x * filter->radius.x;
    const float raster_y = (float)y + 0.5F + in_pixel.offset.y * filter->radius.y;
    return make_vec2(camera->corner.x + raster_x * camera->pixel_size.x,
                     camera->corner.y + raster_y * camera->pixel_size.y);
}

// `time` is between the shutter's opening and closing.
KERNEL CameraRay camera_ray_in_world(const Camera *camera, Ray local, float weight, float time) {
    Transform to_world = camera->to_world;
    if (HAS(FEATURE_RARE_CAMERAS) && camera->is_moving) {
        to_world = motion_transform(&camera->motion, time);
    }
    const CameraRay result = {{transform_point(&to_world, local.origin), time,
                               normalize(transform_vector(&to_world, local.direction)), INFINITY, 0},
                              weight};
    return result;
}

KERNEL CameraRay camera_ray_through(const Camera *camera, uint32_t x, uint32_t y, FilterSample in_pixel,
                                    Vec2 on_lens, float time) {
    const Ray local = camera_local_ray(camera, camera_point(camera, x, y, in_pixel), on_lens);
    return camera_ray_in_world(camera, local, in_pixel.weight, time);
}

// For a path that only looks, and so needs a ray however dim it is.
KERNEL LensSample lens_sample_any(const LensTables *lens, const LensSetting *setting, Vec2 point,
                                  Vec2 sample) {
    const int most_tries = 32;
    RandomStream stream = {hash_vector(HASH_FOR_LENS, make_vec3(sample.x, sample.y, point.x))};
    LensSample found = lens_sample(lens, setting, point, sample);
    for (int tries = 1; tries < most_tries && found.weight == 0; tries++) {
        found = lens_sample(lens, setting, point, random_next_pair(&stream));
    }
    found.weight = found.weight > 0 ? 1 : 0;
    return found;
}

// A camera with a lens file and no radius sees through the middle of its pupil.
KERNEL_RARE CameraRay lens_camera_ray(const LensTables *lens, const Camera *camera, SampleAddress pixel,
                                      Vec2 pixel_sample, Vec2 sample, float time, bool only_looks) {
    const FilterSample in_pixel = filter_sample(&camera->filter, pixel_sample);
    const Vec2 point = camera_point(camera, pixel.x, pixel.y, in_pixel);
    sample = camera->lens_radius > 0 ? sample : make_vec2(0.5F, 0.5F);
    const LensSample found = only_looks ? lens_sample_any(lens, &camera->lens, point, sample)
                                        : lens_sample(lens, &camera->lens, point, sample);
    return camera_ray_in_world(camera, found.ray, in_pixel.weight * found.weight, time);
}

KERNEL CameraRay camera_ray(const Camera *camera, uint32_t x, uint32_t y, Vec2 pixel_sample, Vec2 on_lens,
                            float time) {
    return camera_ray_through(camera, x, y, filter_sample(&camera->filter, pixel_sample), on_lens, time);
}

#endif
