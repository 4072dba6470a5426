// Reads a pbrt file and those that it includes, a directive at a time.
#include "import/pbrt/pbrt.h"

#include "import/paths.h"
#include "import/pbrt/directives.h"
#include "import/pbrt/finish.h"
#include "import/pbrt/missing.h"
#include "import/pbrt/parameters.h"
#include "import/pbrt/state.h"
#include "import/source.h"

static bool directive_include(Parser *parser);
static bool directive_import(Parser *parser);

typedef enum {
    ANYWHERE,
    BEFORE_WORLD,
    IN_WORLD,
} Section;

#define ARRANGES \
    { ROLE_STEP, PART_ARRANGEMENT, NOT_A_NAME }

// The commonest come first.
static const struct {
    const char *name;
    bool (*parse)(Parser *parser);
    Section section;
    DirectiveRule rule;
} DIRECTIVES[] = {
    {"Shape", directive_shape, IN_WORLD, {ROLE_STEP, PART_SHAPES, NOT_A_NAME}},
    {"AttributeBegin", directive_attribute_begin, ANYWHERE, ARRANGES},
    {"AttributeEnd", directive_scope_end, ANYWHERE, ARRANGES},
    {"ObjectInstance", directive_object_instance, IN_WORLD, {ROLE_STEP, PART_ARRANGEMENT, NAME_OF_OBJECT}},
    {"NamedMaterial", directive_named_material, IN_WORLD, {ROLE_STEP, PART_MATERIALS, NAME_OF_MATERIAL}},
    {"Transform", directive_transform, ANYWHERE, ARRANGES},
    {"ConcatTransform", directive_concat_transform, ANYWHERE, ARRANGES},
    {"Translate", directive_translate, ANYWHERE, ARRANGES},
    {"Rotate", directive_rotate, ANYWHERE, ARRANGES},
    {"Scale", directive_scale, ANYWHERE, ARRANGES},
    {"Material", directive_material, IN_WORLD, {ROLE_STEP, PART_MATERIALS, NOT_A_NAME}},
    {"Accelerator", directive_accelerator, BEFORE_WORLD, {0}},
    {"ActiveTransform", directive_active_transform, ANYWHERE, ARRANGES},
    {"AreaLightSource", directive_area_light_source, IN_WORLD, {ROLE_STEP, PART_LIGHTS, NOT_A_NAME}},
    {"Attribute", directive_attribute, ANYWHERE, ARRANGES},
    {"Camera", directive_camera, BEFORE_WORLD, {ROLE_STEP, PART_CAMERA, NOT_A_NAME}},
    {"ColorSpace", directive_color_space, ANYWHERE, ARRANGES},
    {"CoordinateSystem", directive_coordinate_system, ANYWHERE, {ROLE_STEP, PART_ARRANGEMENT, NAME_OF_SPACE}},
    {"CoordSysTransform",
     directive_coord_sys_transform,
     ANYWHERE,
     {ROLE_STEP, PART_ARRANGEMENT, NAME_OF_SPACE}},
    {"Film", directive_film, BEFORE_WORLD, {ROLE_FILM, PART_FILM, NOT_A_NAME}},
    {"Identity", directive_identity, ANYWHERE, ARRANGES},
    {"Import", directive_import, IN_WORLD, {0}},
    {"Include", directive_include, ANYWHERE, {0}},
    {"Integrator", directive_integrator, BEFORE_WORLD, {0}},
    {"LightSource", directive_light_source, IN_WORLD, {ROLE_STEP, PART_LIGHTS, NOT_A_NAME}},
    {"LookAt", directive_look_at, ANYWHERE, ARRANGES},
    {"MakeNamedMaterial",
     directive_make_named_material,
     IN_WORLD,
     {ROLE_STEP, PART_MATERIALS, NAME_OF_MATERIAL}},
    {"MakeNamedMedium", directive_make_named_medium, ANYWHERE, {ROLE_STEP, PART_MEDIA, NAME_OF_MEDIUM}},
    {"MediumInterface", directive_medium_interface, ANYWHERE, {ROLE_STEP, PART_MEDIA, NAME_OF_MEDIUM}},
    {"ObjectBegin", directive_object_begin, IN_WORLD, {ROLE_STEP, PART_ARRANGEMENT, NAME_OF_OBJECT}},
    {"ObjectEnd", directive_object_end, IN_WORLD, ARRANGES},
    {"Option", directive_option, ANYWHERE, {0}},
    {"PixelFilter", directive_pixel_filter, BEFORE_WORLD, {ROLE_SETTING, PART_FILTER, NOT_A_NAME}},
    {"ReverseOrientation", directive_reverse_orientation, IN_WORLD, ARRANGES},
    {"Sampler", directive_sampler, BEFORE_WORLD, {0}},
    {"Texture", directive_texture, IN_WORLD, {ROLE_STEP, PART_TEXTURES, NAME_OF_TEXTURE}},
    {"TransformBegin", directive_transform_begin, ANYWHERE, ARRANGES},
    {"TransformEnd", directive_scope_end, ANYWHERE, ARRANGES},
    {"TransformTimes", directive_transform_times, BEFORE_WORLD, ARRANGES},
    {"WorldBegin", directive_world_begin, BEFORE_WORLD, ARRANGES},
    {"WorldEnd", directive_world_end, IN_WORLD, {0}},
    {0},
};

