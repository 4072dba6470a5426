// Loop subdivision, curves and bilinear patches, against their closed forms.
#include "tests/support/testing.h"

#include "import/tessellate/tessellate.h"

static Vec3 winding_of(const Triangles *triangles, size_t triangle) {
    const uint32_t *corners = &triangles->indices[3 * triangle];
    const Vec3 first = triangles->positions[corners[0]];
    return cross(subtract(triangles->positions[corners[1]], first),
                 subtract(triangles->positions[corners[2]], first));
}

static double area_of(const Triangles *triangles) {
    double area = 0;
    for (size_t index = 0; index < triangles->triangle_count; index++) {
        area += length(winding_of(triangles, index)) / 2;
    }
    return area;
}

// Every normal is within 60 degrees of its triangles' winding times `sign`.
static void assert_normals_follow(const Triangles *triangles, float sign) {
    for (size_t corner = 0; corner < 3 * triangles->triangle_count; corner++) {
        const Vec3 winding = normalize(winding_of(triangles, corner / 3));
        assert_true(sign * dot(winding, triangles->normals[triangles->indices[corner]]) > 0.49F);
    }
}

static Vec3 octahedron_corners[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
static uint32_t octahedron_faces[] = {0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5};

// A corner of valence 4 has the weight 1/8 on each neighbour in the limit, whatever the level.
static void an_octahedron_keeps_its_limit_points(void **state) {
    (void)state;
    const Triangles control = {octahedron_corners, .vertex_count = 6, .indices = octahedron_faces,
                               .triangle_count = 8};
    for (uint32_t levels = 0; levels < 5; levels++) {
        Triangles fine;
        Error error;
        assert_succeeds(tessellate_loop(&control, levels, &fine, &error), error);
        assert_int_equal(fine.triangle_count, 8U << 2 * levels);
        assert_int_equal(fine.vertex_count, fine.triangle_count / 2 + 2); // Euler: it is closed
        for (size_t corner = 0; corner < 6; corner++) {
            assert_near(length(subtract(fine.positions[corner], scaled(octahedron_corners[corner], 0.5F))), 0,
                        1e-6);
            assert_near(dot(fine.normals[corner], octahedron_corners[corner]), -1, 1e-6);
        }
        assert_normals_follow(&fine, -1);
        triangles_free(&fine);
    }
}

static void an_open_surface_has_a_boundary_of_its_own(void **state) {
    (void)state;
    for (size_t faces = 1; faces <= 7; faces++) {
        const Triangles control = {octahedron_corners, .vertex_count = 6, .indices = octahedron_faces,
                                   .triangle_count = faces};
        Triangles fine;
        Error error;
        assert_succeeds(tessellate_loop(&control, 3, &fine, &error), error);
        assert_normals_follow(&fine, -1);
        if (faces == 4) {
            // The rim of the upper half tends to a cubic B-spline, at (1 + 4 + 1) / 6 of its corners.
            assert_near(fine.positions[0].x, 2.0 / 3, 2e-3);
            assert_near(fine.positions[0].z, 0, 0);
        }
        triangles_free(&fine);
    }
}

static void tangled_meshes_subdivide(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int trial = 0; trial < 200; trial++) {
        uint32_t indices[3 * 12];
        for (size_t corner = 0; corner < COUNT_OF(indices); corner++) {
            indices[corner] = (uint32_t)(6 * random_float(&seed));
        }
        const Triangles control = {octahedron_corners, .vertex_count = 6, .indices = indices,
                                   .triangle_count = 12};
        Triangles fine;
        Error error;
        assert_succeeds(tessellate_loop(&control, 2, &fine, &error), error);
        for (size_t corner = 0; corner < 3 * fine.triangle_count; corner++) {
            assert_in_range(fine.indices[corner], 0, fine.vertex_count - 1);
            assert_true(length(fine.positions[fine.indices[corner]]) < 1.0001F);
        }
        triangles_free(&fine);
    }
}

static void too_many_levels_are_refused(void **state) {
    (void)state;
    const Triangles control = {octahedron_corners, .vertex_count = 6, .indices = octahedron_faces,
                               .triangle_count = 1};
    Triangles fine;
    Error error;
    assert_false(tessellate_loop(&control, UINT32_MAX, &fine, &error));
    assert_false(tessellate_loop(&control, 14, &fine, &error));
    assert_contains(error.message, "limit");
}

