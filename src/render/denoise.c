#include "render/denoise.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// From the library's C interface.
enum {
    OIDN_DEVICE_TYPE_CPU = 1,
    OIDN_FORMAT_FLOAT3 = 3,
};

typedef struct {
    void *(*new_device)(int type);
    void (*commit_device)(void *device);
    int (*get_device_error)(void *device, const char **message);
    void (*release_device)(void *device);
    void *(*new_filter)(void *device, const char *type);
    void (*set_shared_filter_image)(void *filter, const char *name, void *pixels, int format, size_t width,
                                    size_t height, size_t offset, size_t pixel_stride, size_t row_stride);
    void (*set_filter_bool)(void *filter, const char *name, bool value);
    void (*commit_filter)(void *filter);
    void (*execute_filter)(void *filter);
    void (*release_filter)(void *filter);
} Denoiser;

static const char library_name[] = "libOpenImageDenoise.so.2";

// It stays loaded, since its threads outlive its devices.
static void *open_library(void) {
    void *library = dlopen(library_name, RTLD_NOW);
    const char *conda = getenv("CONDA_PREFIX");
    if (library || !conda) {
        return library;
    }
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/lib/%s", conda, library_name);
    return dlopen(path, RTLD_NOW);
}

// `function` is the address of a function pointer.
static bool find_function(void *library, const char *name, void *function) {
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

static bool load_denoiser(Denoiser *denoiser, Error *error) {
    void *library = open_library();
    const bool found =
        library && find_function(library, "oidnNewDevice", &denoiser->new_device) &&
        find_function(library, "oidnCommitDevice", &denoiser->commit_device) &&
        find_function(library, "oidnGetDeviceError", &denoiser->get_device_error) &&
        find_function(library, "oidnReleaseDevice", &denoiser->release_device) &&
        find_function(library, "oidnNewFilter", &denoiser->new_filter) &&
        find_function(library, "oidnSetSharedFilterImage", &denoiser->set_shared_filter_image) &&
        find_function(library, "oidnSetFilterBool", &denoiser->set_filter_bool) &&
        find_function(library, "oidnCommitFilter", &denoiser->commit_filter) &&
        find_function(library, "oidnExecuteFilter", &denoiser->execute_filter) &&
        find_function(library, "oidnReleaseFilter", &denoiser->release_filter);
    return found ||
           FAIL_SYSTEM(error,
                       "denoising needs Intel Open Image Denoise 2 (%s). Install it with `conda install -c "
                       "conda-forge openimagedenoise` and activate that environment, or get it from "
                       "openimagedenoise.org and add its lib folder to LD_LIBRARY_PATH",
                       dlerror());
}

bool denoise_check(Error *error) {
    Denoiser denoiser;
    return load_denoiser(&denoiser, error);
}

static void set_image(const Denoiser *denoiser, void *filter, const char *name, const Image *image) {
    denoiser->set_shared_filter_image(filter, name, image->floats, OIDN_FORMAT_FLOAT3, image->width,
                                      image->height, 0, 0, 0);
}

static bool check_device(const Denoiser *denoiser, void *device, Error *error) {
    const char *message = NULL;
    return denoiser->get_device_error(device, &message) == 0 ||
           FAIL_SYSTEM(error, "Open Image Denoise failed: %s", message ? message : "no reason given");
}

bool denoise(const Image *noisy, const Image *albedo, const Image *normal, Image *denoised, Error *error) {
    Denoiser denoiser;
    if (!load_denoiser(&denoiser, error) || !image_create(denoised, noisy->width, noisy->height, 3, error)) {
        return false;
    }
    void *device = denoiser.new_device(OIDN_DEVICE_TYPE_CPU);
    if (!device) {
        return check_device(&denoiser, NULL, error) && FAIL_SYSTEM(error, "Open Image Denoise did not start");
    }
    denoiser.commit_device(device);
    void *filter = denoiser.new_filter(device, "RT");
    if (filter) {
        set_image(&denoiser, filter, "color", noisy);
        set_image(&denoiser, filter, "albedo", albedo);
        set_image(&denoiser, filter, "normal", normal);
        set_image(&denoiser, filter, "output", denoised);
        denoiser.set_filter_bool(filter, "hdr", true);
        denoiser.commit_filter(filter);
        denoiser.execute_filter(filter);
        denoiser.release_filter(filter);
    }
    const bool done = check_device(&denoiser, device, error);
    denoiser.release_device(device);
    return done;
}
