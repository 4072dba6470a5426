#include "scene/shapes.h"

#include "scene/curves.h"
#include "scene/matrix.h"
#include "scene/vertex_extras.h"

static bool is_in_range(Vec3 point) {
    return is_finite(point) && largest_component(absolute(point)) < LARGEST_COORDINATE;
}

static bool can_be_hit(Vec3 a, Vec3 b, Vec3 c) {
    return is_in_range(a) && is_in_range(b) && is_in_range(c) &&
           !is_zero(cross(subtract(b, a), subtract(c, a)));
}

static float transform_extent(const Transform *transform) {
    return largest_component(
        add(absolute(transform->x), add(absolute(transform->y), absolute(transform->z))));
}

// The cofactors turn normals as the inverse transpose does, but for the determinant's sign, and they still
// exist when a transform flattens the mesh.
static Transform normal_transform(const Transform *to_world) {
    const float factor = 1 / transform_extent(to_world);
    const Vec3 x = scaled(to_world->x, factor);
    const Vec3 y = scaled(to_world->y, factor);
    const Vec3 z = scaled(to_world->z, factor);
    return (Transform){cross(y, z), cross(z, x), cross(x, y), splat(0)};
}

// Quadrics and instances are traced through the inverse of their transform. One that squashes space into a
// plane has none, so it is given a sliver of thickness. Its cofactors take the lost axis to that plane's
// normal.
static Transform with_thickness(const Transform *to_world) {
    const float least_volume = 1e-6F; // that the unit axes span; less is rounding
    const float relative_thickness = 1e-3F;
    const Vec3 base = cross(normalize_or(to_world->x, splat(0)), normalize_or(to_world->y, splat(0)));
    if (fabsf(dot(base, normalize_or(to_world->z, splat(0)))) > least_volume) {
        return *to_world;
    }
    const Transform cofactors = normal_transform(to_world);
    const float thickness = relative_thickness * transform_extent(to_world);
    return (Transform){add_scaled(to_world->x, cofactors.x, thickness),
                       add_scaled(to_world->y, cofactors.y, thickness),
                       add_scaled(to_world->z, cofactors.z, thickness), to_world->origin};
}

static void place_vertices(Vertex *vertices, const Triangles *triangles, const Transform *to_world,
                           bool is_flipped) {
    const Transform turn = normal_transform(to_world);
    for (size_t index = 0; index < triangles->vertex_count; index++) {
        Vertex vertex = {.position = transform_point(to_world, triangles->positions[index])};
        if (triangles->normals) {
            const Vec3 normal = normalize_or(transform_vector(&turn, triangles->normals[index]), splat(0));
            vertex.normal = is_flipped ? negated(normal) : normal;
        }
        if (triangles->uvs && isfinite(triangles->uvs[index].x) && isfinite(triangles->uvs[index].y)) {
            vertex.u = triangles->uvs[index].x;
            vertex.v = triangles->uvs[index].y;
        }
        vertices[index] = vertex;
    }
}

// For vertices that are about to be added. Earlier ones that have no colour get white.
static bool place_colors(Scene *scene, const Triangles *triangles, Error *error) {
    const size_t first = scene->vertices.count;
    const size_t end = first + triangles->vertex_count;
    size_t *count = &scene->vertex_colors.count;
    *count = *count < first ? *count : first;
    if (!ARRAY_RESERVE(&scene->vertex_colors, end - *count, error)) {
        return false;
    }
    for (; *count < end; ++*count) {
        const Vec3 color = *count < first ? splat(1) : triangles->colors[*count - first];
        scene->vertex_colors.items[*count] = minimum_each(maximum_each(color, splat(0)), splat(1));
    }
    return true;
}

uint32_t mesh_alpha_flag(const Mesh *mesh) {
    return mesh->alpha.texture != NONE || mesh->alpha.value < 1 ? MESH_HAS_ALPHA : 0;
}

// Before the mesh is added.
static bool reserve_ids(Scene *scene, size_t triangle_count, Error *error) {
    Labels *labels = &scene->labels;
    const size_t first = scene->primitives.count;
    return ids_set(&labels->of_primitives, first, first + triangle_count, 0, error) &&
           ids_set(&labels->of_meshes, scene->meshes.count, scene->meshes.count + 1, 0, error);
}

