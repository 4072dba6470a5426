// A scene in memory. It knows no file format and no device.
#ifndef SCENE_SCENE_H
#define SCENE_SCENE_H

#include "base/memory.h"
#include "base/threads.h"
#include "base/warnings.h"
#include "image/image.h"
#include "kernels/geometry/tables.h"
#include "kernels/material/tables.h"
#include "kernels/medium/tables.h"
#include "kernels/spectrum/tables.h"
#include "scene/animation.h"
#include "scene/choices.h"
#include "scene/labels.h"
#include "scene/names.h"
#include "scene/provenance.h"
#include "scene/triangles.h"
#include "scene/view.h"

// What makes a mesh glow. Only meshes of the world object do.
typedef struct {
    ColorSlot radiance;
    uint32_t spectrum;
    bool is_two_sided;
    float power; // above 0: each primitive's radiance is also scaled to emit this, as in pbrt
} Emitter;

typedef enum {
    LIGHT_POINT,       // at the origin of its space
    LIGHT_SPOT,        // there, facing +z
    LIGHT_GONIOMETRIC, // there, times the image
    LIGHT_PROJECTION,  // there, facing +z, times the image
    LIGHT_DISTANT,     // travels along +z
    LIGHT_SKY,         // from all around, times the image if there is one
} LightSourceKind;

typedef enum {
    FALLOFF_SMOOTHSTEP,   // pbrt-v4
    FALLOFF_FOURTH_POWER, // pbrt-v3
    FALLOFF_SQUARE,       // glTF
} SpotFalloff;

typedef struct {
    LightSourceKind kind;
    Vec3 color; // intensity, irradiance or radiance
    uint32_t spectrum;
    Placement placement;
    float inner_cosine, outer_cosine;
    SpotFalloff falloff;
    float range;                // above 0: a point's or a spot's light fades out towards this distance
    float field_of_view;        // degrees
    uint32_t image;             // or NONE
    bool is_latitude_longitude; // about +z, with +z in the top row; else an equal-area square
    bool has_portal;
    float power; // above 0: pbrt's power or illuminance, where it depends on the image
    Vec3 portal[4];
} LightSource;

// Before scene_read_images(), either `path` or `encoded` says where the pixels are.
typedef struct {
    char *path;     // for an embedded image, a name for messages
    char *named_at; // the place in the scene file, for messages; may be NULL
    void *encoded;
    size_t encoded_size;
    Image pixels;
    bool has_non_finite, has_negative; // values, as read from its file
    Digest file_digest, pixel_digest;  // likewise
} SceneImage;

// A mesh that is not yet among the others, because a texture has to move its vertices first.
typedef struct {
    Triangles triangles; // with normals and uvs
    Transform to_world;
    Mesh mesh;
    FloatSlot height;
} DisplacedMesh;

typedef enum {
    FLOOR_NONE,
    FLOOR_MATTE,
    FLOOR_SHADOW, // the same, but the camera sees only the shadows on it
} FloorKind;

// A ground that was added to what the file holds.
typedef struct {
    FloorKind kind;
    uint32_t mesh;
} Floor;

// See spectra.h.
typedef struct {
    ARRAY(float) values; // as in SpectrumTables
    Names keys;
    Vec3 *sensor;          // the linear sRGB that it makes of each wavelength; NULL for the standard observer
    bool are_needed;       // because RGB would be visibly wrong
    Warnings rgb_warnings; // that hold only in RGB
} SceneSpectra;

// World space is the file's, moved so that `origin` is at zero. Importers put the camera there, because
// floats are finest near zero. Every position and transform here is in that moved space.
struct Scene {
    View view;
    Vec3 origin;
    Provenance provenance;
    SceneChoices choices;
    SceneOffers offers;
    Labels labels;
    Animation animation;
    Floor floor;
    SceneSpectra spectra;
    LensDesign *lens; // or NULL

    ARRAY(Vertex) vertices;
    ARRAY(Vec3) vertex_colors; // as far as the last vertex that has one
    ARRAY(float) vertex_extras;
    ARRAY(Primitive) primitives;
    ARRAY(Mesh) meshes;
    ARRAY(Quadric) quadrics;
    ARRAY(CurveSegment) curves;
    ARRAY(Instance) instances;
    ARRAY(Motion) motions;
    uint32_t object_count;                 // with the world
    ARRAY(DisplacedMesh) displaced_meshes; // none after displace_meshes()

    ARRAY(SceneImage) images;
    Names image_paths;
    ARRAY(Texture) textures;
    ARRAY(Material) materials;
    ARRAY(Measurement) measurements;
    ARRAY(float) material_values;
    ARRAY(Emitter) emitters;
    ARRAY(LightSource) lights;
    ARRAY(Medium) media;
    ARRAY(MediumCell) medium_cells;
    ARRAY(SparseGrid) sparse_grids;
    ARRAY(SparseNode) sparse_nodes;
    ARRAY(float) voxels;
    uint32_t nesting_bits; // above 0 if media may lie in one another: see kernels/medium/nesting.h
};

Scene scene_empty(void);
void scene_free(Scene *scene);

// Fails if a camera, a variant or an animation is wanted that the scene does not offer.
bool scene_check_choices(const Scene *scene, Error *error);

// A copy of its labels, in which all other meshes of the world and instances have the next ids. Free it also
// after a failure.
bool scene_label_all(const Scene *scene, Labels *all, Error *error);

// Of what a ray hit, among those labels. `instance` may be NONE.
uint32_t scene_object_id(const Scene *scene, const Labels *all, uint32_t primitive, uint32_t instance);

// Start from these and edit: an index that names nothing is NONE, not 0.
Mesh mesh_default(void);
Texture texture_default(TextureKind kind);
Material material_default(MaterialKind kind);
LightSource light_source_default(LightSourceKind kind);

// Gives the index of the image at `path`, which is added if it is new, and attaches it to the provenance
// under `key`. Both texts are copied.
bool scene_name_image(Scene *scene, const char *path, const char *named_at, Digest key, uint32_t *index,
                      Error *error);

// Decodes each image that has no pixels yet.
bool scene_read_images(Scene *scene, ThreadPool *threads, Error *error);

// Of the values in images that are taken as 0.
void scene_warn_of_texels(const Scene *scene, Warnings *warnings);

#endif
