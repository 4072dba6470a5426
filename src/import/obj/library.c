// Parses MTL files.
#include "import/obj/library.h"

#include "import/obj/lines.h"
#include "scene/colorimetry.h"
#include <limits.h>
#include <strings.h>

typedef enum {
    VALUE_COLOR,
    VALUE_NUMBER,
    VALUE_OPACITY,
    VALUE_TRANSPARENCY,
    VALUE_MAP,
} ValueKind;

typedef struct {
    const char *keyword;
    ValueKind kind;
    size_t member; // its offset in an ObjMaterial
} Statement;

static const Statement statements[] = {
    {"Kd", VALUE_COLOR, offsetof(ObjMaterial, diffuse)},
    {"Ks", VALUE_COLOR, offsetof(ObjMaterial, specular)},
    {"Ke", VALUE_COLOR, offsetof(ObjMaterial, emission)},
    {"Tf", VALUE_COLOR, offsetof(ObjMaterial, transmittance)},
    {"Kt", VALUE_COLOR, offsetof(ObjMaterial, transmittance)},
    {"Ns", VALUE_NUMBER, offsetof(ObjMaterial, shininess)},
    {"Ni", VALUE_NUMBER, offsetof(ObjMaterial, index)},
    {"d", VALUE_OPACITY, offsetof(ObjMaterial, opacity)},
    {"Tr", VALUE_TRANSPARENCY, offsetof(ObjMaterial, opacity)},
    {"illum", VALUE_NUMBER, offsetof(ObjMaterial, illumination)},
    {"Pr", VALUE_NUMBER, offsetof(ObjMaterial, roughness)},
    {"Pm", VALUE_NUMBER, offsetof(ObjMaterial, metallic)},
    {"map_Kd", VALUE_MAP, offsetof(ObjMaterial, diffuse_map)},
    {"map_Ks", VALUE_MAP, offsetof(ObjMaterial, specular_map)},
    {"map_Ke", VALUE_MAP, offsetof(ObjMaterial, emission_map)},
    {"map_d", VALUE_MAP, offsetof(ObjMaterial, opacity_map)},
    {"map_Pr", VALUE_MAP, offsetof(ObjMaterial, roughness_map)},
    {"map_Pm", VALUE_MAP, offsetof(ObjMaterial, metallic_map)},
    {"norm", VALUE_MAP, offsetof(ObjMaterial, normal_map)},
    {"map_Bump", VALUE_MAP, offsetof(ObjMaterial, bump_map)},
    {"bump", VALUE_MAP, offsetof(ObjMaterial, bump_map)},
};

_Static_assert(COUNT_OF(statements) == OBJ_STATEMENT_COUNT, "each statement has a digest");

typedef struct {
    ObjLibrary *library;
    const char *path;      // the library's own copy
    ObjMaterial *material; // being read; NULL before the file's first
    bool has_opacity;      // this material, by d, which wins over Tr
} Reader;

static void *member_of(ObjMaterial *material, const Statement *statement) {
    return (char *)material + statement->member;
}

static Digest *digest_of(ObjMaterial *material, const Statement *statement) {
    return &material->given[statement - statements];
}

static bool start_material(Reader *reader, const char *name, Error *error) {
    ObjLibrary *library = reader->library;
    const uint32_t number = (uint32_t)library->materials.count;
    const ObjMaterial material = {.library = reader->path, .shininess = 1, .index = 1, .opacity = 1};
    if (!ARRAY_PUSH(&library->materials, material, error)) {
        return false;
    }
    reader->material = &library->materials.items[number];
    reader->has_opacity = false;
    return names_find(&library->names, name) != NONE || names_set(&library->names, name, number, error);
}

static bool read_new_material(Reader *reader, ObjLines *lines) {
    char *name = obj_read_name(lines);
    bool done = name && start_material(reader, name, lines->error);
    if (done) {
        Names *stripped = &reader->library->stripped_names;
        obj_strip_name(name);
        done = names_find(stripped, name) != NONE ||
               names_set(stripped, name, (uint32_t)reader->library->materials.count - 1, lines->error);
    }
    free(name);
    return done;
}

