// The stages that one kernel serves in every scene.
#include "device/cuda/warps.cuh"

// Unless the pass looks again or a lens stops some, every path starts, and so each knows its place without an
// atomic.
static __global__ void __launch_bounds__(BLOCK_SIZE, 8) start(const __grid_constant__ Launch launch) {
    const bool all_start =
        launch.pass.purpose != PASS_LOOKS_AGAIN && !camera_has_lens_file(&launch.pass.camera);
    if (all_start && blockIdx.x == 0 && threadIdx.x == 0) {
        launch.wave.counts[1].paths = launch.new_paths;
    }
    for (uint32_t first = blockIdx.x * BLOCK_SIZE; first < launch.new_paths;
         first += gridDim.x * BLOCK_SIZE) {
        const uint32_t number = first + threadIdx.x;
        Bounce bounce;
        const Step next = number < launch.new_paths ? stage_start(&launch, number, &bounce) : STEP_DONE;
        bounce.shadow.step = SHADOW_DONE;
        if (!all_start) {
            enqueue(&launch, &bounce, next);
        } else if (next == STEP_TRACE) {
            queue_put_path(launch.wave.next_paths, number, &bounce.path);
        }
    }
}

// Many light paths end at once, where their light is dark.
static __global__ void __launch_bounds__(BLOCK_SIZE, 5) emit(const __grid_constant__ Launch launch) {
    for (uint32_t first = blockIdx.x * BLOCK_SIZE; first < launch.new_paths;
         first += gridDim.x * BLOCK_SIZE) {
        const uint32_t number = first + threadIdx.x;
        Bounce bounce;
        const Step next = number < launch.new_paths ? stage_emit(&launch, number, &bounce) : STEP_DONE;
        bounce.shadow.step = SHADOW_DONE;
        enqueue(&launch, &bounce, next);
    }
}

template <void stage(const Launch *, uint32_t)>
static __global__ void __launch_bounds__(BLOCK_SIZE, 5) run_each(const __grid_constant__ Launch launch) {
    const uint32_t count = stage_size(&launch);
    for (uint32_t number = blockIdx.x * BLOCK_SIZE + threadIdx.x; number < count;
         number += gridDim.x * BLOCK_SIZE) {
        stage(&launch, number);
    }
}

// Hits are sorted a tile at a time, which takes one pass and leaves a warp's entries near each other in
// memory.
constexpr uint32_t ENTRIES_PER_THREAD = 16;
constexpr uint32_t TILE_SIZE = ENTRIES_PER_THREAD * BLOCK_SIZE;
constexpr uint32_t ROUTED_LISTS = LIST_TRAVELLING + 1;
constexpr uint32_t KEY_COUNT = ROUTED_LISTS * RANK_COUNT;
constexpr uint32_t KEY_BITS = 16;

// The whole warp calls it. Counts the key, and gives how many of the tile's entries had it before.
KERNEL uint32_t count_key(uint32_t *counts, uint32_t key) {
    const uint32_t alike = __match_any_sync(WHOLE_WARP, key);
    const uint32_t before = rank_among(alike) == 0 ? atomicAdd(&counts[key], __popc(alike)) : 0;
    return __shfl_sync(WHOLE_WARP, before, __ffs(alike) - 1) + rank_among(alike);
}

// The whole warp calls it. Claims room in one list, and turns the counts of its ranks into their first
// places.
KERNEL void claim_places(uint32_t *counts, uint32_t *listed) {
    static_assert(RANK_COUNT == 2 * WARP_SIZE, "a lane takes two ranks");
    uint32_t *own = counts + 2 * lane_number();
    const uint32_t first = own[0];
    const uint32_t both = first + own[1];
    uint32_t end = both;
    for (uint32_t distance = 1; distance < WARP_SIZE; distance *= 2) {
        const uint32_t earlier = __shfl_up_sync(WHOLE_WARP, end, distance);
        end += lane_number() >= distance ? earlier : 0;
    }
    const uint32_t start = lane_number() == WARP_SIZE - 1 && end > 0 ? atomicAdd(listed, end) : 0;
    own[0] = __shfl_sync(WHOLE_WARP, start, WARP_SIZE - 1) + end - both;
    own[1] = own[0] + first;
}

// `places` has one more than the keys, for the entries past the end.
KERNEL void route_tile(const Launch &launch, uint32_t first, uint32_t count, uint32_t *places) {
    uint32_t keys[ENTRIES_PER_THREAD]; // and above them, each one's number among its like
    UNROLLED
    for (uint32_t turn = 0; turn < ENTRIES_PER_THREAD; turn++) {
        const uint32_t number = first + turn * BLOCK_SIZE + threadIdx.x;
        const uint32_t key = stage_route(&launch, stage_entry(&launch, min(number, count - 1)));
        keys[turn] = number < count ? key : KEY_COUNT;
    }
    UNROLLED
    for (uint32_t turn = 0; turn < ENTRIES_PER_THREAD; turn++) {
        keys[turn] |= count_key(places, keys[turn]) << KEY_BITS;
    }
    __syncthreads();
    for (uint32_t list = threadIdx.x / WARP_SIZE; list < ROUTED_LISTS; list += BLOCK_SIZE / WARP_SIZE) {
        claim_places(places + list * RANK_COUNT, &launch.wave.counts->listed[list]);
    }
    __syncthreads();
    UNROLLED
    for (uint32_t turn = 0; turn < ENTRIES_PER_THREAD; turn++) {
        const uint32_t key = keys[turn] % (1U << KEY_BITS);
        if (key < KEY_COUNT) {
            launch.wave.lists[key / RANK_COUNT][places[key] + (keys[turn] >> KEY_BITS)] =
                stage_entry(&launch, first + turn * BLOCK_SIZE + threadIdx.x);
        }
    }
}

static __global__ void __launch_bounds__(BLOCK_SIZE, 8) route(const __grid_constant__ Launch launch) {
    __shared__ uint32_t places[KEY_COUNT + 1];
    const uint32_t count = stage_size(&launch);
    for (uint32_t first = blockIdx.x * TILE_SIZE; first < count; first += gridDim.x * TILE_SIZE) {
        for (uint32_t key = threadIdx.x; key <= KEY_COUNT; key += BLOCK_SIZE) {
            places[key] = 0;
        }
        __syncthreads();
        route_tile(launch, first, count, places);
        __syncthreads();
    }
}

const void *const cuda_start = reinterpret_cast<const void *>(start);
const void *const cuda_emit = reinterpret_cast<const void *>(emit);
const void *const cuda_splat = reinterpret_cast<const void *>(run_each<stage_splat>);
const void *const cuda_follow_shadows = reinterpret_cast<const void *>(run_each<stage_follow_shadow>);
const void *const cuda_route = reinterpret_cast<const void *>(route);
const void *const cuda_sense = reinterpret_cast<const void *>(run_each<stage_sense>);
const void *const cuda_travel = reinterpret_cast<const void *>(run_each<stage_travel>);
