// Reads the bytes of a scene or mesh file, which may be compressed.
#ifndef IMPORT_SOURCE_H
#define IMPORT_SOURCE_H

#include "base/files.h"

// Past its first GZIP_FREE_BYTES, no stretch from the start of a .gz may grow more than GZIP_GROWTH_LIMIT
// times. Meshes and scene text grow 3 to 30 times.
enum {
    GZIP_FREE_BYTES = 64 << 20,
    GZIP_GROWTH_LIMIT = 200,
};

// The whole file, through zlib if its name ends in .gz. Several threads may read at once.
bool source_read(const char *path, Bytes *bytes, Error *error);

// The length of the UTF-8 byte-order mark at the start: 3 or 0.
size_t source_mark_length(const Bytes *bytes);

#endif
