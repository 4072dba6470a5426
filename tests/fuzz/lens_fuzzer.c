// Fuzzes lens files, and traces rays through those that are accepted.
#include "tests/fuzz/fuzzing.h"

#include "compile/compile.h"
#include "import/import.h"
#include "kernels/camera/lens.h"

static const char SCENE[] =
    "Camera \"realistic\" \"string lensfile\" \"lens.dat\" \"float aperturediameter\" 5 WorldBegin";

static void trace_rays(const Scene *scene) {
    const Camera camera = compile_camera(&scene->view);
    const Vec2 points[] = {{0, 0}, camera.corner, {camera.corner.x / 2, 0}};
    const Vec2 samples[] = {{0.5F, 0.5F}, {0, 0.4F}, {0.7F, 0.3F}};
    for (size_t index = 0; index < COUNT_OF(points) * COUNT_OF(samples); index++) {
        const LensSample found =
            lens_sample(&scene->lens->tables, &camera.lens, points[index / COUNT_OF(samples)],
                        samples[index % COUNT_OF(samples)]);
        fuzz_require(found.weight >= 0 && found.weight < INFINITY);
        fuzz_require(found.weight == 0 || is_finite(add(found.ray.origin, found.ray.direction)));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_file("lens.dat", data, size);
    const char *path = fuzz_file("scene.pbrt", (const uint8_t *)SCENE, strlen(SCENE));
    Scene scene = scene_empty();
    Warnings warnings = {0};
    Error error = {0};
    const bool is_read = import_scene(path, NULL, &scene, &warnings, &error);
    fuzz_check_outcome(is_read, &error);
    if (is_read) {
        trace_rays(&scene);
    }
    scene_free(&scene);
    return 0;
}
