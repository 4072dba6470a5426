// Each warp against its density by chi-square, at the ends of the sample range, and for continuity.
#include "kernels/math/warp.h"
#include "tests/support/testing.h"

enum {
    DISK,
    TRIANGLE,
    NORMAL,
    SPHERE,
    HEMISPHERE,
    COSINE,
    CONE,
    GGX,
    GGX_GRAZING,
    EQUAL_AREA,
    WARPS
};
enum {
    SIDE = 16,
    FINE = 24,
    SAMPLES = 200000
};

static const float CONE_HEIGHT = 0.375F;
static const float ALPHA_X = 0.3F;
static const float ALPHA_Y = 0.7F;

static evr_vector3 view_of(int warp) {
    return warp == GGX ? (evr_vector3){0.36F, -0.48F, 0.8F} : (evr_vector3){0.6F, 0.8F, 0};
}

static Vec3 warped(int warp, Vec2 sample) {
    const Vec2 flat = warp == DISK ? warp_disk(sample) : warp_triangle(sample);
    switch (warp) {
    case DISK:
    case TRIANGLE:
        return make_vec3(flat.x, flat.y, 0);
    case NORMAL:
        return make_vec3(evr_warp_normal(sample.x), evr_warp_normal(sample.y), 0);
    case SPHERE:
        return warp_sphere(sample);
    case HEMISPHERE:
        return vec3_from_public(evr_warp_hemisphere(sample.x, sample.y));
    case COSINE:
        return warp_cosine_hemisphere(sample);
    case CONE:
        return warp_cone(sample, CONE_HEIGHT);
    case EQUAL_AREA:
        return equal_area_to_sphere(sample);
    default:
        return warp_ggx_visible(sample, vec3_from_public(view_of(warp)), ALPHA_X, ALPHA_Y);
    }
}

static float density_at(int warp, Vec3 point) {
    switch (warp) {
    case DISK:
        return length(point) <= 1 ? evr_warp_disk_density() : 0;
    case TRIANGLE:
        return point.x >= 0 && point.y >= 0 && point.x + point.y <= 1 ? evr_warp_triangle_density(0.5F) : 0;
    case NORMAL:
        return evr_warp_normal_density(point.x) * evr_warp_normal_density(point.y);
    case HEMISPHERE:
        return point.z > 0 ? evr_warp_hemisphere_density() : 0;
    case COSINE:
        return evr_warp_cosine_hemisphere_density(point.z);
    case CONE:
        return point.z >= 1 - CONE_HEIGHT ? evr_warp_cone_density(CONE_HEIGHT) : 0;
    case GGX:
    case GGX_GRAZING:
        return evr_warp_ggx_visible_density((evr_vector3){point.x, point.y, point.z}, view_of(warp), ALPHA_X,
                                            ALPHA_Y);
    default:
        return evr_warp_sphere_density();
    }
}

// Bins are equal cells of a square in the plane, or of longitude and height on the sphere.
static float half_width(int warp) {
    return warp == NORMAL ? 6 : 1;
}

static int bin_of(int warp, Vec3 point) {
    const float across = warp < SPHERE ? point.x / half_width(warp) : atan2f(point.y, point.x) / PI;
    const float down = warp < SPHERE ? point.y / half_width(warp) : point.z;
    return (int)clamp((down + 1) / 2 * SIDE, 0, SIDE - 1) * SIDE +
           (int)clamp((across + 1) / 2 * SIDE, 0, SIDE - 1);
}

