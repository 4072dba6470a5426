// The figures of a comparison of two images, as `diff` and `render --reference` give them.
#ifndef CLI_FIGURES_H
#define CLI_FIGURES_H

#include "image/metrics.h"

#include <jansson.h>

// X,Y,WIDTH,HEIGHT in pixels, into an ImageRegion.
bool parse_region(const char *text, void *destination, Error *error);

// Says on standard error if one image had to be converted.
void report_conversion(const ImagePair *pair, const char *reference_name, const char *name);

void print_figures(const ImagePair *pair, const Figures *figures);

// NULL if memory ran out.
json_t *figures_to_json(const ImagePair *pair, const Figures *figures);

// Measures and prints. The names are for messages.
bool print_difference(const Image *reference, const char *reference_name, const Image *image,
                      const char *name, int threads, Error *error);

#endif
