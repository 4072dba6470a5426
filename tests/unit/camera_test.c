// Cameras, pixel filters and motion.
#include "compile/compile.h"
#include "kernels/camera/camera.h"
#include "scene/matrix.h"
#include "scene/motion.h"
#include "tests/support/testing.h"

#define assert_vector(value, expected, tolerance) assert_near(length(subtract(value, expected)), 0, tolerance)

static View box_view(CameraKind kind, uint32_t width, uint32_t height) {
    View view = view_default();
    view.kind = kind;
    view.width = width;
    view.height = height;
    view.filter = (Filter){.kind = FILTER_BOX, .radius = {0.5F, 0.5F}};
    return view;
}

// Through the top left corner of a pixel.
static Ray corner_ray(const View *view, uint32_t x, uint32_t y, float time) {
    const Camera camera = compile_camera(view);
    return camera_ray(&camera, x, y, make_vec2(0, 0), make_vec2(0.5F, 0.5F), time).ray;
}

static void the_field_of_view_spans_the_shorter_axis(void **state) {
    (void)state;
    const View wide = box_view(CAMERA_PERSPECTIVE, 200, 100);
    View tall = box_view(CAMERA_PERSPECTIVE, 100, 300);
    assert_vector(corner_ray(&wide, 0, 0, 0).direction, normalize(make_vec3(-2, 1, 1)), 1e-6);
    assert_vector(corner_ray(&tall, 75, 300, 0).direction, normalize(make_vec3(0.5F, -3, 1)), 1e-6);
    tall.to_world = transform_scaling(make_vec3(-1, 1, 1));
    assert_vector(corner_ray(&tall, 100, 150, 0).direction, normalize(make_vec3(-1, 0, 1)), 1e-6);
}

static void rays_through_a_lens_meet_on_the_focal_plane(void **state) {
    (void)state;
    View view = box_view(CAMERA_PERSPECTIVE, 100, 100);
    view.lens_radius = 0.5F;
    view.focal_distance = 4;
    const Camera camera = compile_camera(&view);
    uint64_t seed = 1;
    const int count = 4000;
    double mean_square = 0;
    for (int sample = 0; sample < count; sample++) {
        const Vec2 lens = {(sample + 0.5F) / count, random_float(&seed)};
        const Ray ray = camera_ray(&camera, 75, 0, make_vec2(0, 0), lens, 0).ray;
        assert_vector(add_scaled(ray.origin, ray.direction, 4 / ray.direction.z), make_vec3(2, 4, 4), 1e-5);
        mean_square += length_squared(ray.origin) / count;
    }
    assert_near(mean_square, 0.5 * 0.5 / 2, 0.003);
}

static void an_orthographic_camera_moves_the_origin(void **state) {
    (void)state;
    View view = box_view(CAMERA_ORTHOGRAPHIC, 10, 10);
    view.has_screen_window = true;
    view.screen_window = (ScreenWindow){1, 3, -4, 6};
    const Ray ray = corner_ray(&view, 5, 2, 0);
    assert_vector(ray.origin, make_vec3(2, 4, 0), 1e-6);
    assert_vector(ray.direction, make_vec3(0, 0, 1), 0);
}

static void spherical_cameras_have_their_poles_along_y(void **state) {
    (void)state;
    const View panorama = box_view(CAMERA_EQUIRECTANGULAR, 8, 4);
    const View square = box_view(CAMERA_EQUAL_AREA, 8, 8);
    assert_vector(corner_ray(&panorama, 3, 0, 0).direction, make_vec3(0, 1, 0), 1e-6);
    assert_vector(corner_ray(&panorama, 2, 2, 0).direction, make_vec3(0, 0, 1), 1e-6);
    assert_vector(corner_ray(&square, 4, 4, 0).direction, make_vec3(0, 1, 0), 1e-6);
    assert_vector(corner_ray(&square, 4, 8, 0).direction, make_vec3(0, 0, 1), 1e-6);
    assert_vector(corner_ray(&square, 9, 3, 0).direction, corner_ray(&square, 7, 5, 0).direction, 1e-6);
}

static PixelFilter filter_of(FilterKind kind, float radius_across, float radius_down) {
    View view = view_default();
    view.filter.kind = kind;
    view.filter.radius = make_vec2(radius_across, radius_down);
    return compile_camera(&view).filter;
}

