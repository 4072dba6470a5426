// A renderer whose samples come from a formula in place of a scene, so that a film's true result is known.
#ifndef TESTS_SUPPORT_PAINTER_H
#define TESTS_SUPPORT_PAINTER_H

#include "render/render.h"
#include "tests/support/testing.h"

// `random` is uniform in [0, 1), and independent between pixels, samples and seeds.
typedef Vec3 Paint(uint32_t x, uint32_t y, uint32_t index, float random);

// A frame of this size with the settings of a plain, uniform render.
RenderSettings painter_settings(uint32_t width, uint32_t height, uint32_t samples);

bool painter_try(Paint *paint, const RenderSettings *settings, RenderResult *result, Error *error);

// Fails the test if the render fails.
RenderResult painter_render(Paint *paint, const RenderSettings *settings);

// Colours that differ by pixel, channel and sample.
Vec3 paint_noise(uint32_t x, uint32_t y, uint32_t index, float random);

// The images and variances are equal bit for bit.
void assert_same_result(const RenderResult *result, const RenderResult *expected);

#endif
