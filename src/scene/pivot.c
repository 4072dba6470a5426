// Infers a view's pivot and vertical.
#include "scene/pivot.h"

#include "kernels/geometry/curve.h"
#include "kernels/geometry/motion.h"
#include "kernels/geometry/quadric.h"
#include "scene/matrix.h"
#include "scene/shapes.h"

typedef struct {
    Vec3 eye;
    Vec3 direction;
} Sight;

Vec3 view_up_axis(const View *view) {
    if (!is_zero(view->up)) {
        return view->up;
    }
    const Vec3 right = normalize_or(view->to_world.x, splat(0));
    const Vec3 up = normalize_or(view->to_world.y, splat(0));
    const Vec3 axes[] = {{0, 1, 0}, {0, 0, 1}, {1, 0, 0}};
    Vec3 best = axes[0];
    float best_score = -INFINITY;
    for (size_t index = 0; index < COUNT_OF(axes); index++) {
        // People pitch a camera far more than they roll it.
        const float score = fabsf(dot(axes[index], up)) - 4 * fabsf(dot(axes[index], right));
        if (score > best_score) {
            best_score = score;
            best = facing(axes[index], up);
        }
    }
    return best;
}

void scene_take_chosen_up(Scene *scene) {
    const Vec3 up = scene->choices.up;
    if (!is_zero(up) && !is_zero(subtract(up, scene->view.up))) {
        scene->view.up = up;
        provenance_add(&scene->provenance, PART_CAMERA,
                       digest_floats(digest_text(0, "up"), (const float[]){up.x, up.y, up.z}, 3));
    }
}

// The sense of a turn on the screen depends on the handedness.
Transform view_turn(const View *view, Vec3 axis, double degrees) {
    const double sense = transform_is_mirror(&view->to_world) ? 1 : -1;
    return transform_rotation((float)(sense * remainder(degrees, 360)), axis);
}

// Moller and Trumbore 1997. Infinite on a miss. The margin keeps a line from slipping through a shared edge.
static float triangle_distance(const Scene *scene, const Primitive *triangle, Sight sight) {
    const float margin = 1e-4F;
    const Vec3 corner = scene->vertices.items[triangle->corners[0]].position;
    const Vec3 first = subtract(scene->vertices.items[triangle->corners[1]].position, corner);
    const Vec3 second = subtract(scene->vertices.items[triangle->corners[2]].position, corner);
    const Vec3 offset = subtract(sight.eye, corner);
    const Vec3 p = cross(sight.direction, second);
    const Vec3 q = cross(offset, first);
    const Vec3 solution =
        scaled(make_vec3(dot(offset, p), dot(sight.direction, q), dot(second, q)), 1 / dot(first, p));
    const bool is_hit =
        solution.x >= -margin && solution.y >= -margin && solution.x + solution.y <= 1 + margin;
    return is_hit && solution.z > 0 ? solution.z : INFINITY;
}

// To the middle of the line's way through the box. Infinite on a miss, and from inside.
static float box_distance(Box box, Sight sight) {
    float near = -INFINITY;
    float far = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        const float low = component(subtract(box.low, sight.eye), axis) / component(sight.direction, axis);
        const float high = component(subtract(box.high, sight.eye), axis) / component(sight.direction, axis);
        near = maximum(minimum(low, high), near);
        far = minimum(maximum(low, high), far);
    }
    return !box_is_empty(box) && near > 0 && near <= far ? (near + far) / 2 : INFINITY;
}

static float first_distance(const Scene *scene, const Box *objects, Sight sight) {
    float nearest = INFINITY;
    for (uint32_t index = 0; index < scene->primitives.count; index++) {
        const Primitive *primitive = &scene->primitives.items[index];
        const Mesh *mesh = &scene->meshes.items[primitive->mesh];
        if (mesh->object == WORLD_OBJECT) {
            const float distance = mesh->flags & MESH_LACKS_TRIANGLES
                                       ? box_distance(primitive_bounds(scene, index), sight)
                                       : triangle_distance(scene, primitive, sight);
            nearest = minimum(distance, nearest);
        }
    }
    for (uint32_t index = 0; index < scene->instances.count; index++) {
        const Box box = instance_bounds(scene, index, objects[scene->instances.items[index].object]);
        nearest = minimum(box_distance(box, sight), nearest);
    }
    return nearest;
}

