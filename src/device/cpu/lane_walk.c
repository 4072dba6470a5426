// A lone ray's walk is a chain of loads and of branches that cannot be predicted. So a group of rays take
// turns: each visits one node or one leaf, without a branch, and joins the set of those that want a node or a
// leaf next. The processor then overlaps several rays' steps, and a ray's next child is fetched while the
// others have their turns. The ordered stack is that of Fuetterling et al. 2017, "Accelerated Single Ray
// Tracing for Wide Vector Units".
#include "device/cpu/lane_walk.h"

#if HAS_LANE_WALK

#include "kernels/geometry/traversal.h"

#include <immintrin.h>

#define STEP static inline __attribute__((always_inline))

enum {
    GROUP_SIZE = 64,
    // Whole vectors are read below the top of a stack and written above it.
    STACK_SIZE = (LANE_COUNT - 1) * DEEPEST_LANE_TREE + 4 * LANE_COUNT,
};

typedef __m256 Lanes;

// One ray's progress. Under its stack lies a vector of LANE_NO_CHILD.
typedef struct {
    ALIGNED(CACHE_LINE_SIZE) float origin[3];
    float inverse_direction[3];
    float shear[2];     // along axes[0] and axes[1], for each step along axes[2]
    uint8_t axes[3];    // the ray goes fastest along the last
    uint8_t entries[3]; // by axis, which of a box's two planes it meets first
    uint8_t octant;
    uint32_t next; // the child to visit
    // The hit's distance over its primitive, so that the order of these numbers is that of hit_precedes().
    uint64_t best;
    Vec2 weights;
    float reach;
    const Ray *ray;
    uint32_t height; // of the stack
    uint32_t children[STACK_SIZE];
    float distances[STACK_SIZE];
} Walk;

// The walks of a group that want a node next, and those that want a leaf: a bit for each.
typedef struct {
    uint64_t at_nodes, at_leaves;
} Turns;

STEP Lanes lanes_of(float value) {
    return _mm256_set1_ps(value);
}

STEP Lanes lanes_at(const void *address) {
    return _mm256_loadu_ps(address);
}

STEP uint32_t lanes_at_most(Lanes a, Lanes b) {
    return (uint32_t)_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LE_OQ));
}

STEP float lane_value(Lanes values, int lane) {
    return _mm256_cvtss_f32(_mm256_permutevar8x32_ps(values, _mm256_set1_epi32(lane)));
}

// In every lane.
STEP Lanes lanes_least(Lanes values) {
    values = _mm256_min_ps(values, _mm256_permute_ps(values, _MM_SHUFFLE(2, 3, 0, 1)));
    values = _mm256_min_ps(values, _mm256_permute_ps(values, _MM_SHUFFLE(1, 0, 3, 2)));
    return _mm256_min_ps(values, _mm256_permute2f128_ps(values, values, 1));
}

STEP uint64_t hit_rank(float distance, uint32_t primitive) {
    return (uint64_t)float_bits(distance) << 32 | primitive;
}

STEP float best_distance(const Walk *walk) {
    return float_from_bits((uint32_t)(walk->best >> 32));
}

STEP void walk_begin(Walk *walk, const Ray *ray) {
    const float direction[3] = {ray->direction.x, ray->direction.y, ray->direction.z};
    const float origin[3] = {ray->origin.x, ray->origin.y, ray->origin.z};
    uint32_t octant = 0;
    UNROLLED
    for (int axis = 0; axis < 3; axis++) {
        const uint32_t descends = float_bits(direction[axis]) >> 31;
        walk->origin[axis] = origin[axis];
        walk->inverse_direction[axis] = finite_inverse(direction[axis]);
        walk->entries[axis] = (uint8_t)descends;
        octant |= descends << axis;
    }
    walk->octant = (uint8_t)octant;

    const Vec3 size = absolute(ray->direction);
    const uint32_t is_along_z = size.z > maximum(size.x, size.y);
    const uint32_t fastest = 2 * is_along_z + ((size.y > size.x) & !is_along_z);
    static const uint8_t axes[3][3] = {{1, 2, 0}, {2, 0, 1}, {0, 1, 2}};
    memcpy(walk->axes, axes[fastest], sizeof walk->axes);
    walk->shear[0] = direction[axes[fastest][0]] * walk->inverse_direction[fastest];
    walk->shear[1] = direction[axes[fastest][1]] * walk->inverse_direction[fastest];

    walk->ray = ray;
    walk->best = hit_rank(maximum(ray->reach, 0), NONE);
    walk->weights = make_vec2(0, 0);
    walk->reach = ray->reach * REACH_MARGIN;
    walk->next = 0;
    walk->height = LANE_COUNT;
    memset(walk->children, LANE_NO_CHILD, sizeof(Lanes));
    memset(walk->distances, 0, sizeof(Lanes));
}

