// The state of an open card, which cuda.c keeps and launches.c uses.
#ifndef DEVICE_CUDA_CARD_H
#define DEVICE_CUDA_CARD_H

#include "device/cuda/kernels.h"
#include "device/cuda/textures.h"
#include "device/plan.h"

typedef struct {
    Device device;
    int card;
    int thread_count;
    int multiprocessor_count;
    uint32_t wave_capacity;

    SceneTables scene;    // its pointers are to the card's memory
    ARRAY(void *) arrays; // that it points to
    CudaTextures textures;
    WaveMemory memory;
    double *sum_memory; // a total, and then scratch
    size_t sum_memory_size;
} CudaDevice;

// Each thread has a current card of its own, so every entry to the device begins with this.
bool cuda_select(const CudaDevice *cuda, Error *error);

// `doing` completes "the GPU failed while".
bool cuda_check(cudaError_t status, const char *doing, Error *error);

// Brings the code that this scene needs onto the card, which CUDA would otherwise do at its first launch.
bool cuda_load_kernels(CudaDevice *cuda, uint32_t max_depth, Error *error);

bool cuda_trace(Device *device, const Pass *pass, Error *error);

#endif