static void integrate_bins(int warp, double *expected) {
    const int steps = SIDE * FINE;
    const double measure = warp < SPHERE ? square(2 * half_width(warp)) : 4 * PI;
    for (int row = 0; row < steps; row++) {
        for (int column = 0; column < steps; column++) {
            // Alternate rows lean either way, so that no point lies on the triangle's long edge.
            const float across = (column + (row % 2 == 0 ? 0.49F : 0.51F)) * 2 / steps - 1;
            const float down = (row + 0.5F) * 2 / steps - 1;
            const float radius = sqrtf(1 - down * down);
            const Vec3 point = warp < SPHERE
                                   ? scaled(make_vec3(across, down, 0), half_width(warp))
                                   : make_vec3(radius * cosf(PI * across), radius * sinf(PI * across), down);
            expected[bin_of(warp, point)] += density_at(warp, point) * measure * SAMPLES / (steps * steps);
        }
    }
}

static void samples_follow_their_densities(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int warp = 0; warp < WARPS; warp++) {
        double expected[SIDE * SIDE] = {0};
        double seen[SIDE * SIDE] = {0};
        integrate_bins(warp, expected);
        for (int i = 0; i < SAMPLES; i++) {
            const float first = random_float(&seed);
            seen[bin_of(warp, warped(warp, make_vec2(first, random_float(&seed))))]++;
        }
        double statistic = 0;
        double freedom = 0;
        for (int bin = 0; bin < SIDE * SIDE; bin++) {
            statistic += pow(seen[bin] - expected[bin], 2) / fmax(expected[bin], 5);
            freedom += expected[bin] >= 5;
        }
        assert_near(statistic, freedom, 4.5 * sqrt(2 * freedom));
    }
}

static void the_ends_of_the_range_are_sound(void **state) {
    (void)state;
    const float ends[] = {0, 0x1p-32F, 0.5F - 0x1p-25F, 0.5F, ALMOST_ONE};
    for (int warp = 0; warp < WARPS; warp++) {
        for (int i = 0; i < 25; i++) {
            const Vec3 point = warped(warp, make_vec2(ends[i / 5], ends[i % 5]));
            assert_true(is_finite(point) && density_at(warp, point) > 0);
            assert_true(warp < SPHERE || fabsf(length(point) - 1) < 1e-6F);
        }
    }
}

static void near_samples_stay_near(void **state) {
    (void)state;
    const int steps = 200;
    for (int warp = 0; warp < WARPS; warp++) {
        for (int row = 10; row < steps - 10; row++) {
            for (int column = 10; column < steps - 10; column++) {
                const Vec3 here = warped(warp, make_vec2((float)column / steps, (float)row / steps));
                const Vec3 next = warped(warp, make_vec2((column + 1.0F) / steps, (row + 1.0F) / steps));
                assert_near(length(subtract(here, next)), 0, 0.15);
            }
        }
    }
}

static void normal_values_are_the_quantiles(void **state) {
    (void)state;
    for (uint32_t step = 0; step < 1U << 24; step += 1 + step / 512) {
        const double probability = (step + 0.5) * 0x1p-24;
        const double value = evr_warp_normal(step * 0x1p-24F);
        const double error = (0.5 * erfc(-value / sqrt(2)) - probability) / evr_warp_normal_density(value);
        assert_near(error, 0, 2e-6);
    }
}

static void the_equal_area_maps_are_inverses(void **state) {
    (void)state;
    assert_near(equal_area_to_sphere(make_vec2(0.5F, 0.5F)).z, 1, 0);
    assert_near(equal_area_to_sphere(make_vec2(1, 0.5F)).x, 1, 1e-6);
    assert_near(equal_area_to_sphere(make_vec2(0.5F, 1)).y, 1, 1e-6);
    uint64_t seed = 2;
    for (int i = 0; i < 10000; i++) {
        const float u = random_float(&seed);
        const float v = random_float(&seed);
        const Vec2 back = equal_area_to_square(equal_area_to_sphere(make_vec2(u, v)));
        assert_near(hypotf(back.x - u, back.y - v), 0, 1e-6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_follow_their_densities),   cmocka_unit_test(the_ends_of_the_range_are_sound),
        cmocka_unit_test(near_samples_stay_near),           cmocka_unit_test(normal_values_are_the_quantiles),
        cmocka_unit_test(the_equal_area_maps_are_inverses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
