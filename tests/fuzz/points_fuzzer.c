// Fuzzes the readers of users' points.
#include "tests/fuzz/fuzzing.h"

#include "lab/point_file.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Error error = {0};
    unsigned char *text = memory_allocate(size + 1, 1, &error);
    if (!text) {
        abort();
    }
    memcpy(text, data, size);
    PointSet points;
    const bool decoded = points_decode(text, size, "points", &points, &error);
    fuzz_check_outcome(decoded, &error);
    if (decoded && point_set_count(&points) * points.dimensions != points.values.count) {
        abort();
    }
    free(points.values.items);
    free(text);
    return 0;
}
