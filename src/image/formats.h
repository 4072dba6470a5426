// The readers and writers of single formats, for read.c and write.c. Their messages do not name the file.
#ifndef IMAGE_FORMATS_H
#define IMAGE_FORMATS_H

#include "image/image.h"

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

bool image_check_size(int64_t width, int64_t height, Error *error);

// PNG, JPEG, TGA, BMP and HDR.
bool stb_decode(const unsigned char *data, size_t size, ImageFileKind kind, Image *image, Error *error);
bool exr_decode(const unsigned char *data, size_t size, Image *image, Error *error);
bool pfm_decode(const unsigned char *data, size_t size, Image *image, Error *error);

// Failed writes are left in the stream's error flag. EXR and PFM take linear floats.
bool png_encode(const Image *image, FILE *stream, Error *error);
bool exr_encode(const Image *image, const ImageExtras *extras, FILE *stream, Error *error);
void pfm_encode(const Image *image, FILE *stream);

#ifdef __cplusplus
}
#endif

#endif
