// The models that few scenes use. They read their Material where it is hit, and stay out of the hot code.
#ifndef KERNELS_MATERIAL_RARE_H
#define KERNELS_MATERIAL_RARE_H

#include "kernels/material/diffuse_transmission.h"
#include "kernels/material/hair.h"
#include "kernels/material/layered.h"
#include "kernels/material/measured.h"
#include "kernels/material/substrate.h"
#include "kernels/material/subsurface.h"
#include "kernels/material/thin_dielectric.h"
#include "kernels/material/tinted.h"
#include "kernels/material/uber.h"

#define KIND(name) (1U << MATERIAL_##name)

// A row gives a model's type, the start of its functions' names, and the kinds of material that it serves.
// The functions are NAME_transmits(), NAME_at(), NAME_traits(), NAME_evaluate() and NAME_sample().
#define RARE_MODELS(MODEL)                                                       \
    MODEL(Layered, layered, KIND(COATED_DIFFUSE) | KIND(COATED_CONDUCTOR))       \
    MODEL(ThinDielectric, thin_dielectric, KIND(THIN_DIELECTRIC))                \
    MODEL(DiffuseTransmission, diffuse_transmission, KIND(DIFFUSE_TRANSMISSION)) \
    MODEL(Tinted, tinted, KIND(MIRROR) | KIND(DIELECTRIC))                       \
    MODEL(Uber, uber, KIND(UBER))                                                \
    MODEL(Substrate, substrate, KIND(SUBSTRATE))                                 \
    MODEL(Hair, hair, KIND(HAIR))                                                \
    MODEL(Measured, measured, KIND(MEASURED))                                    \
    MODEL(Emergence, emergence, KIND(SUBSURFACE))

typedef struct {
    MaterialKind kind;
    BsdfTraits traits;
    union {
#define MEMBER(Type, name, kinds) Type name;
        RARE_MODELS(MEMBER)
#undef MEMBER
    };
} RareLobes;

KERNEL bool kind_is_among(MaterialKind kind, uint32_t kinds) {
    return (kinds >> kind & 1) != 0;
}

KERNEL bool rare_transmits(const Material *material) {
#define TRY(Type, name, kinds)                  \
    if (kind_is_among(material->kind, kinds)) { \
        return name##_transmits(material);      \
    }
    RARE_MODELS(TRY)
#undef TRY
    return false;
}

KERNEL_RARE RareLobes rare_prepare(MaterialQuery query) {
    RareLobes lobes;
    memset(&lobes, 0, sizeof lobes);
    lobes.kind = query.material->kind;
#define TRY(Type, name, kinds)                                     \
    if (kind_is_among(lobes.kind, kinds)) {                        \
        lobes.name = name##_at(&query);                            \
        lobes.traits = name##_traits(&lobes.name, query.outgoing); \
    }
    RARE_MODELS(TRY)
#undef TRY
    return lobes;
}

KERNEL_RARE BsdfValue rare_evaluate(RareLobes lobes, Vec3 outgoing, Vec3 incoming) {
#define TRY(Type, name, kinds)                                   \
    if (kind_is_among(lobes.kind, kinds)) {                      \
        return name##_evaluate(&lobes.name, outgoing, incoming); \
    }
    RARE_MODELS(TRY)
#undef TRY
    return make_bsdf_value(splat(0), 0);
}

KERNEL_RARE BsdfSample rare_sample(RareLobes lobes, Vec3 outgoing, Vec2 sample) {
#define TRY(Type, name, kinds)                               \
    if (kind_is_among(lobes.kind, kinds)) {                  \
        return name##_sample(&lobes.name, outgoing, sample); \
    }
    RARE_MODELS(TRY)
#undef TRY
    return failed_sample();
}

#endif
