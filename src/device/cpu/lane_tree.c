#include "device/cpu/lane_tree.h"

#include "compile/collapse.h"
#include "compile/objects.h"

// In tests of a node.
static const float COST_PER_LEAF = 1.6F;

// Small triangles share their leaves with others, so clipping them exactly is not worth its time.
static const float LEAST_SHARE_TO_CLIP = 1.0F / 64;

// Boxes grow by this share of their size, since the triangle test moves corners by a few ULP.
static const float BOX_PADDING = 0x1p-22F;

// One object's tree.
typedef struct {
    BinaryTree binary;
    Children top;
} Plan;

typedef struct {
    const Scene *scene;
    const BinaryNode *nodes; // of the object at hand
    LaneTree *tree;
    uint32_t deepest_stack; // within that object
} Builder;

typedef struct {
    uint32_t items[TREE_WIDTH];
    int count;
} LeafItems;

static const Mesh *mesh_of(const Scene *scene, uint32_t primitive) {
    return &scene->meshes.items[scene->primitives.items[primitive].mesh];
}

// An instance, a quadric or a piece of a curve.
static bool stands_alone(const Scene *scene, uint32_t item) {
    return item >= scene->primitives.count || (mesh_of(scene, item)->flags & MESH_LACKS_TRIANGLES);
}

static bool is_lone_branch(const Scene *scene, Branch branch) {
    return (branch.reference & REFERENCE_IS_ITEM) &&
           stands_alone(scene, branch.reference ^ REFERENCE_IS_ITEM);
}

// False if the branch has anything else, or too many triangles for a leaf.
static bool gather_triangles(const Builder *builder, Branch branch, LeafItems *leaf) {
    if (!(branch.reference & REFERENCE_IS_ITEM)) {
        const Branch *branches = builder->nodes[branch.reference].branches;
        return gather_triangles(builder, branches[0], leaf) && gather_triangles(builder, branches[1], leaf);
    }
    const uint32_t item = branch.reference ^ REFERENCE_IS_ITEM;
    if (leaf->count == TREE_WIDTH || stands_alone(builder->scene, item)) {
        return false;
    }
    int place = leaf->count++;
    for (; place > 0 && leaf->items[place - 1] > item; place--) {
        leaf->items[place] = leaf->items[place - 1];
    }
    leaf->items[place] = item;
    return true;
}

// Of a node with these children, and of all below it.
static uint32_t count_blocks(const Builder *builder, const Children *children) {
    uint32_t count = 1;
    for (int child = 0; child < children->count; child++) {
        const Branch branch = children->items[child];
        if (is_lone_branch(builder->scene, branch) || gather_triangles(builder, branch, &(LeafItems){0})) {
            count++;
        } else {
            const Children below = collapse_children(builder->nodes, branch);
            count += count_blocks(builder, &below);
        }
    }
    return count;
}

static void set_corners(LaneLeaf *leaf, int lane, int corner, Vec3 position) {
    for (int axis = 0; axis < 3; axis++) {
        leaf->corners[axis][corner][lane] = component(position, axis);
    }
}

static void write_leaf(const Scene *scene, const LeafItems *items, LaneLeaf *leaf) {
    const int bytes_of_nan = 0xff;
    memset(leaf, bytes_of_nan, sizeof *leaf);
    int lane = 0;
    for (int item = 0; item < items->count; item++) {
        // A triangle that the builder cut may have several parts in one leaf.
        if (item > 0 && items->items[item] == items->items[item - 1]) {
            continue;
        }
        const Primitive *triangle = &scene->primitives.items[items->items[item]];
        for (int corner = 0; corner < 3; corner++) {
            set_corners(leaf, lane, corner, scene->vertices.items[triangle->corners[corner]].position);
        }
        leaf->primitives[lane++] = items->items[item];
    }
}

