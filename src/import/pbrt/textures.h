// Adding textures to the scene. After a failure, each function gives a constant.
#ifndef IMPORT_PBRT_TEXTURES_H
#define IMPORT_PBRT_TEXTURES_H

#include "import/pbrt/parser.h"

ColorSlot add_texture(Parser *parser, const Texture *texture);

// Adds a texture only if both vary.
ColorSlot multiply_slots(Parser *parser, ColorSlot a, ColorSlot b);

// pbrt lets a scene choose the encoding of a PNG. Every other format has its own.
bool image_obeys_encoding(const Parser *parser, uint32_t image);

#endif
