#include "device/cpu/lane_tree.h"

#include "compile/collapse.h"
#include "compile/objects.h"

static const LeafRule EIGHT_AT_ONCE = {.most_items = LANE_COUNT, .cost_per_leaf = 1.6F};

// Small triangles share their leaves with others, so clipping them exactly is not worth its time.
static const float LEAST_SHARE_TO_CLIP = 1.0F / 64;

// Boxes grow by this share of their size, since the triangle test moves corners by a few ULP.
static const float BOX_PADDING = 0x1p-22F;

typedef struct {
    const Scene *scene;
    const BinaryNode *nodes;
    char *root;
    uint32_t size; // written so far
} Builder;

typedef struct {
    uint32_t items[LANE_COUNT];
    int count;
} LeafItems;

// False if the branch has too many for a leaf.
static bool gather_items(const BinaryNode *nodes, Branch branch, LeafItems *leaf) {
    if (!(branch.reference & REFERENCE_IS_ITEM)) {
        const Branch *branches = nodes[branch.reference].branches;
        return gather_items(nodes, branches[0], leaf) && gather_items(nodes, branches[1], leaf);
    }
    if (leaf->count == LANE_COUNT) {
        return false;
    }
    const uint32_t item = branch.reference ^ REFERENCE_IS_ITEM;
    int place = leaf->count++;
    for (; place > 0 && leaf->items[place - 1] > item; place--) {
        leaf->items[place] = leaf->items[place - 1];
    }
    leaf->items[place] = item;
    return true;
}

// In bytes, of the branch's node and all below it.
static size_t subtree_size(const BinaryNode *nodes, Branch branch) {
    const Children children = collapse_children(nodes, branch);
    size_t size = sizeof(LaneNode);
    for (int child = 0; child < children.count; child++) {
        const bool is_leaf = gather_items(nodes, children.items[child], &(LeafItems){0});
        size += is_leaf ? sizeof(LaneLeaf) : subtree_size(nodes, children.items[child]);
    }
    return size;
}

static void set_corners(LaneLeaf *leaf, int lane, int corner, Vec3 position) {
    for (int axis = 0; axis < 3; axis++) {
        leaf->corners[axis][corner][lane] = component(position, axis);
    }
}

static uint32_t write_leaf(Builder *builder, const LeafItems *items) {
    const Scene *scene = builder->scene;
    const uint32_t offset = builder->size;
    builder->size += sizeof(LaneLeaf);
    LaneLeaf *leaf = (LaneLeaf *)(builder->root + offset);
    const int bytes_of_nan = 0xff;
    memset(leaf->corners, bytes_of_nan, sizeof leaf->corners);
    int triangle_lane = 0;
    int quadric_lane = LANE_COUNT - 1;
    for (int item = 0; item < items->count; item++) {
        const Primitive *primitive = &scene->primitives.items[items->items[item]];
        // A primitive that the builder cut may have several parts in one leaf.
        if (item > 0 && items->items[item] == items->items[item - 1]) {
            continue;
        }
        if (scene->meshes.items[primitive->mesh].flags & MESH_QUADRIC) {
            leaf->primitives[quadric_lane--] = items->items[item] | LANE_QUADRIC;
            continue;
        }
        for (int corner = 0; corner < 3; corner++) {
            set_corners(leaf, triangle_lane, corner,
                        scene->vertices.items[primitive->corners[corner]].position);
        }
        leaf->primitives[triangle_lane++] = items->items[item];
    }
    return offset | LANE_LEAF;
}

// By the boxes' centres. Unused lanes keep their places, at the end.
static uint32_t order_in_octant(const Children *children, int octant) {
    const Vec3 heading = {octant & 1 ? -1 : 1, octant & 2 ? -1 : 1, octant & 4 ? -1 : 1};
    float distances[LANE_COUNT];
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        const Box *box = &children->items[lane].box;
        distances[lane] =
            lane < children->count ? maximum(dot(add(box->low, box->high), heading), -INFINITY) : -INFINITY;
    }
    uint32_t order = 0;
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++) {
        uint32_t place = 0;
        for (uint32_t other = 0; other < LANE_COUNT; other++) {
            place += other < lane ? distances[other] >= distances[lane] : distances[other] > distances[lane];
        }
        order |= lane << (4 * place);
    }
    return order;
}

