// Lights as kernels read them. compile/lights.c makes these from the scene's emitters and light sources.
#ifndef KERNELS_LIGHT_TABLES_H
#define KERNELS_LIGHT_TABLES_H

#include "kernels/math/transform.h"

// The points corner + x along_x + y along_y, for x and y in [0, 1]; or the half of them with x + y <= 1.
typedef struct {
    ALIGNED(16) Vec3 corner;
    float area;
    Vec3 along_x;
    float width; // the length of along_x
    Vec3 along_y;
    float height;
    Vec3 normal; // unit, on the emitting side
    float clearance;
} Panel;

typedef enum {
    LOCAL_RECTANGLE, // two triangles
    LOCAL_TRIANGLE,
    LOCAL_SPHERE,  // whole, round, plain and shining outwards; `corner` is its centre and `width` its radius
    LOCAL_QUADRIC, // any other; `area` is that in its own space times the determinant of its placement
    LOCAL_LAMP,
} LocalLightKind;

enum {
    LIGHT_TWO_SIDED = 1 << 0,
    LIGHT_VARIES = 1 << 1,    // has a texture, alpha, or vertex normals on both sides
    LIGHT_INVISIBLE = 1 << 2, // no ray can hit it
    LIGHT_SPECTRUM_SHIFT = 3, // the bits above hold the number of its spectrum
};

// A light with a position. Each emitting primitive has one, and so a rectangle has two that are alike.
typedef struct {
    Panel panel;
    Vec3 radiance; // a lamp's intensity
    uint32_t texture;
    LocalLightKind kind;
    uint32_t flags;
    uint32_t item;    // the primitive, or the lamp
    uint32_t cluster; // its leaf in the tree, or NONE if it is never chosen
} LocalLight;

// Linear colours in LightTables.texels, by rows from the top. A width of 0 means plain white.
typedef struct {
    uint32_t first_texel;
    uint32_t width, height;
    bool is_latitude_longitude; // and read bilinearly; else the nearest texel is read
} LightImage;

typedef enum {
    LAMP_POINT, // times its image of all directions, if it has one
    LAMP_SPOT_SMOOTHSTEP,
    LAMP_SPOT_SQUARE,
    LAMP_SPOT_FOURTH_POWER,
    LAMP_PROJECTOR,
} LampKind;

// How a light at one point varies with direction.
typedef struct {
    LampKind kind;
    Transform from_world;
    float inner_cosine, outer_cosine;
    float inverse_range; // 0 if its light goes on for ever
    Vec2 half_screen;    // of a projector's image, at z = 1
    LightImage image;
} Lamp;

enum {
    LIGHT_TREE_WIDTH = 4
};

// One light or many, summed up for an estimate of what they give to a point. Siblings lie together, from a
// multiple of LIGHT_TREE_WIDTH, and unused places have no power.
typedef struct {
    ALIGNED(16) Vec3 centre;
    float power; // radiance times area, or an intensity that stands for it
    Vec3 half_size;
    float spread; // the mean square of the lights' distances from the centre
    // No light reaches centre + v unless dot(axis, v) + thickness + slack |v| is positive.
    Vec3 axis;
    float slack;
    float thickness;
    uint32_t first_child; // or NONE for a leaf
    uint32_t light;       // a leaf's
    uint32_t parent;      // or NONE
} LightCluster;

// A step of a cumulative distribution over n cells, which has n + 1 of them.
typedef struct {
    float below;    // the probability of the cells before this one
    uint32_t guide; // in step i, the cell that holds the value i / n
} DistributionStep;

// A density on the unit square, constant in each cell: the distribution of rows, then that within each row.
typedef struct {
    uint32_t first_step;
    uint32_t columns, rows;
} GridDistribution;

typedef enum {
    FAR_SUN,
    FAR_SKY,
    FAR_PORTAL, // gives no light, but aims samples through the portal of a sky
} FarLightKind;

typedef struct {
    FarLightKind kind;
    float
        share; // of the light samples, relative to the other shares; 0 leaves a sky to the materials' samples
    bool has_portal;
    Vec3 color;
    uint32_t spectrum;
    Vec3 direction; // towards a sun
    Frame frame;    // a sky's axes
    LightImage image;
    GridDistribution distribution;       // over the image; or from its first step, over the members
    uint32_t first_member, member_count; // of a sun that stands for a crowd of them, and has no direction
    Panel portal;                        // its normal points indoors
} FarLight;

typedef struct {
    const LocalLight *locals;
    const uint32_t *first_light_of_mesh; // or NONE
    const LightCluster *clusters;        // the root's children come first
    const Lamp *lamps;
    const FarLight *far_lights; // `far_count` of them, and then a crowd's members
    const Vec3 *texels;
    const DistributionStep *steps;
    uint32_t far_count;
    uint32_t local_count;
    uint32_t leaf_count;
    Flag has_sky_spectra;
    float local_share; // of the light samples, beside each FarLight.share; 0 if the tree has no leaf
} LightTables;

#endif
