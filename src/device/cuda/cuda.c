#include "device/cuda/cuda.h"

#include "base/threads.h"
#include "compile/wide_tree.h"
#include "device/budget.h"
#include "device/cuda/kernels.h"
#include "device/cuda/textures.h"
#include "device/waves.h"

#include <stdio.h>

enum {
    // A wave must be large for its late rounds to fill the card.
    WAVE_PATHS_PER_MULTIPROCESSOR = 1 << 17,
    WAVES_PER_PASS = 2,
};

// Left to the driver, which loads kernels as they are first used, and to a desktop.
static const size_t SPARE_BYTES = 48000000;
static const size_t SPARE_BYTES_WITH_DISPLAY = 256000000;

// A display's watchdog ends a launch after two seconds or more, and the screen stands still until then.
static const double LONGEST_ROUND_WITH_DISPLAY = 0.05;

// The largest grid of a kernel that the card holds at once.
typedef struct {
    uint32_t threads; // in a block
    uint32_t blocks;
} Shape;

// One of the scene's tables in the card's memory.
typedef struct {
    void *memory;
    size_t size;
} HeldTable;

typedef struct {
    Device device;
    int card;
    int thread_count;
    int multiprocessor_count;
    Shape shapes[STAGE_COUNT]; // zero until the stage is first launched

    SceneTables scene;                                      // its pointers are to the card's memory
    HeldTable tables[sizeof(SceneTables) / sizeof(void *)]; // by the places of those pointers
    CudaTextures textures;
    Waves waves;
    double *sum_memory; // a total, and then scratch
    size_t sum_memory_size;
} CudaDevice;

// `doing` completes "the GPU failed while".
static bool cuda_check(cudaError_t status, const char *doing, Error *error) {
    if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnsupportedPtxVersion) {
        return FAIL_SYSTEM(
            error, "this program was not built for this card and driver; run make here, or set CUDA_ARCH");
    }
    return status == cudaSuccess ||
           FAIL_SYSTEM(error, "the GPU failed while %s: %s", doing, cudaGetErrorString(status));
}

// Each thread has a current card of its own, so every entry to the device begins with this.
static bool cuda_select(const CudaDevice *cuda, Error *error) {
    return cuda_check(cudaSetDevice(cuda->card), "starting", error);
}

// A card that cannot say has failed, which its next allocation reports.
static size_t free_bytes(const Device *device) {
    const CudaDevice *cuda = (const CudaDevice *)device;
    const size_t spare = device->watchdog.longest_round > 0 ? SPARE_BYTES_WITH_DISPLAY : SPARE_BYTES;
    size_t unused = 0;
    size_t total = 0;
    if (cudaSetDevice(cuda->card) != cudaSuccess || cudaMemGetInfo(&unused, &total) != cudaSuccess) {
        return SIZE_MAX;
    }
    return unused > spare ? unused - spare : 0;
}

static void release(Device *device, void *memory, size_t size) {
    if (memory) {
        // It can fail only after an earlier fault, which the call that met it has reported.
        (void)cudaFree(memory);
        device->bytes_in_use -= size;
    }
}

static void *take_memory(Device *device, size_t size, Error *error) {
    void *memory = NULL;
    if (!cuda_select((CudaDevice *)device, error)) {
        return NULL;
    }
    const cudaError_t status = cudaMalloc(&memory, size > 0 ? size : 1);
    if (status == cudaErrorMemoryAllocation) {
        (void)cudaGetLastError(); // or the next launch would report this failure again
        budget_fail(device, "the render", size, error);
        return NULL;
    }
    if (!cuda_check(status, "allocating memory", error)) {
        return NULL;
    }
    if (!cuda_check(cudaMemsetAsync(memory, 0, size, NULL), "clearing memory", error)) {
        (void)cudaFree(memory);
        return NULL;
    }
    return memory;
}

static void *allocate(Device *device, size_t size, Error *error) {
    return budget_allocate(device, size, take_memory, error);
}

static bool upload(Device *device, void *to, const void *from, size_t size, Error *error) {
    return cuda_select((CudaDevice *)device, error) &&
           cuda_check(cudaMemcpy(to, from, size, cudaMemcpyHostToDevice), "taking data", error);
}

static bool download(Device *device, void *to, const void *from, size_t size, Error *error) {
    return cuda_select((CudaDevice *)device, error) &&
           cuda_check(cudaMemcpy(to, from, size, cudaMemcpyDeviceToHost), "rendering", error);
}

static bool wait_for_card(Device *device, Error *error) {
    return cuda_select((CudaDevice *)device, error) &&
           cuda_check(cudaDeviceSynchronize(), "rendering", error);
}

