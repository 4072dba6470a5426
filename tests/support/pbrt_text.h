// Importing a pbrt scene from a string, in a test that has a scratch folder.
#ifndef TESTS_SUPPORT_PBRT_TEXT_H
#define TESTS_SUPPORT_PBRT_TEXT_H

#include "import/import.h"
#include "import/pbrt/pbrt.h"
#include "tests/support/testing.h"

#define assert_vector(vector, x_value, y_value, z_value, tolerance) \
    do {                                                            \
        assert_near((vector).x, x_value, tolerance);                \
        assert_near((vector).y, y_value, tolerance);                \
        assert_near((vector).z, z_value, tolerance);                \
    } while (0)

// Fails the test on an error or a warning.
static inline Scene import_text(void **state, const char *text) {
    Scene scene = scene_empty();
    Warnings warnings = {0};
    Error error = {0};
    assert_succeeds(
        import_scene(scratch_write(state, "scene.pbrt", text).text, NULL, &scene, &warnings, &error), error);
    assert_string_equal(warnings.count > 0 ? warnings.items[0].message : "", "");
    return scene;
}

// Fails the test unless there is just one kind of warning, with these words in it.
static inline Scene import_with_warning(void **state, const char *text, const char *words) {
    Scene scene = scene_empty();
    Warnings warnings = {0};
    Error error = {0};
    assert_succeeds(
        import_scene(scratch_write(state, "scene.pbrt", text).text, NULL, &scene, &warnings, &error), error);
    assert_contains(warnings.items[0].message, words);
    assert_int_equal(warnings.count, 1);
    return scene;
}

// Fails the test unless the scene is refused as bad input, with these words.
static inline void assert_import_refused(const char *path, const char *words) {
    Scene scene = scene_empty();
    Warnings warnings = {0};
    Error error = {0};
    const bool imported = import_scene(path, NULL, &scene, &warnings, &error);
    scene_free(&scene);
    assert_contains(imported ? "no error" : error.message, words);
    assert_int_equal(error.kind, ERROR_INPUT);
}

static inline const Material *material_of(const Scene *scene, size_t mesh) {
    assert_true(mesh < scene->meshes.count);
    return &scene->materials.items[scene->meshes.items[mesh].material];
}

#endif
