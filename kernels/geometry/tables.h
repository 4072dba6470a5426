// Geometry as data.
#ifndef KERNELS_GEOMETRY_TABLES_H
#define KERNELS_GEOMETRY_TABLES_H

#include "kernels/math/transform.h"
#include "kernels/texture/tables.h"

// Ordered to be two 16-byte loads.
typedef struct {
    ALIGNED(16) Vec3 position;
    float u;
    Vec3 normal; // unit, or zero where there is none
    float v;
} Vertex;

// A triangle, or in a mesh with MESH_QUADRIC the quadric corners[0], whose colour is vertex corners[1]'s.
// With MESH_CURVE it is piece corners[1], of corners[2] equal ones, of the segment corners[0].
typedef struct {
    ALIGNED(16) uint32_t corners[3];
    uint32_t mesh;
} Primitive;

enum {
    MESH_HAS_NORMALS = 1 << 0,
    MESH_HAS_UV = 1 << 1,
    MESH_FLIPPED = 1 << 2, // the outside is opposite to what the winding, or the quadric, says
    MESH_QUADRIC = 1 << 3,
    MESH_HAS_ALPHA = 1 << 4,
    MESH_FLAT_STRIP = 1 << 5, // see curve.h
    MESH_ROUND_STRIP = 1 << 6,
    MESH_HAS_TANGENTS = 1 << 7,
    MESH_HAS_VERTEX_ALPHA = 1 << 8,
    // These two are for glTF's material, and hold only for what the camera sees, also in mirrors and clear
    // glass.
    MESH_HIDES_BACK = 1 << 9, // and its outside goes by its winding, whatever its normals say
    MESH_IS_UNLIT = 1 << 10,  // it shows its colour
    MESH_HAS_HALO = 1 << 11,  // its alpha holds head on, and rises to 1 edge on

    MESH_CURVE = MESH_FLAT_STRIP | MESH_ROUND_STRIP,
    MESH_LACKS_TRIANGLES = MESH_QUADRIC | MESH_CURVE,
};

// The object of everything that is not instanced.
#define WORLD_OBJECT 0U

// A run of primitives, and what they share.
typedef struct {
    ALIGNED(16) uint32_t flags;
    uint32_t material;
    uint32_t emitter; // or NONE
    uint32_t first_primitive;
    uint32_t primitive_count;
    uint32_t object;
    uint32_t inside_medium, outside_medium;
    FloatSlot alpha;
    float alpha_cutoff; // above 0: the surface is there where alpha reaches this, and nowhere else
    // Its vertices' floats in GeometryTables.vertex_extras, of which each has `extra_count`: a tangent and
    // the sign of its bitangent, an alpha, and the uv sets after the first, as far as it has each.
    uint32_t first_vertex, first_extra, extra_count;
} Mesh;

// How a hit is shaded. Hits are sorted by it, so that neighbouring lanes run the same code.
typedef enum {
    SHADING_OTHER, // no material: the sky, a medium, or the boundary of one
    SHADING_DIFFUSE,
    SHADING_COATED,
    SHADING_CONDUCTOR,
    SHADING_DIELECTRIC,
    SHADING_PRINCIPLED,
    SHADING_LAYERED_PRINCIPLED,
    SHADING_RARE,
    SHADING_COUNT,
} Shading;

// Within each shading, hits are sorted by their textures into this many ranks.
enum {
    RANKS_PER_SHADING = 8,
    RANK_COUNT = SHADING_COUNT * RANKS_PER_SHADING,
};

// These follow the MESH_ flags.
enum {
    ROUTE_EMITS = 1 << 16,
    ROUTE_IS_INTERFACE = 1 << 17,
    ROUTE_PARTS_MEDIA = 1 << 18, // it has another on each side
    ROUTE_IS_BLACK = 1 << 19,
    ROUTE_SHOWS_SHADOWS = 1 << 20, // to the camera, and nothing else
    ROUTE_IS_PANE = 1 << 21,
    ROUTE_NESTS = 1 << 22,        // a solid that may lie in another
    ROUTE_HAS_NO_RIVAL = 1 << 23, // light paths end at it
};

// What a path needs to know of a mesh before it looks at the surface, in one 16-byte load.
typedef struct {
    ALIGNED(16) uint32_t features; // that shading a hit on it needs
    uint32_t rank;                 // below RANK_COUNT
    uint32_t flags;
    uint32_t material;
} Route;

typedef enum {
    QUADRIC_SPHERE,
    QUADRIC_DISK, // in the plane z = low
    QUADRIC_CYLINDER,
} QuadricKind;

typedef struct {
    QuadricKind kind;
    float radius;
    float inner_radius;
    float low, high; // along z
    float sweep;     // around z, in whole turns
    Placement placement;
} Quadric;

// A cubic Bezier curve, in four 16-byte loads.
typedef struct {
    ALIGNED(16) Vec3 start;
    float start_radius;
    Vec3 after_start;
    float handedness; // -1 under a mirror, which reverses v
    Vec3 before_end;
    uint32_t stretches; // equal ones, each so straight that no ray passes it twice
    Vec3 end;
    float end_radius;
} CurveSegment;

// A transform split as translation x rotation x stretch, the form in which it is interpolated.
typedef struct {
    Vec3 translation;
    float rotation[4]; // a unit quaternion: x, y, z, w
    Vec3 stretch[3];   // columns
} Pose;

typedef struct {
    Pose start, end;
    float start_time, end_time;
    bool is_passing; // whether the instance is there only from the start until just before the end
} Motion;

typedef struct {
    Placement placement; // at the start, if it moves
    uint32_t object;
    uint32_t motion; // or NONE
} Instance;

// An 8-wide node in five 16-byte loads, after Ylitie, Karras and Laine 2017. A slot holds a child node, one
// or two leaves, or nothing. Its box is six bytes, which count steps of a grid that starts at `origin`. Slot
// s is the one to visit first for rays that go down x, y and z where bits 2, 1 and 0 of s are set, and up the
// other axes.
typedef struct {
    ALIGNED(16) Vec3 origin;
    uint32_t steps_xy; // the top halves of two floats
    uint32_t first_child;
    uint32_t first_leaf;
    uint32_t contents; // two bits a slot. In the high half, 01 marks a child; in the low half, each set bit
                       // is a leaf
    float step_z;
    uint32_t planes[3][4]; // for each axis: eight low planes, then eight high ones
} WideNode;

// The builder refuses a tree that would need more entries on a ray's stack.
enum {
    WIDE_STACK_SIZE = 64
};

typedef enum {
    LEAF_TRIANGLE,
    LEAF_MASKED_TRIANGLE, // has alpha
    LEAF_QUADRIC,         // or a piece of a curve
    LEAF_INSTANCE,
} LeafKind;

// What the wide tree's leaves hold, ordered to be three 16-byte loads.
typedef struct {
    ALIGNED(16) Vec3 a;
    uint32_t item; // a primitive or an instance
    Vec3 b;
    uint32_t kind;
    Vec3 c;
    uint32_t root; // an instance's first node
} WideLeaf;

typedef struct {
    const Vertex *vertices;
    const Vec3 *vertex_colors;
    const float *vertex_extras;
    const Primitive *primitives;
    const Mesh *meshes;
    const Route *routes; // one for each mesh
    const Quadric *quadrics;
    const CurveSegment *curves;
    const Instance *instances;
    const Motion *motions;
    const WideNode *nodes; // the world's root is the first
    const WideLeaf *leaves;
} GeometryTables;

#endif
