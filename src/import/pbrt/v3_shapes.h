// The shapes that only pbrt-v3 has, as triangles. After a failure there is nothing to free.
#ifndef IMPORT_PBRT_V3_SHAPES_H
#define IMPORT_PBRT_V3_SHAPES_H

#include "import/pbrt/parser.h"

bool read_cone(Parser *parser, Triangles *triangles);
bool read_paraboloid(Parser *parser, Triangles *triangles);
bool read_hyperboloid(Parser *parser, Triangles *triangles);
bool read_height_field(Parser *parser, Triangles *triangles);
bool read_nurbs(Parser *parser, Triangles *triangles);

#endif