// The directive's row, or -1.
static int parse_directive_name(Parser *parser) {
    const Token *token = &parser->tokenizer.token;
    char name[64];
    if (token->kind != TOKEN_WORD || token->length >= sizeof name ||
        strspn(token->text, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz") < token->length) {
        refuse_token(parser, "a directive, such as Shape");
        return -1;
    }
    token_copy(token, name);
    parser->place = token->place;
    tokenizer_advance(&parser->tokenizer);
    return table_choose(parser, NAME_TABLE(DIRECTIVES), name, parser->place, "directive");
}

// Before WorldBegin, it is the camera that transforms place.
static DirectiveRule rule_of(const Parser *parser, int row) {
    DirectiveRule rule = DIRECTIVES[row].rule;
    if (rule.part == PART_ARRANGEMENT && !parser->is_in_world) {
        rule.part = PART_CAMERA;
    }
    return rule;
}

static bool parse_directive(Parser *parser) {
    const int row = parse_directive_name(parser);
    if (row < 0) {
        return false;
    }
    parser->directive = DIRECTIVES[row].name;
    if (DIRECTIVES[row].section == (parser->is_in_world ? BEFORE_WORLD : IN_WORLD)) {
        return REFUSE(parser, parser->place, "%s cannot come %s WorldBegin", parser->directive,
                      parser->is_in_world ? "after" : "before");
    }
    given_directive(&parser->given, parser->directive, rule_of(parser, row));
    const bool parsed = DIRECTIVES[row].parse(parser);
    warn_of_unused_parameters(parser);
    parameter_list_truncate(&parser->parameters, 0);
    return parsed && parser_is_sound(parser);
}

static bool read_text(const char *path, Bytes *bytes, Error *error) {
    if (!source_read(path, bytes, error)) {
        return false;
    }
    return !memchr(bytes->data, 0, bytes->size) ||
           FAIL_INPUT(error, "%s holds zero bytes, so it is not text or it is UTF-16; save it as UTF-8",
                      path);
}

// Takes over `path`.
static bool parse_file(Parser *parser, char *path, Place included_at) {
    if (!ARRAY_PUSH(&parser->files, ((SourceFile){path, included_at}), &parser->error)) {
        free(path);
        return false;
    }
    Bytes bytes = {0};
    bool parsed = read_text(path, &bytes, &parser->error);
    if (parsed) {
        const Tokenizer outer = parser->tokenizer;
        tokenizer_start(&parser->tokenizer, (const char *)bytes.data, bytes.size,
                        (uint32_t)parser->files.count - 1);
        while (parsed && !parser->has_ended && parser->tokenizer.token.kind != TOKEN_END) {
            parsed = parse_directive(parser);
        }
        parser->tokenizer = outer;
    } else if (included_at.line > 0) {
        locate_error(parser, included_at);
    }
    free(bytes.data);
    return parsed;
}

static bool may_include(Parser *parser, const char *path) {
    int depth = 0;
    for (Place place = parser->place; place.line > 0; place = parser->files.items[place.file].included_at) {
        if (strcmp(parser->files.items[place.file].path, path) == 0) {
            return REFUSE(parser, parser->place, "%s includes itself", path);
        }
        depth++;
    }
    if (depth > INCLUDE_DEPTH_LIMIT) {
        return REFUSE(parser, parser->place, "includes nest deeper than the limit of %d",
                      INCLUDE_DEPTH_LIMIT);
    }
    return parser->files.count <= INCLUDE_COUNT_LIMIT ||
           REFUSE(parser, parser->place,
                  "the scene passes the limit of %d includes; use ObjectInstance for copies",
                  INCLUDE_COUNT_LIMIT);
}

static bool directive_include(Parser *parser) {
    Argument name;
    if (!parse_argument(parser, "a file name in quotes", &name)) {
        return false;
    }
    char *path = find_named_file(parser, name.text, name.place);
    if (!path) {
        return false;
    }
    if (!may_include(parser, path)) {
        free(path);
        return false;
    }
    return parse_file(parser, path, parser->place);
}

static bool directive_import(Parser *parser) {
    if (!scope_open(parser, SCOPE_IMPORT)) {
        return false;
    }
    const size_t depth = parser->scopes.count;
    given_setting(&parser->given, PART_ARRANGEMENT, "import", true);
    if (!directive_include(parser) || !scopes_close_unfinished(parser, depth)) {
        return false;
    }
    scope_close(parser);
    given_setting(&parser->given, PART_ARRANGEMENT, "import", false);
    return true;
}

static Parser parser_create(ThreadPool *threads, Scene *scene, Warnings *warnings, Version version) {
    scene->view.ignores_hidden_caustics = true;
    if (version == VERSION_3) {
        scene->view.filter.kind = FILTER_BOX;
        scene->view.filter.radius = make_vec2(0.5F, 0.5F);
    }
    return (Parser){
        .scene = scene,
        .warnings = warnings,
        .threads = threads,
        .version = version,
        .given.scene = scene,
        .state = graphics_state_default(),
        .settings = {.film_scale = 1,
                     .film_diagonal = DEFAULT_FILM_DIAGONAL,
                     .end_time = 1,
                     .displacement_edge_scale = 1,
                     .ignores_media = version == VERSION_3},
        .default_material = NONE,
        .materials.noun = "material",
        .media.noun = "medium",
        .objects.noun = "object",
        .float_textures.noun = "float texture",
        .color_textures.noun = "spectrum texture",
    };
}

static void parser_free(Parser *parser) {
    for (size_t index = 0; index < parser->files.count; index++) {
        free(parser->files.items[index].path);
    }
    for (size_t index = 0; index < parser->material_definitions.count; index++) {
        parameter_list_free(&parser->material_definitions.items[index].parameters);
    }
    for (size_t index = 0; index < parser->pending_meshes.count; index++) {
        free(parser->pending_meshes.items[index].path);
    }
    free(parser->files.items);
    free(parser->scopes.items);
    free(parser->redefinitions.items);
    free(parser->material_definitions.items);
    free(parser->texture_values.items);
    free(parser->coordinate_systems.items);
    free(parser->pending_meshes.items);
    free(parser->strip_runs.items);
    names_free(&parser->measured_files);
    parameter_list_free(&parser->parameters);
    parameter_list_free(&parser->defaults);
    given_free(&parser->given);
    names_free(&parser->coordinate_system_names);
    folders_free(&parser->folders);
    symbols_free(&parser->materials);
    symbols_free(&parser->media);
    symbols_free(&parser->objects);
    symbols_free(&parser->float_textures);
    symbols_free(&parser->color_textures);
}

static bool note_files(Parser *parser, const char *scene_path) {
    Names *files = &parser->scene->provenance.files;
    const Names *named = &parser->given.names[NAME_OF_FILE];
    bool done = true;
    for (size_t index = 0; done && index < parser->files.count; index++) {
        done = names_set(files, parser->files.items[index].path, 0, &parser->error) != NULL;
    }
    for (size_t slot = 0; done && slot < named->slot_count; slot++) {
        const char *name = named->slots[slot].text;
        done = !name || path_note(&parser->folders, files, scene_path, name, &parser->error);
    }
    return done;
}

static bool parse_scene(Parser *parser, const char *path) {
    char *own_path = memory_print(&parser->error, "%s", path);
    const bool parsed = own_path && parse_file(parser, own_path, (Place){0}) && finish_scene(parser) &&
                        note_files(parser, path);
    parser_free(parser);
    return parsed;
}

bool pbrt_import(const char *path, ThreadPool *threads, Scene *scene, Warnings *warnings, Error *error) {
    const Warnings earlier_warnings = *warnings;
    Parser parser = parser_create(threads, scene, warnings, VERSION_UNKNOWN);
    bool parsed = parse_scene(&parser, path);
    if (!parsed && parser.version == VERSION_3 && parser.error.kind == ERROR_INPUT) {
        const SceneChoices choices = scene->choices;
        scene_free(scene);
        scene->choices = choices;
        *warnings = earlier_warnings;
        parser = parser_create(threads, scene, warnings, VERSION_3);
        parsed = parse_scene(&parser, path);
    }
    if (!parsed) {
        *error = parser.error;
    }
    return parsed;
}
