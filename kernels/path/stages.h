// What each stage of a wave does with one entry of its queue. The device decides which lane does which entry.
// Waves carry no time, and their shadow rays stop at the first surface, so scenes with motion or with
// interfaces between media are traced whole.
#ifndef KERNELS_PATH_STAGES_H
#define KERNELS_PATH_STAGES_H

#include "kernels/path/bounce.h"
#include "kernels/path/queues.h"

KERNEL Record make_record(Vec3 vector, uint32_t bits) {
    const Record record = {vector, bits};
    return record;
}

// A wave has few rounds, so seven bits hold each count. The medium is stored plus one, which makes NONE zero.
enum {
    PACKED_COUNT_MASK = 0x7f,
    PACKED_RAYS_SHIFT = 7,
    PACKED_FLAGS_SHIFT = 14,
    PACKED_FLAGS_MASK = 3,
    PACKED_MEDIUM_SHIFT = 16,
};

KERNEL void queue_put_path(const PathQueue *queue, uint32_t index, const Path *path) {
    const uint32_t packed = (path->medium + 1) << PACKED_MEDIUM_SHIFT | path->flags << PACKED_FLAGS_SHIFT |
                            path->rays << PACKED_RAYS_SHIFT | path->depth;
    queue->origins[index] = make_record(path->ray.origin, path->slot);
    queue->directions[index] = make_record(path->ray.direction, packed);
    queue->throughputs[index] = make_record(path->throughput, float_bits(path->density));
    queue->normals[index] = make_record(path->receiver.normal, float_bits(path->roulette_scale));
}

KERNEL Ray queue_get_ray(const PathQueue *queue, uint32_t index) {
    const Record origin = queue->origins[index];
    const Record direction = queue->directions[index];
    const Ray ray = {origin.vector, direction.vector, INFINITY, 0};
    return ray;
}

KERNEL Path queue_get_path(const PathQueue *queue, uint32_t index) {
    const Record origin = queue->origins[index];
    const Record direction = queue->directions[index];
    const Record throughput = queue->throughputs[index];
    const Record normal = queue->normals[index];
    const Ray ray = {origin.vector, direction.vector, INFINITY, 0};
    Path path;
    path.ray = ray;
    path.throughput = throughput.vector;
    path.receiver.position = origin.vector;
    path.receiver.normal = normal.vector;
    path.density = float_from_bits(throughput.bits);
    path.roulette_scale = float_from_bits(normal.bits);
    path.slot = origin.bits;
    path.depth = direction.bits & PACKED_COUNT_MASK;
    path.rays = direction.bits >> PACKED_RAYS_SHIFT & PACKED_COUNT_MASK;
    path.medium = HAS(FEATURE_MEDIA) ? (direction.bits >> PACKED_MEDIUM_SHIFT) - 1 : NONE;
    path.flags = direction.bits >> PACKED_FLAGS_SHIFT & PACKED_FLAGS_MASK;
    return path;
}

KERNEL void queue_put_hit(Record *hits, uint32_t index, const Hit *hit) {
    hits[index] = make_record(make_vec3(hit->weights.x, hit->weights.y, float_from_bits(hit->instance)),
                              hit->primitive);
}

// Without its distance, which only media need.
KERNEL Hit queue_get_hit(const Record *hits, uint32_t index) {
    const Record record = hits[index];
    const Hit hit = {INFINITY, {record.vector.x, record.vector.y}, record.bits, float_bits(record.vector.z)};
    return hit;
}

KERNEL void queue_put_shadow(const ShadowQueue *queue, uint32_t index, const Shadow *shadow, uint32_t slot) {
    queue->origins[index] = make_record(shadow->ray.origin, 0);
    queue->directions[index] = make_record(shadow->ray.direction, float_bits(shadow->ray.reach));
    queue->radiances[index] = make_record(shadow->radiance, slot);
}

KERNEL Ray queue_get_shadow_ray(const ShadowQueue *queue, uint32_t index) {
    const Record origin = queue->origins[index];
    const Record direction = queue->directions[index];
    const Ray ray = {origin.vector, direction.vector, float_from_bits(direction.bits), 0};
    return ray;
}

// A path has one ray in each stage, and the stages run in turn, so its slot needs no atomics.
KERNEL void slot_add(SampleSlot *slots, uint32_t index, Vec3 radiance) {
    SampleSlot slot = slots[index];
    slot.value = add(slot.value, radiance);
    slots[index] = slot;
}

KERNEL void stage_start(const SceneTables *scene, const Pass *pass, const Wave *wave, uint32_t index) {
    const Path path = path_start(scene, pass, wave->first_slot + index);
    const SampleSlot empty = {{0, 0, 0}, 0};
    pass->slots[path.slot] = empty;
    queue_put_path(&wave->paths, index, &path);
}

// The device then finds places in the queues for the path, if it continues, and for the shadow ray, if there
// is one.
KERNEL Outcome stage_shade(const SceneTables *scene, const Pass *pass, const Wave *wave, uint32_t index,
                           Path *path) {
    *path = queue_get_path(&wave->paths, index);
    Hit hit = queue_get_hit(wave->hits, index);
    if (path->medium != NONE && hit.primitive != NONE) {
        hit.distance =
            length(subtract(surface_at(&scene->geometry, &path->ray, hit).position, path->ray.origin));
    }
    if (path_is_logged(pass, path)) {
        path_log(pass, path, pass->slots[path->slot].value);
    }
    const Outcome outcome = path_advance(scene, pass, path, hit);
    if (!is_zero(outcome.emitted)) {
        slot_add(pass->slots, path->slot, outcome.emitted);
    }
    path->rays += outcome.has_shadow;
    if (!outcome.continues) {
        pass->slots[path->slot].rays = (float)path->rays;
    }
    return outcome;
}

// For a shadow ray that nothing blocked.
KERNEL void stage_admit_light(SampleSlot *slots, const Wave *wave, uint32_t index) {
    const Record light = wave->shadows.radiances[index];
    slot_add(slots, light.bits, light.vector);
}

// A path to trace whole, with what it has found so far: one that outlasted its wave, or with no wave a new
// one.
KERNEL Path stage_take_path(const SceneTables *scene, const Pass *pass, const Wave *wave, uint32_t index,
                            Vec3 *value) {
    if (!wave) {
        *value = splat(0);
        return path_start(scene, pass, index);
    }
    const Path path = queue_get_path(&wave->paths, index);
    *value = pass->slots[path.slot].value;
    return path;
}

#endif