uint32_t obj_library_find(const ObjLibrary *library, char *name) {
    uint32_t number = names_find(&library->names, name);
    if (number == NONE) {
        obj_strip_name(name);
        number = names_find(&library->names, name);
    }
    return number != NONE ? number : names_find(&library->stripped_names, name);
}

// Moves past the word, if that is what comes next.
static bool take_word(ObjLines *lines, const char *text) {
    ObjLines ahead = *lines;
    const bool is_next = obj_word_is(obj_next_value(&ahead), text);
    *lines = is_next ? ahead : *lines;
    return is_next;
}

// One number stands for three.
static bool read_color(Reader *reader, ObjLines *lines, const Statement *statement) {
    Vec3 *color = member_of(reader->material, statement);
    if (take_word(lines, "spectral")) {
        reader->material->ignored = "a spectral curve";
        *color = color == &reader->material->diffuse ? splat(0.5F) : *color;
        return true;
    }
    const bool is_xyz = take_word(lines, "xyz");
    ObjNumbers numbers;
    if (!obj_read_numbers(lines, &numbers)) {
        return false;
    }
    if (numbers.count != 1 && numbers.count < 3) {
        return FAIL_INPUT(lines->error, "%s needs 3 numbers, not %zu", statement->keyword, numbers.count);
    }
    const float *values = numbers.values;
    *color = numbers.count == 1 ? splat(values[0]) : make_vec3(values[0], values[1], values[2]);
    *color = is_xyz ? color_from_xyz(*color) : *color;
    *digest_of(reader->material, statement) = digest_floats(0, (float[]){color->x, color->y, color->z}, 3);
    return true;
}

static bool read_number(Reader *reader, ObjLines *lines, const Statement *statement) {
    const bool has_halo = statement->kind == VALUE_OPACITY && take_word(lines, "-halo");
    ObjNumbers numbers;
    if (!obj_read_numbers(lines, &numbers)) {
        return false;
    }
    if (numbers.count == 0) {
        return true;
    }
    *digest_of(reader->material, statement) =
        digest_number(has_halo ? digest_text(0, "halo") : 0, numbers.values[0]);
    float *number = member_of(reader->material, statement);
    if (statement->kind != VALUE_TRANSPARENCY) {
        *number = numbers.values[0];
    } else if (!reader->has_opacity) {
        // Photogrammetry tools write Tr 1 for opaque, and nobody saves a model that cannot be seen.
        reader->material->has_full_transparency = numbers.values[0] >= 1;
        *number = numbers.values[0] >= 1 ? 1 : 1 - numbers.values[0];
    }
    if (statement->kind == VALUE_OPACITY) {
        reader->has_opacity = true;
        reader->material->has_halo = has_halo;
        reader->material->has_full_transparency = false;
    }
    return true;
}

static bool read_map(Reader *reader, ObjLines *lines, const Statement *statement) {
    ObjMap given;
    if (!obj_map_read(lines, &reader->library->folders, &given)) {
        return false;
    }
    if (!given.name) {
        return true;
    }
    ObjMap *map = member_of(reader->material, statement);
    free(map->name);
    *map = given;
    *digest_of(reader->material, statement) = obj_map_digest(map);
    if (map->has_ignored_option) {
        reader->material->ignored = "a map's -mm";
    }
    return true;
}

static bool read_value(Reader *reader, ObjLines *lines, const Statement *statement) {
    // What comes before any newmtl has no name.
    if (!reader->material && !start_material(reader, "", lines->error)) {
        return false;
    }
    switch (statement->kind) {
    case VALUE_COLOR:
        return read_color(reader, lines, statement);
    case VALUE_MAP:
        return read_map(reader, lines, statement);
    default:
        return read_number(reader, lines, statement);
    }
}

static bool names_image(ObjWord keyword) {
    static const char *const others[] = {"bump", "norm", "disp", "decal", "refl"};
    bool is_map = keyword.length > strlen("map_") && strncasecmp(keyword.text, "map_", strlen("map_")) == 0;
    for (size_t index = 0; index < COUNT_OF(others); index++) {
        is_map |= obj_word_is(keyword, others[index]);
    }
    return is_map;
}

