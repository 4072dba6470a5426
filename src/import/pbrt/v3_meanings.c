#include "import/pbrt/v3_meanings.h"

#include <float.h>

// Only triangles have alpha. They are cut away where it is 0, and whole elsewhere.
static void settle_alpha(Mesh *mesh) {
    if ((mesh->flags & MESH_LACKS_TRIANGLES) || (mesh->alpha.texture == NONE && mesh->alpha.value > 0)) {
        mesh->alpha = constant_float(1);
        mesh->flags &= ~(uint32_t)MESH_HAS_ALPHA;
    } else if (mesh->alpha.texture != NONE) {
        mesh->alpha_cutoff = FLT_MIN;
    }
}

bool v3_settle_mesh(Scene *scene, Mesh *mesh, uint32_t *clear_material, Error *error) {
    settle_alpha(mesh);
    if (mesh->emitter == NONE || scene->materials.items[mesh->material].kind != MATERIAL_INTERFACE) {
        return true;
    }
    // An emitter with no material shines, and rays go on through it: as through a pane that reflects nothing.
    if (*clear_material == NONE) {
        Material clear = material_default(MATERIAL_THIN_DIELECTRIC);
        clear.index = 1;
        *clear_material = (uint32_t)scene->materials.count;
        if (!ARRAY_PUSH(&scene->materials, clear, error)) {
            return false;
        }
    }
    mesh->material = *clear_material;
    return true;
}

// A texture may read the same file, and does undo its gamma, so the light gets a copy.
static bool add_undecoded_copy(Scene *scene, uint32_t source, Error *error) {
    if (!ARRAY_PUSH(&scene->images, (SceneImage){0}, error)) {
        return false;
    }
    const SceneImage *original = &scene->images.items[source];
    SceneImage *copy = &scene->images.items[scene->images.count - 1];
    Image undecoded = original->pixels;
    undecoded.is_encoded = false;
    return (copy->path = memory_print(error, "%s", original->path)) &&
           image_to_linear_rgb(&undecoded, &copy->pixels, error);
}

bool v3_settle_light_images(Scene *scene, Error *error) {
    uint32_t *copies = memory_allocate(scene->images.count, sizeof *copies, error); // 0 until one is made
    bool done = copies != NULL;
    for (size_t index = 0; done && index < scene->lights.count; index++) {
        uint32_t *image = &scene->lights.items[index].image;
        const ImageFileKind kind =
            *image == NONE ? IMAGE_FILE_EXR : scene->images.items[*image].pixels.file_kind;
        if (kind != IMAGE_FILE_PNG && kind != IMAGE_FILE_TGA) {
            continue;
        }
        if (copies[*image] == 0) {
            copies[*image] = (uint32_t)scene->images.count;
            done = add_undecoded_copy(scene, *image, error);
        }
        *image = copies[*image];
    }
    free(copies);
    return done;
}
