// The film's work on a device: one call for each index.
#ifndef KERNELS_FILM_STEP_H
#define KERNELS_FILM_STEP_H

#include "kernels/film/pixel.h"

#include <float.h>

// Each runs for each pixel of the band, unless it says otherwise.
typedef enum {
    FILM_CLEAR,
    FILM_LIST,         // writes `items`
    FILM_GRANULATE,    // for each of `granules`: writes it
    FILM_FOLD,         // for each pixel of `segments`: adds its `slots`
    FILM_FIND_MEANS,   // writes `means`, `trends`, and each pixel's rays to `figures`
    FILM_DEVELOP,      // reads those; writes `variances`, and relative variance to `figures`
    FILM_COUNT_DROPS,  // writes `figures`
    FILM_FIND_NOISE,   // writes `noises`
    FILM_GRADE_DEMAND, // reads `noises`; writes `demands`
} FilmStepKind;

enum {
    FILM_STRIP_ROWS = 8, // items run through strips a column at a time, so that near items are near pixels
    FILM_POOL_WIDTH = 8, // the pixels that share a trend; no pool lies across two strips
    FILM_POOL_HEIGHT = 4,
    FILM_FOLD_BATCH = 4,
    FILM_GRANULE_SAMPLES = 4,
    FILM_SEGMENT_LIMIT = 24,
    FILM_DEMAND_RADIUS = 3,
    FILM_UNIT_DEMAND = 128,
};

// In standard errors; see film_likely_value().
#define FILM_DOUBT 1.25

// What tracing a sample costs besides its rays, in rays.
#define FILM_SAMPLE_OVERHEAD 1.0f

typedef struct {
    float variance; // relative
    float cost;     // of a sample, in rays
} PixelNoise;

// A stretch of a pass in which each pixel gets the same samples. The tracer knows only one count for a whole
// pass, so a pass of several segments is given to it as granules: items of a few samples each.
typedef struct {
    uint32_t first_item;
    uint32_t first_sample;
    uint32_t samples;
    uint32_t pixels_before; // in the pass
    uint32_t first_slot;
} FilmSegment;

// The pointers are to the device's memory. Arrays of pixels run along the band's rows.
typedef struct {
    FilmStepKind kind;
    uint32_t left, top, width, height; // of the band, in the whole frame
    uint32_t first_sample;             // of the film: above 0 in a part, which knows no variance
    bool is_independent;               // whether the samples are
    FilmResponse response;
    FilmPixel *pixels;

    PassItem *items;
    PassItem *granules;
    SampleSlot *slots;
    FilmSegment segments[FILM_SEGMENT_LIMIT];
    uint32_t segment_count;

    EvrTrend *trends;
    Vec3 *means;
    Vec3 *variances;
    double *figures;
    PixelNoise *noises;
    uint8_t *demands;
} FilmStep;

KERNEL uint32_t film_at_most(uint32_t value, uint32_t limit) {
    return value < limit ? value : limit;
}

KERNEL PassItem film_item(const FilmStep *step, uint32_t index) {
    const uint32_t strip_top = index / (step->width * FILM_STRIP_ROWS) * FILM_STRIP_ROWS;
    const uint32_t rows = film_at_most(step->height - strip_top, FILM_STRIP_ROWS);
    const uint32_t within = index - strip_top * step->width;
    PassItem item;
    item.x = (uint16_t)(step->left + within / rows);
    item.y = (uint16_t)(step->top + strip_top + within % rows);
    item.first_sample = 0;
    return item;
}

KERNEL PassItem film_granule(const FilmStep *step, uint32_t index) {
    const uint32_t slot = index * FILM_GRANULE_SAMPLES;
    const FilmSegment *segment = &step->segments[step->segment_count - 1];
    while (segment->first_slot > slot) {
        segment--;
    }
    PassItem granule = step->items[segment->first_item + (slot - segment->first_slot) / segment->samples];
    granule.first_sample = segment->first_sample + (slot - segment->first_slot) % segment->samples;
    return granule;
}

