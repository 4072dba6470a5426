// Writes 8-bit sRGB PNG through stb_image_write.
#include "base/memory.h"
#include "image/color.h"
#include "image/formats.h"

#include <pthread.h>
#include <stb/stb_image_write.h>

// stb_image_write would try all five filters on each row. Its choice is a global, so it is set only once.
static void choose_filter(void) {
    enum {
        FILTER_UP = 2
    };
    stbi_write_force_png_filter = FILTER_UP;
}

static void write_to_stream(void *stream, void *data, int size) {
    fwrite(data, 1, size, stream);
}

static void quantise(const Image *image, uint8_t *bytes) {
    const size_t count = image_pixel_count(image) * image->channels;
    if (!image->is_encoded) {
        srgb_encode_bytes(image->floats, bytes, count);
    }
    // What is not to be encoded: everything, or alpha alone.
    const bool has_alpha = image->channels % 2 == 0;
    if (image->is_encoded || has_alpha) {
        const size_t step = image->is_encoded ? 1 : image->channels;
        for (size_t index = step - 1; index < count; index += step) {
            bytes[index] = (uint8_t)(255 * clamp_to_unit(image->floats[index]) + 0.5f);
        }
    }
}

bool png_encode(const Image *image, FILE *stream, Error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_filter);

    uint8_t *quantised = NULL;
    if (!image->bytes) {
        quantised = memory_allocate(image_pixel_count(image), image->channels, error);
        if (!quantised) {
            return false;
        }
        quantise(image, quantised);
    }
    const int written = stbi_write_png_to_func(write_to_stream, stream, (int)image->width, (int)image->height,
                                               (int)image->channels, quantised ? quantised : image->bytes, 0);
    free(quantised);
    return written || FAIL_SYSTEM(error, "out of memory");
}
