// What the host's and the device's fills share.
#ifndef SAMPLER_LIBRARY_FILL_H
#define SAMPLER_LIBRARY_FILL_H

#include <evenray/sampler_library.h>

// Over all the pixels.
EVR_DETAIL_FUNCTION size_t fill_point_count(const evr_fill_request *request) {
    return request->dimension_count == 0 ? 0
                                         : (size_t)request->width * request->height * request->sample_count;
}

// Writes every dimension of one sample of one pixel.
EVR_DETAIL_FUNCTION void fill_point(float *values, const evr_fill_request *request, size_t point) {
    const size_t pixel = point / request->sample_count;
    const evr_uint x = request->x + (evr_uint)(pixel % request->width);
    const evr_uint y = request->y + (evr_uint)(pixel / request->width);
    const evr_uint index = request->first_index + (evr_uint)(point % request->sample_count);
    const evr_sampler sampler =
        evr_sampler_make_kind(request->kind, x, y, request->frame, index, request->seed);

    const int sample_major = request->layout == EVR_SAMPLE_MAJOR;
    const size_t stride = sample_major ? 1 : fill_point_count(request);
    float *first = values + (sample_major ? point * request->dimension_count : point);
    for (evr_uint dimension = 0; dimension < request->dimension_count; dimension++) {
        first[dimension * stride] = evr_sample_1d(sampler, request->first_dimension + dimension);
    }
}

static inline int fill_check(const float *values, size_t capacity, const evr_fill_request *request) {
    size_t count = 0;
    const int status = evr_fill_count(&count, request);
    if (status != EVR_OK || (!values && count > 0)) {
        return EVR_BAD_ARGUMENT;
    }
    return count <= capacity ? EVR_OK : EVR_TOO_SMALL;
}

#endif
