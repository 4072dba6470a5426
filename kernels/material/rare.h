// The dispatch among the models that few scenes use. It stays out of line, and out of the hot code.
#ifndef KERNELS_MATERIAL_RARE_H
#define KERNELS_MATERIAL_RARE_H

#include "kernels/material/diffuse_transmission.h"
#include "kernels/material/layered.h"
#include "kernels/material/principled.h"
#include "kernels/material/substrate.h"
#include "kernels/material/thin_dielectric.h"
#include "kernels/material/tinted.h"
#include "kernels/material/uber.h"

typedef struct {
    MaterialKind kind;
    BsdfTraits traits;
    union {
        Layered layered;
        ThinDielectric thin_dielectric;
        DiffuseTransmission diffuse_transmission;
        Tinted tinted;
        Uber uber;
        Substrate substrate;
        Principled principled;
    };
} RareLobes;

// `coat_normal` is that of glTF's clear coat.
KERNEL_RARE void rare_prepare(const MaterialQuery *query, Vec3 coat_normal, RareLobes *lobes) {
    lobes->kind = query->material->kind;
    switch (lobes->kind) {
    case MATERIAL_COATED_DIFFUSE:
    case MATERIAL_COATED_CONDUCTOR:
        lobes->layered = layered_at(query);
        lobes->traits = layered_traits(&lobes->layered, query->outgoing);
        break;
    case MATERIAL_DIFFUSE_TRANSMISSION:
        lobes->diffuse_transmission = diffuse_transmission_at(query);
        lobes->traits = diffuse_transmission_traits(&lobes->diffuse_transmission);
        break;
    case MATERIAL_MIRROR:
    case MATERIAL_DIELECTRIC:
        lobes->tinted = lobes->kind == MATERIAL_MIRROR ? tinted_mirror_at(query) : tinted_glass_at(query);
        lobes->traits = tinted_traits(&lobes->tinted);
        break;
    case MATERIAL_UBER:
        lobes->uber = uber_at(query);
        lobes->traits = uber_traits(&lobes->uber);
        break;
    case MATERIAL_SUBSTRATE:
        lobes->substrate = substrate_at(query);
        lobes->traits = substrate_traits(&lobes->substrate, query->outgoing);
        break;
    case MATERIAL_PRINCIPLED:
        lobes->principled = principled_at(query, coat_normal);
        lobes->traits = principled_traits(&lobes->principled, query->outgoing);
        break;
    default:
        lobes->thin_dielectric = thin_dielectric_at(query);
        lobes->traits = thin_dielectric_traits();
    }
}

KERNEL_RARE BsdfValue rare_evaluate(const MaterialTables *tables, const RareLobes *lobes, Vec3 outgoing,
                                    Vec3 incoming) {
    switch (lobes->kind) {
    case MATERIAL_COATED_DIFFUSE:
    case MATERIAL_COATED_CONDUCTOR:
        return layered_evaluate(tables, &lobes->layered, outgoing, incoming);
    case MATERIAL_DIFFUSE_TRANSMISSION:
        return diffuse_transmission_evaluate(&lobes->diffuse_transmission, incoming);
    case MATERIAL_MIRROR:
    case MATERIAL_DIELECTRIC:
        return tinted_evaluate(tables, &lobes->tinted, outgoing, incoming);
    case MATERIAL_UBER:
        return uber_evaluate(&lobes->uber, outgoing, incoming);
    case MATERIAL_SUBSTRATE:
        return substrate_evaluate(&lobes->substrate, outgoing, incoming);
    case MATERIAL_PRINCIPLED:
        return principled_evaluate(tables, &lobes->principled, outgoing, incoming);
    default:
        return make_bsdf_value(splat(0), 0);
    }
}

KERNEL_RARE BsdfSample rare_sample(const MaterialTables *tables, const RareLobes *lobes, Vec3 outgoing,
                                   Vec2 sample) {
    switch (lobes->kind) {
    case MATERIAL_COATED_DIFFUSE:
    case MATERIAL_COATED_CONDUCTOR:
        return layered_sample(tables, &lobes->layered, outgoing, sample);
    case MATERIAL_DIFFUSE_TRANSMISSION:
        return diffuse_transmission_sample(&lobes->diffuse_transmission, sample);
    case MATERIAL_MIRROR:
    case MATERIAL_DIELECTRIC:
        return tinted_sample(tables, &lobes->tinted, outgoing, sample);
    case MATERIAL_UBER:
        return uber_sample(&lobes->uber, outgoing, sample);
    case MATERIAL_SUBSTRATE:
        return substrate_sample(&lobes->substrate, outgoing, sample);
    case MATERIAL_PRINCIPLED:
        return principled_sample(tables, &lobes->principled, outgoing, sample);
    default:
        return thin_dielectric_sample(&lobes->thin_dielectric, outgoing, sample);
    }
}

#endif
