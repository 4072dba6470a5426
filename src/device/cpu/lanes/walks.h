// Many rays' walks through a LaneTree. No ray's answer depends on the others.
//
// A lone ray's walk is a chain of loads and of branches that cannot be predicted. So rays take turns: each
// visits one block, and is then put in the queue for the kind of block that it wants next. The processor
// overlaps several rays' visits, and fetches a ray's next block while the others have their turns.
#ifndef DEVICE_CPU_LANES_WALKS_H
#define DEVICE_CPU_LANES_WALKS_H

#include "device/cpu/lanes/groups.h"
#include "device/cpu/lanes/oddities.h"
#include "kernels/film/tables.h"

enum {
    WALKS_UNDER_WAY = 96,
    // Enough for all of a batch's walks in a tree of ordinary depth, and for some in any.
    WALK_MEMORY_SIZE = BATCH_SIZE * 9 * CACHE_LINE_SIZE,
    QUEUE_SIZE = WALKS_UNDER_WAY + 2 * LANE_COUNT,
};

// Walks and the tops of their stacks are given by their offsets in the walkers' memory.
typedef struct {
    ALIGNED(CACHE_LINE_SIZE) uint32_t walks[QUEUE_SIZE];
    uint32_t tops[QUEUE_SIZE];
    uint32_t children[QUEUE_SIZE]; // to be visited; afterwards, those taken off the stacks
    uint32_t count;
} WalkQueue;

typedef struct {
    ALIGNED(CACHE_LINE_SIZE) char memory[WALK_MEMORY_SIZE]; // each walk, followed by its stack
    WalkQueue at_nodes, at_leaves, at_oddities;
    InstanceTrail trails[BATCH_SIZE];
    const LaneTree *tree;
    RayList rays;
    uint32_t walk_size;
} Walkers;

// With room to write a whole vector above the top. An odd number of lines spreads the walks over a cache.
static inline uint32_t walk_size_in(const LaneTree *tree) {
    const size_t size = sizeof(RayWalk) + (tree->deepest_stack + TREE_WIDTH) * sizeof(uint32_t);
    return (uint32_t)((size + CACHE_LINE_SIZE - 1) / CACHE_LINE_SIZE | 1) * CACHE_LINE_SIZE;
}

// All that a walk reads of a Ray, unless it meets an oddity.
#define RAY_PART_SIZE offsetof(Ray, hash)

#define STACK_START (offsetof(RayWalk, floor) + sizeof(Eight))

// Puts a group of the rays at the root, and returns how many they were.
LANE_STAGE uint32_t begin_walks(Walkers *restrict walkers, uint32_t first) {
    const Group group = group_of(walkers->rays.chosen + first, walkers->rays.count - first);
    const uint32_t walk_size = walkers->walk_size;
    Lanes offsets = lane_numbers(group.count);
    Lanes rays[WORDS_IN(Ray)];
    Lanes headings[WORDS_IN(Heading)];
    Lanes tops;
    lanes_load(rays, walkers->rays.items, walkers->rays.item_size, RAY_PART_SIZE, &group.items);
    EACH_LANE (lane) {
        const Ray ray = LANE_GET(Ray, rays, lane);
        LANE_PUT(headings, lane, heading_of(&ray, first + offsets.of[lane]));
        offsets.of[lane] = (first + offsets.of[lane]) * walk_size;
        tops.of[lane] = offsets.of[lane] + STACK_START;
    }
    places_write(places_in_steps(walkers->memory, &offsets, 1), sizeof(Heading), headings);
    for (uint32_t lane = 0; lane < group.count; lane++) {
        memset(((RayWalk *)(walkers->memory + offsets.of[lane]))->floor, CHILD_NONE, sizeof(Eight));
    }
    WalkQueue *queue = &walkers->at_nodes;
    memcpy(queue->walks + queue->count, &offsets, sizeof(Lanes));
    memcpy(queue->tops + queue->count, &tops, sizeof(Lanes));
    memset(queue->children + queue->count, 0, sizeof(Lanes));
    queue->count += group.count;
    return group.count;
}

