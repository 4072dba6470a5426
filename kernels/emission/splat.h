// Light that reaches the lens from a light path, and lands in whichever pixels see it.
#ifndef KERNELS_EMISSION_SPLAT_H
#define KERNELS_EMISSION_SPLAT_H

#include "kernels/camera/projection.h"
#include "kernels/emission/emit.h"
#include "kernels/math/bits.h"

// In units. It leaves room for hundreds like it in a sum.
#define SPLAT_CEILING 0x1p54F

// Those of a splat that one thread adds.
typedef struct {
    uint32_t first, end;
} Channels;

KERNEL Channels all_channels(void) {
    const Channels all = {0, 3};
    return all;
}

KERNEL Vec2 splat_place(const Pass *pass, Vec3 point, Vec3 to_lens) {
    const Transform *to_camera = &pass->rivalry.to_camera;
    return camera_project(&pass->camera, transform_point(to_camera, point),
                          transform_vector(to_camera, to_lens));
}

KERNEL Flag splat_is_wanted(const Pass *pass, Vec2 place) {
    const Splats *splats = &pass->splats;
    const Vec2 radius = pass->camera.filter.radius;
    const Vec2 half = make_vec2(0.5F * (float)splats->width, 0.5F * (float)splats->height);
    return (Flag)(fabsf(place.x - (float)splats->left - half.x) < half.x + radius.x) &
           (Flag)(fabsf(place.y - (float)splats->top - half.y) < half.y + radius.y);
}

KERNEL int64_t *splat_sums(const Splats *splats, uint32_t group, uint32_t column, uint32_t row) {
    return splats->sums + 3 * (((size_t)group * splats->height + row) * splats->width + column);
}

KERNEL void splat_add(const Splats *splats, uint32_t group, int32_t x, int32_t y, Vec3 units,
                      Channels channels) {
    const uint32_t column = (uint32_t)x - splats->left;
    const uint32_t row = (uint32_t)y - splats->top;
    if (column >= splats->width || row >= splats->height || is_zero(units)) {
        return;
    }
    int64_t *sums = splat_sums(splats, group, column, row);
    for (uint32_t channel = channels.first; channel < channels.end; channel++) {
        const float amount = rintf(clamp(component(units, (int)channel), -SPLAT_CEILING, SPLAT_CEILING));
        atomic_add_wide((uint64_t *)sums + channel, (uint64_t)(int64_t)amount);
    }
}

KERNEL void splat_spread(const Pass *pass, uint32_t group, Vec2 place, Vec3 units, uint32_t hash,
                         Channels channels) {
    const PixelFilter *filter = &pass->camera.filter;
    const FilterTaps columns =
        filter_taps(filter->warp, &filter->across, filter->radius.x, place.x, unit_float(hash));
    const FilterTaps rows =
        filter_taps(filter->warp, &filter->down, filter->radius.y, place.y, unit_float(hash_bits(hash)));
    UNROLLED
    for (int tap = 0; tap < 4; tap++) {
        splat_add(&pass->splats, group, columns.pixels[tap % 2], rows.pixels[tap / 2],
                  scaled(units, columns.weights[tap % 2] * rows.weights[tap / 2]), channels);
    }
}

// Tells a pilot how much noise the path's bin has made.
KERNEL void splat_teach(const Pass *pass, SampleAddress sample, Vec2 place, Spectrum light) {
    const Splats *splats = &pass->splats;
    const uint32_t tile = cell_at(place.y / (float)splats->height, SPLAT_TILE_SIDE) * SPLAT_TILE_SIDE +
                          cell_at(place.x / (float)splats->width, SPLAT_TILE_SIDE);
    const float size = minimum(fabsf(luminance(light)) * splats->tile_weights[tile], splats->largest_size);
    const uint32_t bin =
        emission_choose_bin(&pass->rivalry.map, sample, emission_draws(pass, sample).first.x);
    atomic_add_wide(&splats->lessons[bin], (uint64_t)(square(size) / SPLAT_LESSON_UNIT));
}

// For a ray from a surface that has reached the lens.
KERNEL void splat_land(const Pass *pass, uint32_t slot, const Ray *ray, Spectrum light, Channels channels) {
    const SampleAddress sample = sample_in_slot(pass, slot);
    const Vec2 place = splat_place(pass, ray->origin, ray->direction);
    if (!is_finite(light) || !splat_is_wanted(pass, place)) {
        return;
    }
    if (!pass->splats.lessons) {
        splat_spread(pass, sample.y, place, transform_vector(&pass->splats.to_units, light),
                     hash_vector(sample.index, ray->direction), channels);
    } else if (channels.first == 0) {
        splat_teach(pass, sample, place, light);
    }
}

// Neighbouring slots share a counter, since one CPU thread takes them all.
KERNEL void splats_count_rays(const Splats *splats, uint32_t slot, uint32_t rays) {
    atomic_add_wide(&splats->rays[(size_t)(slot / 1024 % SPLAT_RAY_COUNTERS) * SPLAT_COUNTER_SPACING], rays);
}

#endif
