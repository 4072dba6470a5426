// Spreads the stages of kernels/path over a card's warps. Compiled once for each mask, with KERNEL_FEATURES
// and VARIANT_NAME set.
#include "device/cuda/kernels.h"

#include "kernels/geometry/wide_tracer.h"
#include "kernels/path/stages.h"
#include "kernels/path/whole.h"

constexpr uint32_t WARP_SIZE = 32;
constexpr uint32_t WHOLE_WARP = 0xffffffffU;

// Entries that a warp takes from a queue with one atomic.
constexpr uint32_t CHUNK_SIZE = 64;

// A warp stops to take new rays once this many of its lanes are idle.
constexpr uint32_t IDLE_LANES_TO_REFILL = 8;

// Blocks that must fit on a multiprocessor, which caps each kernel's registers.
constexpr int TRACE_BLOCKS = HAS(FEATURE_ALPHA) ? 5 : HAS(FEATURE_INSTANCES) ? 7 : 8;
constexpr int SHADE_BLOCKS = HAS(FEATURE_RARE_MATERIALS) ? 3 : HAS(FEATURE_BUMP) ? 4 : 5;

KERNEL uint32_t lane_number() {
    return threadIdx.x % WARP_SIZE;
}

// How many of the marked lanes come before this one.
KERNEL uint32_t rank_among(uint32_t lanes) {
    return __popc(lanes & ((1U << lane_number()) - 1));
}

// A warp's share of a queue. Every lane holds the same copy.
struct Supply {
    uint32_t next;
    uint32_t end;
    bool is_spent;
};

// The whole warp calls it. Gives an entry to each lane that wants one, as far as the share goes, and else
// NONE.
KERNEL uint32_t supply_take(Supply *supply, uint32_t *taken, uint32_t count, bool wants_entry) {
    if (supply->next == supply->end && !supply->is_spent) {
        const uint32_t first =
            __shfl_sync(WHOLE_WARP, lane_number() == 0 ? atomicAdd(taken, CHUNK_SIZE) : 0, 0);
        supply->next = min(first, count);
        supply->end = min(first + CHUNK_SIZE, count);
        supply->is_spent = first >= count;
    }
    const uint32_t wanting = __ballot_sync(WHOLE_WARP, wants_entry);
    const uint32_t entry = supply->next + rank_among(wanting);
    supply->next = min(supply->next + __popc(wanting), supply->end);
    return wants_entry && entry < supply->end ? entry : NONE;
}

static __global__ void __launch_bounds__(BLOCK_SIZE) start_paths(const __grid_constant__ Launch launch) {
    const uint32_t first = blockIdx.x * BLOCK_SIZE + threadIdx.x;
    if (first == 0) {
        launch.wave.counts->paths = launch.new_paths;
    }
    for (uint32_t index = first; index < launch.new_paths; index += gridDim.x * BLOCK_SIZE) {
        stage_start(&launch.scene, &launch.pass, &launch.wave, index);
    }
}

KERNEL void deliver_ray(const Launch &launch, uint32_t entry, const Hit *hit, bool is_shadow) {
    if (!is_shadow) {
        queue_put_hit(launch.wave.hits, entry, hit);
    } else if (hit->primitive == NONE) {
        stage_admit_light(launch.pass.slots, &launch.wave, entry);
    }
}

// Persistent warps that replace finished rays: Aila and Laine 2009.
KERNEL void trace_queue(const Launch &launch, Siblings *stack, bool is_shadow) {
    const Wave *wave = &launch.wave;
    const uint32_t count = is_shadow ? wave->counts->shadows : wave->counts->paths;
    uint32_t *taken = is_shadow ? &wave->counts->shadows_taken : &wave->counts->paths_taken;
    Supply supply = {};
    Traversal walk = {};
    uint32_t entry = NONE;
    bool is_walking = false;
    while (!supply.is_spent) {
        const uint32_t new_entry = supply_take(&supply, taken, count, !is_walking);
        if (new_entry != NONE) {
            entry = new_entry;
            const Ray ray =
                is_shadow ? queue_get_shadow_ray(&wave->shadows, entry) : queue_get_ray(&wave->paths, entry);
            traversal_begin(&walk, &ray);
            is_walking = true;
        }
        const uint32_t fewest_walking = supply.is_spent ? 0 : WARP_SIZE - IDLE_LANES_TO_REFILL;
        while (__popc(__ballot_sync(WHOLE_WARP, is_walking)) > fewest_walking) {
            is_walking = is_walking && traversal_step(&walk, stack, &launch.scene, is_shadow);
        }
        if (!is_walking && entry != NONE) {
            deliver_ray(launch, entry, &walk.hit, is_shadow);
            entry = NONE;
        }
    }
}

