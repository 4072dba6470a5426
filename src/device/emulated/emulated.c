// A card's tree, traversal, queues and stages on the CPU, with a thread where the card has a warp. It keeps
// that path right where there is no card, and is where it is debugged.
#include "compile/wide_tree.h"
#include "device/host.h"
#include "kernels/geometry/wide_tracer.h"
#include "kernels/path/stages.h"
#include "kernels/path/whole.h"

// Few, so that even small renders have several waves, and paths that outlast their rounds.
enum {
    WAVE_CAPACITY = 50000,
    WAVE_ROUNDS = 3,
};

typedef struct {
    HostDevice host;
    const SceneTables *scene;
    WaveMemory memory;
} EmulatedDevice;

typedef struct {
    const SceneTables *scene;
    const Pass *pass;
    Wave wave;
    bool is_queued; // the paths to finish are in the wave's queue, and not new
} Launch;

static void start_paths(const void *context, uint32_t first, uint32_t end) {
    const Launch *launch = context;
    for (uint32_t index = first; index < end; index++) {
        stage_start(launch->scene, launch->pass, &launch->wave, index);
    }
}

static void trace_paths(const void *context, uint32_t first, uint32_t end) {
    const Launch *launch = context;
    for (uint32_t index = first; index < end; index++) {
        const Ray ray = queue_get_ray(&launch->wave.paths, index);
        const Hit hit = wide_trace(launch->scene, &ray, false);
        queue_put_hit(launch->wave.hits, index, &hit);
    }
}

static void shade_paths(const void *context, uint32_t first, uint32_t end) {
    const Launch *launch = context;
    const Wave *wave = &launch->wave;
    for (uint32_t index = first; index < end; index++) {
        Path path;
        const Outcome outcome = stage_shade(launch->scene, launch->pass, wave, index, &path);
        if (outcome.continues) {
            queue_put_path(&wave->next_paths, atomic_add(&wave->counts[1].paths, 1), &path);
        }
        if (outcome.has_shadow) {
            queue_put_shadow(&wave->shadows, atomic_add(&wave->counts[1].shadows, 1), &outcome.shadow,
                             path.slot);
        }
    }
}

static void trace_shadows(const void *context, uint32_t first, uint32_t end) {
    const Launch *launch = context;
    for (uint32_t index = first; index < end; index++) {
        const Ray ray = queue_get_shadow_ray(&launch->wave.shadows, index);
        if (wide_trace(launch->scene, &ray, true).primitive == NONE) {
            stage_admit_light(launch->pass->slots, &launch->wave, index);
        }
    }
}

static void finish_paths(const void *context, uint32_t first, uint32_t end) {
    const Launch *launch = context;
    const Tracer tracer = {launch->scene};
    for (uint32_t index = first; index < end; index++) {
        Vec3 value;
        const Path path = stage_take_path(launch->scene, launch->pass,
                                          launch->is_queued ? &launch->wave : NULL, index, &value);
        path_finish(&tracer, launch->scene, launch->pass, path, value);
    }
}

static void trace_wave(EmulatedDevice *emulated, const Pass *pass, uint32_t first_slot, uint32_t count,
                       uint32_t rounds) {
    const HostDevice *host = &emulated->host;
    Launch launch = {emulated->scene, pass, wave_in_round(&emulated->memory, first_slot, 0), true};
    memset(launch.wave.counts, 0, (rounds + 1) * sizeof(RoundCounts));
    launch.wave.counts->paths = count;
    host_run(host, count, start_paths, &launch);
    for (uint32_t round = 0; round < rounds; round++) {
        host_run(host, launch.wave.counts->paths, trace_paths, &launch);
        host_run(host, launch.wave.counts->paths, shade_paths, &launch);
        launch.wave = wave_in_round(&emulated->memory, first_slot, round + 1);
        host_run(host, launch.wave.counts->shadows, trace_shadows, &launch);
    }
    host_run(host, launch.wave.counts->paths, finish_paths, &launch);
}

static bool trace(Device *device, const Pass *pass, Error *error) {
    EmulatedDevice *emulated = (EmulatedDevice *)device;
    const uint32_t slot_count = pass->item_count * pass->samples_per_item;
    const uint32_t rounds = pass_wave_rounds(device, emulated->scene, pass);
    if (rounds == 0) {
        const Launch launch = {.scene = emulated->scene, .pass = pass};
        host_run(&emulated->host, slot_count, finish_paths, &launch);
        return true;
    }
    if (!wave_memory_reserve(device, &emulated->memory, WAVE_CAPACITY, error)) {
        return false;
    }
    for (uint32_t first = 0; first < slot_count; first += WAVE_CAPACITY) {
        trace_wave(emulated, pass, first,
                   slot_count - first < WAVE_CAPACITY ? slot_count - first : WAVE_CAPACITY, rounds);
    }
    return true;
}

static bool load_scene(Device *device, CompiledScene *compiled, Error *error) {
    EmulatedDevice *emulated = (EmulatedDevice *)device;
    emulated->scene = &compiled->tables;
    device->wave_rounds = wave_rounds_for(compiled, WAVE_ROUNDS);
    return compile_wide_tree(compiled, emulated->host.thread_count, error);
}

static void close_device(Device *device) {
    wave_memory_release(device, &((EmulatedDevice *)device)->memory);
    free(device);
}

Device *emulated_open(int thread_count, Error *error) {
    HostDevice *host =
        host_device_create(sizeof(EmulatedDevice), DEVICE_EMULATED, "emulated", thread_count, error);
    if (!host) {
        return NULL;
    }
    host->functions.load_scene = load_scene;
    host->functions.trace = trace;
    host->functions.close = close_device;
    return &host->device;
}
