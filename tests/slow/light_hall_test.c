// A hall with 10,000 small lights: the light tree's variance against that of choosing lights by power.
#include "render/render.h"
#include "tests/support/testing.h"

#include <stdio.h>

enum {
    LIGHT_COUNT = 10000,
    PILLAR_COUNT = 12,
    SAMPLES = 32,
};

// The camera looks down a hall of 20 x 6 x 60 with two rows of pillars.
static const char HALL[] =
    "LookAt 10 2 1  10 1 30  0 1 0\n"
    "Camera \"perspective\" \"float fov\" 50\n"
    "Film \"rgb\" \"integer xresolution\" 96 \"integer yresolution\" 54\n"
    "Integrator \"path\" \"integer maxdepth\" 5\n"
    "WorldBegin\n"
    "Shape \"trianglemesh\" \"point3 P\" [0 0 0  20 0 0  20 6 0  0 6 0  0 0 60  20 0 60  20 6 60  0 6 60]\n"
    "  \"integer indices\" [0 1 2 0 2 3  4 5 6 4 6 7  0 1 5 0 5 4  3 2 6 3 6 7  0 3 7 0 7 4  1 2 6 1 6 5]\n";

// The lights hang at any height and shine away from the camera, whose own rays would otherwise add the same
// noise to both methods. Their radiances span a factor of 30.
static void write_hall(const char *path) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(HALL, file);
    for (int pillar = 0; pillar < PILLAR_COUNT; pillar++) {
        fprintf(file,
                "AttributeBegin Translate %d 0 %d Rotate -90 1 0 0\n"
                "Shape \"cylinder\" \"float radius\" 0.4 \"float zmin\" 0 \"float zmax\" 6 AttributeEnd\n",
                6 + 8 * (pillar % 2), 8 + 9 * (pillar / 2));
    }
    uint64_t seed = 1;
    for (int light = 0; light < LIGHT_COUNT; light++) {
        float draws[5];
        for (size_t index = 0; index < COUNT_OF(draws); index++) {
            draws[index] = random_float(&seed);
        }
        fprintf(file,
                "AttributeBegin AreaLightSource \"diffuse\" \"float scale\" %g Translate %g %g %g Rotate %g "
                "1 0 0\n"
                "Shape \"trianglemesh\" \"point3 P\" [0 0 0  0.02 0 0  0 0.02 0] AttributeEnd\n",
                50 * powf(30, draws[0]), 1 + 18 * draws[1], 2.5F + 3 * draws[2], 2 + 57 * draws[3],
                80 * draws[4]);
    }
    assert_int_equal(fclose(file), 0);
}

// Clusters that are all alike but for their power are chosen by it. The CPU reads these very tables.
static void choose_by_power(const LightTables *lights) {
    const float everywhere = 1e6F;
    for (uint32_t index = 0; index < lights->leaf_count; index++) {
        for (uint32_t place = lights->locals[index].cluster; place != NONE;
             place = lights->clusters[place].parent) {
            LightCluster *cluster = (LightCluster *)&lights->clusters[place];
            cluster->centre = cluster->axis = splat(0);
            cluster->half_size = splat(everywhere);
            cluster->spread = square(everywhere);
            cluster->thickness = everywhere;
            cluster->slack = 0;
        }
    }
}

static RenderResult rendered(Renderer *renderer, uint32_t seed) {
    Error error = {0};
    RenderSettings settings = render_settings_default(&renderer->scene.view);
    settings.end_sample = SAMPLES;
    RenderResult result;
    assert_succeeds(render_choose_sampler(renderer, NULL, seed, &settings, &error), error);
    assert_succeeds(render(renderer, &settings, &result, &error), error);
    return result;
}

typedef struct {
    double mean;
    double relative_variance;
} Noise;

static Noise noise_between_seeds(Renderer *renderer) {
    RenderResult results[] = {rendered(renderer, 1), rendered(renderer, 2)};
    const size_t count = 3 * image_pixel_count(&results[0].images.image);
    Noise noise = {0};
    for (size_t index = 0; index < count; index++) {
        const double first = results[0].images.image.floats[index];
        const double second = results[1].images.image.floats[index];
        const double mean = (first + second) / 2;
        noise.mean += mean / (double)count;
        noise.relative_variance += pow(first - second, 2) / 2 / (mean * mean + 0.01) / (double)count;
    }
    render_result_free(&results[0]);
    render_result_free(&results[1]);
    return noise;
}

static void the_tree_has_at_most_a_quarter_of_the_variance(void **state) {
    const Path path = scratch_path(state, "hall.pbrt");
    write_hall(path.text);
    Error error = {0};
    Renderer renderer;
    const RendererSource source = {.path = path.text, .device = {.kind = DEVICE_CPU, .thread_count = 2}};
    assert_succeeds(renderer_open(&renderer, &source, &error), error);
    assert_int_equal(renderer.compiled.tables.lights.leaf_count, LIGHT_COUNT);

    const Noise by_tree = noise_between_seeds(&renderer);
    choose_by_power(&renderer.compiled.tables.lights);
    const Noise by_power = noise_between_seeds(&renderer);
    print_message("relative variance: %.4f by the tree, %.4f by power\n", by_tree.relative_variance,
                  by_power.relative_variance);
    assert_near(by_tree.mean, by_power.mean, 0.04 * by_tree.mean);
    assert_near(by_tree.relative_variance, 0, by_power.relative_variance / 4);
    renderer_close(&renderer);
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(the_tree_has_at_most_a_quarter_of_the_variance)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