static Box padded(Box box) {
    const Vec3 padding = splat(BOX_PADDING * largest_component(subtract(box.high, box.low)));
    return (Box){subtract(box.low, padding), add(box.high, padding)};
}

static uint32_t write_node(Builder *builder, const Children *children);

static uint32_t write_child(Builder *builder, Branch branch) {
    LeafItems items = {0};
    if (gather_items(builder->nodes, branch, &items)) {
        return write_leaf(builder, &items);
    }
    const Children children = collapse_children(builder->nodes, branch);
    return write_node(builder, &children);
}

static uint32_t write_node(Builder *builder, const Children *children) {
    const uint32_t offset = builder->size;
    builder->size += sizeof(LaneNode);
    LaneNode *node = (LaneNode *)(builder->root + offset);
    const Box never_met = {splat(INFINITY), splat(-INFINITY)};
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        const bool is_used = lane < children->count;
        const Box box = is_used ? padded(children->items[lane].box) : never_met;
        for (int axis = 0; axis < 3; axis++) {
            node->planes[axis][0][lane] = component(box.low, axis);
            node->planes[axis][1][lane] = component(box.high, axis);
        }
        node->children[lane] = is_used ? write_child(builder, children->items[lane]) : LANE_NO_CHILD;
    }
    for (int octant = 0; octant < 8; octant++) {
        node->orders[octant] = order_in_octant(children, octant);
    }
    return offset;
}

static bool write_tree(LaneTree *tree, const Scene *scene, BinaryTree *binary, Error *error) {
    Children top = {0};
    size_t size = sizeof(LaneNode);
    if (!box_is_empty(binary->root.box)) {
        collapse_plan(binary, &EIGHT_AT_ONCE);
        size = subtree_size(binary->nodes, binary->root);
        top = collapse_children(binary->nodes, binary->root);
    }
    // With room to align it, and for a walk to prefetch a leaf's worth at any child.
    tree->memory = memory_allocate(CACHE_LINE_SIZE + size + sizeof(LaneLeaf), 1, error);
    if (!tree->memory) {
        return false;
    }
    tree->root = (char *)tree->memory + CACHE_LINE_SIZE - (uintptr_t)tree->memory % CACHE_LINE_SIZE;
    write_node(&(Builder){scene, binary->nodes, tree->root, 0}, &top);
    return true;
}

static void list_members(LaneTree *tree) {
    for (uint32_t set = 0; set < 1 << LANE_COUNT; set++) {
        int count = 0;
        for (int lane = 0; lane < LANE_COUNT; lane++) {
            if (set >> lane & 1) {
                tree->members[set][count++] = (uint8_t)lane;
            }
        }
    }
}

bool lane_tree_build(LaneTree *tree, const CompiledScene *compiled, int thread_count, Error *error) {
    *tree = (LaneTree){.scene = &compiled->tables};
    list_members(tree);
    RTCDevice embree = embree_open(thread_count, error);
    if (!embree) {
        return false;
    }
    Objects objects = {0};
    BinaryTree binary = {0};
    bool built = objects_list(compiled->scene, &objects, error);
    if (built) {
        const TreeItems world = {.scene = compiled->scene,
                                 .meshes = objects.meshes,
                                 .mesh_count = objects.starts[WORLD_OBJECT + 1],
                                 .least_share_to_clip = LEAST_SHARE_TO_CLIP};
        built = binary_tree_build(embree, &world, &binary, error) &&
                write_tree(tree, compiled->scene, &binary, error);
    }
    free(binary.nodes);
    objects_free(&objects);
    rtcReleaseDevice(embree);
    return built;
}

void lane_tree_free(LaneTree *tree) {
    free(tree->memory);
    tree->memory = NULL;
}
