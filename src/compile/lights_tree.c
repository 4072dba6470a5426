// Builds the light tree from the top, splitting by position or by facing where power times size falls most.
#include "compile/lights.h"

enum {
    BIN_COUNT = 12,
    KEY_COUNT = 6,        // the centre's coordinates, then the axis's
    MOST_SURVEYED = 2048, // of a group's leaves, to choose its split
};

// A run of the builder's leaves.
typedef struct {
    LightCluster *leaves;
    size_t count;
} Group;

// A leaf as its ancestors count it. A beam becomes a flat light of the same total power.
static LightCluster as_member(LightCluster leaf) {
    if (leaf.slack < 0) {
        const float size = length(leaf.axis);
        leaf.power *= 2 * (1 + leaf.slack / size);
        leaf.axis = scaled(leaf.axis, 1 / size);
        leaf.slack = 0;
    }
    return leaf;
}

static LightCluster summarise(Group group) {
    LightCluster whole = {.first_child = NONE, .light = NONE};
    double power = 0;
    for (size_t index = 0; index < group.count; index++) {
        const LightCluster member = as_member(group.leaves[index]);
        power += member.power;
        whole.centre = blend_vectors(whole.centre, member.centre, (float)(member.power / power));
        whole.axis = blend_vectors(whole.axis, member.axis, (float)(member.power / power));
    }
    whole.power = (float)power;
    for (size_t index = 0; index < group.count; index++) {
        const LightCluster member = as_member(group.leaves[index]);
        const Vec3 offset = subtract(whole.centre, member.centre);
        whole.half_size = maximum_each(whole.half_size, add(absolute(offset), member.half_size));
        whole.spread += (float)(member.power / power) * (length_squared(offset) + member.spread);
        whole.slack = maximum(whole.slack, length(subtract(member.axis, whole.axis)) + member.slack);
        whole.thickness = maximum(whole.thickness, dot(member.axis, offset) + member.thickness +
                                                       member.slack * length(offset));
    }
    return whole;
}

// What the cost of a set of leaves is reckoned from.
typedef struct {
    Box box;
    Vec3 axis_sum; // weighted by power
    float power;
} Tally;

static Tally tally_of(const LightCluster *leaf) {
    const LightCluster member = as_member(*leaf);
    const Box box = {subtract(leaf->centre, leaf->half_size), add(leaf->centre, leaf->half_size)};
    return (Tally){box, scaled(member.axis, member.power), member.power};
}

static Tally tally_sum(Tally a, Tally b) {
    return (Tally){box_union(a.box, b.box), add(a.axis_sum, b.axis_sum), a.power + b.power};
}

static double tally_cost(Tally tally) {
    if (tally.power <= 0) {
        return INFINITY;
    }
    const float agreement = length(scaled(tally.axis_sum, 1 / tally.power));
    return (double)tally.power * length_squared(subtract(tally.box.high, tally.box.low)) *
           (3 - 2 * agreement);
}

typedef struct {
    int key;
    float start, scale; // of the bins
    int first_upper_bin;
    double cost;
} Split;

static float key_of(const LightCluster *leaf, int key) {
    return key < 3 ? component(leaf->centre, key) : component(as_member(*leaf).axis, key - 3);
}

static int bin_of(const Split *split, const LightCluster *leaf) {
    return (int)clamp((key_of(leaf, split->key) - split->start) * split->scale, 0, BIN_COUNT - 1);
}

// Its cost is infinite if the key does not tell the leaves apart.
static Split best_split_by(Group group, int key) {
    Split split = {.key = key, .start = INFINITY, .cost = INFINITY};
    const size_t stride = group.count / MOST_SURVEYED + 1;
    float end = -INFINITY;
    for (size_t index = 0; index < group.count; index += stride) {
        split.start = minimum(split.start, key_of(&group.leaves[index], key));
        end = maximum(end, key_of(&group.leaves[index], key));
    }
    if (end <= split.start) {
        return split;
    }
    split.scale = BIN_COUNT / (end - split.start);
    const Tally nothing = {.box = box_empty()};
    Tally bins[BIN_COUNT];
    for (int bin = 0; bin < BIN_COUNT; bin++) {
        bins[bin] = nothing;
    }
    for (size_t index = 0; index < group.count; index += stride) {
        Tally *bin = &bins[bin_of(&split, &group.leaves[index])];
        *bin = tally_sum(*bin, tally_of(&group.leaves[index]));
    }
    double upper_costs[BIN_COUNT];
    Tally upper = nothing;
    Tally lower = nothing;
    for (int bin = BIN_COUNT - 1; bin > 0; bin--) {
        upper = tally_sum(upper, bins[bin]);
        upper_costs[bin] = tally_cost(upper);
    }
    for (int bin = 1; bin < BIN_COUNT; bin++) {
        lower = tally_sum(lower, bins[bin - 1]);
        const double cost = tally_cost(lower) + upper_costs[bin];
        split.first_upper_bin = cost < split.cost ? bin : split.first_upper_bin;
        split.cost = cost < split.cost ? cost : split.cost;
    }
    return split;
}

