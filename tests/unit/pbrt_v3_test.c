// How a pbrt-v3 file is recognised, and where its meanings differ from v4's.
#include "tests/support/pbrt_text.h"

#include <stdio.h>

static void the_first_sign_decides_the_version(void **state) {
    static const struct {
        const char *text;
        bool is_v3;
    } cases[] = {
        {"Film \"image\" WorldBegin", true},
        {"WorldBegin WorldEnd", true},
        {"WorldBegin Material \"matte\"", true},
        {"WorldBegin LightSource \"point\" \"blackbody I\" [5000 1]", true},
        {"WorldBegin # WorldEnd", false},
        {"Film \"rgb\" WorldBegin Material \"matte\" WorldEnd", false},
        {"WorldBegin Material \"diffuse\" WorldEnd", false},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        Scene scene = import_text(state, cases[index].text);
        assert_int_equal(scene.view.filter.kind, cases[index].is_v3 ? FILTER_BOX : FILTER_GAUSSIAN);
        scene_free(&scene);
    }
}

static void a_late_sign_applies_from_the_top(void **state) {
    Scene scene = import_text(
        state,
        "Camera \"perspective\" \"float shutterclose\" 0.5 WorldBegin\n"
        "LightSource \"spot\" \"spectrum I\" [300 2 900 2] Shape \"sphere\" \"color Kd\" [1 0 0] WorldEnd");
    assert_true(scene.lights.count == 1 && scene.meshes.count == 1);
    assert_int_equal(scene.lights.items[0].falloff, FALLOFF_FOURTH_POWER);
    assert_vector(scene.lights.items[0].color, 2 * 1.205, 2 * 0.948, 2 * 0.909, 0.004);
    assert_near(scene.view.exposure, 1, 0);
    scene_free(&scene);
}

// Planck's spectrum at 3000 K, scaled to peak at 1, has a luminance of 0.416.
static void a_black_body_is_not_normalised(void **state) {
    Scene scene = import_text(
        state, "WorldBegin LightSource \"point\" \"blackbody I\" [3000 10] \"color scale\" [2 2 2]");
    assert_near(luminance(scene.lights.items[0].color), 20 * 0.416, 0.01);
    scene_free(&scene);
}

static void transform_end_keeps_the_material(void **state) {
    Scene scene = import_text(
        state, "WorldBegin TransformBegin Translate 1 0 0 Material \"mirror\" TransformEnd Shape \"sphere\"");
    assert_int_equal(material_of(&scene, 0)->kind, MATERIAL_MIRROR);
    assert_vector(scene.quadrics.items[0].placement.to_world.origin, 0, 0, 0, 0);
    scene_free(&scene);
}

static void names_are_scoped_and_shapes_override_materials(void **state) {
    Scene scene = import_text(
        state,
        "Film \"image\" WorldBegin Texture \"t\" \"color\" \"constant\" \"color value\" [0.1 0.1 0.1]\n"
        "AttributeBegin Texture \"t\" \"color\" \"constant\" \"color value\" [0.2 0.2 0.2]\n"
        "Material \"plastic\" \"texture Kd\" \"t\" Shape \"sphere\" AttributeEnd\n"
        "Material \"plastic\" \"texture Kd\" \"t\" \"color Ks\" [0.7 0.7 0.7] Shape \"sphere\" \"color Kd\" "
        "[0.3 0.3 0.3] Shape \"sphere\"");
    assert_vector(make_vec3(material_of(&scene, 0)->color.value.x, material_of(&scene, 1)->color.value.x,
                            material_of(&scene, 2)->color.value.x),
                  0.2, 0.3, 0.1, 1e-7);
    assert_near(material_of(&scene, 1)->specular.value.x, 0.7, 1e-7);
    scene_free(&scene);
}

static void a_mix_weights_its_first_material_and_plain_glass_is_smooth(void **state) {
    Scene scene =
        import_text(state, "WorldBegin MakeNamedMaterial \"a\" \"string type\" \"glass\" \"float index\" 1.3 "
                           "MakeNamedMaterial \"b\" \"string type\" \"metal\"\n"
                           "Material \"mix\" \"string namedmaterial1\" \"a\" \"string namedmaterial2\" \"b\" "
                           "\"color amount\" [0.9 0.9 0.9] Shape \"sphere\"");
    const Material *mix = material_of(&scene, 0);
    const Material *glass = &scene.materials.items[mix->parts[1]];
    assert_near(mix->amount.value, 0.9, 1e-6);
    assert_true(glass->index == 1.3F && glass->roughness_rule == ROUGHNESS_IS_ALPHA);
    assert_int_equal(scene.materials.items[mix->parts[0]].roughness_rule, ROUGHNESS_PBRT_V3);
    scene_free(&scene);
}

// Each shape here is r^2 = a + b z + c z^2 about the z axis.
static void round_shapes_lie_on_their_equations_and_face_out(void **state) {
    static const struct {
        const char *shape;
        double a, b, c;
    } cases[] = {
        {"\"cone\" \"float radius\" 2 \"float height\" 4", 4, -2, 0.25},
        {"\"paraboloid\" \"float radius\" 2 \"float zmin\" 1 \"float zmax\" 2", 0, 2, 0},
        {"\"hyperboloid\" \"point p1\" [1 -1 -1] \"point p2\" [1 1 1]", 1, 0, 1},
        {"\"nurbs\" \"integer nu\" 3 \"integer uorder\" 3 \"float uknots\" [0 0 0 1 1 1] \"integer nv\" 3 "
         "\"integer vorder\" 2"
         " \"float vknots\" [0 0 1 2 2] \"float Pw\" [1 0 0 1  1 1 0 1  0 2 0 2   1 0 1 1  1 1 1 1  0 2 2 2  "
         " 1 0 2 1  1 1 2 1  0 2 4 2]",
         1, 0, 0},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        char text[512];
        snprintf(text, sizeof text, "WorldBegin Shape %s WorldEnd", cases[index].shape);
        Scene scene = import_text(state, text);
        assert_true(scene.primitives.count > 1000);
        for (const Vertex *vertex = scene.vertices.items;
             vertex < scene.vertices.items + scene.vertices.count; vertex++) {
            const Vec3 point = vertex->position;
            const double slope = cases[index].b + 2 * cases[index].c * point.z;
            assert_near(square(point.x) + square(point.y),
                        cases[index].a + (cases[index].b + cases[index].c * point.z) * point.z, 1e-5);
            const Vec3 outward =
                normalize_or(make_vec3(2 * point.x, 2 * point.y, (float)-slope), vertex->normal);
            assert_near(dot(outward, vertex->normal), 1, 1e-3);
        }
        scene_free(&scene);
    }
}

static void a_height_field_runs_along_x_first(void **state) {
    Scene scene = import_text(
        state,
        "WorldBegin Shape \"heightfield\" \"integer nu\" 3 \"integer nv\" 2 \"float Pz\" [1 2 3 4 5 6]");
    assert_int_equal(scene.primitives.count, 4);
    assert_vector(scene.vertices.items[4].position, 0.5, 1, 5, 0);
    scene_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_first_sign_decides_the_version),
        scratch_test(a_late_sign_applies_from_the_top),
        scratch_test(a_black_body_is_not_normalised),
        scratch_test(transform_end_keeps_the_material),
        scratch_test(names_are_scoped_and_shapes_override_materials),
        scratch_test(a_mix_weights_its_first_material_and_plain_glass_is_smooth),
        scratch_test(round_shapes_lie_on_their_equations_and_face_out),
        scratch_test(a_height_field_runs_along_x_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
