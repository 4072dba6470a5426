// The pilot's camera paths, and what the first few of them tell.
#include "device/budget.h"
#include "render/pilot/stages.h"

enum {
    MOST_PIXELS_IN_A_PASS = 1 << 16,
    LOCATING_PATHS = 2048,
    LOCATING_BOUNCES = LOCATING_PATHS * GUIDE_LOGGED_BOUNCES,
};

// Of a beam's reach, for scenes in which the probe met next to nothing.
static const float LEAST_CORE = 1e-4F;

bool pilot_reserve(Pilot *pilot, uint32_t pixels, Error *error) {
    free(pilot->host_items);
    const uint32_t liked = film_at_most(MOST_PIXELS_IN_A_PASS, pilot->device->pass_slots / PILOT_SAMPLES);
    pilot->pass_capacity =
        film_at_most(pixels, liked > pilot->probe.pixel_count ? liked : pilot->probe.pixel_count);
    const size_t pixel_bytes =
        PILOT_SAMPLES * (sizeof(SampleSlot) + GUIDE_LOGGED_BOUNCES * sizeof(GuideBounce));
    const size_t fitting = pilot->probe.pixel_count + device_room(pilot->device) / 3 / pixel_bytes;
    pilot->pass_capacity = fitting < pilot->pass_capacity ? (uint32_t)fitting : pilot->pass_capacity;
    const size_t slot_count = (size_t)pilot->pass_capacity * PILOT_SAMPLES;
    const size_t log_start = slot_count * sizeof(SampleSlot);
    const size_t items_start = log_start + slot_count * GUIDE_LOGGED_BOUNCES * sizeof(GuideBounce);
    pilot->host_items = memory_allocate(pilot->pass_capacity, sizeof(PassItem), error);
    if (!pilot->host_items || !table_create(pilot->device, &pilot->buffers, NULL,
                                            items_start + pilot->pass_capacity * sizeof(PassItem), error)) {
        return false;
    }
    unsigned char *buffers = pilot->buffers.memory;
    pilot->pass.slots = (SampleSlot *)buffers;
    pilot->pass.guide.log = (GuideBounce *)(buffers + log_start);
    pilot->pass.items = (PassItem *)(buffers + items_start);
    return true;
}

// Roberts's R2 sequence, so that any run of pixels covers the frame evenly. Each visit has samples of its
// own.
PassItem pilot_pixel(const View *view, uint32_t number) {
    const uint64_t across = (uint32_t)(number * 0xc13fa9a9U);
    const uint64_t down = (uint32_t)(number * 0x91e10da5U);
    return (PassItem){(uint16_t)(across * view->width >> 32), (uint16_t)(down * view->height >> 32),
                      number * PILOT_SAMPLES};
}

bool pilot_trace(Pilot *pilot, uint32_t first, uint32_t count, Error *error) {
    Device *device = pilot->device;
    pilot->pass.item_count = count;
    for (uint32_t item = 0; item < count; item++) {
        pilot->host_items[item] = pilot_pixel(pilot->request->view, first + item);
    }
    return pilot_goes_on(pilot) &&
           device->functions->upload(device, (void *)pilot->pass.items, pilot->host_items,
                                     count * sizeof(PassItem), error) &&
           device->functions->trace(device, &pilot->pass, error);
}

bool pilot_run_guide_step(Pilot *pilot, GuideStepKind kind, uint32_t count, Error *error) {
    pilot->step.kind = kind;
    pilot->step.slots = pilot->pass.slots;
    pilot->step.guide = pilot->pass.guide;
    return pilot->device->functions->guide_step(pilot->device, &pilot->step, count, error);
}