LANE_STEP void queue_add(WalkQueue *queue, const Lanes *walks, const Lanes *tops, const Lanes *children,
                         uint32_t chosen) {
    const uint32_t count = queue->count;
    lanes_pack(queue->walks + count, walks, chosen);
    lanes_pack(queue->tops + count, tops, chosen);
    lanes_pack(queue->children + count, children, chosen);
    queue->count = count + count_bits(chosen);
}

// Moves the walks of a queue that has had its turn to the queues for their next children. There, `children`
// are the offsets of blocks.
LANE_STEP void requeue(Walkers *walkers, WalkQueue *queue) {
    const uint32_t count = queue->count;
    const uint32_t child_mask = walkers->tree->child_mask;
    queue->count = 0;
    for (uint32_t first = 0; first < count; first += LANE_COUNT) {
        Lanes walks;
        Lanes tops;
        Lanes children;
        memcpy(&walks, queue->walks + first, sizeof walks);
        memcpy(&tops, queue->tops + first, sizeof tops);
        memcpy(&children, queue->children + first, sizeof children);
        Lanes blocks;
        EACH_LANE (lane) {
            blocks.of[lane] =
                ((children.of[lane] & child_mask) >> CHILD_KIND_BITS) * (uint32_t)sizeof(LaneBlock);
        }
        const uint32_t present = first_lanes(count - first);
        const uint32_t node_bits = lanes_with(&children, CHILD_NODE) & present;
        const uint32_t leaf_bits = lanes_with(&children, CHILD_LEAF) & present;
        queue_add(&walkers->at_nodes, &walks, &tops, &blocks, node_bits & ~leaf_bits);
        queue_add(&walkers->at_leaves, &walks, &tops, &blocks, leaf_bits & ~node_bits);
        if (node_bits & leaf_bits) {
            queue_add(&walkers->at_oddities, &walks, &tops, &blocks, node_bits & leaf_bits);
        }
    }
}

// What a turn keeps in registers.
typedef struct {
    char *memory;
    const char *blocks;
    uint32_t block_mask;
    bool prefetches;
} TurnBases;

LANE_STEP TurnBases turn_of(Walkers *walkers, bool prefetches) {
    const LaneTree *tree = walkers->tree;
    return (TurnBases){walkers->memory, (const char *)tree->blocks,
                       tree->child_mask >> CHILD_KIND_BITS << CHILD_KIND_BITS, prefetches};
}

// Takes the top of the stack as the walk's next child.
LANE_STEP void take_next(TurnBases turn, WalkQueue *queue, size_t entry, const uint32_t *top) {
    const uint32_t child = top[-1];
    queue->children[entry] = child;
    queue->tops[entry] = (uint32_t)((const char *)(top - 1) - turn.memory);
    const char *block =
        turn.blocks + (size_t)(child & turn.block_mask) * (sizeof(LaneBlock) >> CHILD_KIND_BITS);
    if (turn.prefetches) {
        UNROLLED
        for (size_t line = 0; line < sizeof(LaneBlock); line += CACHE_LINE_SIZE) {
            __builtin_prefetch(block + line);
        }
    }
}

LANE_STEP void visit_nodes(Walkers *walkers, TurnBases turn, bool any_hit) {
    const LaneTree *tree = walkers->tree;
    const Eight child_bits = eight_of(float_from_bits(tree->child_mask));
    WalkQueue *queue = &walkers->at_nodes;
    const size_t count = queue->count;
    for (size_t entry = 0; entry < count; entry++) {
        const LaneNode *node = (const LaneNode *)(turn.blocks + queue->children[entry]);
        const Heading *ray = (const Heading *)(turn.memory + queue->walks[entry]);
        uint32_t *top = (uint32_t *)(turn.memory + queue->tops[entry]);
        take_next(turn, queue, entry, visit_node(tree, node, ray, top, child_bits, any_hit));
    }
    requeue(walkers, queue);
}

