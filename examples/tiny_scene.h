/* A ball on a floor, under a square lamp and a dim sky: the paths of tiny_renderer.c and
 * tiny_renderer_cuda.cu. */
#ifndef TINY_SCENE_H
#define TINY_SCENE_H

#include <evenray/sampler.h>
#include <math.h>

#ifdef __CUDACC__
#define FUNCTION static __device__
#else
#define FUNCTION static
#endif

enum {
    SIDE = 128,
    SAMPLES = 16,
    BOUNCES = 3
};

typedef evr_float3 Vector;

FUNCTION Vector vector(float x, float y, float z) {
    const Vector result = {x, y, z};
    return result;
}

FUNCTION Vector along(Vector start, Vector direction, float distance) {
    return vector(start.x + distance * direction.x, start.y + distance * direction.y,
                  start.z + distance * direction.z);
}

FUNCTION float dot(Vector first, Vector second) {
    return first.x * second.x + first.y * second.y + first.z * second.z;
}

FUNCTION Vector unit(Vector direction) {
    return along(vector(0, 0, 0), direction, 1 / sqrtf(dot(direction, direction)));
}

/* To the unit ball at the origin, or INFINITY. */
FUNCTION float ball_distance(Vector origin, Vector direction) {
    const float middle = -dot(origin, direction);
    const float half_chord_squared = 1 - dot(origin, origin) + middle * middle;
    return middle > 0 && half_chord_squared > 0 ? middle - sqrtf(half_chord_squared) : INFINITY;
}

FUNCTION float lamp_light(Vector point, Vector normal, evr_float2 sample) {
    const Vector to_lamp = along(vector(2 * sample.x - 3, 4, 2 * sample.y), point, -1);
    const Vector direction = unit(to_lamp);
    const float light = 12 * fmaxf(0, dot(normal, direction)) * direction.y / dot(to_lamp, to_lamp);
    return ball_distance(point, direction) < INFINITY ? 0 : light;
}

/* The normal plus a uniform point of the sphere has a cosine's density. */
FUNCTION Vector scattered(Vector normal, evr_float2 sample) {
    const float height = 1 - 2 * sample.x;
    const float radius = sqrtf(1 - height * height);
    const float angle = 6.2831853F * sample.y;
    return unit(along(normal, vector(radius * cosf(angle), radius * sinf(angle), height), 0.9999F));
}

/* Dimensions 0 and 1 go to the pixel. Each bounce then takes a pair for the lamp and a pair for its
 * direction. */
FUNCTION float trace_path(unsigned x, unsigned y, unsigned index) {
    const evr_sampler sampler = evr_sampler_make(x, y, 0, index, 0);
    const evr_float2 jitter = evr_sample_2d(sampler, 0);
    Vector point = vector(0, 1, 5);
    Vector direction = unit(vector((x + jitter.x) / SIDE - 0.45F, 0.3F - (y + jitter.y) / SIDE, -1.2F));
    float throughput = 1;
    float radiance = 0;
    for (unsigned bounce = 0; bounce < BOUNCES; bounce++) {
        const float to_ball = ball_distance(point, direction);
        const float to_floor = direction.y < 0 ? (-1 - point.y) / direction.y : INFINITY;
        if (to_ball == INFINITY && to_floor == INFINITY) {
            return radiance + throughput * 0.25F;
        }
        point = along(point, direction, fminf(to_ball, to_floor));
        const Vector normal = to_ball < to_floor ? unit(point) : vector(0, 1, 0);
        throughput *= 0.7F;
        radiance += throughput * lamp_light(point, normal, evr_sample_2d(sampler, 2 + 4 * bounce));
        direction = scattered(normal, evr_sample_2d(sampler, 4 + 4 * bounce));
    }
    return radiance;
}

FUNCTION unsigned char render_pixel(unsigned x, unsigned y) {
    float sum = 0;
    for (unsigned index = 0; index < SAMPLES; index++) {
        sum += trace_path(x, y, index);
    }
    return (unsigned char)(255 * sqrtf(fminf(sum / SAMPLES, 1)));
}

#endif
