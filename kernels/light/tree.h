// Choosing a local light by what it is likely to give to the receiver, down a tree of clusters. After Conty
// Estevez and Kulla 2018, "Importance Sampling of Many Lights with Adaptive Tree Splitting", but four wide,
// so that a few lights are compared directly, and with mean cosines in place of their bounds.
#ifndef KERNELS_LIGHT_TREE_H
#define KERNELS_LIGHT_TREE_H

#include "kernels/light/sample.h"
#include "kernels/light/tables.h"
#include "kernels/math/random.h"

// After a choice this unlikely, too few of the sample's 24 bits are left to go on with.
#define LIGHT_TREE_SPENT_PROBABILITY 0x1p-12F

// Of a cluster whose heights over a plane are spread evenly within `range` of `height`. Up close its centre
// says little about the cosine, and `nearness` takes over.
KERNEL float mean_cosine(float height, float range, float inverse_distance, float nearness) {
    const float top = height + range;
    const float mean_height = height >= range ? height : 0.25F * top * (top / range);
    return top > 0 ? minimum(mean_height * inverse_distance + nearness, 1) : 0;
}

// An estimate of the irradiance, shadows aside. It is zero only if no light can arrive.
KERNEL float cluster_importance(const LightCluster *cluster, const Receiver *receiver) {
    if (cluster->power == 0) {
        return 0;
    }
    const Vec3 offset = subtract(cluster->centre, receiver->position);
    const float distance_squared = length_squared(offset);
    const float inverse_distance = 1 / sqrtf(distance_squared + cluster->spread);
    const float nearness = 0.5F * cluster->spread * square(inverse_distance);

    const float slack = cluster->slack * sqrtf(distance_squared);
    const float sent = mean_cosine(minimum(slack, 0) - dot(cluster->axis, offset),
                                   maximum(slack, 0) + cluster->thickness, inverse_distance, nearness);
    const float received =
        mean_cosine(dot(receiver->normal, offset), dot(absolute(receiver->normal), cluster->half_size),
                    inverse_distance, nearness);
    const float cosines = is_zero(receiver->normal) ? sent : sent * received;
    return maximum(cluster->power * inverse_distance * inverse_distance * cosines, 0);
}

typedef struct {
    uint32_t light; // or NONE
    float probability;
} LightChoice;

// Picks among siblings, stretches what is left of `sample` back over [0, 1), and gives the cluster's place.
KERNEL LightChoice siblings_choose(const LightCluster *siblings, const Receiver *receiver, float *sample) {
    float weights[LIGHT_TREE_WIDTH];
    float total = 0;
    UNROLLED for (uint32_t place = 0; place < LIGHT_TREE_WIDTH; place++) {
        weights[place] = cluster_importance(&siblings[place], receiver);
        total += weights[place];
    }
    LightChoice choice = {NONE, 0};
    float rest = *sample * total;
    UNROLLED for (uint32_t place = 0; place < LIGHT_TREE_WIDTH; place++) {
        if (rest >= 0 && weights[place] > 0) {
            choice.light = place;
            choice.probability = weights[place];
            *sample = rest;
        }
        rest -= weights[place];
    }
    *sample = minimum(*sample / choice.probability, ALMOST_ONE);
    choice.probability /= total;
    return choice;
}

// One level down, to one of the siblings that start at cluster `first`. `probability` is that of reaching
// them.
KERNEL LightChoice light_tree_descend(const LightCluster *siblings, uint32_t first, float probability,
                                      const Receiver *receiver, Vec2 *sample) {
    LightChoice step = siblings_choose(siblings, receiver, &sample->x);
    step.light = step.light == NONE ? NONE : first + step.light;
    step.probability *= probability;
    if (step.probability < LIGHT_TREE_SPENT_PROBABILITY) {
        sample->x = unit_float(hash_vector(first, make_vec3(sample->x, sample->y, step.probability)));
    }
    return step;
}

// Uses sample->x, and leaves in it a value that is uniform again.
KERNEL LightChoice light_tree_choose(const LightTables *lights, const Receiver *receiver, Vec2 *sample) {
    LightChoice choice = {0, 1};
    uint32_t first = lights->leaf_count == 1 ? NONE : 0;
    while (first != NONE) {
        choice = light_tree_descend(&lights->clusters[first], first, choice.probability, receiver, sample);
        if (choice.light == NONE) {
            return choice;
        }
        first = lights->clusters[choice.light].first_child;
    }
    choice.light = lights->clusters[choice.light].light;
    return choice;
}

// With which light_tree_choose() reaches this leaf.
KERNEL float light_tree_probability(const LightTables *lights, const Receiver *receiver, uint32_t cluster) {
    float probability = cluster == NONE ? 0 : 1;
    while (lights->leaf_count > 1 && cluster != NONE && probability > 0) {
        const uint32_t first = cluster - cluster % LIGHT_TREE_WIDTH;
        float total = 0;
        float own = 0;
        for (uint32_t sibling = first; sibling < first + LIGHT_TREE_WIDTH; sibling++) {
            const float weight = cluster_importance(&lights->clusters[sibling], receiver);
            total += weight;
            own = sibling == cluster ? weight : own;
        }
        probability = own > 0 ? probability * (own / total) : 0;
        cluster = lights->clusters[cluster].parent;
    }
    return probability;
}

#endif
