// Fuzzes the glTF and GLB reader, and the player of its animations.
#include "tests/fuzz/fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_import(fuzz_file("model.gltf", data, size));
    return 0;
}
