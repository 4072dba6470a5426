#include "device/waves.h"

#include "base/threads.h"
#include "device/budget.h"
#include "device/drawer.h"
#include "device/plan.h"
#include "kernels/spectrum/band.h"

enum {
    ARRAY_ALIGNMENT = 256,
    FURTHER_ROUNDS = 4, // at a time, for the few paths that are very deep or cross the boundaries of media
};

// The stages that a pass needs, and its queues.
typedef struct {
    Waves *waves;
    Launch launch;
    Stage tracer;
    uint32_t shaders; // a bit for each
    bool routes;      // or else the one shader takes all paths as they come
    uint32_t wave_size;
    uint32_t capacity; // of the queues
    bool is_stream;
} Schedule;

static Stage tracer_for(uint32_t features) {
    if (features & (FEATURE_INSTANCES | FEATURE_ALPHA | FEATURE_CURVES)) {
        return STAGE_TRACE_GENERIC;
    }
    return features & FEATURE_QUADRICS ? STAGE_TRACE_QUADRICS : STAGE_TRACE_TRIANGLES;
}

static bool spreads_light(const Schedule *schedule) {
    return schedule->launch.pass.purpose == PASS_SPREADS_LIGHT;
}

static Stage shading_stage(const Schedule *schedule, Shader shader) {
    if (spreads_light(schedule)) {
        const Stage unless_plain = shader <= SHADER_LAMPS ? STAGE_RELAY_LAMPS : STAGE_RELAY_GENERIC;
        return shader == SHADER_PLAIN ? STAGE_RELAY_PLAIN : unless_plain;
    }
    const bool is_plain_but_spectral =
        schedule->launch.scene.shared_features == MASK_SPECTRAL && schedule->waves->mesh_features == 0;
    return is_plain_but_spectral ? STAGE_SHADE_SPECTRAL : STAGE_SHADE_PLAIN + shader;
}

// Routing costs more than the first two shaders differ by, so it is only for scenes that need a later one.
static void choose_shaders(Schedule *schedule) {
    SceneTables *scene = &schedule->launch.scene;
    const uint32_t least = 1U << shader_for(scene->shared_features);
    schedule->shaders = (schedule->waves->shaders & ~(least - 1)) | least;
    schedule->routes = schedule->shaders >= 1U << SHADER_LARGE;
    if (schedule->shaders & 1U << SHADER_COMMON) {
        scene->shared_features |= MASK_COMMON;
        schedule->shaders &= ~(1U << SHADER_PLAIN);
    }
}

// Hands out a block's arrays one after the other. Without a block it only adds up their sizes.
typedef struct {
    unsigned char *memory;
    size_t size;
} Carver;

static void *carve(Carver *carver, bool is_needed, size_t size) {
    const size_t start = carver->size;
    carver->size += is_needed ? (size + ARRAY_ALIGNMENT - 1) / ARRAY_ALIGNMENT * ARRAY_ALIGNMENT : 0;
    return is_needed && carver->memory ? carver->memory + start : NULL;
}

static size_t lay_out_queues(Schedule *schedule, unsigned char *memory, size_t capacity) {
    const SceneTables *scene = &schedule->launch.scene;
    const bool is_long = scene->features & FEATURES_OF_LONG_PATHS;
    const bool has_media = scene->features & FEATURE_MEDIA;
    Wave *wave = &schedule->launch.wave;
    Carver carver = {memory, 0};
    wave->counts = carve(&carver, true, (MOST_BLIND_ROUNDS + 1) * sizeof(RoundCounts));
    for (int quad = 0; quad < PATH_QUADS; quad++) {
        wave->paths[quad] = carve(&carver, quad < SHORT_PATH_QUADS || is_long, capacity * sizeof(Quad));
        wave->next_paths[quad] = carve(&carver, quad < SHORT_PATH_QUADS || is_long, capacity * sizeof(Quad));
    }
    for (int quad = 0; quad < SHADOW_QUADS; quad++) {
        wave->shadows[quad] = carve(&carver, quad < SHORT_SHADOW_QUADS || is_long, capacity * sizeof(Quad));
    }
    wave->hits = carve(&carver, true, capacity * sizeof(Quad));
    wave->distances = carve(&carver, has_media, capacity * sizeof(float));
    Pass *pass = &schedule->launch.pass;
    const bool has_walks = (scene->features & FEATURE_SUBSURFACE) && pass->purpose == PASS_GATHERS_LIGHT;
    pass->walks = carve(&carver, has_walks, capacity * sizeof(Walk));
    wave->next_walks = carve(&carver, has_walks, capacity * sizeof(Walk));
    if (pass->sampler.kind == SAMPLER_DRAWN) {
        pass->sampler.table.values =
            carve(&carver, true, sizeof(Draws) * pass->item_count * pass->samples_per_item);
    }
    for (int list = 0; list < LIST_COUNT; list++) {
        const bool is_routed = schedule->routes && (schedule->shaders >> list & 1);
        const bool is_used = list < SHADER_COUNT ? is_routed : has_media || list == LIST_SPLATS;
        wave->lists[list] = carve(&carver, is_used, capacity * sizeof(uint32_t));
    }
    return carver.size;
}