bool scene_add_triangles(Scene *scene, const Triangles *triangles, const Transform *to_world, Mesh mesh,
                         Error *error) {
    if (scene->vertices.count + triangles->vertex_count > SCENE_ITEM_LIMIT ||
        scene->primitives.count + triangles->triangle_count > SCENE_ITEM_LIMIT) {
        return FAIL_INPUT(error, "the scene passes the limit of %d triangles or vertices; use instances",
                          SCENE_ITEM_LIMIT);
    }
    if (triangles->triangle_count == 0) {
        return true;
    }
    if (!ARRAY_RESERVE(&scene->vertices, triangles->vertex_count, error) ||
        !ARRAY_RESERVE(&scene->primitives, triangles->triangle_count, error) ||
        !ARRAY_RESERVE(&scene->meshes, 1, error) ||
        (triangles->colors && !place_colors(scene, triangles, error)) ||
        (triangles->ids && !reserve_ids(scene, triangles->triangle_count, error)) ||
        !scene_add_vertex_extras(scene, triangles, to_world, &mesh, error)) {
        return false;
    }
    mesh.flags ^= transform_is_mirror(to_world) ? MESH_FLIPPED : 0;
    mesh.flags |= (triangles->normals ? MESH_HAS_NORMALS : 0) | (triangles->uvs ? MESH_HAS_UV : 0) |
                  mesh_alpha_flag(&mesh);
    mesh.first_primitive = (uint32_t)scene->primitives.count;

    const uint32_t first = (uint32_t)scene->vertices.count;
    Vertex *vertices = scene->vertices.items + first;
    place_vertices(vertices, triangles, to_world, mesh.flags & MESH_FLIPPED);
    for (size_t index = 0; index < triangles->triangle_count; index++) {
        const uint32_t *corners = &triangles->indices[3 * index];
        if (can_be_hit(vertices[corners[0]].position, vertices[corners[1]].position,
                       vertices[corners[2]].position)) {
            if (triangles->ids) {
                scene->labels.of_meshes.items[scene->meshes.count] = ID_OF_EACH_PRIMITIVE;
                scene->labels.of_primitives.items[scene->primitives.count] = triangles->ids[index];
            }
            scene->primitives.items[scene->primitives.count++] = (Primitive){
                {first + corners[0], first + corners[1], first + corners[2]}, (uint32_t)scene->meshes.count};
        }
    }
    mesh.primitive_count = (uint32_t)scene->primitives.count - mesh.first_primitive;
    if (mesh.primitive_count > 0) {
        scene->vertices.count += triangles->vertex_count;
        scene->meshes.items[scene->meshes.count++] = mesh;
    }
    return true;
}

static Box quadric_bounds(const Quadric *quadric) {
    const float high = quadric->kind == QUADRIC_DISK ? quadric->low : quadric->high;
    const Box box = {{-quadric->radius, -quadric->radius, quadric->low},
                     {quadric->radius, quadric->radius, high}};
    return box_transformed(box, &quadric->placement.to_world);
}

static bool quadric_has_area(const Quadric *quadric) {
    const bool has_height = quadric->high > quadric->low;
    const bool has_width = quadric->radius > quadric->inner_radius;
    return quadric->radius > 0 && quadric->sweep > 0 &&
           (quadric->kind == QUADRIC_DISK ? has_width : has_height);
}

bool scene_add_quadric(Scene *scene, Quadric quadric, const Transform *to_world, Mesh mesh, Error *error) {
    if (quadric.kind == QUADRIC_SPHERE) {
        quadric.low = maximum(quadric.low, -quadric.radius);
        quadric.high = minimum(quadric.high, quadric.radius);
    }
    quadric.sweep = minimum(quadric.sweep, 1);
    const Transform invertible = with_thickness(to_world);
    if (!placement_from(&invertible, &quadric.placement) || !quadric_has_area(&quadric)) {
        return true;
    }
    const Box bounds = quadric_bounds(&quadric);
    if (!is_in_range(bounds.low) || !is_in_range(bounds.high)) {
        return true;
    }
    mesh.flags ^= transform_is_mirror(&invertible) ? MESH_FLIPPED : 0;
    mesh.flags |= MESH_QUADRIC | MESH_HAS_UV | mesh_alpha_flag(&mesh);
    mesh.first_primitive = (uint32_t)scene->primitives.count;
    mesh.primitive_count = 1;
    const Primitive primitive = {{(uint32_t)scene->quadrics.count}, (uint32_t)scene->meshes.count};
    return ARRAY_PUSH(&scene->quadrics, quadric, error) && ARRAY_PUSH(&scene->primitives, primitive, error) &&
           ARRAY_PUSH(&scene->meshes, mesh, error);
}

bool scene_add_instance(Scene *scene, uint32_t object, const Transform *to_world, uint32_t motion,
                        Error *error) {
    Instance instance = {.object = object, .motion = motion};
    const Transform invertible = with_thickness(to_world);
    return !placement_from(&invertible, &instance.placement) ||
           ARRAY_PUSH(&scene->instances, instance, error);
}

