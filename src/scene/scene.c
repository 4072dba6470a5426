#include "scene/scene.h"

#include "base/threads.h"

Scene scene_empty(void) {
    return (Scene){.view = view_default(), .object_count = 1};
}

void scene_free(Scene *scene) {
    for (size_t index = 0; index < scene->images.count; index++) {
        SceneImage *image = &scene->images.items[index];
        free(image->path);
        free(image->named_at);
        free(image->encoded);
        image_free(&image->pixels);
    }
    free(scene->vertices.items);
    free(scene->vertex_colors.items);
    free(scene->primitives.items);
    free(scene->meshes.items);
    free(scene->quadrics.items);
    free(scene->instances.items);
    free(scene->motions.items);
    free(scene->images.items);
    free(scene->textures.items);
    free(scene->materials.items);
    free(scene->emitters.items);
    free(scene->lights.items);
    free(scene->media.items);
    free(scene->medium_cells.items);
    *scene = scene_empty();
}

Mesh mesh_default(void) {
    return (Mesh){
        .emitter = NONE,
        .object = WORLD_OBJECT,
        .inside_medium = NONE,
        .outside_medium = NONE,
        .alpha = constant_float(1),
    };
}

Texture texture_default(TextureKind kind) {
    const ColorSlot white = constant_color(splat(1));
    return (Texture){
        .kind = kind,
        .inputs = {white, white, white, white},
        .s_axis = {1, 0, 0},
        .t_axis = {0, 1, 0},
        .from_world = transform_identity(),
        .image = NONE,
        .gamma = 1,
        .scale = 1,
        .direction = {0, 1, 0},
        .octaves = 8,
        .roughness = 0.5F,
        .variation = 0.2F,
    };
}

Material material_default(MaterialKind kind) {
    const ColorSlot black = constant_color(splat(0));
    const ColorSlot white = constant_color(splat(1));
    const FloatSlot zero = constant_float(0);
    const Coat coat = {
        .index = 1.5F,
        .roughness = {zero, zero},
        .thickness = constant_float(0.01F),
        .albedo = black,
        .asymmetry = zero,
        .step_limit = 10,
        .weight = zero,
        .normal_map = NONE,
        .normal_scale = 1,
    };
    return (Material){
        .kind = kind,
        .color = constant_color(splat(0.5F)),
        .specular = white,
        .mirror = black,
        .transmittance = kind == MATERIAL_DIELECTRIC ? white : black,
        .opacity = white,
        .eta = white,
        .k = black,
        .index = 1.5F,
        .roughness = {zero, zero},
        .coat = coat,
        .metallic = zero,
        .transmission = zero,
        .specular_weight = constant_float(1),
        .sheen = black,
        .sheen_roughness = zero,
        .amount = constant_float(0.5F),
        .bump = zero,
        .normal_map = NONE,
        .normal_scale = 1,
    };
}

LightSource light_source_default(LightSourceKind kind) {
    return (LightSource){
        .kind = kind,
        .color = splat(1),
        .placement = {transform_identity(), transform_identity()},
        .field_of_view = 90,
        .image = NONE,
    };
}

bool scene_name_image(Scene *scene, const char *path, const char *named_at, uint32_t *index, Error *error) {
    for (*index = 0; *index < scene->images.count; ++*index) {
        const char *known = scene->images.items[*index].path;
        if (known && strcmp(known, path) == 0) {
            return true;
        }
    }
    if (!ARRAY_PUSH(&scene->images, (SceneImage){0}, error)) {
        return false;
    }
    SceneImage *image = &scene->images.items[*index];
    image->path = memory_print(error, "%s", path);
    image->named_at = named_at ? memory_print(error, "%s", named_at) : NULL;
    return image->path && (image->named_at || !named_at);
}

static bool read_image(void *context, size_t index, Error *error) {
    SceneImage *image = &((Scene *)context)->images.items[index];
    if (image->pixels.bytes || image->pixels.floats) {
        return true;
    }
    const bool read =
        image->encoded ? image_decode(image->encoded, image->encoded_size, image->path, &image->pixels, error)
                       : image_read(image->path, &image->pixels, error);
    if (!read && image->named_at) {
        error_prepend(error, "%s: ", image->named_at);
    }
    return read;
}

bool scene_read_images(Scene *scene, int thread_count, Error *error) {
    return parallel_try(thread_count, scene->images.count, read_image, scene, error);
}