KERNEL void film_fold(const FilmStep *step, uint32_t index) {
    const FilmSegment *segment = &step->segments[step->segment_count - 1];
    while (segment->pixels_before > index) {
        segment--;
    }
    const uint32_t within = index - segment->pixels_before;
    const PassItem item = step->items[segment->first_item + within];
    FilmPixel *home = &step->pixels[(item.y - step->top) * step->width + (item.x - step->left)];
    FilmPixel pixel = *home;
    const uint32_t first_sample = segment->first_sample;
    const uint32_t count = segment->samples;
    const SampleSlot *slots = step->slots + segment->first_slot + (size_t)within * count;
    for (uint32_t first = 0; first < count; first += FILM_FOLD_BATCH) {
        // Fetched together, the slots of a batch cost a GPU thread one wait for memory.
        SampleSlot batch[FILM_FOLD_BATCH];
        UNROLLED
        for (uint32_t lane = 0; lane < FILM_FOLD_BATCH; lane++) {
            batch[lane] = slots[film_at_most(first + lane, count - 1)];
        }
        UNROLLED
        for (uint32_t lane = 0; lane < FILM_FOLD_BATCH; lane++) {
            if (first + lane < count) {
                film_pixel_add(&pixel, &step->response, first_sample + first + lane, batch[lane]);
            }
        }
    }
    *home = pixel;
}

KERNEL double film_error_weight(double mean) {
    return 1 / (mean * mean + RELATIVE_ERROR_FLOOR);
}

KERNEL EvrTrend film_pixel_trend(const FilmPixel *pixel) {
    EvrTrend trend = {0, 0};
    UNROLLED
    for (int channel = 0; channel < 3; channel++) {
        const EvrTally *tally = &pixel->channels[channel];
        evr_trend_add(&trend, tally, pixel->end, film_error_weight(evr_tally_mean(tally, pixel->end)));
    }
    return trend;
}

KERNEL EvrTrend film_pooled_trend(const FilmStep *step, uint32_t index) {
    const uint32_t left = index % step->width / FILM_POOL_WIDTH * FILM_POOL_WIDTH;
    const uint32_t top = index / step->width / FILM_POOL_HEIGHT * FILM_POOL_HEIGHT;
    EvrTrend pooled = {0, 0};
    for (uint32_t y = top; y < film_at_most(top + FILM_POOL_HEIGHT, step->height); y++) {
        for (uint32_t x = left; x < film_at_most(left + FILM_POOL_WIDTH, step->width); x++) {
            pooled.coarse += step->trends[y * step->width + x].coarse;
            pooled.fine += step->trends[y * step->width + x].fine;
        }
    }
    return pooled;
}

KERNEL double film_variance(const FilmStep *step, const EvrTally *tally, uint32_t end,
                            const EvrTrend *trend) {
    if (step->first_sample > 0) {
        return 0;
    }
    return step->is_independent ? evr_tally_independent_variance(tally, end)
                                : evr_tally_variance(tally, end, trend);
}

KERNEL void film_find_mean(const FilmStep *step, uint32_t index) {
    const FilmPixel *pixel = &step->pixels[index];
    const uint32_t count = pixel->end > step->first_sample ? pixel->end - step->first_sample : 0;
    step->means[index] = make_vec3((float)evr_tally_mean(&pixel->channels[0], count),
                                   (float)evr_tally_mean(&pixel->channels[1], count),
                                   (float)evr_tally_mean(&pixel->channels[2], count));
    step->trends[index] = film_pixel_trend(pixel);
    step->figures[index] = (double)pixel->rays;
}

// The second brightest of the four nearest pixels. It looks only within the strip, so that it is the same
// however the frame is cut into bands; a missing neighbour is replaced by the opposite one.
KERNEL Vec3 film_surroundings(const FilmStep *step, uint32_t index) {
    const uint32_t x = index % step->width;
    const uint32_t y = index / step->width;
    const int across = x > 0 ? -1 : (step->width > 1 ? 1 : 0);
    const bool has_below = (y + 1) % FILM_STRIP_ROWS > 0 && y + 1 < step->height;
    const int row = (int)step->width;
    const int upward = y % FILM_STRIP_ROWS > 0 ? -row : (has_below ? row : 0);
    const Vec3 *own = &step->means[index];
    const Vec3 left = own[across];
    const Vec3 right = own[x + 1 < step->width ? 1 : across];
    const Vec3 above = own[upward];
    const Vec3 below = own[has_below ? row : upward];
    const Vec3 lesser_winner = minimum_each(maximum_each(left, right), maximum_each(above, below));
    return maximum_each(lesser_winner, maximum_each(minimum_each(left, right), minimum_each(above, below)));
}

