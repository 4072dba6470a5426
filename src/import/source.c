// Reads a file whole, and inflates it if it is a .gz.
#include "import/source.h"

#include "base/memory.h"

#include <string.h>
#include <zlib.h>

enum {
    STEP_BYTES = 1 << 20,
    GZIP_WINDOW_BITS = 16 + MAX_WBITS, // the 16 asks for gzip's header
};

typedef ARRAY(unsigned char) ByteArray;

static bool starts_as_gzip(const unsigned char *data, size_t size) {
    return size >= 2 && data[0] == 0x1f && data[1] == 0x8b;
}

static bool inflate_all(z_stream *stream, const Bytes *packed, ByteArray *plain, Error *error) {
    size_t used = 0;
    for (;;) {
        if (!ARRAY_RESERVE(plain, STEP_BYTES + 1, error)) {
            return false;
        }
        const size_t left = packed->size - used;
        stream->next_in = packed->data + used;
        stream->avail_in = left < STEP_BYTES ? left : STEP_BYTES;
        stream->next_out = plain->items + plain->count;
        stream->avail_out = STEP_BYTES;
        int status = inflate(stream, Z_NO_FLUSH);
        used = (size_t)(stream->next_in - packed->data);
        plain->count += STEP_BYTES - stream->avail_out;

        if (plain->count > GZIP_FREE_BYTES + used * GZIP_GROWTH_LIMIT) {
            return FAIL_INPUT(error, "it grows more than %d times, the limit for a .gz; unpack it first",
                              GZIP_GROWTH_LIMIT);
        }
        if (status == Z_STREAM_END) {
            // Files that were joined after compression hold several streams.
            if (!starts_as_gzip(packed->data + used, packed->size - used)) {
                return true;
            }
            status = inflateReset(stream);
        }
        if (status == Z_MEM_ERROR) {
            return FAIL_SYSTEM(error, "out of memory");
        }
        if (status != Z_OK) {
            return FAIL_INPUT(error, "the compressed data is %s",
                              status == Z_BUF_ERROR ? "cut short" : "damaged");
        }
    }
}

static bool gunzip(const Bytes *packed, Bytes *bytes, Error *error) {
    z_stream stream = {0};
    if (inflateInit2(&stream, GZIP_WINDOW_BITS) != Z_OK) {
        return FAIL_SYSTEM(error, "out of memory");
    }
    ByteArray plain = {0};
    const bool done = inflate_all(&stream, packed, &plain, error);
    inflateEnd(&stream);
    if (!done) {
        free(plain.items);
        return false;
    }
    plain.items[plain.count] = 0;
    *bytes = (Bytes){plain.items, plain.count};
    return true;
}

bool source_read(const char *path, Bytes *bytes, Error *error) {
    Bytes stored;
    if (!file_read(path, &stored, error)) {
        return false;
    }
    // Browsers unpack a download and keep its name.
    if (!path_has_extension(path, ".gz") || !starts_as_gzip(stored.data, stored.size)) {
        *bytes = stored;
        return true;
    }
    const bool done = gunzip(&stored, bytes, error);
    free(stored.data);
    if (!done) {
        error_prepend(error, "cannot read %s: ", path);
    }
    return done;
}

size_t source_mark_length(const Bytes *bytes) {
    return bytes->size >= 3 && memcmp(bytes->data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}
