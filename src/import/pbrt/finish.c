// What can be settled only when the whole scene has been read.
#include "import/pbrt/finish.h"

#include "import/pbrt/lens.h"
#include "import/pbrt/material_definitions.h"
#include "import/pbrt/parameters.h"
#include "import/pbrt/ply_batch.h"
#include "import/pbrt/state.h"
#include "import/pbrt/v3_meanings.h"
#include "kernels/camera/lens.h"
#include "scene/curves.h"

static bool check_all_defined(Parser *parser, const Symbols *symbols) {
    for (size_t index = 0; index < symbols->all.count; index++) {
        const Symbol *symbol = &symbols->all.items[index];
        if (symbol->definition == NONE) {
            return excuse_unknown(parser, symbol->place, symbols->noun, symbol->name,
                                  symbols_nearest(symbols, symbol->name));
        }
    }
    return true;
}

static uint32_t resolve_medium(const Parser *parser, uint32_t symbol) {
    return parser->settings.ignores_media ? NONE : symbols_definition(&parser->media, symbol);
}

static FloatSlot resolve_float_texture(const Parser *parser, uint32_t symbol, float fallback) {
    const uint32_t definition = symbols_definition(&parser->float_textures, symbol);
    if (definition == NONE) {
        return constant_float(fallback);
    }
    const ColorSlot slot = parser->texture_values.items[definition];
    return (FloatSlot){slot.value.x, slot.texture};
}

static void resolve_alpha(const Parser *parser, Mesh *mesh) {
    mesh->alpha = resolve_float_texture(parser, mesh->alpha.texture, 1);
    if (mesh->alpha.texture == NONE) {
        mesh->alpha.value = clamp(mesh->alpha.value, 0, 1);
        mesh->flags &= mesh->alpha.value == 1 ? ~(uint32_t)MESH_HAS_ALPHA : ~0U;
    }
}

static bool resolve_mesh(Parser *parser, Mesh *mesh, uint32_t *clear_material) {
    mesh->material =
        parser->material_definitions.items[symbols_definition(&parser->materials, mesh->material)].material;
    mesh->inside_medium = resolve_medium(parser, mesh->inside_medium);
    mesh->outside_medium = resolve_medium(parser, mesh->outside_medium);
    if (mesh->alpha.texture != NONE) {
        resolve_alpha(parser, mesh);
    }
    if (parser->version == VERSION_3) {
        return v3_settle_mesh(parser->scene, mesh, clear_material, &parser->error);
    }
    if (parser->scene->materials.items[mesh->material].kind == MATERIAL_INTERFACE) {
        mesh->emitter = NONE;
    }
    return true;
}

static bool add_strip_meshes(Parser *parser) {
    for (size_t index = 0; index < parser->strip_runs.count; index++) {
        const StripRun *run = &parser->strip_runs.items[index];
        if (!scene_add_curve_mesh(parser->scene, run->first_segment, run->segment_count, run->mesh,
                                  &parser->error)) {
            return false;
        }
    }
    return true;
}

static bool resolve_geometry(Parser *parser) {
    Scene *scene = parser->scene;
    uint32_t clear_material = NONE;
    for (size_t index = 0; index < scene->meshes.count; index++) {
        if (!resolve_mesh(parser, &scene->meshes.items[index], &clear_material)) {
            return false;
        }
    }
    for (size_t index = 0; index < scene->displaced_meshes.count; index++) {
        DisplacedMesh *displaced = &scene->displaced_meshes.items[index];
        if (!resolve_mesh(parser, &displaced->mesh, &clear_material)) {
            return false;
        }
        displaced->height = resolve_float_texture(parser, displaced->height.texture, 0);
    }
    size_t kept = 0;
    for (size_t index = 0; index < scene->instances.count; index++) {
        Instance instance = scene->instances.items[index];
        instance.object = symbols_definition(&parser->objects, instance.object);
        scene->instances.items[kept] = instance;
        kept += instance.object != NONE;
    }
    scene->instances.count = kept;
    return true;
}

// A medium may be defined before the camera, whose position is the origin.
static void finish_media(Parser *parser) {
    Scene *scene = parser->scene;
    if (parser->settings.ignores_media && scene->media.count > 0) {
        parser_warn(
            parser, parser->media.all.items[0].place, "ignored media",
            "as in pbrt, this scene's integrator ignores media; write Integrator \"volpath\" to see them");
        scene->media.count = 0;
        scene->medium_cells.count = 0;
        scene->voxels.count = 0;
    }
    for (size_t index = 0; index < scene->media.count; index++) {
        Transform *from_world = &scene->media.items[index].from_world;
        from_world->origin = transform_point(from_world, scene->origin);
    }
    scene->view.medium = resolve_medium(parser, scene->view.medium);
}

