// Rendering through the library, and comparing with pbrt-v4's images.
#ifndef TESTS_SUPPORT_RENDERING_H
#define TESTS_SUPPORT_RENDERING_H

#include "render/render.h"
#include "tests/support/testing.h"

// Each fibre of hair magnifies rounding errors, so two devices follow the same paths for only one bounce.
void shorten_paths_through_hair(Scene *scene);

// These fail the test on any error.
void open_scene(Renderer *renderer, const char *path, DeviceKind kind, int thread_count);
void open_spectral_scene(Renderer *renderer, const char *path, DeviceKind kind, int thread_count);
RenderResult render_samples(Renderer *renderer, uint32_t samples, uint32_t seed);
Image render_image(Renderer *renderer, uint32_t samples, uint32_t seed);

// Over pixels and channels.
double image_mean(const Image *image);

void assert_same_bits(const Image *image, const Image *other);

// The share of values that differ by more than rounding.
double share_differing(const Image *image, const Image *other);

// Skips the test where there is no card.
void require_card(void);

// Each NAME.pbrt in the folder must converge to NAME.reference.pfm. Samples are doubled until the worst
// channel's mean, the worst block of 8 x 8 pixels and the RMS over pixels are all within tolerance.
void assert_folder_conforms(const char *folder, DeviceKind kind);

// The same for tests/conformance/exotic, with wavelengths as in its references.
void assert_exotic_scenes_conform(DeviceKind kind);

#endif
