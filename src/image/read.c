// Recognises an image's format by its content, and hands it to that format's reader.
#include "base/files.h"
#include "base/memory.h"
#include "image/formats.h"

#include <string.h>

static const struct {
    const char *start;
    ImageFileKind kind;
} signatures[] = {
    {"\x89PNG", IMAGE_FILE_PNG}, {"\xff\xd8", IMAGE_FILE_JPEG}, {"BM", IMAGE_FILE_BMP},
    {"#?", IMAGE_FILE_HDR},      {"v/1\x01", IMAGE_FILE_EXR},   {"PF", IMAGE_FILE_PFM},
    {"Pf", IMAGE_FILE_PFM},
};

static ImageFileKind recognise(const void *data, size_t size) {
    for (size_t index = 0; index < COUNT_OF(signatures); index++) {
        const size_t length = strlen(signatures[index].start);
        if (size >= length && memcmp(data, signatures[index].start, length) == 0) {
            return signatures[index].kind;
        }
    }
    return IMAGE_FILE_TGA; // the one format with no signature
}

bool image_decode(const void *data, size_t size, const char *name, Image *image, Error *error) {
    *image = (Image){0};
    const ImageFileKind kind = recognise(data, size);
    const bool decoded = kind == IMAGE_FILE_EXR   ? exr_decode(data, size, image, error)
                         : kind == IMAGE_FILE_PFM ? pfm_decode(data, size, image, error)
                                                  : stb_decode(data, size, kind, image, error);
    if (!decoded) {
        image_free(image);
        error_prepend(error, "cannot read %s: ", name);
        return false;
    }
    image->file_kind = kind;
    return true;
}

bool image_read(const char *path, Image *image, Error *error) {
    *image = (Image){0};
    Bytes bytes;
    if (!file_read(path, &bytes, error)) {
        return false;
    }
    const bool decoded = image_decode(bytes.data, bytes.size, path, image, error);
    free(bytes.data);
    return decoded;
}
