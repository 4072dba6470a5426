// The text of OBJ and MTL files, made safe for tinyobjloader, which reads what it cannot parse as 0.
#ifndef IMPORT_OBJ_TEXT_H
#define IMPORT_OBJ_TEXT_H

#include "base/files.h"

#ifdef __cplusplus
extern "C" {
#endif

// Stands for each space in the name of a material or of a library of them.
#define OBJ_SPACE_IN_NAME '\x1f'

// Checks the lines of numbers, joins continued lines, and gives keywords their usual letter case. Sets
// `*most_corners` to those of the largest face.
bool obj_text_read(const char *path, Bytes *text, size_t *most_corners, Error *error);

#ifdef __cplusplus
}
#endif

#endif
