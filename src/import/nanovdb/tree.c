// The library's accessors trust a grid's offsets, so each node is checked to lie within it first.
#include "import/nanovdb/tree.h"

#ifdef WITH_NANOVDB
#include "kernels/medium/sparse.h"

#define PNANOVDB_C
#define PNANOVDB_BUF_BOUNDS_CHECK
#include <nanovdb/PNanoVDB.h>

enum {
    UPPER_BITS = 5, // an upper node has 2^5 blocks a side
    KEY_BITS = 21,
    FARTHEST_VOXEL = 1 << 24, // floats count no further
};

#define LAYOUT (pnanovdb_grid_type_constants[PNANOVDB_GRID_TYPE_FLOAT])

typedef struct {
    Scene *scene;
    pnanovdb_buf_t buffer;
    size_t size;
    size_t unclaimed; // bytes; a node that is named twice counts twice
    Error *error;
    SparseGrid grid;
    int32_t first_block[3];
} Reader;

static pnanovdb_address_t address_at(uint64_t offset) {
    return (pnanovdb_address_t){offset};
}

static bool fail_as_damaged(const Reader *reader) {
    return FAIL_INPUT(reader->error,
                      "its tree points outside itself; the file is damaged, so write it again");
}

static bool claim(Reader *reader, uint64_t offset, size_t size) {
    if (offset % sizeof(uint64_t) != 0 || size > reader->unclaimed || offset > reader->size - size) {
        return fail_as_damaged(reader);
    }
    reader->unclaimed -= size;
    return true;
}

static bool read_value(const Reader *reader, uint64_t offset, float *value) {
    *value = pnanovdb_read_float(reader->buffer, address_at(offset));
    return fabsf(*value) < 1e30F ||
           FAIL_INPUT(reader->error, "a voxel's value is not finite; mend the simulation that made it");
}

static bool add_brick(Reader *reader, uint64_t leaf, SparseNode *node) {
    Scene *scene = reader->scene;
    if (!claim(reader, leaf, LAYOUT.leaf_size) ||
        !ARRAY_RESERVE(&scene->voxels, BRICK_VOXELS, reader->error)) {
        return false;
    }
    *node = (SparseNode){(uint32_t)(scene->voxels.count / BRICK_VOXELS), 0};
    for (size_t voxel = 0; voxel < BRICK_VOXELS; voxel++) {
        if (!read_value(reader, leaf + LAYOUT.leaf_off_table + voxel * sizeof(float),
                        &scene->voxels.items[scene->voxels.count++])) {
            return false;
        }
    }
    return true;
}

// Offsets count from the parent, and may be negative.
static uint64_t child_at(const Reader *reader, uint64_t parent, uint64_t entry) {
    return parent + pnanovdb_read_uint64(reader->buffer, address_at(entry));
}

static bool add_block(Reader *reader, uint64_t lower, SparseNode *node) {
    Scene *scene = reader->scene;
    if (!claim(reader, lower, LAYOUT.lower_size) ||
        !ARRAY_RESERVE(&scene->sparse_nodes, BLOCK_BRICKS, reader->error)) {
        return false;
    }
    *node = (SparseNode){(uint32_t)scene->sparse_nodes.count, 0};
    for (uint32_t number = 0; number < BLOCK_BRICKS; number++) {
        const uint64_t entry = lower + LAYOUT.lower_off_table + (uint64_t)number * LAYOUT.table_stride;
        SparseNode *brick = &scene->sparse_nodes.items[scene->sparse_nodes.count++];
        *brick = (SparseNode){NONE, 0};
        const bool has_child = pnanovdb_lower_get_child_mask(
            reader->buffer, (pnanovdb_lower_handle_t){address_at(lower)}, number);
        if (!(has_child ? add_brick(reader, child_at(reader, lower, entry), brick)
                        : read_value(reader, entry, &brick->value))) {
            return false;
        }
    }
    return true;
}

