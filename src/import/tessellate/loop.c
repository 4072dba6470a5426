// Loop 1987, "Smooth Subdivision Surfaces Based on Triangles", with the limit rules that pbrt uses.
#include "import/tessellate/tessellate.h"
#include "import/tessellate/triangles.h"

// Half-edge 3 t + k runs from corner k of triangle t to the next corner. Its twin runs the other way in the
// neighbour, and is NONE on a boundary. An edge that is not shared by two triangles of the same winding
// counts as a boundary.
typedef struct {
    Triangles triangles;
    uint32_t *twins;
} Net;

typedef ARRAY(Vec3) Ring;

// How much of each neighbour a vertex takes.
typedef struct {
    float (*inner_weight)(size_t valence);
    float boundary_weight;
} VertexRule;

static uint32_t next_edge(uint32_t edge) {
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

static uint32_t previous_edge(uint32_t edge) {
    return edge % 3 == 0 ? edge + 2 : edge - 1;
}

static uint32_t edge_count(const Net *net) {
    return (uint32_t)(3 * net->triangles.triangle_count);
}

static Vec3 start_of(const Net *net, uint32_t edge) {
    return net->triangles.positions[net->triangles.indices[edge]];
}

static void net_free(Net *net) {
    triangles_free(&net->triangles);
    free(net->twins);
    net->twins = NULL;
}

static bool net_create(Net *net, size_t vertex_count, size_t triangle_count, Error *error) {
    return triangles_create(&net->triangles, vertex_count, triangle_count, 0, error) &&
           (net->twins = memory_allocate(3 * triangle_count, sizeof *net->twins, error));
}

typedef struct {
    uint64_t ends; // the lower vertex above the higher
    uint32_t edge;
} EdgeKey;

static int compare_keys(const void *left, const void *right) {
    const EdgeKey *a = left;
    const EdgeKey *b = right;
    return a->ends != b->ends ? (a->ends < b->ends ? -1 : 1) : (a->edge < b->edge ? -1 : a->edge > b->edge);
}

static bool find_twins(Net *net, Error *error) {
    const uint32_t *indices = net->triangles.indices;
    const uint32_t count = edge_count(net);
    EdgeKey *keys = memory_allocate(count, sizeof *keys, error);
    if (!keys) {
        return false;
    }
    for (uint32_t edge = 0; edge < count; edge++) {
        const uint64_t from = indices[edge];
        const uint64_t to = indices[next_edge(edge)];
        keys[edge] = (EdgeKey){from < to ? from << 32 | to : to << 32 | from, edge};
        net->twins[edge] = NONE;
    }
    qsort(keys, count, sizeof *keys, compare_keys);
    for (uint32_t index = 1; index < count; index++) {
        const uint32_t a = keys[index - 1].edge;
        const uint32_t b = keys[index].edge;
        if (keys[index - 1].ends == keys[index].ends && indices[a] != indices[b] && net->twins[a] == NONE) {
            net->twins[a] = b;
            net->twins[b] = a;
        }
    }
    free(keys);
    return true;
}

// For each vertex, an edge that leaves it: one on the boundary if there is any, and NONE if it is unused.
static uint32_t *find_leaving_edges(const Net *net, Error *error) {
    uint32_t *leaving = memory_allocate(net->triangles.vertex_count, sizeof *leaving, error);
    if (!leaving) {
        return NULL;
    }
    memset(leaving, 0xff, net->triangles.vertex_count * sizeof *leaving);
    for (uint32_t edge = 0; edge < edge_count(net); edge++) {
        const uint32_t vertex = net->triangles.indices[edge];
        if (leaving[vertex] == NONE || net->twins[edge] == NONE) {
            leaving[vertex] = edge;
        }
    }
    return leaving;
}

// The neighbours of the edge's start, in the order of the winding, as offsets from it.
static bool gather_ring(const Net *net, uint32_t first, Ring *ring, Error *error) {
    const Vec3 centre = start_of(net, first);
    ring->count = 0;
    uint32_t edge = first;
    do {
        if (!ARRAY_RESERVE(ring, 2, error)) {
            return false;
        }
        ring->items[ring->count++] = subtract(start_of(net, next_edge(edge)), centre);
        const uint32_t arriving = previous_edge(edge);
        edge = net->twins[arriving];
        if (edge == NONE) {
            ring->items[ring->count++] = subtract(start_of(net, arriving), centre);
        }
    } while (edge != NONE && edge != first);
    return true;
}

static float step_weight(size_t valence) {
    return valence == 3 ? 3.0F / 16 : 3 / (8 * (float)valence);
}

static float limit_weight(size_t valence) {
    return 1 / ((float)valence + 3 / (8 * step_weight(valence)));
}

static Vec3 ring_shift(const Ring *ring, bool is_boundary, VertexRule rule) {
    if (is_boundary) {
        return scaled(add(ring->items[0], ring->items[ring->count - 1]), rule.boundary_weight);
    }
    Vec3 sum = splat(0);
    for (size_t index = 0; index < ring->count; index++) {
        sum = add(sum, ring->items[index]);
    }
    return scaled(sum, rule.inner_weight(ring->count));
}

// The tangent that leads inwards from a boundary: Hoppe et al. 1994, "Piecewise Smooth Surface
// Reconstruction".
static Vec3 inward_tangent(const Ring *ring) {
    const Vec3 *offsets = ring->items;
    const Vec3 ends = add(offsets[0], offsets[ring->count - 1]);
    if (ring->count <= 3) {
        return ring->count == 2 ? ends : offsets[1];
    }
    const float angle = PI / (float)(ring->count - 1);
    Vec3 sum = scaled(ends, -sinf(angle));
    for (size_t index = 1; index + 1 < ring->count; index++) {
        sum = add_scaled(sum, offsets[index], (2 - 2 * cosf(angle)) * sinf((float)index * angle));
    }
    return sum;
}

// Against the winding.
static Vec3 ring_normal(const Ring *ring, bool is_boundary) {
    Vec3 first = splat(0);
    Vec3 second = splat(0);
    if (is_boundary) {
        first = subtract(ring->items[0], ring->items[ring->count - 1]);
        second = inward_tangent(ring);
    }
    for (size_t index = 0; !is_boundary && index < ring->count; index++) {
        const float angle = 2 * PI * (float)index / (float)ring->count;
        first = add_scaled(first, ring->items[index], cosf(angle));
        second = add_scaled(second, ring->items[index], sinf(angle));
    }
    return normalize_or(cross(normalize_or(second, splat(0)), normalize_or(first, splat(0))), splat(0));
}

// Writes each vertex as the rule moves it and, unless `normals` is NULL, its normal.
static bool move_vertices(const Net *net, VertexRule rule, Vec3 *positions, Vec3 *normals, Error *error) {
    uint32_t *leaving = find_leaving_edges(net, error);
    Ring ring = {0};
    bool done = leaving != NULL;
    for (size_t vertex = 0; done && vertex < net->triangles.vertex_count; vertex++) {
        positions[vertex] = net->triangles.positions[vertex];
        if (leaving[vertex] != NONE && (done = gather_ring(net, leaving[vertex], &ring, error))) {
            const bool is_boundary = net->twins[leaving[vertex]] == NONE;
            positions[vertex] = add(positions[vertex], ring_shift(&ring, is_boundary, rule));
            if (normals) {
                normals[vertex] = ring_normal(&ring, is_boundary);
            }
        }
    }
    free(leaving);
    free(ring.items);
    return done;
}

static Vec3 edge_point(const Net *net, uint32_t edge) {
    const uint32_t twin = net->twins[edge];
    const Vec3 middle = blend_vectors(start_of(net, edge), start_of(net, next_edge(edge)), 0.5F);
    if (twin == NONE) {
        return middle;
    }
    const Vec3 wings =
        blend_vectors(start_of(net, previous_edge(edge)), start_of(net, previous_edge(twin)), 0.5F);
    return blend_vectors(middle, wings, 0.25F);
}

// A triangle's children are one at each corner and then the middle one. This is the first half-edge of the
// child at the start of `edge`, which is the first half of `edge`; its third is the last half of the one
// before.
static uint32_t child_edge(uint32_t edge) {
    return 12 * (edge / 3) + 3 * (edge % 3);
}

static uint32_t middle_edge(uint32_t edge) {
    return 12 * (edge / 3) + 9 + edge % 3;
}

static void split_triangles(const Net *coarse, Net *fine) {
    uint32_t *indices = fine->triangles.indices;
    uint32_t vertex_count = (uint32_t)coarse->triangles.vertex_count;
    for (uint32_t edge = 0; edge < edge_count(coarse); edge++) {
        const uint32_t twin = coarse->twins[edge];
        const uint32_t midpoint = edge < twin ? vertex_count++ : indices[middle_edge(twin)];
        const uint32_t first_half = child_edge(edge);
        const uint32_t last_half = child_edge(next_edge(edge)) + 2;
        const uint32_t inner = middle_edge(previous_edge(edge));
        fine->triangles.positions[midpoint] = edge_point(coarse, edge);
        indices[first_half] = coarse->triangles.indices[edge];
        indices[first_half + 1] = indices[last_half] = indices[middle_edge(edge)] = midpoint;
        fine->twins[first_half] = twin == NONE ? NONE : child_edge(next_edge(twin)) + 2;
        fine->twins[last_half] = twin == NONE ? NONE : child_edge(twin);
        fine->twins[first_half + 1] = inner;
        fine->twins[inner] = first_half + 1;
    }
}

static bool subdivide(Net *net, Error *error) {
    size_t vertex_count = net->triangles.vertex_count;
    for (uint32_t edge = 0; edge < edge_count(net); edge++) {
        vertex_count += edge < net->twins[edge];
    }
    Net fine = {0};
    const VertexRule rule = {step_weight, 1.0F / 8};
    const bool done = net_create(&fine, vertex_count, 4 * net->triangles.triangle_count, error) &&
                      move_vertices(net, rule, fine.triangles.positions, NULL, error);
    if (done) {
        split_triangles(net, &fine);
    }
    net_free(net);
    *net = fine;
    return done;
}

static bool move_to_limit(Net *net, Error *error) {
    Triangles *triangles = &net->triangles;
    Vec3 *positions = memory_allocate(triangles->vertex_count, sizeof *positions, error);
    const VertexRule rule = {limit_weight, 1.0F / 5};
    const bool done = positions &&
                      (triangles->normals = memory_allocate(triangles->vertex_count, sizeof(Vec3), error)) &&
                      move_vertices(net, rule, positions, triangles->normals, error);
    free(triangles->positions);
    triangles->positions = positions;
    return done;
}

bool tessellate_loop(const Triangles *control, uint32_t levels, Triangles *triangles, Error *error) {
    *triangles = (Triangles){0};
    if (control->triangle_count == 0) {
        return true;
    }
    const double final_count = (double)control->triangle_count * pow(4, levels);
    if (final_count > SUBDIVISION_TRIANGLE_LIMIT) {
        return FAIL_INPUT(
            error,
            "%u levels of subdivision would make %.3g triangles, past the limit of %d; lower \"levels\"",
            levels, final_count, SUBDIVISION_TRIANGLE_LIMIT);
    }
    Net net = {0};
    bool done = net_create(&net, control->vertex_count, control->triangle_count, error);
    if (done) {
        memcpy(net.triangles.positions, control->positions, control->vertex_count * sizeof(Vec3));
        memcpy(net.triangles.indices, control->indices, edge_count(&net) * sizeof(uint32_t));
        done = find_twins(&net, error);
    }
    for (uint32_t level = 0; done && level < levels; level++) {
        done = subdivide(&net, error);
    }
    done = done && move_to_limit(&net, error);
    if (done) {
        *triangles = net.triangles;
        net.triangles = (Triangles){0};
    }
    net_free(&net);
    return done;
}
