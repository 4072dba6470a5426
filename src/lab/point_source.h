// Where an entrant's samples come from: one of our samplers, a user's shared library, or a file of points.
#ifndef LAB_POINT_SOURCE_H
#define LAB_POINT_SOURCE_H

#include "kernels/sampler.h"
#include "lab/experiment.h"

// How a file's points are made different in each pixel.
typedef enum {
    SCRAMBLE_OWEN,  // keeps the strata of a digital net
    SCRAMBLE_SHIFT, // keeps distances on the torus, as lattices and blue noise need
} Scramble;

// An option parser: `scramble` points to a Scramble.
bool parse_scramble(const char *text, void *scramble, Error *error);

typedef struct {
    const char *names; // of samplers and files, with commas between
    Scramble scramble;
    uint32_t first_seed; // an entrant that is named again gets the seeds after the first one's
    uint32_t seed_count;
} Entry;

bool experiment_enter(Experiment *experiment, const Entry *entry, Error *error);

void point_source_close(PointSource *source);

// NULL for a user's sampler.
const char *point_source_our_name(const PointSource *source);

// The most samples that it can give a pixel.
uint32_t point_source_capacity(const PointSource *source);

// A source made ready for one image. It holds nothing to free.
typedef struct {
    const PointSource *source;
    uint32_t seed;
    uint32_t count;
    SamplerSetup setup; // of our samplers, for the host
} PointStream;

bool point_stream_start(PointStream *stream, Error *error);

// The first `dimensions` values, an even number, of one sample. Several threads may draw at once. Returns
// false if a user's function gave a value outside [0, 1].
bool point_stream_draw(const PointStream *stream, uint32_t x, uint32_t y, uint32_t index, uint32_t dimensions,
                       float *values, Error *error);

#endif