// Stacks the chosen lanes from this height up, and returns the new height.
STEP uint32_t walk_stack(const LaneTree *tree, Walk *walk, uint32_t height, uint32_t chosen, Lanes children,
                         Lanes distances, bool any_hit) {
    const __m256i members = _mm256_cvtepu8_epi32(_mm_loadu_si64(tree->members[chosen]));
    _mm256_storeu_ps((float *)(walk->children + height), _mm256_permutevar8x32_ps(children, members));
    if (!any_hit) {
        _mm256_storeu_ps(walk->distances + height, _mm256_permutevar8x32_ps(distances, members));
    }
    return height + count_bits(chosen);
}

// Takes the top of the stack as the next child, and waits in line for it.
STEP void walk_go_on(const LaneTree *tree, Walk *walk, int number, uint32_t height, Turns *turns) {
    const uint32_t next = walk->children[height - 1];
    const uint64_t is_leaf = next & LANE_LEAF;
    walk->next = next & ~LANE_LEAF;
    walk->height = height - 1;
    turns->at_nodes |= (is_leaf ^ (next != LANE_NO_CHILD)) << number;
    turns->at_leaves |= is_leaf << number;
    UNROLLED
    for (size_t line = 0; line < sizeof(LaneLeaf); line += CACHE_LINE_SIZE) {
        __builtin_prefetch(tree->root + next + line);
    }
}

STEP Lanes plane_distances(const LaneNode *node, const Walk *walk, int axis, int side) {
    return (lanes_at(node->planes[axis][walk->entries[axis] ^ side]) - lanes_of(walk->origin[axis])) *
           lanes_of(walk->inverse_direction[axis]);
}

