// From hits to what their paths need, and to the surfaces and receivers of those that bounce.
#ifndef DEVICE_CPU_LANES_SURFACES_H
#define DEVICE_CPU_LANES_SURFACES_H

#include "device/cpu/lanes/bounces.h"
#include "kernels/path/bounce.h"

LANE_STEP uint32_t needs_of_path(uint32_t needs_of_mesh, uint32_t primitive, bool may_bounce) {
    const uint32_t needs =
        may_bounce ? needs_of_mesh : (needs_of_mesh & 1U << NEED_EMISSION) | 1U << NEED_ENDING;
    return primitive == NONE ? 1U << NEED_SKY | 1U << NEED_ENDING : needs;
}

// Puts each path on the list of each of its needs.
LANE_STAGE void sort_hits(const Batch *restrict batch, const PathList *restrict traced,
                          PathList *restrict needing) {
    const Primitive nothing = {0};
    const Primitive *primitives = batch->launch->has_geometry ? batch->scene->geometry.primitives : &nothing;
    const uint32_t max_depth = batch->pass->max_depth;
    lists_empty(needing, NEED_COUNT);
    EACH_GROUP (first, traced) {
        const Group group = group_at(traced, first);
        const Lanes met = LANES_LOAD_WORD(batch->hits, primitive, &group.items);
        const Lanes depths = LANES_LOAD_WORD(batch->paths, depth, &group.items);
        Lanes met_or_first;
        EACH_LANE (lane) {
            met_or_first.of[lane] = met.of[lane] == NONE ? 0 : met.of[lane];
        }
        const Lanes meshes = LANES_LOAD_WORD(primitives, mesh, &met_or_first);
        Lanes needs = LANES_LOAD_WORD(batch->launch->routes, needs, &meshes);
        EACH_LANE (lane) {
            needs.of[lane] = needs_of_path(needs.of[lane], met.of[lane], depths.of[lane] < max_depth);
        }
        lists_add(needing, NEED_COUNT, &group, &needs);
    }
}

// What a group's surfaces are made from.
typedef struct {
    Lanes corners[3];
    Lanes weights[2];
    Lanes mesh_flags;
    uint32_t prepared; // the lanes whose surfaces were found singly
} TriangleOrder;

// Also gives each entry the colour of its material.
LANE_STEP void order_triangles(const Batch *restrict batch, Bounces *restrict bounces, size_t first,
                               TriangleOrder *restrict order) {
    const Group group = group_at(&bounces->list, first);
    Lanes hits[WORDS_IN(Hit)];
    Lanes triangles[WORDS_IN(Primitive)];
    Lanes routes[WORDS_IN(Route)];
    LANES_LOAD(hits, batch->hits, &group.items);
    LANES_LOAD(triangles, batch->scene->geometry.primitives, LANES_OF_MEMBER(hits, Hit, primitive));
    LANES_LOAD(routes, batch->launch->routes, LANES_OF_MEMBER(triangles, Primitive, mesh));
    EACH_LANE (lane) {
        const Route route = LANE_GET(Route, routes, lane);
        const Primitive triangle = LANE_GET(Primitive, triangles, lane);
        UNROLLED
        for (int corner = 0; corner < 3; corner++) {
            order->corners[corner].of[lane] =
                route.needs & 1U << NEED_PREPARING ? 0 : triangle.corners[corner];
        }
        LANE_PUT(order->weights, lane, LANE_GET(Hit, hits, lane).weights);
        order->mesh_flags.of[lane] = route.mesh_flags;
        LANE_PUT(bounces->colorings, first + lane, route.coloring);
    }
    order->prepared = lanes_with(LANES_OF_MEMBER(routes, Route, needs), 1U << NEED_PREPARING);
}

