#include "scene/floor.h"

#include "scene/pivot.h"
#include "scene/shapes.h"

static const float REFLECTANCE = 0.5F;

// Of the scene's size. A flat base must not lie in the floor's own plane.
static const float GAP = 2e-5F;

// A ray leaves a triangle by a share of that triangle's size. So the floor is a small square under the model
// and ever larger frames around it, and shadows reach all the way into a contact.
enum {
    SQUARE_COUNT = 5,
    SQUARE_GROWTH = 4,
    FLOOR_TRIANGLES = 2 + 8 * (SQUARE_COUNT - 1),
};

static float least_over_box(Box box, Vec3 axis) {
    const Vec3 least = minimum_each(multiply(box.low, axis), multiply(box.high, axis));
    return least.x + least.y + least.z;
}

// The axis, as it measures points in the space that the transform comes from.
static Vec3 axis_before(const Transform *transform, Vec3 axis) {
    return make_vec3(dot(transform->x, axis), dot(transform->y, axis), dot(transform->z, axis));
}

static float least_over_quadric(const Quadric *quadric, Vec3 axis) {
    const Transform *to_world = &quadric->placement.to_world;
    const Vec3 own = axis_before(to_world, axis);
    const float high = quadric->kind == QUADRIC_DISK ? quadric->low : quadric->high;
    const float of_cylinder =
        minimum(own.z * quadric->low, own.z * high) - quadric->radius * hypotf(own.x, own.y);
    const float of_ball = quadric->kind == QUADRIC_SPHERE ? -quadric->radius * length(own) : -INFINITY;
    return dot(to_world->origin, axis) + maximum(of_cylinder, of_ball);
}

static float least_over_object(const Scene *scene, uint32_t object, Vec3 axis) {
    float least = INFINITY;
    for (const Mesh *mesh = scene->meshes.items; mesh < scene->meshes.items + scene->meshes.count; mesh++) {
        for (size_t own = 0; mesh->object == object && own < mesh->primitive_count; own++) {
            const size_t primitive = mesh->first_primitive + own;
            if (mesh->flags & MESH_QUADRIC) {
                const Quadric *quadric =
                    &scene->quadrics.items[scene->primitives.items[primitive].corners[0]];
                least = minimum(least_over_quadric(quadric, axis), least);
                continue;
            }
            if (mesh->flags & MESH_CURVE) {
                least = minimum(least_over_box(primitive_bounds(scene, (uint32_t)primitive), axis), least);
                continue;
            }
            for (size_t corner = 0; corner < 3; corner++) {
                least = minimum(dot(triangle_corner(scene, primitive, corner), axis), least);
            }
        }
    }
    return least;
}

// A tilted instance's box reaches lower than the instance does, so boxes only say where to look.
static bool find_lowest(const Scene *scene, Vec3 up, float *lowest, Error *error) {
    Box *boxes = scene_object_bounds(scene, error);
    if (!boxes) {
        return false;
    }
    *lowest = least_over_object(scene, WORLD_OBJECT, up);
    for (size_t index = 0; index < scene->instances.count; index++) {
        const Instance *instance = &scene->instances.items[index];
        const Vec3 axis = axis_before(&instance->placement.to_world, up);
        const float offset = dot(instance->placement.to_world.origin, up);
        if (offset + least_over_box(boxes[instance->object], axis) < *lowest) {
            *lowest = minimum(offset + least_over_object(scene, instance->object, axis), *lowest);
        }
    }
    free(boxes);
    return true;
}

static uint32_t *add_quadrilateral(uint32_t *indices, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    const uint32_t corners[] = {a, b, c, a, c, d};
    memcpy(indices, corners, sizeof corners);
    return indices + COUNT_OF(corners);
}

// In the plane z = 0. The smallest square reaches to 1.
static void lay_out_squares(Vec3 *positions, uint32_t *indices) {
    indices = add_quadrilateral(indices, 0, 1, 2, 3);
    float reach = 1;
    for (uint32_t first = 0; first < 4 * SQUARE_COUNT; first += 4) {
        for (uint32_t corner = 0; corner < 4; corner++) {
            const uint32_t next = (corner + 1) % 4;
            positions[first + corner] = make_vec3(next < 2 ? -reach : reach, corner < 2 ? -reach : reach, 0);
            if (first > 0) {
                indices = add_quadrilateral(indices, first + corner, first + next, first - 4 + next,
                                            first - 4 + corner);
            }
        }
        reach *= SQUARE_GROWTH;
    }
}

static bool add_squares(Scene *scene, const Transform *to_world, Error *error) {
    Vec3 positions[4 * SQUARE_COUNT];
    uint32_t indices[3 * FLOOR_TRIANGLES];
    lay_out_squares(positions, indices);
    const Triangles triangles = {.positions = positions,
                                 .vertex_count = COUNT_OF(positions),
                                 .indices = indices,
                                 .triangle_count = FLOOR_TRIANGLES};
    Material material = material_default(MATERIAL_DIFFUSE);
    material.color.value = splat(REFLECTANCE);
    Mesh mesh = mesh_default();
    mesh.material = (uint32_t)scene->materials.count;
    return ARRAY_PUSH(&scene->materials, material, error) &&
           scene_add_triangles(scene, &triangles, to_world, mesh, error);
}

bool scene_add_floor(Scene *scene, FloorKind kind, Error *error) {
    const Frame frame = frame_around(view_up_axis(&scene->view));
    Box bounds;
    float lowest;
    if (!scene_bounds(scene, &bounds, error) || !find_lowest(scene, frame.z, &lowest, error)) {
        return false;
    }
    if (box_is_empty(bounds)) {
        return true;
    }
    const float size = length(subtract(bounds.high, bounds.low));
    const Vec3 centre = blend_vectors(bounds.low, bounds.high, 0.5F);
    const Transform to_world = {scaled(frame.x, size), scaled(frame.y, size), frame.z,
                                add_scaled(centre, frame.z, lowest - GAP * size - dot(centre, frame.z))};
    if (scene->animation.pose) {
        scene_cut_back(scene, scene->animation.still);
    }
    provenance_add(&scene->provenance, PART_SHAPES, digest_number(digest_text(0, "floor"), kind));
    const uint32_t mesh = (uint32_t)scene->meshes.count;
    const bool done = add_squares(scene, &to_world, error);
    scene->floor = (Floor){scene->meshes.count > mesh ? kind : FLOOR_NONE, mesh};
    scene->animation.still = scene_counts(scene);
    return done;
}
