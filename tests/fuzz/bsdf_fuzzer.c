// Fuzzes the reader of measured materials, and samples what it has read.
#include "tests/fuzz/fuzzing.h"

#include "import/rgl/measurement.h"
#include "kernels/material/measured.h"

static void sample_from(const Scene *scene, Vec3 outgoing, Vec3 wavelengths) {
    const Vec2 samples[] = {{0, 0}, {0.3F, 0.8F}, {ALMOST_ONE, ALMOST_ONE}};
    Measured model = measured_from(scene->material_values.items, scene->measurements.items, outgoing);
    model.wavelengths = wavelengths;
    for (size_t index = 0; index < COUNT_OF(samples); index++) {
        const BsdfSample sample = measured_sample(&model, outgoing, samples[index]);
        const BsdfValue value = measured_evaluate(&model, outgoing, make_vec3(0.6F, 0, 0.8F));
        fuzz_require(!(sample.weight.y < 0 || value.value.y < 0 || value.density < 0));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Scene scene = scene_empty();
    Error error = {0};
    const bool is_read = measurement_add(&scene, &(Bytes){(unsigned char *)data, size}, "a.bsdf", &error);
    fuzz_check_outcome(is_read, &error);
    if (is_read) {
        fuzz_require(is_finite(measurement_albedo(&scene, 0)));
        sample_from(&scene, make_vec3(0, 0, 1), splat(0));
        sample_from(&scene, make_vec3(-1, 0, 0), make_vec3(360, 550, 830));
        sample_from(&scene, make_vec3(0.48F, -0.64F, 0.6F), make_vec3(400, 500, 600));
    }
    scene_free(&scene);
    return 0;
}
