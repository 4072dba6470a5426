// Grid media: their coefficients at a point, and tentative collisions along a ray.
#ifndef KERNELS_MEDIUM_GRID_H
#define KERNELS_MEDIUM_GRID_H

#include "kernels/geometry/ray.h"
#include "kernels/math/random.h"
#include "kernels/medium/sparse.h"

// An exponential variate of mean 1.
KERNEL float random_optical_depth(RandomStream *stream) {
    return -logf(1 - random_next(stream));
}

// Trilinear between the cells' centres, with zero beyond the grid. `point` is in the grid's unit cube.
KERNEL MediumCell dense_cell(const MediumTables *tables, const Medium *medium, Vec3 point) {
    const Vec3 size = make_vec3((float)medium->size[0], (float)medium->size[1], (float)medium->size[2]);
    const Vec3 place = add(multiply(point, size), splat(-0.5F));
    MediumCell sum = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    for (int corner = 0; corner < 8; corner++) {
        const Vec3 at =
            make_vec3(floorf(place.x) + (float)(corner & 1), floorf(place.y) + (float)(corner >> 1 & 1),
                      floorf(place.z) + (float)(corner >> 2));
        if (at.x >= 0 && at.y >= 0 && at.z >= 0 && at.x < size.x && at.y < size.y && at.z < size.z) {
            const uint32_t row = (uint32_t)at.z * medium->size[1] + (uint32_t)at.y;
            const MediumCell *cell =
                &tables->cells[medium->first_cell + row * medium->size[0] + (uint32_t)at.x];
            const Vec3 nearness = subtract(splat(1), absolute(subtract(place, at)));
            const float weight = nearness.x * nearness.y * nearness.z;
            sum.absorption = add_scaled(sum.absorption, cell->absorption, weight);
            sum.scattering = add_scaled(sum.scattering, cell->scattering, weight);
            sum.emission = add_scaled(sum.emission, cell->emission, weight);
        }
    }
    return sum;
}

// The medium's own, before any grid's factors.
KERNEL_RARE MediumCell medium_spectra(const SpectrumTables *spectra, const Medium *medium, Band band) {
    const MediumCell own = {colored_spectrum(spectra, medium->absorption, medium->absorption_spectrum, band),
                            colored_spectrum(spectra, medium->scattering, medium->scattering_spectrum, band),
                            colored_spectrum(spectra, medium->emission, medium->emission_spectrum, band)};
    return own;
}

KERNEL MediumCell medium_coefficients(const SceneTables *scene, const Medium *medium, Band band) {
    const MediumCell colors = {medium->absorption, medium->scattering, medium->emission};
    return band_is_spectral(band) ? medium_spectra(&scene->spectra, medium, band) : colors;
}

KERNEL_RARE MediumCell cell_spectra(const SpectrumTables *spectra, MediumCell cell, Band band) {
    const MediumCell result = {amount_spectrum(spectra, cell.absorption, band),
                               amount_spectrum(spectra, cell.scattering, band),
                               amount_spectrum(spectra, cell.emission, band)};
    return result;
}

// `own` are its medium_coefficients().
KERNEL MediumCell grid_coefficients(const SceneTables *scene, const Medium *medium, const MediumCell *own,
                                    Vec3 point, Band band) {
    MediumCell cell;
    if (medium->grid_count > 0) {
        cell = sparse_cell(scene, medium, point, band, !is_zero(own->emission));
    } else {
        cell = dense_cell(&scene->media, medium, point);
        cell = band_is_spectral(band) ? cell_spectra(&scene->spectra, cell, band) : cell;
    }
    const MediumCell result = {multiply(cell.absorption, own->absorption),
                               multiply(cell.scattering, own->scattering),
                               multiply(cell.emission, own->emission)};
    return result;
}

// A ray's walk through a majorant grid: Amanatides and Woo 1987. Distances count from where it enters.
typedef struct {
    Vec3 size;
    const float *majorants;
    Vec3 origin, direction; // in the unit cube
    Vec3 cell;
    float entry; // along the ray
    float distance, end;
    float majorant; // at the last collision
} GridWalk;

