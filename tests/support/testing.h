// cmocka, and what most tests need besides: scratch folders and running the program.
#ifndef TESTS_SUPPORT_TESTING_H
#define TESTS_SUPPORT_TESTING_H

#include "base/error.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#include <cmocka.h>

// Unlike assert_float_equal, it compares doubles and fails on NaN.
#define assert_near(value, expected, tolerance) \
    check_near((value), (expected), (tolerance), #value, __FILE__, __LINE__)
void check_near(double value, double expected, double tolerance, const char *name, const char *file,
                int line);

#define assert_contains(text, part) check_contains((text), (part), __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);

// Fails with the error's message.
#define assert_succeeds(call, error) check_succeeds((call), &(error), __FILE__, __LINE__)
void check_succeeds(bool succeeded, const Error *error, const char *file, int line);

typedef struct {
    char text[1024];
} Path;

// A test declared with this has a new, empty folder as its state.
#define scratch_test(function) cmocka_unit_test_setup_teardown(function, scratch_create, scratch_remove)
int scratch_create(void **state);
int scratch_remove(void **state);
Path scratch_path(void **state, const char *name);
Path scratch_write(void **state, const char *name, const char *text);

typedef struct {
    int status;
    char output[1 << 16]; // standard output and standard error together, cut to fit
} Run;

Run run_shell(const char *format, ...) PRINTF_LIKE(1);

// Runs $EVENRAY with these arguments, which a shell reads.
Run run_evenray(const char *format, ...) PRINTF_LIKE(1);

// Whether the scene has "nanovdb" in its path, and the build is without that library. If so it says so.
bool needs_missing_library(const char *scene_path);

// The next of a seeded sequence of numbers in [0, 1).
float random_float(uint64_t *seed);

#ifdef __cplusplus
}
#endif

#endif
