// What shapes need of area lights.
#ifndef IMPORT_PBRT_LIGHTS_H
#define IMPORT_PBRT_LIGHTS_H

#include "import/pbrt/parser.h"

// Each of a mesh's faces emits a light's "power", and not each of the triangles that they became.
bool share_power(Parser *parser, Mesh *mesh, size_t face_count);

#endif
