// Decides which glTF meshes are instanced, and adds them to the scene.
#include "import/gltf/meshes.h"

#include "import/gltf/buffers.h"
#include "import/gltf/choices.h"
#include "import/gltf/extras.h"
#include "import/gltf/primitives.h"
#include "scene/matrix.h"

typedef struct {
    Transform to_world;
    uint32_t id;
} Place;

typedef ARRAY(Place) Places;

typedef struct {
    const GltfNodes *nodes;
    Scene *scene;
    GltfMaterials *materials;
    Error *error;
} Placer;

// One shape of a mesh, and where it stands. `node` is absent unless it gives the mesh a shape of its own.
typedef struct {
    GltfItem mesh;
    GltfItem node;
    const Places *places;
    uint32_t object; // WORLD_OBJECT until something is instanced
} MeshUse;

static bool add_to_world(Placer *placer, const Triangles *triangles, const Place *place, Mesh mesh) {
    Scene *scene = placer->scene;
    const size_t first = scene->meshes.count;
    return scene_add_triangles(scene, triangles, &place->to_world, mesh, placer->error) &&
           ids_set(&scene->labels.of_meshes, first, scene->meshes.count, place->id, placer->error);
}

static bool add_instance(Placer *placer, uint32_t object, const Place *place) {
    Scene *scene = placer->scene;
    const size_t first = scene->instances.count;
    return scene_add_instance(scene, object, &place->to_world, NONE, placer->error) &&
           ids_set(&scene->labels.of_instances, first, scene->instances.count, place->id, placer->error);
}

static bool add_copies(Placer *placer, MeshUse *use, const Triangles *triangles, Mesh mesh) {
    Scene *scene = placer->scene;
    if (use->places->count > 1 && mesh.emitter == NONE) {
        const Transform identity = transform_identity();
        use->object = use->object == WORLD_OBJECT ? scene->object_count++ : use->object;
        mesh.object = use->object;
        return scene_add_triangles(scene, triangles, &identity, mesh, placer->error);
    }
    for (size_t index = 0; index < use->places->count; index++) {
        if (!add_to_world(placer, triangles, &use->places->items[index], mesh)) {
            return false;
        }
    }
    return true;
}

static bool add_primitive(Placer *placer, MeshUse *use, GltfItem primitive) {
    const GltfLook *look = gltf_look_of(placer->materials, primitive);
    if (!look) {
        return false;
    }
    const GltfItem skin = gltf_follow(use->node, "skin", "skins");
    const GltfItem attributes = gltf_member(primitive, "attributes");
    const bool is_skinned =
        skin.json && gltf_has(attributes, "JOINTS_0") && gltf_has(attributes, "WEIGHTS_0");
    GltfVertices vertices;
    Triangles triangles = {0};
    bool done = gltf_vertices_open(primitive, &vertices) &&
                gltf_read_triangles(&vertices, look->uv_sets.numbers[0], &triangles) &&
                gltf_read_extras(&vertices, look, &triangles) &&
                gltf_morph(&vertices, gltf_has(use->node, "weights") ? use->node : use->mesh, &triangles);
    if (done && is_skinned) {
        const Place place = {transform_identity(), gltf_object_id(use->node)};
        done = gltf_skin(&vertices, skin, placer->nodes, &triangles) &&
               add_to_world(placer, &triangles, &place, look->mesh);
    } else if (done) {
        done = add_copies(placer, use, &triangles, look->mesh);
    }
    triangles_free(&triangles);
    gltf_vertices_close(&vertices);
    return done;
}

static bool add_use(Placer *placer, MeshUse use) {
    for (uint32_t index = 0; use.places->count > 0 && index < gltf_length(use.mesh, "primitives"); index++) {
        if (!add_primitive(placer, &use, gltf_element(use.mesh, "primitives", index))) {
            return false;
        }
    }
    for (size_t index = 0; use.object != WORLD_OBJECT && index < use.places->count; index++) {
        if (!add_instance(placer, use.object, &use.places->items[index])) {
            return false;
        }
    }
    return true;
}

// The node's own place, or one for each of its EXT_mesh_gpu_instancing.
static bool gather_places(const Placer *placer, GltfItem node, Places *places) {
    const Transform *to_world = &placer->nodes->to_world[node.index];
    const GltfItem attributes = gltf_member(gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    size_t count = ANY_COUNT;
    Vec3 *translations = gltf_read_floats(attributes, "TRANSLATION", 3, &count);
    float *rotations = gltf_read_floats(attributes, "ROTATION", 4, &count);
    Vec3 *scales = gltf_read_floats(attributes, "SCALE", 3, &count);
    count = count == ANY_COUNT ? 1 : count;
    const bool done = gltf_is_sound(node.document) && ARRAY_RESERVE(places, count, placer->error);
    for (size_t index = 0; done && index < count; index++) {
        const Transform local =
            gltf_transform(translations ? translations[index] : splat(0),
                           rotations ? rotations + 4 * index : (const float[]){0, 0, 0, 1},
                           scales ? scales[index] : splat(1));
        places->items[places->count++] = (Place){transform_compose(to_world, &local), gltf_object_id(node)};
    }
    free(translations);
    free(rotations);
    free(scales);
    return done;
}

// `shared` has the places of each mesh in its plain shape.
static bool visit_node(Placer *placer, GltfItem node, Places *shared) {
    const GltfItem mesh = gltf_follow(node, "mesh", "meshes");
    if (!mesh.json || placer->nodes->is_hidden[node.index]) {
        return true;
    }
    if (!gltf_has(node, "skin") && !gltf_has(node, "weights")) {
        return gather_places(placer, node, &shared[mesh.index]);
    }
    Places own = {0};
    const bool done =
        gather_places(placer, node, &own) && add_use(placer, (MeshUse){mesh, node, &own, WORLD_OBJECT});
    free(own.items);
    return done;
}

bool gltf_add_meshes(GltfMaterials *materials, const GltfNodes *nodes, const GltfItem *listed, size_t count) {
    GltfDocument *document = materials->document;
    const GltfItem root = gltf_root(document);
    const uint32_t mesh_count = gltf_length(root, "meshes");
    Placer placer = {nodes, materials->scene, materials, &document->error};
    Places *shared = memory_allocate(mesh_count, sizeof *shared, placer.error);
    if (!shared) {
        return false;
    }
    bool done = true;
    for (size_t index = 0; done && index < count; index++) {
        done = visit_node(&placer, listed[index], shared);
    }
    for (uint32_t index = 0; index < mesh_count; index++) {
        const GltfItem no_node = {.document = document};
        done = done && (shared[index].count == 0 ||
                        add_use(&placer, (MeshUse){gltf_element(root, "meshes", index), no_node,
                                                   &shared[index], WORLD_OBJECT}));
        free(shared[index].items);
    }
    free(shared);
    return gltf_is_sound(document);
}

bool gltf_name_objects(GltfDocument *document, const GltfNodes *nodes, Labels *labels) {
    bool done = true;
    for (size_t index = 0; done && index < nodes->shown.count; index++) {
        const GltfItem node = nodes->shown.items[index];
        const GltfItem mesh = gltf_follow(node, "mesh", "meshes");
        const char *name = gltf_name(node)[0] ? gltf_name(node) : gltf_name(mesh);
        char numbered[32];
        snprintf(numbered, sizeof numbered, "node %u", node.index);
        done = !mesh.json ||
               labels_name(labels, gltf_object_id(node), name[0] ? name : numbered, &document->error);
    }
    return gltf_is_sound(document);
}