LANE_STEP void visit_leaves_for_any(Walkers *walkers, TurnBases turn) {
    WalkQueue *queue = &walkers->at_leaves;
    const size_t count = queue->count;
    for (size_t entry = 0; entry < count; entry++) {
        const LaneLeaf *leaf = (const LaneLeaf *)(turn.blocks + queue->children[entry]);
        Heading *ray = (Heading *)(turn.memory + queue->walks[entry]);
        // With no branch: NONE and the next child for a ray that goes on, or else its blocker and CHILD_NONE.
        const EightHits hits = intersect_triangles(leaf, ray);
        const uint32_t met = within_reach(&hits, ray);
        const uint32_t unless_blocked = (uint32_t)(met != 0) - 1;
        take_next(turn, queue, entry, (uint32_t *)(turn.memory + queue->tops[entry]));
        ray->best.primitive = leaf->primitives[__builtin_ctz(met | 1U << (TREE_WIDTH - 1))] | unless_blocked;
        queue->children[entry] &= unless_blocked;
    }
    requeue(walkers, queue);
}

// Here and below, the lanes are rays. A distance of NaN is no hit.
LANE_STEP void keep_better_hits(Walkers *walkers, Group *walks, const Lanes *found) {
    const Places places = places_in_steps(walkers->memory + offsetof(Heading, best), &walks->items, 1);
    Lanes bests[WORDS_IN(BestHit)];
    places_read(bests, places, sizeof(BestHit));
    EACH_LANE (lane) {
        const BestHit hit = LANE_GET(BestHit, found, lane);
        const BestHit best = LANE_GET(BestHit, bests, lane);
        LANE_PUT(bests, lane, is_nearer(hit, best) ? hit : best);
    }
    places_write(places, sizeof(BestHit), bests);
}

// `hits` has what each ray of the group found in its leaf.
LANE_STEP void keep_nearest_triangles(Walkers *walkers, uint32_t first, const EightHits *hits) {
    const WalkQueue *queue = &walkers->at_leaves;
    Group walks = group_of(queue->walks + first, queue->count - first);
    const Group leaves = group_of(queue->children + first, queue->count - first);
    const Lanes entries = lane_numbers(walks.count);
    Lanes distances[TREE_WIDTH];
    lanes_load(distances, hits, sizeof *hits, sizeof hits->distances, &entries);
    const uint32_t *primitives = walkers->tree->blocks->leaf.primitives;
    const float *numbers = (const float *)hits;
    Lanes found[WORDS_IN(BestHit)];
    EACH_LANE (lane) {
        float least = INFINITY;
        uint32_t nearest = 0;
        UNROLLED
        for (uint32_t triangle = 0; triangle < TREE_WIDTH; triangle++) {
            const float distance = float_from_bits(distances[triangle].of[lane]);
            nearest = distance < least ? triangle : nearest;
            least = minimum(distance, least);
        }
        const int32_t in_hits =
            (int32_t)(entries.of[lane] * (uint32_t)(sizeof *hits / sizeof(float)) + nearest);
        const int32_t in_leaves = (int32_t)((leaves.items.of[lane] >> 2) + nearest);
        const BestHit hit = {
            primitives[in_leaves], least, {numbers[in_hits + TREE_WIDTH], numbers[in_hits + 2 * TREE_WIDTH]}};
        LANE_PUT(found, lane, hit);
    }
    keep_better_hits(walkers, &walks, found);
}

