// Any bytes as a checkpoint give a record or an error. The checksum is mended first, or little would get past
// it.
#include "render/checkpoint.h"
#include "tests/fuzz/fuzzing.h"

#include <libdeflate.h>
#include <stdlib.h>

enum {
    CHECKSUM_OFFSET = 12,
    CHECKED_OFFSET = 16,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *bytes = size > CHECKED_OFFSET ? malloc(size) : NULL;
    if (!bytes) {
        return 0;
    }
    memcpy(bytes, data, size);
    const uint32_t checksum = libdeflate_crc32(0, bytes + CHECKED_OFFSET, size - CHECKED_OFFSET);
    memcpy(bytes + CHECKSUM_OFFSET, &checksum, sizeof checksum);

    FILE *stream = fmemopen(bytes, size, "rb");
    if (stream) {
        RenderIdentity identity;
        FilmRecord record;
        Error error = {0};
        const bool succeeded = checkpoint_read_stream(stream, &identity, &record, &error);
        fuzz_check_outcome(succeeded, &error);
        if (succeeded) {
            film_pixel_merge(&record.pixels[0], &record.pixels[record_pixel_count(&record) - 1]);
            identity_check(&identity, &(RenderIdentity){0}, &error);
        }
        record_free(&record);
        fclose(stream);
    }
    free(bytes);
    return 0;
}
