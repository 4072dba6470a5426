#include "compile/media_sparse.h"

#include "scene/matrix.h"
#include "scene/shapes.h"

typedef struct {
    const Scene *scene;
    Transform to_cells; // from voxels
    const MajorantGrid *grid;
    float extinction;
    float *majorants;
} Survey;

static void raise_cells(const Survey *survey, Box cells, float density) {
    const uint32_t *size = survey->grid->size;
    uint32_t first[3];
    uint32_t end[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = (uint32_t)clamp(component(cells.low, axis), 0, (float)size[axis]);
        end[axis] = (uint32_t)clamp(component(cells.high, axis) + 1, 0, (float)size[axis]);
    }
    for (size_t z = first[2]; z < end[2]; z++) {
        for (size_t y = first[1]; y < end[1]; y++) {
            for (size_t x = first[0]; x < end[0]; x++) {
                float *majorant = &survey->majorants[(z * size[1] + y) * size[0] + x];
                *majorant = maximum(density * survey->extinction, *majorant);
            }
        }
    }
}

// For a cube of voxels, whose values reach one voxel further.
static void raise_around(const Survey *survey, Vec3 corner, float side, float density) {
    if (density > 0) {
        raise_cells(
            survey,
            box_transformed((Box){subtract(corner, splat(1)), add(corner, splat(side))}, &survey->to_cells),
            density);
    }
}

static float largest_in_brick(const Scene *scene, SparseNode brick) {
    float largest = brick.value;
    for (size_t voxel = 0; brick.child != NONE && voxel < BRICK_VOXELS; voxel++) {
        largest = maximum(scene->voxels.items[(size_t)brick.child * BRICK_VOXELS + voxel], largest);
    }
    return largest;
}

// Of the part with this number in a box of parts, with z running fastest.
static Vec3 place_of(uint32_t number, uint32_t height, uint32_t depth) {
    const uint32_t row = number / depth;
    const uint32_t layer = row / height;
    return make_vec3((float)layer, (float)(row % height), (float)(number % depth));
}

static void survey_block(const Survey *survey, Vec3 corner, SparseNode block) {
    if (block.child == NONE) {
        raise_around(survey, corner, BLOCK_SIDE, block.value);
        return;
    }
    const float side = 1 << BRICK_BITS;
    for (uint32_t number = 0; number < BLOCK_BRICKS; number++) {
        const SparseNode brick = survey->scene->sparse_nodes.items[block.child + number];
        raise_around(survey, add_scaled(corner, place_of(number, 1 << BLOCK_BITS, 1 << BLOCK_BITS), side),
                     side, largest_in_brick(survey->scene, brick));
    }
}

void raise_sparse_majorants(const Scene *scene, const Medium *medium, float extinction,
                            const MajorantGrid *grid, float *majorants) {
    const SparseGrid *density = &scene->sparse_grids.items[medium->first_grid];
    const Vec3 size = {(float)grid->size[0], (float)grid->size[1], (float)grid->size[2]};
    Survey survey = {.scene = scene, .grid = grid, .extinction = extinction};
    survey.majorants = majorants;
    raise_cells(&survey, (Box){splat(0), size}, density->background);
    Transform to_cube;
    if (!transform_invert(&density->from_cube, &to_cube)) {
        return;
    }
    const Transform stretch = transform_scaling(size);
    survey.to_cells = transform_compose(&stretch, &to_cube);
    for (uint32_t number = 0; number < density->size[0] * density->size[1] * density->size[2]; number++) {
        survey_block(&survey, scaled(place_of(number, density->size[1], density->size[2]), BLOCK_SIDE),
                     scene->sparse_nodes.items[density->first_node + number]);
    }
}