// The weighted share of a filter's samples that are within these offsets of the centre, in radii.
static double share_within(const PixelFilter *filter, double across, double down) {
    const int count = 28657; // a Fibonacci lattice
    double sum = 0;
    for (int index = 0; index < count; index++) {
        const Vec2 point = make_vec2((index + 0.5) / count, (index * 17711 % count + 0.5) / count);
        const FilterSample sample = filter_sample(filter, point);
        sum += fabsf(sample.offset.x) <= across && fabsf(sample.offset.y) <= down ? sample.weight : 0;
    }
    return sum / count;
}

static double sampled_share(FilterKind kind, float radius, double offset) {
    const PixelFilter filter = filter_of(kind, 1, radius);
    float last = -1;
    for (int index = 0; index <= 1000 && kind < FILTER_MITCHELL; index++) {
        const FilterSample sample =
            filter_sample(&filter, make_vec2(0, minimum(index / 1000.0F, ALMOST_ONE)));
        assert_true(sample.offset.y >= last && sample.offset.y <= 1 && sample.weight == 1);
        last = sample.offset.y;
    }
    return share_within(&filter, 1, offset);
}

static double gaussian_integral(double x, double radius) {
    return sqrt(M_PI / 8) * erf(x * M_SQRT2) - x * exp(-2 * radius * radius);
}

static void filters_are_sampled_in_order_and_in_proportion(void **state) {
    (void)state;
    for (int step = 1; step <= 10; step++) {
        const double x = step / 10.0;
        assert_near(sampled_share(FILTER_BOX, 0.5F, x), x, 2e-4);
        assert_near(sampled_share(FILTER_TRIANGLE, 2, x), x * (2 - x), 2e-4);
        assert_near(sampled_share(FILTER_GAUSSIAN, 1.5F, x),
                    gaussian_integral(1.5 * x, 1.5) / gaussian_integral(1.5, 1.5), 1e-3);
        assert_near(sampled_share(FILTER_GAUSSIAN, 2, x),
                    gaussian_integral(2 * x, 2) / gaussian_integral(2, 2), 1e-3);
    }
}

static void negative_lobes_get_negative_weights(void **state) {
    (void)state;
    // Twice the integral of (7 t^3 - 12 t^2 + 16 / 3) / 6, to t = 1 / 2 and to t = 1.
    assert_near(sampled_share(FILTER_MITCHELL, 2, 0.25), 437.0 / 576, 2e-3);
    assert_near(sampled_share(FILTER_MITCHELL, 2, 0.5), 37.0 / 36, 3e-3);
    assert_near(sampled_share(FILTER_MITCHELL, 2, 1), 1, 1e-3);
    // By SciPy's quad.
    assert_near(sampled_share(FILTER_SINC, 4, 0.25), 1.12935, 0.01);
    assert_near(sampled_share(FILTER_SINC, 4, 0.5), 0.95276, 0.01);
    assert_near(sampled_share(FILTER_SINC, 4, 1), 1, 1e-3);
    const PixelFilter square = filter_of(FILTER_SINC, 4, 4);
    assert_near(share_within(&square, 0.25, 0.5), 1.12935 * 0.95276, 0.015);
    assert_near(share_within(&square, 0.25, 0.25), 1.12935 * 1.12935, 0.02);
}

static void sixteen_stratified_weights_sum_to_sixteen(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int trial = 0; trial < 40; trial++) {
        const PixelFilter filter = filter_of(trial % 2 ? FILTER_SINC : FILTER_MITCHELL,
                                             8 * random_float(&seed), 8 * random_float(&seed));
        double sum = 0;
        for (int stratum = 0; stratum < 16; stratum++) {
            const Vec2 point = make_vec2((stratum + 0.99F * random_float(&seed)) / 16, random_float(&seed));
            const FilterSample sample = filter_sample(&filter, point);
            assert_true(fabsf(sample.offset.x) <= 1 && fabsf(sample.offset.y) <= 1);
            sum += sample.weight;
        }
        assert_near(sum, 16, 1e-5);
    }
}