// Grown by more than the rounding of this transform and of a ray's way back through the inverse.
Box box_transformed(Box box, const Transform *transform) {
    if (box_is_empty(box)) {
        return box;
    }
    const Transform sizes = {absolute(transform->x), absolute(transform->y), absolute(transform->z),
                             absolute(transform->origin)};
    const Vec3 centre = transform_point(transform, scaled(add(box.low, box.high), 0.5F));
    const Vec3 magnitude = transform_point(&sizes, maximum_each(absolute(box.low), absolute(box.high)));
    const Vec3 half =
        add_scaled(transform_vector(&sizes, scaled(subtract(box.high, box.low), 0.5F)), magnitude, 0x1p-20F);
    return (Box){subtract(centre, half), add(centre, half)};
}

Vec3 triangle_corner(const Scene *scene, size_t primitive, size_t corner) {
    return scene->vertices.items[scene->primitives.items[primitive].corners[corner]].position;
}

Vec3 triangle_area_normal(const Scene *scene, size_t primitive) {
    const Vec3 first = triangle_corner(scene, primitive, 0);
    return cross(subtract(triangle_corner(scene, primitive, 1), first),
                 subtract(triangle_corner(scene, primitive, 2), first));
}

double mesh_area(const Scene *scene, const Mesh *mesh) {
    double area = 0;
    for (size_t index = 0; index < mesh->primitive_count; index++) {
        area += length(triangle_area_normal(scene, mesh->first_primitive + index));
    }
    return area / 2;
}

Box primitive_bounds(const Scene *scene, uint32_t primitive) {
    const Primitive *item = &scene->primitives.items[primitive];
    if (scene->meshes.items[item->mesh].flags & MESH_QUADRIC) {
        return quadric_bounds(&scene->quadrics.items[item->corners[0]]);
    }
    if (scene->meshes.items[item->mesh].flags & MESH_CURVE) {
        return curve_piece_bounds(scene, item);
    }
    Box box = box_empty();
    for (int corner = 0; corner < 3; corner++) {
        const Vec3 position = scene->vertices.items[item->corners[corner]].position;
        box = box_union(box, (Box){position, position});
    }
    return box;
}

Box *scene_object_bounds(const Scene *scene, Error *error) {
    Box *boxes = memory_allocate(scene->object_count, sizeof *boxes, error);
    if (!boxes) {
        return NULL;
    }
    for (uint32_t object = 0; object < scene->object_count; object++) {
        boxes[object] = box_empty();
    }
    for (uint32_t primitive = 0; primitive < scene->primitives.count; primitive++) {
        Box *box = &boxes[scene->meshes.items[scene->primitives.items[primitive].mesh].object];
        *box = box_union(*box, primitive_bounds(scene, primitive));
    }
    return boxes;
}

// Stretch and translation are linear in time, so the ends bound them; a ball about the origin bounds any
// rotation.
static Box moving_bounds(const Motion *motion, Box object_bounds) {
    const Pose *poses[] = {&motion->start, &motion->end};
    float radius = 0;
    Box path = box_empty();
    for (int index = 0; index < 2; index++) {
        const Pose *pose = poses[index];
        const Transform stretch = {pose->stretch[0], pose->stretch[1], pose->stretch[2], splat(0)};
        const Box stretched = box_transformed(object_bounds, &stretch);
        radius = maximum(radius, length(maximum_each(absolute(stretched.low), absolute(stretched.high))));
        path = box_union(path, (Box){pose->translation, pose->translation});
    }
    return (Box){subtract(path.low, splat(radius)), add(path.high, splat(radius))};
}

Box instance_bounds(const Scene *scene, uint32_t instance, Box object_bounds) {
    const Instance *item = &scene->instances.items[instance];
    const Box box = item->motion == NONE || box_is_empty(object_bounds)
                        ? box_transformed(object_bounds, &item->placement.to_world)
                        : moving_bounds(&scene->motions.items[item->motion], object_bounds);
    return is_in_range(box.low) && is_in_range(box.high) ? box : box_empty();
}

bool scene_bounds(const Scene *scene, Box *bounds, Error *error) {
    Box *objects = scene_object_bounds(scene, error);
    if (!objects) {
        return false;
    }
    *bounds = objects[WORLD_OBJECT];
    for (uint32_t instance = 0; instance < scene->instances.count; instance++) {
        *bounds = box_union(
            *bounds, instance_bounds(scene, instance, objects[scene->instances.items[instance].object]));
    }
    free(objects);
    return true;
}