// By the boxes' centres. Unused lanes keep their places, at the end.
static uint32_t order_in_octant(const Children *children, int octant) {
    const Vec3 heading = {octant & 1 ? -1 : 1, octant & 2 ? -1 : 1, octant & 4 ? -1 : 1};
    float distances[TREE_WIDTH];
    for (int lane = 0; lane < TREE_WIDTH; lane++) {
        const Box *box = &children->items[lane].box;
        distances[lane] =
            lane < children->count ? maximum(dot(add(box->low, box->high), heading), -INFINITY) : -INFINITY;
    }
    uint32_t order = 0;
    for (uint32_t lane = 0; lane < TREE_WIDTH; lane++) {
        uint32_t place = 0;
        for (uint32_t other = 0; other < TREE_WIDTH; other++) {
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

static void write_node(Builder *builder, const Children *children, uint32_t stacked, LaneNode *node);

// Object o's root is block o.
static LaneOddity oddity_of(const Scene *scene, uint32_t item) {
    if (item >= scene->primitives.count) {
        const uint32_t instance = item - (uint32_t)scene->primitives.count;
        const uint32_t root = scene->instances.items[instance].object << CHILD_KIND_BITS | CHILD_NODE;
        return (LaneOddity){ODDITY_INSTANCE, instance, .root = root};
    }
    const Mesh *mesh = mesh_of(scene, item);
    if (mesh->flags & MESH_CURVE) {
        return (LaneOddity){.kind = ODDITY_RARE_QUADRIC, .item = item};
    }
    const bool is_rare = mesh->object != WORLD_OBJECT || (mesh->flags & MESH_HAS_ALPHA);
    return (LaneOddity){is_rare ? ODDITY_RARE_QUADRIC : ODDITY_QUADRIC, item,
                        .quadric = scene->quadrics.items[scene->primitives.items[item].corners[0]]};
}

static bool has_alpha(const Scene *scene, const LeafItems *items) {
    uint32_t flags = 0;
    for (int item = 0; item < items->count; item++) {
        flags |= mesh_of(scene, items->items[item])->flags;
    }
    return flags & MESH_HAS_ALPHA;
}

// `stacked` is how many other children a ray may have before it when it comes to this one.
static uint32_t write_child(Builder *builder, Branch branch, uint32_t stacked) {
    const Scene *scene = builder->scene;
    const uint32_t number = builder->tree->block_count++;
    LaneBlock *block = &builder->tree->blocks[number];
    if (is_lone_branch(scene, branch)) {
        block->oddity = oddity_of(scene, branch.reference ^ REFERENCE_IS_ITEM);
        return number << CHILD_KIND_BITS | CHILD_ODDITY;
    }
    LeafItems items = {0};
    if (gather_triangles(builder, branch, &items)) {
        write_leaf(scene, &items, &block->leaf);
        return number << CHILD_KIND_BITS | (has_alpha(scene, &items) ? CHILD_ODDITY : CHILD_LEAF);
    }
    const Children children = collapse_children(builder->nodes, branch);
    write_node(builder, &children, stacked, &block->node);
    return number << CHILD_KIND_BITS | CHILD_NODE;
}

static void write_node(Builder *builder, const Children *children, uint32_t stacked, LaneNode *node) {
    const uint32_t with_these = stacked + (uint32_t)children->count;
    if (with_these > builder->deepest_stack) {
        builder->deepest_stack = with_these;
    }
    const Box never_met = {splat(INFINITY), splat(-INFINITY)};
    for (int lane = 0; lane < TREE_WIDTH; lane++) {
        const bool is_used = lane < children->count;
        const Box box = is_used ? padded(children->items[lane].box) : never_met;
        for (int axis = 0; axis < 3; axis++) {
            node->planes[axis][0][lane] = component(box.low, axis);
            node->planes[axis][1][lane] = component(box.high, axis);
        }
        node->children[lane] =
            is_used ? write_child(builder, children->items[lane], with_these - 1) : CHILD_NONE;
    }
    for (int octant = 0; octant < 8; octant++) {
        node->orders[octant] = order_in_octant(children, octant);
    }
}

static bool plan_object(RTCDevice embree, const CompiledScene *compiled, const Objects *objects,
                        uint32_t object, Plan *plan, Error *error) {
    const Scene *scene = compiled->scene;
    const TreeItems items = {.scene = scene,
                             .meshes = objects->meshes + objects->starts[object],
                             .mesh_count = objects->starts[object + 1] - objects->starts[object],
                             .object_bounds = object == WORLD_OBJECT ? objects->bounds : NULL,
                             .least_share_to_clip = LEAST_SHARE_TO_CLIP,
                             .kept = compiled_kept_tree(compiled, object)};
    if (!binary_tree_build(embree, &items, &plan->binary, error)) {
        return false;
    }
    if (!box_is_empty(plan->binary.root.box)) {
        const LeafRule rule = {.most_items = TREE_WIDTH,
                               .cost_per_leaf = COST_PER_LEAF,
                               .scene = scene,
                               .stands_alone = stands_alone};
        collapse_plan(&plan->binary, &rule);
        plan->top = collapse_children(plan->binary.nodes, plan->binary.root);
    }
    return true;
}

static bool allocate_blocks(LaneTree *tree, const Scene *scene, const Plan *plans, Error *error) {
    uint32_t count = 1; // the way out
    for (uint32_t object = 0; object < scene->object_count; object++) {
        count +=
            count_blocks(&(Builder){.scene = scene, .nodes = plans[object].binary.nodes}, &plans[object].top);
    }
    // One more, to align them.
    tree->memory = memory_allocate(count + 1, sizeof(LaneBlock), error);
    if (!tree->memory) {
        return false;
    }
    tree->blocks =
        (LaneBlock *)((char *)tree->memory + CACHE_LINE_SIZE - (uintptr_t)tree->memory % CACHE_LINE_SIZE);
    tree->child_mask = UINT32_MAX >> (__builtin_clz(count) - CHILD_KIND_BITS);
    return true;
}

static void write_trees(LaneTree *tree, const Scene *scene, const Plan *plans) {
    tree->blocks[scene->object_count].oddity.kind = ODDITY_WAY_OUT;
    tree->way_out = scene->object_count << CHILD_KIND_BITS | CHILD_ODDITY;
    tree->block_count = scene->object_count + 1;
    uint32_t below = 0; // on the stack of a ray in an instance
    for (uint32_t object = 0; object < scene->object_count; object++) {
        Builder builder = {scene, plans[object].binary.nodes, tree, tree->deepest_stack};
        write_node(&builder, &plans[object].top, below, &tree->blocks[object].node);
        tree->deepest_stack = builder.deepest_stack;
        below = object == WORLD_OBJECT ? tree->deepest_stack + 1 : below;
    }
}

static void list_members(LaneTree *tree) {
    for (uint32_t set = 0; set < 1 << TREE_WIDTH; set++) {
        int count = 0;
        for (int lane = 0; lane < TREE_WIDTH; lane++) {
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
    const Scene *scene = compiled->scene;
    Objects objects = {0};
    Plan *plans = memory_allocate(scene->object_count, sizeof *plans, error);
    bool built = plans && objects_list(scene, &objects, error);
    for (uint32_t object = 0; built && object < scene->object_count; object++) {
        built = plan_object(embree, compiled, &objects, object, &plans[object], error);
    }
    built = built && allocate_blocks(tree, scene, plans, error);
    if (built) {
        write_trees(tree, scene, plans);
    }
    for (uint32_t object = 0; plans && object < scene->object_count; object++) {
        free(plans[object].binary.nodes);
    }
    free(plans);
    objects_free(&objects);
    rtcReleaseDevice(embree);
    return built;
}

void lane_tree_free(LaneTree *tree) {
    free(tree->memory);
    tree->memory = NULL;
}
