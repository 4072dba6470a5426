#include "tests/support/testing.h"

#include "base/files.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

void check_near(double value, double expected, double tolerance, const char *name, const char *file,
                int line) {
    if (!(fabs(value - expected) <= tolerance)) {
        print_error("%s is %.9g, not %.9g within %.3g\n", name, value, expected, tolerance);
        _fail(file, line);
    }
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (!strstr(text, part)) {
        print_error("\"%s\" is not in: %.900s\n", part, text);
        _fail(file, line);
    }
}

void check_succeeds(bool succeeded, const Error *error, const char *file, int line) {
    if (!succeeded) {
        print_error("%s\n", error->message);
        _fail(file, line);
    }
}

int scratch_create(void **state) {
    char folder[] = "/tmp/evenray-test-XXXXXX";
    *state = mkdtemp(folder) ? strdup(folder) : NULL;
    return *state ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

int scratch_remove(void **state) {
    const int open_folder_limit = 16;
    const int result = nftw(*state, remove_entry, open_folder_limit, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return result;
}

Path scratch_path(void **state, const char *name) {
    Path path;
    snprintf(path.text, sizeof path.text, "%s/%s", (const char *)*state, name);
    return path;
}

Path scratch_write(void **state, const char *name, const char *text) {
    const Path path = scratch_path(state, name);
    Error error;
    assert_succeeds(file_write(path.text, text, strlen(text), &error), error);
    return path;
}

static Run run_after(const char *start, const char *format, va_list arguments) {
    char command[8192];
    const size_t used = (size_t)snprintf(command, sizeof command, "exec 2>&1; %s", start);
    vsnprintf(command + used, sizeof command - used, format, arguments);

    Run run = {0};
    FILE *pipe = popen(command, "r");
    assert_non_null(pipe);
    const size_t size = fread(run.output, 1, sizeof run.output - 1, pipe);
    run.output[size] = '\0';
    while (fgetc(pipe) != EOF) {
    }
    const int status = pclose(pipe);
    run.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    return run;
}

Run run_shell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const Run run = run_after("", format, arguments);
    va_end(arguments);
    return run;
}

Run run_evenray(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const Run run = run_after("\"${EVENRAY:-build/evenray}\" ", format, arguments);
    va_end(arguments);
    return run;
}

// Knuth's 64-bit linear congruential generator, of which only the top bits are good.
bool needs_missing_library(const char *scene_path) {
#ifdef WITH_NANOVDB
    const bool has_library = true;
#else
    const bool has_library = false;
#endif
    const bool is_missing = !has_library && strstr(scene_path, "nanovdb");
    if (is_missing) {
        print_message("[  SKIPPED ] %s\n", scene_path);
    }
    return is_missing;
}

float random_float(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (float)(*seed >> 40) * 0x1p-24F;
}
