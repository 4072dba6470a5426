// The collapse of least surface-area cost, by the dynamic programme of Ylitie, Karras and Laine 2017,
// section 3.
#include "compile/collapse.h"

#include <float.h>

enum {
    GRID_STEPS = 255,
};

static const LeafRule ONE_OR_TWO_ITEMS = {.most_items = 2, .cost_per_item = 0.6F};

// Boxes grow by this share of a grid step. It covers the rounding of a slab's offset, which BYTE_BIAS
// enlarges.
static const double BOX_PADDING = 1.0 / 16;

// least[n - 1] is the least cost of a subtree that takes at most n slots of its parent.
typedef struct {
    float least[SLOT_COUNT];
    uint32_t item_count;
} Costs;

static bool is_item(Branch branch) {
    return branch.reference & REFERENCE_IS_ITEM;
}

static float half_area(Box box) {
    const Vec3 size = subtract(box.high, box.low);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

static bool is_pair_of_items(const BinaryNode *node) {
    return is_item(node->branches[0]) && is_item(node->branches[1]);
}

static float leaf_cost(const LeafRule *rule, uint32_t item_count) {
    return rule->cost_per_leaf + (float)item_count * rule->cost_per_item;
}

// Sets each node's shares[n - 1]: how many of n slots its first branch gets, or 0 if it does best in one
// slot.
static Costs plan_collapse(BinaryNode *nodes, Branch branch, const LeafRule *rule) {
    const float area = half_area(branch.box);
    Costs costs = {.item_count = 1};
    if (is_item(branch)) {
        for (int slots = 1; slots <= SLOT_COUNT; slots++) {
            costs.least[slots - 1] = leaf_cost(rule, 1) * area;
        }
        if (rule->stands_alone && rule->stands_alone(rule->scene, branch.reference ^ REFERENCE_IS_ITEM)) {
            costs.item_count = rule->most_items;
        }
        return costs;
    }
    BinaryNode *node = &nodes[branch.reference];
    const Costs first = plan_collapse(nodes, node->branches[0], rule);
    const Costs second = plan_collapse(nodes, node->branches[1], rule);
    for (int slots = 2; slots <= SLOT_COUNT; slots++) {
        for (int share = 1; share < slots; share++) {
            const float cost = first.least[share - 1] + second.least[slots - share - 1];
            if (share == 1 || cost < costs.least[slots - 1]) {
                costs.least[slots - 1] = cost;
                node->shares[slots - 1] = (uint8_t)share;
            }
        }
    }
    costs.item_count = first.item_count + second.item_count;
    costs.least[0] = costs.item_count <= rule->most_items ? leaf_cost(rule, costs.item_count) * area
                                                          : area + costs.least[SLOT_COUNT - 1];
    node->shares[0] = 0;
    for (int slots = 2; slots < SLOT_COUNT; slots++) {
        if (costs.least[0] <= costs.least[slots - 1]) {
            costs.least[slots - 1] = costs.least[0];
            node->shares[slots - 1] = 0;
        }
    }
    return costs;
}

static void gather_children(const BinaryNode *nodes, Branch branch, int slots, Children *children) {
    const int share = is_item(branch) ? 0 : nodes[branch.reference].shares[slots - 1];
    if (share == 0) {
        children->items[children->count++] = branch;
        return;
    }
    gather_children(nodes, nodes[branch.reference].branches[0], share, children);
    gather_children(nodes, nodes[branch.reference].branches[1], slots - share, children);
}

void collapse_plan(BinaryTree *tree, const LeafRule *rule) {
    plan_collapse(tree->nodes, tree->root, rule);
}

Children collapse_children(const BinaryNode *nodes, Branch branch) {
    Children children = {0};
    gather_children(nodes, branch, SLOT_COUNT, &children);
    return children;
}

// Greedily gives each child the slot whose diagonal it lies furthest along. Empty slots get -1.
static void assign_slots(const Children *children, Box box, int child_in_slot[SLOT_COUNT]) {
    float fits[SLOT_COUNT][SLOT_COUNT];
    for (int child = 0; child < children->count; child++) {
        const Box own = children->items[child].box;
        const Vec3 offset = subtract(add(own.low, own.high), add(box.low, box.high));
        for (int slot = 0; slot < SLOT_COUNT; slot++) {
            fits[child][slot] =
                dot(offset, make_vec3(slot & 4 ? 1 : -1, slot & 2 ? 1 : -1, slot & 1 ? 1 : -1));
        }
    }
    memset(child_in_slot, -1, SLOT_COUNT * sizeof *child_in_slot);
    bool is_placed[SLOT_COUNT] = {false};
    for (int placed = 0; placed < children->count; placed++) {
        int best_child = 0;
        int best_slot = 0;
        float best_fit = -INFINITY;
        for (int child = 0; child < children->count; child++) {
            for (int slot = 0; slot < SLOT_COUNT && !is_placed[child]; slot++) {
                if (child_in_slot[slot] < 0 && fits[child][slot] > best_fit) {
                    best_fit = fits[child][slot];
                    best_child = child;
                    best_slot = slot;
                }
            }
        }
        child_in_slot[best_slot] = best_child;
        is_placed[best_child] = true;
    }
}

typedef struct {
    float origin;
    float step; // has no bits in its low half
} GridAxis;

// It reaches beyond the box by the padding, on both sides. Even a flat box gets steps above zero.
static GridAxis grid_across(float low, float high) {
    const double magnitude = maximum(fabsf(low), fabsf(high));
    const double extent = (double)high - low + 4 * FLT_EPSILON * magnitude + 1e-15;
    const uint32_t low_half = 0xffffU;
    const float step =
        float_from_bits((float_bits((float)(extent / (GRID_STEPS - 1))) + low_half) & ~low_half);
    const double start = low - 1.5 * BOX_PADDING * step;
    const float origin = (float)start;
    return (GridAxis){origin > start ? nextafterf(origin, -INFINITY) : origin, step};
}

static void set_planes(uint32_t planes[4], int slot, GridAxis grid, float low, float high) {
    const double first = floor(((double)low - grid.origin) / grid.step - BOX_PADDING);
    const double last = ceil(((double)high - grid.origin) / grid.step + BOX_PADDING);
    planes[slot / 4] |= (uint32_t)clamp((float)first, 0, GRID_STEPS) << (8 * (slot % 4));
    planes[2 + slot / 4] |= (uint32_t)clamp((float)last, 0, GRID_STEPS) << (8 * (slot % 4));
}

static WideNode quantised_node(const Children *children, const int child_in_slot[SLOT_COUNT]) {
    Box box = children->items[0].box;
    for (int child = 1; child < children->count; child++) {
        box = box_union(box, children->items[child].box);
    }
    const GridAxis grid[3] = {grid_across(box.low.x, box.high.x), grid_across(box.low.y, box.high.y),
                              grid_across(box.low.z, box.high.z)};
    WideNode node = {
        .origin = {grid[0].origin, grid[1].origin, grid[2].origin},
        .steps_xy = float_bits(grid[0].step) | float_bits(grid[1].step) >> 16,
        .step_z = grid[2].step,
    };
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        for (int axis = 0; axis < 3 && child_in_slot[slot] >= 0; axis++) {
            const Box own = children->items[child_in_slot[slot]].box;
            set_planes(node.planes[axis], slot, grid[axis], component(own.low, axis),
                       component(own.high, axis));
        }
    }
    return node;
}

