// The media's tables, with a coarse grid of majorants for each grid medium.
#include "compile/compile.h"
#include "compile/media_sparse.h"
#include "kernels/medium/grid.h"
#include "scene/colorimetry.h"

enum {
    MAJORANT_GRID_SIDE = 16,
    SPARSE_MAJORANT_GRID_SIDE = 64,
    SPARSE_VOXELS_PER_MAJORANT = 4, // at least, along each axis
};

typedef struct {
    uint32_t first, end;
} CellRange;

// The fine cells whose values reach into a coarse one by interpolation.
static CellRange cells_reaching(uint32_t coarse, uint32_t coarse_size, uint32_t fine_size) {
    const double ratio = (double)fine_size / coarse_size;
    return (CellRange){(uint32_t)fmax(floor(coarse * ratio - 0.5), 0),
                       (uint32_t)fmin(ceil((coarse + 1) * ratio + 0.5), fine_size)};
}

// What no wavelength's value can pass.
static Vec3 bound_of(const SceneTables *tables, Vec3 color, uint32_t spectrum) {
    if (!(tables->features & FEATURE_SPECTRA)) {
        return color;
    }
    float largest = 0;
    for (Band band = 1; band <= WAVELENGTH_COUNT / 3; band++) {
        largest =
            maximum(largest_component(colored_spectrum(&tables->spectra, color, spectrum, band)), largest);
    }
    return splat(largest);
}

static Vec3 cell_bound(const SceneTables *tables, Vec3 color) {
    const bool is_flat = !(tables->features & FEATURE_SPECTRA) || (color.x == color.y && color.y == color.z);
    return is_flat ? color : splat(2 * largest_component(color));
}

// `own` bounds the medium's own coefficients.
static float largest_extinction(const CompiledScene *compiled, const Medium *medium, const MediumCell *own,
                                const CellRange ranges[3]) {
    const MediumCell *cells = compiled->scene->medium_cells.items + medium->first_cell;
    float largest = 0;
    for (size_t z = ranges[2].first; z < ranges[2].end; z++) {
        for (size_t y = ranges[1].first; y < ranges[1].end; y++) {
            for (size_t x = ranges[0].first; x < ranges[0].end; x++) {
                const MediumCell *cell = &cells[(z * medium->size[1] + y) * medium->size[0] + x];
                const Vec3 extinction =
                    add(multiply(cell_bound(&compiled->tables, cell->absorption), own->absorption),
                        multiply(cell_bound(&compiled->tables, cell->scattering), own->scattering));
                largest = maximum(largest_component(extinction), largest);
            }
        }
    }
    return largest;
}

static uint32_t majorant_count(const MajorantGrid *grid) {
    return grid->size[0] * grid->size[1] * grid->size[2];
}

static void fill_majorants(const CompiledScene *compiled, const Medium *medium, const MajorantGrid *grid,
                           float *majorants) {
    const MediumCell own = {
        .absorption = bound_of(&compiled->tables, medium->absorption, medium->absorption_spectrum),
        .scattering = bound_of(&compiled->tables, medium->scattering, medium->scattering_spectrum)};
    if (medium->grid_count > 0) {
        raise_sparse_majorants(compiled->scene, medium,
                               largest_component(add(own.absorption, own.scattering)), grid,
                               majorants + grid->first_majorant);
        return;
    }
    for (uint32_t index = 0; index < majorant_count(grid); index++) {
        CellRange ranges[3];
        uint32_t rest = index;
        for (int axis = 0; axis < 3; axis++) {
            ranges[axis] = cells_reaching(rest % grid->size[axis], grid->size[axis], medium->size[axis]);
            rest /= grid->size[axis];
        }
        majorants[grid->first_majorant + index] = largest_extinction(compiled, medium, &own, ranges);
    }
}

// Returns how many majorants there are in all.
static uint32_t plan_majorant_grids(const Scene *scene, MajorantGrid *grids) {
    uint32_t count = 0;
    for (size_t index = 0; index < scene->media.count; index++) {
        for (int axis = 0; axis < 3; axis++) {
            const Medium *medium = &scene->media.items[index];
            const uint32_t size = medium->grid_count > 0 ? medium->size[axis] / SPARSE_VOXELS_PER_MAJORANT + 1
                                                         : medium->size[axis];
            const uint32_t most = medium->grid_count > 0 ? SPARSE_MAJORANT_GRID_SIDE : MAJORANT_GRID_SIDE;
            grids[index].size[axis] = size < most ? size : most;
        }
        grids[index].first_majorant = count;
        count += majorant_count(&grids[index]);
    }
    return count;
}

static bool tabulate_glows(CompiledScene *compiled, Error *error) {
    GlowRow *rows =
        compiled_add_table(compiled, &compiled->tables.media.glows, GLOW_ROWS, sizeof *rows, error);
    for (int row = 0; rows && row < GLOW_ROWS; row++) {
        const Vec3 color =
            blackbody_color(COLDEST_GLOW * powf(HOTTEST_GLOW / COLDEST_GLOW, (float)row / (GLOW_ROWS - 1)));
        const float brightness = maximum(luminance(color), 1e-35F);
        rows[row] = (GlowRow){scaled(color, 1 / brightness), logf(brightness)};
    }
    return rows != NULL;
}

#define BORROW(field, array)                                                     \
    compiled_borrow(compiled, &compiled->tables.media.field, scene->array.items, \
                    scene->array.count * sizeof *scene->array.items, error)

bool compile_media(CompiledScene *compiled, Error *error) {
    const Scene *scene = compiled->scene;
    MediumTables *tables = &compiled->tables.media;
    const size_t count = scene->media.count;
    tables->nesting_bits = scene->nesting_bits;
    compiled->tables.features |= count > 0 ? FEATURE_MEDIA : 0;

    MajorantGrid *grids = memory_allocate(count, sizeof *grids, error);
    if (!grids || !compiled_adopt(compiled, &tables->majorant_grids, grids, count * sizeof *grids, error)) {
        return false;
    }
    const size_t total = plan_majorant_grids(scene, grids);
    float *majorants = memory_allocate(total, sizeof *majorants, error);
    if (!majorants ||
        !compiled_adopt(compiled, &tables->majorants, majorants, total * sizeof *majorants, error)) {
        return false;
    }
    for (size_t index = 0; index < count; index++) {
        fill_majorants(compiled, &scene->media.items[index], &grids[index], majorants);
    }
    return BORROW(media, media) && BORROW(cells, medium_cells) && BORROW(sparse_grids, sparse_grids) &&
           BORROW(sparse_nodes, sparse_nodes) && BORROW(voxels, voxels) &&
           (scene->sparse_grids.count == 0 || tabulate_glows(compiled, error));
}
