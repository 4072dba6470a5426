// Makes two images of any kinds comparable.
#include "image/color.h"
#include "image/metrics.h"

#include <math.h>
#include <string.h>

static bool copy_region(const Image *source, ImageRegion region, Image *copy, Error *error) {
    if (region.width == 0) {
        return image_to_linear_rgb(source, copy, error);
    }
    Image whole;
    const bool copied = image_to_linear_rgb(source, &whole, error) && image_crop(&whole, region, copy, error);
    image_free(&whole);
    return copied;
}

bool image_copy_rgb(const Image *source, ImageRegion region, Image *copy, Error *error) {
    Image undecoded = *source;
    undecoded.is_encoded = false;
    const bool copied = copy_region(&undecoded, region, copy, error);
    copy->is_encoded = source->is_encoded;
    return copied;
}

static bool count_unless_finite(const float color[3], size_t *nan_pixels, size_t *infinite_pixels) {
    if (isfinite(color[0]) && isfinite(color[1]) && isfinite(color[2])) {
        return true;
    }
    ++*(isnan(color[0]) || isnan(color[1]) || isnan(color[2]) ? nan_pixels : infinite_pixels);
    return false;
}

static void remove_bad_pixels(ImagePair *pair) {
    for (size_t pixel = 0; pixel < image_pixel_count(&pair->image); pixel++) {
        float *colors[2] = {pair->reference.floats + 3 * pixel, pair->image.floats + 3 * pixel};
        bool is_finite = true;
        for (int side = 0; side < 2; side++) {
            is_finite &=
                count_unless_finite(colors[side], &pair->nan_pixels[side], &pair->infinite_pixels[side]);
        }
        pair->finite_pixels += is_finite;
        for (int side = 0; side < 2 && !is_finite; side++) {
            memset(colors[side], 0, 3 * sizeof(float));
        }
    }
}

bool check_same_size(const Image *reference, const char *reference_name, const Image *image, const char *name,
                     Error *error) {
    if (reference->width != image->width || reference->height != image->height) {
        return FAIL_INPUT(error, "the sizes differ: %s is %ux%u and %s is %ux%u", reference_name,
                          reference->width, reference->height, name, image->width, image->height);
    }
    return true;
}

bool pair_create(ImagePair *pair, const Image *reference, const char *reference_name, const Image *image,
                 const char *name, ImageRegion region, Error *error) {
    *pair = (ImagePair){.kind = reference->is_encoded != image->is_encoded ? PAIR_MIXED
                                : image->is_encoded                        ? PAIR_ENCODED
                                                                           : PAIR_LINEAR};
    if (!check_same_size(reference, reference_name, image, name, error)) {
        return false;
    }
    bool copied = copy_region(reference, region, &pair->reference, error) &&
                  copy_region(image, region, &pair->image, error);
    if (copied && pair->kind == PAIR_ENCODED) {
        copied = image_copy_rgb(reference, region, &pair->stored[0], error) &&
                 image_copy_rgb(image, region, &pair->stored[1], error);
    }
    if (!copied) {
        pair_free(pair);
        return false;
    }
    remove_bad_pixels(pair);
    if (pair->kind == PAIR_MIXED) {
        float *unbounded = image->is_encoded ? pair->reference.floats : pair->image.floats;
        for (size_t index = 0; index < 3 * image_pixel_count(&pair->image); index++) {
            unbounded[index] = clamp_to_unit(unbounded[index]);
        }
    }
    return true;
}

void pair_free(ImagePair *pair) {
    image_free(&pair->reference);
    image_free(&pair->image);
    image_free(&pair->stored[0]);
    image_free(&pair->stored[1]);
}
