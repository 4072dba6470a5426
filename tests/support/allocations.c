// Stands between base/memory.c and the C library, by way of the linker's --wrap (make/allocations.mk).
#include "tests/support/allocations.h"

#include "import/import.h"
#include "tests/support/testing.h"

void *__real_calloc(size_t count, size_t size);
void *__real_reallocarray(void *memory, size_t count, size_t size);
void __real_free(void *memory);

// Only one thread allocates while it is watching.
static struct {
    bool is_watching;
    size_t calls;
    size_t failing_call;
    void *live[4096];
    size_t live_count;
} watch;

static bool must_fail(void) {
    return watch.is_watching && watch.calls++ == watch.failing_call;
}

static void *remember(void *memory) {
    if (watch.is_watching && memory) {
        assert_true(watch.live_count < COUNT_OF(watch.live));
        watch.live[watch.live_count++] = memory;
    }
    return memory;
}

static void forget(const void *memory) {
    for (size_t index = 0; watch.is_watching && index < watch.live_count; index++) {
        if (watch.live[index] == memory) {
            watch.live[index] = watch.live[--watch.live_count];
        }
    }
}

void *__wrap_calloc(size_t count, size_t size) {
    return must_fail() ? NULL : remember(__real_calloc(count, size));
}

void *__wrap_reallocarray(void *memory, size_t count, size_t size) {
    if (must_fail()) {
        return NULL;
    }
    forget(memory);
    return remember(__real_reallocarray(memory, count, size));
}

void __wrap_free(void *memory) {
    forget(memory);
    __real_free(memory);
}

void assert_import_survives_each_failed_allocation(const char *path) {
    for (watch.failing_call = 0;; watch.failing_call++) {
        Scene scene = scene_empty();
        Warnings warnings = {0};
        Error error = {0};
        watch.calls = 0;
        watch.is_watching = true;
        const bool imported = import_scene(path, 1, &scene, &warnings, &error);
        scene_free(&scene);
        watch.is_watching = false;

        assert_int_equal(watch.live_count, 0);
        if (watch.calls <= watch.failing_call) {
            assert_succeeds(imported, error);
            assert_true(watch.calls > 0);
            return;
        }
        assert_false(imported);
        assert_contains(error.message, "out of memory");
        assert_int_equal(error.kind, ERROR_SYSTEM);
    }
}