// In three loops, since one would be a chain too long for the processor to overlap with the next ray's.
LANE_STEP void visit_leaves_for_closest(Walkers *walkers, TurnBases turn) {
    const LaneTree *tree = walkers->tree;
    WalkQueue *queue = &walkers->at_leaves;
    const size_t count = queue->count;
    EightHits hits[QUEUE_SIZE];
    for (size_t entry = 0; entry < count; entry++) {
        hits[entry] = intersect_triangles((const LaneLeaf *)(turn.blocks + queue->children[entry]),
                                          (const Heading *)(turn.memory + queue->walks[entry]));
    }
    EACH_GROUP (first, queue) {
        keep_nearest_triangles(walkers, first, hits + first);
    }
    const Eight child_bits = eight_of(float_from_bits(tree->child_mask));
    for (size_t entry = 0; entry < count; entry++) {
        const Heading *ray = (const Heading *)(turn.memory + queue->walks[entry]);
        uint32_t *top = (uint32_t *)(turn.memory + queue->tops[entry]);
        take_next(turn, queue, entry, cull_stack(tree, ray, top, child_bits));
    }
    requeue(walkers, queue);
}

// The items of the RayList that these walks are for.
LANE_STEP Lanes items_of_walks(const Walkers *walkers, Group *walks) {
    Lanes axes[WORDS_IN(HeadingAxis)];
    places_read(axes, places_in_steps(walkers->memory + offsetof(Heading, axes[1]), &walks->items, 1),
                sizeof(HeadingAxis));
    Lanes entries;
    EACH_LANE (lane) {
        entries.of[lane] = LANE_GET(HeadingAxis, axes, lane).bytes >> 16;
    }
    return lanes_load_word(walkers->rays.chosen, sizeof(uint32_t), &entries);
}

LANE_STEP void keep_quadrics(Walkers *walkers, uint32_t first) {
    const WalkQueue *queue = &walkers->at_oddities;
    Group walks = group_of(queue->walks + first, queue->count - first);
    Group blocks = group_of(queue->children + first, queue->count - first);
    const Lanes items = items_of_walks(walkers, &walks);
    Lanes rays[WORDS_IN(Ray)];
    Lanes quadrics[WORDS_IN(LaneOddity)];
    lanes_load(rays, walkers->rays.items, walkers->rays.item_size, RAY_PART_SIZE, &items);
    places_read(quadrics, places_in_steps(walkers->tree->blocks, &blocks.items, 1), sizeof(LaneOddity));
    Lanes found[WORDS_IN(BestHit)];
    EACH_LANE (lane) {
        const Ray ray = LANE_GET(Ray, rays, lane);
        const LaneOddity item = LANE_GET(LaneOddity, quadrics, lane);
        const float distance = quadric_intersect(&item.quadric, ray.origin, ray.direction, 0);
        const BestHit hit = {item.item, item.kind == ODDITY_QUADRIC ? distance : NAN, {distance, 0}};
        LANE_PUT(found, lane, hit);
    }
    keep_better_hits(walkers, &walks, found);
}

LANE_STAGE void visit_oddities(Walkers *walkers, bool any_hit) {
    const TurnBases turn = turn_of(walkers, false);
    WalkQueue *queue = &walkers->at_oddities;
    if (walkers->tree->scene->features & FEATURE_QUADRICS) {
        EACH_GROUP (first, queue) {
            keep_quadrics(walkers, first);
        }
    }
    for (uint32_t entry = 0; entry < queue->count; entry++) {
        Heading *ray = (Heading *)(turn.memory + queue->walks[entry]);
        const LaneBlock *block = (const LaneBlock *)(turn.blocks + queue->children[entry]);
        uint32_t *top = (uint32_t *)(turn.memory + queue->tops[entry]);
        if (block->oddity.kind != ODDITY_QUADRIC) {
            const uint32_t number = ray->axes[1].bytes >> 16;
            const Ray *whole = ray_of_item(&walkers->rays, walkers->rays.chosen[number]);
            top = visit_oddity(&(OddVisit){walkers->tree, whole, number, ray, &walkers->trails[number]},
                               block, top);
        }
        take_next(turn, queue, entry, top);
        queue->children[entry] = any_hit && ray->best.primitive != NONE ? CHILD_NONE : queue->children[entry];
    }
    requeue(walkers, queue);
}

