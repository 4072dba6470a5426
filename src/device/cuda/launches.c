// Turns a pass into launches. The kernels read their queues' lengths on the card, so the host never waits for
// them.
#include "device/cuda/card.h"

typedef struct {
    const void *function;
    uint32_t resident_blocks;
} Kernel;

typedef struct {
    Kernel stages[STAGE_COUNT];
} Kernels;

static const void *function_for(Stage stage, uint32_t features) {
    const CudaVariant *const variants[VARIANT_COUNT] = {&cuda_variant_PLAIN, &cuda_variant_COMMON,
                                                        &cuda_variant_LARGE, &cuda_variant_RICH,
                                                        &cuda_variant_GENERIC};
    // Alpha reads textures, so then tracing needs what shading does.
    const bool only_traces = stage == STAGE_TRACE && !(features & FEATURE_ALPHA);
    const void *function =
        variants[variant_for(only_traces ? features & TRACING_FEATURES : features)]->kernels[stage];
    return function ? function : cuda_variant_GENERIC.kernels[stage];
}

// Asking about a kernel brings its code onto the card, so one that is not needed is left out.
static bool choose_kernels(const CudaDevice *cuda, uint32_t features, bool finishes, Kernels *kernels,
                           Error *error) {
    *kernels = (Kernels){0};
    for (Stage stage = 0; stage < (finishes ? STAGE_COUNT : STAGE_FINISH); stage++) {
        const void *function = function_for(stage, features);
        int blocks = 0;
        if (!cuda_check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, BLOCK_SIZE, 0),
                        "loading its code", error)) {
            return false;
        }
        kernels->stages[stage] = (Kernel){function, (uint32_t)(blocks * cuda->multiprocessor_count)};
    }
    return true;
}

bool cuda_load_kernels(CudaDevice *cuda, uint32_t max_depth, Error *error) {
    const Pass usual = {.max_depth = max_depth, .camera_medium = NONE};
    const bool finishes = pass_wave_rounds(&cuda->device, &cuda->scene, &usual) <= max_depth;
    // A pilot's probe needs guiding, whatever it then decides.
    const uint32_t features = cuda->scene.features;
    Kernels kernels;
    return choose_kernels(cuda, features, finishes, &kernels, error) &&
           choose_kernels(cuda, features | FEATURE_GUIDING, false, &kernels, error);
}

static bool launch_stage(const Kernels *kernels, Stage stage, Launch *launch, uint32_t most_entries,
                         Error *error) {
    const Kernel *kernel = &kernels->stages[stage];
    const uint32_t useful_blocks = most_entries / BLOCK_SIZE + 1;
    const dim3 grid = {useful_blocks < kernel->resident_blocks ? useful_blocks : kernel->resident_blocks, 1,
                       1};
    const dim3 block = {BLOCK_SIZE, 1, 1};
    void *arguments[] = {launch};
    return cuda_check(cudaLaunchKernel(kernel->function, grid, block, arguments, 0, NULL),
                      "starting a kernel", error);
}

static bool launch_wave(CudaDevice *cuda, const Kernels *kernels, Launch launch, uint32_t rounds,
                        Error *error) {
    const uint32_t count = launch.new_paths;
    const uint32_t first_slot = launch.wave.first_slot;
    if (!cuda_check(cudaMemsetAsync(launch.wave.counts, 0, (rounds + 1) * sizeof(RoundCounts), NULL),
                    "rendering", error)) {
        return false;
    }
    if (rounds == 0) {
        return launch_stage(kernels, STAGE_FINISH, &launch, count, error);
    }
    bool launched = launch_stage(kernels, STAGE_START, &launch, count, error);
    launch.new_paths = 0;
    launch.traces_paths = true;
    for (uint32_t round = 0; launched && round < rounds; round++) {
        launched = launch_stage(kernels, STAGE_TRACE, &launch, count, error) &&
                   launch_stage(kernels, STAGE_SHADE, &launch, count, error);
        launch.wave = wave_in_round(&cuda->memory, first_slot, round + 1);
    }
    // The last ray of a path casts no shadow ray, so paths that end within the rounds leave nothing behind.
    if (rounds > launch.pass.max_depth) {
        return launched;
    }
    launch.traces_paths = false;
    return launched && launch_stage(kernels, STAGE_TRACE, &launch, count, error) &&
           launch_stage(kernels, STAGE_FINISH, &launch, count, error);
}

bool cuda_trace(Device *device, const Pass *pass, Error *error) {
    CudaDevice *cuda = (CudaDevice *)device;
    const uint32_t slot_count = pass->item_count * pass->samples_per_item;
    if (slot_count == 0) {
        return true;
    }
    const uint32_t rounds = pass_wave_rounds(device, &cuda->scene, pass);
    const uint32_t wave_count = rounds == 0 ? 1 : (slot_count - 1) / cuda->wave_capacity + 1;
    const uint32_t wave_size = (slot_count - 1) / wave_count + 1;
    // Rounded up so that each array starts on a cache line.
    const uint32_t needed = rounds == 0 ? 1 : (wave_size + BLOCK_SIZE - 1) / BLOCK_SIZE * BLOCK_SIZE;
    // Freeing gigabytes takes milliseconds, so a large wave takes all the room that later ones could want.
    const uint32_t capacity = needed > cuda->wave_capacity / 4 ? cuda->wave_capacity : needed;
    Kernels kernels;
    bool launched =
        cuda_select(cuda, error) && wave_memory_reserve(device, &cuda->memory, capacity, error) &&
        choose_kernels(cuda, pass_features(&cuda->scene, pass), rounds <= pass->max_depth, &kernels, error);
    for (uint32_t first = 0; launched && first < slot_count; first += wave_size) {
        const Launch launch = {
            .scene = cuda->scene,
            .pass = *pass,
            .wave = wave_in_round(&cuda->memory, first, 0),
            .new_paths = slot_count - first < wave_size ? slot_count - first : wave_size,
        };
        launched = launch_wave(cuda, &kernels, launch, rounds, error);
    }
    return launched;
}
