// Adding geometry to a scene, and its bounds.
#ifndef SCENE_SHAPES_H
#define SCENE_SHAPES_H

#include "scene/scene.h"

// Past this, products of three coordinates overflow.
#define LARGEST_COORDINATE 1e12F

// Of triangles, and of vertices. Embree takes at most 16 GB of those.
enum {
    SCENE_ITEM_LIMIT = 500000000
};

typedef struct {
    Vec3 low, high;
} Box;

// In both, `mesh` gives the material, emitter, alpha, media and object, and MESH_FLIPPED if the outside is to
// be reversed; a mirror in `to_world` is allowed for here. What no ray could hit is left out: triangles with
// no area or with a corner that is not finite, and quadrics under a singular transform. So a call may add no
// mesh at all.
bool scene_add_triangles(Scene *scene, const Triangles *triangles, const Transform *to_world, Mesh mesh,
                         Error *error);
bool scene_add_quadric(Scene *scene, Quadric quadric, const Transform *to_world, Mesh mesh, Error *error);

// MESH_HAS_ALPHA, or 0.
uint32_t mesh_alpha_flag(const Mesh *mesh);

// Objects are numbered by scene->object_count++. An instance under a singular transform is left out.
bool scene_add_instance(Scene *scene, uint32_t object, const Transform *to_world, uint32_t motion,
                        Error *error);

// These three are for triangles, in their object's space. The normal is as long as twice the area.
Vec3 triangle_corner(const Scene *scene, size_t primitive, size_t corner);
Vec3 triangle_area_normal(const Scene *scene, size_t primitive);
double mesh_area(const Scene *scene, const Mesh *mesh);

static inline Box box_empty(void) {
    const Box empty = {splat(INFINITY), splat(-INFINITY)};
    return empty;
}

static inline bool box_is_empty(Box box) {
    return !(box.low.x <= box.high.x && box.low.y <= box.high.y && box.low.z <= box.high.z);
}

static inline Box box_union(Box a, Box b) {
    const Box both = {minimum_each(a.low, b.low), maximum_each(a.high, b.high)};
    return both;
}

Box box_transformed(Box box, const Transform *transform);

// In its object's space.
Box primitive_bounds(const Scene *scene, uint32_t primitive);

// A box for each object, in the object's own space; the world's leaves the instances out. Release with
// free().
Box *scene_object_bounds(const Scene *scene, Error *error);

// Over the whole of its motion.
Box instance_bounds(const Scene *scene, uint32_t instance, Box object_bounds);

bool scene_bounds(const Scene *scene, Box *bounds, Error *error);

#endif
