// A measured material: Dupuy and Jakob 2018, "An Adaptive Parameterization for Efficient Material Acquisition
// and Rendering".
#ifndef KERNELS_MATERIAL_MEASURED_H
#define KERNELS_MATERIAL_MEASURED_H

#include "kernels/material/measured_tables.h"
#include "kernels/material/query.h"

typedef struct {
    const Measurement *tables;
    Slices slices;
    float side;       // a factor on x, which turns the frame of a back face into pbrt's
    float turn;       // from which the half vector's azimuth counts, in half turns
    float scale;      // 1 / (4 times the area that the microfacets show to the viewer)
    Vec3 wavelengths; // zero for RGB
    Vec3 albedo;
} Measured;

KERNEL bool measured_transmits(const Material *material) {
    (void)material;
    return false;
}

// In half turns.
KERNEL float elevation_of(Vec3 direction) {
    return evr_atan2pif(sqrtf(square(direction.x) + square(direction.y)), direction.z);
}

KERNEL Vec2 measured_point(Vec3 direction, float turn) {
    const float around = (evr_atan2pif(direction.y, direction.x) - turn) / 2 + 0.5F;
    return make_vec2(sqrtf(2 * elevation_of(direction)), around - floorf(around));
}

KERNEL Slices measured_slices(const float *values, const Measurement *tables, float azimuth,
                              float elevation) {
    const AxisPlace around = axis_place(values, tables->azimuths, azimuth);
    const AxisPlace down = axis_place(values, tables->elevations, elevation);
    Slices slices;
    slices.values = values;
    UNROLLED
    for (int corner = 0; corner < 4; corner++) {
        slices.numbers[corner] = (corner & 2 ? around.above : around.below) * tables->elevations.count +
                                 (corner & 1 ? down.above : down.below);
        slices.weights[corner] =
            (corner & 2 ? around.share : 1 - around.share) * (corner & 1 ? down.share : 1 - down.share);
    }
    return slices;
}

// In RGB, and from the front.
KERNEL Measured measured_from(const float *values, const Measurement *tables, Vec3 outgoing) {
    const float azimuth = evr_atan2pif(outgoing.y, outgoing.x);
    const MeasuredTable areas = tables->projected_areas;
    const float area = slice_value(values + areas.first, areas, measured_point(outgoing, 0));
    const bool is_isotropic = tables->azimuths.count <= 2;
    const Measured model = {tables,
                            measured_slices(values, tables, PI * azimuth, PI * elevation_of(outgoing)),
                            1,
                            is_isotropic ? azimuth : 0,
                            area > 0 ? 0.25F / area : 0,
                            {0, 0, 0},
                            {0, 0, 0}};
    return model;
}

KERNEL Vec3 measured_side(float side, Vec3 direction) {
    return make_vec3(side * direction.x, direction.y, direction.z);
}

KERNEL Measured measured_at(const MaterialQuery *query) {
    const MaterialTables *tables = &query->scene->materials;
    const float side = query->is_inside ? -1.0F : 1.0F;
    Measured model = measured_from(tables->values, &tables->measurements[query->material->measurement],
                                   measured_side(side, query->outgoing));
    model.side = side;
    model.wavelengths =
        band_is_spectral(query->band) ? band_nanometres(&query->scene->spectra, query->band) : splat(0);
    model.albedo = query_color(query, query->material->color);
    return model;
}

KERNEL_RARE float measured_channel(const Measured *model, int channel, Vec2 point) {
    const Measurement *tables = model->tables;
    const Slices *slices = &model->slices;
    if (is_zero(model->wavelengths)) {
        return channel_value(slices, tables->colors, 3, channel, point);
    }
    const uint32_t count = tables->wavelengths.count;
    const AxisPlace place =
        axis_place(slices->values, tables->wavelengths, component(model->wavelengths, channel));
    return blend(channel_value(slices, tables->spectra, count, place.below, point),
                 channel_value(slices, tables->spectra, count, place.above, point), place.share);
}

KERNEL_RARE BsdfValue measured_evaluate(const Measured *model, Vec3 outgoing, Vec3 incoming) {
    if (!(incoming.z > 0)) {
        return make_bsdf_value(splat(0), 0);
    }
    const Measurement *tables = model->tables;
    const Slices *slices = &model->slices;
    const Vec3 half = normalize(add(outgoing, incoming));
    const Vec2 point = measured_point(measured_side(model->side, half), model->turn);
    const Vec2 sample = table_unwarp(slices, tables->visible_normals, point);
    const Spectrum color = make_vec3(measured_channel(model, 0, sample), measured_channel(model, 1, sample),
                                     measured_channel(model, 2, sample));
    const float facets = slice_value(slices->values + tables->normals.first, tables->normals, point);
    const float sine = sqrtf(square(half.x) + square(half.y));
    const float stretch = 4 * dot(outgoing, half) * maximum(2 * square(PI) * point.x * sine, 1e-6F);
    return make_bsdf_value(scaled(maximum_each(color, splat(0)), facets * model->scale),
                           table_density(slices, tables->visible_normals, point) *
                               table_density(slices, tables->luminances, sample) / stretch);
}

KERNEL BsdfSample measured_sample(const Measured *model, Vec3 outgoing, Vec2 sample) {
    const Measurement *tables = model->tables;
    const Vec2 point = table_warp(&model->slices, tables->visible_normals,
                                  table_warp(&model->slices, tables->luminances, sample));
    Vec2 down;
    Vec2 around;
    evr_sincospif(square(point.x) / 2, &down.x, &down.y);
    evr_sincospif(2 * point.y - 1 + model->turn, &around.y, &around.x);
    const Vec3 half = measured_side(model->side, make_vec3(down.x * around.x, down.x * around.y, down.y));
    const Vec3 incoming = reflect(outgoing, half);
    return sample_of_value(incoming, measured_evaluate(model, outgoing, incoming), 1);
}

KERNEL BsdfTraits measured_traits(const Measured *model, Vec3 outgoing) {
    (void)outgoing;
    return make_bsdf_traits(model->albedo, 0, false);
}

#endif
