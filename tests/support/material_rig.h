// A flat patch with a compiled material on it, and a catalogue of materials that reaches every model.
// The patch's normal is +z, and its u runs along +y.
#ifndef TESTS_SUPPORT_MATERIAL_RIG_H
#define TESTS_SUPPORT_MATERIAL_RIG_H

#include "compile/compile.h"
#include "kernels/material/scattering.h"

// Every rig's scene has two textures, of one value everywhere.
enum {
    TEXTURE_OF_ONES,
    TEXTURE_OF_FOURS,
};

// It points into itself, so it stays where it was opened.
typedef struct {
    Scene scene;
    CompiledScene compiled;
    uint32_t material; // the one on the patch
    bool regularize;
    Vec3 lean; // added to the patch's normal for shading
    Vec2 uv;
    uint64_t seed;
} MaterialRig;

// The last of the materials is on the patch.
void rig_open(MaterialRig *rig, const Material *materials, size_t count);
void rig_open_measured(MaterialRig *rig, const char *path);
void rig_close(MaterialRig *rig);

// Each call is a new hit, with a new hash.
BsdfValue rig_evaluate(MaterialRig *rig, Vec3 outgoing, Vec3 incoming);
BsdfSample rig_sample(MaterialRig *rig, Vec3 outgoing, Vec2 sample);
BsdfTraits rig_traits(MaterialRig *rig, Vec3 outgoing);

bool rig_transmits(const MaterialRig *rig);

Vec2 rig_random_pair(MaterialRig *rig);

// The share of flux that is scattered, from stratified samples.
Vec3 rig_albedo(MaterialRig *rig, Vec3 outgoing, int samples_a_side);

// `turns` is the longitude.
Vec3 direction_from(float cosine, float turns);

Roughness even_roughness(float roughness);
Material grey_material(MaterialKind kind, float grey, float roughness);
Material coated_material(MaterialKind kind, float grey, float coat_roughness);

// Its roughness is along the fibre and around it.
Material hair_material(Vec3 absorption, float along, float around);

typedef struct {
    const char *name;
    Material material;
    bool walks;      // so its values are random, and its density an estimate
    bool may_exceed; // its published formula can give back more light than it gets
} MaterialCase;

typedef struct {
    MaterialCase items[40];
    size_t count;
} MaterialCatalogue;

MaterialCatalogue material_catalogue(void);

#endif
