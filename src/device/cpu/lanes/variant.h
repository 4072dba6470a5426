// The code for one width of vectors.
#ifndef DEVICE_CPU_LANES_VARIANT_H
#define DEVICE_CPU_LANES_VARIANT_H

#include "device/cpu/tracer.h"

struct CpuLaunch;

typedef struct LaneVariant {
    // With radiance, in a scene without interfaces, until the launch has none left. Each thread calls it.
    void (*fill_slots)(struct CpuLaunch *launch);
    // FILM_FOLD, for a range of the pixels of a FilmStep.
    void (*fold_pixels)(const void *step, uint32_t first, uint32_t end);
    // As in tracer.h. They are NULL without AVX2.
    void (*find_closest)(const LaneTree *tree, RayList rays, Hit *hits);
    void (*find_closest_together)(const LaneTree *tree, RayList rays, Hit *hits);
    uint32_t (*find_clear)(const LaneTree *tree, RayList rays, uint32_t *clear);
} LaneVariant;

// The first has the instructions that the whole build has. The second, with AVX-512, is built beside AVX2.
extern const LaneVariant lanes_variant_NARROW, lanes_variant_WIDE;

// The wide one where it runs, unless EVENRAY_NO_AVX512 is set.
const LaneVariant *lanes_for_this_processor(void);

#endif
