// Fuzzes the PFM reader.
#include "tests/fuzz/fuzzing.h"

#include "image/image.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2 || data[0] != 'P' || (data[1] != 'F' && data[1] != 'f')) {
        return 0; // it would go to another reader
    }
    Image image;
    Error error = {0};
    fuzz_check_outcome(image_decode(data, size, "image", &image, &error), &error);
    image_free(&image);
    return 0;
}
