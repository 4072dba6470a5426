// Writes an image in the format that its file's extension names.
#include "base/files.h"
#include "image/formats.h"

static bool check_extension(const char *path, Error *error) {
    if (path_has_extension(path, ".png") || path_has_extension(path, ".exr") ||
        path_has_extension(path, ".pfm")) {
        return true;
    }
    return FAIL_INPUT(error, "cannot write %s: the name must end in .png, .exr or .pfm", path);
}

bool image_check_output(const char *path, Error *error) {
    return check_extension(path, error) && output_check(path, error);
}

static bool encode(const char *path, const Image *image, const ImageExtras *extras, FILE *stream,
                   Error *error) {
    if (path_has_extension(path, ".png")) {
        return png_encode(image, stream, error);
    }
    Image linear = {0};
    if (image->bytes || image->is_encoded) {
        if (!image_to_linear_rgb(image, &linear, error)) {
            return false;
        }
        image = &linear;
    }
    bool encoded = true;
    if (path_has_extension(path, ".exr")) {
        encoded = exr_encode(image, extras, stream, error);
    } else {
        pfm_encode(image, stream);
    }
    image_free(&linear);
    return encoded;
}

bool image_write_with_extras(const char *path, const Image *image, const ImageExtras *extras, Error *error) {
    OutputFile output;
    if (!check_extension(path, error) || !output_open(&output, path, error)) {
        return false;
    }
    if (!encode(path, image, extras, output.stream, error)) {
        output_discard(&output);
        error_prepend(error, "cannot write %s: ", path);
        return false;
    }
    return output_commit(&output, error);
}

bool image_write(const char *path, const Image *image, Error *error) {
    return image_write_with_extras(path, image, &(ImageExtras){0}, error);
}
