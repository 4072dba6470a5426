// Tells a model's subject from its backdrop, and aims the camera at it.
#include "import/framing.h"

#include "scene/matrix.h"
#include "scene/pivot.h"
#include "scene/shapes.h"

// From the front, a little to the right and above, as products are photographed.
static const Vec3 TOWARDS_CAMERA = {0.42F, 0.34F, 1};
static const float FIELD_OF_VIEW = 30;
static const float MARGIN = 1.02F;

// Floors, walls and lamps that come with a model are far larger than it, and have few of its triangles.
static const float BACKDROP_SIZE_RATIO = 4;
static const double BACKDROP_TRIANGLE_SHARE = 0.05;

// A mesh of the world, or an instance.
typedef struct {
    const Mesh *mesh; // NULL for an instance
    Box bounds;
    float size;
    double triangle_count;
} Part;

// From the smallest to the largest. The first `subject_count` are the subject.
typedef struct {
    ARRAY(Part) parts;
    size_t subject_count;
} Layout;

static float box_size(Box box) {
    return length(subtract(box.high, box.low));
}

static Part part_of_mesh(const Scene *scene, const Mesh *mesh) {
    Box bounds = box_empty();
    for (uint32_t index = 0; index < mesh->primitive_count; index++) {
        bounds = box_union(bounds, primitive_bounds(scene, mesh->first_primitive + index));
    }
    return (Part){mesh, bounds, box_size(bounds), mesh->primitive_count};
}

static int compare_sizes(const void *left, const void *right) {
    const Part *a = left;
    const Part *b = right;
    return (a->size > b->size) - (a->size < b->size);
}

static bool list_parts(const Scene *scene, Layout *layout, Error *error) {
    Part *objects = memory_allocate(scene->object_count, sizeof *objects, error);
    if (!objects || !ARRAY_RESERVE(&layout->parts, scene->meshes.count + scene->instances.count + 1, error)) {
        free(objects);
        return false;
    }
    for (size_t index = 0; index < scene->object_count; index++) {
        objects[index].bounds = box_empty();
    }
    for (size_t index = 0; index < scene->meshes.count; index++) {
        const Part part = part_of_mesh(scene, &scene->meshes.items[index]);
        Part *object = &objects[part.mesh->object];
        object->bounds = box_union(object->bounds, part.bounds);
        object->triangle_count += part.triangle_count;
        if (part.mesh->object == WORLD_OBJECT) {
            layout->parts.items[layout->parts.count++] = part;
        }
    }
    for (uint32_t index = 0; index < scene->instances.count; index++) {
        const Part *object = &objects[scene->instances.items[index].object];
        const Box bounds = instance_bounds(scene, index, object->bounds);
        if (!box_is_empty(bounds)) {
            layout->parts.items[layout->parts.count++] =
                (Part){NULL, bounds, box_size(bounds), object->triangle_count};
        }
    }
    free(objects);
    qsort(layout->parts.items, layout->parts.count, sizeof(Part), compare_sizes);
    return true;
}

// Sets the subject's count of parts, and returns its bounds.
static Box find_subject(Layout *layout) {
    const Part *parts = layout->parts.items;
    double total = 0;
    for (size_t index = 0; index < layout->parts.count; index++) {
        total += parts[index].triangle_count;
    }
    Box bounds = box_empty();
    double left = total;
    for (layout->subject_count = 0; layout->subject_count < layout->parts.count; layout->subject_count++) {
        const Part *part = &parts[layout->subject_count];
        if (left < BACKDROP_TRIANGLE_SHARE * total && part->size > BACKDROP_SIZE_RATIO * box_size(bounds)) {
            break;
        }
        bounds = box_union(bounds, part->bounds);
        left -= part->triangle_count;
    }
    return bounds;
}

// The radius of a ball about `centre` that holds the subject.
static float subject_reach(const Scene *scene, const Layout *layout, Vec3 centre) {
    float reach = 0;
    for (const Part *part = layout->parts.items; part < layout->parts.items + layout->subject_count; part++) {
        const bool has_corners = part->mesh && !(part->mesh->flags & MESH_LACKS_TRIANGLES);
        if (!has_corners) {
            const Vec3 farthest =
                maximum_each(subtract(part->bounds.high, centre), subtract(centre, part->bounds.low));
            reach = maximum(length_squared(farthest), reach);
        }
        for (size_t corner = 0; has_corners && corner < 3 * (size_t)part->mesh->primitive_count; corner++) {
            const Vec3 position =
                triangle_corner(scene, part->mesh->first_primitive + corner / 3, corner % 3);
            reach = maximum(length_squared(subtract(position, centre)), reach);
        }
    }
    return sqrtf(reach);
}

// A model with y up faces +z, and one with z up faces -y.
static Vec3 front_of(const View *view) {
    return cross(make_vec3(1, 0, 0), view->up);
}

// Whether the backdrop's walls stand mostly in front of the subject, which then faces the other way.
static bool has_wall_in_front(const Scene *scene, const Layout *layout, Vec3 centre) {
    const Vec3 front = front_of(&scene->view);
    double in_front = 0;
    double behind = 0;
    for (size_t index = layout->subject_count; index < layout->parts.count; index++) {
        const Mesh *mesh = layout->parts.items[index].mesh;
        for (size_t own = 0; mesh && mesh->emitter == NONE && own < mesh->primitive_count; own++) {
            const size_t primitive = mesh->first_primitive + own;
            const Vec3 normal = triangle_area_normal(scene, primitive);
            const float wall = fabsf(dot(normal, front));
            const bool is_in_front = dot(triangle_corner(scene, primitive, 0), front) > dot(centre, front);
            *(is_in_front ? &in_front : &behind) += wall > fabsf(dot(normal, scene->view.up)) ? wall : 0;
        }
    }
    return in_front > 2 * behind;
}

bool model_frame(Scene *scene, Error *error) {
    scene_take_chosen_up(scene);
    Layout layout = {0};
    if (!list_parts(scene, &layout, error)) {
        return false;
    }
    const Box bounds = find_subject(&layout);
    const Vec3 centre = box_is_empty(bounds) ? splat(0) : blend_vectors(bounds.low, bounds.high, 0.5F);
    const float reach = subject_reach(scene, &layout, centre);
    const float side = has_wall_in_front(scene, &layout, centre) ? -1 : 1;
    free(layout.parts.items);

    View *view = &scene->view;
    view->field_of_view = FIELD_OF_VIEW;
    view->pivot_distance = reach > 0 ? MARGIN * reach / sinf(FIELD_OF_VIEW * PI / 360) : 1;
    const Frame stance = {make_vec3(side, 0, 0), view->up, scaled(front_of(view), side)};
    transform_look_at(frame_to_world(&stance, TOWARDS_CAMERA), splat(0), view->up, &view->to_world);
    view->to_world.x = negated(view->to_world.x); // camera space is left-handed
    view->to_world.origin = add_scaled(centre, view->to_world.z, -view->pivot_distance);
    view->to_world_at_end = view->to_world;
    return true;
}
