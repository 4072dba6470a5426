// The figures of a comparison of two images.
#include "cli/figures.h"

#include "cli/messages.h"
#include "cli/options.h"
#include "lab/text.h"

#include <math.h>

bool parse_region(const char *text, void *destination, Error *error) {
    double numbers[4];
    bool is_valid = parse_number_list(text, ",", numbers, 4);
    for (int index = 0; index < 4 && is_valid; index++) {
        const double least = index < 2 ? 0 : 1;
        is_valid = numbers[index] >= least && numbers[index] <= IMAGE_SIDE_LIMIT &&
                   numbers[index] == floor(numbers[index]);
    }
    if (!is_valid) {
        return FAIL_INPUT(error, "expected X,Y,WIDTH,HEIGHT in pixels from the top left, such as 0,0,64,48");
    }
    *(ImageRegion *)destination =
        (ImageRegion){(uint32_t)numbers[0], (uint32_t)numbers[1], (uint32_t)numbers[2], (uint32_t)numbers[3]};
    return true;
}

void report_conversion(const ImagePair *pair, const char *reference_name, const char *name) {
    if (pair->kind == PAIR_MIXED) {
        print_escaped(stderr,
                      "evenray: of %s and %s, the sRGB image is converted to linear, and the linear one is "
                      "clamped to [0, 1]\n",
                      reference_name, name);
    }
}

void print_figures(const ImagePair *pair, const Figures *figures) {
    for (Metric metric = 0; metric <= METRIC_FLIP; metric++) {
        const double value = figures->values[metric];
        if (isnan(value)) {
            printf("%-10snone: too few pixels\n", metric_label(metric));
            continue;
        }
        printf("%-10s%.6g", metric_label(metric), value);
        if (metric == METRIC_FLIP && pair->kind == PAIR_LINEAR) {
            printf(" (HDR), %.6g (LDR)\n", figures->values[METRIC_LDR_FLIP]);
        } else {
            puts(metric == METRIC_FLIP ? " (LDR)" : metric == METRIC_PSNR ? " dB" : "");
        }
    }
    printf("%-10sR %+.4g  G %+.4g  B %+.4g\n", "bias", figures->bias[0], figures->bias[1], figures->bias[2]);
    printf("%-10s%zu NaN and %zu infinite pixels", "invalid", pair->nan_pixels[1], pair->infinite_pixels[1]);
    if (pair->nan_pixels[0] + pair->infinite_pixels[0] > 0) {
        printf(", and in the reference %zu and %zu", pair->nan_pixels[0], pair->infinite_pixels[0]);
    }
    puts(pair->finite_pixels < image_pixel_count(&pair->image) ? "; the figures leave them out" : "");
}

json_t *figures_to_json(const ImagePair *pair, const Figures *figures) {
    json_t *object = json_pack(
        "{si si ss sb s[ooo] sI sI sI sI}", "width", pair->image.width, "height", pair->image.height,
        "values", pair->kind == PAIR_ENCODED ? "srgb" : "linear", "converted", pair->kind == PAIR_MIXED,
        "bias", json_from_number(figures->bias[0]), json_from_number(figures->bias[1]),
        json_from_number(figures->bias[2]), "nan_pixels", (json_int_t)pair->nan_pixels[1], "infinite_pixels",
        (json_int_t)pair->infinite_pixels[1], "reference_nan_pixels", (json_int_t)pair->nan_pixels[0],
        "reference_infinite_pixels", (json_int_t)pair->infinite_pixels[0]);
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        if (json_object_set_new(object, metric_key(metric), json_from_number(figures->values[metric])) != 0) {
            json_decref(object);
            return NULL;
        }
    }
    return object;
}

bool print_difference(const Image *reference, const char *reference_name, const Image *image,
                      const char *name, int threads, Error *error) {
    ImagePair pair;
    Figures figures;
    const bool measured =
        pair_create(&pair, reference, reference_name, image, name, (ImageRegion){0}, error) &&
        pair_measure_all(&pair, threads, &figures, METRIC_FLIP, NULL, error);
    if (measured) {
        report_conversion(&pair, reference_name, name);
        print_figures(&pair, &figures);
    }
    pair_free(&pair);
    return measured;
}
