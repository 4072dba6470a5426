/* Prints eight 4D points of pixel (12, 7), from the PTX module through CUDA's driver API.
 * cc -Iinclude -I/usr/local/cuda/include examples/points_driver_api.c -lcuda && ./a.out
 * build/evenray_sampler.ptx */
#include <cuda.h>
#include <evenray/sampler_library.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SAMPLES = 8,
    DIMENSIONS = 4
};

static void check(CUresult result) {
    if (result != CUDA_SUCCESS) {
        const char *text = "unknown error";
        cuGetErrorString(result, &text);
        fprintf(stderr, "%s\n", text);
        exit(1);
    }
}

int main(int count, char **arguments) {
    CUdevice device;
    CUcontext context;
    CUmodule module;
    CUfunction kernel;
    check(cuInit(0));
    check(cuDeviceGet(&device, 0));
    check(cuDevicePrimaryCtxRetain(&context, device));
    check(cuCtxSetCurrent(context));
    check(cuModuleLoad(&module, count > 1 ? arguments[1] : "build/evenray_sampler.ptx"));
    check(cuModuleGetFunction(&kernel, module, "evr_fill_kernel"));

    float values[SAMPLES * DIMENSIONS];
    CUdeviceptr device_values;
    evr_fill_request request = {
        .x = 12, .y = 7, .width = 1, .height = 1, .sample_count = SAMPLES, .dimension_count = DIMENSIONS};
    void *parameters[] = {&device_values, &request};
    check(cuMemAlloc(&device_values, sizeof values));
    check(cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, NULL, parameters, NULL));
    check(cuMemcpyDtoH(values, device_values, sizeof values));
    for (int value = 0; value < SAMPLES * DIMENSIONS; value++) {
        printf("%.9g%c", values[value], (value + 1) % DIMENSIONS == 0 ? '\n' : ',');
    }
    check(cuDevicePrimaryCtxRelease(device));
    return 0;
}
