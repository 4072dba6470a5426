// The CPU as a device: a thread a core, each following a batch of paths at a time.
#include "device/cpu/variant.h"

typedef struct {
    HostDevice host;
    const SceneTables *scene;
    CpuTracer tracer;
} CpuDevice;

static bool load_scene(Device *device, CompiledScene *compiled, Error *error) {
    CpuDevice *cpu = (CpuDevice *)device;
    cpu->scene = &compiled->tables;
    return cpu_tracer_create(&cpu->tracer, compiled, cpu->host.thread_count, error);
}

static bool trace(Device *device, const Pass *pass, Error *error) {
    (void)error;
    RangeTask *const variants[VARIANT_COUNT] = {cpu_variant_PLAIN, cpu_variant_COMMON, cpu_variant_LARGE,
                                                cpu_variant_RICH, cpu_variant_GENERIC};
    const CpuDevice *cpu = (CpuDevice *)device;
    const CpuLaunch launch = {&cpu->tracer, cpu->scene, pass};
    RangeTask *variant = variants[variant_for(pass_features(cpu->scene, pass))];
    host_run(&cpu->host, pass->item_count * pass->samples_per_item, variant, &launch);
    return true;
}

static void close_device(Device *device) {
    cpu_tracer_free(&((CpuDevice *)device)->tracer);
    free(device);
}

Device *cpu_open(int thread_count, Error *error) {
    HostDevice *host = host_device_create(sizeof(CpuDevice), DEVICE_CPU, "cpu", thread_count, error);
    if (!host) {
        return NULL;
    }
    host->functions.load_scene = load_scene;
    host->functions.trace = trace;
    host->functions.close = close_device;
    return &host->device;
}
