// Compiled under each of the shading and relaying masks, with KERNEL_FEATURES and VARIANT_NAME set.
#include "device/cuda/warps.cuh"

// Beyond the plain kernel, what a hit runs outgrows a multiprocessor's cache of instructions. So the blocks
// grow with the kernel, and a block's warps set out together and share each fetch. The sizes cap the kernel's
// registers.
constexpr bool IS_LONG = HAS(MASK_COMMON);
constexpr uint32_t THREADS = !IS_LONG ? BLOCK_SIZE : !HAS(FEATURE_INSTANCES) ? 256 : 512;
constexpr uint32_t BLOCKS = IS_LONG ? 512 / THREADS : 5;

static __global__ void __launch_bounds__(THREADS, BLOCKS) shade(const __grid_constant__ Launch launch) {
    const uint32_t count = stage_size(&launch);
    for (uint32_t first = blockIdx.x * THREADS; first < count; first += gridDim.x * THREADS) {
        const uint32_t number = first + threadIdx.x;
        Bounce bounce;
        bounce.shadow.step = SHADOW_DONE;
        Step next = STEP_DONE;
        if (number < count) {
            next = HAS(FEATURE_LIGHT_PATHS) ? stage_relay(&launch, number, &bounce)
                                            : stage_shade(&launch, number, &bounce);
        }
        enqueue(&launch, &bounce, next);
        if (IS_LONG) {
            __syncthreads();
        }
    }
}

const void *const VARIANT_NAME = reinterpret_cast<const void *>(shade);
