#include "device/plan.h"

#include "kernels/camera/camera.h"

uint32_t pass_features(const SceneTables *scene, const Pass *pass) {
    uint32_t features = scene->features | camera_features(&pass->camera);
    features |= pass->camera.is_moving ? FEATURE_MOTION : 0;
    features |= pass->camera_medium != NONE ? FEATURE_MEDIA : 0;
    features |= pass->layer != LAYER_RADIANCE ? FEATURE_LAYERS : 0;
    features |= pass->sampler.kind != 0 || pass->use_generic_kernel ? FEATURE_ANY_SAMPLER : 0;
    features |= pass->guide.steps || pass->guide.log ? FEATURE_GUIDING : 0;
    return features;
}

int variant_for(uint32_t features) {
    const uint32_t masks[VARIANT_COUNT] = {MASK_PLAIN, MASK_COMMON, MASK_LARGE, MASK_RICH, MASK_GENERIC};
    int variant = 0;
    while (variant + 1 < VARIANT_COUNT && (features & ~masks[variant]) != 0) {
        variant++;
    }
    return variant;
}

uint32_t wave_rounds_for(const CompiledScene *compiled, uint32_t usual) {
    return compiled->scene->media.count <= MOST_WAVE_MEDIA ? usual : 0;
}

uint32_t pass_wave_rounds(const Device *device, const SceneTables *scene, const Pass *pass) {
    if (pass_features(scene, pass) & (FEATURE_MOTION | FEATURE_INTERFACES | FEATURE_LAYERS)) {
        return 0;
    }
    const uint32_t rays_in_a_path = pass->max_depth + 1;
    return device->wave_rounds < rays_in_a_path ? device->wave_rounds : rays_in_a_path;
}

static size_t records_size(uint32_t capacity) {
    return (size_t)capacity * WAVE_ARRAY_COUNT * sizeof(Record);
}

static const size_t COUNTS_SIZE = (MOST_WAVE_ROUNDS + 1) * sizeof(RoundCounts);

bool wave_memory_reserve(Device *device, WaveMemory *memory, uint32_t capacity, Error *error) {
    if (capacity <= memory->capacity) {
        return true;
    }
    wave_memory_release(device, memory);
    memory->counts = device->functions->allocate(device, COUNTS_SIZE, error);
    memory->records =
        memory->counts ? device->functions->allocate(device, records_size(capacity), error) : NULL;
    memory->capacity = memory->records ? capacity : 0;
    return memory->records != NULL;
}

void wave_memory_release(Device *device, WaveMemory *memory) {
    device->functions->release(device, memory->counts, COUNTS_SIZE);
    device->functions->release(device, memory->records, records_size(memory->capacity));
    *memory = (WaveMemory){0};
}

static Record *array_number(const WaveMemory *memory, uint32_t number) {
    return memory->records + (size_t)number * memory->capacity;
}

static PathQueue path_queue(const WaveMemory *memory, uint32_t round) {
    const uint32_t first = round % 2 * 4;
    return (PathQueue){array_number(memory, first), array_number(memory, first + 1),
                       array_number(memory, first + 2), array_number(memory, first + 3)};
}

Wave wave_in_round(const WaveMemory *memory, uint32_t first_slot, uint32_t round) {
    return (Wave){
        .paths = path_queue(memory, round),
        .next_paths = path_queue(memory, round + 1),
        .hits = array_number(memory, 8),
        .shadows = {array_number(memory, 9), array_number(memory, 10), array_number(memory, 11)},
        .counts = memory->counts + round,
        .first_slot = first_slot,
    };
}

void device_count_allocation(Device *device, size_t size) {
    device->bytes_in_use += size;
    if (device->bytes_in_use > device->peak_bytes) {
        device->peak_bytes = device->bytes_in_use;
    }
}