static void survey_noise(Probe *probe, double dark_level) {
    double logarithms = 0;
    uint32_t lit_pixels = 0;
    for (uint32_t pixel = 0; pixel < probe->pixel_count; pixel++) {
        double mean = 0;
        double mean_square = 0;
        for (int sample = 0; sample < PILOT_SAMPLES; sample++) {
            const double value = luminance(probe->slots[pixel * PILOT_SAMPLES + sample].value);
            mean += value / PILOT_SAMPLES;
            mean_square += value * value / PILOT_SAMPLES;
        }
        if (mean > 0 && isfinite(mean)) {
            probe->noise += (mean_square - mean * mean) / (mean * mean + dark_level * dark_level);
            logarithms += log(mean);
            lit_pixels++;
        }
    }
    probe->noise /= probe->pixel_count;
    probe->brightness = lit_pixels > 0 ? (float)exp(logarithms / lit_pixels) : 1;
}

static int compare_floats(const void *left, const void *right) {
    return (*(const float *)left > *(const float *)right) - (*(const float *)left < *(const float *)right);
}

static float median(float *values, size_t count) {
    qsort(values, count, sizeof *values, compare_floats);
    return values[count / 2];
}

// Medians, because a ground that reaches the horizon would draw a mean far from the things on it.
static Beam beam_around(const Vec3 *points, size_t count, Box bounds) {
    Beam beam = {.centre = blend_vectors(bounds.low, bounds.high, 0.5F), .core = INFINITY};
    float values[LOCATING_PATHS];
    if (count > 0) {
        float middle[3];
        for (int axis = 0; axis < 3; axis++) {
            for (size_t index = 0; index < count; index++) {
                values[index] = component(points[index], axis);
            }
            middle[axis] = median(values, count);
        }
        beam.centre = make_vec3(middle[0], middle[1], middle[2]);
        for (size_t index = 0; index < count; index++) {
            values[index] = length(subtract(points[index], beam.centre));
        }
        beam.core = median(values, count);
    }
    beam.reach = 1.01F * length(maximum_each(absolute(subtract(bounds.low, beam.centre)),
                                             absolute(subtract(bounds.high, beam.centre))));
    beam.core = clamp(beam.core, LEAST_CORE * beam.reach, beam.reach);
    return beam;
}

// By the earliest bounce that each of some paths has logged.
static bool locate_beam(Pilot *pilot, Error *error) {
    GuideBounce *log = memory_allocate(LOCATING_BOUNCES, sizeof *log, error);
    const bool done = log && pilot->device->functions->download(pilot->device, log, pilot->pass.guide.log,
                                                                LOCATING_BOUNCES * sizeof *log, error);
    Vec3 points[LOCATING_PATHS];
    size_t count = 0;
    for (size_t entry = 0; done && entry < LOCATING_BOUNCES; entry++) {
        if (log[entry].is_written) {
            points[count++] = log[entry].position;
            entry += GUIDE_LOGGED_BOUNCES - 1 - entry % GUIDE_LOGGED_BOUNCES;
        }
    }
    pilot->probe.beam = beam_around(points, count, pilot->request->scene->bounds);
    free(log);
    return done;
}

// A probe is so small that any device takes it in one pass.
bool pilot_repeat_probe(Pilot *pilot, SampleSlot *slots, Error *error) {
    const uint32_t pixels = pilot->probe.pixel_count;
    return pilot_trace(pilot, 0, pixels, error) &&
           pilot->device->functions->download(pilot->device, slots, pilot->pass.slots,
                                              (size_t)pixels * PILOT_SAMPLES * sizeof *slots, error);
}

bool pilot_probe(Pilot *pilot, Error *error) {
    Probe *probe = &pilot->probe;
    const uint32_t slot_count = probe->pixel_count * PILOT_SAMPLES;
    probe->slots = memory_allocate(slot_count, sizeof *probe->slots, error);
    if (!probe->slots || !pilot_reserve(pilot, probe->pixel_count, error) ||
        !pilot_repeat_probe(pilot, probe->slots, error)) {
        return false;
    }
    survey_noise(probe, view_dark_level(pilot->request->view));
    return (pilot->request->scene->tables.lights.far_count == 0 || locate_beam(pilot, error)) &&
           (!pilot->step.visits || pilot_run_guide_step(pilot, GUIDE_COUNT_VISITS, slot_count, error));
}
