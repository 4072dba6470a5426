// Rays against curves, compared with a search along each curve in doubles.
#include "compile/compile.h"
#include "compile/wide_tree.h"
#include "device/cpu/lanes/variant.h"
#include "kernels/geometry/traversal.h"
#include "scene/matrix.h"
#include "tests/support/pbrt_text.h"

#include <stdio.h>

enum {
    RAY_COUNT = 3000,
    SEARCH_STEPS = 1000,
};

// A tapering S that leaves its plane.
#define CURVE                                                                                               \
    "Shape \"curve\" \"point3 P\" [-1 0 0  0 1.5 0.3  0 -1.5 -0.6  1 0 0.5] \"float width0\" 0.06 \"float " \
    "width1\" 0.02\n"
static const Vec3 POINTS[] = {{-1, 0, 0}, {0, 1.5F, 0.3F}, {0, -1.5F, -0.6F}, {1, 0, 0.5F}};

static double radius_at(double u) {
    return 0.03 - 0.02 * u;
}

static double coordinate_at(double u, int axis) {
    const double weights[] = {pow(1 - u, 3), 3 * u * (1 - u) * (1 - u), 3 * u * u * (1 - u), u * u * u};
    double sum = 0;
    for (size_t index = 0; index < COUNT_OF(POINTS); index++) {
        sum += weights[index] * component(POINTS[index], axis);
    }
    return sum;
}

// Of a ray to one point of the axis.
typedef struct {
    double u, distance, gap;
} Approach;

static Approach approach_at(const Ray *ray, double u) {
    double along = 0;
    double squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double offset = coordinate_at(u, axis) - component(ray->origin, axis);
        along += offset * component(ray->direction, axis);
        squared += offset * offset;
    }
    return (Approach){u, along, sqrt(fmax(squared - along * along, 0))};
}

// The first place where the gap is least, and within this share of the radius. Its distance is infinite if
// there is none.
static Approach search(const Ray *ray, double share) {
    Approach found = {.distance = INFINITY};
    Approach before = approach_at(ray, 0);
    Approach here = approach_at(ray, 1.0 / SEARCH_STEPS);
    for (int step = 2; step <= SEARCH_STEPS; step++) {
        const Approach after = approach_at(ray, (double)step / SEARCH_STEPS);
        const bool is_least = here.gap <= before.gap && here.gap <= after.gap;
        if (is_least && here.gap < share * radius_at(here.u) && here.distance < found.distance) {
            found = here;
        }
        before = here;
        here = after;
    }
    return found;
}

static Vec3 random_point(uint64_t *seed) {
    const float x = random_float(seed);
    const float y = random_float(seed);
    return add_scaled(splat(-1), make_vec3(x, y, random_float(seed)), 2);
}

// In the curve's space.
static Ray ray_near_curve(uint64_t *seed) {
    const double u = 0.03 + 0.94 * random_float(seed);
    const Vec3 on_axis = {(float)coordinate_at(u, 0), (float)coordinate_at(u, 1), (float)coordinate_at(u, 2)};
    const Vec3 target = add_scaled(on_axis, random_point(seed), 2 * (float)radius_at(u));
    const Vec3 direction = normalize(random_point(seed));
    return make_ray(add_scaled(target, direction, -3), direction, INFINITY);
}

static bool agrees(Hit hit, Approach expected, float stretch) {
    return isinf(expected.distance)
               ? hit.primitive == NONE
               : hit.primitive != NONE && fabs(hit.distance / stretch - expected.distance) < 0.01 &&
                     fabs(hit.weights.x - expected.u) < 0.004;
}

static void assert_rays_agree(const CompiledScene *compiled, const CpuTracer *tracer,
                              const Transform *to_world) {
    static const uint32_t first[MOST_LANES] = {0};
    uint64_t seed = 1;
    int hits = 0;
    int wrong = 0;
    for (int number = 0; number < RAY_COUNT; number++) {
        const Ray local = ray_near_curve(&seed);
        const Approach expected = search(&local, 1.03);
        if (expected.distance != search(&local, 0.97).distance) {
            continue;
        }
        const Vec3 heading = transform_vector(to_world, local.direction);
        const Ray ray = make_ray(transform_point(to_world, local.origin), normalize(heading), INFINITY);
        Hit on_cpu;
        cpu_trace_closest(tracer, (RayList){&ray, sizeof ray, first, 1}, &on_cpu);
        hits += on_cpu.primitive != NONE;
        wrong += !agrees(on_cpu, expected, length(heading)) ||
                 !agrees(wide_trace(&compiled->tables, &ray, false), expected, length(heading));
    }
    print_message("%d hits, %d wrong\n", hits, wrong);
    assert_in_range(hits, RAY_COUNT / 4, 3 * RAY_COUNT / 4);
    // A ray that runs almost along the curve may come nearest twice within one stretch.
    assert_in_range(wrong, 0, RAY_COUNT / 300);
}

// The texts stand before and after the transform.
static void assert_curve_is_met(void **state, const char *before, Vec3 scale, const char *after) {
    char text[1024];
    snprintf(text, sizeof text, "WorldBegin %s Translate 1 2 3 Rotate 40 1 1 0 Scale %g %g %g %s", before,
             scale.x, scale.y, scale.z, after);
    const Transform turn = transform_rotation(40, make_vec3(1, 1, 0));
    const Transform stretch = transform_scaling(scale);
    Transform to_world = transform_compose(&turn, &stretch);
    to_world.origin = make_vec3(1, 2, 3);

    Scene scene = import_text(state, text);
    CompiledScene compiled;
    CpuTracer tracer;
    Error error;
    assert_succeeds(compile_scene(&scene, NULL, &compiled, &error) &&
                        compile_wide_tree(&compiled, 1, &error) &&
                        cpu_tracer_create(&tracer, &compiled, lanes_for_this_processor(), 1, &error),
                    error);
    assert_rays_agree(&compiled, &tracer, &to_world);
    cpu_tracer_free(&tracer);
    compiled_free(&compiled);
    scene_free(&scene);
}

static void a_curve_is_met_where_a_ray_comes_nearest(void **state) {
    assert_curve_is_met(state, "", splat(2), CURVE);
}

static void so_is_a_mirrored_one(void **state) {
    assert_curve_is_met(state, "", make_vec3(-1, 1, 1), CURVE);
}

static void a_stretched_curve_is_round_in_its_own_space(void **state) {
    assert_curve_is_met(state, "", make_vec3(0.5F, 3, 1), CURVE);
}

static void so_is_an_instanced_one(void **state) {
    assert_curve_is_met(state, "ObjectBegin \"hair\" " CURVE "ObjectEnd", make_vec3(2, -0.5F, 1),
                        "ObjectInstance \"hair\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_curve_is_met_where_a_ray_comes_nearest),
        scratch_test(so_is_a_mirrored_one),
        scratch_test(a_stretched_curve_is_round_in_its_own_space),
        scratch_test(so_is_an_instanced_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
