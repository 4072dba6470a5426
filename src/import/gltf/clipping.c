// Every camera in a file has a near plane, and most have a far one, but few of them cut anything. Boxes alone
// cannot tell, since a camera in a room is inside the room's box.
#include "import/gltf/clipping.h"

#include "scene/matrix.h"
#include "scene/shapes.h"

// A plane that only grazes the scene, as one fitted to it does, is not worth a warning.
static const float DEPTH_MARGIN = 1.05F;

enum {
    WALL_COUNT = 6,
    // Each wall adds at most one corner to a convex polygon. Rounding may bend it, and so double them.
    CORNER_LIMIT = 3 << WALL_COUNT,
};

// In the camera's space. Its normal points inwards.
typedef struct {
    Vec3 normal;
    float offset;
} Wall;

// What the camera sees between two depths.
typedef struct {
    Wall walls[WALL_COUNT];
} Zone;

static float height_above(Wall wall, Vec3 point) {
    return dot(wall.normal, point) + wall.offset;
}

// An orthographic camera's zoom is in its transform.
static Zone zone_between(const View *view, float nearest, float farthest) {
    const bool is_orthographic = view->kind == CAMERA_ORTHOGRAPHIC;
    const float slope = is_orthographic ? 0 : tanf(view->field_of_view * PI / 360);
    const float offset = is_orthographic ? 1 : 0;
    const float wide = maximum((float)view->width / (float)view->height, 1);
    const float tall = maximum((float)view->height / (float)view->width, 1);
    return (Zone){{
        {{0, 0, 1}, -nearest},
        {{0, 0, -1}, farthest},
        {{1, 0, wide * slope}, wide * offset},
        {{-1, 0, wide * slope}, wide * offset},
        {{0, 1, tall * slope}, tall * offset},
        {{0, -1, tall * slope}, tall * offset},
    }};
}

static bool box_may_enter(const Zone *zone, Box box) {
    for (const Wall *wall = zone->walls; wall < zone->walls + WALL_COUNT; wall++) {
        const Vec3 innermost = {wall->normal.x > 0 ? box.high.x : box.low.x,
                                wall->normal.y > 0 ? box.high.y : box.low.y,
                                wall->normal.z > 0 ? box.high.z : box.low.z};
        if (!(height_above(*wall, innermost) > 0)) {
            return false;
        }
    }
    return true;
}

// Sutherland and Hodgman 1974, "Reentrant Polygon Clipping". Gives the new count of corners.
static size_t clip_polygon(Wall wall, Vec3 *corners, size_t count) {
    Vec3 kept[CORNER_LIMIT];
    size_t kept_count = 0;
    for (size_t index = 0; index < count; index++) {
        const Vec3 from = corners[index];
        const Vec3 to = corners[(index + 1) % count];
        const float from_height = height_above(wall, from);
        const float to_height = height_above(wall, to);
        if (from_height > 0) {
            kept[kept_count++] = from;
        }
        if ((from_height > 0) != (to_height > 0)) {
            kept[kept_count++] = blend_vectors(from, to, from_height / (from_height - to_height));
        }
    }
    memcpy(corners, kept, kept_count * sizeof *kept);
    return kept_count;
}

static bool triangle_enters(const Zone *zone, const Scene *scene, size_t primitive,
                            const Transform *to_camera) {
    Vec3 corners[CORNER_LIMIT];
    size_t count = 3;
    for (size_t corner = 0; corner < count; corner++) {
        corners[corner] = transform_point(to_camera, triangle_corner(scene, primitive, corner));
    }
    for (size_t wall = 0; count > 0 && wall < WALL_COUNT; wall++) {
        count = clip_polygon(zone->walls[wall], corners, count);
    }
    return count > 0;
}

typedef struct {
    const Scene *scene;
    Box *object_bounds;
    Transform world_to_camera;
} Search;

static bool object_enters(const Zone *zone, const Search *search, uint32_t object,
                          const Transform *to_camera) {
    const Scene *scene = search->scene;
    if (!box_may_enter(zone, box_transformed(search->object_bounds[object], to_camera))) {
        return false;
    }
    for (size_t index = 0; index < scene->meshes.count; index++) {
        const Mesh *mesh = &scene->meshes.items[index];
        for (size_t own = 0; mesh->object == object && own < mesh->primitive_count; own++) {
            if (triangle_enters(zone, scene, mesh->first_primitive + own, to_camera)) {
                return true;
            }
        }
    }
    return false;
}

static bool has_surface_between(const Search *search, float nearest, float farthest) {
    const Scene *scene = search->scene;
    const Zone zone = zone_between(&scene->view, nearest, farthest);
    bool is_found = object_enters(&zone, search, WORLD_OBJECT, &search->world_to_camera);
    for (size_t index = 0; !is_found && index < scene->instances.count; index++) {
        const Instance *instance = &scene->instances.items[index];
        const Transform to_camera =
            transform_compose(&search->world_to_camera, &instance->placement.to_world);
        is_found = object_enters(&zone, search, instance->object, &to_camera);
    }
    return is_found;
}

// 0 if there is none. A plane that is not used is no reason to refuse a file, whatever it holds.
static float depth_of_plane(GltfItem lens, const char *key) {
    return (float)json_number_value(json_object_get(lens.json, key));
}

bool gltf_warn_of_clipping(GltfItem lens, const Scene *scene) {
    Search search = {.scene = scene};
    if (!transform_invert(&scene->view.to_world, &search.world_to_camera)) {
        return true;
    }
    search.object_bounds = scene_object_bounds(scene, &lens.document->error);
    if (!search.object_bounds) {
        return false;
    }
    const float nearest = depth_of_plane(lens, "znear");
    const float farthest = depth_of_plane(lens, "zfar");
    if (nearest > 0 && has_surface_between(&search, 0, nearest / DEPTH_MARGIN)) {
        gltf_warn(lens, "\"znear\" is ignored, so surfaces that are nearer than that are drawn too");
    }
    if (farthest > 0 && has_surface_between(&search, farthest * DEPTH_MARGIN, INFINITY)) {
        gltf_warn(lens, "\"zfar\" is ignored, so surfaces that are farther than that are drawn too");
    }
    free(search.object_bounds);
    return true;
}
