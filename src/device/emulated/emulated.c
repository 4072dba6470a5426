// A card's tree, queues, schedule and kernels on the CPU, with a thread where the card has a warp. It keeps
// that path right where there is no card, and is where it is debugged.
#include "compile/wide_tree.h"
#include "device/budget.h"
#include "device/emulated/stages.h"
#include "device/waves.h"

// Few, so that even small renders have several waves, and paths that outlast the first look.
enum {
    WAVE_CAPACITY = 50000,
    BLIND_ROUNDS = 5,
};

typedef struct {
    HostDevice host;
    Waves waves;
} EmulatedDevice;

static void start_paths(const void *context, uint32_t first, uint32_t end) {
    const Launch *launch = context;
    for (uint32_t number = first; number < end; number++) {
        Bounce bounce;
        const Step next = pass_spreads_light(&launch->pass) ? stage_emit(launch, number, &bounce)
                                                            : stage_start(launch, number, &bounce);
        enqueue(launch, &bounce, next);
    }
}

static void follow_shadows(const void *launch, uint32_t first, uint32_t end) {
    for (uint32_t number = first; number < end; number++) {
        stage_follow_shadow(launch, number);
    }
}

static void land_splats(const void *launch, uint32_t first, uint32_t end) {
    for (uint32_t number = first; number < end; number++) {
        stage_splat(launch, number);
    }
}

// Threads gain nothing from the order within a list.
static void route_hits(const void *context, uint32_t first, uint32_t end) {
    const Launch *launch = context;
    for (uint32_t number = first; number < end; number++) {
        const uint32_t entry = stage_entry(launch, number);
        const uint32_t list = stage_route(launch, entry) / RANK_COUNT;
        launch->wave.lists[list][atomic_add(&launch->wave.counts->listed[list], 1)] = entry;
    }
}

static void travel(const void *launch, uint32_t first, uint32_t end) {
    for (uint32_t number = first; number < end; number++) {
        stage_travel(launch, number);
    }
}

static void sense(const void *launch, uint32_t first, uint32_t end) {
    for (uint32_t number = first; number < end; number++) {
        stage_sense(launch, number);
    }
}

#define TRACER(NAME) [STAGE_TRACE_##NAME] = emulated_trace_##NAME,
#define SHADER(NAME) [STAGE_SHADE_##NAME] = emulated_shade_##NAME,
#define RELAY(NAME) [STAGE_RELAY_##NAME] = emulated_relay_##NAME,
static RangeTask *const STAGES[STAGE_COUNT] = {[STAGE_START] = start_paths,
                                               [STAGE_EMIT] = start_paths,
                                               [STAGE_SPLAT] = land_splats,
                                               [STAGE_FOLLOW_SHADOWS] = follow_shadows,
                                               [STAGE_ROUTE] = route_hits,
                                               [STAGE_TRAVEL] = travel,
                                               [STAGE_SENSE] = sense,
                                               TRACING_MASKS(TRACER) SHADING_MASKS(SHADER)
                                                   SHORTCUT_MASKS(SHADER) RELAYING_MASKS(RELAY)};

static bool launch_stage(Device *device, Stage stage, const Launch *launch, uint32_t most_entries,
                         Error *error) {
    (void)error;
    const bool traces = stage >= STAGE_TRACE_TRIANGLES && stage <= STAGE_TRACE_GENERIC;
    const uint32_t count = stage_size(launch) + (traces ? launch->wave.counts->shadows : 0);
    host_run((HostDevice *)device, stage == STAGE_START || stage == STAGE_EMIT ? most_entries : count,
             STAGES[stage], launch);
    return true;
}

static bool trace(Device *device, const Pass *pass, Error *error) {
    return waves_trace(&((EmulatedDevice *)device)->waves, pass, error);
}

static bool load_scene(Device *device, CompiledScene *compiled, Error *error) {
    EmulatedDevice *emulated = (EmulatedDevice *)device;
    if (!compile_wide_tree(compiled, thread_pool_size(emulated->host.threads), error)) {
        return false;
    }
    // It reads the tables where they are, but counts them as a card would.
    if (device->bytes_in_use == 0) {
        if (!budget_check_scene(device, compiled, error)) {
            return false;
        }
        budget_count(device, budget_scene_bytes(compiled));
    }
    return waves_load_scene(&emulated->waves, compiled, &compiled->tables, error);
}

static void close_device(Device *device) {
    waves_release(&((EmulatedDevice *)device)->waves);
    free(device);
}

Device *emulated_open(ThreadPool *threads, Error *error) {
    HostDevice *host =
        host_device_create(sizeof(EmulatedDevice), DEVICE_EMULATED, "emulated", threads, error);
    if (!host) {
        return NULL;
    }
    ((EmulatedDevice *)host)->waves = (Waves){.device = &host->device,
                                              .launch = launch_stage,
                                              .capacity = WAVE_CAPACITY,
                                              .blind_rounds = BLIND_ROUNDS};
    host->device.waves = &((EmulatedDevice *)host)->waves;
    host->functions.load_scene = load_scene;
    host->functions.trace = trace;
    host->functions.close = close_device;
    return &host->device;
}
