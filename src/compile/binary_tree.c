#include "compile/binary_tree.h"

#include <stdatomic.h>

enum {
    // Cutting triangles costs time and memory, and does little for meshes that are this fine.
    MOST_ITEMS_TO_CUT = 1500000,
};

typedef struct {
    const Scene *scene;
    BinaryNode *nodes;
    float least_size_to_clip;
    Vec3 least_reach; // of a part from the plane that cut it
    atomic_uint node_count;
} Builder;

// Embree only hands back what its callbacks return, so references can travel as pointers. They are never 0.
static void *as_pointer(uint32_t reference) {
    return (void *)((uintptr_t)reference + 1); // NOLINT(performance-no-int-to-ptr)
}

static uint32_t as_reference(const void *pointer) {
    return (uint32_t)((uintptr_t)pointer - 1);
}

static void *create_node(RTCThreadLocalAllocator allocator, unsigned child_count, void *context) {
    (void)allocator;
    (void)child_count;
    Builder *builder = context;
    return as_pointer(builder->node_count++);
}

static void set_children(void *node, void **children, unsigned child_count, void *context) {
    Builder *builder = context;
    for (unsigned side = 0; side < child_count; side++) {
        builder->nodes[as_reference(node)].branches[side].reference = as_reference(children[side]);
    }
}

static void set_bounds(void *node, const struct RTCBounds **bounds, unsigned child_count, void *context) {
    Builder *builder = context;
    for (unsigned side = 0; side < child_count; side++) {
        const struct RTCBounds *box = bounds[side];
        builder->nodes[as_reference(node)].branches[side].box =
            (Box){{box->lower_x, box->lower_y, box->lower_z}, {box->upper_x, box->upper_y, box->upper_z}};
    }
}

static void *create_leaf(RTCThreadLocalAllocator allocator, const struct RTCBuildPrimitive *items,
                         size_t count, void *context) {
    (void)allocator;
    (void)count;
    (void)context;
    return as_pointer(items->primID | REFERENCE_IS_ITEM);
}

static Vec3 with_component(Vec3 vector, unsigned axis, float value) {
    return make_vec3(axis == 0 ? value : vector.x, axis == 1 ? value : vector.y,
                     axis == 2 ? value : vector.z);
}

// Their overlap, or where they have none, a flat box on the side of `limits`. So it is never empty.
static Box box_within(Box box, Box limits) {
    const Vec3 low = minimum_each(maximum_each(box.low, limits.low), limits.high);
    return (Box){low, maximum_each(minimum_each(box.high, limits.high), low)};
}

static float box_size(Box box) {
    return maximum(largest_component(subtract(box.high, box.low)), 0);
}

// The boxes of a triangle's parts below and above a plane.
static void cut_triangle(const Scene *scene, const Primitive *triangle, int axis, float plane, Box sides[2]) {
    Box below = box_empty();
    Box above = box_empty();
    for (int corner = 0; corner < 3; corner++) {
        const Vec3 from = scene->vertices.items[triangle->corners[corner]].position;
        const Vec3 to = scene->vertices.items[triangle->corners[(corner + 1) % 3]].position;
        const float from_height = component(from, axis) - plane;
        const float to_height = component(to, axis) - plane;
        if (from_height > 0) {
            above = box_union(above, (Box){from, from});
        } else {
            below = box_union(below, (Box){from, from});
        }
        if ((from_height > 0) != (to_height > 0)) {
            const Vec3 crossing = blend_vectors(from, to, from_height / (from_height - to_height));
            const Vec3 rounding = scaled(maximum_each(absolute(from), absolute(to)), 0x1p-21F);
            const Box around = {subtract(crossing, rounding), add(crossing, rounding)};
            below = box_union(below, around);
            above = box_union(above, around);
        }
    }
    sides[0] = below;
    sides[1] = above;
}

static Box box_of_item(const struct RTCBuildPrimitive *item) {
    return (Box){{item->lower_x, item->lower_y, item->lower_z},
                 {item->upper_x, item->upper_y, item->upper_z}};
}

