// Reads a glTF scene's camera and lights, and calls on the other parts.
#include "import/gltf/gltf.h"

#include "import/gltf/buffers.h"
#include "import/gltf/choices.h"
#include "import/gltf/clipping.h"
#include "import/gltf/given.h"
#include "import/gltf/meshes.h"
#include "import/gltf/player.h"
#include "import/stage.h"
#include "scene/matrix.h"

#include <float.h>

// Keeps the longer side.
static void set_aspect(View *view, float aspect) {
    const float side = (float)view->width;
    view->width = (uint32_t)clamp(roundf(side * aspect), 1, side);
    view->height = (uint32_t)clamp(roundf(side / aspect), 1, side);
}

static bool read_perspective(GltfItem lens, View *view) {
    const float angle = gltf_number(lens, "yfov", 0);
    const float aspect = gltf_number(lens, "aspectRatio", 0);
    if (!(angle > 0 && angle < PI)) {
        return GLTF_FAIL(lens, "\"yfov\" must be in radians, above 0 and below pi");
    }
    if (aspect > 0) {
        set_aspect(view, aspect);
    }
    const float shorter_share = aspect > 0 ? minimum(aspect, 1) : 1;
    view->field_of_view = atanf(shorter_share * tanf(angle / 2)) * 360 / PI;
    return true;
}

static bool read_orthographic(GltfItem lens, View *view) {
    const float half_width = fabsf(gltf_number(lens, "xmag", 0));
    const float half_height = fabsf(gltf_number(lens, "ymag", 0));
    const float zoom = minimum(half_width, half_height);
    if (zoom == 0) {
        return GLTF_FAIL(lens, "\"xmag\" and \"ymag\" must not be 0");
    }
    view->kind = CAMERA_ORTHOGRAPHIC;
    view->to_world.x = scaled(view->to_world.x, zoom);
    view->to_world.y = scaled(view->to_world.y, zoom);
    set_aspect(view, half_width / half_height);
    return true;
}

static bool is_orthographic(GltfItem camera) {
    return strcmp(gltf_text(camera, "type", ""), "orthographic") == 0;
}

static GltfItem lens_of(GltfItem camera) {
    return gltf_member(camera, is_orthographic(camera) ? "orthographic" : "perspective");
}

static bool read_camera(GltfItem node, const GltfNodes *nodes, View *view) {
    if (!gltf_facing_forward(&nodes->to_world[node.index], &view->to_world)) {
        return GLTF_FAIL(node, "the camera's transform is singular or not finite");
    }
    const GltfItem camera = gltf_follow(node, "camera", "cameras");
    const bool done = is_orthographic(camera) ? read_orthographic(lens_of(camera), view)
                                              : read_perspective(lens_of(camera), view);
    view->to_world_at_end = view->to_world;
    return done;
}

static bool read_light_kind(GltfItem item, LightSource *light) {
    const char *type = gltf_text(item, "type", "missing");
    if (strcmp(type, "directional") == 0) {
        light->kind = LIGHT_DISTANT;
    } else if (strcmp(type, "spot") == 0) {
        const GltfItem spot = gltf_member(item, "spot");
        const float outer = clamp(gltf_number(spot, "outerConeAngle", PI / 4), 0, PI);
        light->kind = LIGHT_SPOT;
        light->falloff = FALLOFF_SQUARE;
        light->inner_cosine = cosf(clamp(gltf_number(spot, "innerConeAngle", 0), 0, outer));
        light->outer_cosine = cosf(outer);
    } else if (strcmp(type, "point") != 0) {
        return GLTF_FAIL(item, "\"type\" must be point, spot or directional, not %s", type);
    }
    return true;
}

