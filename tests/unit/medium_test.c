// Media against the closed forms of their transmittance, scattering and emission.
#include "compile/compile.h"
#include "kernels/medium/medium.h"
#include "tests/support/testing.h"

enum {
    WALK_COUNT = 60000
};

typedef struct {
    Vec3 passed, scattered, emitted, transmitted;
    double scattering_distance; // weighted by the first channel
} Means;

static Means mean_travel(Medium medium, const MediumCell *cells, Ray ray, int count) {
    const Scene scene = {
        .media = {&medium, 1, 1},
        .medium_cells = {(MediumCell *)cells, (size_t)medium.size[0] * medium.size[1] * medium.size[2], 0}};
    CompiledScene compiled = {.scene = &scene};
    Error error;
    assert_succeeds(compile_media(&compiled, &error), error);
    Means means = {0};
    const float share = 1 / (float)count;
    for (int walk = 0; walk < count; walk++) {
        RandomStream stream = {hash_bits((uint32_t)walk)};
        const MediumEvent event =
            medium_travel(&compiled.tables, 0, &ray, make_vec3(0.5F, 1, 0.7F), &stream, BAND_OF_RGB);
        Vec3 *sum = event.scattered ? &means.scattered : &means.passed;
        *sum = add_scaled(*sum, event.weight, share);
        means.scattering_distance += event.scattered ? event.distance * event.weight.x * share : 0;
        means.emitted = add_scaled(means.emitted, event.emitted, share);
        means.transmitted = add_scaled(
            means.transmitted, medium_transmittance(&compiled.tables, 0, &ray, &stream, BAND_OF_RGB), share);
    }
    compiled_free(&compiled);
    return means;
}

static Medium colored_medium(void) {
    return (Medium){.absorption = {0.1F, 0.8F, 0.3F},
                    .scattering = {1.5F, 0.2F, 0},
                    .emission = {1, 2, 0.5F},
                    .from_world = transform_identity()};
}

// For a medium whose coefficients have one ratio everywhere; `thickness` is the integral of its density.
static void assert_closed_form(Means means, const Medium *medium, double thickness) {
    for (int channel = 0; channel < 3; channel++) {
        const double absorption = component(medium->absorption, channel);
        const double extinction = absorption + component(medium->scattering, channel);
        const double transmittance = exp(-extinction * thickness);
        const double absorbed = (1 - transmittance) * absorption / extinction;
        assert_near(component(means.transmitted, channel), transmittance, 0.006);
        assert_near(component(means.passed, channel), transmittance, 0.012);
        assert_near(component(means.scattered, channel), 1 - transmittance - absorbed, 0.012);
        assert_near(component(means.emitted, channel), absorbed * component(medium->emission, channel),
                    0.015);
    }
}

static void a_coloured_homogeneous_medium_is_unbiased(void **state) {
    (void)state;
    const Medium medium = colored_medium();
    assert_closed_form(
        mean_travel(medium, NULL, make_ray(make_vec3(0, 0, 0), make_vec3(0, 0, 1), 1.2F), WALK_COUNT),
        &medium, 1.2);
    const Means endless =
        mean_travel(medium, NULL, make_ray(make_vec3(0, 0, 0), make_vec3(0, 0, 1), INFINITY), WALK_COUNT);
    assert_closed_form(endless, &medium, INFINITY);
    assert_near(endless.scattering_distance, 1.5 / (1.6 * 1.6), 0.01);
}

static void a_vacuum_passes_everything_at_any_distance(void **state) {
    (void)state;
    const Means means = mean_travel((Medium){.emission = {1, 1, 1}}, NULL,
                                    make_ray(make_vec3(0, 0, 0), make_vec3(1, 0, 0), INFINITY), 1);
    assert_near(mean_component(means.passed), 1, 1e-6);
    assert_near(mean_component(means.transmitted), 1, 1e-6);
    assert_true(is_zero(means.emitted) && is_zero(means.scattered));
}

static void one_cell_fades_to_half_at_its_faces(void **state) {
    (void)state;
    Medium medium = colored_medium();
    medium.emission = splat(0);
    medium.size[0] = medium.size[1] = medium.size[2] = 1;
    medium.from_world.x.x = 0.5F;
    const MediumCell cell = {{1, 1, 1}, {1, 1, 1}, {1, 1, 1}};
    const Ray through = make_ray(make_vec3(5, 0.5F, 0.5F), make_vec3(-1, 0, 0), INFINITY);
    const Ray beside = make_ray(make_vec3(5, 1.01F, 0.5F), make_vec3(-1, 0, 0), INFINITY);
    assert_closed_form(mean_travel(medium, &cell, through, WALK_COUNT), &medium, 2 * 0.75);
    assert_closed_form(mean_travel(medium, &cell, beside, 1), &medium, 0);
}

