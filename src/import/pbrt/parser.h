// What the parts of the pbrt reader share: its state, and how it reports trouble.
//
// The first refusal sticks. A function that reads a value gives a harmless one after a refusal, so a
// directive reads all its parameters and checks parser_is_sound() only before it does costly or unsafe work.
#ifndef IMPORT_PBRT_PARSER_H
#define IMPORT_PBRT_PARSER_H

#include "import/paths.h"
#include "import/pbrt/given.h"
#include "import/pbrt/parameter_list.h"
#include "import/pbrt/symbols.h"
#include "scene/shapes.h"

// Stated limits.
enum {
    INCLUDE_DEPTH_LIMIT = 64,
    INCLUDE_COUNT_LIMIT = 40000,
    NESTING_LIMIT = 4096,
    PARAMETER_LIMIT = 256,
    NAME_LENGTH_LIMIT = 4095,
    MEDIUM_CELL_LIMIT = 1 << 27,
};

// A file is read as v4 until something in it shows its version. If that is v3, it is read again from the top.
typedef enum {
    VERSION_UNKNOWN,
    VERSION_3,
    VERSION_4,
} Version;

typedef struct {
    char *path;
    Place included_at; // on line 0 for the scene's own file
} SourceFile;

// pbrt's current transform, at the start and at the end of the motion. The inverses are composed alongside,
// so that a camera far from the origin stands exactly where LookAt put it.
typedef struct {
    Placement at[2];
} TransformPair;

// What AttributeBegin saves. Materials, media and objects are numbers of symbols, or NONE.
typedef struct {
    TransformPair transform;
    bool is_active[2];
    bool is_reversed;
    uint32_t material;
    uint32_t emitter;
    uint32_t inside_medium, outside_medium;
    uint32_t object;
    ColorSpace color_space;
    size_t default_count; // of the parameters that Attribute gave
} GraphicsState;

typedef enum {
    SCOPE_ATTRIBUTES,
    SCOPE_TRANSFORM, // pbrt-v3's, which restores nothing else
    SCOPE_OBJECT,
    SCOPE_IMPORT,
} ScopeKind;

typedef struct {
    ScopeKind kind;
    Place place;
    GraphicsState outer;
    size_t redefinition_count;
} Scope;

// pbrt-v3 lets a name mean something else until the end of the scope.
typedef struct {
    Symbols *symbols;
    uint32_t hidden;
} Redefinition;

#define DEFAULT_FILM_DIAGONAL 35.0F

// What Film, Camera, Integrator and Option say about each other, to be settled at the end.
typedef struct {
    float film_scale;
    float film_diagonal;     // in millimetres
    uint32_t aperture_image; // of a lens file's camera, or NONE
    Place camera_place;
    float start_time, end_time;
    float displacement_edge_scale;
    bool ignores_media;
    bool is_unjittered;
    bool has_bright_lens; // as in pbrt-v3, the middle of its film shows radiance, and not irradiance
} Settings;

// Kept, because it may name textures that come later.
typedef struct {
    int type;
    Place place;
    ParameterList parameters;
    uint32_t material; // in the scene; NONE until it is built
} MaterialDefinition;

// A PLY file that waits to be read along with others.
typedef struct {
    char *path;
    Place place;
    Transform to_world;
    Mesh mesh;
    uint32_t displacement; // a symbol, or NONE
    float edge_length;
    Digest key; // of its attachment
} PendingMesh;

// Curves that wait for the scene to have all of them.
typedef struct {
    Mesh mesh;
    uint32_t first_segment, segment_count;
} StripRun;

// The object that the last curves under an uneven scale went into.
typedef struct {
    Transform to_world;
    uint32_t object;
} StretchedStrips;

typedef struct {
    Scene *scene;
    Warnings *warnings;
    Error error;
    ThreadPool *threads;
    Version version;

    ARRAY(SourceFile) files;
    Folders folders;
    Tokenizer tokenizer;
    const char *directive;
    Place place; // of the directive
    ParameterList parameters;
    Given given;
    bool is_in_world;
    bool has_ended;

    GraphicsState state;
    ARRAY(Scope) scopes;
    ParameterList defaults;
    Settings settings;

    // Until the file ends, the scene's meshes and instances hold numbers of symbols in place of indices.
    Symbols materials, media, objects, float_textures, color_textures;
    ARRAY(Redefinition) redefinitions;
    ARRAY(MaterialDefinition) material_definitions;
    uint32_t default_material; // a symbol, or NONE until a shape needs it
    ARRAY(ColorSlot) texture_values;
    Names coordinate_system_names;
    ARRAY(TransformPair) coordinate_systems;

    ARRAY(PendingMesh) pending_meshes;
    size_t pending_bytes;
    ARRAY(StripRun) strip_runs;
    StretchedStrips stretched_strips;
    Names measured_files; // each with its measurement
} Parser;

static inline bool parser_is_sound(const Parser *parser) {
    return parser->error.kind == ERROR_NONE;
}

typedef struct {
    char text[1024];
} PlaceText;

// As file:line:column.
PlaceText place_text(const Parser *parser, Place place);

// Adds the place and the chain of includes to the error that a callee has just set.
void locate_error(Parser *parser, Place place);

void parser_refuse(Parser *parser, Place place, const char *format, ...) PRINTF_LIKE(3);

// For `return REFUSE(parser, place, "...")`.
#define REFUSE(parser, place, ...) (parser_refuse((parser), (place), __VA_ARGS__), error_result())

// `nearest` may be NULL.
bool refuse_unknown(Parser *parser, Place place, const char *what, const char *name, const char *nearest);

// The same, but in a pbrt-v3 file it warns and returns true: v3 goes on with a default, and its scenes rely
// on that.
bool excuse_unknown(Parser *parser, Place place, const char *what, const char *name, const char *nearest);

// Refuses the current token, where `expected` should have been.
bool refuse_token(Parser *parser, const char *expected);

// Warns once for each `kind`.
void parser_warn(Parser *parser, Place place, const char *kind, const char *format, ...) PRINTF_LIKE(4);

// While it is set, warnings are given only if the scene is rendered in RGB. Gives what to restore.
static inline Warnings *warn_only_in_rgb(Parser *parser, bool is_set) {
    Warnings *usual = parser->warnings;
    parser->warnings = is_set ? &parser->scene->spectra.rgb_warnings : usual;
    return usual;
}

// False if reading must stop, to start again as v3.
bool notice_version(Parser *parser, Version version);

// The rows of any table whose rows begin with a name. The last row's name is NULL.
typedef struct {
    const void *rows;
    size_t row_size;
} NameTable;

#define NAME_TABLE(rows) ((NameTable){(rows), sizeof *(rows)})

// The row with this name, in any letter case, or -1.
int table_find(NameTable table, const char *name);
const char *table_nearest(NameTable table, const char *name);

// As table_find(), but it refuses an unknown name, as a `what`.
int table_choose(Parser *parser, NameTable table, const char *name, Place place, const char *what);

#endif