static bool infer_distance(const Scene *scene, Sight sight, float *distance, Error *error) {
    Box *objects = scene_object_bounds(scene, error);
    if (!objects) {
        return false;
    }
    *distance = first_distance(scene, objects, sight);
    free(objects);
    if (isfinite(*distance)) {
        return true;
    }
    Box bounds;
    if (!scene_bounds(scene, &bounds, error)) {
        return false;
    }
    const float abreast =
        dot(subtract(blend_vectors(bounds.low, bounds.high, 0.5F), sight.eye), sight.direction);
    *distance = abreast > 0 ? abreast : 1;
    return true;
}

static Sight line_of_sight(const View *view) {
    return (Sight){view->to_world.origin, normalize_or(view->to_world.z, make_vec3(0, 0, 1))};
}

bool view_find_pivot(View *view, const Scene *scene, Error *error) {
    return view->pivot_distance != 0 ||
           infer_distance(scene, line_of_sight(view), &view->pivot_distance, error);
}

static float primitive_distance(const Scene *scene, const Primitive *primitive, Sight sight) {
    const uint32_t flags = scene->meshes.items[primitive->mesh].flags;
    if (flags & MESH_QUADRIC) {
        return quadric_intersect(&scene->quadrics.items[primitive->corners[0]], sight.eye, sight.direction,
                                 0);
    }
    return flags & MESH_CURVE
               ? curve_intersect(scene->curves.items, *primitive, sight.eye, sight.direction, 0).distance
               : triangle_distance(scene, primitive, sight);
}

static float surface_distance(const Scene *scene, uint32_t object, Sight sight) {
    float nearest = INFINITY;
    for (const Mesh *mesh = scene->meshes.items; mesh < scene->meshes.items + scene->meshes.count; mesh++) {
        const bool is_seen =
            mesh->object == object && scene->materials.items[mesh->material].kind != MATERIAL_INTERFACE;
        for (uint32_t own = 0; is_seen && own < mesh->primitive_count; own++) {
            const Primitive *primitive = &scene->primitives.items[mesh->first_primitive + own];
            nearest = fminf(primitive_distance(scene, primitive, sight), nearest);
        }
    }
    return nearest;
}

// A line that starts inside a box meets it too.
static bool meets_box(Box box, Sight sight) {
    const Vec3 within = minimum_each(maximum_each(sight.eye, box.low), box.high);
    return is_zero(subtract(within, sight.eye)) || isfinite(box_distance(box, sight));
}

// A pivot takes quadrics and instances for their boxes, which is not sharp enough for a lens.
bool view_find_focus(const View *view, const Scene *scene, float *distance, Error *error) {
    const Sight sight = line_of_sight(view);
    Box *objects = scene_object_bounds(scene, error);
    if (!objects) {
        return false;
    }
    const float time = (view->shutter_open + view->shutter_close) / 2;
    *distance = surface_distance(scene, WORLD_OBJECT, sight);
    for (const Instance *item = scene->instances.items;
         item < scene->instances.items + scene->instances.count; item++) {
        const Placement placement = item->motion == NONE
                                        ? item->placement
                                        : motion_placement(&scene->motions.items[item->motion], time);
        const Sight local = {transform_point(&placement.from_world, sight.eye),
                             transform_vector(&placement.from_world, sight.direction)};
        if ((item->motion == NONE || motion_is_there(&scene->motions.items[item->motion], time)) &&
            is_finite(local.eye) && meets_box(objects[item->object], local)) {
            *distance = fminf(surface_distance(scene, item->object, local), *distance);
        }
    }
    free(objects);
    if (isfinite(*distance)) {
        return true;
    }
    *distance = view->pivot_distance;
    return *distance > 0 || infer_distance(scene, sight, distance, error);
}

Vec3 view_pivot(const View *view) {
    const Sight sight = line_of_sight(view);
    return add_scaled(sight.eye, sight.direction, view->pivot_distance);
}

// A latitude-longitude image has its middle along -x, and runs on from there towards -y.
Placement view_sky_placement(const View *view) {
    const Vec3 up = view_up_axis(view);
    const Vec3 level_right = add_scaled(view->to_world.x, up, -dot(view->to_world.x, up));
    const Vec3 right = normalize_or(level_right, frame_around(up).x);
    const Vec3 ahead = transform_is_mirror(&view->to_world) ? cross(up, right) : cross(right, up);
    Placement placement;
    placement_from(&(Transform){negated(ahead), negated(right), up, splat(0)}, &placement);
    return placement;
}
