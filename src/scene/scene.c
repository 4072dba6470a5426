#include "scene/scene.h"

#include "base/files.h"
#include "base/threads.h"

Scene scene_empty(void) {
    return (Scene){.view = view_default(), .object_count = 1};
}

void scene_free(Scene *scene) {
    if (scene->animation.importer) {
        scene->animation.release(scene->animation.importer);
    }
    offers_free(&scene->offers);
    labels_free(&scene->labels);
    for (size_t index = 0; index < scene->images.count; index++) {
        SceneImage *image = &scene->images.items[index];
        free(image->path);
        free(image->named_at);
        free(image->encoded);
        image_free(&image->pixels);
    }
    for (size_t index = 0; index < scene->displaced_meshes.count; index++) {
        triangles_free(&scene->displaced_meshes.items[index].triangles);
    }
    names_free(&scene->image_paths);
    provenance_free(&scene->provenance);
    free(scene->displaced_meshes.items);
    free(scene->vertices.items);
    free(scene->vertex_colors.items);
    free(scene->vertex_extras.items);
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
    free(scene->sparse_grids.items);
    free(scene->sparse_nodes.items);
    free(scene->voxels.items);
    free(scene->curves.items);
    free(scene->measurements.items);
    free(scene->material_values.items);
    free(scene->spectra.values.items);
    free(scene->spectra.sensor);
    names_free(&scene->spectra.keys);
    lens_design_free(scene->lens);
    *scene = scene_empty();
}

bool scene_check_choices(const Scene *scene, Error *error) {
    for (OfferKind kind = 0; kind < OFFER_KINDS; kind++) {
        uint32_t index;
        if (scene->offers.names[kind].count == 0 &&
            !offers_choose(&scene->offers, &scene->choices, kind, &index, error)) {
            return false;
        }
    }
    return true;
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
        .diffuse_transmission = zero,
        .anisotropy = {.strength = zero, .direction_map = NONE, .turn = {1, 0}},
        .iridescence = {.weight = zero, .index = 1.3F, .thickest = 400, .thickness = constant_float(1)},
        .fibre = {black, zero, zero, zero},
        .subsurface = {.absorption = black, .scattering = black, .free_path = white},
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

static bool find_or_add_image(Scene *scene, const char *path, const char *named_at, uint32_t *index,
                              Error *error) {
    *index = names_find(&scene->image_paths, path);
    if (*index != NONE) {
        return true;
    }
    *index = (uint32_t)scene->images.count;
    if (!ARRAY_PUSH(&scene->images, (SceneImage){0}, error) ||
        !names_set(&scene->image_paths, path, *index, error)) {
        return false;
    }
    SceneImage *image = &scene->images.items[*index];
    image->path = memory_print(error, "%s", path);
    image->named_at = named_at ? memory_print(error, "%s", named_at) : NULL;
    return image->path && (image->named_at || !named_at);
}

bool scene_name_image(Scene *scene, const char *path, const char *named_at, Digest key, uint32_t *index,
                      Error *error) {
    return find_or_add_image(scene, path, named_at, index, error) &&
           names_set(&scene->provenance.files, path, 0, error) &&
           provenance_attach_image(&scene->provenance, key, *index, path, error);
}

static void inspect_texels(SceneImage *image) {
    const float rounding = 1e-3F; // lossy compression and changes of primaries leave this much below 0
    const Image *pixels = &image->pixels;
    const size_t count = pixels->floats ? image_pixel_count(pixels) * pixels->channels : 0;
    bool has_non_finite = false;
    bool has_negative = false;
    for (size_t index = 0; index < count; index++) {
        has_non_finite |= !isfinite(pixels->floats[index]);
        has_negative |= pixels->floats[index] < -rounding;
    }
    image->has_non_finite = has_non_finite;
    image->has_negative = has_negative;
}

static Digest digest_pixels(const Image *image) {
    const uint32_t shape[] = {image->width, image->height, image->channels, image->is_encoded};
    const Digest digest = digest_bytes(0, shape, sizeof shape);
    const size_t count = image_pixel_count(image) * image->channels;
    return image->bytes ? digest_bytes(digest, image->bytes, count)
                        : digest_floats(digest, image->floats, count);
}

static bool decode_image(SceneImage *image, const void *data, size_t size, Error *error) {
    if (!image_decode(data, size, image->path, &image->pixels, error)) {
        return false;
    }
    inspect_texels(image);
    image->file_digest = digest_bytes(0, data, size);
    image->pixel_digest = digest_pixels(&image->pixels);
    return true;
}

static bool read_image(void *context, size_t index, Error *error) {
    SceneImage *image = &((Scene *)context)->images.items[index];
    if (image->pixels.bytes || image->pixels.floats) {
        return true;
    }
    Bytes file = {0};
    const bool read = image->encoded ? decode_image(image, image->encoded, image->encoded_size, error)
                                     : file_read(image->path, &file, error) &&
                                           decode_image(image, file.data, file.size, error);
    free(file.data);
    if (!read && image->named_at) {
        error_prepend(error, "%s: ", image->named_at);
    }
    return read;
}

static void fill_image_attachments(Scene *scene) {
    for (size_t index = 0; index < scene->provenance.attachments.count; index++) {
        NamedAttachment *named = &scene->provenance.attachments.items[index];
        if (named->image != NONE) {
            named->attachment.stored = scene->images.items[named->image].file_digest;
            named->attachment.decoded = scene->images.items[named->image].pixel_digest;
        }
    }
}

bool scene_read_images(Scene *scene, ThreadPool *threads, Error *error) {
    if (!parallel_try(threads, scene->images.count, read_image, scene, error)) {
        return false;
    }
    fill_image_attachments(scene);
    return true;
}

static void warn_of_image(const SceneImage *image, bool is_color, Warnings *warnings) {
    if (image->has_non_finite) {
        warn(warnings, "texels not finite", "%s has NaN or infinite values, which are taken as 0",
             image->path);
    } else if (image->has_negative && is_color) {
        warn(warnings, "negative texels", "%s has negative values in sRGB, which are taken as 0",
             image->path);
    }
}

void scene_warn_of_texels(const Scene *scene, Warnings *warnings) {
    for (size_t index = 0; index < scene->textures.count; index++) {
        const Texture *texture = &scene->textures.items[index];
        if (texture->kind == TEXTURE_IMAGE) {
            warn_of_image(&scene->images.items[texture->image], texture->channel == CHANNEL_COLOR, warnings);
        }
    }
    for (size_t index = 0; index < scene->lights.count; index++) {
        const uint32_t image = scene->lights.items[index].image;
        if (image != NONE) {
            warn_of_image(&scene->images.items[image], true, warnings);
        }
    }
}