static bool finish_view(Parser *parser) {
    View *view = &parser->scene->view;
    const Settings *settings = &parser->settings;
    const float duration = view->shutter_close - view->shutter_open;
    if (duration < 0 || (duration == 0 && parser->version != VERSION_3)) {
        return REFUSE(parser, settings->camera_place, "\"shutterclose\" must come after \"shutteropen\"");
    }
    view->exposure = settings->film_scale * (parser->version == VERSION_3 ? 1 : duration);
    view->exposure = minimum(view->exposure, LARGEST_VALUE);
    if (view->lens) {
        const float width = (float)view->width;
        const float height = (float)view->height;
        const float shorter_side = settings->film_diagonal * minimum(width, height) / hypotf(width, height);
        view->field_of_view = minimum(179, 360 / PI * atanf(shorter_side / (2 * view->lens->focal_length)));
        const float slope = view->lens_radius / METRES_IN_A_MILLIMETRE / view->lens->focal_length;
        view->exposure *= settings->has_bright_lens ? (1 + square(slope)) / (PI * square(slope)) : 1;
    }
    if (settings->is_unjittered) {
        view->filter.kind = FILTER_BOX;
        view->filter.radius = make_vec2(0, 0);
        view->lens_radius = 0;
        view->shutter_open += duration / 2;
        view->shutter_close = view->shutter_open;
    }
    return true;
}

// pbrt-v4 maps every direction to a square. A map twice as wide as high can only be latitude-longitude.
static bool choose_sphere_mappings(Parser *parser) {
    const Scene *scene = parser->scene;
    for (size_t index = 0; index < scene->lights.count; index++) {
        LightSource *light = &scene->lights.items[index];
        if (light->image == NONE || light->kind == LIGHT_PROJECTION || light->is_latitude_longitude) {
            continue;
        }
        const SceneImage *image = &scene->images.items[light->image];
        const uint32_t width = image->pixels.width;
        const uint32_t height = image->pixels.height;
        if (width != height && width / 2 != height && (width + 1) / 2 != height) {
            return FAIL_INPUT(
                &parser->error,
                "%s: %s is %u x %u, but a light's map must be square (equal-area) or twice as wide as "
                "it is high (latitude-longitude)",
                image->named_at, image->path, width, height);
        }
        light->is_latitude_longitude = width != height;
    }
    return true;
}

static bool has_light_without_size(const Scene *scene) {
    for (size_t index = 0; index < scene->lights.count; index++) {
        if (scene->lights.items[index].kind != LIGHT_SKY) {
            return true;
        }
    }
    return false;
}

// What counts of the directives that have no role in the provenance.
static void note_settings(Parser *parser) {
    const View *view = &parser->scene->view;
    const Settings *settings = &parser->settings;
    Given *given = &parser->given;
    if (parser->version == VERSION_3) {
        given_setting(given, PART_FILM, "version", 3);
    }
    if (!view->ignores_hidden_caustics && has_light_without_size(parser->scene)) {
        given_setting(given, PART_LIGHTS, "hidden caustics", true);
    }
    if (settings->is_unjittered) {
        given_setting(given, PART_FILTER, "disablepixeljitter", true);
    }
    if (view->lens) {
        given_setting(given, PART_CAMERA, "film's aspect", (double)view->width / view->height);
    }
    if (settings->displacement_edge_scale != 1) {
        given_setting(given, PART_SHAPES, "displacementedgescale", settings->displacement_edge_scale);
    }
    if (view->regularize) {
        given_setting(given, PART_MATERIALS, "regularize", true);
    }
    if (settings->ignores_media && parser->media.all.count > 0) {
        given_setting(given, PART_MEDIA, "ignored", true);
    }
}

bool finish_scene(Parser *parser) {
    if (!parser->is_in_world) {
        return FAIL_INPUT(&parser->error, "%s has no WorldBegin, so it is not a whole scene",
                          parser->files.items[0].path);
    }
    if (!scopes_close_unfinished(parser, 0) || !check_all_defined(parser, &parser->materials) ||
        !check_all_defined(parser, &parser->media) || !check_all_defined(parser, &parser->objects) ||
        !check_all_defined(parser, &parser->float_textures) || !finish_view(parser) ||
        !build_materials(parser) || !ply_batch_flush(parser) || !add_strip_meshes(parser)) {
        return false;
    }
    note_settings(parser);
    if (!resolve_geometry(parser)) {
        return false;
    }
    finish_media(parser);
    return scene_read_images(parser->scene, parser->threads, &parser->error) && finish_aperture(parser) &&
           choose_sphere_mappings(parser) &&
           (parser->version != VERSION_3 || v3_settle_light_images(parser->scene, &parser->error));
}
