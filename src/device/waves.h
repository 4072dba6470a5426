// A card's schedule, which its emulation shares. A pass is cut into waves, and a wave goes round by round
// through the stages of kernels/path/stages.h until it has no path left.
//
// Waves that must be small, for lack of memory or under a watchdog, would leave the card idle in their late
// rounds. So the pass is then one stream, whose queue is topped up with new paths in each round.
#ifndef DEVICE_WAVES_H
#define DEVICE_WAVES_H

#include "device/device.h"
#include "kernels/path/queues.h"

// Each stage is a kernel. Tracing, shading and relaying have one for each of their masks.
#define TRACING_STAGE(NAME) STAGE_TRACE_##NAME,
#define SHADING_STAGE(NAME) STAGE_SHADE_##NAME,
#define RELAYING_STAGE(NAME) STAGE_RELAY_##NAME,
#define MASKED_STAGES            \
    TRACING_MASKS(TRACING_STAGE) \
    SHADING_MASKS(SHADING_STAGE) SHORTCUT_MASKS(SHADING_STAGE) RELAYING_MASKS(RELAYING_STAGE)

typedef enum {
    STAGE_START,
    STAGE_EMIT,
    STAGE_SPLAT,
    STAGE_FOLLOW_SHADOWS,
    STAGE_ROUTE,
    STAGE_TRAVEL,
    STAGE_SENSE,
    MASKED_STAGES STAGE_COUNT,
} Stage;

enum {
    MOST_BLIND_ROUNDS = 32,
    LEAST_WAVE_PATHS = 512,
};

// Starts a stage, which reads the length of its queue on the device. That is at most `most_entries`.
typedef bool StageLauncher(Device *device, Stage stage, const Launch *launch, uint32_t most_entries,
                           Error *error);

// The device sets the first four.
typedef struct Waves {
    Device *device;
    StageLauncher *launch;
    uint32_t capacity;     // paths in a wave, if there is memory for them
    uint32_t blind_rounds; // that the host starts before it looks whether any path is left

    SceneTables scene;      // its pointers are to the device's memory
    uint32_t shaders;       // a bit for each that some mesh needs
    uint32_t mesh_features; // that some hit needs, beside the shared ones
    unsigned char *memory;
    size_t memory_size;
} Waves;

// `tables` are the compiled scene's, as the device sees them.
bool waves_load_scene(Waves *waves, const CompiledScene *compiled, const SceneTables *tables, Error *error);
bool waves_trace(Waves *waves, const Pass *pass, Error *error);
void waves_release(Waves *waves);

#endif