// A firefly raises its pixel's mean as much as its error, and measured against that mean it would never count
// as more than 100% wrong. So what a pixel has above its surroundings is doubted, as far as its noise
// reaches.
KERNEL double film_likely_value(double mean, double variance, double surroundings) {
    return fmin(mean, fmax(surroundings, mean - FILM_DOUBT * sqrt(variance)));
}

KERNEL void film_develop_pixel(const FilmStep *step, uint32_t index) {
    const FilmPixel *pixel = &step->pixels[index];
    const EvrTrend trend = film_pooled_trend(step, index);
    const Vec3 mean = step->means[index];
    const Vec3 surroundings = film_surroundings(step, index);
    float variances[3];
    double relative_variance = 0;
    UNROLLED
    for (int channel = 0; channel < 3; channel++) {
        const double variance = film_variance(step, &pixel->channels[channel], pixel->end, &trend);
        variances[channel] = (float)fmin(variance, (double)FLT_MAX);
        const double value =
            film_likely_value(component(mean, channel), variance, component(surroundings, channel));
        relative_variance += variance * film_error_weight(value);
    }
    step->variances[index] = make_vec3(variances[0], variances[1], variances[2]);
    step->figures[index] = relative_variance / 3;
}

KERNEL PixelNoise film_pixel_noise(const FilmPixel *pixel) {
    const EvrTrend trend = film_pixel_trend(pixel);
    PixelNoise noise;
    noise.variance = 0.75f * trend.coarse + 0.25f * trend.fine;
    noise.cost = (float)pixel->rays / (float)pixel->end + FILM_SAMPLE_OVERHEAD;
    return noise;
}

// The samples that a pixel deserves go as sqrt(variance / cost) (Neyman 1934); this is that in half octaves.
// Only its neighbours are asked. A pixel whose own samples had a say would stop early when they happened to
// miss its rare bright paths, and the image would darken.
KERNEL uint8_t film_demand(const FilmStep *step, uint32_t index) {
    const int column = (int)(index % step->width);
    const int row = (int)(index / step->width);
    float variance = 0;
    float cost = 0;
    for (int y = row - FILM_DEMAND_RADIUS; y <= row + FILM_DEMAND_RADIUS; y++) {
        for (int x = column - FILM_DEMAND_RADIUS; x <= column + FILM_DEMAND_RADIUS; x++) {
            const int distance_squared = (x - column) * (x - column) + (y - row) * (y - row);
            if (distance_squared > 0 && (uint32_t)x < step->width && (uint32_t)y < step->height) {
                const PixelNoise noise = step->noises[(uint32_t)y * step->width + (uint32_t)x];
                const float weight = 1 / (float)distance_squared;
                variance += weight * noise.variance;
                cost += weight * noise.cost;
            }
        }
    }
    if (!(variance > 0)) {
        return 0;
    }
    return (uint8_t)clamp(FILM_UNIT_DEMAND + log2f(variance / cost) + 0.5f, 0, UINT8_MAX);
}

KERNEL void film_step_run(const FilmStep *step, uint32_t index) {
    switch (step->kind) {
    case FILM_CLEAR:
        memset(&step->pixels[index], 0, sizeof(FilmPixel));
        break;
    case FILM_LIST:
        step->items[index] = film_item(step, index);
        break;
    case FILM_GRANULATE:
        step->granules[index] = film_granule(step, index);
        break;
    case FILM_FOLD:
        film_fold(step, index);
        break;
    case FILM_FIND_MEANS:
        film_find_mean(step, index);
        break;
    case FILM_DEVELOP:
        film_develop_pixel(step, index);
        break;
    case FILM_COUNT_DROPS:
        step->figures[index] = step->pixels[index].dropped;
        break;
    case FILM_FIND_NOISE:
        step->noises[index] = film_pixel_noise(&step->pixels[index]);
        break;
    case FILM_GRADE_DEMAND:
        step->demands[index] = film_demand(step, index);
        break;
    }
}

#endif