// The last round's shadow rays go with this round's paths, so that each fills the other's tail.
static __global__ void __launch_bounds__(BLOCK_SIZE, TRACE_BLOCKS)
    trace_rays(const __grid_constant__ Launch launch) {
    Siblings stack[WIDE_STACK_SIZE];
    if (launch.traces_paths) {
        trace_queue(launch, stack, false);
    }
    trace_queue(launch, stack, true);
}

// The whole warp calls it. The two counts lie side by side, so one atomic claims places in both queues.
KERNEL void enqueue(const Wave *wave, const Path *path, const Outcome *outcome) {
    const uint32_t continuing = __ballot_sync(WHOLE_WARP, outcome->continues);
    const uint32_t shadowing = __ballot_sync(WHOLE_WARP, outcome->has_shadow);
    unsigned long long firsts = 0;
    if (lane_number() == 0) {
        const unsigned long long added = (unsigned long long)__popc(shadowing) << 32 | __popc(continuing);
        firsts = atomicAdd(reinterpret_cast<unsigned long long *>(&wave->counts[1].paths), added);
    }
    firsts = __shfl_sync(WHOLE_WARP, firsts, 0);
    if (outcome->continues) {
        queue_put_path(&wave->next_paths, (uint32_t)firsts + rank_among(continuing), path);
    }
    if (outcome->has_shadow) {
        queue_put_shadow(&wave->shadows, (uint32_t)(firsts >> 32) + rank_among(shadowing), &outcome->shadow,
                         path->slot);
    }
}

static __global__ void __launch_bounds__(BLOCK_SIZE, SHADE_BLOCKS)
    shade_paths(const __grid_constant__ Launch launch) {
    const uint32_t count = launch.wave.counts->paths;
    for (uint32_t first = blockIdx.x * BLOCK_SIZE; first < count; first += gridDim.x * BLOCK_SIZE) {
        Path path;
        Outcome outcome = {};
        if (first + threadIdx.x < count) {
            outcome = stage_shade(&launch.scene, &launch.pass, &launch.wave, first + threadIdx.x, &path);
        }
        enqueue(&launch.wave, &path, &outcome);
    }
}

// This kernel takes longer to compile than all the others, and few scenes spend time in it. So the build
// gives it to the generic variant alone, unless it is to be timed against waves.
#ifdef WITH_FINISH
constexpr int FINISH_BLOCKS = 4;

// A lane whose path has ended takes another at the next bounce, so the warp stays full.
static __global__ void __launch_bounds__(BLOCK_SIZE, FINISH_BLOCKS)
    finish_paths(const __grid_constant__ Launch launch) {
    const Tracer tracer = {&launch.scene};
    const Wave *wave = launch.new_paths > 0 ? nullptr : &launch.wave;
    const uint32_t count = wave ? wave->counts->paths : launch.new_paths;
    Supply supply = {};
    Path path;
    Vec3 value;
    bool is_alive = false;
    while (!supply.is_spent || __any_sync(WHOLE_WARP, is_alive)) {
        const uint32_t entry = supply_take(&supply, &launch.wave.counts->paths_taken, count, !is_alive);
        if (entry != NONE) {
            path = stage_take_path(&launch.scene, &launch.pass, wave, entry, &value);
            is_alive = true;
        }
        if (is_alive && !path_step(&tracer, &launch.scene, &launch.pass, &path, &value)) {
            path_store(&launch.pass, &path, value);
            is_alive = false;
        }
    }
}

#define FINISH_KERNEL reinterpret_cast<const void *>(finish_paths)
#else
#define FINISH_KERNEL nullptr
#endif

const CudaVariant VARIANT_NAME = {{reinterpret_cast<const void *>(start_paths),
                                   reinterpret_cast<const void *>(trace_rays),
                                   reinterpret_cast<const void *>(shade_paths), FINISH_KERNEL}};
