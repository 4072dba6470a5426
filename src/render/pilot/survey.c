#include "render/pilot/survey.h"

static uint32_t tile_of(const View *view, uint32_t visit) {
    const PassItem pixel = pilot_pixel(view, visit);
    return pixel.y * SPLAT_TILE_SIDE / view->height * SPLAT_TILE_SIDE +
           pixel.x * SPLAT_TILE_SIDE / view->width;
}

static double size_of(const SampleSlot *slot) {
    const double size = fabsf(luminance(slot->value));
    return isfinite(size) ? size : 0;
}

// Without its brightest sample, which may be a firefly.
static double pixel_level(const Probe *probe, const View *view, uint32_t visit) {
    double sum = 0;
    double largest = 0;
    for (uint32_t sample = 0; sample < PILOT_SAMPLES; sample++) {
        const double size = size_of(&probe->slots[visit * PILOT_SAMPLES + sample]);
        sum += size;
        largest = fmax(largest, size);
    }
    return hypot((sum - largest) / (PILOT_SAMPLES - 1), view_dark_level(view));
}

Brightness survey_brightness(const Probe *probe, const View *view) {
    double logarithms[TILE_COUNT] = {0};
    uint32_t counts[TILE_COUNT] = {0};
    double whole = 0;
    for (uint32_t visit = 0; visit < probe->pixel_count; visit++) {
        const double logarithm = log(pixel_level(probe, view, visit));
        logarithms[tile_of(view, visit)] += logarithm;
        counts[tile_of(view, visit)]++;
        whole += logarithm / probe->pixel_count;
    }
    Brightness brightness;
    for (int tile = 0; tile < TILE_COUNT; tile++) {
        brightness.levels[tile] = (float)exp(counts[tile] > 0 ? logarithms[tile] / counts[tile] : whole);
    }
    return brightness;
}

// The variance is that between a pixel's two halves, so what stratification removes does not count.
Yield survey_yield(const Probe *probe, const View *view, const Brightness *brightness,
                   const SampleSlot *slots) {
    Yield yield = {0};
    for (uint32_t visit = 0; visit < probe->pixel_count; visit++) {
        const double level = fmax(pixel_level(probe, view, visit), brightness->levels[tile_of(view, visit)]);
        double difference = 0;
        for (uint32_t sample = 0; sample < PILOT_SAMPLES; sample++) {
            const SampleSlot *slot = &slots[visit * PILOT_SAMPLES + sample];
            const double size = fmin(size_of(slot) / level, LARGEST_SURVEYED_SIZE);
            difference += sample < PILOT_SAMPLES / 2 ? size : -size;
            yield.rays += slot->rays;
        }
        yield.variance += difference * difference;
    }
    const double paths = (double)probe->pixel_count * PILOT_SAMPLES;
    return (Yield){yield.variance / paths, yield.rays / paths};
}
