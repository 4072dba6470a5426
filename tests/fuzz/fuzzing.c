// Scratch files for the fuzzers, and the checks on what they import.
#include "tests/fuzz/fuzzing.h"

#include "import/import.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>

static char folder[PATH_MAX];

void fuzz_require(bool condition) {
    if (!condition) {
        abort();
    }
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
}

const char *fuzz_file(const char *name, const uint8_t *data, size_t size) {
    if (!folder[0]) {
        const char *parent = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/evenray-fuzz-XXXXXX", parent ? parent : "/tmp");
        fuzz_require(mkdtemp(folder) && atexit(remove_folder) == 0);
    }
    static char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    // Some file systems flush a file that is truncated and written again.
    remove(path);
    FILE *file = fopen(path, "wb");
    fuzz_require(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
    return path;
}

void fuzz_check_outcome(bool succeeded, const Error *error) {
    fuzz_require(succeeded || (error->kind != ERROR_NONE && error->message[0]));
}

static bool is_none_or_below(uint32_t index, size_t count) {
    return index == NONE || index < count;
}

static void check_corners(const Scene *scene, const Primitive *primitive) {
    const uint32_t flags = scene->meshes.items[primitive->mesh].flags;
    const uint32_t *corners = primitive->corners;
    if (flags & MESH_CURVE) {
        fuzz_require(corners[0] < scene->curves.count && corners[1] < corners[2]);
        return;
    }
    for (int corner = 0; corner < 3; corner++) {
        fuzz_require(corners[corner] <
                     (flags & MESH_QUADRIC ? scene->quadrics.count : scene->vertices.count));
    }
}

static void check_scene(const Scene *scene) {
    for (size_t index = 0; index < scene->primitives.count; index++) {
        const Primitive *primitive = &scene->primitives.items[index];
        fuzz_require(primitive->mesh < scene->meshes.count);
        check_corners(scene, primitive);
    }
    for (size_t index = 0; index < scene->meshes.count; index++) {
        const Mesh *mesh = &scene->meshes.items[index];
        fuzz_require(mesh->material < scene->materials.count && mesh->object < scene->object_count);
        fuzz_require(is_none_or_below(mesh->emitter, scene->emitters.count));
        fuzz_require(is_none_or_below(mesh->alpha.texture, scene->textures.count));
        fuzz_require(is_none_or_below(mesh->inside_medium, scene->media.count));
    }
    for (size_t index = 0; index < scene->textures.count; index++) {
        const Texture *texture = &scene->textures.items[index];
        fuzz_require(texture->kind != TEXTURE_IMAGE || texture->image < scene->images.count);
        for (size_t input = 0; input < COUNT_OF(texture->inputs); input++) {
            fuzz_require(is_none_or_below(texture->inputs[input].texture, index) &&
                         is_finite(texture->inputs[input].value));
        }
    }
    for (size_t index = 0; index < scene->materials.count; index++) {
        const Material *material = &scene->materials.items[index];
        fuzz_require(material->kind != MATERIAL_MIX ||
                     (material->parts[0] < index && material->parts[1] < index));
        fuzz_require(is_none_or_below(material->color.texture, scene->textures.count) &&
                     is_finite(material->color.value));
    }
    for (size_t index = 0; index < scene->lights.count; index++) {
        const LightSource *light = &scene->lights.items[index];
        fuzz_require(is_none_or_below(light->image, scene->images.count) && is_finite(light->color));
    }
    for (size_t index = 0; index < scene->instances.count; index++) {
        fuzz_require(scene->instances.items[index].object < scene->object_count);
    }
}

static bool import_and_check(const char *path, Scene *scene) {
    Warnings warnings = {0};
    Error error = {0};
    const bool imported = import_scene(path, NULL, scene, &warnings, &error);
    fuzz_check_outcome(imported, &error);
    if (imported) {
        check_scene(scene);
    }
    return imported;
}

static void pose_and_check(Scene *scene, Moment moment) {
    const Animation *animation = &scene->animation;
    View view = scene->view;
    Warnings warnings = {0};
    Error error = {0};
    bool has_moved;
    const bool posed = animation->aim(animation->importer, moment, &view, &error) &&
                       scene_pose(scene, moment, &has_moved, &warnings, &error);
    fuzz_check_outcome(posed, &error);
    if (posed) {
        check_scene(scene);
    }
}

// Sharp, blurred, and past its end. A moment that fails must not spoil the next.
static void play_first_animation(const char *path) {
    Scene scene = scene_empty();
    scene.choices.wanted[OFFER_ANIMATION] = "0";
    if (import_and_check(path, &scene)) {
        const double seconds = scene.animation.seconds;
        pose_and_check(&scene, (Moment){.time = 0.3 * seconds});
        pose_and_check(&scene, (Moment){.time = 0.6 * seconds, .shutter = 0.1});
        pose_and_check(&scene, (Moment){.time = seconds + 1});
    }
    scene_free(&scene);
}

void fuzz_import(const char *path) {
    Scene scene = scene_empty();
    const bool is_animated = import_and_check(path, &scene) && scene.offers.names[OFFER_ANIMATION].count > 0;
    scene_free(&scene);
    if (is_animated) {
        play_first_animation(path);
    }
}
