/* Adaptive sampling in a loop of your own, with evenray/sampler.h and evenray/variance.h.
 *
 *     cc -O2 -Iinclude examples/adaptive_sampling.c -lm && ./a.out
 *
 * The picture is the soft shadow of a straight edge under a square light, whose true values are known. */
#include <evenray/sampler.h>
#include <evenray/variance.h>
#include <math.h>
#include <stdio.h>

enum {
    SIDE = 64,
    SURVEY_SAMPLES = 16,
    MEAN_SAMPLES = 128,
    RADIUS = 2,
};

typedef struct {
    evr_tally tally;
    unsigned count;
} Pixel;

typedef struct {
    Pixel pixels[SIDE][SIDE];
} Picture;

/* How far the edge has uncovered the light, from 0 to 2 along its diagonal. */
static double opening(int x, int y) {
    return fmin(fmax((x + 0.3 * y - 36) / 6, 0), 2);
}

static double true_value(int x, int y) {
    const double open = opening(x, y);
    return open < 1 ? open * open / 2 : 1 - (2 - open) * (2 - open) / 2;
}

static void sample_up_to(Picture *picture, int x, int y, unsigned count) {
    Pixel *pixel = &picture->pixels[y][x];
    for (; pixel->count < count; pixel->count++) {
        const evr_float2 on_light = evr_sample_2d(evr_sampler_make(x, y, 0, pixel->count, 0), 0);
        evr_tally_add(&pixel->tally, pixel->count, on_light.x + on_light.y < opening(x, y) ? 1 : 0);
    }
}

static const Pixel *pixel_or_null(const Picture *picture, int x, int y) {
    return x >= 0 && x < SIDE && y >= 0 && y < SIDE ? &picture->pixels[y][x] : NULL;
}

static double variance_at(const Picture *picture, int x, int y) {
    evr_trend trend = {0, 0};
    for (int row = y - RADIUS; row <= y + RADIUS; row++) {
        for (int column = x - RADIUS; column <= x + RADIUS; column++) {
            const Pixel *neighbour = pixel_or_null(picture, column, row);
            if (neighbour) {
                evr_trend_add(&trend, &neighbour->tally, neighbour->count, 1);
            }
        }
    }
    return evr_tally_variance(&picture->pixels[y][x].tally, picture->pixels[y][x].count, &trend);
}

/* Samples are best spent in proportion to the standard deviation. Only the neighbours are asked: if a pixel's
 * own samples both decided its count and were averaged, the picture would be biased. */
static double demand_at(const Picture *picture, int x, int y) {
    double variance = 0;
    for (int row = y - RADIUS; row <= y + RADIUS; row++) {
        for (int column = x - RADIUS; column <= x + RADIUS; column++) {
            const Pixel *neighbour = pixel_or_null(picture, column, row);
            if (neighbour && neighbour != &picture->pixels[y][x]) {
                variance += evr_tally_independent_variance(&neighbour->tally, neighbour->count);
            }
        }
    }
    return sqrt(variance);
}

static void sample_uniformly(Picture *picture, unsigned count) {
    for (int index = 0; index < SIDE * SIDE; index++) {
        sample_up_to(picture, index % SIDE, index / SIDE, count);
    }
}

static void sample_adaptively(Picture *picture) {
    sample_uniformly(picture, SURVEY_SAMPLES);
    double demands[SIDE * SIDE];
    double total_demand = 0;
    for (int index = 0; index < SIDE * SIDE; index++) {
        demands[index] = demand_at(picture, index % SIDE, index / SIDE);
        total_demand += demands[index];
    }
    /* Whole blocks of samples are better stratified than ragged counts. */
    const double spare_blocks = (double)(MEAN_SAMPLES - SURVEY_SAMPLES) / SURVEY_SAMPLES * SIDE * SIDE;
    for (int index = 0; index < SIDE * SIDE; index++) {
        const unsigned blocks = 1 + (unsigned)lround(spare_blocks * demands[index] / total_demand);
        sample_up_to(picture, index % SIDE, index / SIDE, blocks * SURVEY_SAMPLES);
    }
}

static void report(const char *name, const Picture *picture) {
    double samples = 0;
    double estimated = 0;
    double actual = 0;
    for (int index = 0; index < SIDE * SIDE; index++) {
        const int x = index % SIDE;
        const int y = index / SIDE;
        const Pixel *pixel = &picture->pixels[y][x];
        samples += pixel->count;
        estimated += variance_at(picture, x, y);
        actual += pow(evr_tally_mean(&pixel->tally, pixel->count) - true_value(x, y), 2);
    }
    printf("%-8s %.0f samples a pixel, estimated RMSE %.5f, true RMSE %.5f\n", name, samples / (SIDE * SIDE),
           sqrt(estimated / (SIDE * SIDE)), sqrt(actual / (SIDE * SIDE)));
}

int main(void) {
    static Picture uniform;
    static Picture adaptive;
    sample_uniformly(&uniform, MEAN_SAMPLES);
    sample_adaptively(&adaptive);
    report("uniform", &uniform);
    report("adaptive", &adaptive);
    return 0;
}