static const Vec3 line[] = {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}, {4, 0, 0}, {5, 0, 0}, {6, 0, 0}};

static void a_straight_tube_has_a_cylinders_area_in_every_basis(void **state) {
    (void)state;
    const float lengths[2][2] = {{6, 6}, {5, 4}};
    for (uint32_t choice = 0; choice < 8; choice++) {
        const float width = choice & 4 ? 0.5F : 1e-3F;
        const Curve curve = {line, COUNT_OF(line), choice & 1, choice & 2 ? 3 : 2, width, width, NULL, 0};
        Triangles tube;
        Error error;
        assert_succeeds(tessellate_curve(&curve, &tube, &error), error);
        assert_near(area_of(&tube) / (PI * width), lengths[curve.is_bspline][curve.degree - 2], 1e-3);
        assert_normals_follow(&tube, 1);
        triangles_free(&tube);
    }
}

// However much it bends for its width: three sides, and 64 pieces.
static void a_thin_tube_takes_a_bounded_number_of_triangles(void **state) {
    (void)state;
    const Vec3 points[] = {{0, 0, 0}, {1, 1, 0}, {2, 0, 1}, {3, 1, 1}};
    const Curve curve = {points, 4, false, 3, 2e-3F, 1e-3F, NULL, 0};
    Triangles tube;
    Error error;
    assert_succeeds(tessellate_curve(&curve, &tube, &error), error);
    assert_int_equal(tube.triangle_count, 2 * 3 * 64);
    triangles_free(&tube);
}

static void a_ribbon_faces_its_normals(void **state) {
    (void)state;
    const Vec3 normals[] = {{0, 0, 2}, {0, 0, 1}, {0, 1, 0}};
    Curve curve = {line, COUNT_OF(line), false, 3, 0.2F, 0.1F, normals, 3};
    Triangles ribbon;
    Error error;
    assert_succeeds(tessellate_curve(&curve, &ribbon, &error), error);
    assert_near(area_of(&ribbon), 6 * 0.15, 5e-3);
    assert_near(ribbon.normals[0].z, 1, 1e-6);
    assert_near(ribbon.normals[ribbon.vertex_count - 1].y, 1, 1e-6);
    assert_normals_follow(&ribbon, 1);
    triangles_free(&ribbon);

    curve.normal_count = 2;
    assert_false(tessellate_curve(&curve, &ribbon, &error));
    assert_contains(error.message, "needs 3 normals");
    curve.point_count = 6;
    assert_false(tessellate_curve(&curve, &ribbon, &error));
    assert_contains(error.message, "needs 4 points");
}

static void a_parallelogram_is_two_triangles_and_a_saddle_a_grid(void **state) {
    (void)state;
    const Vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}, {1, 1, 1}};
    Patches patches = {points, .indices = (const uint32_t[]){0, 1, 2, 3}, .patch_count = 1};
    Triangles grid;
    Error error;
    assert_succeeds(tessellate_patches(&patches, &grid, &error), error);
    assert_int_equal(grid.triangle_count, 2);
    triangles_free(&grid);

    patches.indices = (const uint32_t[]){0, 1, 2, 4};
    assert_succeeds(tessellate_patches(&patches, &grid, &error), error);
    assert_near(area_of(&grid), 1.280789, 1e-3); // of z = x y over the unit square
    for (size_t index = 0; index < grid.vertex_count; index++) {
        const Vec2 uv = grid.uvs[index];
        assert_near(length(subtract(grid.positions[index], make_vec3(uv.x, uv.y, uv.x * uv.y))), 0, 1e-6);
        assert_near(dot(grid.normals[index], normalize(make_vec3(-uv.y, -uv.x, 1))), 1, 1e-6);
    }
    assert_normals_follow(&grid, 1);
    triangles_free(&grid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_octahedron_keeps_its_limit_points),
        cmocka_unit_test(an_open_surface_has_a_boundary_of_its_own),
        cmocka_unit_test(tangled_meshes_subdivide),
        cmocka_unit_test(too_many_levels_are_refused),
        cmocka_unit_test(a_straight_tube_has_a_cylinders_area_in_every_basis),
        cmocka_unit_test(a_thin_tube_takes_a_bounded_number_of_triangles),
        cmocka_unit_test(a_ribbon_faces_its_normals),
        cmocka_unit_test(a_parallelogram_is_two_triangles_and_a_saddle_a_grid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
