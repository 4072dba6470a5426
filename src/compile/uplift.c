// Newton's method on three coefficients, with each node starting from its neighbour's.
#include "compile/uplift.h"

#include "kernels/spectrum/spectrum.h"
#include "scene/colorimetry.h"

enum {
    RULE_STEP = 5, // in nanometres
    RULE_START = 385,
    RULE_POINTS = 72,
    MOST_STEPS = 24,
    MOST_HALVINGS = 10,
};

// The ends of an axis stand in for colours that have no such spectrum: black, and white itself.
static const double LEAST_SIZE = 1e-4;
static const double LARGEST_SIZE = 1 - 1e-5;

// Of a colour's largest component, or of how far that is from 1.
static const double TOLERANCE = 1e-4;

// Sharper curves than this would fall between the rule's points.
static const double LARGEST_COEFFICIENT = 2000;

typedef struct {
    double of[3];
} Triple;

// A spectrum's colour is the sum of its values at these points, times their weights.
typedef struct {
    double abscissas[RULE_POINTS];
    Triple weights[RULE_POINTS];
    UpliftNode *nodes;
} Rule;

typedef struct {
    Triple coefficients;
    Triple miss;      // of its colour
    Triple slopes[3]; // of that, along each coefficient
    double size;      // of the miss
} Trial;

static void lay_out_rule(Rule *rule) {
    Triple white = {0};
    for (int wavelength = (int)SHORTEST_WAVELENGTH; wavelength <= (int)LONGEST_WAVELENGTH;
         wavelength += RULE_STEP) {
        const Vec3 color =
            scaled(color_from_xyz(observer_at((float)wavelength)), daylight_at((float)wavelength));
        const int point = (int)clamp((float)(wavelength - RULE_START) / RULE_STEP, 0, RULE_POINTS - 1);
        for (int channel = 0; channel < 3; channel++) {
            rule->weights[point].of[channel] += component(color, channel);
            white.of[channel] += component(color, channel);
        }
    }
    for (int point = 0; point < RULE_POINTS; point++) {
        rule->abscissas[point] = uplift_abscissa((float)(RULE_START + point * RULE_STEP));
        for (int channel = 0; channel < 3; channel++) {
            rule->weights[point].of[channel] /= white.of[channel];
        }
    }
}

static Trial try_coefficients(const Rule *rule, Triple coefficients, Triple color) {
    Trial trial = {.coefficients = coefficients, .miss = {{-color.of[0], -color.of[1], -color.of[2]}}};
    for (int point = 0; point < RULE_POINTS; point++) {
        const double t = rule->abscissas[point];
        const double x = (coefficients.of[0] * t + coefficients.of[1]) * t + coefficients.of[2];
        const double inverse_root = 1 / sqrt(1 + x * x);
        const double slope = inverse_root * inverse_root * inverse_root / 2;
        UNROLLED
        for (int channel = 0; channel < 3; channel++) {
            const double weight = rule->weights[point].of[channel];
            trial.miss.of[channel] += weight * (1 + x * inverse_root) / 2;
            trial.slopes[0].of[channel] += weight * slope * t * t;
            trial.slopes[1].of[channel] += weight * slope * t;
            trial.slopes[2].of[channel] += weight * slope;
        }
    }
    const double *miss = trial.miss.of;
    trial.size = sqrt(miss[0] * miss[0] + miss[1] * miss[1] + miss[2] * miss[2]);
    return trial;
}

static double determinant(Triple a, Triple b, Triple c) {
    return a.of[0] * (b.of[1] * c.of[2] - b.of[2] * c.of[1]) +
           a.of[1] * (b.of[2] * c.of[0] - b.of[0] * c.of[2]) +
           a.of[2] * (b.of[0] * c.of[1] - b.of[1] * c.of[0]);
}

// Takes Newton's step, or as small a part of it as helps. False if none does.
static bool improve(const Rule *rule, Triple color, Trial *trial) {
    const Triple *slopes = trial->slopes;
    const double whole = determinant(slopes[0], slopes[1], slopes[2]);
    const Triple step = {{determinant(trial->miss, slopes[1], slopes[2]) / whole,
                          determinant(slopes[0], trial->miss, slopes[2]) / whole,
                          determinant(slopes[0], slopes[1], trial->miss) / whole}};
    for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
        Triple next = trial->coefficients;
        bool is_usable = true;
        for (int index = 0; index < 3; index++) {
            next.of[index] -= ldexp(step.of[index], -halvings);
            is_usable =
                is_usable && fabs(next.of[index]) * sqrt(fmax(color.of[0], fmax(color.of[1], color.of[2]))) <
                                 LARGEST_COEFFICIENT;
        }
        const Trial tried = is_usable ? try_coefficients(rule, next, color) : *trial;
        if (tried.size < trial->size) {
            *trial = tried;
            return true;
        }
    }
    return false;
}

// The inverse of uplift_place().
static double node_value(int node) {
    const double share = (double)node / (UPLIFT_SIDE - 1);
    return share * share / (share * share + (1 - share) * (1 - share));
}

// `start` and the result are as a node has them.
static Vec3 fit_node(const Rule *rule, int first, const int nodes[3], Vec3 start) {
    const double size = fmin(fmax(node_value(nodes[0]), LEAST_SIZE), LARGEST_SIZE);
    Triple color;
    Triple coefficients;
    for (int index = 0; index < 3; index++) {
        color.of[(first + index) % 3] = size * (index > 0 ? node_value(nodes[index]) : 1);
        coefficients.of[index] = component(start, index) / sqrt(size);
    }
    Trial trial = try_coefficients(rule, coefficients, color);
    for (int step = 0; step < MOST_STEPS && trial.size > TOLERANCE * size && improve(rule, color, &trial);
         step++) {
    }
    const double *found = trial.coefficients.of;
    return scaled(make_vec3((float)found[0], (float)found[1], (float)found[2]), (float)sqrt(size));
}

// All the sizes of one hue, from the middle outwards.
static void fit_hue(void *context, size_t hue, int worker) {
    (void)worker;
    const Rule *rule = context;
    const size_t plane_size = (size_t)UPLIFT_SIDE * UPLIFT_SIDE;
    const int first = (int)(hue / plane_size);
    UpliftNode *column = rule->nodes + (size_t)first * UPLIFT_SIDE * plane_size + hue % plane_size;
    const int middle = UPLIFT_SIDE / 2 - 1;
    for (int turn = 0; turn < UPLIFT_SIDE; turn++) {
        const int height = turn <= middle ? middle - turn : turn;
        const int nodes[] = {height, (int)(hue % UPLIFT_SIDE), (int)(hue / UPLIFT_SIDE % UPLIFT_SIDE)};
        const Vec3 start =
            turn > 0 ? column[(size_t)(turn <= middle ? height + 1 : height - 1) * plane_size].coefficients
                     : splat(0);
        column[(size_t)height * plane_size].coefficients = fit_node(rule, first, nodes, start);
    }
}

void fit_uplift(UpliftNode nodes[UPLIFT_NODE_COUNT], ThreadPool *threads) {
    Rule rule = {.nodes = nodes};
    lay_out_rule(&rule);
    parallel_for(threads, UPLIFT_NODE_COUNT / UPLIFT_SIDE, fit_hue, &rule);
}
