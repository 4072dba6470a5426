// Makes room for triangles, and joins grids of vertices.
#include "import/tessellate/triangles.h"

bool triangles_create(Triangles *triangles, size_t vertex_count, size_t triangle_count, unsigned extras,
                      Error *error) {
    *triangles = (Triangles){0};
    if (vertex_count >= NONE) {
        return FAIL_INPUT(error, "a mesh of %zu vertices is past the limit of %u", vertex_count, NONE - 1);
    }
    Triangles made = {.vertex_count = vertex_count, .triangle_count = triangle_count};
    if ((made.positions = memory_allocate(vertex_count, sizeof(Vec3), error)) &&
        (made.indices = memory_allocate(triangle_count, 3 * sizeof(uint32_t), error)) &&
        (!(extras & WITH_NORMALS) || (made.normals = memory_allocate(vertex_count, sizeof(Vec3), error))) &&
        (!(extras & WITH_COLORS) || (made.colors = memory_allocate(vertex_count, sizeof(Vec3), error))) &&
        (!(extras & WITH_UVS) || (made.uvs = memory_allocate(vertex_count, sizeof(Vec2), error)))) {
        *triangles = made;
        return true;
    }
    triangles_free(&made);
    return false;
}

uint32_t *grid_join(uint32_t *indices, uint32_t first_vertex, uint32_t columns, uint32_t rows) {
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t column = 0; column < columns; column++) {
            const uint32_t low = first_vertex + row * (columns + 1) + column;
            const uint32_t high = low + columns + 1;
            const uint32_t corners[] = {low, low + 1, high + 1, low, high + 1, high};
            memcpy(indices, corners, sizeof corners);
            indices += COUNT_OF(corners);
        }
    }
    return indices;
}
