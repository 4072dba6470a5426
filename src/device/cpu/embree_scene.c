#include "device/cpu/embree_scene.h"

#include "device/cpu/embree_queries.h"

// Above this, Embree's spatial splits cost more memory than they are worth.
static const size_t MOST_PRIMITIVES_TO_SPLIT = 1500000;

static void bound_quadric(const struct RTCBoundsFunctionArguments *arguments) {
    const Geometry *geometry = arguments->geometryUserPtr;
    const Scene *scene = geometry->scene->compiled->scene;
    *arguments->bounds_o =
        embree_bounds(primitive_bounds(scene, geometry->first_primitive + arguments->primID));
}

static void bound_instance(const struct RTCBoundsFunctionArguments *arguments) {
    const EmbreeScene *embree = ((const Geometry *)arguments->geometryUserPtr)->scene;
    const Scene *scene = embree->compiled->scene;
    const Box object = embree->objects.bounds[scene->instances.items[arguments->primID].object];
    *arguments->bounds_o = embree_bounds(instance_bounds(scene, arguments->primID, object));
}

static void attach(RTCScene object, RTCGeometry handle, Geometry *geometry) {
    rtcSetGeometryUserData(handle, geometry);
    rtcCommitGeometry(handle);
    rtcAttachGeometry(object, handle);
    rtcReleaseGeometry(handle);
}

static void add_triangles(EmbreeScene *embree, RTCScene object, Geometry *geometry, uint32_t count) {
    const Scene *scene = embree->compiled->scene;
    RTCGeometry handle = rtcNewGeometry(embree->embree, RTC_GEOMETRY_TYPE_TRIANGLE);
    if (!handle) {
        return;
    }
    rtcSetSharedGeometryBuffer(handle, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, scene->vertices.items, 0,
                               sizeof(Vertex), scene->vertices.count);
    rtcSetSharedGeometryBuffer(handle, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                               scene->primitives.items + geometry->first_primitive, 0, sizeof(Primitive),
                               count);
    rtcSetGeometryIntersectFilterFunction(handle, embree_consider_triangle);
    rtcSetGeometryOccludedFilterFunction(handle, embree_consider_triangle);
    attach(object, handle, geometry);
}

static void add_callbacks(EmbreeScene *embree, RTCScene object, Geometry *geometry, uint32_t count,
                          bool are_instances) {
    RTCGeometry handle = rtcNewGeometry(embree->embree, RTC_GEOMETRY_TYPE_USER);
    if (!handle) {
        return;
    }
    rtcSetGeometryUserPrimitiveCount(handle, count);
    rtcSetGeometryBoundsFunction(handle, are_instances ? bound_instance : bound_quadric, geometry);
    rtcSetGeometryIntersectFunction(handle,
                                    are_instances ? embree_intersect_instance : embree_intersect_quadric);
    rtcSetGeometryOccludedFunction(handle, are_instances ? embree_occlude_instance : embree_occlude_quadric);
    attach(object, handle, geometry);
}

// Meshes of one kind that follow each other become one geometry.
static void add_meshes(EmbreeScene *embree, uint32_t object) {
    const Mesh *meshes = embree->compiled->scene->meshes.items;
    const uint32_t *next = embree->objects.meshes + embree->objects.starts[object];
    const uint32_t *end = embree->objects.meshes + embree->objects.starts[object + 1];
    while (next < end) {
        Geometry *geometry = &embree->geometries[*next];
        *geometry = (Geometry){embree, meshes[*next].first_primitive};
        const uint32_t kind = meshes[*next].flags & MESH_LACKS_TRIANGLES;
        uint32_t count = 0;
        while (next < end && (meshes[*next].flags & MESH_LACKS_TRIANGLES) == kind &&
               meshes[*next].first_primitive == geometry->first_primitive + count) {
            count += meshes[*next++].primitive_count;
        }
        if (kind != 0) {
            add_callbacks(embree, embree->object_scenes[object], geometry, count, false);
        } else {
            add_triangles(embree, embree->object_scenes[object], geometry, count);
        }
    }
}

static bool build_object(EmbreeScene *embree, uint32_t object, Error *error) {
    const Scene *scene = embree->compiled->scene;
    RTCScene handle = embree->object_scenes[object] = rtcNewScene(embree->embree);
    if (handle) {
        const bool is_large = scene->primitives.count > MOST_PRIMITIVES_TO_SPLIT;
        rtcSetSceneFlags(handle, RTC_SCENE_FLAG_ROBUST);
        rtcSetSceneBuildQuality(handle, is_large ? RTC_BUILD_QUALITY_MEDIUM : RTC_BUILD_QUALITY_HIGH);
        add_meshes(embree, object);
        if (object == WORLD_OBJECT && scene->instances.count > 0) {
            Geometry *geometry = &embree->geometries[scene->meshes.count];
            geometry->scene = embree;
            add_callbacks(embree, handle, geometry, (uint32_t)scene->instances.count, true);
        }
        rtcCommitScene(handle);
    }
    return embree_check(embree->embree, error);
}

static bool build_objects(EmbreeScene *embree, int thread_count, Error *error) {
    const Scene *scene = embree->compiled->scene;
    embree->object_scenes = memory_allocate(scene->object_count, sizeof(RTCScene), error);
    embree->geometries = memory_allocate(scene->meshes.count + 1, sizeof *embree->geometries, error);
    if (!embree->object_scenes || !embree->geometries || !objects_list(scene, &embree->objects, error)) {
        return false;
    }
    embree->embree = embree_open(thread_count, error);
    if (!embree->embree) {
        return false;
    }
    if (!rtcGetDeviceProperty(embree->embree, RTC_DEVICE_PROPERTY_FILTER_FUNCTION_SUPPORTED) ||
        rtcGetDeviceProperty(embree->embree, RTC_DEVICE_PROPERTY_BACKFACE_CULLING_ENABLED)) {
        return FAIL_SYSTEM(
            error, "this Embree lacks filter functions or culls back faces; install a standard build");
    }
    for (uint32_t object = 0; object < scene->object_count; object++) {
        if (!build_object(embree, object, error)) {
            return false;
        }
    }
    return true;
}

EmbreeScene *embree_scene_create(const CompiledScene *compiled, int thread_count, Error *error) {
    EmbreeScene *embree = memory_allocate(1, sizeof *embree, error);
    if (!embree) {
        return NULL;
    }
    embree->compiled = compiled;
    if (!build_objects(embree, thread_count, error)) {
        embree_scene_free(embree);
        return NULL;
    }
    return embree;
}

void embree_scene_free(EmbreeScene *scene) {
    if (!scene) {
        return;
    }
    for (uint32_t object = 0; scene->object_scenes && object < scene->compiled->scene->object_count;
         object++) {
        if (scene->object_scenes[object]) {
            rtcReleaseScene(scene->object_scenes[object]);
        }
    }
    if (scene->embree) {
        rtcReleaseDevice(scene->embree);
    }
    objects_free(&scene->objects);
    free(scene->object_scenes);
    free(scene->geometries);
    free(scene);
}
