// Places a camera for a model that has none.
#ifndef IMPORT_FRAMING_H
#define IMPORT_FRAMING_H

#include "scene/scene.h"

// For a scene of triangles. The subject stays in the picture from every side.
bool model_frame(Scene *scene, Error *error);

#endif