LANE_STEP void prefetch_corners(const Vertex *vertices, const TriangleOrder *order) {
    UNROLLED
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        __builtin_prefetch(vertices + order->corners[0].of[lane]);
        __builtin_prefetch(vertices + order->corners[1].of[lane]);
        __builtin_prefetch(vertices + order->corners[2].of[lane]);
    }
}

LANE_STEP void find_triangle_surfaces(const Vertex *vertices, Bounces *restrict bounces, size_t first,
                                      const TriangleOrder *restrict order) {
    Lanes corners[3][WORDS_IN(Vertex)];
    UNROLLED
    for (int corner = 0; corner < 3; corner++) {
        LANES_LOAD(corners[corner], vertices, &order->corners[corner]);
    }
    EACH_LANE (lane) {
        const Surface surface =
            surface_between(LANE_GET(Vertex, corners[0], lane), LANE_GET(Vertex, corners[1], lane),
                            LANE_GET(Vertex, corners[2], lane), order->mesh_flags.of[lane],
                            LANE_GET(Vec2, order->weights, lane));
        lane_put(bounces->surfaces, sizeof(Column), first + lane, &surface, SURFACE_PART_SIZE);
    }
}

LANE_STEP void take_prepared_surfaces(const Batch *restrict batch, Bounces *restrict bounces, size_t first,
                                      const Group *group, uint32_t set) {
    for (; set != 0; set &= set - 1) {
        const int lane = __builtin_ctz(set);
        const uint32_t path = group->items.of[lane];
        lane_put(bounces->surfaces, sizeof(Column), first + lane, &batch->surfaces[path], SURFACE_PART_SIZE);
        LANE_PUT(bounces->colorings, first + lane, batch->colorings[path]);
    }
}

LANE_STEP void take_paths(const Batch *restrict batch, Bounces *restrict bounces, size_t first,
                          const Group *group) {
    const uint32_t first_that_transmits = bounces->starts[NEED_DIELECTRIC];
    Lanes paths[WORDS_IN(Path)];
    LANES_LOAD(paths, batch->paths, &group->items);
    EACH_LANE (lane) {
        const Surface surface = surface_of_entry(bounces, first + lane);
        Path path = LANE_GET(Path, paths, lane);
        path.receiver = receiver_on(&surface, negated(path.ray.direction),
                                    (uint32_t)first + lane >= first_that_transmits);
        LANE_PUT(bounces->paths, first + lane, path);
    }
}

// Fills the paths, surfaces and colours, before any image.
LANE_STAGE void find_surfaces(const Batch *restrict batch, Bounces *restrict bounces) {
    const Vertex *vertices = batch->scene->geometry.vertices;
    TriangleOrder orders[BATCH_SIZE / LANE_COUNT];
    EACH_GROUP (first, &bounces->list) {
        order_triangles(batch, bounces, first, &orders[first / LANE_COUNT]);
        if (batch->launch->has_many_vertices) {
            prefetch_corners(vertices, &orders[first / LANE_COUNT]);
        }
    }
    EACH_GROUP (first, &bounces->list) {
        const TriangleOrder *order = &orders[first / LANE_COUNT];
        const Group group = group_at(&bounces->list, first);
        if (order->prepared != first_lanes(LANE_COUNT)) {
            find_triangle_surfaces(vertices, bounces, first, order);
        }
        take_prepared_surfaces(batch, bounces, first, &group, order->prepared);
        take_paths(batch, bounces, first, &group);
    }
}

LANE_STAGE void find_guide_cells(const Guide *shared, Bounces *restrict bounces) {
    const Guide guide = *shared;
    EACH_GROUP (first, &bounces->list) {
        EACH_LANE (lane) {
            const Receiver receiver = receiver_of_entry(bounces, first + lane);
            bounces->guide_cells.of[first + lane] = guide_cell(&guide, &receiver);
        }
        for (size_t entry = first; entry < first + LANE_COUNT; entry++) {
            __builtin_prefetch(guide.steps + guide_rows_start(bounces->guide_cells.of[entry]));
        }
    }
}

#endif