static bool add_light(GltfItem node, const GltfNodes *nodes, Scene *scene) {
    const size_t index = gltf_whole(gltf_extension(node, "KHR_lights_punctual"), "light", SIZE_MAX);
    const GltfItem owner = gltf_extension(gltf_root(node.document), "KHR_lights_punctual");
    if (index == SIZE_MAX || nodes->is_hidden[node.index]) {
        return true;
    }
    if (index >= gltf_length(owner, "lights")) {
        return GLTF_FAIL(node, "it names lights[%zu], but there are %u", index, gltf_length(owner, "lights"));
    }
    const GltfItem item = {node.document, gltf_element(owner, "lights", index).json, "lights",
                           (uint32_t)index};
    LightSource light = light_source_default(LIGHT_POINT);
    const Vec3 color = scaled(gltf_vector(item, "color", splat(1)), gltf_number(item, "intensity", 1));
    light.color = minimum_each(maximum_each(color, splat(0)), splat(FLT_MAX));
    if (!read_light_kind(item, &light)) {
        return false;
    }
    light.range = gltf_number(item, "range", 0);
    // As with a mesh, a scale of 0 hides it, though an animation may then show it.
    Transform to_world;
    const bool is_shown = gltf_facing_forward(&nodes->to_world[node.index], &to_world) &&
                          placement_from(&to_world, &light.placement) && !is_zero(light.color);
    return !(is_shown || scene->choices.wanted[OFFER_ANIMATION]) ||
           ARRAY_PUSH(&scene->lights, light, &node.document->error);
}

// The node that has the lowest-numbered mesh, or an absent one.
static GltfItem first_mesh_node(GltfDocument *document, const GltfNodes *nodes) {
    GltfItem first = {.document = document};
    uint32_t lowest = NONE;
    for (size_t index = 0; index < nodes->shown.count; index++) {
        const GltfItem mesh = gltf_follow(nodes->shown.items[index], "mesh", "meshes");
        if (mesh.json && mesh.index < lowest) {
            lowest = mesh.index;
            first = nodes->shown.items[index];
        }
    }
    return first;
}

static void move_origin(GltfItem anchor, GltfNodes *nodes, Scene *scene) {
    if (anchor.json && is_finite(nodes->to_world[anchor.index].origin)) {
        scene->origin = nodes->to_world[anchor.index].origin;
    }
    gltf_nodes_move_origin(anchor.document, nodes, scene->origin);
}

static bool read_scene(GltfModel *model, Scene *scene, bool *has_camera) {
    GltfDocument *document = &model->document;
    GltfNodes *nodes = &model->nodes;
    GltfItem camera;
    GltfItem animation;
    if (!gltf_choose_variant(document, scene)) {
        return false;
    }
    gltf_note_document(document);
    if (!gltf_choose_camera(document, nodes, scene, &camera) ||
        !gltf_choose_animation(document, scene, &animation)) {
        return false;
    }
    *has_camera = camera.json != NULL;
    move_origin(*has_camera ? camera : first_mesh_node(document, nodes), nodes, scene);
    scene->view = model_view();
    if (*has_camera && !read_camera(camera, nodes, &scene->view)) {
        return false;
    }
    for (size_t index = 0; index < nodes->shown.count; index++) {
        if (!add_light(nodes->shown.items[index], nodes, scene)) {
            return false;
        }
    }
    return gltf_name_objects(document, nodes, &scene->labels) &&
           gltf_materials_open(&model->materials, document, scene) &&
           (animation.json
                ? gltf_play(model, animation, camera, scene)
                : gltf_add_meshes(&model->materials, nodes, nodes->shown.items, nodes->shown.count)) &&
           (!*has_camera || gltf_warn_of_clipping(lens_of(gltf_follow(camera, "camera", "cameras")), scene));
}

bool gltf_import(const char *path, ThreadPool *threads, Scene *scene, Warnings *warnings, Error *error) {
    GltfModel *model = gltf_model_create(path, scene, warnings, error);
    if (!model) {
        return false;
    }
    GltfDocument *document = &model->document;
    bool has_camera = false;
    const bool done = gltf_open(document) && gltf_note_files(document) &&
                      gltf_nodes_read(document, &model->nodes) && read_scene(model, scene, &has_camera);
    if (!done) {
        *error = document->error;
    }
    if (!scene->animation.importer) {
        gltf_model_free(model);
    }
    return done && scene_read_images(scene, threads, error) && model_stage(scene, has_camera, error);
}