typedef struct {
    float near, far;
} Span;

KERNEL Span span_within_slab(Span span, float origin, float direction) {
    if (direction == 0) {
        span.far = origin >= 0 && origin <= 1 ? span.far : -1;
        return span;
    }
    const float to_low = -origin / direction;
    const float to_high = (1 - origin) / direction;
    span.near = maximum(minimum(to_low, to_high), span.near);
    span.far = minimum(maximum(to_low, to_high), span.far);
    return span;
}

KERNEL GridWalk grid_walk_start(const MediumTables *tables, uint32_t medium, const Ray *ray) {
    const MajorantGrid grid = tables->majorant_grids[medium];
    const Vec3 origin = transform_point(&tables->media[medium].from_world, ray->origin);
    const Vec3 direction = transform_vector(&tables->media[medium].from_world, ray->direction);
    Span span = {0, ray->reach};
    span = span_within_slab(span, origin.x, direction.x);
    span = span_within_slab(span, origin.y, direction.y);
    span = span_within_slab(span, origin.z, direction.z);

    GridWalk walk;
    walk.size = make_vec3((float)grid.size[0], (float)grid.size[1], (float)grid.size[2]);
    walk.majorants = tables->majorants + grid.first_majorant;
    walk.origin = add_scaled(origin, direction, span.near);
    walk.direction = direction;
    walk.cell = make_vec3(floorf(clamp(walk.origin.x * walk.size.x, 0, walk.size.x - 1)),
                          floorf(clamp(walk.origin.y * walk.size.y, 0, walk.size.y - 1)),
                          floorf(clamp(walk.origin.z * walk.size.z, 0, walk.size.z - 1)));
    walk.entry = span.near;
    walk.distance = 0;
    walk.end = span.far - span.near;
    walk.majorant = 0;
    return walk;
}

KERNEL float distance_to_wall(float cell, float size, float origin, float direction) {
    return direction == 0 ? INFINITY : ((direction > 0 ? cell + 1 : cell) / size - origin) / direction;
}

// Moves on to the next tentative collision, if there is one. Each turn of the loop enters a further cell.
KERNEL bool grid_walk_advance(GridWalk *walk, RandomStream *stream) {
    float depth = random_optical_depth(stream);
    const Vec3 size = walk->size;
    while (walk->distance < walk->end) {
        Vec3 cell = walk->cell;
        const Vec3 walls = make_vec3(distance_to_wall(cell.x, size.x, walk->origin.x, walk->direction.x),
                                     distance_to_wall(cell.y, size.y, walk->origin.y, walk->direction.y),
                                     distance_to_wall(cell.z, size.z, walk->origin.z, walk->direction.z));
        const float wall = minimum(walls.x, minimum(walls.y, walls.z));
        const float leaves_at = clamp(wall, walk->distance, walk->end);
        walk->majorant = walk->majorants[(uint32_t)((cell.z * size.y + cell.y) * size.x + cell.x)];
        const float cell_depth = walk->majorant * (leaves_at - walk->distance);
        if (depth < cell_depth) {
            walk->distance += depth / walk->majorant;
            return true;
        }
        depth -= cell_depth;
        if (wall == walls.x) {
            cell.x += copysignf(1, walk->direction.x);
        } else if (wall == walls.y) {
            cell.y += copysignf(1, walk->direction.y);
        } else {
            cell.z += copysignf(1, walk->direction.z);
        }
        if (cell.x < 0 || cell.y < 0 || cell.z < 0 || cell.x >= size.x || cell.y >= size.y ||
            cell.z >= size.z) {
            break;
        }
        walk->cell = cell;
        walk->distance = leaves_at;
    }
    return false;
}

KERNEL Vec3 grid_walk_point(const GridWalk *walk) {
    return add_scaled(walk->origin, walk->direction, walk->distance);
}

#endif
