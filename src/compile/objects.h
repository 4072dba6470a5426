// Which meshes make up each object.
#ifndef COMPILE_OBJECTS_H
#define COMPILE_OBJECTS_H

#include "scene/shapes.h"

// Object o has meshes[starts[o]] up to meshes[starts[o + 1]], in rising order.
typedef struct {
    uint32_t *meshes;
    uint32_t *starts;
    Box *bounds;
} Objects;

// Free the result also after a failure.
bool objects_list(const Scene *scene, Objects *objects, Error *error);
void objects_free(Objects *objects);

#endif
