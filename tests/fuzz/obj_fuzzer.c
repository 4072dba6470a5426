// Fuzzes the OBJ and MTL reader. Each file skips the other's lines, so one text serves as both.
#include "tests/fuzz/fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_file("model.mtl", data, size);
    fuzz_import(fuzz_file("model.obj", data, size));
    return 0;
}
