// What can be settled only when the whole scene has been read.
#ifndef IMPORT_PBRT_FINISH_H
#define IMPORT_PBRT_FINISH_H

#include "import/pbrt/parser.h"

// Builds the materials, turns symbols into indices, and reads the meshes and images that are still waiting.
bool finish_scene(Parser *parser);

#endif
