// `evenray points`: prints a sampler's points as CSV.
#include "base/memory.h"
#include "cli/commands.h"
#include "cli/messages.h"
#include "cli/options.h"
#include "kernels/sampler.h"
#include "sampler/catalog.h"

#include <stdio.h>

enum {
    PIXEL_LIMIT = 1 << 16
};
static const uint64_t dimension_limit = 1ULL << 31;
static const uint64_t index_limit = 1ULL << 32;

typedef struct {
    const char *sampler;
    uint32_t seed, frame;
    uint32_t pixel[2];
    uint32_t first_index, count;
    uint32_t first_dimension, dimensions;
} PointsRequest;

static bool parse_pixel(const char *text, void *destination, Error *error) {
    uint32_t *pixel = destination;
    double numbers[2];
    bool valid = parse_number_list(text, ",", numbers, 2);
    for (int axis = 0; valid && axis < 2; axis++) {
        valid = numbers[axis] >= 0 && numbers[axis] < PIXEL_LIMIT && numbers[axis] == floor(numbers[axis]);
        pixel[axis] = valid ? (uint32_t)numbers[axis] : 0;
    }
    return valid ||
           FAIL_INPUT(error, "expected two whole numbers from 0 to %d, such as 12,7", PIXEL_LIMIT - 1);
}

static PointsRequest parse_request(int count, char **arguments) {
    PointsRequest request = {.count = 16, .dimensions = 2};
    const Option options[] = {
        {"sampler", "NAME", "one of `evenray samplers` (default: even)", parse_text, &request.sampler, 0},
        {"seed", "N", "the randomisation (default: 0)", parse_unsigned, &request.seed, 0},
        {"frame", "N", "the frame of an animation (default: 0)", parse_unsigned, &request.frame, 0},
        {"pixel", "X,Y", "whose samples to print (default: 0,0)", parse_pixel, request.pixel, 0},
        {"count", "N", "rows (default: 16)", parse_count, &request.count, 0},
        {"first-index", "N", "the first row's sample (default: 0)", parse_unsigned, &request.first_index, 0},
        {"dimensions", "N", "columns (default: 2)", parse_count, &request.dimensions, 0},
        {"first-dimension", "N", "the first column's dimension (default: 0)", parse_unsigned,
         &request.first_dimension, 0},
    };
    const CommandSyntax syntax = {
        .usage = "evenray points [options]",
        .description = "Prints one pixel's points in [0, 1) as CSV with no header, a row a sample.",
        .options = options,
        .option_count = COUNT_OF(options),
    };
    options_parse(&syntax, count, arguments);
    return request;
}

static bool prepare_sampler(const PointsRequest *request, SamplerSetup *setup, Error *error) {
    const uint64_t index_end = (uint64_t)request->first_index + request->count;
    if (index_end > index_limit) {
        return FAIL_INPUT(error, "a pixel has 2^32 samples; lower --first-index or --count");
    }
    if ((uint64_t)request->first_dimension + request->dimensions > dimension_limit) {
        return FAIL_INPUT(error, "a sample has 2^31 dimensions; lower --first-dimension or --dimensions");
    }
    const NamedSampler *sampler = sampler_find(request->sampler, error);
    if (!sampler) {
        return false;
    }
    *setup = (SamplerSetup){
        .kind = sampler->kind,
        .seed = request->seed,
        .frame = request->frame,
        .sample_count = index_end < index_limit ? (uint32_t)index_end : UINT32_MAX,
    };
    return sampler_load_tables(setup, error);
}

int command_points(int count, char **arguments) {
    const PointsRequest request = parse_request(count, arguments);
    SamplerSetup setup;
    Error error;
    if (!prepare_sampler(&request, &setup, &error)) {
        return report_error(&error);
    }
    for (uint32_t row = 0; row < request.count && !ferror(stdout); row++) {
        const PathSampler sampler =
            path_sampler_make(&setup, request.pixel[0], request.pixel[1], request.first_index + row);
        for (uint32_t column = 0; column < request.dimensions; column++) {
            const float value = any_sample(&setup, sampler, request.first_dimension + column);
            printf("%.9g%c", value, column + 1 < request.dimensions ? ',' : '\n');
        }
    }
    return 0;
}
