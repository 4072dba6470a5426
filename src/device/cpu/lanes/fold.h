// film_fold(), with a pixel in each lane.
#ifndef DEVICE_CPU_LANES_FOLD_H
#define DEVICE_CPU_LANES_FOLD_H

#include "device/cpu/lanes/groups.h"
#include "kernels/film/fold.h"

// One channel of a group's pixels.
typedef struct {
    ALIGNED(CACHE_LINE_SIZE) double sums[LANE_COUNT];
    double contrasts[EVR_TALLY_LEVELS][LANE_COUNT];
} TallyLanes;

LANE_STEP evr_tally tally_get(const TallyLanes *lanes, uint32_t lane) {
    evr_tally tally;
    tally.sum = lanes->sums[lane];
    UNROLLED
    for (int level = 0; level < EVR_TALLY_LEVELS; level++) {
        tally.contrasts[level] = lanes->contrasts[level][lane];
    }
    return tally;
}

LANE_STEP void tally_put(TallyLanes *lanes, uint32_t lane, evr_tally tally) {
    lanes->sums[lane] = tally.sum;
    UNROLLED
    for (int level = 0; level < EVR_TALLY_LEVELS; level++) {
        lanes->contrasts[level][lane] = tally.contrasts[level];
    }
}

typedef struct {
    TallyLanes channels[3];
    uint64_t rays[LANE_COUNT];
    Lanes dropped;
} PixelLanes;

LANE_STEP void add_samples(PixelLanes *restrict pixels, const FilmResponse *response, uint32_t index,
                           const Lanes *restrict slots) {
    Lanes values[3];
    EACH_LANE (lane) {
        const SampleSlot slot = LANE_GET(SampleSlot, slots, lane);
        LANE_PUT(values, lane, film_usable_value(response, slot.value, &pixels->dropped.of[lane]));
        pixels->rays[lane] += (uint32_t)slot.rays;
    }
    for (int channel = 0; channel < 3; channel++) {
        EACH_LANE (lane) {
            evr_tally tally = tally_get(&pixels->channels[channel], lane);
            evr_tally_add(&tally, index, LANE_GET(float, &values[channel], lane));
            tally_put(&pixels->channels[channel], lane, tally);
        }
    }
}

// For this many of the segment's pixels, from the one numbered `first` within it.
LANE_STEP void fold_group(const FilmStep *step, const FilmSegment *segment, uint32_t first, uint32_t count) {
    const FilmResponse response = step->response;
    const Lanes numbers = lane_numbers(count);
    FilmPixel *homes[LANE_COUNT];
    PixelLanes pixels = {0};
    for (uint32_t lane = 0; lane < count; lane++) {
        homes[lane] = &step->pixels[film_index_of(step, step->items[segment->first_item + first + lane])];
        UNROLLED
        for (int channel = 0; channel < 3; channel++) {
            tally_put(&pixels.channels[channel], lane, homes[lane]->channels[channel]);
        }
    }
    const SampleSlot *all_slots = step->slots + segment->first_slot + (size_t)first * segment->samples;
    Lanes starts;
    EACH_LANE (lane) {
        starts.of[lane] = numbers.of[lane] * segment->samples;
    }
    for (uint32_t sample = 0; sample < segment->samples; sample++) {
        Lanes slots[WORDS_IN(SampleSlot)];
        LANES_LOAD(slots, all_slots + sample, &starts);
        add_samples(&pixels, &response, segment->first_sample + sample, slots);
    }
    for (uint32_t lane = 0; lane < count; lane++) {
        UNROLLED
        for (int channel = 0; channel < 3; channel++) {
            homes[lane]->channels[channel] = tally_get(&pixels.channels[channel], lane);
        }
        homes[lane]->rays += pixels.rays[lane];
        homes[lane]->dropped += pixels.dropped.of[lane];
        homes[lane]->end = segment->first_sample + segment->samples;
    }
}

LANE_STAGE void fold_pixels(const void *context, uint32_t first, uint32_t end) {
    const FilmStep *step = context;
    while (first < end) {
        const FilmSegment *segment = film_segment_of(step, first);
        const bool is_last = segment == &step->segments[step->segment_count - 1];
        const uint32_t segment_end = is_last ? end : film_at_most(segment[1].pixels_before, end);
        const uint32_t count = film_at_most(segment_end - first, LANE_COUNT);
        fold_group(step, segment, first - segment->pixels_before, count);
        first += count;
    }
}

#endif