// Reorders two or more leaves, and gives how many of them form the first part.
static size_t divide(Group group) {
    Split best = {.cost = INFINITY};
    for (int key = 0; key < KEY_COUNT; key++) {
        const Split split = best_split_by(group, key);
        best = split.cost < best.cost ? split : best;
    }
    size_t lower_count = 0;
    for (size_t index = 0; isfinite(best.cost) && index < group.count; index++) {
        const LightCluster leaf = group.leaves[index];
        if (bin_of(&best, &leaf) < best.first_upper_bin) {
            group.leaves[index] = group.leaves[lower_count];
            group.leaves[lower_count++] = leaf;
        }
    }
    return lower_count > 0 && lower_count < group.count ? lower_count : group.count / 2;
}

// Negative for one that cannot be divided. The count breaks ties among lights at one point.
static double urge_to_divide(Group group) {
    Tally tally = {.box = box_empty()};
    for (size_t index = 0; index < group.count; index++) {
        tally = tally_sum(tally, tally_of(&group.leaves[index]));
    }
    return group.count < 2 ? -1 : tally_cost(tally) + 1e-300 * (double)group.count;
}

// Into up to LIGHT_TREE_WIDTH parts; the rest are left empty.
static void divide_widely(Group group, Group parts[LIGHT_TREE_WIDTH]) {
    if (group.count <= LIGHT_TREE_WIDTH) {
        for (size_t place = 0; place < group.count; place++) {
            parts[place] = (Group){group.leaves + place, 1};
        }
        return;
    }
    double urges[LIGHT_TREE_WIDTH] = {0};
    parts[0] = group;
    for (int count = 1; count < LIGHT_TREE_WIDTH; count++) {
        int chosen = 0;
        for (int place = 1; place < count; place++) {
            chosen = urges[place] > urges[chosen] ? place : chosen;
        }
        // Neighbours stay neighbours, so that near samples choose near lights.
        for (int place = count; place > chosen + 1; place--) {
            parts[place] = parts[place - 1];
            urges[place] = urges[place - 1];
        }
        const size_t lower_count = divide(parts[chosen]);
        parts[chosen + 1] = (Group){parts[chosen].leaves + lower_count, parts[chosen].count - lower_count};
        parts[chosen].count = lower_count;
        urges[chosen] = urge_to_divide(parts[chosen]);
        urges[chosen + 1] = urge_to_divide(parts[chosen + 1]);
    }
}

// The leaves under each cluster.
typedef ARRAY(Group) Groups;

static bool add_children(LightBuilder *builder, Groups *groups, Group group, uint32_t parent, Error *error) {
    Group parts[LIGHT_TREE_WIDTH] = {0};
    divide_widely(group, parts);
    for (int place = 0; place < LIGHT_TREE_WIDTH; place++) {
        LightCluster child = parts[place].count == 1 ? parts[place].leaves[0] : summarise(parts[place]);
        child.parent = parent;
        if (child.light != NONE) {
            LocalLight *light = &builder->locals.items[child.light];
            light[0].cluster = (uint32_t)builder->clusters.count;
            light[light->kind == LOCAL_RECTANGLE ? 1 : 0].cluster = light->cluster;
        }
        if (!ARRAY_PUSH(&builder->clusters, child, error) || !ARRAY_PUSH(groups, parts[place], error)) {
            return false;
        }
    }
    return true;
}

bool lights_build_tree(LightBuilder *builder, Error *error) {
    Groups groups = {0};
    const Group all = {builder->leaves.items, builder->leaves.count};
    bool built = all.count == 0 || add_children(builder, &groups, all, NONE, error);
    for (uint32_t cluster = 0; built && cluster < groups.count; cluster++) {
        if (groups.items[cluster].count > 1) {
            builder->clusters.items[cluster].first_child = (uint32_t)builder->clusters.count;
            built = add_children(builder, &groups, groups.items[cluster], cluster, error);
        }
    }
    free(groups.items);
    return built;
}
