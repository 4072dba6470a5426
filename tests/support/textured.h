// Small scenes that hold only images and textures, for the tests of those.
#ifndef TESTS_SUPPORT_TEXTURED_H
#define TESTS_SUPPORT_TEXTURED_H

#include "compile/compile.h"

// A test declared with this has an empty Textured as its state.
#define textured_test(function) cmocka_unit_test_setup_teardown(function, textured_create, textured_remove)

typedef struct {
    Scene scene;
    CompiledScene compiled;
} Textured;

int textured_create(void **state);
int textured_remove(void **state);

// Each returns a texture of a new image, which holds a copy of the values. Bytes count as sRGB.
Texture textured_bytes(Textured *textured, uint32_t width, uint32_t height, uint32_t channels,
                       const uint8_t *bytes);
Texture textured_floats(Textured *textured, uint32_t width, uint32_t height, uint32_t channels,
                        const float *floats);

uint32_t textured_add(Textured *textured, Texture texture);

// Adds it as the bump map of a new material.
uint32_t textured_add_bump(Textured *textured, Texture texture);

void textured_compile(Textured *textured);

#endif
