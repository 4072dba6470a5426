// Reads a measured material from one of the Realistic Graphics Lab's spectral .bsdf files.
#ifndef IMPORT_RGL_MEASUREMENT_H
#define IMPORT_RGL_MEASUREMENT_H

#include "base/files.h"
#include "scene/scene.h"

// Stated limits.
enum {
    MEASURED_VALUE_LIMIT = 1 << 30, // of all a scene's tables together
    MEASURED_SIDE_LIMIT = 4096,     // of any one dimension
};

// It becomes the scene's last. `path` is for messages.
bool measurement_add(Scene *scene, const Bytes *file, const char *path, Error *error);

// An estimate, for a viewer at 45 degrees.
Vec3 measurement_albedo(const Scene *scene, uint32_t measurement);

#endif
