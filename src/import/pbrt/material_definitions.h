// Keeps materials as they were written until the textures that they name are known.
#ifndef IMPORT_PBRT_MATERIAL_DEFINITIONS_H
#define IMPORT_PBRT_MATERIAL_DEFINITIONS_H

#include "import/pbrt/parser.h"

// The symbol of the current shape's material, or NONE after a refusal. In pbrt-v3, the shape's unused
// parameters override the material's.
uint32_t material_for_shape(Parser *parser);

// Adds every definition to the scene.
bool build_materials(Parser *parser);

#endif
