// The realistic camera: its lens file, and the shape of its stop.
#ifndef IMPORT_PBRT_LENS_H
#define IMPORT_PBRT_LENS_H

#include "import/pbrt/parser.h"

// Its field of view follows from the film, and is left for the end.
void read_realistic(Parser *parser, View *view);

// Once the scene's images have been read.
bool finish_aperture(Parser *parser);

#endif