// The most paths, up to `wanted`, whose queues fit into these bytes.
static uint32_t paths_fitting(Schedule *schedule, size_t size, uint32_t wanted) {
    uint32_t low = 0;
    for (uint32_t high = wanted; low < high;) {
        const uint32_t middle = high - (high - low) / 2;
        if (lay_out_queues(schedule, NULL, middle) <= size) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

static bool allocate_queues(Schedule *schedule, uint32_t paths, uint32_t least, Error *error) {
    Waves *waves = schedule->waves;
    Device *device = waves->device;
    waves_release(waves);
    for (;; paths -= paths / 4) {
        const size_t size = lay_out_queues(schedule, NULL, paths > least ? paths : least);
        const bool is_last_try = paths <= least || !device_may_retry(device);
        waves->memory = device->functions->allocate(device, size, is_last_try ? error : &(Error){0});
        if (waves->memory || is_last_try) {
            waves->memory_size = waves->memory ? size : 0;
            return waves->memory != NULL;
        }
    }
}

static bool reserve_queues(Schedule *schedule, Error *error) {
    Waves *waves = schedule->waves;
    // Freeing gigabytes takes milliseconds, so a large wave takes all the room that later ones could want.
    const uint32_t wanted = schedule->wave_size > waves->capacity / 4 ? waves->capacity : schedule->wave_size;
    const uint32_t least = film_at_most(wanted, LEAST_WAVE_PATHS);
    const uint32_t held = paths_fitting(schedule, waves->memory_size, wanted);
    if (held < wanted || !waves->memory) {
        const uint32_t possible = paths_fitting(schedule, device_room(waves->device), wanted);
        const bool is_worth_it =
            possible == wanted || possible > held + held / 8 || held < least || !waves->memory;
        if (is_worth_it && !allocate_queues(schedule, possible, least, error)) {
            return false;
        }
    }
    schedule->capacity = paths_fitting(schedule, waves->memory_size, wanted);
    schedule->is_stream =
        schedule->capacity < schedule->wave_size || (waves->device->watchdog.longest_round > 0 && wanted > 0);
    lay_out_queues(schedule, waves->memory, schedule->capacity);
    return true;
}

static bool run_stage(Schedule *schedule, Stage stage, uint32_t list, Error *error) {
    Waves *waves = schedule->waves;
    schedule->launch.list = list;
    const uint32_t most_entries = schedule->is_stream ? schedule->capacity : schedule->launch.new_paths;
    return waves->launch(waves->device, stage, &schedule->launch, most_entries, error);
}

static const uint32_t *path_words(const Wave *wave, size_t offset) {
    return wave->paths[offset / sizeof(Quad)]->words + offset % sizeof(Quad) / sizeof(uint32_t);
}

// Has a user's code draw what the wave's paths will take in this round. No path takes two bounces' draws in
// one.
static bool draw_ahead(const Schedule *schedule, bool starts, Error *error) {
    const Launch *launch = &schedule->launch;
    const Pass *pass = &launch->pass;
    const SampleTable *table = &pass->sampler.table;
    if (pass->sampler.kind != SAMPLER_DRAWN) {
        return true;
    }
    const evr_detail_round round = {
        .count = starts ? NULL : &launch->wave.counts->paths,
        .slots = path_words(&launch->wave, offsetof(Path, slot)),
        .histories = path_words(&launch->wave, offsetof(Path, history)),
        .items = (const uint32_t *)pass->items,
        .draws = (float *)table->values,
        .wave_size = starts ? launch->new_paths : schedule->capacity,
        .first_slot = launch->first_slot,
        .samples_per_item = pass->samples_per_item,
        .first_sample = pass->first_sample,
        .first_dimension = dimension_of_bounce(&pass->camera, 0),
        .depth_shift = PATH_DEPTH_SHIFT,
    };
    return table->drawer->draw_round(table->drawer->context, &round, error);
}

// It must come before the round's shading, which adds its paths after these.
static bool start_paths(Schedule *schedule, Error *error) {
    Waves *waves = schedule->waves;
    schedule->launch.list = NONE;
    return draw_ahead(schedule, true, error) &&
           waves->launch(waves->device, spreads_light(schedule) ? STAGE_EMIT : STAGE_START, &schedule->launch,
                         schedule->launch.new_paths, error);
}

static void go_to_next_round(Launch *launch) {
    Wave *wave = &launch->wave;
    const Wave before = *wave;
    wave->next_walks = launch->pass.walks;
    launch->pass.walks = before.next_walks;
    for (int quad = 0; quad < PATH_QUADS; quad++) {
        wave->paths[quad] = before.next_paths[quad];
        wave->next_paths[quad] = before.paths[quad];
    }
    wave->counts++;
}

static bool run_round(Schedule *schedule, Error *error) {
    bool done = draw_ahead(schedule, false, error) && run_stage(schedule, schedule->tracer, NONE, error) &&
                (!spreads_light(schedule) || run_stage(schedule, STAGE_SPLAT, LIST_SPLATS, error)) &&
                (!schedule->routes || run_stage(schedule, STAGE_ROUTE, NONE, error));
    if (schedule->launch.scene.features & FEATURE_MEDIA) {
        done = done && run_stage(schedule, STAGE_FOLLOW_SHADOWS, LIST_SHADOWS_IN_MEDIA, error) &&
               run_stage(schedule, STAGE_TRAVEL, LIST_TRAVELLING, error) &&
               run_stage(schedule, STAGE_ROUTE, LIST_TRAVELLING, error);
    }
    if (schedule->is_stream && schedule->launch.new_paths > 0) {
        done = done && start_paths(schedule, error);
    }
    for (uint32_t shader = 0; done && shader < SHADER_COUNT; shader++) {
        if (schedule->shaders >> shader & 1) {
            done =
                run_stage(schedule, shading_stage(schedule, shader), schedule->routes ? shader : NONE, error);
        }
    }
    return done;
}

// Runs them without waiting, and then looks what is left. A wave's start takes the place of its first round.
static bool run_rounds(Schedule *schedule, uint32_t rounds, bool starts, RoundCounts *left, Error *error) {
    Device *device = schedule->waves->device;
    Wave *wave = &schedule->launch.wave;
    const RoundCounts counts[MOST_BLIND_ROUNDS + 1] = {{.paths = left->paths, .shadows = left->shadows}};
    wave->counts = (RoundCounts *)schedule->waves->memory;
    bool done = device->functions->upload(device, wave->counts, counts, sizeof counts, error);
    for (uint32_t round = 0; done && round < film_at_most(rounds, schedule->waves->blind_rounds); round++) {
        done = starts && round == 0 ? start_paths(schedule, error) : run_round(schedule, error);
        go_to_next_round(&schedule->launch);
    }
    return done && device->functions->download(device, left, wave->counts, sizeof *left, error);
}

// A path has one ray more than it has bounces, and the last casts no shadow ray.
static bool run_wave(Schedule *schedule, Error *error) {
    RoundCounts left = {0};
    bool done = run_rounds(schedule, 1 + schedule->launch.pass.max_depth + 1, true, &left, error);
    while (done && (left.paths > 0 || left.shadows > 0)) {
        done = run_rounds(schedule, FURTHER_ROUNDS, false, &left, error);
    }
    return done;
}

// A round may not have more paths than twice those of one that was seen to be quick.
static void set_pace(Watchdog *watchdog, uint32_t paths, double seconds) {
    if (seconds > watchdog->longest_round) {
        watchdog->pace = film_at_most(watchdog->pace, paths) / 2;
    } else if (2 * seconds < watchdog->longest_round && 2 * paths > watchdog->pace) {
        watchdog->pace = 2 * paths;
    }
    watchdog->pace = watchdog->pace > LEAST_WAVE_PATHS ? watchdog->pace : LEAST_WAVE_PATHS;
}

// No round leaves more paths than it took, so the rest of the next queue is free for new ones.
static bool run_stream(Schedule *schedule, uint32_t slot_count, Error *error) {
    Watchdog *watchdog = &schedule->waves->device->watchdog;
    Launch *launch = &schedule->launch;
    const bool is_watched = watchdog->longest_round > 0;
    RoundCounts left = {0};
    while (launch->first_slot < slot_count || left.paths > 0 || left.shadows > 0) {
        const uint32_t paths = left.paths;
        const uint32_t most =
            is_watched ? film_at_most(watchdog->pace, schedule->capacity) : schedule->capacity;
        launch->new_paths = film_at_most(most - film_at_most(paths, most), slot_count - launch->first_slot);
        const bool is_draining = launch->first_slot == slot_count && !is_watched;
        const double start = clock_seconds();
        if (!run_rounds(schedule, is_draining ? FURTHER_ROUNDS : 1, false, &left, error)) {
            return false;
        }
        launch->first_slot += launch->new_paths;
        if (is_watched && paths > 0) {
            set_pace(watchdog, paths, clock_seconds() - start);
        }
    }
    return true;
}

static bool run_waves(Schedule *schedule, uint32_t slot_count, Error *error) {
    Launch *launch = &schedule->launch;
    do {
        launch->new_paths = film_at_most(schedule->wave_size, slot_count - launch->first_slot);
        if (!run_wave(schedule, error)) {
            return false;
        }
        launch->first_slot += launch->new_paths;
    } while (launch->first_slot < slot_count);
    return true;
}

bool waves_trace(Waves *waves, const Pass *pass, Error *error) {
    const uint32_t slot_count = pass->item_count * pass->samples_per_item;
    const uint32_t wave_count = slot_count > 0 ? (slot_count - 1) / waves->capacity + 1 : 1;
    Schedule schedule = {.waves = waves,
                         .launch = {.scene = tables_for_pass(&waves->scene, pass), .pass = *pass},
                         .tracer = tracer_for(waves->scene.features),
                         .wave_size = (slot_count + wave_count - 1) / wave_count};
    choose_shaders(&schedule);
    if (!reserve_queues(&schedule, error) ||
        !(schedule.is_stream ? run_stream : run_waves)(&schedule, slot_count, error)) {
        return false;
    }
    schedule.launch.list = LIST_OF_SLOTS;
    return !pass_needs_sensing(&waves->scene, pass) ||
           waves->launch(waves->device, STAGE_SENSE, &schedule.launch, slot_count, error);
}

// Empty passes bring the kernels onto a card, which would otherwise happen on a render's clock. A pilot's
// probe needs guiding, whatever it then decides.
static bool warm_up(Waves *waves, Error *error) {
    const Pass plain = {.samples_per_item = 1};
    const Pass probe = {.samples_per_item = 1, .guide.log = &(GuideBounce){.is_written = false}};
    const Pass light = {.samples_per_item = 1, .purpose = PASS_SPREADS_LIGHT};
    return waves_trace(waves, &plain, error) && waves_trace(waves, &probe, error) &&
           waves_trace(waves, &light, error);
}

bool waves_load_scene(Waves *waves, const CompiledScene *compiled, const SceneTables *tables, Error *error) {
    waves->scene = *tables;
    waves->device->watchdog.pace = LEAST_WAVE_PATHS;
    const uint32_t shared = tables->shared_features;
    waves->shaders = tables->features & FEATURE_MEDIA ? 1U << shader_for(FEATURE_MEDIA | shared) : 0;
    waves->mesh_features = tables->features & FEATURE_MEDIA;
    for (size_t mesh = 0; mesh < compiled->scene->meshes.count; mesh++) {
        const uint32_t features = compiled->tables.geometry.routes[mesh].features;
        waves->shaders |= 1U << shader_for(features | shared);
        waves->mesh_features |= features;
    }
    return warm_up(waves, error);
}

void waves_release(Waves *waves) {
    waves->device->functions->release(waves->device, waves->memory, waves->memory_size);
    waves->memory = NULL;
    waves->memory_size = 0;
}
