// Habel, Christensen and Jarosz 2013, "Photon Beam Diffusion". Lengths are in mean free paths.
#include "import/pbrt/diffusion.h"

#include "kernels/material/fresnel.h"
#include "kernels/medium/phase.h"

enum {
    COSINE_STEPS = 256,
    DEPTH_STEPS = 100,
    RADIUS_STEPS = 32,
};

static const float LEAST_RADIUS = 2.5e-3F;
static const float RADIUS_RATIO = 1.44F;

typedef struct {
    float albedo, asymmetry, index;
    float reduced_extinction, reduced_albedo;
    float diffusion, decay;
    float mirror_depth; // twice the distance at which the fluence would vanish
    float fluence_weight, flux_weight;
} Solid;

// The integral of cosine^power times the reflectance.
static float fresnel_moment(float index, float power) {
    float sum = 0;
    for (int step = 0; step < COSINE_STEPS; step++) {
        const float cosine = ((float)step + 0.5F) / COSINE_STEPS;
        sum += powf(cosine, power) * fresnel_dielectric(cosine, index) / COSINE_STEPS;
    }
    return sum;
}

float mean_transmittance(float index) {
    return 1 - 2 * fresnel_moment(index, 1);
}

static Solid solid_of(float albedo, float asymmetry, float index) {
    const float first = fresnel_moment(1 / index, 1);
    const float second = fresnel_moment(1 / index, 2);
    Solid solid = {.albedo = albedo,
                   .asymmetry = asymmetry,
                   .index = index,
                   .reduced_extinction = 1 - albedo * asymmetry};
    solid.reduced_albedo = albedo * (1 - asymmetry) / solid.reduced_extinction;
    solid.diffusion = (2 * (1 - albedo) + albedo * (1 - asymmetry)) / (3 * square(solid.reduced_extinction));
    solid.decay = safe_sqrt((1 - albedo) / solid.diffusion);
    solid.mirror_depth = 4 * solid.diffusion * (1 + 3 * second) / maximum(1 - 2 * first, 1e-6F);
    solid.fluence_weight = (1 - 2 * first) / 4;
    solid.flux_weight = (1 - 3 * second) / 2;
    return solid;
}

// From a source at this depth, and its image above the surface.
static float scattered_often(const Solid *solid, float radius, float depth) {
    const float height = depth + solid->mirror_depth;
    const float near = hypotf(radius, depth);
    const float far = hypotf(radius, height);
    const float from_near = expf(-solid->decay * near) / near;
    const float from_far = expf(-solid->decay * far) / far;
    const float fluence = (from_near - from_far) / solid->diffusion;
    const float flux = depth * (1 + solid->decay * near) * from_near / square(near) +
                       height * (1 + solid->decay * far) * from_far / square(far);
    return square(solid->reduced_albedo) * -expm1f(-2 * solid->reduced_extinction * (near + depth)) *
           (solid->fluence_weight * fluence + solid->flux_weight * flux) / (4 * PI);
}

// At this much below the least depth from which light can leave there.
static float scattered_once(const Solid *solid, float radius, float further) {
    const float least = radius * safe_sqrt(square(solid->index) - 1);
    const float distance = hypotf(radius, least + further);
    const float cosine = (least + further) / distance;
    const float phase =
        phase_density(solid->asymmetry, make_vec3(0, 0, 1), make_vec3(radius / distance, 0, cosine));
    return solid->albedo * expf(-distance - least) * phase *
           (1 - fresnel_dielectric(cosine, 1 / solid->index)) * cosine / square(distance);
}

float diffusion_reflectance(float albedo, float asymmetry, float index) {
    const Solid solid = solid_of(albedo, asymmetry, index);
    float sum = 0;
    for (int step = 0; step < DEPTH_STEPS; step++) {
        const float depth = -log1pf(-((float)step + 0.5F) / DEPTH_STEPS);
        float radius = LEAST_RADIUS;
        for (int ring = 0; ring < RADIUS_STEPS; ring++) {
            sum += square(radius) * (scattered_often(&solid, radius, depth / solid.reduced_extinction) +
                                     scattered_once(&solid, radius, depth));
            radius *= RADIUS_RATIO;
        }
    }
    return 2 * PI * logf(RADIUS_RATIO) * sum / DEPTH_STEPS;
}
