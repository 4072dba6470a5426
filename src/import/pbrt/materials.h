// One function for each type of material, which reads it from the current parameters.
#ifndef IMPORT_PBRT_MATERIALS_H
#define IMPORT_PBRT_MATERIALS_H

#include "import/pbrt/parser.h"

// materials.c
Material read_diffuse(Parser *parser);
Material read_coated_diffuse(Parser *parser);
Material read_coated_conductor(Parser *parser);
Material read_conductor(Parser *parser);
Material read_dielectric(Parser *parser);
Material read_thin_dielectric(Parser *parser);
Material read_diffuse_transmission(Parser *parser);
Material read_interface(Parser *parser);
Material read_mix(Parser *parser);

// v3_materials.c
Material read_matte(Parser *parser);
Material read_plastic(Parser *parser);
Material read_uber(Parser *parser);
Material read_substrate(Parser *parser);
Material read_metal(Parser *parser);
Material read_mirror(Parser *parser);
Material read_glass(Parser *parser);
Material read_translucent(Parser *parser);
Material read_disney(Parser *parser);
Material read_fourier(Parser *parser);

// Each in a file of its name
Material read_hair(Parser *parser);
Material read_subsurface(Parser *parser);
Material read_measured(Parser *parser);

// Parts that several types share. `rule` holds unless the file turns remapping off.
void read_roughness(Parser *parser, float fallback, RoughnessRule rule, Material *material);
void read_eta_and_k(Parser *parser, const char *eta_name, const char *k_name, Material *material);
void read_bump(Parser *parser, Material *material);

#endif
