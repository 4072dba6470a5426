// A CUDA card as a device.
#ifndef DEVICE_CUDA_CUDA_H
#define DEVICE_CUDA_CUDA_H

#include "device/device.h"

// The threads build the tree.
Device *cuda_open(int card, int thread_count, Error *error);

#endif
