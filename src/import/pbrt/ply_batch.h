// Reads a scene's PLY files several at a time, on all threads.
#ifndef IMPORT_PBRT_PLY_BATCH_H
#define IMPORT_PBRT_PLY_BATCH_H

#include "import/pbrt/parser.h"

// Takes over the mesh's path. A full batch is read at once.
bool ply_batch_add(Parser *parser, PendingMesh pending);

// Reads those that wait, and adds them to the scene in the order in which they came.
bool ply_batch_flush(Parser *parser);

#endif