static const void *kernel_of(Stage stage) {
#define TRACER(NAME) [STAGE_TRACE_##NAME] = cuda_trace_##NAME,
#define SHADER(NAME) [STAGE_SHADE_##NAME] = cuda_shade_##NAME,
#define RELAY(NAME) [STAGE_RELAY_##NAME] = cuda_relay_##NAME,
    const void *const kernels[STAGE_COUNT] = {[STAGE_START] = cuda_start,
                                              [STAGE_EMIT] = cuda_emit,
                                              [STAGE_SPLAT] = cuda_splat,
                                              [STAGE_FOLLOW_SHADOWS] = cuda_follow_shadows,
                                              [STAGE_ROUTE] = cuda_route,
                                              [STAGE_TRAVEL] = cuda_travel,
                                              [STAGE_SENSE] = cuda_sense,
                                              TRACING_MASKS(TRACER) SHADING_MASKS(SHADER)
                                                  SHORTCUT_MASKS(SHADER) RELAYING_MASKS(RELAY)};
    return kernels[stage];
}

// The count of blocks is odd, or each would always get the same part of a sorted tile, and some only its
// dearest hits.
static bool find_shape(const CudaDevice *cuda, const void *kernel, Shape *shape, Error *error) {
    const char *doing = "loading its code";
    struct cudaFuncAttributes attributes;
    int blocks = 0;
    if (!cuda_check(cudaFuncGetAttributes(&attributes, kernel), doing, error) ||
        !cuda_check(
            cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, attributes.maxThreadsPerBlock, 0),
            doing, error)) {
        return false;
    }
    *shape = (Shape){attributes.maxThreadsPerBlock, (blocks * cuda->multiprocessor_count - 1) | 1};
    return true;
}

static bool launch_stage(Device *device, Stage stage, const Launch *launch, uint32_t most_entries,
                         Error *error) {
    CudaDevice *cuda = (CudaDevice *)device;
    Shape *shape = &cuda->shapes[stage];
    if (shape->blocks == 0 && !find_shape(cuda, kernel_of(stage), shape, error)) {
        return false;
    }
    const dim3 grid = {film_at_most(most_entries / shape->threads + 1, shape->blocks), 1, 1};
    const dim3 block = {shape->threads, 1, 1};
    void *arguments[] = {(void *)launch};
    return cuda_check(cudaLaunchKernel(kernel_of(stage), grid, block, arguments, 0, NULL),
                      "starting a kernel", error);
}

static bool trace(Device *device, const Pass *pass, Error *error) {
    CudaDevice *cuda = (CudaDevice *)device;
    return cuda_select(cuda, error) && waves_trace(&cuda->waves, pass, error);
}

static bool film_step(Device *device, const FilmStep *step, uint32_t count, Error *error) {
    return cuda_select((CudaDevice *)device, error) &&
           cuda_check(cuda_film_step(step, count), "adding up samples", error);
}

static bool guide_step(Device *device, const GuideStep *step, uint32_t count, Error *error) {
    return cuda_select((CudaDevice *)device, error) &&
           cuda_check(cuda_guide_step(step, count), "learning the guide", error);
}

// It is kept, because taking and freeing memory lasts longer than a sum.
static bool reserve_sum_memory(CudaDevice *cuda, size_t size, Error *error) {
    if (size > cuda->sum_memory_size) {
        release(&cuda->device, cuda->sum_memory, cuda->sum_memory_size);
        cuda->sum_memory = allocate(&cuda->device, size, error);
        cuda->sum_memory_size = cuda->sum_memory ? size : 0;
    }
    return cuda->sum_memory != NULL;
}

static bool sum(Device *device, const double *values, uint32_t count, double *total, Error *error) {
    CudaDevice *cuda = (CudaDevice *)device;
    const char *doing = "summing the image's error";
    size_t scratch_size = 0;
    return cuda_select(cuda, error) &&
           cuda_check(cuda_sum(NULL, &scratch_size, values, count, NULL), doing, error) &&
           reserve_sum_memory(cuda, sizeof(double) + scratch_size, error) &&
           cuda_check(cuda_sum(cuda->sum_memory + 1, &scratch_size, values, count, cuda->sum_memory), doing,
                      error) &&
           download(device, total, cuda->sum_memory, sizeof *total, error);
}

static void release_table(CudaDevice *cuda, HeldTable *held) {
    release(&cuda->device, held->memory, held->size);
    *held = (HeldTable){0};
}

static void release_tables(CudaDevice *cuda) {
    for (size_t place = 0; place < COUNT_OF(cuda->tables); place++) {
        release_table(cuda, &cuda->tables[place]);
    }
}