// Returns the slot's two bits of `contents`, in both halves. The forest has room.
static uint32_t fill_slot(const BinaryNode *nodes, Branch branch, WideForest *forest, Children *inner) {
    if (is_item(branch)) {
        forest->items.items[forest->items.count++] = branch.reference ^ REFERENCE_IS_ITEM;
        return 1;
    }
    const BinaryNode *node = &nodes[branch.reference];
    if (is_pair_of_items(node)) {
        fill_slot(nodes, node->branches[0], forest, inner);
        fill_slot(nodes, node->branches[1], forest, inner);
        return 3;
    }
    inner->items[inner->count++] = branch;
    forest->nodes.count++;
    return 1U << 16;
}

// Writes the node at `index` and all below it. Returns their number of levels, or 0 on failure.
static uint32_t write_subtree(const BinaryNode *nodes, Branch branch, size_t index, WideForest *forest,
                              Error *error) {
    if (!ARRAY_RESERVE(&forest->nodes, SLOT_COUNT, error) ||
        !ARRAY_RESERVE(&forest->items, 2 * SLOT_COUNT, error)) {
        return 0;
    }
    const Children children = collapse_children(nodes, branch);
    int child_in_slot[SLOT_COUNT];
    assign_slots(&children, branch.box, child_in_slot);
    WideNode node = quantised_node(&children, child_in_slot);
    node.first_child = (uint32_t)forest->nodes.count;
    node.first_leaf = (uint32_t)forest->items.count;
    Children inner = {0};
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        if (child_in_slot[slot] >= 0) {
            node.contents |= fill_slot(nodes, children.items[child_in_slot[slot]], forest, &inner)
                             << (2 * slot);
        }
    }
    forest->nodes.items[index] = node;

    uint32_t deepest = 0;
    for (int child = 0; child < inner.count; child++) {
        const uint32_t depth =
            write_subtree(nodes, inner.items[child], node.first_child + child, forest, error);
        if (depth == 0) {
            return 0;
        }
        deepest = depth > deepest ? depth : deepest;
    }
    return deepest + 1;
}

bool collapse_tree(BinaryTree *tree, WideForest *forest, uint32_t *depth, Error *error) {
    const size_t root = forest->nodes.count;
    if (!ARRAY_PUSH(&forest->nodes, (WideNode){0}, error)) {
        return false;
    }
    *depth = 1;
    if (!box_is_empty(tree->root.box)) {
        collapse_plan(tree, &ONE_OR_TWO_ITEMS);
        *depth = write_subtree(tree->nodes, tree->root, root, forest, error);
    }
    return *depth > 0;
}
