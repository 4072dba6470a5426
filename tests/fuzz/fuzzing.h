// What the fuzzers share. Each defines LLVMFuzzerTestOneInput().
#ifndef TESTS_FUZZ_FUZZING_H
#define TESTS_FUZZ_FUZZING_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Writes the bytes into a scratch folder that goes when the process exits. The path lasts until the next
// call.
const char *fuzz_file(const char *name, const uint8_t *data, size_t size);

// Aborts unless it holds.
void fuzz_require(bool condition);

// Aborts unless the call succeeded or said why not.
void fuzz_check_outcome(bool succeeded, const Error *error);

// Imports the file, and aborts if the scene has an index that names nothing. If it has animations, the first
// is posed and checked too.
void fuzz_import(const char *path);

#endif
