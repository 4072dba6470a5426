// Bilinear patches as grids of triangles.
#include "import/tessellate/tessellate.h"
#include "import/tessellate/triangles.h"

// How far the triangles may be from the patch, as a share of its size.
static const float TOLERANCE = 5e-4F;

enum {
    FINEST_GRID = 32,
    // A mesh of many patches is fine already. Its grids are coarsened to stay near this many cells in all.
    CELL_BUDGET = 1 << 20,
};

typedef struct {
    Vec3 corners[4];
} Bilinear;

static Bilinear gather(const Vec3 *values, const uint32_t *indices) {
    return (Bilinear){{values[indices[0]], values[indices[1]], values[indices[2]], values[indices[3]]}};
}

static Bilinear gather_uvs(const Vec2 *uvs, const uint32_t *indices) {
    Bilinear patch = {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}}};
    for (int corner = 0; uvs && corner < 4; corner++) {
        patch.corners[corner] = make_vec3(uvs[indices[corner]].x, uvs[indices[corner]].y, 0);
    }
    return patch;
}

// Exact at both ends, so that neighbours share their corners.
static Vec3 between(Vec3 from, Vec3 to, float amount) {
    return amount == 1 ? to : blend_vectors(from, to, amount);
}

static Vec3 value_at(const Bilinear *patch, float u, float v) {
    const Vec3 *corners = patch->corners;
    return between(between(corners[0], corners[1], u), between(corners[2], corners[3], u), v);
}

static Vec3 normal_at(const Bilinear *patch, float u, float v) {
    const Vec3 along_u = normalize_or(subtract(value_at(patch, 1, v), value_at(patch, 0, v)), splat(0));
    const Vec3 along_v = normalize_or(subtract(value_at(patch, u, 1), value_at(patch, u, 0)), splat(0));
    return normalize_or(cross(along_u, along_v), splat(0));
}

// Two triangles miss a patch by a quarter of its twist p00 - p10 - p01 + p11, and a grid of n x n cells by
// n^2 times less.
static float relative_error(const Bilinear *patch) {
    const Vec3 *corners = patch->corners;
    const Vec3 twist = subtract(subtract(corners[3], corners[2]), subtract(corners[1], corners[0]));
    const float size =
        maximum(length(subtract(corners[3], corners[0])), length(subtract(corners[2], corners[1])));
    return maximum(length(twist) / (4 * size), 0);
}

static uint32_t grid_size(const Patches *patches, size_t index) {
    const uint32_t *indices = &patches->indices[4 * index];
    const Bilinear shape = gather(patches->positions, indices);
    const Bilinear uvs = gather_uvs(patches->uvs, indices);
    const float wanted = ceilf(sqrtf(maximum(relative_error(&shape), relative_error(&uvs)) / TOLERANCE));
    const float affordable = sqrtf((float)CELL_BUDGET / (float)patches->patch_count);
    return (uint32_t)clamp(minimum(wanted, affordable), 1, FINEST_GRID);
}

static void fill_grid(const Patches *patches, size_t index, uint32_t size, size_t vertex,
                      Triangles *triangles) {
    const uint32_t *indices = &patches->indices[4 * index];
    const Bilinear shape = gather(patches->positions, indices);
    const Bilinear uvs = gather_uvs(patches->uvs, indices);
    const Bilinear normals = patches->normals ? gather(patches->normals, indices) : shape;
    for (uint32_t row = 0; row <= size; row++) {
        for (uint32_t column = 0; column <= size; column++, vertex++) {
            const float u = (float)column / (float)size;
            const float v = (float)row / (float)size;
            const Vec3 uv = value_at(&uvs, u, v);
            triangles->positions[vertex] = value_at(&shape, u, v);
            triangles->uvs[vertex] = make_vec2(uv.x, uv.y);
            if (triangles->normals) {
                triangles->normals[vertex] =
                    patches->normals ? value_at(&normals, u, v) : normal_at(&shape, u, v);
            }
        }
    }
}

bool tessellate_patches(const Patches *patches, Triangles *triangles, Error *error) {
    size_t vertex_count = 0;
    size_t cell_count = 0;
    for (size_t index = 0; index < patches->patch_count; index++) {
        const size_t size = grid_size(patches, index);
        vertex_count += (size + 1) * (size + 1);
        cell_count += size * size;
    }
    const bool has_normals = patches->normals || cell_count > patches->patch_count;
    const unsigned extras = WITH_UVS | (has_normals ? WITH_NORMALS : 0);
    if (!triangles_create(triangles, vertex_count, 2 * cell_count, extras, error)) {
        return false;
    }
    uint32_t vertex = 0;
    uint32_t *indices = triangles->indices;
    for (size_t index = 0; index < patches->patch_count; index++) {
        const uint32_t size = grid_size(patches, index);
        fill_grid(patches, index, size, vertex, triangles);
        indices = grid_join(indices, vertex, size, size);
        vertex += (size + 1) * (size + 1);
    }
    return true;
}
