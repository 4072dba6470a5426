// Longest-edge bisection (Rivara 1984). Both sides of an edge halve it alike, so the mesh gets no cracks.
#include "import/tessellate/tessellate.h"
#include "import/tessellate/triangles.h"

// Two bisections shorten a triangle by sqrt(3) / 2 at least, so edges within the limit need 241 levels.
enum {
    DEEPEST_BISECTION = 256
};

// Lengths are derived from the parent's, not measured again, so that counting needs no vertices.
typedef struct {
    uint32_t corners[3];
    float lengths[3]; // squared, in units of the length to reach, from each corner to the next
} Piece;

typedef struct {
    uint32_t low, high; // the edge's ends
    uint32_t middle;    // 0 in an empty slot
} SplitEdge;

typedef struct {
    const Triangles *coarse;
    const Transform *to_world;
    float edge_length;
    size_t triangle_count;
    Triangles *fine;  // NULL while counting
    SplitEdge *edges; // a hash table
    size_t slot_count;
} Bisection;

static uint32_t middle_vertex(Bisection *bisection, uint32_t a, uint32_t b) {
    const uint32_t low = a < b ? a : b;
    const uint32_t high = a < b ? b : a;
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15U;
    size_t slot = ((low * golden_ratio + high) * golden_ratio >> 32) % bisection->slot_count;
    for (; bisection->edges[slot].middle != 0; slot = (slot + 1) % bisection->slot_count) {
        if (bisection->edges[slot].low == low && bisection->edges[slot].high == high) {
            return bisection->edges[slot].middle;
        }
    }
    Triangles *fine = bisection->fine;
    const uint32_t middle = (uint32_t)fine->vertex_count++;
    fine->positions[middle] = scaled(add(fine->positions[a], fine->positions[b]), 0.5F);
    fine->normals[middle] = normalize_or(add(fine->normals[a], fine->normals[b]), splat(0));
    fine->uvs[middle] =
        make_vec2((fine->uvs[a].x + fine->uvs[b].x) / 2, (fine->uvs[a].y + fine->uvs[b].y) / 2);
    bisection->edges[slot] = (SplitEdge){low, high, middle};
    return middle;
}

static Piece whole_piece(const Bisection *bisection, size_t triangle) {
    const Triangles *coarse = bisection->coarse;
    const uint32_t *corners = &coarse->indices[3 * triangle];
    Piece piece = {.corners = {corners[0], corners[1], corners[2]}};
    for (int edge = 0; edge < 3; edge++) {
        const Vec3 step =
            subtract(coarse->positions[corners[(edge + 1) % 3]], coarse->positions[corners[edge]]);
        if (!is_finite(step)) {
            return (Piece){.corners = {corners[0], corners[1], corners[2]}};
        }
        piece.lengths[edge] =
            square(length(transform_vector(bisection->to_world, step)) / bisection->edge_length);
    }
    return piece;
}

static int longest_edge(const Piece *piece) {
    const int longer = piece->lengths[1] > piece->lengths[0] ? 1 : 0;
    return piece->lengths[2] > piece->lengths[longer] ? 2 : longer;
}

// The new edge is a median, whose length is Apollonius's.
static void halve(Bisection *bisection, Piece piece, int edge, Piece halves[2]) {
    const int next = (edge + 1) % 3;
    const int last = (edge + 2) % 3;
    const uint32_t middle =
        bisection->fine ? middle_vertex(bisection, piece.corners[edge], piece.corners[next]) : 0;
    const float half = piece.lengths[edge] / 4;
    const float median = (piece.lengths[next] + piece.lengths[last]) / 2 - half;
    halves[0] =
        (Piece){{piece.corners[edge], middle, piece.corners[last]}, {half, median, piece.lengths[last]}};
    halves[1] =
        (Piece){{middle, piece.corners[next], piece.corners[last]}, {half, piece.lengths[next], median}};
}

// False past the limit.
static bool bisect_triangle(Bisection *bisection, size_t triangle) {
    Piece stack[DEEPEST_BISECTION];
    stack[0] = whole_piece(bisection, triangle);
    for (int top = 0; top >= 0;) {
        const int edge = longest_edge(&stack[top]);
        if (top + 1 == DEEPEST_BISECTION || bisection->triangle_count == BISECTION_TRIANGLE_LIMIT) {
            return false;
        }
        if (stack[top].lengths[edge] >= 1) {
            halve(bisection, stack[top], edge, &stack[top]);
            top++;
            continue;
        }
        if (bisection->fine) {
            memcpy(&bisection->fine->indices[3 * bisection->triangle_count], stack[top].corners,
                   sizeof stack[top].corners);
        }
        bisection->triangle_count++;
        top--;
    }
    return true;
}

// No piece is larger than an equilateral one, so Heron's areas show most excesses without counting.
static double fewest_pieces(const Bisection *bisection) {
    double count = 0;
    for (size_t triangle = 0; triangle < bisection->coarse->triangle_count; triangle++) {
        const Piece piece = whole_piece(bisection, triangle);
        const double a = piece.lengths[0];
        const double b = piece.lengths[1];
        const double excess = a + b - piece.lengths[2];
        count += sqrt(fmax(4 * a * b - excess * excess, 0) / 3);
    }
    return count;
}

static bool bisect_all(Bisection *bisection, Error *error) {
    bool fits = bisection->fine || fewest_pieces(bisection) <= BISECTION_TRIANGLE_LIMIT;
    bisection->triangle_count = 0;
    for (size_t triangle = 0; fits && triangle < bisection->coarse->triangle_count; triangle++) {
        fits = bisect_triangle(bisection, triangle);
    }
    return fits ||
           FAIL_INPUT(error, "edges shorter than %g pass the limit of %d triangles; raise \"edgelength\"",
                      bisection->edge_length, BISECTION_TRIANGLE_LIMIT);
}

bool tessellate_to_length(const Triangles *coarse, const Transform *to_world, float edge_length,
                          Triangles *triangles, Error *error) {
    *triangles = (Triangles){0};
    Bisection bisection = {.coarse = coarse, .to_world = to_world, .edge_length = edge_length};
    if (!bisect_all(&bisection, error)) {
        return false;
    }
    // Each split makes at most one vertex, and most are shared by two.
    const size_t split_count = bisection.triangle_count - coarse->triangle_count;
    bisection.slot_count = split_count + split_count / 4 + 1;
    bisection.edges = memory_allocate(bisection.slot_count, sizeof(SplitEdge), error);
    bool done = bisection.edges && triangles_create(triangles, coarse->vertex_count + split_count,
                                                    bisection.triangle_count, WITH_NORMALS | WITH_UVS, error);
    if (done) {
        triangles->vertex_count = coarse->vertex_count;
        memcpy(triangles->positions, coarse->positions, coarse->vertex_count * sizeof(Vec3));
        memcpy(triangles->normals, coarse->normals, coarse->vertex_count * sizeof(Vec3));
        memcpy(triangles->uvs, coarse->uvs, coarse->vertex_count * sizeof(Vec2));
        bisection.fine = triangles;
        done = bisect_all(&bisection, error);
    }
    free(bisection.edges);
    return done;
}