static bool upload_table(CudaDevice *cuda, const CompiledTable *table, Error *error) {
    HeldTable *held = &cuda->tables[table->field_offset / sizeof(void *)];
    const bool is_held = held->memory && table->is_unchanged && held->size >= table->size;
    if (held->size < table->size) {
        release_table(cuda, held);
        held->memory = allocate(&cuda->device, table->size, error);
        held->size = held->memory ? table->size : 0;
    }
    memcpy((char *)&cuda->scene + table->field_offset, &held->memory, sizeof held->memory);
    return is_held || (held->memory && upload(&cuda->device, held->memory, table->data, table->size, error));
}

static bool load_textures(CudaDevice *cuda, const CompiledScene *compiled, Error *error) {
    const bool done = cuda_textures_create(compiled, &cuda->textures, error);
    budget_count(&cuda->device, cuda->textures.device_bytes);
    return done;
}

static bool load_scene(Device *device, CompiledScene *compiled, Error *error) {
    CudaDevice *cuda = (CudaDevice *)device;
    bool done = compile_wide_tree(compiled, cuda->thread_count, error) && cuda_select(cuda, error) &&
                (device->bytes_in_use > 0 || budget_check_scene(device, compiled, error)) &&
                (cuda->textures.lookups || load_textures(cuda, compiled, error));
    cuda->scene = compiled->tables;
    for (size_t index = 0; done && index < compiled->arrays.count; index++) {
        const CompiledTable table = cuda_textures_substitute(&cuda->textures, compiled->arrays.items[index]);
        done = table.size == 0 || upload_table(cuda, &table, error);
    }
    if (!done) {
        release_tables(cuda); // or a later load would take them for up to date
    }
    return done && waves_load_scene(&cuda->waves, compiled, &cuda->scene, error);
}

static void close_device(Device *device) {
    CudaDevice *cuda = (CudaDevice *)device;
    (void)cudaSetDevice(cuda->card); // its texture objects mean nothing to another
    waves_release(&cuda->waves);
    release(device, cuda->sum_memory, cuda->sum_memory_size);
    release_tables(cuda);
    cuda_textures_free(&cuda->textures);
    free(cuda);
}

static const DeviceFunctions FUNCTIONS = {
    .load_scene = load_scene,
    .allocate = allocate,
    .release = release,
    .free_bytes = free_bytes,
    .upload = upload,
    .download = download,
    .trace = trace,
    .film_step = film_step,
    .guide_step = guide_step,
    .sum = sum,
    .wait = wait_for_card,
    .close = close_device,
};

int device_card_count(void) {
    int count = 0;
    return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

static bool find_card(int card, Error *error) {
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaErrorInsufficientDriver) {
        return FAIL_SYSTEM(error, "there is no NVIDIA driver for CUDA %d", CUDART_VERSION / 1000);
    }
    if (status != cudaSuccess) {
        return FAIL_SYSTEM(error, "there is no usable GPU (%s)", cudaGetErrorString(status));
    }
    return card < count ||
           FAIL_INPUT(error, "there is no cuda:%d, as the last card is cuda:%d", card, count - 1);
}

static bool describe_card(CudaDevice *cuda, Error *error) {
    struct cudaDeviceProp properties;
    struct cudaFuncAttributes attributes;
    int has_watchdog = 0;
    if (!cuda_select(cuda, error) ||
        !cuda_check(cudaDeviceGetAttribute(&has_watchdog, cudaDevAttrKernelExecTimeout, cuda->card),
                    "starting", error) ||
        !cuda_check(cudaGetDeviceProperties(&properties, cuda->card), "starting", error) ||
        !cuda_check(cudaFuncGetAttributes(&attributes, cuda_start), "loading its code", error)) {
        return false;
    }
    cuda->multiprocessor_count = properties.multiProcessorCount;
    cuda->waves =
        (Waves){.device = &cuda->device,
                .launch = launch_stage,
                .capacity = (uint32_t)properties.multiProcessorCount * WAVE_PATHS_PER_MULTIPROCESSOR,
                .blind_rounds = MOST_BLIND_ROUNDS};
    cuda->device.watchdog.longest_round = has_watchdog ? LONGEST_ROUND_WITH_DISPLAY : 0;
    cuda->device.waves = &cuda->waves;
    cuda->device.pass_slots = WAVES_PER_PASS * cuda->waves.capacity;
    snprintf(cuda->device.name, sizeof cuda->device.name, "cuda:%d (%s)", cuda->card, properties.name);
    return true;
}

Device *cuda_open(int card, int thread_count, Error *error) {
    CudaDevice *cuda = find_card(card, error) ? memory_allocate(1, sizeof *cuda, error) : NULL;
    if (!cuda) {
        return NULL;
    }
    cuda->device = (Device){.functions = &FUNCTIONS, .kind = DEVICE_CUDA};
    cuda->card = card;
    cuda->thread_count = thread_count;
    if (!describe_card(cuda, error)) {
        free(cuda);
        return NULL;
    }
    return &cuda->device;
}
