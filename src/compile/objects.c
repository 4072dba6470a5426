#include "compile/objects.h"

bool objects_list(const Scene *scene, Objects *objects, Error *error) {
    *objects = (Objects){
        .meshes = memory_allocate(scene->meshes.count, sizeof *objects->meshes, error),
        .starts = memory_allocate((size_t)scene->object_count + 1, sizeof *objects->starts, error),
        .bounds = scene_object_bounds(scene, error),
    };
    if (!objects->meshes || !objects->starts || !objects->bounds) {
        return false;
    }
    // A counting sort: each start first becomes its object's end, and walks back as the meshes are placed.
    for (size_t mesh = 0; mesh < scene->meshes.count; mesh++) {
        objects->starts[scene->meshes.items[mesh].object]++;
    }
    for (uint32_t object = 0; object < scene->object_count; object++) {
        objects->starts[object + 1] += objects->starts[object];
    }
    for (size_t mesh = scene->meshes.count; mesh-- > 0;) {
        objects->meshes[--objects->starts[scene->meshes.items[mesh].object]] = (uint32_t)mesh;
    }
    return true;
}

void objects_free(Objects *objects) {
    free(objects->meshes);
    free(objects->starts);
    free(objects->bounds);
    *objects = (Objects){0};
}
