#include "compile/wide_tree.h"

#include "compile/collapse.h"
#include "compile/objects.h"

// What entering an instance puts on a ray's stack.
static const uint32_t INSTANCE_STACK_ENTRIES = 3;

static bool build_object(RTCDevice embree, const TreeItems *items, WideForest *forest, uint32_t *depth,
                         Error *error) {
    BinaryTree tree;
    const bool built =
        binary_tree_build(embree, items, &tree, error) && collapse_tree(&tree, forest, depth, error);
    free(tree.nodes);
    return built;
}

static bool build_objects(RTCDevice embree, const CompiledScene *compiled, const Objects *objects,
                          WideForest *forest, uint32_t *roots, Error *error) {
    const Scene *scene = compiled->scene;
    uint32_t world_depth = 0;
    for (uint32_t object = 0; object < scene->object_count; object++) {
        const TreeItems items = {
            .scene = scene,
            .meshes = objects->meshes + objects->starts[object],
            .mesh_count = objects->starts[object + 1] - objects->starts[object],
            .object_bounds = object == WORLD_OBJECT ? objects->bounds : NULL,
            .kept = compiled_kept_tree(compiled, object),
        };
        roots[object] = (uint32_t)forest->nodes.count;
        uint32_t depth = 0;
        if (!build_object(embree, &items, forest, &depth, error)) {
            return false;
        }
        if (world_depth + INSTANCE_STACK_ENTRIES + depth > WIDE_STACK_SIZE) {
            return FAIL_INPUT(error,
                              "the scene's geometry is nested past the limit of %d levels; use `device=cpu`",
                              WIDE_STACK_SIZE);
        }
        world_depth = object == WORLD_OBJECT ? depth : world_depth;
    }
    return true;
}

static WideLeaf leaf_of(const Scene *scene, const uint32_t *roots, uint32_t item) {
    if (item >= scene->primitives.count) {
        const uint32_t instance = item - (uint32_t)scene->primitives.count;
        return (WideLeaf){
            .item = instance, .kind = LEAF_INSTANCE, .root = roots[scene->instances.items[instance].object]};
    }
    const Primitive *primitive = &scene->primitives.items[item];
    const uint32_t flags = scene->meshes.items[primitive->mesh].flags;
    if (flags & MESH_LACKS_TRIANGLES) {
        return (WideLeaf){.item = item, .kind = LEAF_QUADRIC};
    }
    return (WideLeaf){
        .item = item,
        .kind = flags & MESH_HAS_ALPHA ? LEAF_MASKED_TRIANGLE : LEAF_TRIANGLE,
        .a = scene->vertices.items[primitive->corners[0]].position,
        .b = scene->vertices.items[primitive->corners[1]].position,
        .c = scene->vertices.items[primitive->corners[2]].position,
    };
}

static bool adopt_forest(CompiledScene *compiled, WideForest *forest, const uint32_t *roots, Error *error) {
    WideLeaf *leaves = memory_allocate(forest->items.count, sizeof *leaves, error);
    if (!leaves) {
        return false;
    }
    for (size_t index = 0; index < forest->items.count; index++) {
        leaves[index] = leaf_of(compiled->scene, roots, forest->items.items[index]);
    }
    GeometryTables *geometry = &compiled->tables.geometry;
    if (!compiled_adopt(compiled, &geometry->leaves, leaves, forest->items.count * sizeof *leaves, error)) {
        return false;
    }
    WideNode *nodes = forest->nodes.items;
    forest->nodes.items = NULL;
    return compiled_adopt(compiled, &geometry->nodes, nodes, forest->nodes.count * sizeof *nodes, error);
}

bool compile_wide_tree(CompiledScene *compiled, int thread_count, Error *error) {
    if (compiled->tables.geometry.nodes) {
        return true;
    }
    RTCDevice embree = embree_open(thread_count, error);
    if (!embree) {
        return false;
    }
    const Scene *scene = compiled->scene;
    Objects objects = {0};
    WideForest forest = {0};
    uint32_t *roots = memory_allocate(scene->object_count, sizeof *roots, error);
    const bool built = roots && objects_list(scene, &objects, error) &&
                       build_objects(embree, compiled, &objects, &forest, roots, error) &&
                       adopt_forest(compiled, &forest, roots, error);
    free(roots);
    free(forest.nodes.items);
    free(forest.items.items);
    objects_free(&objects);
    rtcReleaseDevice(embree);
    return built;
}