// Among the grid's own nodes, or NONE if that block of the root's tile lies outside the grid.
static uint32_t block_place(const Reader *reader, uint64_t key, uint32_t number) {
    uint32_t place = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t corner =
            (int32_t)((uint32_t)(key >> (2 - axis) * KEY_BITS) << (UPPER_BITS + BLOCK_BITS + BRICK_BITS));
        const uint32_t within = number >> (2 - axis) * UPPER_BITS & ((1U << UPPER_BITS) - 1);
        const uint32_t block = (uint32_t)(corner / BLOCK_SIDE - reader->first_block[axis]) + within;
        if (block >= reader->grid.size[axis]) {
            return NONE;
        }
        place = place * reader->grid.size[axis] + block;
    }
    return reader->grid.first_node + place;
}

static bool read_root_tile(Reader *reader, uint64_t root, uint64_t tile) {
    const uint64_t key = pnanovdb_read_uint64(reader->buffer, address_at(tile + PNANOVDB_ROOT_TILE_OFF_KEY));
    const uint64_t upper = child_at(reader, root, tile + PNANOVDB_ROOT_TILE_OFF_CHILD);
    const bool is_even = upper == root;
    if (!is_even && !claim(reader, upper, LAYOUT.upper_size)) {
        return false;
    }
    for (uint32_t number = 0; number < PNANOVDB_UPPER_TABLE_COUNT; number++) {
        const uint32_t place = block_place(reader, key, number);
        if (place == NONE) {
            continue;
        }
        const uint64_t entry = is_even
                                   ? tile + LAYOUT.root_tile_off_value
                                   : upper + LAYOUT.upper_off_table + (uint64_t)number * LAYOUT.table_stride;
        const bool has_child =
            !is_even && pnanovdb_upper_get_child_mask(reader->buffer,
                                                      (pnanovdb_upper_handle_t){address_at(upper)}, number);
        SparseNode block = {NONE, 0};
        if (!(has_child ? add_block(reader, child_at(reader, upper, entry), &block)
                        : read_value(reader, entry, &block.value))) {
            return false;
        }
        reader->scene->sparse_nodes.items[place] = block;
    }
    return true;
}

// The blocks reach a voxel past the active ones, as far as interpolation does.
static bool lay_out_blocks(Reader *reader, pnanovdb_root_handle_t root) {
    const pnanovdb_coord_t low = pnanovdb_root_get_bbox_min(reader->buffer, root);
    const pnanovdb_coord_t high = pnanovdb_root_get_bbox_max(reader->buffer, root);
    const double lows[] = {low.x, low.y, low.z};
    const double highs[] = {high.x, high.y, high.z};
    const bool is_empty = low.x > high.x || low.y > high.y || low.z > high.z;
    double count = 1;
    for (int axis = 0; !is_empty && axis < 3; axis++) {
        reader->first_block[axis] = (int32_t)floor((lows[axis] - 1) / BLOCK_SIDE);
        reader->grid.size[axis] =
            (uint32_t)(floor((highs[axis] + 1) / BLOCK_SIDE) + 1 - reader->first_block[axis]);
        count *= fmax(-lows[axis], highs[axis]) < FARTHEST_VOXEL ? reader->grid.size[axis] : INFINITY;
    }
    Scene *scene = reader->scene;
    if (count > NANOVDB_BLOCK_LIMIT ||
        scene->sparse_nodes.count + reader->size / sizeof(SparseNode) > INT32_MAX) {
        return FAIL_INPUT(
            reader->error,
            "its voxels spread past the limit of %d blocks of 128^3; crop it, or use larger voxels",
            NANOVDB_BLOCK_LIMIT);
    }
    reader->grid.first_node = (uint32_t)scene->sparse_nodes.count;
    bool done = true;
    for (size_t block = 0; done && block < (size_t)count; block++) {
        done = ARRAY_PUSH(&scene->sparse_nodes, ((SparseNode){NONE, reader->grid.background}), reader->error);
    }
    return done;
}