static struct RTCBuildPrimitive item_with_box(uint32_t item, Box box) {
    return (struct RTCBuildPrimitive){box.low.x,  box.low.y,  box.low.z,  0,
                                      box.high.x, box.high.y, box.high.z, item};
}

// Along each axis a box is left either flat, and so never cut, or thick enough for a cut: Embree bins a
// part's centre by way of an int, which overflows at 2^27 times the thickness of the node.
static Box thickened(Box box, Vec3 least_reach) {
    const Vec3 least_high = add_scaled(box.low, least_reach, 0x1p-26F);
    const Vec3 thick_high = maximum_each(box.high, least_high);
    box.high.x = box.high.x > box.low.x ? thick_high.x : box.high.x;
    box.high.y = box.high.y > box.low.y ? thick_high.y : box.high.y;
    box.high.z = box.high.z > box.low.z ? thick_high.z : box.high.z;
    return box;
}

// `heading` is -1 for the part below the plane, and 1 for that above.
static inline Box clear_of_plane(Box part, unsigned axis, float plane, float heading, Vec3 least_reach) {
    const Vec3 size = subtract(part.high, part.low);
    if (size.x >= least_reach.x && size.y >= least_reach.y && size.z >= least_reach.z) {
        return part;
    }
    const Vec3 far_point =
        with_component(part.low, axis, plane + heading * component(least_reach, (int)axis));
    return thickened(box_union(part, (Box){far_point, far_point}), least_reach);
}

// Embree chooses a plane by the parts' boxes, but then sorts the parts by their centres, with other rounding,
// and leaves an item whole if a part is empty. If all then land on one side, it aborts. So both parts always
// exist, and reach far enough from the plane for their centres to be clear of it.
static void cut_item(const struct RTCBuildPrimitive *item, unsigned axis, float plane,
                     struct RTCBounds *below, struct RTCBounds *above, void *context) {
    const Builder *builder = context;
    const Scene *scene = builder->scene;
    const Box whole = box_of_item(item);
    Box sides[2] = {whole, whole};
    if (item->primID < scene->primitives.count && box_size(whole) >= builder->least_size_to_clip) {
        const Primitive *primitive = &scene->primitives.items[item->primID];
        if (!(scene->meshes.items[primitive->mesh].flags & MESH_LACKS_TRIANGLES)) {
            cut_triangle(scene, primitive, (int)axis, plane, sides);
        }
    }
    sides[0] = box_within(sides[0], (Box){whole.low, with_component(whole.high, axis, plane)});
    sides[1] = box_within(sides[1], (Box){with_component(whole.low, axis, plane), whole.high});
    *below = embree_bounds(clear_of_plane(sides[0], axis, plane, -1, builder->least_reach));
    *above = embree_bounds(clear_of_plane(sides[1], axis, plane, 1, builder->least_reach));
}

static size_t count_items(const TreeItems *items) {
    size_t count = items->object_bounds ? items->scene->instances.count : 0;
    for (size_t index = 0; index < items->mesh_count; index++) {
        count += items->scene->meshes.items[items->meshes[index]].primitive_count;
    }
    return count;
}

static void list_item(struct RTCBuildArguments *build, uint32_t item, Box box, Box *all) {
    if (!box_is_empty(box)) {
        build->primitives[build->primitiveCount++] = item_with_box(item, box);
        *all = box_union(*all, box);
    }
}

// Returns the box of them all.
static Box list_items(const TreeItems *items, struct RTCBuildArguments *build) {
    const Scene *scene = items->scene;
    Box all = box_empty();
    for (size_t index = 0; index < items->mesh_count; index++) {
        const Mesh *mesh = &scene->meshes.items[items->meshes[index]];
        for (uint32_t offset = 0; offset < mesh->primitive_count; offset++) {
            const uint32_t primitive = mesh->first_primitive + offset;
            list_item(build, primitive, primitive_bounds(scene, primitive), &all);
        }
    }
    for (uint32_t instance = 0; items->object_bounds && instance < scene->instances.count; instance++) {
        const Box box =
            instance_bounds(scene, instance, items->object_bounds[scene->instances.items[instance].object]);
        list_item(build, (uint32_t)scene->primitives.count + instance, box, &all);
    }
    return all;
}