static void a_coloured_grid_is_unbiased_along_a_slanted_ray(void **state) {
    (void)state;
    enum {
        WIDTH = 37,
        HEIGHT = 5,
        DEPTH = 20
    };
    static MediumCell cells[DEPTH][HEIGHT][WIDTH];
    for (int z = 0; z < DEPTH; z++) {
        for (int y = 0; y < HEIGHT; y++) {
            for (int x = 0; x < WIDTH; x++) {
                const Vec3 density =
                    splat(3 * (x + 0.5F) / WIDTH + (y + 0.5F) / HEIGHT + 0.5F * (z + 0.5F) / DEPTH);
                cells[z][y][x] = (MediumCell){density, density, splat(1)};
            }
        }
    }
    Medium medium = colored_medium();
    memcpy(medium.size, (const uint32_t[]){WIDTH, HEIGHT, DEPTH}, sizeof medium.size);
    const Ray ray = make_ray(make_vec3(0.1F, 0.8F, 0.2F), make_vec3(2.0F / 3, -1.0F / 3, 2.0F / 3), 0.9F);
    const double density_at_middle = 3 * 0.4 + 0.65 + 0.5 * 0.5;
    assert_closed_form(mean_travel(medium, cells[0][0], ray, WALK_COUNT), &medium, 0.9 * density_at_middle);
}

static void a_walk_ends_whatever_the_density_or_the_ray(void **state) {
    (void)state;
    // The ray runs through the empty cell's centre, where the majorant is huge and nothing collides.
    const MediumCell cells[] = {{{0, 0, 0}, {0, 0, 0}, {0, 0, 0}}, {{1, 1, 1}, {1, 1, 1}, {1, 1, 1}}};
    const Medium medium = {.scattering = splat(1e30F), .size = {2, 1, 1}, .from_world = transform_identity()};
    const Ray rays[] = {make_ray(make_vec3(0.25F, 0.5F, -1), make_vec3(0, 0, 1), INFINITY),
                        make_ray(make_vec3(NAN, 0, 0), make_vec3(NAN, NAN, NAN), INFINITY),
                        make_ray(make_vec3(0.5F, 0.5F, 0.5F), make_vec3(0, 0, 0), INFINITY)};
    for (size_t index = 0; index < COUNT_OF(rays); index++) {
        const Means means = mean_travel(medium, cells, rays[index], 2);
        assert_true(is_finite(means.passed) && is_finite(means.scattered) && is_finite(means.transmitted));
    }
}

// The Legendre moments of the Henyey-Greenstein function are the powers of its asymmetry.
static void the_phase_function_and_its_samples_have_the_right_moments(void **state) {
    (void)state;
    const Vec3 outgoing = {0.6F, 0, -0.8F};
    const float asymmetries[] = {-0.7F, 0, 1e-6F, 0.3F, 0.9F};
    const int count = 20000;
    uint64_t seed = 3;
    for (size_t index = 0; index < COUNT_OF(asymmetries); index++) {
        const float g = asymmetries[index];
        double sampled[2] = {0};
        double integrated[2] = {0};
        for (int step = 0; step < count; step++) {
            const Vec2 sample = {(step + 0.5F) / count, random_float(&seed)};
            const Vec3 incoming = phase_sample(g, outgoing, sample);
            assert_near(length(incoming), 1, 1e-5);
            sampled[0] -= dot(incoming, outgoing) / count;
            sampled[1] += (1.5 * square(dot(incoming, outgoing)) - 0.5) / count;
            const Vec3 even = phase_sample(0, outgoing, sample);
            const double mass = 4 * M_PI * phase_density(g, outgoing, even) / count;
            integrated[0] += mass;
            integrated[1] -= mass * dot(even, outgoing);
        }
        assert_near(sampled[0], g, 1e-4);
        assert_near(sampled[1], g * g, 1e-4);
        assert_near(integrated[0], 1, 1e-3);
        assert_near(integrated[1], g, 1e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_coloured_homogeneous_medium_is_unbiased),
        cmocka_unit_test(a_vacuum_passes_everything_at_any_distance),
        cmocka_unit_test(one_cell_fades_to_half_at_its_faces),
        cmocka_unit_test(a_coloured_grid_is_unbiased_along_a_slanted_ray),
        cmocka_unit_test(a_walk_ends_whatever_the_density_or_the_ray),
        cmocka_unit_test(the_phase_function_and_its_samples_have_the_right_moments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