static inline uint32_t walks_under_way(const Walkers *walkers) {
    return walkers->at_nodes.count + walkers->at_leaves.count + walkers->at_oddities.count;
}

// The last two are constants.
LANE_STEP void take_turns(Walkers *walkers, bool any_hit, bool prefetches) {
    const TurnBases turn = turn_of(walkers, prefetches);
    uint32_t begun = 0;
    while (begun < walkers->rays.count || walks_under_way(walkers) > 0) {
        while (begun < walkers->rays.count && walks_under_way(walkers) < WALKS_UNDER_WAY) {
            begun += begin_walks(walkers, begun);
        }
        visit_nodes(walkers, turn, any_hit);
        if (any_hit) {
            visit_leaves_for_any(walkers, turn);
        } else {
            visit_leaves_for_closest(walkers, turn);
        }
        const uint32_t at_oddities = walkers->at_oddities.count;
        if (at_oddities >= LANE_COUNT || (at_oddities > 0 && at_oddities == walks_under_way(walkers))) {
            visit_oddities(walkers, any_hit);
        }
    }
}

// Walks as many of the rays as there is room for, and takes them off the list.
LANE_STEP void walk_some(Walkers *walkers, const LaneTree *tree, RayList *rays, bool any_hit) {
    // A smaller tree stays in the caches by itself.
    const uint32_t least_blocks_to_prefetch = 2048;
    walkers->tree = tree;
    walkers->walk_size = walk_size_in(tree);
    const uint32_t room = film_at_most(WALK_MEMORY_SIZE / walkers->walk_size, BATCH_SIZE);
    walkers->rays = *rays;
    walkers->rays.count = rays->count < room ? rays->count : room;
    rays->chosen += walkers->rays.count;
    rays->count -= walkers->rays.count;
    walkers->at_nodes.count = 0;
    walkers->at_leaves.count = 0;
    walkers->at_oddities.count = 0;
    if (tree->scene->features & (FEATURE_INSTANCES | FEATURE_ALPHA | FEATURE_CURVES)) {
        const int bytes_of_none = 0xff;
        memset(walkers->trails, bytes_of_none, walkers->rays.count * sizeof *walkers->trails);
    }
    if (tree->block_count < least_blocks_to_prefetch) {
        take_turns(walkers, any_hit, false);
    } else {
        take_turns(walkers, any_hit, true);
    }
}

static inline const BestHit *best_hit_of(const Walkers *walkers, uint32_t entry) {
    return &((const Heading *)(walkers->memory + entry * walkers->walk_size))->best;
}

LANE_STAGE void find_closest(const LaneTree *tree, RayList rays, Hit *hits) {
    const bool has_instances = tree->scene->features & FEATURE_INSTANCES;
    Walkers walkers;
    while (rays.count > 0) {
        walk_some(&walkers, tree, &rays, false);
        for (uint32_t entry = 0; entry < walkers.rays.count; entry++) {
            const BestHit *best = best_hit_of(&walkers, entry);
            const uint32_t item = walkers.rays.chosen[entry];
            const float distance = best->distance < FLT_MAX ? best->distance : INFINITY;
            const InstanceTrail *trail = &walkers.trails[entry];
            const uint32_t instance =
                has_instances && trail->primitive == best->primitive ? trail->instance : NONE;
            hits[item] = (Hit){distance, best->weights, best->primitive, instance};
        }
    }
}

LANE_STAGE void find_any(const LaneTree *tree, RayList rays, uint32_t *blockers) {
    Walkers walkers;
    while (rays.count > 0) {
        walk_some(&walkers, tree, &rays, true);
        for (uint32_t entry = 0; entry < walkers.rays.count; entry++) {
            blockers[walkers.rays.chosen[entry]] = best_hit_of(&walkers, entry)->primitive;
        }
    }
}

#endif
