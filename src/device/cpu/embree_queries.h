// What Embree calls back while it traces, and what those calls need to know.
#ifndef DEVICE_CPU_EMBREE_QUERIES_H
#define DEVICE_CPU_EMBREE_QUERIES_H

#include "compile/embree_api.h"
#include "compile/objects.h"
#include "device/cpu/embree_scene.h"

struct EmbreeScene {
    const CompiledScene *compiled;
    Objects objects;
    RTCDevice embree;
    RTCScene *object_scenes;
    struct Geometry *geometries; // at the index of each one's first mesh, and then one for the instances
};

// The user data of one of Embree's geometries: a run of triangles, of quadrics, or all the instances.
typedef struct Geometry {
    const EmbreeScene *scene;
    uint32_t first_primitive;
} Geometry;

// A filter for triangles, in both kinds of query.
void embree_consider_triangle(const struct RTCFilterFunctionNArguments *arguments);

void embree_intersect_quadric(const struct RTCIntersectFunctionNArguments *arguments);
void embree_occlude_quadric(const struct RTCOccludedFunctionNArguments *arguments);
void embree_intersect_instance(const struct RTCIntersectFunctionNArguments *arguments);
void embree_occlude_instance(const struct RTCOccludedFunctionNArguments *arguments);

#endif