static void a_filter_with_no_width_samples_the_centre(void **state) {
    (void)state;
    for (FilterKind kind = FILTER_BOX; kind <= FILTER_SINC; kind++) {
        View view = box_view(CAMERA_PERSPECTIVE, 1, 1);
        view.filter = (Filter){.kind = kind};
        const Camera camera = compile_camera(&view);
        const CameraRay sample = camera_ray(&camera, 0, 0, make_vec2(0, ALMOST_ONE), make_vec2(0, 0), 0);
        assert_vector(sample.ray.direction, make_vec3(0, 0, 1), 1e-6);
        assert_true(isfinite(sample.weight));
    }
}

static void assert_transform(Transform value, Transform expected, double tolerance) {
    assert_vector(value.x, expected.x, tolerance);
    assert_vector(value.y, expected.y, tolerance);
    assert_vector(value.z, expected.z, tolerance);
    assert_vector(value.origin, expected.origin, tolerance);
}

static Transform turned(float degrees, Vec3 factors, Vec3 offset) {
    const Transform rotation = transform_rotation(degrees, make_vec3(1, 2, -1));
    const Transform scaling = transform_scaling(factors);
    Transform transform = transform_compose(&rotation, &scaling);
    transform.origin = offset;
    return transform;
}

static void motion_turns_evenly_and_by_the_shorter_way(void **state) {
    (void)state;
    for (int mirror = -1; mirror <= 1; mirror += 2) {
        const Transform start = turned(100, make_vec3(mirror, 2, 3), make_vec3(0, 0, 0));
        const Transform end = turned(-100, make_vec3(5 * mirror, 2, 7), make_vec3(4, 0, 8));
        const Motion motion = motion_between(&start, &end, 1, 5);
        const Placement quarter = motion_placement(&motion, 2);
        assert_transform(quarter.to_world, turned(140, make_vec3(2 * mirror, 2, 4), make_vec3(1, 0, 2)),
                         1e-4);
        assert_transform(transform_compose(&quarter.from_world, &quarter.to_world), transform_identity(),
                         1e-5);
        assert_transform(motion_transform(&motion, -3), start, 1e-4);
        assert_transform(motion_transform(&motion, 9), end, 1e-4);
    }
}

static void any_motion_starts_and_ends_where_it_should(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int trial = 0; trial < 300; trial++) {
        const float size = powf(10, (float)(trial % 13 - 6));
        float numbers[32];
        for (int index = 0; index < 32; index++) {
            const bool is_flattened = trial % 5 == 0 && index < 4;
            numbers[index] = is_flattened ? 0 : size * (2 * random_float(&seed) - 1);
        }
        const Transform start = transform_from_columns(numbers);
        const Transform end = transform_from_columns(numbers + 16);
        const Motion motion = motion_between(&start, &end, 0, 1);
        assert_transform(motion_transform(&motion, 0), start, 1e-5 * size);
        assert_transform(motion_transform(&motion, 1), end, 1e-5 * size);
    }
}

static void a_moving_camera_is_where_the_time_says(void **state) {
    (void)state;
    View view = box_view(CAMERA_PERSPECTIVE, 2, 2);
    view.is_moving = true;
    view.to_world_at_end = transform_rotation(90, make_vec3(0, 1, 0));
    view.to_world_at_end.origin = make_vec3(0, 6, 0);
    const Ray ray = corner_ray(&view, 1, 1, 1.0F / 3);
    assert_vector(ray.origin, make_vec3(0, 2, 0), 1e-6);
    assert_vector(ray.direction, make_vec3(0.5F, 0, sqrtf(0.75F)), 1e-6);
    assert_near(ray.time, 1.0F / 3, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_field_of_view_spans_the_shorter_axis),
        cmocka_unit_test(rays_through_a_lens_meet_on_the_focal_plane),
        cmocka_unit_test(an_orthographic_camera_moves_the_origin),
        cmocka_unit_test(spherical_cameras_have_their_poles_along_y),
        cmocka_unit_test(filters_are_sampled_in_order_and_in_proportion),
        cmocka_unit_test(negative_lobes_get_negative_weights),
        cmocka_unit_test(sixteen_stratified_weights_sum_to_sixteen),
        cmocka_unit_test(a_filter_with_no_width_samples_the_centre),
        cmocka_unit_test(motion_turns_evenly_and_by_the_shorter_way),
        cmocka_unit_test(any_motion_starts_and_ends_where_it_should),
        cmocka_unit_test(a_moving_camera_is_where_the_time_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