// Placing a plane and binning a centre are together off by up to 10 * 2^-24 of the largest coordinate, and a
// centre lies at half the reach. The floor keeps out denormals, whose rounding is not relative.
static Vec3 least_reach_in(Box all) {
    const Vec3 largest = maximum_each(absolute(all.low), absolute(all.high));
    return maximum_each(scaled(largest, 0x1p-19F), splat(0x1p-96F));
}

static void prepare_to_cut(Builder *builder, struct RTCBuildArguments *build, const TreeItems *items,
                           Box all) {
    builder->least_size_to_clip = items->least_share_to_clip * box_size(all);
    builder->least_reach = least_reach_in(all);
    for (size_t index = 0; index < build->primitiveCount; index++) {
        struct RTCBuildPrimitive *item = &build->primitives[index];
        *item = item_with_box(item->primID, thickened(box_of_item(item), builder->least_reach));
    }
}

static struct RTCBuildArguments build_settings(size_t item_count, Builder *builder) {
    const bool cuts = item_count <= MOST_ITEMS_TO_CUT;
    struct RTCBuildArguments build = rtcDefaultBuildArguments();
    build.buildQuality = cuts ? RTC_BUILD_QUALITY_HIGH : RTC_BUILD_QUALITY_MEDIUM;
    build.primitiveArrayCapacity = item_count + (cuts ? item_count / 2 : 0) + 1;
    build.maxDepth = DEEPEST_BINARY_TREE;
    build.maxLeafSize = 1;
    build.createNode = create_node;
    build.setNodeChildren = set_children;
    build.setNodeBounds = set_bounds;
    build.createLeaf = create_leaf;
    build.splitPrimitive = cuts ? cut_item : NULL;
    build.userPtr = builder;
    return build;
}

static bool run_builder(RTCDevice embree, struct RTCBuildArguments *build, uint32_t *root, Error *error) {
    build->bvh = rtcNewBVH(embree);
    if (build->bvh) {
        *root = as_reference(rtcBuildBVH(build));
        rtcReleaseBVH(build->bvh);
    }
    return embree_check(embree, error);
}

static bool build_anew(RTCDevice embree, const TreeItems *items, BinaryTree *tree, size_t *node_count,
                       Error *error) {
    Builder builder = {.scene = items->scene};
    struct RTCBuildArguments build = build_settings(count_items(items), &builder);
    *tree = (BinaryTree){.nodes = memory_allocate(build.primitiveArrayCapacity, sizeof *tree->nodes, error)};
    // One more, because Embree wants them aligned to their size.
    const size_t size = sizeof *build.primitives;
    char *memory = tree->nodes ? memory_allocate(build.primitiveArrayCapacity + 1, size, error) : NULL;
    if (!memory) {
        return false;
    }
    builder.nodes = tree->nodes;
    build.primitives = (struct RTCBuildPrimitive *)(memory + size - (uintptr_t)memory % size);
    tree->root.box = list_items(items, &build);
    if (build.splitPrimitive) {
        prepare_to_cut(&builder, &build, items, tree->root.box);
    }
    const bool built = build.primitiveCount == 0 || run_builder(embree, &build, &tree->root.reference, error);
    free(memory);
    *node_count = builder.node_count;
    return built;
}

static void *duplicate(const void *nodes, size_t size, Error *error) {
    void *copy = memory_allocate(size, 1, error);
    return copy ? memcpy(copy, nodes, size) : NULL;
}

bool binary_tree_build(RTCDevice embree, const TreeItems *items, BinaryTree *tree, Error *error) {
    KeptTree *kept = items->kept;
    if (kept && kept->nodes) {
        *tree = (BinaryTree){duplicate(kept->nodes, kept->size, error), {kept->root, kept->box}};
        return tree->nodes != NULL;
    }
    size_t node_count = 0;
    if (!build_anew(embree, items, tree, &node_count, error)) {
        return false;
    }
    if (kept) {
        const size_t size = node_count * sizeof *tree->nodes;
        *kept = (KeptTree){duplicate(tree->nodes, size, error), size, tree->root.reference, tree->root.box};
    }
    return !kept || kept->nodes;
}