// A name may hold spaces and follow options that we do not know, so it may start at any word.
static bool note_image(Reader *reader, ObjLines lines) {
    static const int most_words = 48;
    ObjLibrary *library = reader->library;
    char *rest = obj_read_name(&lines);
    bool done = rest != NULL;
    const char *name = rest;
    for (int word = 0; done && *name && word < most_words; word++) {
        char stripped[PATH_MAX];
        snprintf(stripped, sizeof stripped, "%s", name);
        obj_strip_name(stripped);
        done = path_note(&library->folders, &library->images, reader->path, name, lines.error) &&
               path_note(&library->folders, &library->images, reader->path, stripped, lines.error);
        name += strcspn(name, " ");
        name += strspn(name, " ");
    }
    free(rest);
    return done;
}

// Ambient colours and reflection maps only stand in for the light that we trace. But Blender's map_refl is
// its metallic map.
static void note_ignored(ObjMaterial *material, ObjLines *lines, ObjWord keyword) {
    static const char *const keywords[] = {"Ps",      "Pc",      "aniso",    "map_Ns", "map_refl",
                                           "map_Ps",  "map_Pc",  "map_Tr",   "map_Tf", "map_Kt",
                                           "map_ORM", "map_RMA", "map_Disp", "disp",   "decal"};
    const ObjWord value = obj_next_value(lines);
    float number = 0;
    const bool has_effect = obj_word_to_number(value, &number) ? number != 0 : value.length > 0;
    for (size_t index = 0; material && has_effect && index < COUNT_OF(keywords); index++) {
        material->ignored = obj_word_is(keyword, keywords[index]) ? keywords[index] : material->ignored;
    }
}

static bool read_statement(void *reader, ObjLines *lines, ObjWord keyword) {
    if (names_image(keyword) && !note_image(reader, *lines)) {
        return false;
    }
    if (obj_word_is(keyword, "newmtl")) {
        return read_new_material(reader, lines);
    }
    for (size_t row = 0; row < COUNT_OF(statements); row++) {
        if (obj_word_is(keyword, statements[row].keyword)) {
            return read_value(reader, lines, &statements[row]);
        }
    }
    note_ignored(((Reader *)reader)->material, lines, keyword);
    return true;
}

bool obj_library_read(ObjLibrary *library, const char *path, Error *error) {
    if (names_find(&library->files, path) != NONE) {
        return true;
    }
    Reader reader = {.library = library, .path = names_set(&library->files, path, 0, error)};
    return reader.path && obj_lines_read(path, read_statement, &reader, error);
}

static void give_maps_keys(ObjMaterial *material) {
    for (size_t row = 0; row < COUNT_OF(statements); row++) {
        if (statements[row].kind == VALUE_MAP && material->given[row] != 0) {
            ObjMap *map = member_of(material, &statements[row]);
            map->key = digest_number(digest_word(0, statements[row].keyword), (double)material->rank);
        }
    }
}

void obj_library_note_use(ObjLibrary *library, ObjMaterial *used) {
    for (size_t row = 0; row < COUNT_OF(statements); row++) {
        library->used[row] = digest_join(library->used[row], used->given[row]);
    }
    used->rank = ++library->used_count;
    give_maps_keys(used);
}

bool obj_library_attach(const ObjLibrary *library, Provenance *provenance, Error *error) {
    for (size_t row = 0; row < COUNT_OF(statements); row++) {
        const char *keyword = statements[row].keyword;
        char name[64];
        snprintf(name, sizeof name, "a material's %s", keyword);
        if (!provenance_attach(provenance, digest_word(0, keyword), library->used[row], name, error)) {
            return false;
        }
    }
    return names_add_all(&provenance->files, &library->files, error) &&
           names_add_all(&provenance->files, &library->images, error);
}

static void material_free(ObjMaterial *material) {
    for (size_t row = 0; row < COUNT_OF(statements); row++) {
        if (statements[row].kind == VALUE_MAP) {
            ObjMap *map = member_of(material, &statements[row]);
            free(map->name);
            map->name = NULL; // two keywords may share a map
        }
    }
}

void obj_library_free(ObjLibrary *library) {
    for (size_t index = 0; index < library->materials.count; index++) {
        material_free(&library->materials.items[index]);
    }
    free(library->materials.items);
    names_free(&library->names);
    names_free(&library->stripped_names);
    names_free(&library->files);
    names_free(&library->images);
    folders_free(&library->folders);
    *library = (ObjLibrary){0};
}
