// Fuzzes the pbrt reader. It runs from the project's root, and copies the files that the seeds name.
#include "tests/fuzz/fuzzing.h"

#include "base/files.h"
#include "base/memory.h"

#include <string.h>

int LLVMFuzzerInitialize(int *argument_count, char ***arguments) {
    (void)argument_count;
    (void)arguments;
    static const char *const names[] = {"image.pfm", "mesh.ply", "numbers.txt", "part.pbrt"};
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        char path[64];
        snprintf(path, sizeof path, "tests/fuzz/seeds/pbrt/%s", names[index]);
        Bytes bytes;
        Error error;
        if (!file_read(path, &bytes, &error)) {
            fprintf(stderr, "%s; run the fuzzer from the project's root\n", error.message);
            abort();
        }
        fuzz_file(names[index], bytes.data, bytes.size);
        free(bytes.data);
    }
    return 0;
}

// Subdivision within its limit still takes more time and memory than a fuzzer allows.
static bool subdivides_deeply(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    bool is_deep = false;
    for (const char *name = text; name && (name = strcasestr(name, "levels")); name++) {
        is_deep |= strtod(name + strcspn(name, ".0123456789"), NULL) > 4;
    }
    free(text);
    return is_deep;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!subdivides_deeply(data, size)) {
        fuzz_import(fuzz_file("scene.pbrt", data, size));
    }
    return 0;
}