// Stacks the children that the ray meets, with the nearest on top. Returns the stack's height.
STEP uint32_t visit_node(const LaneTree *tree, Walk *walk, bool any_hit) {
    const LaneNode *node = (const LaneNode *)(tree->root + walk->next);
    Lanes entry = _mm256_setzero_ps();
    Lanes exit = lanes_of(walk->reach);
    UNROLLED
    for (int axis = 0; axis < 3; axis++) {
        entry = _mm256_max_ps(entry, plane_distances(node, walk, axis, 0));
        exit = _mm256_min_ps(exit, plane_distances(node, walk, axis, 1));
    }
    Lanes is_met = _mm256_cmp_ps(entry, exit * lanes_of(SLAB_MARGIN), _CMP_LE_OQ);
    Lanes children = lanes_at(node->children);
    if (!any_hit) {
        const __m256i order = _mm256_srlv_epi32(_mm256_set1_epi32((int)node->orders[walk->octant]),
                                                _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
        is_met = _mm256_permutevar8x32_ps(is_met, order);
        children = _mm256_permutevar8x32_ps(children, order);
        entry = _mm256_permutevar8x32_ps(entry, order);
    }
    return walk_stack(tree, walk, walk->height, (uint32_t)_mm256_movemask_ps(is_met), children, entry,
                      any_hit);
}

// A corner of each triangle, in the sheared space where the ray is the z axis.
typedef struct {
    Lanes x, y, z;
} Corners;

STEP Lanes corner_offsets(const LaneLeaf *leaf, const Walk *walk, int corner, int axis) {
    return lanes_at(leaf->corners[axis][corner]) - lanes_of(walk->origin[axis]);
}

STEP Corners sheared_corners(const LaneLeaf *leaf, const Walk *walk, int corner) {
    const Lanes z = corner_offsets(leaf, walk, corner, walk->axes[2]);
    return (Corners){
        _mm256_fnmadd_ps(lanes_of(walk->shear[0]), z, corner_offsets(leaf, walk, corner, walk->axes[0])),
        _mm256_fnmadd_ps(lanes_of(walk->shear[1]), z, corner_offsets(leaf, walk, corner, walk->axes[1])), z};
}

STEP Lanes edge_functions(Corners from, Corners to) {
    const Lanes rounded = from.y * to.x;
    return _mm256_fmsub_ps(from.x, to.y, rounded) + _mm256_fnmadd_ps(from.y, to.x, rounded);
}

typedef struct {
    Lanes is_met; // anywhere ahead
    Lanes distances, second_weights, third_weights;
} LaneHits;

// The watertight test of triangle_intersect(), on eight triangles.
STEP LaneHits intersect_triangles(const LaneLeaf *leaf, const Walk *walk) {
    const Corners a = sheared_corners(leaf, walk, 0);
    const Corners b = sheared_corners(leaf, walk, 1);
    const Corners c = sheared_corners(leaf, walk, 2);
    const Lanes weight_a = edge_functions(b, c);
    const Lanes weight_b = edge_functions(c, a);
    const Lanes weight_c = edge_functions(a, b);
    const Lanes zero = _mm256_setzero_ps();
    const Lanes is_inside = _mm256_or_ps(
        _mm256_cmp_ps(_mm256_min_ps(weight_a, _mm256_min_ps(weight_b, weight_c)), zero, _CMP_GE_OQ),
        _mm256_cmp_ps(_mm256_max_ps(weight_a, _mm256_max_ps(weight_b, weight_c)), zero, _CMP_LE_OQ));
    const Lanes inverse_sum = lanes_of(1) / (weight_a + weight_b + weight_c);
    const Lanes height = _mm256_fmadd_ps(a.z, weight_a, _mm256_fmadd_ps(b.z, weight_b, c.z * weight_c));
    const Lanes distances = height * lanes_of(walk->inverse_direction[walk->axes[2]]) * inverse_sum;
    return (LaneHits){_mm256_and_ps(is_inside, _mm256_cmp_ps(distances, zero, _CMP_GT_OQ)), distances,
                      weight_b * inverse_sum, weight_c * inverse_sum};
}

static void consider_quadrics(const LaneTree *tree, const LaneLeaf *leaf, Walk *walk) {
    const Ray *ray = walk->ray;
    for (int lane = LANE_COUNT - 1; lane >= 0 && leaf->primitives[lane] & LANE_QUADRIC; lane--) {
        const uint32_t primitive = leaf->primitives[lane] ^ LANE_QUADRIC;
        const float distance = quadric_intersect(primitive_quadric(&tree->scene->geometry, primitive),
                                                 ray->origin, ray->direction, 0);
        if (distance < INFINITY && hit_rank(distance, primitive) < walk->best) {
            walk->best = hit_rank(distance, primitive);
            walk->weights = make_vec2(distance, 0);
        }
    }
}

STEP const LaneLeaf *enter_leaf(const LaneTree *tree, Walk *walk) {
    const LaneLeaf *leaf = (const LaneLeaf *)(tree->root + walk->next);
    if (leaf->primitives[LANE_COUNT - 1] & LANE_QUADRIC) {
        consider_quadrics(tree, leaf, walk);
    }
    return leaf;
}

// A hit empties the stack. Returns the stack's height.
STEP uint32_t visit_leaf_for_any(const LaneTree *tree, Walk *walk) {
    const LaneHits hits = intersect_triangles(enter_leaf(tree, walk), walk);
    const uint32_t met = (uint32_t)_mm256_movemask_ps(hits.is_met) &
                         lanes_at_most(hits.distances, lanes_of(best_distance(walk)));
    walk->best ^= met; // any primitive but NONE will do
    const uint32_t unless_blocked = 0U - ((uint32_t)walk->best == NONE);
    return LANE_COUNT + ((walk->height - LANE_COUNT) & unless_blocked);
}

// Keeps the best hit, and drops what lies beyond it from the top of the stack. Returns the stack's height.
STEP uint32_t visit_leaf_for_closest(const LaneTree *tree, Walk *walk) {
    const LaneLeaf *leaf = enter_leaf(tree, walk);
    const LaneHits hits = intersect_triangles(leaf, walk);
    const Lanes distances = _mm256_blendv_ps(lanes_of(INFINITY), hits.distances, hits.is_met);
    const Lanes least = lanes_least(distances);
    const int lane = __builtin_ctz(lanes_at_most(distances, least));
    const uint32_t all_if_missed = 0U - !(_mm256_cvtss_f32(least) < INFINITY);
    const uint64_t rank = hit_rank(_mm256_cvtss_f32(least), leaf->primitives[lane] | all_if_missed);

    // Choosing by an index leaves the compiler no branch to make.
    const Vec2 weights[] = {walk->weights,
                            {lane_value(hits.second_weights, lane), lane_value(hits.third_weights, lane)}};
    const uint64_t ranks[] = {walk->best, rank};
    const bool is_better = rank < walk->best;
    walk->weights = weights[is_better];
    walk->best = ranks[is_better];
    walk->reach = best_distance(walk) * REACH_MARGIN;

    const uint32_t below = walk->height - LANE_COUNT;
    const Lanes entries = lanes_at(walk->distances + below);
    return walk_stack(tree, walk, below, lanes_at_most(entries, lanes_of(walk->reach)),
                      lanes_at(walk->children + below), entries, false);
}

// `count` is from 1 to GROUP_SIZE.
STEP void walk_group(const LaneTree *tree, const Ray *rays, uint32_t count, Walk *walks, bool any_hit) {
    for (uint32_t index = 0; index < count; index++) {
        walk_begin(&walks[index], &rays[index]);
    }
    Turns turns = {.at_nodes = UINT64_MAX >> (GROUP_SIZE - count)};
    while (turns.at_nodes | turns.at_leaves) {
        uint64_t waiting = turns.at_nodes;
        for (turns.at_nodes = 0; waiting != 0; waiting &= waiting - 1) {
            const int number = __builtin_ctzll(waiting);
            Walk *walk = &walks[number];
            walk_go_on(tree, walk, number, visit_node(tree, walk, any_hit), &turns);
        }
        waiting = turns.at_leaves;
        for (turns.at_leaves = 0; waiting != 0; waiting &= waiting - 1) {
            const int number = __builtin_ctzll(waiting);
            Walk *walk = &walks[number];
            const uint32_t height =
                any_hit ? visit_leaf_for_any(tree, walk) : visit_leaf_for_closest(tree, walk);
            walk_go_on(tree, walk, number, height, &turns);
        }
    }
}

static uint32_t group_size(uint32_t rays_left) {
    return rays_left < GROUP_SIZE ? rays_left : GROUP_SIZE;
}

void lanes_find_closest(const LaneTree *tree, const Ray *rays, uint32_t count, Hit *hits) {
    Walk walks[GROUP_SIZE];
    for (uint32_t first = 0; first < count; first += GROUP_SIZE) {
        const uint32_t size = group_size(count - first);
        walk_group(tree, rays + first, size, walks, false);
        for (uint32_t index = 0; index < size; index++) {
            const Walk *walk = &walks[index];
            hits[first + index] = (Hit){best_distance(walk), walk->weights, (uint32_t)walk->best, NONE};
        }
    }
}

void lanes_find_clear(const LaneTree *tree, const Ray *rays, uint32_t count, bool *are_clear) {
    Walk walks[GROUP_SIZE];
    for (uint32_t first = 0; first < count; first += GROUP_SIZE) {
        const uint32_t size = group_size(count - first);
        walk_group(tree, rays + first, size, walks, true);
        for (uint32_t index = 0; index < size; index++) {
            are_clear[first + index] = (uint32_t)walks[index].best == NONE;
        }
    }
}

#endif