static bool read_tree(Reader *reader) {
    const pnanovdb_root_handle_t handle = pnanovdb_tree_get_root(
        reader->buffer, pnanovdb_grid_get_tree(reader->buffer, (pnanovdb_grid_handle_t){address_at(0)}));
    const uint64_t root = handle.address.byte_offset;
    if (!claim(reader, root, LAYOUT.root_size) ||
        !read_value(reader, root + LAYOUT.root_off_background, &reader->grid.background)) {
        return false;
    }
    const uint32_t tile_count = pnanovdb_root_get_tile_count(reader->buffer, handle);
    if (tile_count > NANOVDB_ROOT_TILE_LIMIT) {
        return FAIL_INPUT(reader->error, "its root has %u tiles, past the limit of %d; prune it", tile_count,
                          NANOVDB_ROOT_TILE_LIMIT);
    }
    bool done = lay_out_blocks(reader, handle);
    for (uint64_t number = 0; done && number < tile_count; number++) {
        const uint64_t tile = root + LAYOUT.root_size + number * LAYOUT.root_tile_size;
        done = claim(reader, tile, LAYOUT.root_tile_size) && read_root_tile(reader, root, tile);
    }
    return done;
}

static Vec3 three_floats(const Reader *reader, uint64_t offset, size_t stride) {
    return make_vec3(pnanovdb_read_float(reader->buffer, address_at(offset)),
                     pnanovdb_read_float(reader->buffer, address_at(offset + stride)),
                     pnanovdb_read_float(reader->buffer, address_at(offset + 2 * stride)));
}

static bool read_placement(Reader *reader, Box *bounds) {
    const uint64_t inverse = PNANOVDB_GRID_OFF_MAP + PNANOVDB_MAP_OFF_INVMATF;
    const size_t row = 3 * sizeof(float);
    Transform *to_voxels = &reader->grid.from_cube;
    *to_voxels =
        (Transform){three_floats(reader, inverse, row), three_floats(reader, inverse + sizeof(float), row),
                    three_floats(reader, inverse + 2 * sizeof(float), row), splat(0)};
    const Vec3 translation =
        three_floats(reader, PNANOVDB_GRID_OFF_MAP + PNANOVDB_MAP_OFF_VECF, sizeof(float));
    const Vec3 first_block = {(float)reader->first_block[0], (float)reader->first_block[1],
                              (float)reader->first_block[2]};
    to_voxels->origin =
        negated(add_scaled(transform_vector(to_voxels, translation), first_block, BLOCK_SIDE));
    float corners[6];
    for (uint32_t index = 0; index < COUNT_OF(corners); index++) {
        const double corner =
            pnanovdb_grid_get_world_bbox(reader->buffer, (pnanovdb_grid_handle_t){address_at(0)}, index);
        corners[index] = fabs(corner) < LARGEST_COORDINATE ? (float)corner : NAN;
    }
    const Box active = {{corners[0], corners[1], corners[2]}, {corners[3], corners[4], corners[5]}};
    *bounds = reader->grid.size[0] > 0 ? active : box_empty();
    return (is_finite(to_voxels->origin) && (reader->grid.size[0] == 0 || !box_is_empty(active))) ||
           FAIL_INPUT(reader->error, "its transform or its bounds are not finite; the file is damaged");
}

bool nanovdb_add_grid(Scene *scene, const Bytes *grid, Box *bounds, Error *error) {
    Reader reader = {.scene = scene,
                     .buffer = pnanovdb_make_buf((uint32_t *)grid->data, grid->size / sizeof(uint32_t)),
                     .size = grid->size,
                     .unclaimed = grid->size,
                     .error = error};
    return claim(&reader, 0, PNANOVDB_GRID_SIZE + PNANOVDB_TREE_SIZE) && read_tree(&reader) &&
           read_placement(&reader, bounds) && ARRAY_PUSH(&scene->sparse_grids, reader.grid, error);
}
#else
bool nanovdb_add_grid(Scene *scene, const Bytes *grid, Box *bounds, Error *error) {
    (void)scene;
    (void)grid;
    (void)bounds;
    return FAIL_INPUT(error,
                      "this program was built without NanoVDB; install libnanovdb-dev and build again");
}
#endif
