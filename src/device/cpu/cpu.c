// The CPU as a device: a thread a core, each following a batch of paths at a time.
#include "base/threads.h"
#include "device/cpu/lanes/variant.h"
#include "device/host.h"
#include "kernels/spectrum/band.h"

static const size_t FEW_VERTICES = 10000;

typedef struct {
    HostDevice host;
    const CompiledScene *compiled;
    CpuTracer tracer;
    const LaneVariant *lanes;
} CpuDevice;

static bool load_scene(Device *device, CompiledScene *compiled, Error *error) {
    CpuDevice *cpu = (CpuDevice *)device;
    cpu->compiled = compiled;
    cpu_tracer_free(&cpu->tracer);
    return cpu_tracer_create(&cpu->tracer, compiled, cpu->lanes, thread_pool_size(cpu->host.threads), error);
}

static void fill_slots(void *launch, size_t index, int worker) {
    (void)index;
    (void)worker;
    ((CpuLaunch *)launch)->tracer->lanes->fill_slots(launch);
}

static void sense_slots(const void *context, uint32_t first, uint32_t end) {
    const CpuLaunch *launch = context;
    for (uint32_t slot = first; slot < end; slot++) {
        slot_sense(&launch->scene, launch->pass, slot);
    }
}

static bool trace(Device *device, const Pass *pass, Error *error) {
    (void)error;
    const CpuDevice *cpu = (CpuDevice *)device;
    CpuLaunch launch = {.tracer = &cpu->tracer,
                        .scene = tables_for_pass(&cpu->compiled->tables, pass),
                        .pass = pass,
                        .has_geometry = cpu->compiled->scene->primitives.count > 0,
                        .has_many_vertices = cpu->compiled->scene->vertices.count > FEW_VERTICES};
    parallel_for(cpu->host.threads, thread_pool_size(cpu->host.threads), fill_slots, &launch);
    if (pass_needs_sensing(&launch.scene, pass)) {
        host_run(&cpu->host, pass->item_count * pass->samples_per_item, sense_slots, &launch);
    }
    return true;
}

static bool film_step(Device *device, const FilmStep *step, uint32_t count, Error *error) {
    (void)error;
    const CpuDevice *cpu = (CpuDevice *)device;
    host_run(&cpu->host, count, step->kind == FILM_FOLD ? cpu->lanes->fold_pixels : host_film_steps, step);
    return true;
}

static void close_device(Device *device) {
    CpuDevice *cpu = (CpuDevice *)device;
    cpu_tracer_free(&cpu->tracer);
    free(cpu);
}

Device *cpu_open(ThreadPool *threads, Error *error) {
    HostDevice *host = host_device_create(sizeof(CpuDevice), DEVICE_CPU, "cpu", threads, error);
    if (!host) {
        return NULL;
    }
    ((CpuDevice *)host)->lanes = lanes_for_this_processor();
    host->functions.load_scene = load_scene;
    host->functions.trace = trace;
    host->functions.film_step = film_step;
    host->functions.close = close_device;
    return &host->device;
}
