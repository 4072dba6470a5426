// Sparse grids: their values at a point, and the glow of a temperature.
#ifndef KERNELS_MEDIUM_SPARSE_H
#define KERNELS_MEDIUM_SPARSE_H

#include "kernels/scene.h"
#include "kernels/spectrum/spectrum.h"

// Counted from the grid's first. One below that has wrapped around.
typedef struct {
    uint32_t x, y, z;
} Voxel;

// Among the parts, 2^shift voxels wide, of a cube of 2^bits of them a side.
KERNEL uint32_t voxel_part(Voxel voxel, int shift, int bits) {
    const uint32_t mask = (1U << bits) - 1;
    return ((voxel.x >> shift & mask) << bits | (voxel.y >> shift & mask)) << bits |
           (voxel.z >> shift & mask);
}

KERNEL SparseNode sparse_brick(const MediumTables *tables, const SparseGrid *grid, Voxel voxel) {
    const Voxel block = {voxel.x / BLOCK_SIDE, voxel.y / BLOCK_SIDE, voxel.z / BLOCK_SIDE};
    if (block.x >= grid->size[0] || block.y >= grid->size[1] || block.z >= grid->size[2]) {
        const SparseNode outside = {NONE, grid->background};
        return outside;
    }
    const SparseNode node =
        tables
            ->sparse_nodes[grid->first_node + (block.x * grid->size[1] + block.y) * grid->size[2] + block.z];
    return node.child == NONE ? node
                              : tables->sparse_nodes[node.child + voxel_part(voxel, BRICK_BITS, BLOCK_BITS)];
}

KERNEL float brick_value(const MediumTables *tables, SparseNode brick, Voxel voxel) {
    return brick.child == NONE
               ? brick.value
               : tables->voxels[(size_t)brick.child * BRICK_VOXELS + voxel_part(voxel, 0, BRICK_BITS)];
}

// Trilinear. `point` is in the medium's unit cube.
KERNEL_RARE float sparse_value(const MediumTables *tables, const SparseGrid *grid, Vec3 point) {
    const Vec3 place =
        minimum_each(maximum_each(transform_point(&grid->from_cube, point), splat(-2)), splat(1e9F));
    const Vec3 below = make_vec3(floorf(place.x), floorf(place.y), floorf(place.z));
    const Vec3 share = subtract(place, below);
    const Voxel first = {(uint32_t)(int32_t)below.x, (uint32_t)(int32_t)below.y, (uint32_t)(int32_t)below.z};
    const SparseNode own = sparse_brick(tables, grid, first);
    float sum = 0;
    UNROLLED
    for (uint32_t corner = 0; corner < 8; corner++) {
        const Voxel voxel = {first.x + (corner >> 2), first.y + (corner >> 1 & 1), first.z + (corner & 1)};
        const bool is_elsewhere =
            ((voxel.x ^ first.x) | (voxel.y ^ first.y) | (voxel.z ^ first.z)) >> BRICK_BITS;
        const float weight = (corner & 4 ? share.x : 1 - share.x) * (corner & 2 ? share.y : 1 - share.y) *
                             (corner & 1 ? share.z : 1 - share.z);
        sum += weight * brick_value(tables, is_elsewhere ? sparse_brick(tables, grid, voxel) : own, voxel);
    }
    return sum;
}

KERNEL Spectrum glow_spectrum(const SceneTables *scene, float kelvin, Band band) {
    if (!(kelvin > COLDEST_GLOW)) {
        return splat(0);
    }
    if (band_is_spectral(band)) {
        return blackbody_spectrum(&scene->spectra, kelvin, band);
    }
    const float place = minimum(logf(kelvin / COLDEST_GLOW) / logf(HOTTEST_GLOW / COLDEST_GLOW), ALMOST_ONE) *
                        (GLOW_ROWS - 1);
    const GlowRow *rows = scene->media.glows + (uint32_t)place;
    const float share = place - floorf(place);
    return scaled(blend_vectors(rows[0].hue, rows[1].hue, share),
                  expf(blend(rows[0].log_luminance, rows[1].log_luminance, share)));
}

// The factors on the medium's coefficients.
KERNEL MediumCell sparse_cell(const SceneTables *scene, const Medium *medium, Vec3 point, Band band,
                              bool needs_glow) {
    const SparseGrid *grids = scene->media.sparse_grids + medium->first_grid;
    const float density = maximum(sparse_value(&scene->media, grids, point), 0);
    MediumCell cell = {splat(density), splat(density), splat(0)};
    if (needs_glow && medium->grid_count > 1 && density > 0) {
        const float warmth = sparse_value(&scene->media, grids + 1, point);
        cell.emission =
            glow_spectrum(scene, (warmth - medium->temperature_offset) * medium->temperature_scale, band);
    }
    return cell;
}

#endif
